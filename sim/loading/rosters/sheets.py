"""A sheet as a grid of cells, whichever kind of file it came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.errors import brief
from sim.loading.rosters.name_matching import plain_name
from sim.words import listed

MAX_BYTES = 50 * 1024 * 1024
MAX_ROWS = 10_000  # below the header
NAME_COLUMNS = ("name", "unit")
_MAX_TITLE_ROWS = 100


class Unreadable(NamedTuple):
    """A cell that holds no usable value."""

    why: str


Cell = str | int | float | bool | Unreadable | None
Grid = Sequence[Sequence[Cell]]
Position = tuple[int, int]
"""A cell's row and column, which count from 0."""


@dataclass(frozen=True)
class Sheet:
    rows: Grid
    header: int
    warnings: tuple[str, ...] = ()
    tab: str | None = None  # of a workbook
    hidden_rows: frozenset[int] = frozenset()
    separator: str | None = None  # of a CSV file
    guessed_encoding: str | None = None  # of a CSV file that is not Unicode, if none was stated

    def cell(self, row: int, column: int) -> Cell:
        """A row may be shorter than the header."""
        return self.rows[row][column] if column < len(self.rows[row]) else None


def cell_name(row: int, column: int) -> str:
    from openpyxl.utils import get_column_letter  # slow to import, and a clean CSV file does not need it

    return f"{get_column_letter(column + 1)}{row + 1}"


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def first_few(items: Sequence[str], most: int = 5) -> str:
    """A list for a message, which stays short however large the sheet is."""
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"])


def find_header(rows: Grid) -> int | None:
    """The widest row with a cell "Name" or "Unit". Whatever is above it is a title."""
    widths = {
        index: width
        for index, row in enumerate(rows[:_MAX_TITLE_ROWS])
        if any(isinstance(cell, str) and plain_name(cell) in NAME_COLUMNS for cell in row)
        and (width := sum(not is_blank(cell) for cell in row)) > 1
    }
    return max(widths, key=widths.__getitem__, default=None)


def no_header_message(grids: Iterable[Grid]) -> str:
    """It quotes the row that is most like a header: the first of those with the most cells of text."""
    rows = [
        (number, [cell.strip() for cell in row if isinstance(cell, str) and cell.strip()])
        for grid in grids
        for number, row in enumerate(grid[:_MAX_TITLE_ROWS], 1)
    ]
    number, texts = max(rows, key=lambda row: len(row[1]), default=(0, []))
    seen = f"; the headings in row {number} are {first_few(list(map(brief, texts)), 20)}" if texts else ""
    return f'no row is a header, which needs a column called "name" and at least one other{seen}'
