"""The page that makes a scenario from a spreadsheet."""

import posixpath
from dataclasses import replace
from pathlib import Path

from nicegui import ui

from sim.errors import InputError
from sim.loading.key_paths import value_at
from sim.loading.rosters.workbooks import SUFFIXES
from sim.studies.catalogue.from_sheet import Proposal, SheetStart, best_rules
from sim.web import layout, sheet_view
from sim.web.layout import in_background
from sim.web.plain_words import path_in_words, plain
from sim.web.start import built_in
from sim.web.start.drop_zone import DropZone, stored
from sim.web.start.uploads import Files
from sim.web.workspace import Workspace, version_of
from sim.words import counted

_MOST_PROBLEMS = 10


def register(workspace: Workspace) -> None:
    @layout.page("/sheet")
    async def sheet(name: str = "") -> None:
        with layout.frame("Start", f"A scenario from {name}"):
            await SheetPage(workspace, name).build()


class SheetPage:
    """Nothing is written until the user asks for the scenario."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self._name, self._file = workspace, name, workspace.path(name)

    async def build(self) -> None:
        offers, self._version = await in_background(built_in.catalogue), version_of(self._file)
        if self._version is None:
            raise InputError(f"{self._name}: there is no such file in the folder")
        try:
            best = await in_background(best_rules, Path(self._name))
        except InputError as error:
            layout.messages(str(error).splitlines())
            self._drop_zone()
            ui.timer(1, lambda: ui.navigate.reload() if version_of(self._file) != self._version else None)
            return
        self._start, self._offers = SheetStart(Path(self._name), best), offers.rule_sets
        titles = {name: offer.title for name, offer in offers.rule_sets.items()} | offers.titles
        titles[best] += " (fits best)"
        self._rules = ui.select(titles, label="Rules", value=best, on_change=self._refresh).classes("w-96")
        with ui.column().classes("gap-0") as self._field_choice:
            self._field = layout.named(ui.radio(built_in.FIELDS, value=False, on_change=self._refresh), "Field")
            self._field.props("inline")
            layout.aside(built_in.LINE_OR_TABLE)
        self._single = ui.checkbox("A unit with no number of models has one", on_change=self._refresh)
        self._outcome = ui.column().classes("w-full").props("role=status")
        with ui.row().classes("items-center"):
            free = self._workspace.free_name(f"{posixpath.splitext(self._name)[0]}.toml")
            self._scenario = ui.input("Name of the scenario", value=Path(free).stem).on("keydown.enter", self._create)
            self._button = ui.button("Create the scenario", on_click=self._create)
        self._sheet = ui.column().classes("w-full")
        self._drop_zone()
        await self._refresh()
        ui.timer(1, self._catch_up)

    def _drop_zone(self) -> None:
        layout.aside(sheet_view.where_to_edit(self._file))
        invitation = "Or drop a newer version of the sheet here."
        DropZone(self._workspace, invitation, SUFFIXES, self._receive, most=1)

    async def _receive(self, files: Files) -> None:
        beside = {posixpath.join(posixpath.dirname(self._name), name): content for name, content in files.items()}
        if (names := await stored(self._workspace, beside)) and names != [self._name]:
            ui.navigate.to(layout.address("/sheet", name=names[0]))

    async def _catch_up(self) -> None:
        if (version := version_of(self._file)) != self._version:
            self._version = version
            await self._refresh()

    async def _match(self, heading: str, key: str | None) -> None:
        columns = self._start.columns | {heading: key}
        self._start.columns = {word: its for word, its in columns.items() if its is not None}
        await self._refresh()

    async def _proposal(self) -> Proposal:
        offer = self._offers.get(self._rules.value)
        self._field_choice.visible = has_table = bool(offer and offer.has_table_rules)
        self._start.rules, self._start.on_table = self._rules.value, has_table and self._field.value
        self._start.has_single_models = bool(offer and self._single.value)
        return await in_background(replace(self._start).proposal)

    async def _refresh(self) -> None:
        try:
            proposal = await self._proposal()
        except InputError as error:
            self._button.disable()
            with self._outcome.clear():
                layout.messages(str(error).splitlines())
            return
        inspection = proposal.inspection
        lacks_models = any(problem.path[2:] == ("models",) for problem in inspection.problems)
        self._single.visible = self._rules.value in self._offers and bool(self._single.value or lacks_models)
        self._button.enabled = bool(proposal.armies)
        with self._outcome.clear():
            _outcome(proposal)
        with self._sheet.clear():
            sheet_view.headings(inspection, self._match)
            sheet_view.cells(inspection)

    async def _create(self) -> None:
        with layout.mistakes_shown():
            stem, proposal = self._scenario.value.strip().removesuffix(".toml"), await self._proposal()
            if not stem or "/" in stem:
                raise InputError("Give the scenario a name, with no / in it.")
            if proposal.armies:
                name = posixpath.join(posixpath.dirname(self._name), f"{stem}.toml")
                await in_background(self._workspace.create, name, proposal.text.encode())
                ui.navigate.to(layout.address("/edit", scenario=name))


def _outcome(proposal: Proposal) -> None:
    inspection, roster = proposal.inspection, proposal.inspection.loaded.roster
    elsewhere = [str(problem) for problem in inspection.problems if not (roster and roster.covers(problem.path))]
    if inspection.bad_cells or (inspection.problems and not elsewhere):
        advice = "Mend them in your spreadsheet, match its headings, or choose other rules."
        layout.messages([f"With these rules the sheet has mistakes, which are marked below. {advice}"])
    elif inspection.unknown_headings and not roster:
        layout.messages(["No column is known to hold the units' names. Say below which one does."])
    else:
        layout.messages([*inspection.sheet_error.splitlines(), *elsewhere[:_MOST_PROBLEMS]])
    if not (roster and inspection.spec):
        return
    ui.label(
        f"The sheet has {counted(len(roster.units), 'unit')}. You start with these armies, and can change them later."
    )
    with ui.element().classes("tiles"):
        for side in inspection.spec.sides:
            army = [unit.type for unit in inspection.spec.fielded() if inspection.spec.side_names[unit.side] == side]
            points = sum(value_at(inspection.expanded, ("units", name, "points")) or 0 for name in army)
            with ui.column().classes("tile"):
                layout.heading(side.capitalize() + f": {points:,g} points" * bool(points), 3)
                layout.aside(", ".join(f"{army.count(name)}\u00a0{name}" for name in dict.fromkeys(army)))
    doubts = [doubt for doubt in inspection.doubts if roster.covers(doubt.path) or doubt.path == ("units",)]
    warnings = [*roster.warnings, *(f"{path_in_words(doubt.path)}: {doubt.message}" for doubt in doubts)]
    layout.messages([], list(map(plain, warnings)), is_open=True)
