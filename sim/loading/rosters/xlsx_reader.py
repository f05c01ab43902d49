"""An xlsx workbook as sheets."""

import io
import re
import warnings
import zipfile
from typing import Any, NamedTuple

from sim.loading.rosters import sheets
from sim.loading.rosters.sheets import RECALCULATE, Cell, Position, Sheet, Unreadable, first_few

Place = tuple[int, int]

_NOT_CALCULATED = re.compile(rb"""\b(?:fullCalcOnLoad=["'](?:1|true)|calcOnSave=["'](?:0|false))""")


class Opened(NamedTuple):
    book: Any  # openpyxl's, with stored results in place of formulas
    filled: dict[str, dict[Place, bool]]  # by tab, each cell that holds something, and whether that is a formula
    doubtful: dict[str, list[Place]]  # by tab, the formulas whose stored 0 may be a placeholder


def open_workbook(content: bytes) -> Opened:
    """Programs that cannot calculate, such as XlsxWriter, store 0 for a formula, and ask for a calculation on loading.

    If such a workbook stores no other result, its zeros are removed.
    """
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # on styles and extensions that it leaves out
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
        written = openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
        filled = {tab.title: _filled_cells(tab) for tab in written.worksheets}
    zeros: dict[str, list[Place]] = {title: [] for title in filled}
    if _asks_for_calculation(content):
        formulas = [(title, at) for title, cells in filled.items() for at, is_formula in cells.items() if is_formula]
        cells = {(title, at): book[title].cell(at[0] + 1, at[1] + 1) for title, at in formulas}
        has_results = any(cell.value for cell in cells.values())
        for (title, at), cell in cells.items():
            if cell.value == 0 and has_results:
                zeros[title].append(at)
            elif cell.value == 0:
                cell.value = None
    return Opened(book, filled, zeros)


def _asks_for_calculation(content: bytes) -> bool:
    """openpyxl reports `fullCalcOnLoad` as true for a file that does not have it, so the file itself is read."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [name for name in archive.namelist() if re.fullmatch(r"(.*/)?workbook\d*\.xml", name)]
        return any(_NOT_CALCULATED.search(archive.read(name)) for name in parts)


def _filled_cells(tab: Any) -> dict[Place, bool]:
    """The size that a tab states is ignored: it may be wrong, and formatting may reach a million rows."""
    tab.reset_dimensions()
    cells = (cell for row in tab.iter_rows() for cell in row if cell.value is not None)
    return {(cell.row - 1, cell.column - 1): cell.data_type == "f" for cell in cells}


def read_xlsx(content: bytes, label: str) -> list[Sheet]:
    """Hidden tabs are left out."""
    book, filled, doubtful = open_workbook(content)
    tabs = (tab for tab in book.worksheets if tab.sheet_state == "visible")
    return [_sheet(tab, filled[tab.title], doubtful[tab.title], label) for tab in tabs]


def _sheet(tab: Any, filled: dict[Place, bool], doubtful: list[Place], label: str) -> Sheet:
    cells = {
        (row, column): found
        for (row, column), is_formula in filled.items()
        if (found := _value(tab.cell(row + 1, column + 1), is_formula)) is not None
    }
    merged_down = {
        (merged.min_row - 1, merged.min_col - 1): merged.size["rows"]
        for merged in tab.merged_cells.ranges
        if merged.min_col == merged.max_col
    }
    zeros = first_few([Position(*at) for at in doubtful])
    notes = [f"the 0 that is stored for the formula in {zeros} may not be its result; {RECALCULATE}"] * bool(zeros)
    hidden = frozenset(number - 1 for number, row in tab.row_dimensions.items() if row.hidden)
    grid = sheets.grid_of(dict(cells), merged_down, label, tab.title)
    return Sheet(grid, warnings=tuple(notes), tab=tab.title, hidden_rows=hidden)


def _value(cell: Any, is_formula: bool) -> Cell:
    if cell.data_type == "e":
        return sheets.error_cell(cell.value)
    if cell.value is None and is_formula and cell.data_type not in ("s", "str"):
        return Unreadable(f"its formula has no stored result; {RECALCULATE}")
    return sheets.as_cell(cell.value)
