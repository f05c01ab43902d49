"""A battle as plain shapes: a lane for each unit, and a bar of its strength where it stands."""

from collections import Counter

from sim.engine.tallies import Schema
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.state import Battle
from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import NEUTRAL, SIDE_COLOURS, Polygon, fitted, rectangle

_BAR, _FIELD, _LANE, _TEXT = 34.0, 30.0, 10.0, 3.4
_GAP = 10.0  # between units in contact, as room for the arrow of an attack
_GROUND = "#f3f1ea"


def scene(spec: Spec, schema: Schema, battle: Battle) -> Scene:
    field = _FIELD if battle.settings.distance else 0.0
    width = 2 * _BAR + _GAP + field + 2
    height = _LANE * max(Counter(unit.side for unit in schema.units).values()) + 1
    pieces, lanes = list[Piece](), [0, 0]
    for number, entry in enumerate(schema.units):
        unit, top = battle.units[number], _LANE * lanes[entry.side]
        lanes[entry.side] += 1
        advance = field * unit.advance / (battle.settings.distance or 1)
        left = 1 + (_BAR + _GAP + field - advance if entry.side else advance)
        full = _BAR * unit.wounds_left / (unit.full_models * unit.wounds)
        state = "fled" if unit.fled else f"{unit.models_left}/{unit.full_models}" if full else "destroyed"
        colour = NEUTRAL if unit.fled or not full else SIDE_COLOURS[entry.side]
        shapes = (
            fitted((left + _BAR / 2, top + 3), f"{entry.id}: {state}", _TEXT, _BAR),
            Polygon(rectangle(left + (0 if entry.side else _BAR - full), top + 5.5, full, 3), fill=colour),
            Polygon(rectangle(left, top + 5.5, _BAR, 3), outline=colour),
        )
        front = rectangle(left + (0 if entry.side else _BAR - 3), top + 5.5, 3, 3)
        pieces.append(Piece(shapes, (front,), "", entry.side, number, int(unit.models_left)))
    ground = Polygon(rectangle(0, 0, width, height), fill=_GROUND)
    return Scene(width, height, _TEXT, (ground,), tuple(pieces), Key(schema.sides))
