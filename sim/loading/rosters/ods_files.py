"""An OpenDocument workbook as sheets, and changes to its cells."""

import decimal
import io
from collections.abc import Iterator, Mapping
from typing import Any

from sim.errors import InputError, shown
from sim.loading.rosters import sheets
from sim.loading.rosters.sheets import Cell, Cells, Sheet, Unreadable

_ROWS = "descendant::table:table-row"  # the library's own index of rows misses those of nested groups
_CELLS = "table:table-cell|table:covered-table-cell"


def open_document(content: bytes) -> Any:
    import odfdo

    return odfdo.Document(io.BytesIO(content))


def read_ods(content: bytes, label: str) -> list[Sheet]:
    document = open_document(content)
    return [_sheet(table, document.get_table_displayed(table.name), label) for table in document.body.tables]


def _sheet(table: Any, is_shown: bool, label: str) -> Sheet:
    cells, merged_down, hidden = Cells(), dict[tuple[int, int], int](), set[int]()
    for rows, row in _with_places(table.get_elements(_ROWS)):
        for columns, cell in _with_places(row.get_elements(_CELLS)):
            if cell.tag == "table:covered-table-cell" or (value := _value(cell)) is None:
                continue
            if rows.stop > sheets.LAST_ROW or columns.stop > sheets.LAST_COLUMN:
                raise sheets.too_large(label, table.name)
            if len(cells) + len(rows) * len(columns) > sheets.MAX_CELLS:
                raise InputError(f"{label}: sheet {shown(table.name)} has over {sheets.MAX_CELLS:,} values, the limit")
            cells |= {(y, x): value for y in rows for x in columns}
            height, width = (int(cell.get_attribute(f"table:number-{x}-spanned") or 1) for x in ("rows", "columns"))
            if height > width == 1:
                merged_down[rows.start, columns.start] = height
            if row.get_attribute("table:visibility") in ("collapse", "filter"):
                hidden.update(rows)
    grid = sheets.grid_of(cells, merged_down, label, table.name)
    return Sheet(grid, tab=table.name, is_hidden=not is_shown, hidden_rows=frozenset(hidden))


def set_cells(table: Any, values: Mapping[tuple[int, int], Any], sheet: Sheet) -> None:
    """Rows below the sheet's last are inserted. A new heading takes the style of the first one."""
    import odfdo

    rows = {places.start: row for places, row in _with_places(table.get_elements(_ROWS))}
    last = rows[max(start for start in rows if start < len(sheet.rows))]
    for number in sorted({number for number, _ in values if number >= len(sheet.rows)}):
        last.insert(row := odfdo.Row(), odfdo.element.NEXT_SIBLING)
        rows[number] = last = row
    for (number, column), value in values.items():
        like = rows[number].get_cell(sheet.first_heading if number == sheet.header else column)
        rows[number].set_value(column, value, style=like.style)


def _with_places(elements: list[Any]) -> Iterator[tuple[range, Any]]:
    """One element stands for a run of equal rows or cells. An empty run may be a million long."""
    start = 0
    for element in elements:
        yield range(start, start := start + (element.repeated or 1)), element


def _value(cell: Any) -> Cell:
    if cell.get_attribute("calcext:value-type") == "error":
        return sheets.error_cell(cell.inner_text.strip())
    value = cell.value
    if value is None and cell.formula and not cell.children:
        return Unreadable(f"its formula has no stored result; {sheets.RECALCULATE}")
    return float(value) if isinstance(value, decimal.Decimal) else sheets.as_cell(value)
