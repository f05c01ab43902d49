"""A result in neutral terms: a headline, tables, charts and notes. All text in it is plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from sim.report.playback import Playback
from sim.shapes import Picture

if TYPE_CHECKING:
    import pandas as pd

Style = Literal["text", "count", "number", "percent", "points"]
Numbers = Sequence[float]
MISSING = "-"


@dataclass(frozen=True)
class Column:
    """`key` names it in frames and files. A reader sees `heading`, and no column that lacks one."""

    key: str
    values: Sequence[Any]  # None where there is no value
    heading: str | None = None
    style: Style = "text"
    reading: Callable[[Any], str] | None = None  # turns a value into words, in place of the style

    def shown(self, row: int) -> str:
        value = self.values[row]
        return self.reading(value) if self.reading and value is not None else formatted(value, self.style)


def formatted(value: Any, style: Style) -> str:
    if value is None:
        return MISSING
    if style == "percent":
        return percent(value)
    if style == "points":
        return f"{100 * value:+.2f}" if value else "0.00"
    return {"count": "{:,.15g}", "number": "{:,.2f}", "text": "{}"}[style].format(value)


def percent(share: float) -> str:
    """Only what never happens shows as 0%, and only what always does as 100%."""
    if 1e-12 < share < 0.00005:
        return "<0.01%"
    return ">99.99%" if 0.99995 <= share < 1 - 1e-12 else f"{abs(share):.2%}"


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[Column]
    on_terminal: bool = True
    rows: Sequence[int] | None = None  # those worth a reader's time; its frame and its file have them all
    rows_shown: int | None = None  # the terminal cuts a longer table short
    stored_as_parquet: bool = False

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def visible(self) -> list[Column]:
        return [column for column in self.columns if column.heading is not None]

    @property
    def visible_rows(self) -> Sequence[int]:
        return range(len(self)) if self.rows is None else self.rows

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {
                column.key: pd.Series(column.values, dtype=float if _lacks_numbers(column) else None)
                for column in self.columns
            }
        )


def _lacks_numbers(column: Column) -> bool:
    """Then it is a column of floats with NaN, and not one of objects."""
    return column.style != "text" and None in column.values


@dataclass(frozen=True)
class Curve:
    """Values along a chart's axis, perhaps with the edges of a band or of error bars."""

    label: str
    values: Numbers
    low: Numbers | None = None
    high: Numbers | None = None
    colour: str | None = None


@dataclass(frozen=True)
class Axis:
    label: str
    values: Sequence[float] | Sequence[str] = ()
    is_share: bool = False


@dataclass(frozen=True)
class Plot:
    """Curves over `x`: as lines with bands, as stacked columns, or as a row each of bars or dots."""

    name: str
    title: str
    kind: Literal["lines", "columns", "bars", "dots"]
    x: Axis
    y: Axis
    curves: Sequence[Curve]
    mark: float | None = None  # a value of y to draw a line at
    colours: Sequence[str] | None = None  # one for each bar


@dataclass(frozen=True)
class HeatMap:
    """Scores by row (y) and column (x), with a contour at 50%. NaN is a gap."""

    name: str
    title: str
    x: Axis
    y: Axis
    scores: Sequence[Numbers]
    legend: str


@dataclass(frozen=True)
class Pictures:
    name: str
    title: str
    panels: Sequence[tuple[str, Picture]]


Chart = Plot | HeatMap | Pictures


@dataclass(frozen=True)
class Passage:
    """Lines of prose under a heading, such as one turn of a battle report."""

    heading: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Document:
    title: str
    headline: str
    passages: Sequence[Passage] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()
    notes: Sequence[str] = ()
    command: str | None = None  # repeats the result
    playbacks: Callable[[], Sequence[Playback]] = tuple  # only the page asks for them, since they take time to make
