"""Where things are: the columns of the tab `Units`, and the rows of the tab `Formula`."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sim.studies.price.formula.findings import FormulaUnit
from sim.studies.price.formula.keys import Key, part_noun
from sim.studies.price.formula.model import Factor, Formula
from sim.studies.price.formula.profiles import WEAPONS, Part, Profile

NAME, COST, FAIR, CHECK, OFFENCE, DEFENCE = "Unit", "Cost", "Measured", "Check", "Offence", "Defence"
MELEE, _ANY_RANGE, YES, NO = "melee", "any", "yes", "no"
UNTRIED, UNREADABLE = "beyond the values tried", "a number cannot be read"


class Column(NamedTuple):
    """`slot` counts a unit's weapons from 1, and is 0 for the unit itself."""

    slot: int
    name: str
    key: Key | None = None


class Layout:
    """The columns of the tab of units. It has room for one more weapon than any unit has."""

    def __init__(self, formula: Formula, units: Sequence[FormulaUnit]) -> None:
        self.formula, self.keys = formula, {key.name: key for key in formula.keys}
        self.noun = part_noun(formula.parts).capitalize()
        self.slots = range(1, max(len(unit.profile.parts) for unit in units) + 2) if formula.parts else range(0)
        self.range_key = next((key for key in formula.keys if key.is_range), None)
        self.columns = [Column(0, name) for name in (NAME, COST, FAIR, CHECK)]
        self.columns += (Column(0, key.name, key) for key in formula.keys if not key.of_parts)
        for slot in self.slots:
            self.columns += Column(slot, self.noun), Column(slot, "Number")
            self.columns += [self.range_column(slot)] * bool(formula.has_both_kinds and not self.range_key)
            self.columns += (Column(slot, key.name, key) for key in formula.keys if key.of_parts)
        self.columns += (Column(slot, "Value") for slot in self.slots)
        self.columns += [Column(0, OFFENCE), Column(0, DEFENCE)] * (formula.parts == WEAPONS)
        self.places = {column: at for at, column in enumerate(self.columns)}

    def range_column(self, slot: int) -> Column:
        return Column(slot, self.range_key.name, self.range_key) if self.range_key else Column(slot, "range")

    def typed(self, profile: Profile) -> Iterator[tuple[Column, Any]]:
        """The cells that describe a unit. A keyword that it lacks is left blank."""
        items: list[Profile | Part] = [profile, *profile.parts]
        for column in self.columns:
            if (key := column.key) and column.slot < len(items):
                value = key.value_in(items[column.slot])
                yield column, (YES if value else None) if key.kind == "flag" else as_typed(value)
        for slot, part in enumerate(profile.parts, 1):
            yield from ((Column(slot, self.noun), part.name), (Column(slot, "Number"), part.number))
            if self.formula.has_both_kinds and (part.is_melee or not self.range_key):
                yield self.range_column(slot), MELEE if part.is_melee else _ANY_RANGE


def as_typed(value: Any) -> Any:
    return "none" if value == "" else value


def row_of(formula: Formula, factor: Factor) -> int:
    return 2 + len(formula.weights) + formula.factors.index(factor)


def known_words(formula: Formula) -> list[tuple[str, str]]:
    return [(key.name, as_typed(word)) for key in formula.keys if key.kind == "choice" for word in key.levels]


def row_of_words(formula: Formula, key: Key) -> int:
    return 2 + [name for name, _ in known_words(formula)].index(key.name)
