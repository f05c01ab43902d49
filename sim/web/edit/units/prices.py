"""Giving the units the new prices of a result of "What should units cost?"."""

import contextlib
from collections.abc import Mapping

from nicegui import ui

from sim.errors import InputError
from sim.loading.key_paths import table
from sim.loading.set_syntax import int_if_whole
from sim.studies.meta.config import new_prices_in
from sim.web import layout
from sim.web.edit.units import changes
from sim.web.edit.units.origins import Origins
from sim.web.workspace import Workspace, version_of

Prices = Mapping[str, float]


def on_offer(workspace: Workspace, origins: Origins) -> dict[str, Prices]:
    """By result, the latest first. A result counts only if the scenario has all its units."""
    units, found = table(origins.inspection.expanded, "units"), {}
    for name in workspace.result_folders():
        with contextlib.suppress(InputError):
            if (prices := new_prices_in(workspace.path(name))).keys() <= units.keys():
                found[name] = prices
    latest_first = sorted(found, key=lambda name: version_of(workspace.path(name)) or (), reverse=True)
    return {name: found[name] for name in latest_first}


def with_prices(text: str, origins: Origins, prices: Prices) -> str:
    """Every price is stated, since a variant's would otherwise move with its base's."""
    for name, points in prices.items():
        text = changes.with_value_of(text, origins, ("units", name, "points"), int_if_whole(points))
    return text


async def chosen(offers: Mapping[str, Prices]) -> Prices | None:
    """None if the user cancels."""
    with ui.context.client.content, ui.dialog() as dialog, ui.card().classes("w-96 items-stretch"):
        layout.heading("Use new prices", 3)
        result = ui.select(list(offers), label="From the result", value=next(iter(offers)))
        layout.aside("They go into the scenario, and your sheet stays as it is. Undo brings the old ones back.")
        with ui.row():
            ui.button("Use them", on_click=lambda: dialog.submit(offers[result.value])).props("autofocus")
            ui.button("Cancel", on_click=dialog.close).props("flat")
    answer: Prices | None = await dialog
    dialog.delete()
    return answer
