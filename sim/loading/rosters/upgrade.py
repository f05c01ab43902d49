"""What one upgrade changes in its unit."""

import re
from collections.abc import Iterable
from typing import Any

from sim.combat import keywords
from sim.combat.keywords import TAGS
from sim.engine.game import Data
from sim.errors import KeyPath, brief
from sim.loading.additions import ADD
from sim.loading.key_paths import Replacement, merged, table, value_at
from sim.loading.rosters import carriers
from sim.loading.rosters.book import RANGE, Book
from sim.loading.rosters.carriers import COUNT, LOST_BEFORE
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.name_matching import matching
from sim.loading.rosters.profiles import Profiles
from sim.loading.rosters.rolls import Rolls
from sim.loading.rosters.sheets import Position, first_few
from sim.loading.rosters.upgrade_text import ALL, Modifier, Option, effects_of, modifier_of, weapon_among
from sim.loading.rosters.weapon_text import Mention, keywords_of
from sim.loading.rosters.weapons_tab import WeaponsTab

_MORE_IS_BETTER = {"models": None, "wounds": 1, "move": 0, "attacks": 1, "damage": 1, RANGE: None}  # and the default


class Upgrade:
    def __init__(
        self,
        book: Book,
        listed: WeaponsTab,
        profiles: Profiles,
        base: str,
        option: Option,
        at: Position,
        rolls: Rolls,
    ) -> None:
        """Takes away what the option replaces."""
        self._book, self._listed, self._base, self._option, self._rolls = book, listed, base, option, rolls
        self._values: Data = {}
        self._modified_paths: set[KeyPath] = set()
        self.cells: dict[KeyPath, Position] = {}
        self.empty_cells: dict[KeyPath, Position] = {}
        self._unit = profiles.of(base)
        self._models = profiles.models(self._unit) or 1
        weapons = table(self._unit, "weapons")
        self._weapons = {name: table(weapons, name) for name in weapons}
        self._counts = {name: _carriers(weapon, self._models) for name, weapon in self._weapons.items()}
        self._named = self._copies_of(option.weapons) if option.weapons else []
        self._number = self._how_many()  # of weapons or models; None if the option does not say
        self._inherits: Data = {}  # what a new weapon takes over from the one that it replaces
        for copies in self._named if option.replaces else ():
            self._take_away(copies, self._number or 0, at)

    def give(self, mention: Mention, at: Position) -> str:
        """Returns what to call it in the variant's name."""
        is_known = self._listed.find(mention.name, self._base) or self._listed.find(mention.text, self._base)
        if is_known or matching(mention.name, self._weapons):
            return self._give_weapon(mention, at)
        if (effects := effects_of(self._book, mention, self._option.replaces)) is None:
            return self._give_weapon(mention, at)
        for text in effects:
            if inner := weapon_among(self._book, text) or self._listed_weapon(text):
                self._give_weapon(inner, at)
            else:
                self._give_effect(text, at)
        return mention.text if effects == [mention.text] else mention.name

    def _listed_weapon(self, text: str) -> Mention | None:
        return Mention(text, text, []) if self._listed.find(text, self._base) else None

    def as_variant(self) -> Data:
        """A change such as `+1 Defense` stays a change, so that it follows the base's value."""
        changes: Data = {}
        for *owner, key in self._modified_paths:
            if type(old := value_at(self._unit, (*owner, key))) in (int, float):
                _at(changes, owner)[key] = {ADD: round(_at(self._values, owner)[key] - old, 9)}
        return merged(self._values, changes)

    def _copies_of(self, text: str) -> list[list[str]]:
        """For each weapon that the option names, the unit's weapons of that name: `HMG` and `HMG #2`."""
        carried = [name for name, count in self._counts.items() if count]
        originals = list(dict.fromkeys(map(carriers.original, carried)))
        found = []
        for word in [text] if matching(text, originals) else re.split(r",? (?:and|&|\+) |, ", text):
            if len(names := matching(word, originals)) != 1:
                has = f"it has {first_few(list(map(brief, originals)), 16)}" if originals else "it has none"
                fault = "more than one weapon like" if names else "no weapon"
                raise CellError(f"{brief(self._base)} has {fault} {brief(word)}; {has}")
            found.append([name for name in carried if carriers.original(name) == names[0]])
        return found

    def _how_many(self) -> int | None:
        number, noun = self._option.number, self._option.weapons or "models"
        totals = {sum(self._counts[name] for name in copies) for copies in self._named} or {self._models}
        if number == ALL and len(totals) > 1:
            raise CellError(f"{brief(self._base)} has different numbers of {noun}; say how many are meant")
        if number == ALL or (number is None and totals == {1}):
            return min(totals)
        if number is None and self._option.replaces:
            raise CellError(f"{brief(self._base)} has {max(totals)} of {brief(noun)}; write Replace one or Replace all")
        if number and number > min(totals):
            raise CellError(f"the option is for {number} {noun}, but {brief(self._base)} has {min(totals)}")
        return number

    def _take_away(self, copies: list[str], number: int, at: Position) -> None:
        """The models that keep the old weapon are lost before those that get the new one.

        If all had it, all the others still do, whatever size `--set` gives the unit.
        """
        for name in reversed(copies):
            taken, weapon = min(number, self._counts[name]), self._weapons[name]
            if not taken:
                continue
            self._counts[name] -= taken
            number -= taken
            later = weapon.get(LOST_BEFORE, 0)
            if COUNT in weapon or not self._counts[name]:
                self._set(("weapons", name, COUNT), self._counts[name], at)
            if self._counts[name] and type(later) is int:
                self._set(("weapons", name, LOST_BEFORE), later + taken, at)
            kept = (LOST_BEFORE,) if self._counts[name] else (LOST_BEFORE, "group")
            self._inherits = {key: weapon[key] for key in kept if weapon.get(key)} | self._inherits

    def _give_weapon(self, mention: Mention, at: Position) -> str:
        weapon = self._listed.weapon(mention, self._base, at)
        written, own = weapon.number, [] if weapon.is_whole else matching(weapon.name, self._weapons)
        if own:
            weapon.name = own[0]
            weapon.values = carriers.uncounted(self._weapons[own[0]])
        elif not self._listed.complete(weapon, self._base):
            raise self._listed.unknown(weapon.name, self._base)
        number = self._number if written is None else written
        if number is None or (written is None and number > self._models):
            raise CellError(f"it is not clear how many of {brief(weapon.name)} the unit gets; write 1x or 2x before it")
        if number < (self._number or 0):
            self._book.doubt(at, f"this gives fewer weapons than the option is for, since {carriers.WHOLE_UNIT}")
        counts = carriers.spread(weapon.name, number, min(self._number or self._models, self._models))
        name = next(iter(matching(weapon.name, self._weapons, plurals=False)), weapon.name)
        names = carriers.copy_names(name, [each for each, count in self._counts.items() if count])
        for place, (name, count) in enumerate(zip(names, counts, strict=False)):
            values = carriers.as_copy(self._inherits | weapon.table(), place)
            values.pop(COUNT, None)
            values |= {COUNT: count} if count < self._models else {}
            self._values.setdefault("weapons", {})[name] = Replacement(values) if name in self._weapons else values
            self._counts[name] = count
            self.cells |= {("weapons", name): at} | {("weapons", name, key): its for key, its in weapon.cells.items()}
            self.empty_cells |= {("weapons", name, key): its for key, its in weapon.unset().items()}
        return weapon.name

    def _give_effect(self, text: str, at: Position) -> None:
        """A keyword stays text, for the expand step to read, unless only `roster.columns` knows its word."""
        if modifier := modifier_of(text):
            key, paths = self._key_and_owners(text, keywords.key_of(modifier.word))
            for path in paths:
                self._set((*path, key), self._modified(text, modifier, key, path), at)
                self._modified_paths.add((*path, key))
            return
        for keyword in keywords_of(text):
            key, paths = self._key_and_owners(text, keyword.key)
            for path in paths:
                if keyword.value is not True and key.casefold() != self._book.headings.glossary.key(keyword.key):
                    self._set((*path, key), keyword.value, at)
                else:
                    self._set(
                        (*path, TAGS), ", ".join(filter(None, (_at(self._values, path).get(TAGS), keyword.text))), at
                    )
                    self.cells[*path, key] = at

    def _key_and_owners(self, text: str, word: str) -> tuple[str, list[KeyPath]]:
        """An effect applies to the unit or to weapons, as the rules read it, but never to a part of either."""
        headings, carried = self._book.headings, [name for name in self._weapons if self._counts[name]]
        names = [] if self._option.replaces else [name for copies in self._named for name in copies]
        whole = min((sum(self._counts[name] for name in copies) for copies in self._named), default=0)
        if self._number is not None and self._number < (whole if names else self._models):
            fault = f"{brief(text)} can only apply to all of a unit, or all of its weapons of one name"
            raise CellError(f"{fault}, but the option is for {self._number}; make such a model a unit of its own")
        unit_key, weapon_key = headings.unit_key(word), headings.weapon_key(word)
        of_units, of_weapons = headings.owners(unit_key)[0], headings.owners(weapon_key)[1]
        if not (of_weapons if of_units != of_weapons else names):
            return unit_key, [()]
        if not names and (len(carried) != 1 or self._option.replaces):
            example = f"Upgrade all {carried[0] if carried else 'X'}"
            raise CellError(f"{brief(text)} is for a weapon, so the option must say which, as in {example}")
        return weapon_key, [("weapons", name) for name in names or carried]

    def _modified(self, text: str, modifier: Modifier, key: str, owner: KeyPath) -> Any:
        """A bonus improves a roll, so it lowers the number that is needed."""
        glossary, old = self._book.headings.glossary, self._weapons[owner[1]] if owner else self._unit
        default = glossary.default("weapon" if owner else "unit", key)
        usual = old.get(key, _MORE_IS_BETTER.get(key) if default is None else default)
        value: Any = _at(self._values, owner).get(key, usual)
        if type(value) not in (int, float):
            has = f"{brief(self._base)} has " + (f"no {key}" if value is None else f"{brief(value)} as its {key}")
            raise CellError(f"{brief(text)} needs a number to change, but {has}; write the new value")
        as_keyword = "".join(each.text for each in keywords_of(old.get(TAGS, "")) if glossary.key(each.key) == key)
        is_roll = self._rolls.is_roll(key, bool(owner))
        if key not in _MORE_IS_BETTER and (is_roll or re.search(r"[0-9]\+", as_keyword)):
            return value - modifier.change
        if key in _MORE_IS_BETTER or (value > 0 and (is_roll is False or (as_keyword and modifier.change > 0))):
            return value + modifier.change
        up, down = (f"{value + sign * modifier.change:g}" for sign in (1, -1))
        remedy = f"write the new value, as in {modifier.word}({up}), or write a roll as {value:g}+ in its column"
        raise CellError(f"{brief(text)} may make {value:g} into {up}, or if that is a roll into {down}; {remedy}")

    def _set(self, path: KeyPath, value: Any, at: Position) -> None:
        _at(self._values, path[:-1])[path[-1]], self.cells[path] = value, at


def _at(owner: Data, path: Iterable[str]) -> Data:
    for key in path:
        owner = owner.setdefault(key, {})
    return owner


def _carriers(weapon: Data, models: int) -> int:
    count, others = weapon.get(COUNT), weapon.get(LOST_BEFORE)
    return min(count, models) if type(count) is int else max(models - others, 0) if type(others) is int else models
