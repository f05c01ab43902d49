"""The history of results, and the page that shows one result, or two side by side.

They only read files, and do so in threads of their own, so that they never wait for a scenario to load.
"""

import asyncio

from fastapi import Request
from nicegui import ui

from sim.web import layout
from sim.web.results import downloads, history, studies
from sim.web.results.history import Entry
from sim.web.results.result_view import ENDINGS, ResultView, show_origin
from sim.web.workspace import Workspace

_AT_FIRST = 50


def register(workspace: Workspace) -> None:
    downloads.register(workspace)

    @layout.page("/results")
    async def results(scenario: str = "") -> None:
        with layout.frame("Results", "Results", scenario):
            await History(workspace, scenario).build()

    @layout.page("/result")
    async def result(request: Request, scenario: str = "") -> None:
        names = request.query_params.getlist("name")[:2]
        with layout.frame("Results", await asyncio.to_thread(_title, workspace, names), scenario):
            with ui.element().classes("tiles side-by-side"):
                for entry in [await asyncio.to_thread(history.find, workspace, name) for name in names]:
                    with ui.column().classes("min-w-0 gap-2"):
                        if len(names) == 2:
                            layout.heading(entry.question)
                        ResultView(workspace, entry)
            ui.link("All results", layout.address("/results", scenario=scenario))


class History:
    def __init__(self, workspace: Workspace, scenario: str) -> None:
        self._workspace, self._scenario = workspace, scenario
        self._chosen: list[str] = []
        self._shown: list[Entry] | None = None
        self._most = _AT_FIRST

    async def build(self) -> None:
        with ui.row().classes("items-center") as self._pairing:
            self._pair = ui.button("Set side by side", on_click=self._open_pair).props("outline")
            layout.aside("Tick two results first.")
        self._list = ui.column().classes("w-full gap-2")
        await self._update()
        ui.timer(2, self._update, immediate=False)

    async def _update(self) -> None:
        entries = await asyncio.to_thread(history.entries, self._workspace)
        self._chosen = [name for name in self._chosen if any(entry.name == name for entry in entries)]
        self._pair.enabled, self._pairing.visible = len(self._chosen) == 2, len(entries) > 1
        if (shown := entries[: self._most + 1]) == self._shown:
            return
        self._shown = shown
        with self._list.clear():
            for entry in entries[: self._most]:
                self._row(entry)
            if not entries:
                ui.label("There are no results yet. Open a scenario, and ask it a question.")
            if len(entries) > self._most:
                ui.button("Show older results", on_click=self._show_more).props("flat")

    def _row(self, entry: Entry) -> None:
        scenario = entry.study.request.scenario if entry.study else self._scenario
        with ui.row(wrap=False).classes("tile w-full items-start"):
            box = ui.checkbox(value=entry.name in self._chosen, on_change=lambda it: self._tick(entry.name, it.value))
            layout.named(box, f"Choose {entry.name}")
            with ui.column().classes("gap-0 min-w-0"):
                ui.link(entry.question, layout.address("/result", name=entry.name, scenario=scenario))
                ui.label(ENDINGS.get(entry.state) or entry.answer)
                show_origin(entry)

    def _tick(self, name: str, is_ticked: bool | None) -> None:
        self._chosen = [each for each in self._chosen if each != name] + [name] * bool(is_ticked)
        self._pair.enabled = len(self._chosen) == 2

    async def _show_more(self) -> None:
        self._most *= 2
        await self._update()

    def _open_pair(self) -> None:
        ui.navigate.to(layout.address("/result", name=self._chosen, scenario=self._scenario))


def _title(workspace: Workspace, names: list[str]) -> str:
    if len(names) == 2:
        return "Side by side"
    study = studies.find(workspace, names[0]) if names else None
    return study.request.question if study else "Result"
