"""What is said below the grid of the chosen cell: where its value comes from, and the way back."""

from collections.abc import Callable

from nicegui import ui

from sim.errors import KeyPath
from sim.loading.key_paths import is_model
from sim.web import layout
from sim.web.edit.units import changes
from sim.web.edit.units.cell_text import as_text
from sim.web.edit.units.grid import heading_of
from sim.web.edit.units.origins import Origins
from sim.web.edit.units.tables import kind_at

TakeBack = Callable[[KeyPath], object]
"""It takes a value, or a whole table, out of the scenario's own file."""


def show(origins: Origins, row: KeyPath | None, column: KeyPath, take_back: TakeBack) -> None:
    if row is None:
        layout.aside(
            "Choose a cell to see where its value comes from. To change it, type, press Enter or double-click."
        )
    elif column:
        _value(origins, row, column, take_back)
    else:
        _row(origins, row, take_back)


def _value(origins: Origins, row: KeyPath, column: KeyPath, take_back: TakeBack) -> None:
    path = (*row, *column)
    ui.label(f"{row[-1]}, {heading_of(column)}: {as_text(origins.value(path)) or 'none'}").classes("font-semibold")
    layout.messages(origins.errors(path))
    with ui.row().classes("items-center gap-x-3 gap-y-0"):
        if not origins.is_changed(path):
            ui.label(origins.story(path))
        else:
            if beneath := origins.beneath(path):
                ui.label(f"Changed in this scenario. It is {as_text(beneath.value)} in {beneath.source}.")
            else:
                ui.label(f"Added in this scenario. It is not given in {origins.source(row[:2])}.")
            ui.button("Undo this change", on_click=lambda: take_back(path)).props("flat dense")
    owner = kind_at(origins.inspection, path[:-1])
    if is_model(owner) and (field := owner.model_fields.get(path[-1])) and field.description:
        layout.aside(f"{field.description}.")


def _row(origins: Origins, row: KeyPath, take_back: TakeBack) -> None:
    is_left_out, key = changes.is_left_out(origins, row), changes.leaving_out_key(origins, row)
    ui.label(": ".join(row[1::2])).classes("font-semibold")
    layout.messages(origins.errors(row, with_parts=False))
    with ui.row().classes("items-center gap-x-3 gap-y-0"):
        ui.label(f"From {origins.source(row)}." + " It is left out." * is_left_out)
        if is_left_out and key and origins.is_own(key):
            ui.button("Bring it back", on_click=lambda: take_back(key)).props("flat dense")
        elif origins.is_changed(row) and not origins.is_wholly_own(row):
            ui.button("Undo all changes to it", on_click=lambda: take_back(row)).props("flat dense")


def legend() -> None:
    with ui.row().classes("gap-x-4 gap-y-1 aside"):
        ui.label("Changed in this scenario").classes("mark-changed px-1")
        ui.label("From a base, a keyword or a default").classes("mark-inherited")
        ui.label("A mistake").classes("mark-mistake px-1")
