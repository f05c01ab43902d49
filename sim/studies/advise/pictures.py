"""The position, and options drawn on it: an arrow for each move and each attack, in the viewer's colours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sim.engine.adviser import Adviser
from sim.scenes.compose import compose
from sim.scenes.marks import arrow
from sim.scenes.scene import Key, Scene
from sim.shapes import INK, SIDE_COLOURS, Label, Picture, Point, Polygon, Shape, blended
from sim.studies.advise.options import Option

_CLOSEST, _WHOLE = 0.42, 0.8  # shares of the field's width and height. At the first, a phone shows labels well
_MARGIN = 4  # round the arrows, in lines of text


def pictures_of(adviser: Adviser[Any, Any], scene: Scene, side: int, options: Sequence[Option]) -> Iterator[Picture]:
    """The whole field, and then for each option the part of it where things happen."""
    yield compose(scene)
    for option in options:
        arrows = list(_arrows(adviser, scene, side, option))
        corners = [corner for each in arrows for corner in each.corners] or [(0, 0), (scene.width, scene.height)]
        (xs, ys), margin = zip(*corners, strict=True), 2 * _MARGIN * scene.text_height
        share = max((max(xs) - min(xs) + margin) / scene.width, (max(ys) - min(ys) + margin) / scene.height, _CLOSEST)
        if share > _WHOLE:
            yield compose(scene, over=arrows)
        else:
            middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
            yield _cropped(compose(replace(scene, key=Key(), ticks=()), over=arrows), middle, share)


def _arrows(adviser: Adviser[Any, Any], scene: Scene, side: int, option: Option) -> Iterator[Polygon]:
    reached: dict[int, Point] = {}
    for action in option.actions:
        piece, target = scene.piece(action.unit), scene.piece(action.target)
        if action.place:
            end, colour, short_by = adviser.in_picture(action.place), blended(SIDE_COLOURS[side], INK, 0.25), 0.0
        elif target:
            end, colour, short_by = target.centre, INK, target.radius
        else:
            continue
        from_nowhere = end[0] - short_by - 2 * scene.text_height, end[1]  # an ambush, or a strike from the air
        start = reached.get(action.unit) or (piece.centre if piece else from_nowhere)
        yield from arrow(start, end, 1.4 * scene.text_height, colour, short_by)
        reached |= {action.unit: end} if action.place else {}


def _cropped(picture: Picture, middle: Point, share: float) -> Picture:
    width, height = share * picture.width, share * picture.height
    left = min(max(middle[0] - width / 2, 0), picture.width - width)
    top = min(max(middle[1] - height / 2, 0), picture.height - height)
    shapes = list[Shape]()
    for shape in picture.shapes:
        if not isinstance(shape, Label):
            shapes.append(replace(shape, corners=tuple((x - left, y - top) for x, y in shape.corners)))
        elif 0 < (x := shape.centre[0] - left) < width and 0 < (y := shape.centre[1] - top) < height:
            shapes.append(replace(shape, centre=(x, y)))
    return Picture(width, height, tuple(shapes))
