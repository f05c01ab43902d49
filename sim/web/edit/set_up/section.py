"""What the section shows: the field, or why there is none."""

import functools
from collections.abc import Callable
from typing import Any

from nicegui import ui

from sim.errors import KeyPath
from sim.loading.key_paths import children, type_at, value_at
from sim.web.edit.editor import Editor
from sim.web.edit.set_up import svg
from sim.web.edit.set_up.edits import POSITION, Unit
from sim.web.edit.set_up.field_editor import FieldEditor
from sim.web.fields import Field
from sim.web.layout import in_background


async def show(editor: Editor) -> None:
    @ui.refreshable
    async def section() -> None:
        if editor.checked.errors:
            await _misplaced_units(editor, section.refresh)
        elif picture := await in_background(svg.SetUpSvg.of, editor.scenario):
            FieldEditor(editor, picture)
        else:
            await _no_board(editor)

    await section()


async def _no_board(editor: Editor) -> None:
    ui.label(
        "This game has no board to move units on. Choose who fights under Armies, and how they start under Settings."
    )
    if picture := await in_background(editor.scenario.game_definition.set_up_picture, editor.scenario.spec):
        ui.html(svg.still(picture), sanitize=False).classes("board")


async def _misplaced_units(editor: Editor, afresh: Callable[[], object]) -> None:
    """As after the table has been made smaller. No picture could show such units, so they are mended in a list."""

    async def mend(path: KeyPath, value: Any) -> None:
        await editor.set(path, value)
        afresh()

    ui.label("The picture is shown once the mistakes above are mended.")
    spec, written = type(editor.scenario.spec), await editor.written()
    with ui.element().classes("tiles"):
        for side in editor.scenario.sides:
            for unit_id, keys in children(value_at(written, ("sides", side, "units"))).items():
                unit = Unit(side, unit_id, "", None)
                if errors := editor.checked.errors_at(unit.table):
                    with ui.column().classes("tile"):
                        if kind := type_at(spec, path := unit.path_of(POSITION)):
                            position, move = children(keys).get(POSITION), functools.partial(mend, path)
                            Field(f"Position of {unit.name}", kind, position, "", move).show_errors(errors)
                        ui.button(f"Remove {unit.name}", on_click=functools.partial(mend, unit.table, None)).props(
                            "flat"
                        )
