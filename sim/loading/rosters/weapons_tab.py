"""The weapons that a tab or a second file describes, and a mention of one in a unit's cell."""

import re
from collections.abc import Iterable

from sim.combat import keywords
from sim.combat.keywords import TAGS
from sim.errors import brief, shown
from sim.loading.rosters.book import RANGE, Book, Tab
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.columns import QUANTITY, UNIT
from sim.loading.rosters.headings import NAME, WEAPON, WEAPONS
from sim.loading.rosters.name_matching import plain_name, singular
from sim.loading.rosters.sheets import Position, is_blank
from sim.loading.rosters.weapon_text import Mention, Weapon, keywords_of, read_brackets

_ANY_UNIT = ""
_CALIBRE = re.compile(r"[0-9]+ (?!(?:mm|cm|in|inch|lb|pdr|pounder|cal|gauge)\b)[^\W\d]", re.IGNORECASE)


def read_columns(book: Book, weapon: Weapon, tab: Tab, row: int, columns: Iterable[int]) -> None:
    """The cells give the weapon what its brackets do not."""
    own = {key for key, at in weapon.cells.items() if at == weapon.at}
    for column in columns:
        at, key = tab.at(row, column), book.headings.weapon_key(tab.columns.paths[column][-1])
        if key in own:
            continue
        with book.reading(at):
            if column not in tab.texts[row]:
                if key != TAGS and (book.minds_blanks(key) or not is_blank(tab.sheet.cell(row, column))):
                    weapon.empty_cells[key] = at
            elif tab.columns.paths[column] == (*WEAPON, QUANTITY):
                weapon.number = _quantity(tab.texts[row][column])
            elif key == TAGS:
                add_keywords(book, weapon, keywords_of(tab.lines(row, column)), at)
            else:
                weapon.give(key, book.value(tab, row, column, (*WEAPONS, "", key)), at)


def _quantity(text: str) -> int:
    if not (number := re.fullmatch(r"[x\u00d7]?([0-9]{1,4})[x\u00d7]?", text)):
        raise CellError(f"found {brief(text)}, but it must be how many of the weapon the unit has")
    return int(number[1])


def add_keywords(book: Book, weapon: Weapon, found: Iterable[keywords.Keyword], at: Position) -> None:
    for keyword in found:
        if weapon.cells.get(key := book.headings.weapon_key(keyword.key)) != weapon.at:
            weapon.tags.append(keyword)
            weapon.cells.setdefault(key, at)
            weapon.cells.setdefault(TAGS, at)


