"""Starting from a built-in scenario, or from a rule set."""

import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from nicegui import ui

from sim import games
from sim.combat import rule_sets
from sim.loading import files
from sim.loading.commented_copy import commented_copy
from sim.loading.files import Source, read_toml
from sim.loading.scenario import load_source
from sim.loading.table_conversion import LINE_GAME, TABLE_GAME
from sim.studies.catalogue.starters import starter_files
from sim.web import layout
from sim.web.drafts import Draft
from sim.web.layout import in_background
from sim.web.workspace import Workspace

FIELDS = {False: "On a line", True: "On a table"}
LINE_OR_TABLE = (
    "On a line, two armies close and fight, which is quick to work out. A table adds terrain and objectives."
)


class Offer(NamedTuple):
    title: str
    description: str
    has_table_rules: bool = False


class Catalogue(NamedTuple):
    titles: dict[str, str]  # by game
    scenarios: dict[str, dict[str, Offer]]  # by game and name
    rule_sets: dict[str, Offer]


def catalogue() -> Catalogue:
    found = Catalogue({}, {}, {})
    for game in map(games.find, games.names()):
        found.titles[game.name] = game.title
        found.scenarios[game.name] = {name: _offer(file) for name, file in files.built_in(game).items()}
    for name, file in rule_sets.files().items():
        found.rule_sets[name] = _offer(file)._replace(has_table_rules=rule_sets.has_table_rules(name))
    return found


def _offer(file: Path) -> Offer:
    data = read_toml(Source(file.name, file))
    return Offer(data.get("name") or file.stem, data.get("description", ""))


def copy_of(workspace: Workspace, game: str, scenario: str) -> str:
    """The name of a copy in the folder. An earlier one serves again, if it has not been changed."""
    source = Source(f"{game}/{scenario}", files.built_in(games.find(game))[scenario])
    content = commented_copy(load_source(source), workspace.root).encode()
    return _written(workspace, f"{game}-{scenario}", lambda path: {path: content})


def starter_of(workspace: Workspace, rule_set: str, on_table: bool) -> str:
    return _written(workspace, rule_set, lambda path: starter_files(rule_set, path, on_table))


def _written(workspace: Workspace, stem: str, make: Callable[[Path], dict[Path, bytes]]) -> str:
    for number in itertools.count(1):
        name = f"{stem}.toml" if number == 1 else f"{stem}-{number}.toml"
        wanted = make(workspace.path(name))
        there = [path for path in wanted if os.path.lexists(path)]
        is_same = all(path.is_file() and path.read_bytes() == wanted[path] for path in there)
        if is_same and not Draft(workspace, name).is_unsaved:
            break
    for path in wanted.keys() - there:
        workspace.create(path.name, wanted[path])
    return name


def show(workspace: Workspace, offers: Catalogue) -> None:
    layout.heading("Start from a built-in game")
    layout.aside("Ask gives you odds, advice and who wins. You work on a copy, which goes into your folder.")
    with ui.element().classes("tiles"):
        for game in sorted(offers.titles, key=lambda game: game in (LINE_GAME, TABLE_GAME)):
            _game(workspace, game, offers.titles[game], offers.scenarios[game])
    layout.heading("Start from a rule set")
    layout.aside("You get the dice of a well-known game, with a sheet of invented units to replace with your own.")
    with ui.element().classes("tiles"):
        for name, offer in offers.rule_sets.items():
            _rule_set(workspace, name, offer)
    layout.aside(LINE_OR_TABLE)


def _game(workspace: Workspace, game: str, title: str, scenarios: dict[str, Offer]) -> None:
    async def go(page: str) -> None:
        with layout.mistakes_shown():
            ui.navigate.to(layout.address(page, scenario=await in_background(copy_of, workspace, game, chosen.value)))

    if not scenarios:
        return
    with layout.named(ui.column().classes("tile").props("role=group"), title):
        layout.heading(title, 3)
        names = {name: offer.title for name, offer in scenarios.items()}
        chosen = ui.select(names, label="Scenario", value=next(iter(names))).classes("w-full")
        about = layout.aside(scenarios[chosen.value].description)
        chosen.on_value_change(lambda: about.set_text(scenarios[chosen.value].description))
        with ui.row().classes("gap-2 mt-auto"):
            ui.button("Ask", on_click=lambda: go("/ask")).props("outline")
            ui.button("Edit", on_click=lambda: go("/edit")).props("flat")


def _rule_set(workspace: Workspace, name: str, offer: Offer) -> None:
    async def go(on_table: bool) -> None:
        with layout.mistakes_shown():
            ui.navigate.to(layout.address("/edit", scenario=await in_background(starter_of, workspace, name, on_table)))

    with layout.named(ui.column().classes("tile").props("role=group"), offer.title):
        layout.heading(offer.title, 3)
        layout.aside(offer.description)
        with ui.row().classes("gap-2 mt-auto"):
            ui.button(FIELDS[False], on_click=lambda: go(False)).props("outline")
            if offer.has_table_rules:
                ui.button(FIELDS[True], on_click=lambda: go(True)).props("outline")
