"""A user's spreadsheet as its grid, with each mistake at its cell, and its unknown headings to match."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from nicegui import ui

from sim.loading.inspection import Inspection
from sim.loading.rosters.cell_values import cell_text
from sim.loading.rosters.sheets import Cell, Position, Sheet, Unreadable, is_blank
from sim.web import grids, layout
from sim.web.plain_words import of_a_cell
from sim.words import counted, spoken

Match = Callable[[str, str | None], Awaitable[None]]
"""It is given a heading and its key: "" to skip the column, or None to forget the match."""

_MOST_HEADINGS, _WHOLE_UP_TO = 40, 40
_SKIP = "-"
_FOCUS_BY_LABEL = "setTimeout(() => [...document.querySelectorAll('input')].find(e => e.ariaLabel == {label})?.focus())"
_MEANINGS = {
    _SKIP: "Skip this column",
    "name": "The unit's name",
    "models": "Number of models",
    "tags": "Keywords",
    "weapons": "List of weapons",
    "weapon.tags": "Weapon: keywords",
}


def where_to_edit(file: Path) -> str:
    """A sheet that was dropped in is a copy, and the original is not watched."""
    return f"To change the sheet, open {file.resolve()} in your spreadsheet program. It is read again when you save it."


def headings(inspection: Inspection, match: Match) -> None:
    """A choice for each heading that is unknown, or that the scenario has matched."""
    chosen = dict.fromkeys(inspection.unknown_headings.values()) | inspection.own_columns
    if not chosen:
        return
    layout.heading("What do these columns hold?", 3)
    if inspection.loaded.roster:
        layout.aside("The rules do not know these headings. Say what each stands for, or skip its column.")
    else:
        layout.aside("First say which column holds the units' names.")
    in_order = [text for sheet in inspection.sheets for text in map(_text, sheet.rows[sheet.header]) if text in chosen]
    with ui.element().classes("tiles"):
        for heading in list(dict.fromkeys([*in_order, *chosen]))[:_MOST_HEADINGS]:
            _choice(inspection, heading, chosen[heading], match)


def _choice(inspection: Inspection, heading: str, key: str | None, match: Match) -> None:
    async def on_change() -> None:
        await match(heading, "" if select.value == _SKIP else select.value)
        client.run_javascript(_FOCUS_BY_LABEL.format(label=json.dumps(label)))  # the form has been built afresh

    client, label, value = ui.context.client, f"Column {heading}", None if key is None else key or _SKIP
    options = {each: _meaning(each) for each in (_SKIP, *inspection.headings.keys(), *filter(None, [value]))}
    select = ui.select(options, label=label, value=value, with_input=True, clearable=True, on_change=on_change)
    if key and inspection.loaded.roster and heading in inspection.unknown_headings.values():
        select.props("error error-message='This has no effect. Does another column hold it already?'")


def _meaning(key: str) -> str:
    return _MEANINGS.get(key) or spoken(key).replace(".", ": ").capitalize()


def cells(inspection: Inspection) -> None:
    """The tabs that have mistakes, or all if none has."""
    bad, unknown = inspection.bad_cells, inspection.unknown_headings
    for sheet in [sheet for sheet in inspection.sheets if not bad or any(at.tab == sheet.label for at in bad)]:
        own = {at: message for at, message in bad.items() if at.tab == sheet.label}
        title = f"The tab {sheet.tab}" if sheet.tab else "The sheet"
        rows = [row for row in range(sheet.header, len(sheet.rows)) if not all(map(is_blank, sheet.rows[row]))]
        layout.heading(f"{title}: {counted(len(own), 'cell')} to mend" if own else title, 3)
        if own and len(rows) > _WHOLE_UP_TO:
            layout.aside("Only the rows with mistakes are shown.")
            rows = sorted({sheet.header, *(at.row for at in own)})
        _grid(sheet, rows, own, set(unknown), title)


def _grid(sheet: Sheet, rows: list[int], bad: dict[Position, str], unknown: set[Position], title: str) -> None:
    width, bad_columns = max(len(sheet.rows[row]) for row in rows), {at.column for at in bad}
    width = max(width, max(bad_columns, default=0) + 1)
    data = [_row(sheet, row, width, bad, unknown) for row in rows]
    columns: list[dict[str, Any]] = [{"field": "id", "headerName": "Row", "pinned": "left", "width": 58}]
    for column in range(width):
        field, letter = f"c{column}", str(Position(0, column)).removesuffix("1")
        columns.append({"field": field, "headerName": letter, "width": grids.width_for(row[field] for row in data)})
        if column in bad_columns:
            columns[-1] |= {"width": 260, "autoHeight": True, "wrapText": True, "cellClass": "with-message"}
    options = {
        "columnDefs": columns,
        "rowData": data[1:],
        "pinnedTopRowData": data[:1],
        "defaultColDef": {"sortable": False},
    }
    if bad:
        first = min(bad)
        place = max(rows.index(first.row) - 1, 0) if first.row in rows else 0
        scroll = f"e.api.ensureColumnVisible('c{first.column}'); e.api.ensureIndexVisible({place}, 'middle')"
        options[":onFirstDataRendered"] = f"e => {{ {scroll} }}"
    grids.grid(title, options, len(rows) + 2 * len({at.row for at in bad}))


def _row(sheet: Sheet, row: int, width: int, bad: dict[Position, str], unknown: set[Position]) -> dict[str, Any]:
    texts, marks = {}, {}
    for column in range(width):
        at, field = sheet.at(row, column), f"c{column}"
        texts[field] = (
            _text(sheet.cell(row, column)) + (f"\n\u26a0 {of_a_cell(bad[at])}" if at in bad else "")
        ).strip()
        if at in bad or row == sheet.header:
            marks[field] = "mistake" if at in bad else "unknown" if at in unknown else "heading"
    return {"id": str(row + 1), "marks": marks, **texts}


def _text(cell: Cell) -> str:
    return str(cell.value or "") if isinstance(cell, Unreadable) else cell_text(cell)
