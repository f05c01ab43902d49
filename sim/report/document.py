"""A result apart from any output format: a headline, tables, charts and notes. All text in it is plain text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

from sim.report.numbers import MISSING, Kind, Rounded, rounded
from sim.report.playback import Playback
from sim.shapes import Picture

if TYPE_CHECKING:
    import pandas as pd

Style = Literal["text", "count"] | Kind
Numbers = Sequence[float]
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # the built-in `map`, or a parallel one


@dataclass(frozen=True)
class Column:
    """`key` names it in frames and files. A reader sees `heading`, and no column that lacks one.

    The styles of `numbers.Kind` show a value as exact. For a sampled one, use `estimate_columns`.
    """

    key: str
    values: Sequence[Any]  # None where there is no value
    heading: str | None = None
    style: Style = "text"
    formatter: Callable[[Any], str] | None = None  # formats a value, in place of the style
    row_formatter: Callable[[int], str] | None = None  # the same, given the row's index
    _shown: dict[int, str] = field(default_factory=dict, init=False, repr=False, compare=False)

    def shown(self, row: int) -> str:
        """A page asks several times, since it measures a table before it prints it."""
        if row not in self._shown:
            self._shown[row] = self._text(row)
        return self._shown[row]

    def _text(self, row: int) -> str:
        value = self.values[row]
        if value is None:
            return MISSING
        if self.row_formatter:
            return self.row_formatter(row)
        if self.formatter:
            return self.formatter(value)
        if self.style == "text":
            return str(value)
        return f"{value:,.15g}" if self.style == "count" else rounded(self.style, value).value


def estimate_columns(
    kind: Kind,
    estimate: Iterable[Sequence[float | None]],
    heading: str | None,
    keys: Sequence[str] = ("score", "low", "high"),
    *,
    mark: float | None = None,
) -> list[Column]:
    """Three columns, from lists of the values, the low ends and the high ends, rounded as `numbers.rounded` does.

    Take only the first to show the values alone. The ends are hidden if every row is exact. Shares and their
    differences take their digits from the widest interval, so that they line up; other rows may differ in scale.
    """
    values, lows, highs = estimate
    widths = (high - low for low, high in zip(lows, highs, strict=True) if low is not None and high is not None)
    widest = max((width for width in widths if width >= 0), default=None)  # which leaves out NaN
    width = None if kind == "number" else widest

    @cache
    def texts(row: int) -> Rounded:
        return rounded(kind, values[row], lows[row], highs[row], mark=mark, width=width)

    def text(part: int, row: int) -> str:
        return texts(row)[part]

    headings = (heading, "95% from", "to") if heading is not None and widest != 0 else (heading, None, None)
    parts = enumerate(zip(keys, (values, lows, highs), headings, strict=True))
    return [Column(key, each, title, kind, row_formatter=partial(text, part)) for part, (key, each, title) in parts]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[Column]
    on_terminal: bool = True
    rows: Sequence[int] | None = None  # the rows to show a reader; its frame and its file have them all
    rows_shown: int | None = None  # the terminal cuts a longer table short
    stored_as_parquet: bool = False
    is_matrix: bool = False  # the terminal never wraps its headings, which are names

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

        return pd.DataFrame({c.key: pd.Series(c.values, dtype=float if _has_gaps(c) else None) for c in self.columns})


def _has_gaps(column: Column) -> bool:
    """Whether a numeric column has missing values. It then needs floats with NaN, not objects."""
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
    interval_width: float | None = None  # sets the digits beside sampled bars or dots that have no interval


@dataclass(frozen=True)
class HeatMap:
    """Scores by row (y) and column (x), with a contour at 50%. NaN is a gap."""

    name: str
    title: str
    x: Axis
    y: Axis
    scores: Sequence[Numbers]
    legend: str
    interval_width: float = 0.01  # of its scores. It sets the digits written in the cells


@dataclass(frozen=True)
class Matrix:
    """A heat map of amounts from 0 up, for each pair of two lists of names. None is a gap."""

    name: str
    title: str
    rows: tuple[str, Sequence[str]]  # what they are, and their names
    columns: tuple[str, Sequence[str]]
    values: Sequence[Sequence[float | None]]
    is_share: bool = False
    row_notes: Sequence[str] = ()  # a few words to the right of each row

    @property
    def is_wide(self) -> bool:
        """Whether it needs the whole width of a page."""
        return len(self.columns[1]) > 10


@dataclass(frozen=True)
class Pictures:
    name: str
    title: str
    panels: Sequence[tuple[str, Picture]]


Chart = Plot | HeatMap | Matrix | Pictures


@dataclass(frozen=True)
class Passage:
    """Lines of prose under a heading, such as one turn of a battle report."""

    heading: str
    lines: Sequence[str]


@dataclass(frozen=True)
class FollowUp:
    """A question that a result leaves open, and the command that answers it."""

    question: str
    text: str
    command: str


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
    follow_up: FollowUp | None = None  # the terminal leaves out its text
    game: str = ""  # its title, which the page shows
    reasons: Sequence[str] = ()  # sentences that the page puts under the headline. The terminal has its tables
