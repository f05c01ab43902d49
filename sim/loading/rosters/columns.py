"""The columns of a sheet, each with the path that its heading stands for."""

import re
from collections.abc import Callable

from sim.errors import KeyPath, brief
from sim.loading.rosters.cell_values import measure_named
from sim.loading.rosters.headings import NAME, SKIPPED, WEAPON, WEAPONS, Headings, path_of
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import NAME_COLUMNS, Sheet, is_blank
from sim.loading.rosters.tabs import UPGRADE_COLUMNS, Role

NEW_POINTS = "new_points"
"""The column that `sim price` adds. It is for the designer to copy from, and is not read."""

QUANTITY = "qty"
UNIT: KeyPath = ("unit",)
_NUMBERED = re.compile(r"(?i)(?:weapon|w)[ _]?(?P<first>\d+)[ _.:-]+(?P<key>.+)|(?P<stem>.*?\D)[ _#]*(?P<last>\d+)")


class Columns:
    def __init__(
        self,
        sheet: Sheet,
        role: Role,
        headings: Headings | None,
        text: Callable[[int, int], str],
        add_error: Callable[[int, int, str], None],
    ) -> None:
        """Without `headings`, each is read as it stands."""
        self.role = role
        self.texts: dict[int, str] = {}  # the headings, without their measures
        self.measures: dict[int, str] = {}  # from headings such as "Range (cm)"
        self.numbers: dict[int, int] = {}  # from headings such as "Weapon 2" and "Range 2"
        self.ignored: set[int] = set()
        for column, cell in enumerate(sheet.rows[sheet.header]):
            if is_blank(cell):
                continue
            is_comment = str(cell).strip().startswith("#") and not (headings and headings.is_stated(str(cell)))
            if is_comment or plain_name(str(cell)) == NEW_POINTS:
                self.ignored.add(column)
                continue
            heading = text(sheet.header, column)
            if (note := re.fullmatch(r"(.+?) ?[(\[](.+)[)\]]", heading)) and (measure := measure_named(note[2])):
                heading, self.measures[column] = note[1], measure
            self.texts[column] = heading
        self.paths = {column: path_of(heading) for column, heading in self.texts.items()}
        as_written = dict(self.paths)
        if headings:
            self._translate(role, headings)
        first = dict[KeyPath, int]()
        for column, path in self.paths.items():
            earlier = first.setdefault(as_written[column], column)
            if earlier != column and not (headings and role == "units" and self._is_one_for_each(path, headings)):
                heading = f"{brief(self.texts[column])} is already the heading in {sheet.at(sheet.header, earlier)}"
                add_error(sheet.header, column, heading)
        self.name = self._name_column(role, as_written)
        self.paths[self.name] = NAME

    def at(self, path: KeyPath) -> int:
        """-1 if there is no such column."""
        return next((column for column, its in self.paths.items() if its == path), -1)

    def all_at(self, *paths: KeyPath) -> list[int]:
        return [column for column, its in self.paths.items() if its in paths]

    def _name_column(self, role: Role, as_written: dict[int, KeyPath]) -> int:
        if role == "units":
            own = (at for key in (*NAME_COLUMNS, "unit_name") for at, path in as_written.items() if path == (key,))
            return [*(at for at in own if self.paths.get(at) in (NAME, UNIT)), *self.all_at(NAME), *self.paths][0]
        wanted = self.all_at(UNIT) if role == "upgrades" else self.all_at(WEAPON, WEAPONS)
        return [*wanted, *self.all_at(NAME), *self.paths][0]

    def _translate(self, role: Role, headings: Headings) -> None:
        others = {path for column, path in self.paths.items() if not headings.is_stated(self.texts[column])}
        for column, heading in self.texts.items():
            path, word = headings.meaning(heading, others), plain_name(heading)
            if role == "upgrades":
                path = (UPGRADE_COLUMNS.get(word) or ("cost" if path == ("points",) else word),)
            elif role == "weapons" and word != "name" and word in headings.words_for(NAME):
                path = UNIT
            elif role == "weapons" and path not in (SKIPPED, NAME, WEAPON, WEAPONS):
                path = (path[1] if len(path) == 2 and path[:1] == WEAPON else headings.weapon_key(word),)
            self.paths[column] = path
            if path == SKIPPED:
                self.ignored.add(column)
                del self.paths[column]
        if role == "units" and headings.has_weapons:
            self._read_numbers(headings)
        for column, path in self.paths.items():  # elsewhere it may be a number of models, or of units
            is_beside = WEAPON in (self.paths.get(column - 1), self.paths.get(column + 1))
            if path in (("qty",), ("quantity",)) and is_beside and not any(headings.owners(path[0])):
                self.paths[column] = (*WEAPON, QUANTITY)

    def _read_numbers(self, headings: Headings) -> None:
        """`Range 2` is a key of the second weapon, if there is a column `Weapon 2`."""
        found = {}
        for column, path in self.paths.items():
            match = _NUMBERED.fullmatch(self.texts[column])
            if match and not (headings.is_stated(match[0]) or any(headings.owners(path[0]))):
                stem = plain_name(match["key"] or match["stem"])
                found[column] = int((match["first"] or match["last"])[:9]), "weapon" if stem == "name" else stem
        names = headings.words_for(WEAPON, WEAPONS)
        numbers = {number for number, stem in found.values() if stem in names} | {1} & {len(self.all_at(WEAPON))}
        for column, (number, stem) in found.items():
            if number in numbers:
                self.numbers[column] = number
                self.paths[column] = WEAPON if stem in names else (*WEAPON, headings.weapon_key(stem))

    def _is_one_for_each(self, path: KeyPath, headings: Headings) -> bool:
        """Whether the heading may come again for each of several weapons."""
        return len(self.all_at(WEAPON, WEAPONS)) > 1 and not (len(path) == 1 and headings.owners(path[0]) == (1, 0))
