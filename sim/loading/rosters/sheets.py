"""A sheet as a grid of cells, whichever kind of file it came from."""

import datetime
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.errors import InputError, brief, shown
from sim.loading.rosters.name_matching import plain_name
from sim.words import listed

MAX_BYTES = 50 * 1024 * 1024
MAX_ROWS = 10_000  # below the headers
MAX_CELLS = 2_000_000  # with a value, in a sheet of an .ods file
LAST_ROW, LAST_COLUMN = 2 * MAX_ROWS, 1000  # of a workbook's cells that have a value
NAME_COLUMNS = ("name", "unit")
RECALCULATE = "open the file in a spreadsheet program, recalculate it and save it"
MAX_TITLE_ROWS = 100


class Unreadable(NamedTuple):
    """A cell that holds no usable value."""

    why: str
    value: Any = None  # what a copy of the sheet should hold


Cell = str | int | float | bool | Unreadable | None
Grid = Sequence[Sequence[Cell]]
Cells = dict[tuple[int, int], Cell]


class Position(NamedTuple):
    """A cell's row and column, which count from 0, and its tab if the roster has several."""

    row: int
    column: int
    tab: str = ""

    def __str__(self) -> str:
        from openpyxl.utils import get_column_letter  # slow to import, and a clean CSV file does not need it

        return f"{self.tab}{'!' * bool(self.tab)}{get_column_letter(self.column + 1)}{self.row + 1}"

    @property
    def row_name(self) -> str:
        return f"{self.row + 1} of {self.tab}" if self.tab else str(self.row + 1)


@dataclass(frozen=True)
class Sheet:
    rows: Grid
    header: int = -1  # until it has been found
    warnings: tuple[str, ...] = ()
    tab: str | None = None  # of a workbook
    label: str = ""  # what messages call it, if the roster has several
    is_hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    separator: str | None = None  # of a CSV file
    guessed_encoding: str | None = None  # of a CSV file that is not Unicode, if none was stated

    def cell(self, row: int, column: int) -> Cell:
        """A row may be shorter than the header."""
        return self.rows[row][column] if column < len(self.rows[row]) else None

    @property
    def first_heading(self) -> int:
        return next(column for column, cell in enumerate(self.rows[self.header]) if not is_blank(cell))

    def at(self, row: int, column: int) -> Position:
        return Position(row, column, self.label)


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def first_few(items: Sequence[object], most: int = 5) -> str:
    """A list for a message, which stays short however large the sheet is."""
    rest = [f"{len(items) - most:,} more"] if len(items) > most + 1 else items[most:]
    return listed([str(item) for item in (*items[:most], *rest)])


def as_cell(value: Any) -> Cell:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable("the spreadsheet has made a date of it; format the cell as text, and type it again", value)
    cell: Cell = value
    return cell


def error_cell(text: object) -> Unreadable:
    return Unreadable(f"it holds the error {text}")


def too_large(label: str, tab: str) -> InputError:
    limit = f"{LAST_ROW:,} rows and {LAST_COLUMN:,} columns"
    return InputError(f"{label}: sheet {shown(tab)} has values beyond the limit of {limit}")


def grid_of(cells: Cells, merged_down: Mapping[tuple[int, int], int], label: str, tab: str) -> Grid:
    """`merged_down` gives the height of each cell that is merged down a column. Its value holds for each row."""
    height, width = (max((place[axis] + 1 for place in cells), default=0) for axis in range(2))
    if height > LAST_ROW or width > LAST_COLUMN:
        raise too_large(label, tab)
    for (top, column), rows in merged_down.items():
        cells |= {(row, column): cells.get((top, column)) for row in range(top, min(top + rows, height))}
    return [[cells.get((row, column)) for column in range(width)] for row in range(height)]


class HeaderRule(NamedTuple):
    """How to find the header of a kind of sheet, which also tells a CSV file's separator."""

    find: Callable[[Grid], int | None]
    why_missing: Callable[[Iterable[Grid]], str]
    encoding_key: str = ""  # where the user may state the file's encoding


def roster_header(names: Collection[str] = NAME_COLUMNS) -> HeaderRule:
    return HeaderRule(lambda rows: find_header(rows, names), no_header_message, "roster.encoding")


def find_header(rows: Grid, names: Collection[str] = NAME_COLUMNS) -> int | None:
    """The widest row that has one of these headings. Whatever is above it is a title."""
    widths = {
        index: width
        for index, row in enumerate(rows[:MAX_TITLE_ROWS])
        if any(isinstance(cell, str) and plain_name(cell) in names for cell in row)
        and (width := sum(not is_blank(cell) for cell in row)) > 1
    }
    return max(widths, key=widths.__getitem__, default=None)


def likeliest_header(rows: Grid) -> int | None:
    """Whatever its headings: the first of the rows that have the most cells which begin with a letter."""
    widths = [
        sum(isinstance(cell, str) and cell.strip()[:1].isalpha() for cell in row) for row in rows[:MAX_TITLE_ROWS]
    ]
    return widths.index(max(widths)) if max(widths, default=0) > 1 else None


def no_header_message(grids: Iterable[Grid]) -> str:
    """It quotes the row that is most like a header: the first of those with the most cells of text."""
    rows = [
        (number, [cell.strip() for cell in row if isinstance(cell, str) and cell.strip()])
        for grid in grids
        for number, row in enumerate(grid[:MAX_TITLE_ROWS], 1)
    ]
    number, texts = max(rows, key=lambda row: len(row[1]), default=(0, []))
    seen = f"; the headings in row {number} are {first_few(list(map(brief, texts)), 20)}" if texts else ""
    seen += '; to read one of them as the name, use roster.columns, as in { Squad = "name" }' * (len(texts) > 1)
    return f'no row is a header, which needs a column called "name" and at least one other{seen}'
