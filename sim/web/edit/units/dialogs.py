"""The questions that come before a row is added or removed."""

from nicegui import ui

from sim.errors import InputError, KeyPath
from sim.loading.key_paths import table
from sim.web import layout
from sim.web.edit.units import changes
from sim.web.edit.units.grid import Content
from sim.web.edit.units.origins import Origins
from sim.web.fields import label_of


async def new_row(content: Content, chosen: KeyPath | None) -> tuple[KeyPath | None, KeyPath] | None:
    """The row to copy, if there is any, and the path of the new one. None if the user cancels."""
    pattern, nouns = content.table.pattern, content.table.nouns
    rows, owners = list(content.paths.values()), list(table(content.origins.inspection.expanded, pattern[0]))

    def submit() -> None:
        new = (*((pattern[0], owner.value) if owner else ()), pattern[-2], " ".join(name.value.split()))
        try:
            changes.refuse_name(content.origins, new)
        except InputError as error:
            name.error = str(error)
        else:
            dialog.submit((rows[original.value] if original.value is not None else None, new))

    with ui.context.client.content, ui.dialog() as dialog, ui.card().classes("w-96 items-stretch"):
        layout.heading(f"Add a {nouns[-1]}", 3)
        name = ui.input("Name", validation={}).props("autofocus").on("keydown.enter", submit)
        names = {place: ": ".join(row[1::2]) for place, row in enumerate(rows)}
        first = rows.index(chosen) if chosen in rows else 0 if rows else None
        original = ui.select(names, label="As a copy of", value=first, with_input=True)
        owner = None
        if nouns[1:] and owners:
            owner = ui.select(
                owners, label=label_of(nouns[0]), value=chosen[1] if chosen else owners[0], with_input=True
            )
        with ui.row():
            ui.button("Add", on_click=submit).set_enabled(bool(owner or not nouns[1:]))
            ui.button("Cancel", on_click=dialog.close).props("flat")
    answer: tuple[KeyPath | None, KeyPath] | None = await dialog
    dialog.delete()
    return answer


async def agrees_to_remove(origins: Origins, row: KeyPath) -> bool:
    is_used = bool(list(changes.uses_of(origins, row)))
    if origins.is_wholly_own(row) or not changes.leaving_out_key(origins, row):
        question = f"Remove {row[-1]}?" + " It is taken out of the armies too." * is_used
        return bool(await layout.choice(question, "Remove"))
    if row[2:]:
        question = f"Take {row[-1]} from {row[1]}? It stays in the list, but no model carries it."
    else:
        question = (
            f"{row[-1]} comes from {origins.source(row)}, which is never changed here. It can be left out: "
            "it stays in the list with a limit of 0, and no army has it."
        )
    return bool(await layout.choice(question, "Leave it out"))
