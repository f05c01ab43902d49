"""A workbook in the format of Excel 97 to 2003, as sheets."""

import io
from typing import Any

from sim.loading.rosters import sheets
from sim.loading.rosters.sheets import Cell, Sheet


def read_xls(content: bytes, label: str) -> list[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return [_sheet(tab, label) for tab in book.sheets()]


def _sheet(tab: Any, label: str) -> Sheet:
    cells = {
        (row, column): value
        for row in range(tab.nrows)
        for column, cell in enumerate(tab.row(row))
        if (value := _value(cell, tab.book.datemode)) != ""
    }
    merged_down = {(top, left): bottom - top for top, bottom, left, right in tab.merged_cells if right - left == 1}
    hidden = frozenset(row for row, style in tab.rowinfo_map.items() if style.hidden)
    grid = sheets.grid_of(cells, merged_down, label, tab.name)
    return Sheet(grid, tab=tab.name, is_hidden=bool(tab.visibility), hidden_rows=hidden)


def _value(cell: Any, date_mode: int) -> Cell:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return sheets.error_cell(xlrd.error_text_from_code.get(cell.value, cell.value))
    if cell.ctype == xlrd.XL_CELL_DATE:
        return sheets.as_cell(xlrd.xldate_as_datetime(cell.value, date_mode))
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else sheets.as_cell(cell.value)
