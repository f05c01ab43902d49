"""The table's edges and terrain in a battle's state, with exact tests of points, lines and blocks against them.

A set of areas is an integer with a bit for each area, in the order of the scenario file. A query tests only the areas
in the set `among`. `TerrainMap` has the sets that all games use, and `area_set` makes any others.
"""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, TypeVar

from sim.engine.bits import pop_lowest
from sim.jit import Array, Float, Int, Record, inline, kernel, pack, unsigned
from sim.simd import Vector
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import (
    INF,
    Footprint,
    block_of,
    direction,
    distance_to,
    extent,
    lines_crossing,
    overlap,
    packed_footprint,
    slab_interval,
    sweep_distance,
    to_local,
)
from sim.tabletop.scenario import MAX_AREAS, Tabletop, Terrain
from sim.tabletop.terrain_index import TerrainIndex, packed_terrain_index

K = TypeVar("K", bound=Terrain)


class AreaShape(Record):
    at: Footprint
    radius: Float  # 0 for a rectangle


class TerrainMap(Record):
    """The table's size and terrain. It never changes during a battle."""

    half_width: Float
    half_depth: Float
    cover: Int  # the set of the areas with each of the `TerrainFlags`
    blocks_sight: Int
    impassable: Int
    areas: Annotated[Array[AreaShape], MAX_AREAS]
    index: TerrainIndex


def packed_terrain(table: Tabletop, kinds: Mapping[str, Terrain]) -> bytes:
    """The bytes of a `TerrainMap`, for `jit.fill` or `jit.pack`. `kinds` are the kinds of terrain, by name."""
    shapes = (
        pack(AreaShape, at=packed_footprint(table.footprint(area)), radius=area.radius or 0.0)
        for area in table.areas.values()
    )
    return pack(
        TerrainMap,
        half_width=table.width / 2,
        half_depth=table.depth / 2,
        cover=area_set(table, kinds, lambda kind: kind.flags().cover),
        blocks_sight=area_set(table, kinds, lambda kind: kind.flags().blocks_sight),
        impassable=area_set(table, kinds, lambda kind: kind.flags().impassable),
        areas=b"".join(shapes),
        index=packed_terrain_index(table),
    )


def area_set(table: Tabletop, kinds: Mapping[str, K], holds: Callable[[K], object]) -> Int:
    """The set of the areas for whose kind of terrain `holds` is true."""
    return sum(1 << number for number, area in enumerate(table.areas.values()) if holds(kinds[area.type]))


@inline
def on_table(terrain: TerrainMap, block: Block) -> bool:
    """Whether all of a block is on the table."""
    across, along = abs(block.x) + extent(block, 1.0, 0.0), abs(block.y) + extent(block, 0.0, 1.0)
    return across <= terrain.half_width + EPSILON and along <= terrain.half_depth + EPSILON


@inline
def _to_edge(at: float, speed: float, limit: float) -> float:
    return INF if abs(speed) < 1e-8 else max((limit - (at if speed > 0 else -at)) / abs(speed), 0.0)


@inline
def sweep_to_edge(terrain: TerrainMap, block: Block, ux: float, uy: float) -> float:
    """How far a block can slide and stay on the table."""
    across = _to_edge(block.x, ux, terrain.half_width - extent(block, 1.0, 0.0))
    return min(across, _to_edge(block.y, uy, terrain.half_depth - extent(block, 0.0, 1.0)))


@inline
def contains(area: AreaShape, x: float, y: float) -> bool:
    right, ahead = to_local(block_of(area.at), x, y)
    if area.radius:
        return right * right + ahead * ahead <= area.radius * area.radius + EPSILON
    return abs(right) <= area.at.half_width + EPSILON and abs(ahead) <= area.at.half_depth + EPSILON


@kernel
def areas_at(terrain: TerrainMap, among: int, x: float, y: float) -> int:
    """The areas that contain a point."""
    found = 0
    while among:
        number, among = pop_lowest(among)
        found |= int(contains(terrain.areas[unsigned(number)], x, y)) << number
    return found


@kernel
def areas_under(terrain: TerrainMap, among: int, block: Block) -> int:
    """The areas that a block overlaps."""
    found = 0
    while among:
        number, among = pop_lowest(among)
        area = terrain.areas[unsigned(number)]
        if area.radius:
            found |= int(distance_to(block, area.at.x, area.at.y) < area.radius - EPSILON) << number
        else:
            found |= int(overlap(block, block_of(area.at))) << number
    return found


