"""An index of the table's areas, which rules most of them out before an exact test of `terrain`.

Its searches give sets of areas. They miss none that matters, but may hold a few more.
"""

import math
from collections.abc import Iterator
from typing import Annotated

import numpy as np

from sim.engine.bits import pop_lowest
from sim.jit import Array, Float, Int, Record, inline, pack, unsigned
from sim.tabletop.blocks import HAIR, Block, bounds
from sim.tabletop.geometry import Footprint, direction
from sim.tabletop.scenario import MOST_AREAS, Table

_STRIPS = 128
_SLACK = 0.01
_UPRIGHT = Block(0.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Disc(Record):
    """Circles round an area and inside it."""

    x: Float
    y: Float
    outer: Float
    inner: Float


class Strip(Record):
    """Across the table or along it. The areas that begin no later than it ends, and end no sooner than it begins."""

    begun: Int
    unended: Int


class Atlas(Record):
    scale: Float  # strips to the unit of length
    files: Annotated[Array[Strip], _STRIPS]
    ranks: Annotated[Array[Strip], _STRIPS]
    discs: Annotated[Array[Disc], MOST_AREAS]


def packed_atlas(table: Table) -> bytes:
    """An `Atlas`, as `jit.fill` and `jit.pack` take it."""
    scale = _STRIPS / max(table.width, table.depth)
    files, ranks = (_strips(table, scale, axis) for axis in range(2))
    return pack(Atlas, scale=scale, files=files, ranks=ranks, discs=b"".join(_discs(table)))


def _discs(table: Table) -> Iterator[bytes]:
    for area in table.areas.values():
        at = table.footprint(area)
        outer, inner = area.radius or math.hypot(at.half_width, at.half_depth), min(at.half_width, at.half_depth)
        yield pack(Disc, x=at.x, y=at.y, outer=outer + 2 * HAIR, inner=inner - 2 * HAIR)


def _strips(table: Table, scale: float, axis: int) -> bytes:
    """The outermost strips run on without end."""
    limits = np.reshape([bounds(table.footprint(area), _UPRIGHT) for area in table.areas.values()], (-1, 2, 2))
    edges = np.array([-np.inf, *(np.arange(1, _STRIPS) - _STRIPS / 2) / scale, np.inf])[:, np.newaxis]
    begun, unended = limits[:, axis, 0] <= edges[1:] + _SLACK, limits[:, axis, 1] >= edges[:-1] - _SLACK
    bits = 1 << np.arange(len(limits), dtype=np.int64)
    return np.stack([begun @ bits, unended @ bits], axis=1).tobytes()


@inline
def _strip(atlas: Atlas, at: float) -> int:
    return unsigned(int(min(max(at * atlas.scale + _STRIPS / 2, 0.0), _STRIPS - 1.0)))


@inline
def areas_within(atlas: Atlas, left: float, right: float, back: float, front: float) -> int:
    """The areas that may reach into a rectangle."""
    across = atlas.files[_strip(atlas, right)].begun & atlas.files[_strip(atlas, left)].unended
    return across & atlas.ranks[_strip(atlas, front)].begun & atlas.ranks[_strip(atlas, back)].unended


@inline
def areas_along(atlas: Atlas, x: float, y: float, to_x: float, to_y: float) -> int:
    """Those that may be in the way of a line."""
    return areas_within(atlas, min(x, to_x), max(x, to_x), min(y, to_y), max(y, to_y))


@inline
def areas_round(atlas: Atlas, box: Footprint, margin: float) -> int:
    """Those that may be so near a box that is square to the table."""
    across, along = box.half_width + margin, box.half_depth + margin
    return areas_within(atlas, box.x - across, box.x + across, box.y - along, box.y + along)


@inline
def areas_between(atlas: Atlas, among: int, one: Footprint, other: Footprint) -> int:
    """Those that a line from one such box to another may touch."""
    half_width, half_depth = max(one.half_width, other.half_width), max(one.half_depth, other.half_depth)
    left, right = min(one.x, other.x) - half_width, max(one.x, other.x) + half_width
    back, front = min(one.y, other.y) - half_depth, max(one.y, other.y) + half_depth
    among &= areas_within(atlas, left, right, back, front)
    ux, uy, _ = direction(other.x - one.x, other.y - one.y)
    lane, found = half_width * abs(uy) + half_depth * abs(ux), 0
    while among:
        index, among = pop_lowest(among)
        disc = atlas.discs[unsigned(index)]
        found |= int(abs((disc.x - one.x) * uy - (disc.y - one.y) * ux) <= lane + disc.outer) << index
    return found


@inline
def passing(disc: Disc, x: float, y: float, dx: float, dy: float) -> tuple[bool, bool]:
    """Whether the line from a point along a vector surely misses an area, and whether it surely runs right through."""
    right, up, square = disc.x - x, disc.y - y, dx * dx + dy * dy
    aside, along, outer = right * dy - up * dx, right * dx + up * dy, disc.outer * disc.outer
    to_start = right * right + up * up
    ends_are_outside = (to_start > outer) & (to_start - 2 * along + square > outer)
    is_between = (along > 0) & (along < square)
    misses = (aside * aside > outer * square) | (ends_are_outside & (not is_between))
    return misses, ends_are_outside & is_between & (aside * aside < disc.inner * disc.inner * square)
