"""A chart of the units' footprints, which finds the few that could matter to a measurement.

Most of a battle's time would go on asking each unit in turn. The chart asks eight of them at once, with no branch and
in single precision. So it may find a unit too many, but never one too few, and `geometry` has the last word.

A search leaves out the two units in `but`, either of which may be NOBODY. It lists the rest by number in `found`, which
is its caller's `scratch` with room for every unit, and says how many they are.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from sim.engine.bits import pop_lowest
from sim.engine.scenario import MOST_UNITS
from sim.jit import Array, Int, Record, inline, pack, unsigned
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import extent
from sim.vectors import EIGHT, N, Vector, vector

PLACES = 2 * MOST_UNITS + 2 * EIGHT  # a game may add a few units of its own, and a vector may begin at the last
SLACK = 0.005  # well above what single precision loses on the largest table
_WORD = 32  # the units that are sifted into one integer

Column = Annotated[Array[Annotated[float, np.float32]], PLACES]
Line = tuple[float, float, float, float, float]  # a point, a direction and a length


class Chart(Record):
    """One that is all zeros is empty."""

    length: Int  # how many of its places have been used
    x: Column
    y: Column
    dx: Column
    dy: Column
    half_width: Column  # 0 where there is no unit
    half_depth: Column


class Blocks(NamedTuple):
    """Eight footprints."""

    x: Vector
    y: Vector
    dx: Vector
    dy: Vector
    half_width: Vector
    half_depth: Vector


def packed_chart(blocks: Sequence[Block]) -> bytes:
    """A `Chart`, as `jit.fill` and `jit.pack` take it."""
    columns = zip(Block._fields, np.array(blocks, np.float32).T, strict=True)
    return pack(Chart, length=len(blocks), **{name: column.tobytes() for name, column in columns})


@inline
def mark(chart: Chart, number: int, block: Block) -> None:
    """This must follow every change of a unit's footprint."""
    at = unsigned(number)
    chart.x[at], chart.y[at], chart.dx[at], chart.dy[at], chart.half_width[at], chart.half_depth[at] = block
    chart.length = max(chart.length, number + 1)


@inline
def erase(chart: Chart, number: int) -> None:
    chart.half_width[unsigned(number)] = 0.0


@inline
def blocks_from(chart: Chart, first: int) -> Blocks:
    x, y, dx, dy = vector(chart.x, first), vector(chart.y, first), vector(chart.dx, first), vector(chart.dy, first)
    return Blocks(x, y, dx, dy, vector(chart.half_width, first), vector(chart.half_depth, first))


@inline
def present(blocks: Blocks) -> int:
    """The set of those that are on the table."""
    return blocks.half_width > 0


@inline
def extents(blocks: Blocks, ux: N, uy: N) -> Vector:
    """How far each reaches from its centre in a direction."""
    across, along = blocks.dy * ux - blocks.dx * uy, blocks.dx * ux + blocks.dy * uy
    return blocks.half_width * abs(across) + blocks.half_depth * abs(along)


@inline
def daylight(viewer: Block, blocks: Blocks) -> tuple[Vector, Vector]:
    """Between a block and each of the others: to its side, and before or behind it. Below 0 where there is none."""
    x, y, dx, dy = blocks.x - viewer.x, blocks.y - viewer.y, viewer.dx, viewer.dy
    sin, cos = abs(blocks.dy * dx - blocks.dx * dy), abs(blocks.dx * dx + blocks.dy * dy)
    across = abs(x * dy - y * dx) - (blocks.half_width * cos + blocks.half_depth * sin)
    along = abs(x * dx + y * dy) - (blocks.half_width * sin + blocks.half_depth * cos)
    return across - (viewer.half_width + SLACK), along - (viewer.half_depth + SLACK)


@inline
def _bit(number: int, first: int) -> int:
    """A unit's bit in the word that begins with some unit; 0 if it is in another."""
    return int(number & -_WORD == first) << (number & _WORD - 1)


@inline
def units_on(chart: Chart, ground: Block, but: tuple[int, int], found: Array[int]) -> int:
    """The units that may touch a rectangle. Any that do not are off its corners."""
    count = at = 0
    while at < chart.length:
        first, bits = at, 0
        while at < min(chart.length, first + _WORD):
            blocks = blocks_from(chart, at)
            across, along = daylight(ground, blocks)
            bits |= ((across < 0) & (along < 0) & present(blocks)) << (at & _WORD - 1)
            at += EIGHT
        bits &= ~(_bit(but[0], first) | _bit(but[1], first))
        while bits:
            place, bits = pop_lowest(bits)
            found[unsigned(count)] = first + place
            count += 1
    return count


@inline
def units_along(chart: Chart, line: Line, reach: float, but: tuple[int, int], found: Array[int]) -> int:
    """The units that may be within `reach` of a line."""
    x, y, ux, uy, run = line
    return units_on(chart, Block(x + ux * run / 2, y + uy * run / 2, ux, uy, reach, run / 2 + reach), but, found)


@inline
def units_near(chart: Chart, x: float, y: float, reach: float, but: tuple[int, int], found: Array[int]) -> int:
    """The units that may be within `reach` of a point."""
    return units_on(chart, Block(x, y, 0.0, 1.0, reach, reach), but, found)


@inline
def units_in_lane(
    chart: Chart, block: Block, ux: float, uy: float, run: float, but: tuple[int, int], found: Array[int]
) -> int:
    """The units that a block may meet if it slides so far."""
    x, y = block.x + ux * run / 2, block.y + uy * run / 2
    return units_on(chart, Block(x, y, ux, uy, extent(block, uy, -ux), extent(block, ux, uy) + run / 2), but, found)
