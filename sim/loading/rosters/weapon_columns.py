"""Which of a tab's columns describe weapons, and which weapon each one describes."""

import bisect
from collections import Counter
from collections.abc import Iterable

from sim.combat.keywords import TAGS
from sim.loading.rosters.book import Book, Tab
from sim.loading.rosters.headings import NAME, WEAPON, WEAPONS
from sim.loading.rosters.unit_rows import UnitRows


class WeaponColumns:
    """A column belongs to the weapon with its number, or to the one on its left, or else to all of the row's."""

    def __init__(self, book: Book, tab: Tab, units: Iterable[UnitRows]) -> None:
        paths, numbers = tab.columns.paths, tab.columns.numbers
        self.names: dict[int, list[int]] = {at: [] for at in tab.columns.all_at(WEAPON, WEAPONS)}  # with their own
        self.shared: list[int] = []
        self.also_of_units: set[int] = set()
        self.unit_tags: list[int] = []

        names, varying = list(self.names), self._varying(tab, units)
        by_number = dict.fromkeys([1], min(names, default=0)) | {numbers[at]: at for at in names if at in numbers}
        keys, headings, has_repeats = (
            Counter(path[-1] for path in paths.values()),
            Counter(tab.columns.texts.values()),
            False,
        )
        for at, path in paths.items():
            if at in self.names or path == NAME or path[:-1] not in ((), WEAPON):
                continue
            of_units, of_weapons = (False, True) if path[:-1] else book.headings.owners(path[0])
            on_left = bisect.bisect(names, at) if len(names) > 1 else 0  # columns that name a weapon
            is_repeated = on_left > 0 and headings[tab.columns.texts[at]] > 1
            if not (of_weapons or ((at in varying or is_repeated) and (not of_units or path == ("notes",)))):
                self.unit_tags += [at] * (path == (TAGS,))
                continue
            has_repeats |= is_repeated
            if of_units and of_weapons:
                self.also_of_units.add(at)
            if at in numbers:
                self.names[by_number[numbers[at]]].append(at)
            elif on_left and (on_left < len(names) or keys[path[-1]] > 1 or has_repeats):
                self.names[names[on_left - 1]].append(at)
            else:
                self.shared.append(at)

    def _varying(self, tab: Tab, units: Iterable[UnitRows]) -> set[int]:
        """The columns in which a further weapon's row differs from its unit's first."""
        rows = ((tab.texts[unit.row], tab.texts[row]) for unit in units for row in unit.further)
        of_weapons = ((first, texts) for first, texts in rows if self.names.keys() & texts.keys())
        return {at for first, texts in of_weapons for at, text in texts.items() if text != first.get(at)}

    def of_weapons(self) -> set[int]:
        """The columns that say nothing of the unit itself."""
        own = (at for columns in self.names.values() for at in columns)
        return {*self.names, *own, *self.shared} - self.also_of_units