@inline
def ray_interval(area: AreaShape, x: float, y: float, ux: float, uy: float) -> tuple[float, float]:
    """The distances along a line at which it enters and leaves an area.

    A distance behind (x, y) is negative. If the line misses, the first is greater than the second.
    """
    at = area.at
    if area.radius:
        along, aside = (at.x - x) * ux + (at.y - y) * uy, (at.x - x) * uy - (at.y - y) * ux
        if abs(aside) >= area.radius:
            return INF, -INF
        half = math.sqrt(area.radius * area.radius - aside * aside)
        return along - half, along + half
    right, ahead = to_local(block_of(at), x, y)
    wide = slab_interval(right, ux * at.dy - uy * at.dx, at.half_width)
    deep = slab_interval(ahead, ux * at.dx + uy * at.dy, at.half_depth)
    return max(wide[0], deep[0]), min(wide[1], deep[1])


@kernel
def areas_crossed(terrain: TerrainMap, among: int, x: float, y: float, to_x: float, to_y: float) -> int:
    """The areas that the segment between two points crosses, starts in or ends in."""
    ux, uy, distance = direction(to_x - x, to_y - y)
    found = 0
    while among:
        number, among = pop_lowest(among)
        enter, leave = ray_interval(terrain.areas[unsigned(number)], x, y, ux, uy)
        found |= int(min(leave, distance) - max(enter, 0.0) > EPSILON) << number
    return found


@inline
def _lines_through(area: AreaShape, x: float, y: float, to_x: Vector, to_y: Vector) -> int:
    """The mask of the segments from (x, y) that cross an area and have both ends outside it."""
    if not area.radius:
        block = block_of(area.at)
        right, ahead = to_local(block, to_x, to_y)
        end_outside = (abs(right) > block.half_width + EPSILON) | (abs(ahead) > block.half_depth + EPSILON)
        return (lines_crossing(block, x, y, to_x, to_y) & end_outside) * (not contains(area, x, y))
    x, y, to_x, to_y = x - area.at.x, y - area.at.y, to_x - area.at.x, to_y - area.at.y
    near, far, both, limit = x * x + y * y, to_x * to_x + to_y * to_y, x * to_x + y * to_y, area.radius * area.radius
    aside = x * to_y - y * to_x
    in_line = aside * aside < (limit - EPSILON) * (near + far - 2 * both)
    return (in_line & (both < near) & (both < far) & (far > limit + EPSILON)) * (near > limit + EPSILON)


@inline
def lines_blocked(terrain: TerrainMap, among: int, x: float, y: float, to_x: Vector, to_y: Vector) -> int:
    """The mask of the segments from (x, y) that some area blocks: `line_of_sight` for eight, with unlimited depth."""
    screened = 0
    while among:
        number, among = pop_lowest(among)
        screened |= _lines_through(terrain.areas[unsigned(number)], x, y, to_x, to_y)
    return screened


@kernel
def line_of_sight(terrain: TerrainMap, among: int, x: float, y: float, to_x: float, to_y: float, depth: float) -> bool:
    """Whether one point can see another. Sight reaches `depth` into or out of an area, but never right through one."""
    ux, uy, distance = direction(to_x - x, to_y - y)
    is_seen = True
    while (among != 0) & is_seen:
        number, among = pop_lowest(among)
        enter, leave = ray_interval(terrain.areas[unsigned(number)], x, y, ux, uy)
        is_between = (enter > EPSILON) & (leave < distance - EPSILON)
        is_seen = min(leave, distance) - max(enter, 0.0) <= (EPSILON if is_between else depth + EPSILON)
    return is_seen


@kernel
def sweep_to_areas(terrain: TerrainMap, among: int, block: Block, ux: float, uy: float) -> float:
    """How far a block can slide before it touches one of the areas; `INF` if it misses them all."""
    run = INF
    while among:
        number, among = pop_lowest(among)
        area = terrain.areas[unsigned(number)]
        clear = (
            _sweep_to_circle(block, ux, uy, area) if area.radius else sweep_distance(block, ux, uy, block_of(area.at))
        )
        run = min(run, clear)
    return run


@kernel
def _sweep_to_circle(block: Block, ux: float, uy: float, area: AreaShape) -> float:
    """Casts the circle's centre as a ray at the block grown by the radius, which is two rectangles and four discs."""
    right, ahead = to_local(block, area.at.x, area.at.y)
    across, along = uy * block.dx - ux * block.dy, -ux * block.dx - uy * block.dy
    run = INF
    for wider in (0.0, area.radius):
        wide = slab_interval(right, across, block.half_width + wider)
        deep = slab_interval(ahead, along, block.half_depth + area.radius - wider)
        enter = max(wide[0], deep[0], 0.0)
        if min(wide[1], deep[1]) - enter > EPSILON:
            run = min(run, enter)
    for x in (-block.half_width - right, block.half_width - right):
        for y in (-block.half_depth - ahead, block.half_depth - ahead):
            middle, aside = x * across + y * along, x * along - y * across
            half = math.sqrt(max(area.radius * area.radius - aside * aside, 0.0))
            if abs(aside) < area.radius - EPSILON and middle + half > EPSILON:
                run = min(run, max(middle - half, 0.0))
    return run