class WeaponsTab:
    """With a `Unit` column, a row is for that unit alone, since one weapon may differ between units."""

    def __init__(self, book: Book, units: set[str]) -> None:
        self._book, self._tabs = book, book.tabs_of("weapons")
        self._by_unit: dict[str, dict[str, Weapon]] = {_ANY_UNIT: {}}  # and by plain name
        self._by_singular: dict[tuple[str, str], list[Weapon]] = {}
        self._has_ranges = any(path[-1] == RANGE for tab in book.tabs for path in tab.columns.paths.values())
        self.exists, self.is_used = bool(self._tabs), not self._tabs
        self.common: dict[str, dict[str, tuple[Tab, int, int]]] = {}  # by unit and key, the cell for all its weapons
        are_listed = any(tab.columns.all_at(WEAPON, WEAPONS) for tab in book.tabs_of("units"))
        for tab in self._tabs:
            self._read(tab, units, fills_down=not are_listed)

    def of_unit(self, unit: str) -> list[Mention]:
        return [Mention(each.name, each.name, []) for each in self._by_unit.get(unit, {}).values()]

    def is_own(self, name: str, unit: str) -> bool:
        return plain_name(name) in self._by_unit.get(unit, {})

    def find(self, name: str, unit: str) -> Weapon | None:
        """A plural finds its singular, and the other way round."""
        for owner in (unit, _ANY_UNIT):
            alike = self._by_singular.get((owner, singular(name)), [])
            if found := self._by_unit.get(owner, {}).get(plain_name(name), alike[0] if len(alike) == 1 else None):
                return found
        return None

    def weapon(self, mention: Mention, unit: str, at: Position, has_columns: bool = False) -> Weapon:
        """With the values of its brackets. A word in brackets may be part of the name: `Plasma Gun (overcharged)`."""
        name, brackets = mention.name, mention.brackets
        if brackets:
            longer, word = f"{name} ({brackets[0].strip()})", brackets[0].strip()
            is_word = re.fullmatch(r"[^\d,;]+", word) and not self._is_keyword(word) and word != "-"
            if self.find(longer, unit) or (is_word and (has_columns or brackets[1:]) and not self.find(name, unit)):
                name, brackets = longer, brackets[1:]
        listed = self.find(name, unit)
        if not listed and mention.text.startswith(name) and _CALIBRE.match(name):
            number, _, rest = name.partition(" ")
            remedy = f"write {number}x {rest} for so many, or {number}-{rest} for a name"
            raise CellError(f"the number of {brief(name)} may count weapons, or be part of the name; {remedy}")
        name = listed.name if listed else name
        weapon = Weapon(self._book.vocabulary.keys.get(plain_name(name), name), at, mention.number)
        weapon.is_whole = bool(brackets)
        read_brackets(self._book, weapon, brackets)
        return weapon

    def complete(self, weapon: Weapon, unit: str, kind: str | None = None) -> bool:
        """Give the weapon what it lacks. False if it has neither brackets nor a row of the tab.

        `kind` is "melee" or "ranged" if its column's heading says so.
        """
        listed = self.find(weapon.name, unit)
        has_only_brackets = weapon.is_whole and not listed
        if listed:
            self._copy(listed, weapon)
        for key, (tab, row, column) in self.common.get(unit, {}).items() if weapon.is_whole else ():
            if key not in weapon.cells:
                read_columns(self._book, weapon, tab, row, [column])
        has_usual_range = self._book.headings.glossary.default("weapon", RANGE) and kind != "melee"
        if RANGE not in weapon.cells and not has_usual_range:
            if kind == "ranged" and has_only_brackets:
                raise CellError(f'{brief(weapon.name)} is among the ranged weapons, but has no range such as 24"')
            if has_only_brackets or kind == "melee" or (self._has_ranges and RANGE not in weapon.empty_cells):
                weapon.give(RANGE, 0, weapon.at)
        return weapon.is_whole

    def _copy(self, listed: Weapon, weapon: Weapon) -> None:
        self.is_used = weapon.is_whole = True
        weapon.listed_at = listed.at
        for key, value in listed.values.items():
            if weapon.cells.get(key) != weapon.at and key not in weapon.cells.keys() - weapon.values.keys():
                weapon.give(key, value, listed.cells[key])
        weapon.tags += [each for each in listed.tags if self._book.headings.weapon_key(each.key) not in weapon.cells]
        weapon.number = listed.number if weapon.number is None else weapon.number
        weapon.cells = listed.cells | weapon.cells
        weapon.empty_cells = listed.empty_cells | weapon.empty_cells

    def unknown(self, name: str, unit: str) -> CellError:
        if not self._tabs:
            remedy = f'write them in brackets, as in {name} (24", A1), or list it on a tab called Weapons'
            return CellError(f"the weapon {brief(name)} has no values; {remedy}")
        names = (each.name for owner in (unit, _ANY_UNIT) for each in self._by_unit.get(owner, {}).values())
        where = self._tabs[0].sheet.label
        return CellError(f"there is no weapon {brief(name)} in {where}{self._book.hint(name, names)}")

    def _is_keyword(self, word: str) -> bool:
        key = self._book.headings.weapon_key(keywords.key_of(word))
        return any(self._book.headings.owners(key)) or key in ("melee", "any_range", "unlimited") or ":" in word

    def _read(self, tab: Tab, units: set[str], fills_down: bool) -> None:
        book, unit_column, unit = self._book, tab.columns.at(UNIT), _ANY_UNIT
        columns = [at for at, path in tab.columns.paths.items() if path not in (NAME, UNIT, ("faction",))]
        is_melee = tab.columns.at((RANGE,)) < 0 and "melee" in tab.sheet.label.casefold()
        for row, texts in tab.texts.items():
            if row in tab.rows.after_breaks:
                unit = next(iter({book.vocabulary.unit(tab.rows.after_breaks[row])} & units), _ANY_UNIT)
            if unit_column in texts:
                if (unit := book.vocabulary.unit(texts[unit_column])) not in units:
                    tab.add_error(row, unit_column, f"there is no unit called {shown(unit)}{book.hint(unit, units)}")
            elif not fills_down:
                unit = _ANY_UNIT
            if texts.keys() == {unit_column}:  # a heading for the rows below
                continue
            if tab.columns.name not in texts:
                tab.add_error(row, tab.columns.name, "the row has values, but no name")
                continue
            weapon = Weapon(re.sub("[\u2010-\u2014]", "-", texts[tab.columns.name]), tab.at(row, tab.columns.name))
            read_columns(book, weapon, tab, row, columns)
            if is_melee:
                weapon.give(RANGE, 0, weapon.at)
            earlier = self._by_unit.setdefault(unit, {}).setdefault(plain_name(weapon.name), weapon)
            if earlier is weapon:
                self._by_singular.setdefault((unit, singular(weapon.name)), []).append(weapon)
            elif (earlier.table(), earlier.number) != (weapon.table(), weapon.number):
                remedy = "give each its own name, or say whose it is in a column Unit"
                book.errors[weapon.at] = f"{brief(weapon.name)} is already the weapon of {earlier.at}; {remedy}"
