"""A spatial index of the units: it finds the few that could matter to a query, before the exact tests of `geometry`.

It tests eight units at a time with SIMD, in single precision. A query may return a few units too many, but never misses
one.

Every query skips the two unit numbers in `exclude`, either of which may be NOBODY. It writes the numbers of the units
that it finds to `found`, in ascending order, and returns how many there are. `found` is a `jit.scratch` array with room
for every unit.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from sim.engine.bits import pop_lowest
from sim.engine.scenario import MAX_UNITS
from sim.jit import Array, Int, Record, inline, pack, unsigned
from sim.simd import LANES, N, Vector, load_vector
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import extent

CAPACITY = 2 * MAX_UNITS + 2 * LANES  # room for a game's extra units, and for a vector load at the last one
FLOAT32_MARGIN = 0.005  # well above the rounding error of single precision on the largest table
_WORD = 32  # units whose bits are collected in one integer

UnitColumn = Annotated[Array[Annotated[float, np.float32]], CAPACITY]
Line = tuple[float, float, float, float, float]  # a point, a direction and a length


class UnitIndex(Record):
    """The units' footprints, with an array for each field of `Block`. All zeros is an empty index."""

    length: Int  # one more than the highest unit number stored
    x: UnitColumn
    y: UnitColumn
    dx: UnitColumn
    dy: UnitColumn
    half_width: UnitColumn  # 0 where there is no unit
    half_depth: UnitColumn


class BlockVector(NamedTuple):
    """Eight blocks, one in each SIMD lane."""

    x: Vector
    y: Vector
    dx: Vector
    dy: Vector
    half_width: Vector
    half_depth: Vector


def packed_unit_index(blocks: Sequence[Block]) -> bytes:
    """The bytes of a `UnitIndex` of these blocks, for `jit.fill` or `jit.pack`."""
    columns = zip(Block._fields, np.array(blocks, np.float32).T, strict=True)
    return pack(UnitIndex, length=len(blocks), **{name: column.tobytes() for name, column in columns})


@inline
def index_unit(index: UnitIndex, number: int, block: Block) -> None:
    """Store a unit's footprint. Call this whenever the footprint changes."""
    at = unsigned(number)
    index.x[at], index.y[at], index.dx[at], index.dy[at], index.half_width[at], index.half_depth[at] = block
    index.length = max(index.length, number + 1)


@inline
def unindex_unit(index: UnitIndex, number: int) -> None:
    """Remove a unit that has left the table."""
    index.half_width[unsigned(number)] = 0.0


@inline
def load_blocks(index: UnitIndex, first: int) -> BlockVector:
    """The footprints of eight consecutive units, starting with unit `first`."""
    x, y, dx, dy = (
        load_vector(index.x, first),
        load_vector(index.y, first),
        load_vector(index.dx, first),
        load_vector(index.dy, first),
    )
    return BlockVector(x, y, dx, dy, load_vector(index.half_width, first), load_vector(index.half_depth, first))


@inline
def occupied_lanes(blocks: BlockVector) -> int:
    """The mask of the lanes that hold a unit that is on the table."""
    return blocks.half_width > 0


@inline
def extents(blocks: BlockVector, ux: N, uy: N) -> Vector:
    """`geometry.extent` for each of eight blocks."""
    across, along = blocks.dy * ux - blocks.dx * uy, blocks.dx * ux + blocks.dy * uy
    return blocks.half_width * abs(across) + blocks.half_depth * abs(along)


@inline
def axis_gap(viewer: Block, blocks: BlockVector) -> tuple[Vector, Vector]:
    """The gaps from `viewer` to each block along its two axes: sideways, and forwards or backwards.

    A gap is negative if they overlap on that axis. It is understated by `FLOAT32_MARGIN`.
    """
    x, y, dx, dy = blocks.x - viewer.x, blocks.y - viewer.y, viewer.dx, viewer.dy
    sin, cos = abs(blocks.dy * dx - blocks.dx * dy), abs(blocks.dx * dx + blocks.dy * dy)
    across = abs(x * dy - y * dx) - (blocks.half_width * cos + blocks.half_depth * sin)
    along = abs(x * dx + y * dy) - (blocks.half_width * sin + blocks.half_depth * cos)
    return across - (viewer.half_width + FLOAT32_MARGIN), along - (viewer.half_depth + FLOAT32_MARGIN)


@inline
def _bit(number: int, first: int) -> int:
    """A unit's bit in the word that starts at unit `first`; 0 if the unit belongs to another word."""
    return int(number & -_WORD == first) << (number & _WORD - 1)


@inline
def units_touching(index: UnitIndex, area: Block, exclude: tuple[int, int], found: Array[int]) -> int:
    """The units that may touch a rectangle. Only its own axes are tested, so units near its corners may be extra."""
    count = at = 0
    while at < index.length:
        first, bits = at, 0
        while at < min(index.length, first + _WORD):
            blocks = load_blocks(index, at)
            across, along = axis_gap(area, blocks)
            bits |= ((across < 0) & (along < 0) & occupied_lanes(blocks)) << (at & _WORD - 1)
            at += LANES
        bits &= ~(_bit(exclude[0], first) | _bit(exclude[1], first))
        while bits:
            place, bits = pop_lowest(bits)
            found[unsigned(count)] = first + place
            count += 1
    return count


@inline
def units_along(index: UnitIndex, line: Line, reach: float, exclude: tuple[int, int], found: Array[int]) -> int:
    """The units that may be within `reach` of a line."""
    x, y, ux, uy, run = line
    return units_touching(
        index, Block(x + ux * run / 2, y + uy * run / 2, ux, uy, reach, run / 2 + reach), exclude, found
    )


@inline
def units_near(index: UnitIndex, x: float, y: float, reach: float, exclude: tuple[int, int], found: Array[int]) -> int:
    """The units that may be within `reach` of a point."""
    return units_touching(index, Block(x, y, 0.0, 1.0, reach, reach), exclude, found)


@inline
def units_in_path(
    index: UnitIndex, block: Block, ux: float, uy: float, run: float, exclude: tuple[int, int], found: Array[int]
) -> int:
    """The units that a block may meet if it slides a distance `run` along (ux, uy)."""
    x, y = block.x + ux * run / 2, block.y + uy * run / 2
    return units_touching(
        index, Block(x, y, ux, uy, extent(block, uy, -ux), extent(block, ux, uy) + run / 2), exclude, found
    )
