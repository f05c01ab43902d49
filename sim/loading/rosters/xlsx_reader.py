"""An xlsx workbook as a sheet."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any, NamedTuple

from sim.errors import InputError, shown
from sim.loading.rosters import sheets
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import Cell, Grid, Position, Sheet, Unreadable, cell_name, first_few
from sim.words import listed

_LAST_ROW, _LAST_COLUMN = 2 * sheets.MAX_ROWS, 1000
_USUAL_TABS = ("units", "roster")
_RECALCULATE = "open the file in a spreadsheet program, recalculate it and save it"
_NOT_CALCULATED = re.compile(rb"""\b(?:fullCalcOnLoad=["'](?:1|true)|calcOnSave=["'](?:0|false))""")


class Workbook(NamedTuple):
    book: Any  # openpyxl's, with stored results in place of formulas
    filled: dict[str, dict[Position, bool]]  # by tab, each cell that holds something, and whether that is a formula
    doubtful: dict[str, list[Position]]  # by tab, the formulas whose stored 0 may be a placeholder


def open_workbook(content: bytes) -> Workbook:
    """Programs that cannot calculate, such as XlsxWriter, store 0 for a formula, and ask for a calculation on loading.

    If such a workbook stores no other result, its zeros are removed.
    """
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # on styles and extensions that it leaves out
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
        written = openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
        filled = {tab.title: _filled_cells(tab) for tab in written.worksheets}
    zeros: dict[str, list[Position]] = {title: [] for title in filled}
    if _asks_for_calculation(content):
        formulas = [(title, at) for title, cells in filled.items() for at, is_formula in cells.items() if is_formula]
        cells = {(title, at): book[title].cell(at[0] + 1, at[1] + 1) for title, at in formulas}
        has_results = any(cell.value for cell in cells.values())
        for (title, at), cell in cells.items():
            if cell.value == 0 and has_results:
                zeros[title].append(at)
            elif cell.value == 0:
                cell.value = None
    return Workbook(book, filled, zeros)


def _asks_for_calculation(content: bytes) -> bool:
    """openpyxl reports `fullCalcOnLoad` as true for a file that does not have it, so the file itself is read."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [name for name in archive.namelist() if re.fullmatch(r"(.*/)?workbook\d*\.xml", name)]
        return any(_NOT_CALCULATED.search(archive.read(name)) for name in parts)


def _filled_cells(tab: Any) -> dict[Position, bool]:
    """The size that a tab states is ignored: it may be wrong, and formatting may reach a million rows."""
    tab.reset_dimensions()
    cells = (cell for row in tab.iter_rows() for cell in row if cell.value is not None)
    return {(cell.row - 1, cell.column - 1): cell.data_type == "f" for cell in cells}


def read_xlsx(content: bytes, label: str) -> Sheet:
    book, filled, doubtful = _opened(content, label)
    grids = {tab.title: _grid(tab, filled[tab.title], label) for tab in book.worksheets if tab.sheet_state == "visible"}
    headers = {title: header for title, rows in grids.items() if (header := sheets.find_header(rows)) is not None}
    if not headers:
        raise InputError(f"{label}: {sheets.no_header_message(grids.values())}")
    titles = [title for title in headers if plain_name(title) in _USUAL_TABS] or list(headers)
    if len(titles) > 1:
        tabs = listed(list(map(shown, titles)))
        raise InputError(f'{label}: the sheets {tabs} could each be the roster; call the right one "units"')
    title, notes = titles[0], []
    if others := [shown(other) for other in headers if other != title]:
        notes.append(f"only the sheet {shown(title)} is read, and not the rows of {first_few(others)}")
    if zeros := [cell_name(*at) for at in doubtful[title]]:
        doubt = f"the 0 that is stored for the formula in {first_few(zeros)} may not be its result"
        notes.append(f"{doubt}; {_RECALCULATE}")
    hidden = frozenset(number - 1 for number, row in book[title].row_dimensions.items() if row.hidden)
    return Sheet(grids[title], headers[title], tuple(notes), title, hidden)


def _opened(content: bytes, label: str) -> Workbook:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= sheets.MAX_BYTES:
            return open_workbook(content)
    except Exception:  # openpyxl lets out whatever its XML parser and its own classes raise
        raise InputError(f"{label}: this is not an .xlsx workbook, or is damaged; save it as .xlsx or CSV") from None
    raise InputError(f"{label}: unpacked, the file is larger than the limit of {sheets.MAX_BYTES >> 20} MB")


def _grid(tab: Any, filled: dict[Position, bool], label: str) -> Grid:
    cells = {
        (row, column): found
        for (row, column), is_formula in filled.items()
        if (found := _value(tab.cell(row + 1, column + 1), is_formula)) is not None
    }
    height, width = (max((place[axis] + 1 for place in cells), default=0) for axis in range(2))
    if height > _LAST_ROW or width > _LAST_COLUMN:
        limit = f"{_LAST_ROW:,} rows and {_LAST_COLUMN:,} columns"
        raise InputError(f"{label}: sheet {shown(tab.title)} has values beyond the limit of {limit}")
    for merged in tab.merged_cells.ranges:  # a value merged down a column holds for each of its rows
        for row in range(merged.min_row, min(merged.max_row, height)):
            if merged.min_col == merged.max_col and (top := (merged.min_row - 1, merged.min_col - 1)) in cells:
                cells[row, top[1]] = cells[top]
    return [[cells.get((row, column)) for column in range(width)] for row in range(height)]


def _value(cell: Any, is_formula: bool) -> Cell:
    value: Cell = cell.value
    if cell.data_type == "e":
        return Unreadable(f"it holds the error {value}")
    if value is None and is_formula and cell.data_type not in ("s", "str"):
        return Unreadable(f"its formula has no stored result; {_RECALCULATE}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable("the spreadsheet has made a date of it; format the cell as text, and type it again")
    return value
