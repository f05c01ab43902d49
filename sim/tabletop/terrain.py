"""The table in a battle's state: its edges, its areas of terrain, and sight across them.

A set of areas is an integer with a bit for each, in the file's order. A game keeps one for each property that it cares
about, such as cover, and passes it as `among`.
"""

import math
from collections.abc import Callable, Mapping
from typing import Annotated

import numpy as np

from sim.engine.bits import pop_lowest
from sim.jit import Array, Float, Int, Record, inline, kernel, pack, unsigned
from sim.tabletop import scenario
from sim.tabletop.blocks import HAIR, Block
from sim.tabletop.chart import SLACK
from sim.tabletop.geometry import (
    NEVER,
    Footprint,
    block_of,
    direction,
    distance_to,
    extent,
    free_run,
    lines_crossing,
    local,
    overlap,
    packed_footprint,
    span,
)
from sim.tabletop.scenario import MOST_AREAS, K
from sim.vectors import EIGHT, Vector, vector

Column = Annotated[Array[Annotated[float, np.float32]], EIGHT * math.ceil(MOST_AREAS / EIGHT)]


class Area(Record):
    at: Footprint
    radius: Float  # 0 for a rectangle


class Circles(Record):
    """One round each area, in single precision."""

    x: Column
    y: Column
    radius: Column


class Surface(Record):
    half_width: Float
    half_depth: Float
    circles: Circles
    areas: Annotated[Array[Area], MOST_AREAS]


def packed_surface(table: scenario.Table) -> bytes:
    """A `Surface`, as `jit.fill` and `jit.pack` take it."""
    areas, circles = b"", np.zeros((3, len(table.areas)), np.float32)
    for index, area in enumerate(table.areas.values()):
        block = table.footprint(area)
        areas += pack(Area, at=packed_footprint(block), radius=area.radius or 0.0)
        circles[:, index] = block.x, block.y, area.radius or math.hypot(block.half_width, block.half_depth)
    outer = pack(Circles, x=circles[0].tobytes(), y=circles[1].tobytes(), radius=circles[2].tobytes())
    return pack(Surface, half_width=table.width / 2, half_depth=table.depth / 2, circles=outer, areas=areas)


def area_set(table: scenario.Table, kinds: Mapping[str, K], holds: Callable[[K], object]) -> Int:
    """The set of the areas whose kind of terrain has some property."""
    return sum(1 << index for index, area in enumerate(table.areas.values()) if holds(kinds[area.type]))


@inline
def on_table(surface: Surface, block: Block) -> bool:
    across, along = abs(block.x) + extent(block, 1.0, 0.0), abs(block.y) + extent(block, 0.0, 1.0)
    return across <= surface.half_width + HAIR and along <= surface.half_depth + HAIR


@inline
def _to_edge(at: float, speed: float, limit: float) -> float:
    return NEVER if abs(speed) < 1e-8 else max((limit - (at if speed > 0 else -at)) / abs(speed), 0.0)


@inline
def run_to_edge(surface: Surface, block: Block, ux: float, uy: float) -> float:
    """How far a block can slide and stay on the table."""
    across = _to_edge(block.x, ux, surface.half_width - extent(block, 1.0, 0.0))
    return min(across, _to_edge(block.y, uy, surface.half_depth - extent(block, 0.0, 1.0)))


@inline
def contains(area: Area, x: float, y: float) -> bool:
    right, ahead = local(block_of(area.at), x, y)
    if area.radius:
        return right * right + ahead * ahead <= area.radius * area.radius + HAIR
    return abs(right) <= area.at.half_width + HAIR and abs(ahead) <= area.at.half_depth + HAIR


@kernel
def areas_at(surface: Surface, among: int, x: float, y: float) -> int:
    """The areas that hold a point."""
    found = 0
    while among:
        index, among = pop_lowest(among)
        found |= int(contains(surface.areas[unsigned(index)], x, y)) << index
    return found


@kernel
def areas_under(surface: Surface, among: int, block: Block) -> int:
    """The areas in which any part of a block stands."""
    found = 0
    while among:
        index, among = pop_lowest(among)
        area = surface.areas[unsigned(index)]
        if area.radius:
            found |= int(distance_to(block, area.at.x, area.at.y) < area.radius - HAIR) << index
        else:
            found |= int(overlap(block, block_of(area.at))) << index
    return found


@inline
def chord(area: Area, x: float, y: float, ux: float, uy: float) -> tuple[float, float]:
    """How far along a line it enters an area, and leaves it. Either may be behind; a miss leaves before it enters."""
    at = area.at
    if area.radius:
        along, aside = (at.x - x) * ux + (at.y - y) * uy, (at.x - x) * uy - (at.y - y) * ux
        if abs(aside) >= area.radius:
            return NEVER, -NEVER
        half = math.sqrt(area.radius * area.radius - aside * aside)
        return along - half, along + half
    right, ahead = local(block_of(at), x, y)
    wide = span(right, ux * at.dy - uy * at.dx, at.half_width)
    deep = span(ahead, ux * at.dx + uy * at.dy, at.half_depth)
    return max(wide[0], deep[0]), min(wide[1], deep[1])


