"""Charts as matplotlib figures. This uses no pyplot, so it needs no screen and leaves no global state."""

import contextlib
import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sim.report import matrix_figure, pictures
from sim.report.document import Axis, Chart, Curve, HeatMap, Matrix, Pictures, Plot
from sim.report.numbers import Kind, rounded
from sim.shapes import INK, NEUTRAL

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito
_WIDTH, _HEIGHT = 6.0, 3.8  # inches. Any wider, and the type is too small on a phone
_DPI, _DPI_OF_PICTURES = 140, 240
_TITLE_LETTERS, _LEGEND_LETTERS = 68, 70  # to a line
_MAX_LARGE_TICKS, _MAX_TICKS = 12, 32
_STYLE: Any = {
    "text.parse_math": False,  # a unit called "$x$" is a name, not a formula
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


class NotebookFigure(Figure):
    """A figure that a notebook can show without pyplot."""

    def _repr_png_(self) -> bytes:
        return png(self)


@contextlib.contextmanager
def _style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    with _style():  # savefig would draw it twice
        FigureCanvasAgg(figure).print_png(stream, metadata={"Software": None})  # type: ignore[no-untyped-call]
    return stream.getvalue()


def draw(charts: Sequence[Chart]) -> Figure:
    """One figure, with the charts two to a row. A matrix has a row to itself."""
    widths = [matrix_figure.size(chart, _WIDTH)[0] for chart in charts if isinstance(chart, Matrix)]
    columns = 1 if widths else min(len(charts), 2)
    heights = [max(map(_height, charts[start : start + columns])) for start in range(0, len(charts), columns)]
    with _style():
        dpi = _DPI_OF_PICTURES if all(isinstance(chart, Pictures) for chart in charts) else _DPI
        figure = NotebookFigure((max(widths, default=_WIDTH * columns), sum(heights)), dpi=dpi, layout="constrained")
        grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
        for index, chart in enumerate(charts):
            panel = figure.add_subfigure(grid[divmod(index, columns)])
            panel.suptitle(textwrap.fill(chart.title, _TITLE_LETTERS), x=0.01, ha="left", fontsize=11)
            if isinstance(chart, Pictures):
                pictures.draw(panel, chart, _WIDTH)
            elif isinstance(chart, Matrix):
                matrix_figure.draw(panel, chart)
            elif isinstance(chart, HeatMap):
                _heat_map(panel.add_subplot(), chart)
            else:
                _plot(panel.add_subplot(), chart)
    return figure


def _height(chart: Chart) -> float:
    if isinstance(chart, Pictures):
        return pictures.height(chart, _WIDTH)
    if isinstance(chart, Matrix):
        return matrix_figure.size(chart, _WIDTH)[1]
    if isinstance(chart, HeatMap):
        has_many_names = len(chart.y.values) > _MAX_LARGE_TICKS and isinstance(chart.y.values[0], str)
        return _HEIGHT + (1.8 if has_many_names else 0.6) + 0.6 * _needs_rotation(chart.x)
    texts, columns = _legend_layout([curve.label for curve in chart.curves])
    legend = 0.22 * _most_lines(texts) * math.ceil(len(texts) / columns) * (len(texts) > 1)
    if chart.kind in ("bars", "dots"):
        lines = _most_lines([_wrapped(label) for label in chart.x.values])
        return max(2.0, 1.3 + (0.12 + 0.16 * lines) * len(chart.x.values)) + legend
    return _HEIGHT + legend + _needs_rotation(chart.x)


def _most_lines(texts: Sequence[str]) -> int:
    return 1 + max(text.count("\n") for text in texts)


def _needs_rotation(axis: Axis) -> bool:
    """Whether its names are too long to stand side by side."""
    names = [value for value in axis.values if isinstance(value, str)]
    return len(names) * max((len(name) + 1 for name in names), default=0) > 48


def _as_percent(share: float, _: object) -> str:
    return f"{round(100 * share, 6):g}%"


def _wrapped(label: object, width: int = 28) -> str:
    return textwrap.fill(str(label), width, max_lines=3, placeholder="...")


def _set_up_axis(scale: Any, axis: Axis) -> Any:
    """Label an axis, and return the positions of its values: numbers are to scale, and names evenly spaced."""
    scale.set_label_text(textwrap.fill(axis.label, 40 if scale.axis_name == "y" else 45))
    if axis.is_share:
        scale.set_major_formatter(_as_percent)
    if any(isinstance(value, str) for value in axis.values):
        step = math.ceil(len(axis.values) / _MAX_TICKS)
        names = axis.values[::step]
        are_many = len(names) > _MAX_LARGE_TICKS
        style: dict[str, Any] = {"fontsize": 7} if are_many else {}
        if scale.axis_name == "x" and _needs_rotation(axis):
            style |= {"rotation": 60 if are_many else 30, "ha": "right", "rotation_mode": "anchor"}
        scale.set_ticks(range(0, len(axis.values), step), [_wrapped(n, 36 if are_many else 24) for n in names], **style)
        return np.arange(len(axis.values))
    if len(axis.values) and all(float(value).is_integer() for value in axis.values):
        scale.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    return np.asarray(axis.values, float)


def _plot(axes: Axes, plot: Plot) -> None:
    if plot.kind in ("bars", "dots"):
        _horizontal(axes, plot, *plot.curves)
        return
    x = _set_up_axis(axes.xaxis, plot.x)
    _set_up_axis(axes.yaxis, plot.y)
    are_names = any(isinstance(value, str) for value in plot.x.values)
    stacked, handles = np.zeros(len(x)), []
    for index, curve in enumerate(plot.curves):
        colour = curve.colour or PALETTE[index % len(PALETTE)]
        if plot.kind == "columns":
            handles.append(_columns(axes, x, stacked, curve, colour))
            stacked = stacked + curve.values
            continue
        at = x + 0.06 * (index - (len(plot.curves) - 1) / 2) * are_names
        points = np.isfinite(np.asarray(curve.values, float)).sum()
        marker = "osD^vP*"[index % 7] if points <= 30 else ""
        handles += axes.plot(at, curve.values, color=colour, marker=marker, ms=4, ls="" if are_names else "-")
        if curve.low is not None and curve.high is not None:
            if are_names or points == 1:
                axes.vlines(at, curve.low, curve.high, color=colour)
            else:
                axes.fill_between(at, curve.low, curve.high, color=colour, alpha=0.17, linewidth=0)
    if plot.mark is not None:
        axes.axhline(plot.mark, color=NEUTRAL, linestyle="--", linewidth=1)
    if plot.kind == "columns":
        axes.set_ylim(0, 1.05 * stacked.max() or 1)
    if are_names:
        axes.set_xlim(-0.5, len(x) - 0.5)
    axes.grid(axis="y")
    if len(handles) > 1:
        _legend(axes, handles, [curve.label for curve in plot.curves])


def _legend_layout(labels: Sequence[str]) -> tuple[list[str], int]:
    """The entries, and how many fit side by side."""
    texts = [_wrapped(label) for label in labels]
    return texts, _LEGEND_LETTERS // (8 + max(len(line) for text in texts for line in text.split("\n")))


def _legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Under the chart, where it covers nothing and takes none of the width."""
    texts, columns = _legend_layout(labels)
    axes.figure.legend(handles, texts, loc="outside lower center", ncols=columns, columnspacing=1.2)


def _columns(axes: Axes, x: Any, bottom: Any, curve: Curve, colour: str) -> Any:
    if len(x) > 100:  # one outline is far quicker than thousands of bars
        return axes.fill_between(x, bottom, bottom + curve.values, step="mid", color=colour, linewidth=0)
    return axes.bar(x, curve.values, bottom=bottom, color=colour)


def _horizontal(axes: Axes, plot: Plot, curve: Curve, *references: Curve) -> None:
    """A horizontal bar or a dot for each value. Curves after the first are drawn as rings, for comparison."""
    rows = np.arange(len(curve.values))
    axes.set_yticks(rows, [_wrapped(label) for label in plot.x.values])
    axes.set_ylabel(_wrapped(plot.x.label, 9 + 2 * len(rows)))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    _set_up_axis(axes.xaxis, plot.y)
    if plot.kind == "bars":
        axes.barh(rows, curve.values, color=plot.colours or PALETTE[0], height=0.6)
    else:
        axes.plot(curve.values, rows, "o", color=PALETTE[0], ms=5, label=curve.label)
    for other, colour in zip(references, PALETTE[1:], strict=False):
        axes.plot(other.values, rows, "o", color=colour, mfc="none", ms=8, label=other.label)
    if references:
        _legend(axes, *axes.get_legend_handles_labels())
    if curve.low is not None and curve.high is not None:
        axes.hlines(rows, curve.low, curve.high, color=INK if plot.kind == "bars" else PALETTE[0])
        if plot.kind == "dots":  # or else a narrow interval would hide behind its dot
            axes.plot([*curve.low, *curve.high], [*rows, *rows], "|", color=PALETTE[0], ms=10)
    if plot.mark is not None:
        axes.axvline(plot.mark, color=NEUTRAL, linestyle="--", linewidth=1)
    axes.grid(axis="x")
    axes.locator_params(axis="x", nbins=5)
    beside = axes.secondary_yaxis("right")
    beside.set_ticks(rows, _value_labels(plot, curve))
    beside.tick_params(length=0)
    beside.spines["right"].set_visible(False)


def _value_labels(plot: Plot, curve: Curve) -> list[str]:
    """All with the digits that the widest interval supports; or with none, three figures in the largest number."""
    kind: Kind = "percent" if plot.y.is_share else "number"
    width = plot.interval_width
    if curve.low is not None and curve.high is not None:
        width = _largest(np.asarray(curve.high, float) - np.asarray(curve.low, float))
    elif width is None and kind == "number":
        width = _largest(np.asarray(curve.values, float)) / 20
    return [rounded(kind, value, width=width).value for value in curve.values]


def _largest(numbers: Any) -> float:
    return float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0))


def _cell_axis(scale: Any, axis: Axis) -> Any:
    """Cells are equally wide, and each tick is the value of a cell, not a round number that nobody played."""
    if any(isinstance(value, str) for value in axis.values):
        return _set_up_axis(scale, axis)
    scale.set_label_text(textwrap.fill(axis.label, 40))
    numbers = [float(value) for value in axis.values]
    digits = next(n for n in range(4, 18) if len({f"{each:.{n}g}" for each in numbers}) == len(set(numbers)))
    texts = [f"{each if each.is_integer() else float(f'{each:.{digits}g}'):,.15g}" for each in numbers]
    most = 2 * _MAX_LARGE_TICKS if scale.axis_name == "y" else 60 // (1 + max(map(len, texts)))
    step = math.ceil(len(texts) / most)
    scale.set_ticks(range(0, len(texts), step), texts[::step], fontsize=9 if len(texts) <= _MAX_LARGE_TICKS else 7.5)
    return np.arange(len(texts))


def _heat_map(axes: Axes, chart: HeatMap) -> None:
    x, y = _cell_axis(axes.xaxis, chart.x), _cell_axis(axes.yaxis, chart.y)
    scores = np.ma.masked_invalid(np.asarray(chart.scores, float))
    half_range = max(float(np.abs(scores - 0.5).max()), 0.01)
    mesh = axes.pcolormesh(x, y, scores, shading="nearest", cmap="PRGn", norm=colors.CenteredNorm(0.5, half_range))
    axes.set_facecolor("#cccccc")  # so that a cell with no score does not look like an even one
    axes.figure.colorbar(mesh, ax=axes, label=_wrapped(chart.legend, 50), format=ticker.FuncFormatter(_as_percent))
    if len(x) <= 8 and len(y) <= 16:
        for (row, column), score in np.ndenumerate(scores.filled(np.nan)):
            if not math.isnan(score):
                colour = "white" if abs(score - 0.5) > 0.6 * half_range else INK
                over_contour = {"facecolor": mesh.to_rgba(np.array(score)), "linewidth": 0, "pad": 1}
                style: Any = {"ha": "center", "va": "center", "fontsize": 10 if max(scores.shape) <= 5 else 7.5}
                text = rounded("percent", score, width=chart.interval_width).value
                axes.text(x[column], y[row], text, color=colour, bbox=over_contour, **style)
    if any(isinstance(value, str) for value in chart.y.values):
        axes.invert_yaxis()  # names read from the top, as in a table
    has_order = not any(isinstance(value, str) for value in (*chart.x.values, *chart.y.values))
    if has_order and min(scores.shape) > 1 and scores.min() < 0.5 < scores.max():
        axes.contour(x, y, scores, levels=[0.5], colors=INK, linewidths=1.5)
        _legend(axes, [Line2D([], [], color=INK)], ["an even score, 50%"])
