"""A spatial index of the terrain: it rules out most areas cheaply, before the exact tests of `terrain`.

The table is cut into strips along each axis, and each strip stores which areas it can meet. Four look-ups then give the
areas whose bounding boxes overlap a query's. A query returns a bit set of areas, which may hold a few too many but
never misses one.
"""

import functools
import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from sim.engine.bits import pop_lowest
from sim.jit import Array, Float, Int, Record, inline, pack, unsigned
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block, bounds
from sim.tabletop.geometry import Footprint, direction
from sim.tabletop.scenario import MAX_AREAS, Tabletop

_STRIPS = 128
_MARGIN = 0.01  # added to each strip, so that rounding loses no area
_TABLE_AXES = Block(0.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class BoundingCircles(Record):
    """The radii of a circle that contains an area, and of one that the area contains. They share their centre."""

    x: Float
    y: Float
    outer: Float
    inner: Float


class Strip(Record):
    """One column or row of the index."""

    started: Int  # the areas that start before this strip ends
    not_ended: Int  # the areas that end after this strip starts


class TerrainIndex(Record):
    scale: Float  # strips per unit of length
    columns: Annotated[Array[Strip], _STRIPS]
    rows: Annotated[Array[Strip], _STRIPS]
    circles: Annotated[Array[BoundingCircles], MAX_AREAS]


def packed_terrain_index(table: Tabletop) -> bytes:
    """The bytes of a table's `TerrainIndex`, for `jit.fill` or `jit.pack`."""
    shapes = tuple((table.footprint(area), area.radius) for area in table.areas.values())
    return _packed(_STRIPS / max(table.width, table.depth), shapes)


@functools.lru_cache(maxsize=64)  # the cells of a study mostly share their terrain
def _packed(scale: float, shapes: tuple[tuple[Block, float | None], ...]) -> bytes:
    limits = np.reshape([bounds(block, _TABLE_AXES) for block, _ in shapes], (-1, 2, 2))
    columns, rows = (_packed_strips(limits[:, axis], scale) for axis in range(2))
    circles = b"".join(_packed_circles(*shape) for shape in shapes)
    return pack(TerrainIndex, scale=scale, columns=columns, rows=rows, circles=circles)


def _packed_circles(at: Block, radius: float | None) -> bytes:
    outer, inner = radius or math.hypot(at.half_width, at.half_depth), min(at.half_width, at.half_depth)
    return pack(BoundingCircles, x=at.x, y=at.y, outer=outer + 2 * EPSILON, inner=inner - 2 * EPSILON)


def _packed_strips(limits: NDArray[np.float64], scale: float) -> bytes:
    """The strips of one axis, from each area's lowest and highest coordinate. The two outer strips are unbounded."""
    edges = np.array([-np.inf, *(np.arange(1, _STRIPS) - _STRIPS / 2) / scale, np.inf])[:, np.newaxis]
    started, not_ended = limits[:, 0] <= edges[1:] + _MARGIN, limits[:, 1] >= edges[:-1] - _MARGIN
    bits = 1 << np.arange(len(limits), dtype=np.int64)
    return np.stack([started @ bits, not_ended @ bits], axis=1).tobytes()


@inline
def _strip(index: TerrainIndex, at: float) -> int:
    return unsigned(int(min(max(at * index.scale + _STRIPS / 2, 0.0), _STRIPS - 1.0)))


@inline
def areas_in_bounds(index: TerrainIndex, left: float, right: float, back: float, front: float) -> int:
    """The areas that may overlap an axis-aligned rectangle."""
    across = index.columns[_strip(index, right)].started & index.columns[_strip(index, left)].not_ended
    return across & index.rows[_strip(index, front)].started & index.rows[_strip(index, back)].not_ended


@inline
def areas_along(index: TerrainIndex, x: float, y: float, to_x: float, to_y: float) -> int:
    """The areas that may overlap the bounding box of a line segment."""
    return areas_in_bounds(index, min(x, to_x), max(x, to_x), min(y, to_y), max(y, to_y))


@inline
def areas_around(index: TerrainIndex, box: Footprint, margin: float) -> int:
    """The areas that may be within `margin` of an axis-aligned box."""
    across, along = box.half_width + margin, box.half_depth + margin
    return areas_in_bounds(index, box.x - across, box.x + across, box.y - along, box.y + along)


@inline
def areas_between(index: TerrainIndex, among: int, start: Point, end: Point, half_size: Point) -> int:
    """The areas of `among` that an axis-aligned box may touch as its centre moves from `start` to `end`.

    With a `half_size` of zero this is a tighter, slower `areas_along`.
    """
    if not among:
        return 0
    (x, y), (to_x, to_y), (half_width, half_depth) = start, end, half_size
    left, right = min(x, to_x) - half_width, max(x, to_x) + half_width
    among &= areas_in_bounds(index, left, right, min(y, to_y) - half_depth, max(y, to_y) + half_depth)
    ux, uy, _ = direction(to_x - x, to_y - y)
    half_path, found = half_width * abs(uy) + half_depth * abs(ux), 0
    while among:
        number, among = pop_lowest(among)
        circles = index.circles[unsigned(number)]
        found |= int(abs((circles.x - x) * uy - (circles.y - y) * ux) <= half_path + circles.outer) << number
    return found


@inline
def classify_segment(circles: BoundingCircles, x: float, y: float, dx: float, dy: float) -> tuple[bool, bool]:
    """Whether the segment from (x, y) along (dx, dy) certainly misses an area, and whether it certainly passes through.

    If neither is certain, the caller needs an exact test.
    """
    right, up, square = circles.x - x, circles.y - y, dx * dx + dy * dy
    aside, along, outer = right * dy - up * dx, right * dx + up * dy, circles.outer * circles.outer
    to_start = right * right + up * up
    ends_are_outside = (to_start > outer) & (to_start - 2 * along + square > outer)
    is_between = (along > 0) & (along < square)
    misses = (aside * aside > outer * square) | (ends_are_outside & (not is_between))
    return misses, ends_are_outside & is_between & (aside * aside < circles.inner * circles.inner * square)
