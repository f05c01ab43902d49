"""A battle as plain shapes: a lane for each unit, and a bar of its strength where it stands."""

from collections import Counter

from sim.engine.tallies import Schema
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.state import Battle
from sim.shapes import NEUTRAL, SIDE_COLOURS, Picture, Polygon, Shape, fitted, rectangle, with_key

_BAR, _FIELD, _LANE = 34.0, 40.0, 9.0
_GROUND = "#f3f1ea"


def picture(spec: Spec, schema: Schema, battle: Battle) -> Picture:
    field = _FIELD if battle.settings.distance else 2.0
    width, height = 2 * _BAR + field + 2, _LANE * max(Counter(unit.side for unit in schema.units).values()) + 1
    shapes: list[Shape] = [Polygon(rectangle(0, 0, width, height), fill=_GROUND)]
    lanes = [0, 0]
    for index, entry in enumerate(schema.units):
        unit, top = battle.units[index], _LANE * lanes[entry.side]
        lanes[entry.side] += 1
        advance = field * unit.advance / (battle.settings.distance or 1)
        left = 1 + (_BAR + field - advance if entry.side else advance)
        full = _BAR * unit.wounds_left / (unit.full_models * unit.wounds)
        state = "fled" if unit.fled else f"{unit.models_left}/{unit.full_models}" if full else "destroyed"
        colour = NEUTRAL if unit.fled or not full else SIDE_COLOURS[entry.side]
        shapes += [
            fitted((left + _BAR / 2, top + 2.6), f"{entry.id}: {state}", 3.2, _BAR),
            Polygon(rectangle(left + (0 if entry.side else _BAR - full), top + 5, full, 3), fill=colour),
            Polygon(rectangle(left, top + 5, _BAR, 3), outline=colour),
        ]
    return with_key(Picture(width, height, tuple(shapes)), schema.sides, 3.2)
