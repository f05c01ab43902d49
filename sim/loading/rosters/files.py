"""Finding the file that a scenario's `roster` names, and reading it as a sheet."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine.game import Data
from sim.errors import InputError, brief, dotted, hint, shown
from sim.loading.files import Source, named_file, read_bytes
from sim.loading.rosters.csv_reader import read_csv
from sim.loading.rosters.sheets import MAX_BYTES, MAX_ROWS, Sheet, is_blank
from sim.loading.rosters.xlsx_reader import read_xlsx
from sim.loading.set_syntax import Override

PREFER_ROSTER = "prefer_roster"
ROSTER_KEYS = ("roster", PREFER_ROSTER)
"""The scenario's keys that say how its units are loaded. The game's models never see them."""

_LONG_FORM = ("file", "encoding")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class RosterFile(NamedTuple):
    source: Source
    name: str = ""  # as the scenario gives it
    encoding: str | None = None
    is_preferred: bool = False  # whether its cells take the place of values under [units]


def find_roster(scenario: Source, data: Data, overrides: Sequence[Override]) -> RosterFile | None:
    """A file that the scenario names is relative to the scenario, and one from `--set` to the working folder."""
    given, is_preferred = _long_form(data.get("roster")), data.get(PREFER_ROSTER, False)
    folder, where = scenario.file.parent, f"{scenario.label}: roster"
    for path, value in overrides:
        if path == (PREFER_ROSTER,):
            is_preferred = value
        elif path[0] in ROSTER_KEYS:
            where = f"{scenario.label}: --set {path[0]}"
            given = _long_form(value) if len(path) == 1 else given | {dotted(path[1:]): value}
            folder = Path() if path[1:] in ((), ("file",)) else folder
    if not isinstance(is_preferred, bool):
        found = f"found {brief(is_preferred)}, but it must be true or false"
        raise InputError(f"{scenario.label}: {PREFER_ROSTER}: {found}")
    if not given:
        return None
    if unknown := [key for key in given if key not in _LONG_FORM]:
        raise InputError(f"{where}.{unknown[0]}: unknown key; {hint(unknown[0], _LONG_FORM)}")
    name = _file_name(given.get("file"), where)
    file = named_file(folder, name)
    if not os.path.isfile(file):  # noqa: PTH113
        sheets = [other.name for other in folder.glob("*") if other.suffix.lower() in (".csv", ".xlsx")]
        advice = hint(file.name, sorted(sheets)) if sheets else "give the path of a .csv or .xlsx file"
        raise InputError(f"{where}: there is no file {shown(os.fspath(file))}; {advice}")
    return RosterFile(Source(os.fspath(file), file), name, _encoding(given.get("encoding"), where), is_preferred)


def _long_form(value: Any) -> Data:
    """`roster = "units.csv"` is short for `roster = { file = "units.csv" }`."""
    if isinstance(value, dict):
        return {"file": None} | value
    return {} if value is None else {"file": value}


def _file_name(value: Any, where: str) -> str:
    if not isinstance(value, str | os.PathLike) or not value or "\0" in os.fspath(value):
        found = "no file" if value is None else brief(value)
        raise InputError(f'{where}: found {found}, but it must be the name of a file, such as "units.xlsx"')
    return str(os.fspath(value)).replace("\\", "/")


def _encoding(value: Any, where: str) -> str | None:
    try:
        if value is not None:
            "name".encode(value)  # unlike `codecs.lookup`, it also refuses a codec that is not for text
    except (LookupError, TypeError, ValueError):
        wanted = 'the name of an encoding, such as "Windows-1250"'
        raise InputError(f"{where}.encoding: found {brief(value)}, but it must be {wanted}") from None
    return None if value is None else str(value)


def read_sheet(source: Source, encoding: str | None = None) -> Sheet:
    """The content decides which kind of file it is, since people rename them."""
    content, label = read_bytes(source, MAX_BYTES), source.label
    if content.startswith(_OLD_OFFICE):
        raise InputError(f"{label}: this is an .xls file, or has a password; save it as a plain .xlsx or as CSV")
    sheet = read_xlsx(content, label) if content.startswith(_ZIP) else read_csv(content, label, encoding)
    if sum(not all(map(is_blank, row)) for row in sheet.rows[sheet.header + 1 :]) > MAX_ROWS:
        raise InputError(f"{label}: there are more rows than the limit of {MAX_ROWS:,}")
    return sheet
