"""One table of units or weapons as an editable grid."""

from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import events

from sim.combat.keywords import TAGS
from sim.errors import KeyPath, dotted
from sim.web import grids
from sim.web.edit.units import changes
from sim.web.edit.units.cell_text import as_text, choices
from sim.web.edit.units.origins import Origins
from sim.web.edit.units.tables import Table
from sim.web.fields import label_of

Row = dict[str, Any]

_FOCUS_AGAIN = "api => { const cell = api?.getFocusedCell(); cell && api.setFocusedCell(cell.rowIndex, cell.column) }"
_FOCUSED = "e => e.rowIndex != null && emit(getElement({id}).api.getDisplayedRowAtIndex(e.rowIndex)?.id, e.colId)"


def heading_of(column: KeyPath) -> str:
    return "Keywords" if column == (TAGS,) else label_of(" ".join(column))


class Content:
    """What a grid shows. It takes a while for a long roster, so it is made in the background."""

    def __init__(self, table: Table, origins: Origins, everything: bool) -> None:
        self.table, self.origins = table, origins
        self.paths = {dotted(row): row for row in table.rows(origins.inspection)}
        self.columns = {f"c{place}": path for place, path in enumerate(table.columns(origins.inspection, everything))}
        self.rows = {row_id: self._row(row_id, row) for row_id, row in self.paths.items()}

    def _row(self, row_id: str, row: KeyPath) -> Row:
        """A variant shows its base's keywords too, but only its own are edited."""
        origins, name = self.origins, ": ".join(row[1::2])
        texts = {field: as_text(origins.value((*row, *path))) for field, path in self.columns.items()}
        marks: dict[str, str] = {field: origins.mark((*row, *path)) for field, path in self.columns.items()}
        shown = {field: texts[field] for field, path in self.columns.items() if path == (TAGS,)}
        texts |= {field: as_text(origins.written((*row, TAGS))) for field in shown}
        marks["name"] = "mistake" if origins.errors(row, False) else "left-out" * changes.is_left_out(origins, row)
        marks = {field: mark for field, mark in marks.items() if mark}
        return {"id": row_id, "name": name, **texts, "marks": marks, "shown": shown, "source": origins.source(row)}

    def column_definitions(self) -> list[dict[str, Any]]:
        def width(field: str, heading: str) -> int:
            return grids.width_for([heading, *(row["shown"].get(field, row[field]) for row in self.rows.values())])

        name = label_of(" and ".join(self.table.nouns))
        name_width = f"Math.min({width('name', name)}, innerWidth * 0.42)"
        found: list[dict[str, Any]] = [{"field": "name", "headerName": name, "pinned": "left", ":width": name_width}]
        for field, path in self.columns.items():
            heading = heading_of(path)
            found.append({"field": field, "headerName": heading, "editable": True, "width": width(field, heading)})
            if values := choices(self.table.kind(self.origins.inspection, path)):
                found[-1] |= {"cellEditor": "agSelectCellEditor", "cellEditorParams": {"values": values}}
            if path == (TAGS,):
                found[-1][":valueFormatter"] = "cell => cell.data.shown[cell.colDef.field] || cell.value"
        return [*found, {"field": "source", "headerName": "Comes from", "width": width("source", "Comes from")}]


class UnitGrid:
    def __init__(
        self,
        content: Content,
        on_typed: Callable[[KeyPath, str], Awaitable[object]],
        on_focus: Callable[[KeyPath, KeyPath], object],
    ) -> None:
        """`on_focus` gets a row and a column, which is empty for the row's name."""
        self.content, self._on_typed, self._on_focus = content, on_typed, on_focus
        options = {
            "columnDefs": content.column_definitions(),
            "rowData": list(content.rows.values()),
            "defaultColDef": {":comparator": "(a, b) => a.localeCompare(b, undefined, {numeric: true})"},
            "stopEditingWhenCellsLoseFocus": True,
            "suppressScrollOnNewData": True,
        }
        self._grid = grids.grid(content.table.title, options, len(content.rows))
        self._grid.on("cellValueChanged", self._changed, ["rowId", "colId", "newValue"])
        self._grid.on("cellFocused", self._focused, js_handler=_FOCUSED.format(id=self._grid.id))

    def update(self, content: Content) -> bool:
        """Send the rows that differ. It is False if other rows or columns are needed, and so another grid."""
        before = self.content
        if (content.table, content.columns, list(content.rows)) != (before.table, before.columns, list(before.rows)):
            return False
        self.content = content
        self._send([row for key, row in content.rows.items() if row != before.rows[key]])
        return True

    def _send(self, rows: list[Row]) -> None:
        if rows and not self._grid.is_deleted:
            self._grid.run_grid_method("applyTransaction", {"update": rows})

    def focus(self) -> None:
        """On the cell that had it last."""
        self._grid.client.run_javascript(f"({_FOCUS_AGAIN})(getElement({self._grid.id})?.api)")

    def search(self, text: str) -> None:
        self._grid.run_grid_method("setGridOption", "quickFilterText", text)

    def when_drawn(self, text: str, row: KeyPath | None, column: KeyPath, takes_focus: bool) -> None:
        """Search for the text, or else go to a cell."""

        def go() -> None:
            if text:
                self.search(text)
            elif row in (rows := list(self.content.paths.values())):
                field = next((field for field, path in self.content.columns.items() if path == column), "name")
                self._grid.run_grid_method("ensureIndexVisible", rows.index(row), "middle")
                self._grid.run_grid_method("ensureColumnVisible", field)
                if takes_focus:
                    self._grid.run_grid_method("setFocusedCell", rows.index(row), field)

        self._grid.on("firstDataRendered", go, [])

    async def _changed(self, event: events.GenericEventArguments) -> None:
        row, column = self.content.paths.get(event.args["rowId"]), self.content.columns.get(event.args["colId"])
        if row and column:
            await self._on_typed((*row, *column), str(event.args.get("newValue") or ""))
            self._send([self.content.rows[event.args["rowId"]]])  # what was typed may have been refused

    def _focused(self, event: events.GenericEventArguments) -> None:
        row_id, field = event.args
        if row := self.content.paths.get(row_id):
            self._on_focus(row, self.content.columns.get(field, ()))
