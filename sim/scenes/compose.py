"""A scene as a still picture, with its tags placed, its axes and its key."""

from collections.abc import Iterable

from sim.scenes.axes import with_axes
from sim.scenes.labels import moved_aside, place_labels
from sim.scenes.scene import Scene
from sim.shapes import Label, Picture, Shape, with_key

_KEY_LINES = 40  # a line of the key is as high as this part of the picture's width


def compose(scene: Scene, over: Iterable[Shape] = ()) -> Picture:
    """`over` is drawn over the pieces, and under their tags."""
    area, tagged = (scene.width, scene.height), [piece for piece in scene.pieces if piece.tag]
    shapes = [*scene.ground, *(shape for piece in scene.pieces for shape in piece.shapes), *over]
    shapes += (moved_aside(caption, scene.pieces, area) for caption in scene.captions)
    shapes += place_labels(tagged, [shape for shape in shapes if isinstance(shape, Label)], area, scene.text_height)
    picture = Picture(*area, tuple(shapes))
    if scene.ticks:
        picture = with_axes(picture, *scene.ticks, height=1.1 * scene.text_height)
    if scene.key.sides:
        picture = with_key(picture, scene.key.sides, max(max(area) / _KEY_LINES, scene.text_height), scene.key.note)
    return picture
