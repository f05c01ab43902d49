"""The table as plain shapes: its terrain, objectives and units, and what was done in the last activation."""

import collections
import math
from collections.abc import Iterator, Sequence

from sim.combat.range_bands import TICKS
from sim.engine.state import NOBODY, Event
from sim.engine.tallies import Schema
from sim.games.custom_table.enums import EventKind
from sim.games.custom_table.placed_odds import deployed
from sim.games.custom_table.scenario.deployment import deployment_zone, square
from sim.games.custom_table.scenario.forces import Forces
from sim.games.custom_table.scenario.layouts import layouts_of
from sim.games.custom_table.scenario.schema import Spec, Table
from sim.games.custom_table.state import Battle, Unit, is_standing
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Picture, Point, Polygon, Shape, blended
from sim.tabletop.blocks import corners
from sim.tabletop.labels import UnitLabel
from sim.tabletop.render import circle_points, compose_picture, polygon_corners, terrain_shapes, text_height, unit_label
from sim.words import counted, spoken

_LEGEND = "A tag gives models left, or wounds (W). A ring is an objective, with a marker in its holder's colour."
_STEP_LEGEND = "A grey arrow is a move, a black one a charge, and a thin one a shot. A cross is a unit just lost."
_MOVES = {EventKind.SCOUT: NEUTRAL, EventKind.MOVE: NEUTRAL, EventKind.CHARGE: INK}


def picture(spec: Spec, schema: Schema, battle: Battle) -> Picture:
    return _draw(spec, schema, battle, [], [], _LEGEND)


def set_up_picture(spec: Spec) -> Picture:
    """On the first layout, with the deployment zones."""
    zones = [
        Polygon(polygon_corners(spec.table, corners(deployment_zone(spec, side))), outline=colour)
        for side, colour in enumerate(SIDE_COLOURS)
    ]
    return _draw(spec, Forces(spec).tally_schema(), deployed(spec), zones, [], _LEGEND)


def step_picture(spec: Spec, schema: Schema, before: Battle, after: Battle, events: Sequence[Event]) -> Picture:
    table, under, over = spec.table, list[Shape](), list[Shape]()
    places = [(float(before.units[n].x), float(before.units[n].y)) for n in range(len(schema.units))]
    for event in events:
        kind, start = EventKind(event.kind), places[event.unit]
        if kind in (*_MOVES, EventKind.ARRIVE, EventKind.SEPARATE):
            places[event.unit] = int(event.values[1]) / TICKS, int(event.values[2]) / TICKS
        if kind in _MOVES:
            radius = after.units[event.unit].radius
            under.append(_disc(table, start, radius, outline=NEUTRAL))
            under += _arrow(table, start, places[event.unit], radius, 0.2, _MOVES[kind])
        elif kind == EventKind.SHOOT:
            radius = after.units[event.target].radius
            over += _arrow(table, start, places[event.target], radius, 0.07, SIDE_COLOURS[event.side])
    for number, place in enumerate(places):
        unit = after.units[number]
        if is_standing(before, before.units[number]) and not is_standing(after, unit):
            under += [_disc(table, place, unit.radius, outline=SIDE_COLOURS[unit.side]), *_cross(table, place, unit)]
    return _draw(spec, schema, after, under, over, _STEP_LEGEND)


def _draw(
    spec: Spec, schema: Schema, battle: Battle, under: Sequence[Shape], over: Sequence[Shape], note: str
) -> Picture:
    """`under` and `over` are drawn before and after the units."""
    table = layouts_of(spec)[battle.layout]
    shapes, markers, tags = [*terrain_shapes(table, spec.terrain), *under], list[Shape](), list[UnitLabel]()
    size = text_height(table) / 2
    for number, (name, objective) in enumerate(table.objectives.items()):
        place, holder = table.centred(objective.position), int(battle.objectives[number].holder)
        colour = PAPER if holder == NOBODY else SIDE_COLOURS[holder]
        shapes.append(_disc(table, place, spec.rules.objectives.radius, outline=INK if holder == NOBODY else colour))
        markers.append(Polygon(polygon_corners(table, circle_points(*place, 1.3 * size)[::9]), colour, INK))
        tags.append(unit_label(table, [square(place, size)], None, spoken(name)))
    for number, name in enumerate(_short_names(schema)):
        if is_standing(battle, unit := battle.units[number]):
            place, colour = (float(unit.x), float(unit.y)), blended(SIDE_COLOURS[unit.side], PAPER, 0.55 * unit.shaken)
            shapes.append(_disc(table, place, unit.radius, colour, PAPER))
            tags.append(unit_label(table, [square(place, unit.radius)], int(unit.side), _tag(name, unit)))
    sides = [_standing_of(spec, battle, side) for side in range(2)]
    return compose_picture(table, [*shapes, *markers, *over], tags, sides, note)


def _short_names(schema: Schema) -> Iterator[str]:
    """The only unit of its type needs no number."""
    counts = collections.Counter((unit.side, unit.type) for unit in schema.units)
    for unit in schema.units:
        yield spoken(unit.type if counts[unit.side, unit.type] == 1 and unit.id == f"{unit.type}_1" else unit.id)


def _tag(name: str, unit: Unit) -> str:
    strength = f"{unit.models_left}/{unit.full_models}" if unit.full_models > 1 else f"{unit.wounds_left} W"
    return f"{name}: {strength}{', shaken' * bool(unit.shaken)}"


def _standing_of(spec: Spec, battle: Battle, side: int) -> str:
    points, reserves = int(battle.sides[side].points), int(battle.sides[side].reserves).bit_count()
    facts = [counted(points, "victory point")] * (points > 0) + [f"{reserves} in reserve"] * (reserves > 0)
    return ", ".join([spec.side_names[side], *facts])


def _disc(table: Table, centre: Point, radius: float, fill: str | None = None, outline: str | None = None) -> Polygon:
    return Polygon(polygon_corners(table, circle_points(*centre, radius)), fill, outline)


def _arrow(table: Table, start: Point, end: Point, short_by: float, width: float, colour: str) -> Iterator[Polygon]:
    """It stops `short_by` before its end. `width` is in heights of text."""
    if (length := (whole := math.dist(start, end)) - short_by) > 0:
        ux, uy, height = (end[0] - start[0]) / whole, (end[1] - start[1]) / whole, text_height(table)
        half, neck = width * height / 2, max(length - 0.9 * height, 0)
        edge = [(0, half), (neck, half), (neck, half + 0.3 * height)]
        outline = [*edge, (length, 0), *((along, -across) for along, across in reversed(edge))]
        points = (
            (start[0] + along * ux - across * uy, start[1] + along * uy + across * ux) for along, across in outline
        )
        yield Polygon(polygon_corners(table, points), colour)


def _cross(table: Table, centre: Point, unit: Unit) -> Iterator[Polygon]:
    (x, y), arm = centre, unit.radius / math.sqrt(2)
    for rise in (arm, -arm):
        yield Polygon(polygon_corners(table, [(x - arm, y - rise), (x + arm, y + rise)]), None, SIDE_COLOURS[unit.side])
