"""The axes of a still picture of a measured table."""

from collections.abc import Iterable
from dataclasses import replace

from sim.scenes.scene import Tick
from sim.shapes import NEUTRAL, Label, Picture, Point, Polygon, Shape, text_width

_NUMBERS = "#595959"


def with_axes(picture: Picture, across: Iterable[Tick], down: Iterable[Tick], *, height: float) -> Picture:
    """The picture in a margin, which numbers x along the bottom edge and y up the left one."""
    left, top, bottom = 3.5 * height, height, height + picture.height
    shapes = [_moved(shape, left, top) for shape in picture.shapes]
    for x, number in across:
        shapes.append(Polygon(((left + x, bottom), (left + x, bottom + height / 3)), outline=NEUTRAL))
        shapes.append(Label((left + x, bottom + height), number, height, _NUMBERS))
    for y, number in down:
        shapes.append(Polygon(((left - height / 3, top + y), (left, top + y)), outline=NEUTRAL))
        shapes.append(Label((left - (height + text_width(number, height)) / 2, top + y), number, height, _NUMBERS))
    shapes.append(Label((left + picture.width / 2, bottom + 2 * height), "x", height, _NUMBERS))
    shapes.append(Label((height / 2, top + picture.height / 2), "y", height, _NUMBERS))
    return Picture(left + picture.width + 1.5 * height, bottom + 2.5 * height, tuple(shapes))


def _moved(shape: Shape, right: float, down: float) -> Shape:
    def moved(point: Point) -> Point:
        return round(point[0] + right, 3), round(point[1] + down, 3)

    if isinstance(shape, Label):
        return replace(shape, centre=moved(shape.centre))
    return replace(shape, corners=tuple(map(moved, shape.corners)))