@kernel
def areas_crossed(surface: Surface, among: int, x: float, y: float, to_x: float, to_y: float) -> int:
    """The areas through which some of the line between two points runs."""
    ux, uy, distance = direction(to_x - x, to_y - y)
    found = 0
    while among:
        index, among = pop_lowest(among)
        enter, leave = chord(surface.areas[unsigned(index)], x, y, ux, uy)
        found |= int(min(leave, distance) - max(enter, 0.0) > HAIR) << index
    return found


@inline
def _lines_right_through(area: Area, x: float, y: float, to_x: Vector, to_y: Vector) -> int:
    if not area.radius:
        block = block_of(area.at)
        right, ahead = local(block, to_x, to_y)
        end_outside = (abs(right) > block.half_width + HAIR) | (abs(ahead) > block.half_depth + HAIR)
        return (lines_crossing(block, x, y, to_x, to_y) & end_outside) * (not contains(area, x, y))
    x, y, to_x, to_y = x - area.at.x, y - area.at.y, to_x - area.at.x, to_y - area.at.y
    near, far, both, limit = x * x + y * y, to_x * to_x + to_y * to_y, x * to_x + y * to_y, area.radius * area.radius
    aside = x * to_y - y * to_x
    in_line = aside * aside < (limit - HAIR) * (near + far - 2 * both)
    return (in_line & (both < near) & (both < far) & (far > limit + HAIR)) * (near > limit + HAIR)


@inline
def areas_near(surface: Surface, among: int, x: float, y: float, to_x: float, to_y: float, reach: float) -> int:
    """All the areas within `reach` of the line between two points, and perhaps a few more."""
    (ux, uy, run), circles = direction(to_x - x, to_y - y), surface.circles
    found = first = 0
    while among >> first:
        right, up = vector(circles.x, first) - x, vector(circles.y, first) - y
        limit = vector(circles.radius, first) + (reach + SLACK)
        is_astride, is_abreast = (
            abs(right * uy - up * ux) < limit,
            abs(right * ux + up * uy - run / 2) < limit + run / 2,
        )
        found |= (is_astride & is_abreast) << first
        first += EIGHT
    return found & among


@inline
def lines_screened(surface: Surface, among: int, x: float, y: float, to_x: Vector, to_y: Vector) -> int:
    """The set of the lines from a point that run right through an area. Unlike `sees`, it allows any depth."""
    screened = 0
    while among:
        index, among = pop_lowest(among)
        screened |= _lines_right_through(surface.areas[unsigned(index)], x, y, to_x, to_y)
    return screened


@kernel
def sees(surface: Surface, among: int, x: float, y: float, to_x: float, to_y: float, depth: float) -> bool:
    """Whether there is a line of sight. It goes `depth` into or out of an area, but never right through one."""
    ux, uy, distance = direction(to_x - x, to_y - y)
    is_seen = True
    while (among != 0) & is_seen:
        index, among = pop_lowest(among)
        enter, leave = chord(surface.areas[unsigned(index)], x, y, ux, uy)
        is_between = (enter > HAIR) & (leave < distance - HAIR)
        is_seen = min(leave, distance) - max(enter, 0.0) <= (HAIR if is_between else depth + HAIR)
    return is_seen


@kernel
def run_to_areas(surface: Surface, among: int, block: Block, ux: float, uy: float) -> float:
    """How far a block can slide before it touches one of the areas; `NEVER` if none is in its way."""
    run = NEVER
    while among:
        index, among = pop_lowest(among)
        area = surface.areas[unsigned(index)]
        clear = _run_to_circle(block, ux, uy, area) if area.radius else free_run(block, ux, uy, block_of(area.at))
        run = min(run, clear)
    return run


@kernel
def _run_to_circle(block: Block, ux: float, uy: float, area: Area) -> float:
    """Seen from the block, the circle's centre runs into the block grown by the radius: two rectangles, four discs."""
    right, ahead = local(block, area.at.x, area.at.y)
    across, along = uy * block.dx - ux * block.dy, -ux * block.dx - uy * block.dy
    run = NEVER
    for wider in (0.0, area.radius):
        wide = span(right, across, block.half_width + wider)
        deep = span(ahead, along, block.half_depth + area.radius - wider)
        enter = max(wide[0], deep[0], 0.0)
        if min(wide[1], deep[1]) - enter > HAIR:
            run = min(run, enter)
    for x in (-block.half_width - right, block.half_width - right):
        for y in (-block.half_depth - ahead, block.half_depth - ahead):
            middle, aside = x * across + y * along, x * along - y * across
            half = math.sqrt(max(area.radius * area.radius - aside * aside, 0.0))
            if abs(aside) < area.radius - HAIR and middle + half > HAIR:
                run = min(run, max(middle - half, 0.0))
    return run
