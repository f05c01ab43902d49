"""Pictures of a battle, drawn into a matplotlib figure."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import matplotlib
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from sim.report.document import Pictures
from sim.shapes import INK, PAPER, Label, Picture, Shape


def _panel_grid(chart: Pictures) -> tuple[int, int]:
    columns = min(len(chart.panels), 2)
    return math.ceil(len(chart.panels) / columns), columns


def height(chart: Pictures, inches_wide: float) -> float:
    """In inches, with room for a title."""
    (rows, columns), (caption, picture) = _panel_grid(chart), chart.panels[0]
    return 0.35 + rows * (0.2 * bool(caption) + inches_wide / columns * picture.height / picture.width)


def draw(figure: Any, chart: Pictures, inches_wide: float) -> None:
    for index, (caption, picture) in enumerate(chart.panels, 1):
        axes = figure.add_subplot(*_panel_grid(chart), index)
        axes.set_title(caption, fontsize=9, pad=3)
        _picture(axes, picture, 72 * inches_wide / _panel_grid(chart)[1] / picture.width)


def _picture(axes: Axes, picture: Picture, points_per_unit: float) -> None:
    axes.set(xlim=(0, picture.width), ylim=(picture.height, 0), aspect="equal")
    axes.set_axis_off()
    for shape in picture.shapes:
        for patch in _patches(shape, picture.width, points_per_unit):
            patch.set_in_layout(False)  # measuring hundreds of outlines would take longer than drawing them
            axes.add_artist(patch)


def _patches(shape: Shape, width: float, points_per_unit: float) -> Iterator[patches.Patch]:
    if not isinstance(shape, Label):
        style: Any = {"facecolor": shape.fill or "none", "edgecolor": shape.outline or "none"}
        yield patches.Polygon(shape.corners, linewidth=points_per_unit * width / 800, **style)
    elif shape.text.strip():
        glyphs = _text_outline(shape.text).transformed(Affine2D().scale(shape.height).translate(*shape.centre))
        if shape.colour == INK:  # a halo, as in the viewer, sets it off from what is under it
            halo = 0.15 * shape.height * points_per_unit
            yield patches.PathPatch(glyphs, color=PAPER, lw=halo, joinstyle="round", clip_on=False)
        yield patches.PathPatch(glyphs, color=shape.colour, lw=0, clip_on=False)


@functools.lru_cache(maxsize=1024)
def _text_outline(text: str) -> Path:
    """A line of height 1 about the origin. It is an outline, so that it scales with the picture."""
    with matplotlib.rc_context({"text.parse_math": False}):
        outline = TextPath((0, 0), text, 0.8, FontProperties())
    middle = (outline.vertices[:, 0].min() + outline.vertices[:, 0].max()) / 2
    return outline.transformed(Affine2D().translate(-middle, -0.28).scale(1, -1))
