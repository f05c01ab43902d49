"""Save and Save a copy, with the questions that they must ask first."""

from collections.abc import Callable
from pathlib import PurePosixPath

from nicegui import ui

from sim.web import layout
from sim.web.drafts import ChangedOutsideError, Draft
from sim.web.layout import in_background

AddressOf = Callable[[str], str]
"""Where to go once a copy is saved, given its name."""


async def save(draft: Draft, after_a_copy: AddressOf) -> None:
    if not draft.is_toml:
        save_a_copy(draft, after_a_copy)
        return
    with layout.mistakes_shown():
        try:
            await in_background(draft.save)
        except ChangedOutsideError as error:
            answer = await layout.choice(f"{error} Which should be kept?", "Keep both", "Replace it with mine")
            if answer == "Keep both":
                save_a_copy(draft, after_a_copy)
            elif answer:
                await in_background(draft.save, over_changes=True)


def save_a_copy(draft: Draft, afterwards: AddressOf) -> None:
    async def write() -> None:
        with layout.mistakes_shown():
            ui.navigate.to(afterwards(await in_background(draft.save_as, name.value.strip())))

    suggested = draft.workspace.free_name(PurePosixPath(draft.name).with_suffix(".toml").as_posix())
    with ui.context.client.content, ui.dialog(value=True) as dialog, ui.card():
        ui.label("The copy gets your changes. The original stays as it was last saved.")
        name = ui.input("Name of the copy", value=PurePosixPath(suggested).name).props("autofocus")
        name.classes("w-full").on("keydown.enter", write)
        with ui.row():
            ui.button("Save the copy", on_click=write)
            ui.button("Cancel", on_click=dialog.close).props("flat")
