"""Which of a roster's sheets hold its units, its weapons and its upgrades."""

import re
from dataclasses import replace
from typing import Literal, NamedTuple

from sim.errors import InputError, shown
from sim.loading.rosters.files import RosterFile
from sim.loading.rosters.headings import NAME, WEAPON, WEAPONS, Headings
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import (
    MAX_ROWS,
    NAME_COLUMNS,
    Sheet,
    find_header,
    first_few,
    is_blank,
    no_header_message,
    roster_header,
)
from sim.loading.rosters.workbooks import Workbook, read_workbook
from sim.words import listed

Role = Literal["units", "weapons", "upgrades"]

UPGRADE_COLUMNS = {"unit": "unit", "unit_name": "unit", "option": "option", "gives": "gives", "name": "label"}
_USUAL_TITLES = ("units", "roster")
_OF_WEAPONS = re.compile("weapon|wargear|armou?ry|equipment", re.IGNORECASE)


class Tabs(NamedTuple):
    read: list[tuple[Role, Sheet]]  # each with its header, and the units first
    warnings: list[str]


def find_tabs(workbook: Workbook, file: RosterFile, headings: Headings) -> Tabs:
    visible = [sheet for sheet in workbook.sheets if not sheet.is_hidden]
    read, others = (_extended if file.is_extended else _literal)(visible, file, headings)
    if file.weapons:
        read.append(("weapons", _second_file(file, headings)))
    warnings = []
    if others:
        titles = [shown(sheet.tab) for _, sheet in read if sheet.tab]
        only = f"the sheet {titles[0]} is" if len(titles) == 1 else f"the sheets {first_few(titles)} are"
        warnings.append(f"only {only} read, and not the rows of {first_few([shown(each.tab) for each in others])}")
        if any("upgrade" in plain_name(each.tab or "") for each in others) and file.is_extended:
            warnings[0] += "; a tab of upgrades needs the columns Unit, Option and Gives, in a game that has weapons"
        elif any(_role(each, headings) for each in others) and not file.is_extended:
            warnings[0] += f"; to have weapons and upgrades read, {file.how_to_extend}"
    if sum(not all(map(is_blank, row)) for _, sheet in read for row in sheet.rows[sheet.header + 1 :]) > MAX_ROWS:
        raise InputError(f"{file.source.label}: there are more rows than the limit of {MAX_ROWS:,}")
    if len(read) > 1:
        read = [(role, replace(sheet, label=sheet.label or sheet.tab or "")) for role, sheet in read]
    own = [f"{sheet.label}: " * bool(sheet.label) + line for _, sheet in read for line in sheet.warnings]
    return Tabs(read, warnings + own)


def _literal(sheets: list[Sheet], file: RosterFile, headings: Headings) -> tuple[list[tuple[Role, Sheet]], list[Sheet]]:
    """The one sheet of units, and the others that look like a part of the roster."""
    found = _with_headers(sheets, set(NAME_COLUMNS), file.source.label)
    units = _by_title(found) or found
    if len(units) > 1:
        raise _undecided(units, file)
    titles = {sheet.tab for sheet in found}
    others = [each for each in sheets if each.tab != units[0].tab and (each.tab in titles or _role(each, headings))]
    return [("units", units[0])], others


def _extended(
    sheets: list[Sheet], file: RosterFile, headings: Headings
) -> tuple[list[tuple[Role, Sheet]], list[Sheet]]:
    """Unless one tab is called Units, all that share most of the widest one's headings hold units."""
    parts = [part for sheet in sheets if len(sheets) > 1 and (part := _role(sheet, headings))]
    rest = [sheet for sheet in sheets if all(sheet.tab != other.tab for _, other in parts)]
    found = _with_headers(rest, headings.words_for(NAME), file.source.label)
    widest = max(map(_words, found), key=len)
    units = _by_title(found) or [sheet for sheet in found if 2 * len(_words(sheet) & widest) > len(widest)]
    if len(_by_title(found)) > 1:
        raise _undecided(units, file)
    read: list[tuple[Role, Sheet]] = [("units", sheet) for sheet in units]
    titles = {sheet.tab for sheet in units}
    return read + parts, [sheet for sheet in found if sheet.tab not in titles]


def _role(sheet: Sheet, headings: Headings) -> tuple[Role, Sheet] | None:
    """The sheet with its header, if it holds weapons or upgrades. "Heavy Weapons" may be a tab of units."""
    header = find_header(sheet.rows, headings.words_for(NAME, WEAPON, WEAPONS))
    if header is None or not headings.has_weapons or _by_title([sheet]):
        return None
    words = _words(sheet := replace(sheet, header=header))
    if {"option", "gives"} <= words and words & {"unit", "unit_name"}:
        return "upgrades", sheet
    paths = {headings.meaning(word) for word in words if word}
    keys = (path[0] for path in paths - {("points",), ("faction",), ("limit",), ("notes",), WEAPONS} if len(path) == 1)
    if ("models",) in paths or sum(headings.owners(key) == (True, False) for key in keys) > 1:
        return None
    is_named = words & headings.words_for(WEAPON, WEAPONS) or "name" in words
    has_units = words & headings.words_for(NAME)
    return ("weapons", sheet) if is_named and (_OF_WEAPONS.search(sheet.tab or "") or not has_units) else None


def _second_file(file: RosterFile, headings: Headings) -> Sheet:
    """The sheet of `roster.weapons`."""
    assert file.weapons
    names, label = {"name", *headings.words_for(WEAPON, WEAPONS)}, file.weapons.label
    workbook = read_workbook(file.weapons, roster_header(names), file.encoding)
    sheets = [sheet for sheet in workbook.sheets if not sheet.is_hidden]
    found = _with_headers(sheets, names, label)
    found = [sheet for sheet in found if _OF_WEAPONS.search(sheet.tab or "")] or found
    if len(found) > 1:
        titles = listed([shown(sheet.tab) for sheet in found])
        raise InputError(f'{label}: the sheets {titles} could each hold the weapons; call only one "weapons"')
    return replace(found[0], tab=None, label=f"[{file.weapons.file.name}]")


def _with_headers(sheets: list[Sheet], names: set[str], label: str) -> list[Sheet]:
    found = [replace(sheet, header=row) for sheet in sheets if (row := find_header(sheet.rows, names)) is not None]
    if not found:
        raise InputError(f"{label}: {no_header_message(sheet.rows for sheet in sheets)}")
    return found


def _by_title(sheets: list[Sheet]) -> list[Sheet]:
    return [sheet for sheet in sheets if plain_name(sheet.tab or "") in _USUAL_TITLES]


def _words(sheet: Sheet) -> set[str]:
    return {plain_name(str(cell)) for cell in sheet.rows[sheet.header] if not is_blank(cell)}


def _undecided(sheets: list[Sheet], file: RosterFile) -> InputError:
    titles = listed([shown(sheet.tab) for sheet in sheets])
    return InputError(f'{file.source.label}: the sheets {titles} could each be the roster; call the right one "units"')
