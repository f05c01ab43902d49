"""What the files of the folder are. They are only glanced at, since there may be many."""

import tomllib
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from sim import games
from sim.engine.game import Data
from sim.errors import InputError
from sim.loading.includes import INCLUDE
from sim.loading.rosters.workbooks import SUFFIXES
from sim.web.drafts import Draft
from sim.web.named_files import files_named
from sim.web.workspace import Workspace


@dataclass(frozen=True)
class Entry:
    name: str
    title: str = ""
    about: str = ""
    is_unsaved: bool = False
    game: str = ""  # as a TOML file names it


@dataclass
class Contents:
    scenarios: list[Entry] = field(default_factory=list)
    unused_sheets: list[str] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)
    named_by: dict[str, list[str]] = field(default_factory=dict)
    """For each file that is named in another, even if it is missing."""


def game_suffixes() -> dict[str, str]:
    """The games' own kinds of file, each with the title of its game."""
    return {suffix: game.title for game in map(games.find, games.names()) for suffix in game.readers}


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def contents_of(workspace: Workspace) -> Contents:
    found, names, own_kinds = (
        Contents(),
        [name for name in workspace.files() if _is_usable(workspace, name)],
        game_suffixes(),
    )
    tables = {name: _data(Draft(workspace, name)) for name in names if suffix_of(name) == ".toml"}
    for name, data in tables.items():
        for other in files_named(name, data or {}):
            found.named_by.setdefault(other, []).append(name)
    for name in names:
        users, suffix = ", ".join(found.named_by.get(name, ())), suffix_of(name)
        if suffix in own_kinds:
            found.scenarios.append(Entry(name, about=own_kinds[suffix], is_unsaved=Draft(workspace, name).is_unsaved))
        elif suffix == ".toml" and _is_scenario(tables[name], bool(users)):
            found.scenarios.append(_scenario(Draft(workspace, name), tables[name]))
        elif users:
            found.others.append(Entry(name, about=f"Used by {users}"))
        elif suffix in SUFFIXES:
            found.unused_sheets.append(name)
        elif suffix == ".toml":
            is_experiment = "study" in (tables[name] or {})
            about = "An experiment, for `sim study`" if is_experiment else "Not a scenario, and no scenario uses it"
            found.others.append(Entry(name, about=about))
    return found


def _is_usable(workspace: Workspace, name: str) -> bool:
    try:
        return workspace.path(name).is_file()
    except InputError:
        return False


def _data(draft: Draft) -> Data | None:
    try:
        return tomllib.loads(draft.text())
    except (ValueError, RecursionError):
        return None


def _is_scenario(data: Data | None, is_named: bool) -> bool:
    """A file that cannot be read is taken for one, so that it can be opened and mended."""
    if data is None:
        return True
    return "study" not in data and ("sides" in data or (not is_named and bool(data.keys() & {"game", INCLUDE})))


def _scenario(draft: Draft, data: Data | None) -> Entry:
    if data is None:
        return Entry(draft.name, about="It cannot be read. Edit shows why.", is_unsaved=draft.is_unsaved)
    game = str(data.get("game"))
    about = data.get("description") or (games.find(game).title if games.exists(game) else "")
    return Entry(draft.name, str(data.get("name", "")), str(about), draft.is_unsaved, game)
