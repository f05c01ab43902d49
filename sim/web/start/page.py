"""The first page: the folder's scenarios, and ways to begin a new one."""

import os
from pathlib import Path

from nicegui import ui

from sim.errors import InputError
from sim.loading.files import Source
from sim.loading.inspection import tables_in
from sim.loading.rosters.workbooks import SUFFIXES
from sim.web import layout
from sim.web.drafts import Draft
from sim.web.layout import in_background
from sim.web.start import built_in, sheet_page, uploads
from sim.web.start.contents import Contents, Entry, contents_of, game_suffixes, suffix_of
from sim.web.start.drop_zone import DropZone, stored
from sim.web.workspace import Workspace, version_of
from sim.words import listed

_MOST_LISTED = 60
_WELCOME = (
    "Find out who wins, what is fair and what units should cost, from thousands of simulated battles. "
    "Drop in your own units, or pick a game below."
)


def register(workspace: Workspace) -> None:
    sheet_page.register(workspace)

    @layout.page("/")
    async def start(scenario: str = "") -> None:
        with layout.frame("Start", "Start", scenario):
            await StartPage(workspace).build()


class StartPage:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._version = workspace, object()

    async def build(self) -> None:
        offers = await in_background(built_in.catalogue)
        self._listing = ui.column().classes("w-full")
        layout.heading("Bring your own files")
        own_kinds = "".join(f", a {suffix} file" for suffix in game_suffixes())
        invitation = f"Drop a spreadsheet of units here{own_kinds}, or a scenario with the files that it names."
        self._zone = DropZone(self._workspace, invitation, uploads.all_suffixes(), self._receive)
        built_in.show(self._workspace, offers)
        layout.aside(f"Everything stays on this computer, in {self._workspace.root}")
        await self._catch_up()
        ui.timer(2, self._catch_up)

    async def _catch_up(self) -> None:
        if (version := await in_background(self._files)) != self._version:
            self._version, contents = version, await in_background(contents_of, self._workspace)
            with self._listing.clear():
                _show(contents)

    def _files(self) -> object:
        return [(name, version_of(self._workspace.root / name)) for name in self._workspace.files()]

    async def _receive(self, files: uploads.Files) -> None:
        """Go on to the next step, if there is just one and the user has nothing to read here."""
        if not (names := await stored(self._workspace, await in_background(uploads.placed, self._workspace, files))):
            return
        contents = await in_background(contents_of, self._workspace)
        scenarios = [entry for entry in contents.scenarios if entry.name in names]
        steps = [layout.address("/sheet", name=name) for name in names if name in contents.unused_sheets]
        doubts = []
        for entry in scenarios:
            doubts += await in_background(self._doubts, entry, contents)
            section = "Units" if suffix_of(entry.name) == ".toml" else "Set-up"
            steps.append(layout.address("/edit", scenario=entry.name, section=section))
        if len(steps) == 1 and not doubts and not self._zone.has_refused:
            ui.navigate.to(steps[0])
            return
        for name in (name for name in names if name in contents.unused_sheets):
            doubts += await in_background(_why_unreadable, name)
        await self._catch_up()
        self._zone.say(doubts)
        ui.notify(f"Added {listed(names)}.")

    def _doubts(self, entry: Entry, contents: Contents) -> list[str]:
        if entry.is_unsaved:
            return [f"{entry.name} has unsaved changes from before. To see the new file, choose Edit and discard them."]
        named = [name for name, users in contents.named_by.items() if entry.name in users]
        if missing := [name for name in named if not (name.startswith(("..", "/")) or os.path.lexists(name))]:
            return [f"{entry.name} was added, but it needs {listed(missing)}. Drop that in too."]
        errors = Draft(self._workspace, entry.name).check().errors
        has_sheet = any(suffix_of(name) in SUFFIXES for name in named)  # the next page shows its mistakes better
        return [f"{entry.name} was added, but it has mistakes:", *errors] if errors and not has_sheet else []


def _why_unreadable(sheet: str) -> list[str]:
    try:
        tables_in(Source(sheet, Path(sheet)))
    except InputError as error:
        return [str(error)]
    return []


def _show(contents: Contents) -> None:
    if contents.scenarios:
        layout.heading("Your scenarios")
        _scenarios(contents.scenarios[:_MOST_LISTED])
    else:
        ui.label(_WELCOME).classes("text-lg max-w-3xl")
    if rest := contents.scenarios[_MOST_LISTED:]:
        with ui.expansion(f"{len(rest):,} more").classes("w-full"):
            for entry in rest:
                ui.link(entry.name, layout.address("/edit", scenario=entry.name)).classes("block")
    if contents.unused_sheets:
        layout.heading("Spreadsheets that no scenario uses yet")
        with ui.element().classes("tiles"):
            for name in contents.unused_sheets[:_MOST_LISTED]:
                with ui.column().classes("tile"):
                    layout.heading(name, 3)
                    link = ui.link("Start a scenario", layout.address("/sheet", name=name))
                    layout.named(link, f"Start a scenario from {name}")
    if contents.others:
        with ui.expansion(f"Other files: {len(contents.others):,}").props("dense").classes("w-full aside"):
            for entry in contents.others[:_MOST_LISTED]:
                ui.label(f"{entry.name}: {entry.about}")


def _scenarios(entries: list[Entry]) -> None:
    with ui.element().classes("tiles"):
        for entry in entries:
            with ui.column().classes("tile"):
                layout.heading(entry.title or entry.name, 3)
                for line in filter(None, (entry.title and entry.name, entry.about)):
                    layout.aside(line)
                if entry.is_unsaved:
                    layout.aside("It has unsaved changes.").classes("font-bold")
                with ui.row().classes("mt-auto"):
                    for word, page in (("Ask", "/ask"), ("Edit", "/edit"), ("Results", "/results")):
                        layout.named(ui.link(word, layout.address(page, scenario=entry.name)), f"{word}: {entry.name}")
