"""The section itself: the grid with its buttons, and the sheet that the units come from."""

import asyncio
import tomllib
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nicegui import ui

from sim.errors import InputError, KeyPath
from sim.loading.files import Source
from sim.loading.inspection import Inspection
from sim.web import layout
from sim.web.drafts import Draft
from sim.web.edit.editor import Editor
from sim.web.edit.units import changes, details, dialogs, prices, sheet
from sim.web.edit.units.grid import Content, UnitGrid
from sim.web.edit.units.origins import Origins
from sim.web.edit.units.tables import UNITS, Table, tables_of
from sim.web.layout import in_background

Change = Callable[[str, Origins], str]

_SHEET_WINS = (
    "In this scenario the sheet's cells hold, whatever is typed here. Let changes made here take their place? "
    "The scenario's older values for those cells, which have no effect now, are dropped."
)


@dataclass
class View:
    """What the user is looking at. It outlasts the section, which is built afresh after Undo."""

    table: Table
    everything: bool = False
    search: str = ""
    row: KeyPath | None = None
    column: KeyPath = ()


_views = weakref.WeakKeyDictionary[Editor, View]()


async def show(editor: Editor) -> None:
    await UnitsSection(editor).build()


class UnitsSection:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._lock = editor, asyncio.Lock()
        self._view = _views.setdefault(editor, View(Table(UNITS)))
        self._grid: UnitGrid | None = None

    async def build(self) -> None:
        try:
            self._origins = await in_background(self._read)
        except InputError:
            ui.label("The units cannot be read until the mistakes above are mended. Text shows the file.")
            sheet.drop_zone(self._editor, has_sheet=False)
            return
        self._prices = await in_background(prices.on_offer, self._editor.draft.workspace, self._origins)
        self._mistakes = ui.column().classes("w-full empty:hidden")
        with ui.column().classes("w-full gap-2") as self._units:
            self._toolbar()
            self._place = ui.column().classes("w-full")
            self._details = ui.column().classes("cell-details").props("role=status")
            details.legend()
            self._overridden = ui.row().classes("items-center gap-x-3 gap-y-0 empty:hidden")
        self._sheet = ui.column().classes("w-full")
        await self._show(with_sheet=True)

    def _read(self) -> Origins:
        checked, draft = self._editor.checked, self._editor.draft
        if checked.scenario and not checked.errors:
            return Origins(Inspection.of_scenario(checked.scenario))
        try:
            data = tomllib.loads(draft.text())
        except tomllib.TOMLDecodeError as error:
            raise InputError(str(error)) from None
        return Origins(
            Inspection.of_data(Source(draft.name, Path(draft.name)), data),
            checked.scenario.spec if checked.scenario else None,
        )

    def _toolbar(self) -> None:
        tables, view = tables_of(self._origins.inspection), self._view
        view.table = view.table if view.table in tables else tables[0]
        with ui.row().classes("items-center gap-x-4 gap-y-2"):
            if len(tables) > 1:
                titles = dict(enumerate(table.title for table in tables))
                toggle = ui.toggle(
                    titles, value=tables.index(view.table), on_change=lambda event: self._turn_to(tables[event.value])
                )
                layout.named(toggle.props("no-caps unelevated role=group").classes("border"), "Table")
            self._finder = ui.input("Find", value=view.search, on_change=lambda event: self._find(event.value or ""))
            self._finder.props("clearable").classes("w-40")
            ui.checkbox("All columns", value=view.everything, on_change=lambda event: self._show_columns(event.value))
            self._add = ui.button("Add", on_click=self._on_add).props("outline")
            self._remove = ui.button("Remove", on_click=self._on_remove).props("flat")
            if self._prices:
                ui.button("Use new prices", on_click=self._on_prices).props("outline")

    async def _turn_to(self, table: Table) -> None:
        self._view.table, self._view.row = table, None
        await self._show()

    async def _show_columns(self, everything: bool) -> None:
        self._view.everything, self._view.row = everything, None
        await self._show()

    def _find(self, text: str) -> None:
        self._view.search = text
        if self._grid:
            self._grid.search(text)

    async def _show(self, with_sheet: bool = False) -> None:
        inspection = self._origins.inspection
        content = await in_background(Content, self._view.table, self._origins, self._view.everything)
        if self._units.is_deleted:
            return
        self._units.visible, self._add.text = not inspection.sheet_error, f"Add a {self._view.table.nouns[-1]}"
        if not (inspection.sheet_error or (self._grid and self._grid.update(content))):
            with self._place.clear():
                self._grid = UnitGrid(content, self._on_typed, self._on_focus)
                self._grid.when_drawn(self._view.search, self._view.row, self._view.column, not with_sheet)
        self._view.row = self._view.row if self._view.row in content.paths.values() else None
        self._show_details()
        with self._overridden.clear():
            sheet.overridden(inspection, lambda: self._change(changes.without_overrides))
        if with_sheet:
            with self._mistakes.clear():
                sheet.mistakes(inspection, self._change_sheet)
            with self._sheet.clear():
                sheet.details(self._editor, inspection, self._change_sheet)

    def _on_focus(self, row: KeyPath, column: KeyPath) -> None:
        self._view.row, self._view.column = row, column
        self._show_details()

    def _show_details(self) -> None:
        self._remove.enabled = self._view.row is not None
        with self._details.clear():
            details.show(self._origins, self._view.row, self._view.column, self._take_back)

    async def _take_back(self, path: KeyPath) -> None:
        await self._change(lambda text, now: changes.without_own(text, now, path))
        if self._grid:
            self._grid.focus()

    async def _on_typed(self, path: KeyPath, typed: str) -> None:
        await self._change(lambda text, now: changes.with_typed(text, now, path, typed), about=path)

    async def _on_add(self) -> None:
        if not (self._grid and (answer := await dialogs.new_row(self._grid.content, self._view.row))):
            return
        original, self._view.row, self._view.column = *answer, ()
        self._finder.value = ""
        await self._change(lambda text, now: changes.with_copy(text, now, original, answer[1]), about=answer[1])

    async def _on_remove(self) -> None:
        with layout.mistakes_shown():
            if (row := self._view.row) and await dialogs.agrees_to_remove(self._origins, row):
                await self._change(lambda text, now: changes.without_row(text, now, row), about=row)

    async def _on_prices(self) -> None:
        if new := await prices.chosen(self._prices):
            paths = [("units", name) for name in new]
            about = next(filter(self._origins.prefers_sheet, paths), None)
            await self._change(lambda text, now: prices.with_prices(text, now, new), about=about)

    async def _change_sheet(self, edit: Callable[[str], str]) -> None:
        await self._change(lambda text, _: edit(text), with_sheet=True)

    async def _change(self, change: Change, about: KeyPath | None = None, with_sheet: bool = False) -> None:
        """One at a time, since each is worked out from the outcome of the last. `about` is what it gives a value."""
        async with self._lock:
            with self._units.client.content, layout.mistakes_shown():
                had_bad_cells = bool(self._origins.inspection.bad_cells)
                if not (about and self._origins.prefers_sheet(about)) or await self._stop_preferring_sheet():
                    await self._apply(change)
                await self._show(with_sheet or had_bad_cells or bool(self._origins.inspection.bad_cells))

    async def _apply(self, change: Change) -> None:
        def edit(draft: Draft) -> None:
            draft.edit(lambda text: change(text, self._origins))

        if self._units.is_deleted:  # while a dialog was open; the page will see the change as one from outside
            await in_background(edit, self._editor.draft)
            return
        await self._editor.change(edit)
        self._origins = await in_background(self._read)

    async def _stop_preferring_sheet(self) -> bool:
        roster = self._origins.loaded.roster
        if not (roster and await layout.choice(_SHEET_WINS, "Use my changes")):
            return False
        await self._apply(lambda text, now: changes.without_sheets_priority(text, now, self._editor.draft.name))
        return not ((roster := self._origins.loaded.roster) and roster.origin.is_preferred)
