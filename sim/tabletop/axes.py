"""The grid and the axes of a table's picture, in the coordinates of scenario files."""

import math
from collections.abc import Iterator
from dataclasses import replace

from sim.shapes import NEUTRAL, Label, Picture, Point, Polygon, Shape, text_width
from sim.tabletop.scenario import Tabletop

_MAX_STEPS = 16
_GRID, _NUMBERS = "#d8dbc4", "#595959"


def _ticks(table: Tabletop, length: float) -> list[float]:
    """Round numbers from 0 to `length`, as far apart on both axes."""
    least = max(table.width, table.depth) / _MAX_STEPS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    return [round(count * step, 6) for count in range(int(round(length / step, 6)) + 1)]


def grid_lines(table: Tabletop) -> Iterator[Shape]:
    for x in _ticks(table, table.width):
        if 0 < x < table.width:
            yield Polygon(((x, 0), (x, table.depth)), outline=_GRID)
    for y in _ticks(table, table.depth):
        if 0 < y < table.depth:
            yield Polygon(((0, table.depth - y), (table.width, table.depth - y)), outline=_GRID)


def with_axes(table: Tabletop, picture: Picture, height: float) -> Picture:
    """The table's picture in a margin, which numbers x along the bottom edge and y up the left one."""
    left, top, bottom = 3.5 * height, height, height + table.depth
    shapes = [_moved(shape, left, top) for shape in picture.shapes]
    for x in _ticks(table, table.width):
        shapes.append(Polygon(((left + x, bottom), (left + x, bottom + height / 3)), outline=NEUTRAL))
        shapes.append(Label((left + x, bottom + height), f"{x:g}", height, _NUMBERS))
    for y in _ticks(table, table.depth):
        shapes.append(Polygon(((left - height / 3, bottom - y), (left, bottom - y)), outline=NEUTRAL))
        centre = left - (height + text_width(f"{y:g}", height)) / 2, bottom - y
        shapes.append(Label(centre, f"{y:g}", height, _NUMBERS))
    shapes.append(Label((left + table.width / 2, bottom + 2 * height), "x", height, _NUMBERS))
    shapes.append(Label((height / 2, top + table.depth / 2), "y", height, _NUMBERS))
    return Picture(left + table.width + 1.5 * height, bottom + 2.5 * height, tuple(shapes))


def _moved(shape: Shape, right: float, down: float) -> Shape:
    def moved(point: Point) -> Point:
        return round(point[0] + right, 3), round(point[1] + down, 3)

    if isinstance(shape, Label):
        return replace(shape, centre=moved(shape.centre))
    return replace(shape, corners=tuple(map(moved, shape.corners)))
