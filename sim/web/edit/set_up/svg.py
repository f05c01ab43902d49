"""A set-up as SVG. It is built as a tree of elements, so users' text stays text."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Self
from xml.etree.ElementTree import Element, SubElement, tostring

from sim.engine.set_up_view import set_up_view
from sim.loading.scenario import Scenario
from sim.scenes.compose import compose
from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Label, Picture, Point, Polygon, Shape, rectangle
from sim.web.edit.set_up.edits import SetUp, Unit

Outlines = Sequence[Sequence[Point]]


class SetUpSvg:
    """It keeps the scene's coordinates. Over the picture lies a clear handle for each unit, with a wider rim."""

    def __init__(self, set_up: SetUp) -> None:
        self.set_up, scene = set_up, set_up.view.scene
        picture = compose(replace(scene, ticks=(), key=Key()), set_up.view.over)
        margin = 2.4 * scene.text_height * bool(scene.ticks)
        shapes = [*picture.shapes, *_axis_numbers(scene)]
        self._root = _svg(shapes, -margin, -margin / 3, scene.width + 1.5 * margin, scene.height + margin)
        pieces = {key: unit.piece for key, unit in set_up.units.items() if unit.piece}
        bodies, rims = (
            {key: piece.bodies for key, piece in pieces.items()},
            {key: _rim(piece) for key, piece in pieces.items()},
        )
        tags = dict(_tags(picture, set_up.units.values(), set_up.scenario.sides))
        for kind, outlines in (("rim", rims), ("handle", tags), ("handle body", bodies)):
            for key, each in outlines.items():
                SubElement(self._root, "path", {"class": kind, "d": _path(each), "data-unit": key})
        self._ring = SubElement(self._root, "path", {"class": "chosen"})

    @classmethod
    def of(cls, scenario: Scenario) -> Self | None:
        """None in a game that has no field to edit."""
        view = set_up_view(scenario.game_definition, scenario.spec)
        return cls(SetUp(scenario, view)) if view else None

    def text(self, chosen: Unit | None) -> str:
        self._ring.set("d", _path(chosen.piece.bodies if chosen and chosen.piece else ()))
        return tostring(self._root, "unicode")


def still(picture: Picture) -> str:
    return tostring(_svg(picture.shapes, 0, 0, picture.width, picture.height), "unicode")


def _svg(shapes: Iterable[Shape], left: float, top: float, width: float, height: float) -> Element:
    root = Element("svg", viewBox=f"{left:g} {top:g} {width:g} {height:g}", style=f"--aspect: {width / height:g}")
    root.set("aria-hidden", "true")
    for shape in shapes:
        if isinstance(shape, Polygon):
            SubElement(
                root, "path", d=_path([shape.corners]), fill=shape.fill or "none", stroke=shape.outline or "none"
            )
        else:  # it is scaled down from a usual size, since browsers lay out tiny type badly
            place = f"translate({shape.centre[0]:g} {shape.centre[1]:g}) scale({shape.height / 20:g})"
            halo = PAPER if shape.colour == INK else "none"
            SubElement(root, "text", transform=place, fill=shape.colour, stroke=halo).text = shape.text
    return root


def _path(outlines: Outlines) -> str:
    return "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in corners) + "Z" for corners in outlines if corners)


def _rim(piece: Piece) -> Outlines:
    """A unit of several bases can be picked up between them too."""
    left, top, right, bottom = piece.box
    return piece.bodies if len(piece.bodies) == 1 else [rectangle(left, top, right - left, bottom - top)]


def _axis_numbers(scene: Scene) -> Iterator[Label]:
    across, down = scene.ticks or ((), ())
    size = 1.1 * scene.text_height
    yield from (Label((x, scene.height + 0.8 * size), number, size, NEUTRAL) for x, number in across)
    yield from (Label((-1.1 * size, y), number, size, NEUTRAL) for y, number in down)


def _tags(picture: Picture, units: Iterable[Unit], sides: Sequence[str]) -> Iterator[tuple[str, Outlines]]:
    """A tag is drawn as a box in its side's colour, and then its text."""
    keys = {(SIDE_COLOURS[sides.index(unit.side)], unit.piece.tag): unit.key for unit in units if unit.piece}
    for box, label in itertools.pairwise(picture.shapes):
        if isinstance(box, Polygon) and isinstance(label, Label) and (key := keys.get((box.outline or "", label.text))):
            yield key, [box.corners]
