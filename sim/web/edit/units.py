from nicegui import ui

from sim.web.edit.editor import Editor


async def show(editor: Editor) -> None:
    ui.label(editor.draft.name)
