"""The page that edits a scenario: its sections, and the buttons that save it."""

import asyncio
from collections.abc import Awaitable, Callable

from nicegui import ui

from sim.errors import InputError
from sim.web import layout, saving
from sim.web.drafts import Draft
from sim.web.edit import armies, file_text, set_up, settings, units
from sim.web.edit.editor import Editor
from sim.web.layout import in_background
from sim.web.workspace import Workspace
from sim.words import listed

SECTIONS: dict[str, Callable[[Editor], Awaitable[None]]] = {
    "Units": units.show,
    "Armies": armies.show,
    "Set-up": set_up.show,
    "Settings": settings.show,
    "Text": file_text.show,
}


def register(workspace: Workspace) -> None:
    @layout.page("/edit")
    async def edit(scenario: str = "", section: str = "Units") -> None:
        with layout.frame("Edit", scenario or "Edit", scenario):
            draft = Draft(workspace, scenario)
            if not (draft.file.is_file() or draft.is_unsaved):
                raise InputError(f"{scenario}: there is no such file in the folder")
            await EditPage(draft, section if section in SECTIONS else "Units").build()


class EditPage:
    def __init__(self, draft: Draft, section: str) -> None:
        self._draft, self._section = draft, section
        self._lock = asyncio.Lock()  # two builds at once would each add their section

    async def build(self) -> None:
        self._editor = await in_background(Editor, self._draft, self._show_state)
        with ui.row().classes("items-center gap-2"):
            ui.button("Save", on_click=self._on_save)
            copy = ui.button("Save a copy", on_click=lambda: saving.save_a_copy(self._draft, self._leave_for))
            copy.props("outline")
            self._undo = ui.button("Undo", on_click=lambda: self._then_rebuild(self._draft.undo)).props("flat")
            self._discard = ui.button("Discard changes", on_click=lambda: self._then_rebuild(self._draft.discard))
            self._discard.props("flat")
            self._state = layout.aside().props("role=status")
        with ui.element("nav").classes("steps sections"):
            for name in SECTIONS:
                link = ui.link(name, layout.address("/edit", scenario=self._draft.name, section=name))
                link.props["aria-current"] = "page" if name == self._section else "false"
        self._messages = ui.column().classes("w-full empty:hidden")
        self._content = ui.column().classes("w-full")
        await self._rebuild()
        self._timer = ui.timer(1, self._watch, immediate=False)

    def _show_state(self) -> None:
        self._show_buttons()
        checked = self._editor.checked
        with self._messages.clear():
            if self._section == "Text":
                layout.messages(checked.errors, checked.warnings)
            else:
                layout.messages(checked.plain_errors, checked.plain_warnings)

    def _show_buttons(self) -> None:
        self._discard.enabled = is_unsaved = self._editor.is_unsaved
        self._undo.enabled = self._draft.can_undo
        self._state.text = "Your changes are kept as a draft, until you save them." if is_unsaved else "All is saved."

    async def _rebuild(self) -> None:
        async with self._lock:
            self._show_state()
            self._editor.listeners.clear()
            self._editor.needs_rebuilding = False
            with self._content.clear():
                try:
                    await SECTIONS[self._section](self._editor)
                except InputError:
                    ui.label("This section needs the mistakes above to be mended first. Try Units, or Text.")

    async def _watch(self) -> None:
        names = await in_background(self._editor.catch_up)
        self._show_buttons()
        if names or self._editor.needs_rebuilding:
            await self._rebuild()
        if self._draft.name in names:
            ui.notify("The scenario was changed in another tab or program, so it has been read again.")
        elif names:
            ui.notify(f"A new version of {listed(names)} has been read.")

    async def _then_rebuild(self, action: Callable[[], object]) -> None:
        await self._editor.change(lambda _: action())
        await self._rebuild()

    async def _on_save(self) -> None:
        await saving.save(self._draft, self._leave_for)
        await self._watch()

    def _leave_for(self, copy: str) -> str:
        self._timer.cancel()  # the draft has gone to the copy, which is no change from elsewhere
        return layout.address("/edit", scenario=copy, section=self._section)
