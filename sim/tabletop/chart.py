"""A chart of the units' footprints, which finds the few that could matter to a measurement.

Most of a battle's time would go on asking each unit in turn. The chart asks a page of them at once, with no branch and
in single precision. So it may find a unit too many, but never one too few, and `geometry` has the last word.

A search leaves out the two units in `but`, either of which may be NOBODY. It lists the rest by number in `found`, which
is its caller's `scratch` with room for every unit, and says how many they are.
"""

from typing import Annotated

import numpy as np

from sim.engine.scenario import MOST_UNITS
from sim.jit import Array, Int, Record, inline, lowest_bit, unsigned
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import extent

_PAGE_BITS = 5
_PAGE = 1 << _PAGE_BITS
_PAGES = 2 * MOST_UNITS // _PAGE + 1  # a game may add units of its own to the armies
_SLACK = 0.005  # well above what single precision loses on the largest table

Column = Annotated[Array[Annotated[float, np.float32]], _PAGE]
Line = tuple[float, float, float, float, float]  # a point, a direction and a length


class Page(Record):
    x: Column
    y: Column
    dx: Column
    dy: Column
    half_width: Column
    half_depth: Column


class Chart(Record):
    """One that is all zeros is empty."""

    pages_used: Int
    present: Annotated[Array[Int], _PAGES]  # a bit for each unit of a page
    pages: Annotated[Array[Page], _PAGES]


@inline
def _single(number: float) -> float:
    return np.float32(number)  # type: ignore[return-value]


@inline
def _bit(number: int, page: int) -> int:
    """A unit's bit on a page; 0 if it is on another."""
    return int(number >> _PAGE_BITS == page) << (number & _PAGE - 1)


@inline
def mark(chart: Chart, number: int, block: Block) -> None:
    """This must follow every change of a unit's footprint."""
    index, at = number >> _PAGE_BITS, unsigned(number & _PAGE - 1)
    page = chart.pages[unsigned(index)]
    page.x[at], page.y[at], page.dx[at], page.dy[at], page.half_width[at], page.half_depth[at] = block
    chart.present[unsigned(index)] |= _bit(number, index)
    chart.pages_used = max(chart.pages_used, index + 1)


@inline
def erase(chart: Chart, number: int) -> None:
    index = number >> _PAGE_BITS
    chart.present[unsigned(index)] &= ~_bit(number, index)


@inline
def _sift(page: Page, ground: Block) -> int:
    """A bit for each footprint that neither of the ground's own two axes parts from it."""
    x, y, ux, uy = _single(ground.x), _single(ground.y), _single(ground.dx), _single(ground.dy)
    half_width, half_depth = _single(ground.half_width + _SLACK), _single(ground.half_depth + _SLACK)
    bits = np.uint32(0)
    for at in range(_PAGE):
        to_x, to_y, wide, deep = page.x[at] - x, page.y[at] - y, page.half_width[at], page.half_depth[at]
        sin, cos = abs(ux * page.dy[at] - uy * page.dx[at]), abs(ux * page.dx[at] + uy * page.dy[at])
        is_astride = abs(to_x * uy - to_y * ux) < half_width + wide * cos + deep * sin
        is_abreast = abs(to_x * ux + to_y * uy) < half_depth + wide * sin + deep * cos
        bits = np.uint32(bits | np.uint32(is_astride & is_abreast) << np.uint32(at))
    return int(np.int64(bits))


@inline
def units_on(chart: Chart, ground: Block, but: tuple[int, int], found: Array[int]) -> int:
    """The units that may touch a rectangle. Any that do not are off its corners."""
    count = 0
    for index in range(chart.pages_used):
        wanted = chart.present[unsigned(index)] & ~(_bit(but[0], index) | _bit(but[1], index))
        bits = wanted & _sift(chart.pages[unsigned(index)], ground)
        while bits:
            found[unsigned(count)] = index * _PAGE + lowest_bit(bits)
            count += 1
            bits &= bits - 1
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
