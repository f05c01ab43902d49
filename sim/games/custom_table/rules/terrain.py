"""Laying out the table, and what its terrain does to sight, cover and paths. A unit is in an area if its centre is."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.enums import EventKind
from sim.games.custom_table.profile_layout import POSITION_SCALE
from sim.games.custom_table.rules.proximity import near_path, near_point, set_disc
from sim.games.custom_table.state import Battle, Unit
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, block_of, direction, length, slab_interval, to_local
from sim.tabletop.terrain import AreaShape, areas_at, line_of_sight


@inline
def _number(tables: Tables, place: int) -> float:
    return tables.words[place] / POSITION_SCALE


@kernel
def lay_out_table(battle: Battle, tables: Tables) -> None:
    """A layout holds its five sets of areas, the objectives' places, the count of areas, and their shapes."""
    terrain, words = battle.terrain, tables.words
    place = words[battle.settings.layouts_at + 1 + battle.layout]
    terrain.cover, terrain.blocks_sight, terrain.impassable = words[place], words[place + 1], words[place + 2]
    battle.difficult, battle.dangerous = words[place + 3], words[place + 4]
    place += 5
    for number in range(battle.settings.objective_count):
        objective = battle.objectives[number]
        objective.x, objective.y, objective.holder = _number(tables, place), _number(tables, place + 1), NOBODY
        place += 2
    for number in range(words[place]):
        area, first = terrain.areas[number], place + 1 + 7 * number
        area.radius, area.at.x, area.at.y = (
            _number(tables, first),
            _number(tables, first + 1),
            _number(tables, first + 2),
        )
        area.at.dx, area.at.dy = _number(tables, first + 3), _number(tables, first + 4)
        area.at.half_width, area.at.half_depth = _number(tables, first + 5), _number(tables, first + 6)
        outer = area.radius or length(area.at.half_width, area.at.half_depth)
        set_disc(battle.area_discs, number, area.at.x, area.at.y, outer)
    note(battle.core, tables, EventKind.LAYOUT, 0, NOBODY, NOBODY, (battle.layout, 0, 0, 0))


@inline
def area_at(battle: Battle, number: int) -> AreaShape:
    return battle.terrain.areas[unsigned(number)]


@inline
def is_in_cover(battle: Battle, x: float, y: float) -> bool:
    return areas_at(battle.terrain, near_point(battle.area_discs, battle.terrain.cover, x, y, 0.0), x, y) != 0


@kernel
def _is_clear_of(battle: Battle, areas: int, unit: Unit, other: Unit) -> bool:
    """Whether the line between two units passes right through none of the areas."""
    ux, uy, distance = direction(other.x - unit.x, other.y - unit.y)
    areas = near_path(battle.area_discs, areas, unit, ux, uy, distance, 0.0)
    return not areas or line_of_sight(battle.terrain, areas, unit.x, unit.y, other.x, other.y, INF)


@inline
def can_see(battle: Battle, unit: Unit, other: Unit) -> bool:
    """From centre to centre. Units do not block sight."""
    return _is_clear_of(battle, battle.terrain.blocks_sight, unit, other)


@inline
def has_cover(battle: Battle, target: Unit, shooter: Unit) -> bool:
    """It stands in cover, or behind cover that can be seen through and that the shooter is not in."""
    low = battle.terrain.cover & ~battle.terrain.blocks_sight
    if target.in_cover or not low:
        return target.in_cover != 0
    return not _is_clear_of(battle, low, shooter, target)


@inline
def circle_interval(x: float, y: float, radius: float, ux: float, uy: float) -> tuple[float, float]:
    """The distances at which a line from (0, 0) enters and leaves a circle round (x, y); (INF, -INF) if it misses."""
    aside = x * uy - y * ux
    if abs(aside) >= radius - EPSILON:
        return INF, -INF
    along, half = x * ux + y * uy, math.sqrt(radius * radius - aside * aside)
    return along - half, along + half


@inline
def area_interval(area: AreaShape, margin: float, x: float, y: float, ux: float, uy: float) -> tuple[float, float]:
    """The same from (x, y), for the points that are in an area or within a margin of it."""
    if area.radius:
        return circle_interval(area.at.x - x, area.at.y - y, area.radius + margin, ux, uy)
    return _rectangle_interval(area, margin, x, y, ux, uy)


@kernel
def _rectangle_interval(
    area: AreaShape, margin: float, x: float, y: float, ux: float, uy: float
) -> tuple[float, float]:
    """With its margin, it is a wider rectangle, a deeper one, and a circle on each corner."""
    at, enter, leave = area.at, INF, -INF
    right, ahead = to_local(block_of(at), x, y)
    across, along = ux * at.dy - uy * at.dx, ux * at.dx + uy * at.dy
    for wider in (0.0, margin):
        wide = slab_interval(right, across, at.half_width + wider)
        deep = slab_interval(ahead, along, at.half_depth + margin - wider)
        first, last = max(wide[0], deep[0]), min(wide[1], deep[1])
        enter, leave = (min(enter, first), max(leave, last)) if last > first else (enter, leave)
    for corner in range(4 if margin else 0):
        corner_x, corner_y = at.half_width * (1 - 2 * (corner & 1)), at.half_depth * (1 - (corner & 2))
        first, last = circle_interval(corner_x - right, corner_y - ahead, margin, across, along)
        enter, leave = min(enter, first), max(leave, last)
    return enter, leave


@kernel
def distance_to_enter(battle: Battle, among: int, unit: Unit, ux: float, uy: float, most: float) -> float:
    """How far a unit can go, up to `most`, before it is in one of the areas that it does not ignore."""
    run, among = most, near_path(battle.area_discs, among * (unit.ignores_terrain == 0), unit, ux, uy, most, 0.0)
    while among:
        number, among = pop_lowest(among)
        enter, leave = area_interval(area_at(battle, number), 0.0, unit.x, unit.y, ux, uy)
        run = min(run, max(enter, 0.0) if leave > 0 else INF)
    return run
