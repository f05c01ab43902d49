"""A heat map of named rows against named columns, which grows so that every name and figure can be read."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.figure import SubFigure

from sim.report.document import Matrix
from sim.shapes import INK

_CELL_WIDTH, _CELL_HEIGHT, _LETTER = 0.38, 0.28, 0.065  # inches
_MAX_WITH_FIGURES = 40  # rows or columns
_MAX_LETTERS = 32  # to a line of a name
_NO_FIGURE = "#d0d0d0"


def size(chart: Matrix, least_width: float) -> tuple[float, float]:
    """Its width and height, in inches."""
    rows, columns = _names(chart.rows[1], chart), _names(chart.columns[1], chart)
    scale = 1 if _has_figures(chart) else 0.5
    width = (
        1.2
        + _LETTER * (_longest_line(rows) + _longest_line(["", *chart.row_notes]))
        + scale * _CELL_WIDTH * len(columns)
    )
    height = 1.4 + 0.8 * _LETTER * _longest_line(columns) + scale * _CELL_HEIGHT * len(rows)
    return max(width, least_width), height


def draw(panel: SubFigure, chart: Matrix) -> None:
    values = np.ma.masked_invalid(np.array(chart.values, float))
    highest = float(values.max()) or 1.0
    axes = panel.add_subplot(facecolor=_NO_FIGURE)
    mesh = axes.pcolormesh(values, cmap="YlGnBu", vmin=0, vmax=highest, edgecolors="white", linewidth=0.4)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set(xlabel=chart.columns[0], ylabel=chart.rows[0])
    axes.tick_params(length=0, labelsize=8 if _has_figures(chart) else 7)
    axes.spines[:].set_visible(False)
    rows, columns = values.shape
    axes.set_yticks(np.arange(rows) + 0.5, _names(chart.rows[1], chart), linespacing=0.95)
    slanted: dict[str, Any] = {"rotation": 50, "ha": "left", "rotation_mode": "anchor", "linespacing": 0.95}
    axes.set_xticks(np.arange(columns) + 0.5, _names(chart.columns[1], chart), **slanted)
    if any(chart.row_notes):
        beside = axes.secondary_yaxis("right")
        beside.set_ticks(np.arange(rows) + 0.5, chart.row_notes, fontsize=7)
        beside.tick_params(length=0)
        beside.spines[:].set_visible(False)
    if values.mask.any():
        panel.supxlabel("A grey cell has no figure, which is not the same as 0.", fontsize=8, x=0.01, ha="left")
    if not _has_figures(chart):
        panel.colorbar(
            mesh, ax=axes, aspect=50, pad=0.01, format=ticker.PercentFormatter(1) if chart.is_share else None
        )
        return
    for (row, column), value in np.ndenumerate(values.filled(np.nan)):
        text, colour = _text(value, chart.is_share), "white" if value > 0.55 * highest else INK
        axes.text(column + 0.5, row + 0.5, text, color=colour, ha="center", va="center", fontsize=7.5, in_layout=False)


def _has_figures(chart: Matrix) -> bool:
    return max(len(chart.rows[1]), len(chart.columns[1])) <= _MAX_WITH_FIGURES


def _names(names: Sequence[str], chart: Matrix) -> list[str]:
    """A long name loses its middle, since variants differ at the end. It has two lines where the cells are large."""
    most = 2 * _MAX_LETTERS - 8
    short = [name if len(name) <= most else f"{name[: most // 2 - 3]}...{name[-most // 2 :]}" for name in names]
    if not _has_figures(chart):
        return short
    return [
        name if len(name) <= _MAX_LETTERS or len(lines := textwrap.wrap(name, _MAX_LETTERS)) > 2 else "\n".join(lines)
        for name in short
    ]


def _longest_line(names: Sequence[str]) -> int:
    return max(len(line) for name in names for line in name.split("\n"))


def _text(value: float, is_share: bool) -> str:
    """In four letters or so. Only a true 0 is shown as 0, and only a certainty as 100%."""
    if np.isnan(value):
        return "-"
    if value == 0:
        return "0"
    if is_share:
        return "<1%" if value < 0.005 else ">99%" if 0.995 <= value < 1 else f"{value:.0%}"
    return "<.01" if value < 0.005 else f"{value:.{2 if value < 9.995 else 1 if value < 99.95 else 0}f}"
