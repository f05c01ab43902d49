"""The scenario's `roster` key: which files it names, and how they are to be read."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sim.engine.game import Data
from sim.errors import InputError, brief, dotted, hint, shown
from sim.loading.files import Source, named_file
from sim.loading.key_paths import table
from sim.loading.rosters.workbooks import SUFFIXES
from sim.loading.set_syntax import Override

if TYPE_CHECKING:
    from sim.loading.rosters.roster import Roster

T = TypeVar("T")

PREFER_ROSTER = "prefer_roster"
ROSTER_KEYS = ("roster", PREFER_ROSTER)
"""The scenario's keys that say how its units are loaded. The game's models never see them."""

FILE_KEYS = ("file", "weapons")
_LONG_FORM = ("file", "encoding", "columns", "weapons")


class RosterFile(NamedTuple):
    """A sheet is read literally, with each heading as a key, or in the extended way, as designers write it."""

    source: Source
    name: str = ""  # as the scenario gives it
    encoding: str | None = None
    is_preferred: bool = False  # whether its cells take the place of values under [units]
    is_extended: bool = False
    columns: Mapping[str, str] = {}
    weapons: Source | None = None

    @property
    def how_to_extend(self) -> str:
        return f"write roster = {shown({'file': self.name})}"


def find_roster(scenario: Source, data: Data, overrides: Sequence[Override], has_include: bool) -> RosterFile | None:
    """A file that the scenario names is relative to the scenario, and one from `--set` to the working folder."""
    written, is_preferred = data.get("roster"), data.get(PREFER_ROSTER, False)
    given, is_extended = _long_form(written), has_include or isinstance(written, dict)
    folders, where = dict.fromkeys(FILE_KEYS, scenario.file.parent), f"{scenario.label}: roster"
    for path, value in overrides:
        if path == (PREFER_ROSTER,):
            is_preferred = value
        elif path[0] in ROSTER_KEYS:
            where, changes = f"{scenario.label}: --set {path[0]}", _changes(path[1:], value)
            kept = {key: given[key] for key in given if path[1:] or (key in ("columns", "weapons") and changes)}
            if isinstance(changes.get("columns"), dict):
                changes["columns"] = table(kept, "columns") | changes["columns"]
            given, is_extended = kept | changes, is_extended or isinstance(value, dict) or len(path) > 1
            folders |= dict.fromkeys(changes.keys() & folders, Path())
    if not isinstance(is_preferred, bool):
        found = f"found {brief(is_preferred)}, but it must be true or false"
        raise InputError(f"{scenario.label}: {PREFER_ROSTER}: {found}")
    if unknown := [key for key in given if key not in _LONG_FORM]:
        raise InputError(f"{where}.{unknown[0]}: unknown key; {hint(unknown[0], _LONG_FORM)}")
    columns = _columns(given.get("columns", {}), where)
    if not given or (given.keys() == {"columns"} and has_include):  # a rule set's headings, for a sheet to come
        return None
    name, source = _file(given.get("file"), folders["file"], where)
    weapons = None if given.get("weapons") is None else _file(given["weapons"], folders["weapons"], f"{where}.weapons")
    encoding = _encoding(given.get("encoding"), where)
    return RosterFile(source, name, encoding, is_preferred, is_extended, columns, weapons and weapons[1])


class SheetError(InputError):
    """A fault that is found as a sheet is read, before its units are checked."""

    def __init__(self, message: str, roster: "Roster | None" = None) -> None:
        """`roster` is what could be read, if the header was found."""
        super().__init__(message)
        self.roster = roster


def either_reading(file: RosterFile | None, load: Callable[[RosterFile | None], T]) -> T:
    """A sheet that loads when it is read literally keeps that meaning. Any other gets the extended reading."""
    try:
        return load(file)
    except InputError as error:
        if file is None or file.is_extended:
            raise
        literal = error
    try:
        return load(file._replace(is_extended=True))
    except InputError as extended:
        raise _to_report(literal, extended) from None


def _to_report(literal: InputError, extended: InputError) -> InputError:
    """The literal reading's error if the other mends none of it, and both if the other stops too early to tell."""
    if set(str(literal).splitlines()) <= set(str(extended).splitlines()):
        return literal
    lacks_columns = isinstance(literal, SheetError) or "is missing" in str(literal)
    return InputError(f"{literal}\n{extended}") if isinstance(extended, SheetError) and not lacks_columns else extended


def _long_form(value: Any) -> Data:
    """`roster = "units.csv"` is short for `roster = { file = "units.csv" }`."""
    if isinstance(value, dict):
        return dict(value) or {"file": None}
    return {} if value is None else {"file": value}


def _changes(path: Sequence[str], value: Any) -> Data:
    """What `--set roster.PATH=VALUE` gives, in the long form."""
    if len(path) == 2 and path[0] == "columns":
        return {"columns": {path[1]: value}}
    return {dotted(tuple(path)): value} if path else _long_form(value)


def _file(value: Any, folder: Path, where: str) -> tuple[str, Source]:
    if not isinstance(value, str | os.PathLike) or not value or "\0" in os.fspath(value):
        found = "no file" if value is None else brief(value)
        raise InputError(f'{where}: found {found}, but it must be the name of a file, such as "units.xlsx"')
    name = str(os.fspath(value)).replace("\\", "/")
    file = named_file(folder, name)
    if not os.path.isfile(file):  # noqa: PTH113
        sheets = [other.name for other in folder.glob("*") if other.suffix.lower() in SUFFIXES]
        advice = hint(file.name, sorted(sheets)) if sheets else "give the path of a .csv, .xlsx, .ods or .xls file"
        raise InputError(f"{where}: there is no file {shown(os.fspath(file))}; {advice}")
    return name, Source(os.fspath(file), file)


def _columns(value: Any, where: str) -> dict[str, str]:
    if not isinstance(value, dict):
        raise InputError(f'{where}.columns: found {brief(value)}, but it must be a table, such as {{ W = "wounds" }}')
    for heading, key in value.items():
        if not isinstance(key, str):
            wanted = 'a key, such as "wounds" or "weapon.range", or "" to skip the column'
            found = f"{dotted(('columns', str(heading)))}: found {brief(key)}"
            raise InputError(f"{where}.{found}, but it must be {wanted}")
    return {str(heading): key.strip() for heading, key in value.items()}


def _encoding(value: Any, where: str) -> str | None:
    try:
        if value is not None:
            "name".encode(value)  # unlike `codecs.lookup`, it also refuses a codec that is not for text
    except (LookupError, TypeError, ValueError):
        wanted = 'the name of an encoding, such as "Windows-1250"'
        raise InputError(f"{where}.encoding: found {brief(value)}, but it must be {wanted}") from None
    return None if value is None else str(value)
