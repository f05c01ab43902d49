"""The table as plain shapes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sim.engine.tallies import Schema
from sim.games.custom_table.scenario.deployment import square, starting_places
from sim.games.custom_table.scenario.forces import Forces
from sim.games.custom_table.scenario.layouts import layouts_of
from sim.games.custom_table.scenario.schema import Spec
from sim.shapes import INK, PAPER, SIDE_COLOURS, Picture, Point, Polygon
from sim.tabletop.render import circle_points, compose_picture, polygon_corners, terrain_shapes, unit_label
from sim.words import spoken

if TYPE_CHECKING:
    from sim.games.custom_table.state import Battle

_LEGEND = "A tag gives a unit's models. A ring is an objective."


def picture(spec: Spec, schema: Schema, battle: "Battle") -> Picture:
    pieces = [
        (entry.side, entry.id, (float(unit.x), float(unit.y)), float(unit.radius), int(unit.models_left))
        for number, entry in enumerate(schema.units)
        if (unit := battle.units[number]) is not None and battle.sides[entry.side].standing >> number & 1
    ]
    return _draw(spec, int(battle.layout), pieces)


def set_up_picture(spec: Spec) -> Picture:
    forces = Forces(spec)
    places = [place for side in range(2) for place in starting_places(forces, side) or ()]
    pieces = [
        (troop.side, troop.fielded.id, place, troop.profile.radius, spec.models_at_start(troop.fielded))
        for troop, place in zip(forces.troops, places, strict=True)
        if not troop.is_reserve
    ]
    return _draw(spec, 0, pieces)


def _draw(spec: Spec, layout: int, pieces: Iterable[tuple[int, str, Point, float, int]]) -> Picture:
    table, tags = layouts_of(spec)[layout], []
    shapes = list(terrain_shapes(table, spec.terrain))
    for objective in table.objectives.values():
        ring = circle_points(*table.centred(objective.position), spec.rules.objectives.radius)
        shapes.append(Polygon(polygon_corners(table, ring), outline=INK))
    for side, unit_id, place, radius, models in pieces:
        shapes.append(Polygon(polygon_corners(table, circle_points(*place, radius)), SIDE_COLOURS[side], PAPER))
        tags.append(unit_label(table, [square(place, radius)], side, f"{spoken(unit_id)}: {models}"))
    return compose_picture(table, shapes, tags, spec.side_names, _LEGEND)
