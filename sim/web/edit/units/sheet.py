"""The spreadsheet that the units come from: its mistakes, its headings, and a place to drop a newer one."""

import posixpath
import tomllib
from collections.abc import Awaitable, Callable

from nicegui import ui

from sim.loading.inspection import Inspection
from sim.loading.rosters.key_editing import with_column, with_sheet
from sim.loading.rosters.workbooks import SUFFIXES
from sim.web import layout, sheet_view
from sim.web.edit.editor import Editor
from sim.web.layout import in_background
from sim.web.named_files import files_named
from sim.web.start import uploads
from sim.web.start.drop_zone import DropZone, stored
from sim.words import counted, first_named

EditText = Callable[[Callable[[str], str]], Awaitable[None]]


def _has_mistakes(inspection: Inspection) -> bool:
    roster = inspection.loaded.roster
    return bool(inspection.sheet_error or (roster and any(roster.covers(each.path) for each in inspection.problems)))


def mistakes(inspection: Inspection, edit: EditText) -> None:
    """They go above the units."""
    if inspection.roster_file and _has_mistakes(inspection):
        layout.aside(sheet_view.where_to_edit(inspection.roster_file.source.file))
        _headings(inspection, edit)
        sheet_view.cells(inspection)


def overridden(inspection: Inspection, take_back: Callable[[], object]) -> None:
    """It takes the place of the loader's warning, since here such a change is meant."""
    if (roster := inspection.loaded.roster) and roster.overridden:
        names = first_named(dict.fromkeys(path[1] for path in roster.overridden))
        layout.aside(f"This scenario overrides {counted(len(roster.overridden), 'value')} of the sheet, for {names}.")
        ui.button("Use the sheet's values", on_click=take_back).props("flat dense")


def details(editor: Editor, inspection: Inspection, edit: EditText) -> None:
    """They go below the units."""
    if file := inspection.roster_file:
        layout.heading(f"The sheet {file.name}")
        layout.aside(f"{sheet_view.where_to_edit(file.source.file)} Changes made here go into the scenario instead.")
    if file and not _has_mistakes(inspection):
        _headings(inspection, edit)
        view = ui.expansion("See its cells").props("dense").classes("w-full")

        def fill() -> None:
            with view.clear():
                if view.value:
                    sheet_view.cells(inspection)

        view.on_value_change(fill)
    drop_zone(editor, bool(file))


def _headings(inspection: Inspection, edit: EditText) -> None:
    sheet_view.headings(inspection, lambda heading, key: edit(lambda text: with_column(text, heading, key)))


def drop_zone(editor: Editor, has_sheet: bool) -> None:
    """A sheet that the scenario does not name becomes its roster."""
    draft, folder = editor.draft, posixpath.dirname(editor.draft.name)

    def named() -> list[str]:
        try:
            return list(files_named(draft.name, tomllib.loads(draft.text())))
        except tomllib.TOMLDecodeError:
            return []

    async def receive(files: uploads.Files) -> None:
        ((name, content),), known = files.items(), await in_background(named)
        place = uploads.only_place(draft.workspace, name, known) or posixpath.join(folder, name)
        if (names := await stored(draft.workspace, {place: content})) and names[0] not in known:
            sheet = posixpath.relpath(names[0], folder or ".")
            await editor.change(lambda _: draft.edit(lambda text: with_sheet(text, sheet)))
            editor.needs_rebuilding = True

    invitation = (
        "Drop a newer version of the sheet here." if has_sheet else "Drop a spreadsheet of units here, to use it."
    )
    DropZone(draft.workspace, invitation, SUFFIXES, receive, most=1)
