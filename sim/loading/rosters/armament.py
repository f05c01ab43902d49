"""A unit's weapons and keywords, from lists in cells, numbered columns, further rows and the weapons tab."""

import re
from collections import Counter
from collections.abc import Iterator

from sim.combat.keywords import TAGS, Keyword
from sim.engine.game import Data
from sim.errors import KeyPath, brief
from sim.loading.key_paths import Replacement, merged, table
from sim.loading.rosters import carriers
from sim.loading.rosters.book import RANGE, Book, Tab
from sim.loading.rosters.carriers import COUNT, LOST_BEFORE
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.headings import WEAPON, WEAPONS
from sim.loading.rosters.name_matching import matching
from sim.loading.rosters.roster import Roster
from sim.loading.rosters.sheets import Position, is_blank
from sim.loading.rosters.unit_rows import UnitRows
from sim.loading.rosters.weapon_columns import WeaponColumns
from sim.loading.rosters.weapon_text import Mention, Weapon, keywords_of, mentions
from sim.loading.rosters.weapons_tab import WeaponsTab, add_keywords, read_columns

_LOOKS_LIKE_VALUES = re.compile(r'[0-9] ?["+]|\bA[0-9]')


class Armament:
    """Of one unit. A unit that names no weapon leaves the weapons' columns to the game's `roster_paths`."""

    def __init__(
        self, book: Book, listed: WeaponsTab, columns: WeaponColumns, name: str, rows: UnitRows, inherited: Data
    ) -> None:
        self._book, self._listed, self._columns, self._name, self._inherited = book, listed, columns, name, inherited
        self._weapons: dict[str, Weapon] = {}
        self._tags: dict[Keyword, Position] = {}
        self._lists: dict[Position, str | None] = {}  # the cells that list all weapons, or all of one kind
        self._kept: Data = {}  # the base's weapons of a kind that is not listed, as the row's columns change them
        self._first_named: tuple[Position, str] | None = None
        tab = rows.tab
        if not tab.columns.all_at(WEAPON):  # a column such as BS also serves the weapons of variants and upgrades
            filled = (at for at in _without_tags(tab, columns.shared) if at in tab.texts[rows.row])
            common = {book.headings.weapon_key(tab.columns.paths[at][-1]): (tab, rows.row, at) for at in filled}
            listed.common[name] = listed.common.get(rows.base or "", {}) | common
        for row in (rows.row, *rows.further):
            found = [weapon for at in columns.names for weapon in self._read_cell(tab, row, at)]
            self._read_keywords(tab, row, found, is_first=row == rows.row)
            if row != rows.row and not found:
                self._refuse_values(tab, row, columns.shared)
        if not self._weapons and not self._lists:
            for mention in listed.of_unit(name):
                with book.reading(rows.at):
                    weapon = self._add(mention, rows.at, tab, rows.row, columns.shared)
                    self._first_named = self._first_named or (rows.at, weapon.name)
        for kept in inherited.keys() - self._dropped() - self._weapons.keys() if self._lists else ():
            weapon = Weapon(kept, rows.at)
            read_columns(book, weapon, tab, rows.row, _without_tags(tab, columns.shared))
            self._kept |= {kept: weapon.table()} if weapon.values else {}
        is_unarmed = tab.columns.all_at(WEAPONS) and not (tab.columns.all_at(WEAPON) or inherited or self._written())
        own = {at for each in columns.names.values() for at in each}
        read = columns.of_weapons() if self._weapons or self._lists or is_unarmed else own
        tables = {at for at in columns.names if tab.texts[rows.row].get(at, "").startswith("{")}
        self.columns_read = {*tab.columns.all_at((TAGS,)), *(own if tables and not self._weapons else read - tables)}

    def add_to(self, unit: Data, models: int | None, roster: Roster) -> None:
        """`unit` has the values of the other columns."""
        path = "units", self._name
        weapons = self._kept | self._tables(models, roster)
        for name, values in table(unit, "weapons").items():  # from columns such as `rifle.range`
            weapons[name] = type(weapons.get(name, {}))(weapons.get(name, {}) | values)
        weapons |= {name: {COUNT: 0} for name in self._dropped() if name not in weapons}
        if self._lists:
            roster.cells[*path, "weapons"] = min(self._lists)
        if weapons:
            unit["weapons"] = weapons
        if self._first_named and not self._lists:
            roster.weapon_cells[self._name] = self._first_named
        for keyword, at in self._tags.items():
            is_only_weapons = self._book.headings.owners_of(keyword) == (False, True) and len(weapons) == 1
            place = (*WEAPONS, *weapons) if is_only_weapons and not self._inherited else ()
            owner = weapons[place[1]] if place else unit
            owner[TAGS] = ", ".join(filter(None, (owner.get(TAGS), keyword.text)))
            for key in (TAGS, self._book.headings.glossary.key(keyword.key)):
                roster.cells.setdefault((*path, *place, key), at)

    def _dropped(self) -> list[str]:
        """The base's weapons that a list takes the place of."""
        kinds = self._lists.values()
        return [name for name in self._inherited if None in kinds or _kind(table(self._inherited, name)) in kinds]

    def _read_cell(self, tab: Tab, row: int, column: int) -> list[Weapon]:
        at, text, own = tab.at(row, column), tab.texts[row].get(column, ""), self._columns.names[column]
        if text.startswith("{"):
            return []
        kind = re.match("melee|ranged", tab.columns.texts[column].casefold())
        if tab.columns.paths[column] == WEAPONS and not is_blank(tab.sheet.cell(row, column)):
            self._lists[at] = kind and kind[0]
        found: list[Weapon] = []
        if not text:
            self._refuse_values(tab, row, own)
            return found
        with self._book.reading(at):
            for mention in mentions(tab.lines(row, column)):
                found.append(self._add(mention, at, tab, row, [*own, *self._columns.shared], kind and kind[0]))
            ranges = Counter(each.cells.get(RANGE, at) for each in found)
            if shared := [cell for cell, weapons in ranges.items() if weapons > 1 and cell != at]:
                remedy = "give each its own row or brackets, or if this is one name, put it in quotes"
                raise CellError(f"{brief(text)} names several weapons, but {shared[0]} has one range; {remedy}")
            if found and tab.columns.paths[column] == WEAPON and not self._first_named:
                self._first_named = at, found[0].name
        return found

    def _add(
        self, mention: Mention, at: Position, tab: Tab, row: int, columns: list[int], kind: str | None = None
    ) -> Weapon:
        columns = _without_tags(tab, columns)
        has_columns = any(at in tab.texts[row] for at in columns)
        weapon = self._listed.weapon(mention, self._name, at, has_columns)
        read_columns(self._book, weapon, tab, row, columns)
        if inherited := matching(weapon.name, self._inherited):
            weapon.name = inherited[0]
        if weapon.is_whole or not inherited or self._listed.is_own(weapon.name, self._name):
            has_profile = weapon.values.keys() & {RANGE, "attacks"}  # a column such as BS is for any weapon
            is_described = self._listed.complete(weapon, self._name, kind) or has_profile
            needs_values = at in self._lists or self._listed.exists or _LOOKS_LIKE_VALUES.search(mention.text)
            if needs_values and not is_described and weapon.name not in self._written():
                raise self._listed.unknown(weapon.name, self._name)
        if earlier := self._weapons.get(weapon.name):
            remedy = f"for two of them write 2x {weapon.name}, and for two profiles give each its own name"
            raise CellError(f"the unit already has {brief(weapon.name)}, in {earlier.at}; {remedy}")
        self._weapons[weapon.name] = weapon
        return weapon

    def _written(self) -> Data:
        """The weapons that the scenario's own `[units]` gives it."""
        return table(table(table(self._book.data, "units"), self._name), "weapons")

    def _refuse_values(self, tab: Tab, row: int, columns: list[int]) -> None:
        for at in _without_tags(tab, columns):
            if at in tab.texts[row] and at not in self._columns.also_of_units:
                tab.add_error(row, at, f"found {brief(tab.texts[row][at])}, but no weapon is named for it")

    def _read_keywords(self, tab: Tab, row: int, weapons: list[Weapon], is_first: bool) -> None:
        """A keyword goes to the unit or to the row's weapons as the rules read it, and otherwise as its column does.

        One that no rule names, in a unit's first row, is the unit's: it may be the Infantry of an Anti-Infantry.
        """
        for column in tab.columns.all_at((TAGS,)):
            if column not in tab.texts[row]:
                continue
            at, is_units = tab.at(row, column), column in self._columns.unit_tags
            cell = next((name for name, own in self._columns.names.items() if column in own), None)
            ours = [weapon for weapon in weapons if cell in (None, weapon.at.column)]
            with self._book.reading(at):
                for keyword in keywords_of(tab.lines(row, column)):
                    of_units, of_weapons = self._book.headings.owners_of(keyword)
                    is_weapons = of_weapons if of_units != of_weapons else not is_units
                    is_weapons &= of_weapons or not (is_first and cell is None)
                    if is_weapons and ours and not (is_units and (len(ours) > 1 or self._lists)):
                        for weapon in ours:
                            add_keywords(self._book, weapon, [keyword], at)
                    else:
                        self._tags.setdefault(keyword, at)

    def _tables(self, models: int | None, roster: Roster) -> Data:
        """Each weapon as a scenario would write it."""
        tables, numbered = dict[str, Data](), dict[str, Data]()
        for weapon in self._weapons.values():
            roster.weapon_names[self._name, weapon.name] = weapon.listed_at or weapon.at
            with self._book.reading(weapon.at):
                for name, values in self._copies(weapon, models):
                    tables[name] = values
                    _record_cells(roster, ("units", self._name, *WEAPONS, name), weapon)
                    if weapon.number is not None:
                        numbered[name] = {COUNT: models or 0} | merged(self._inherited, {name: values})[name]
        for name, others in carriers.order_of_loss(numbered, models or 0).items():
            tables[name].setdefault(LOST_BEFORE, others)
        if len(numbered) == len(tables) and carriers.leave_models_unarmed(numbered, models or 0):
            first = next(iter(self._weapons.values()))
            self._book.doubt(first.at, f"some of the unit's models have no weapon, since {carriers.WHOLE_UNIT}")
        return tables

    def _copies(self, weapon: Weapon, models: int | None) -> Iterator[tuple[str, Data]]:
        """A list or a number says anew how many carry a weapon, so an inherited one is copied without its count."""
        inherited, counts = table(self._inherited, weapon.name), list[int | None]([weapon.number])
        if weapon.number is not None and models:
            counts = [
                count if count < models else None for count in carriers.spread(weapon.name, weapon.number, models)
            ]
        is_recounted = inherited != carriers.uncounted(inherited) and (self._lists or weapon.number is not None)
        for place, (name, count) in enumerate(zip(carriers.copy_names(weapon.name), counts, strict=False)):
            is_copied = not weapon.is_whole and (place or is_recounted)
            values = (carriers.uncounted(inherited) if is_copied else {}) | weapon.table()
            values = carriers.as_copy(values, place) | ({} if count is None else {COUNT: count})
            yield name, Replacement(values) if name in self._inherited and (weapon.is_whole or is_copied) else values


def _without_tags(tab: Tab, columns: list[int]) -> list[int]:
    """A column of keywords is shared out one keyword at a time."""
    return [at for at in columns if tab.columns.paths[at] != (TAGS,)]


def _record_cells(roster: Roster, path: KeyPath, weapon: Weapon) -> None:
    if weapon.is_whole:
        roster.cells[path] = weapon.listed_at or weapon.at
    roster.cells |= {(*path, key): at for key, at in weapon.cells.items()}
    roster.empty_cells |= {(*path, key): at for key, at in weapon.unset().items()}


def _kind(weapon: Data) -> str:
    return "melee" if weapon.get(RANGE) == 0 else "ranged"
