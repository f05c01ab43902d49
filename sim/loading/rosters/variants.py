"""Warnings about a variant's cells that may be misread, and about weapons whose names differ only in case."""

import re
from collections.abc import Iterator

from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.errors import KeyPath, brief
from sim.loading.key_paths import children, table, value_at
from sim.loading.rosters.cell_values import cell_text
from sim.loading.rosters.headings import heading_for
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.roster import Roster, with_cells
from sim.loading.rosters.sheets import Position, first_few

Messages = dict[Position, str]

WEAPONS = "weapons"
_SIGNED = re.compile(r"([-+\u2212\u2013]) ?[.,]?[0-9]")


def variant_warnings(roster: Roster, spec: Spec, written: Data, expanded: Data) -> Iterator[str]:
    """One for each kind of cell, or for each column. The two tables hold the units before and after they inherit."""
    kinds = (
        *_kept_weapons(roster, spec, written),
        _duplicate_weapons(roster, expanded),
        *_signed_numbers(roster, expanded),
    )
    for found in filter(None, kinds):
        yield with_cells(sorted(found), found[min(found)])


def _kept_weapons(roster: Roster, spec: Spec, written: Data) -> tuple[Messages, Messages]:
    """The column `weapon` adds to the base's weapons. Neither another name nor a dash takes one away."""
    added, dashes = Messages(), Messages()

    def weapons_of(name: str) -> Data:
        return table(spec.units[name].model_dump(include={WEAPONS}), WEAPONS)

    for name, (at, new) in roster.weapon_cells.items():
        if name not in spec.units or (base := spec.units[name].base) is None or new in weapons_of(base):
            continue
        weapons, own = weapons_of(name), table(written[name], WEAPONS)
        group = value_at(weapons, (new, "group")) if new else None
        kept = [
            weapon
            for weapon, values in weapons.items()
            if weapon not in own
            and value_at(values, ("count",)) != 0
            and (group is None or value_at(values, ("group",)) != group)
        ]
        if not kept:
            continue
        keeps = f"{brief(name)} keeps its base's {first_few(list(map(brief, kept)))}"
        remedy = f"to drop {brief(kept[0])}, put 0 in a column headed {heading_for((WEAPONS, kept[0], 'count'))}"
        if new:
            added[at] = f"{keeps}, and has {brief(new)} as well; {remedy}, or to keep it, the number that carry it"
        else:
            dashes[at] = f"a dash takes no weapon away, so {keeps}; {remedy}, or to keep it, leave this cell empty"
    return added, dashes


def _duplicate_weapons(roster: Roster, expanded: Data) -> Messages:
    """The heading `Sword.count` is read in lower case, so it misses a weapon that a cell calls `Sword`."""
    duplicates = Messages()
    for path, at in roster.cells.items():
        if len(path) != 5 or path[2] != WEAPONS:
            continue
        if "." in str(roster.cell(heading := at._replace(row=roster.sheet_of(at).header))):
            weapons = children(value_at(expanded, path[1:3]))
            if same := next((each for each in weapons if each != path[3] == plain_name(each)), None):
                remedy = f"if they are one weapon, write the heading as {heading_for((WEAPONS, same, path[4]))}"
                message = f"{brief(path[1])} has both {brief(same)} and {brief(path[3])}; {remedy}"
                duplicates.setdefault(heading, message)
    return duplicates


def _signed_numbers(roster: Roster, expanded: Data) -> Iterator[Messages]:
    """`+15` is 15, and not 15 more than the base. A column that has signs for other units too holds modifiers."""
    by_column, of_modifiers = dict[tuple[int, str], Messages](), set[tuple[int, str]]()
    for path, at in roster.cells.items():
        if path[1] in roster.upgrades or not isinstance(cell := roster.cell(at), str | int | float):
            continue
        text, column = cell_text(cell), (at.column, at.tab)
        if not (sign := _SIGNED.match(text)):
            continue
        if (base := value_at(expanded, (path[1], "base"))) is None:
            of_modifiers.add(column)
            continue
        value, its = _number(expanded, path[1:]), _number(expanded, (base, *path[2:]))
        if value is not None and its is not None and its > 0 and (sign[1] == "+" or base in roster.rows):
            read = f"{brief(text)} is read as {value:.15g}, and is not added to the {its:.15g} of {brief(base)}"
            by_column.setdefault(column, {})[at] = f"{read}; write the whole value, such as {its + value:.15g}"
    return (found for column, found in sorted(by_column.items()) if column not in of_modifiers)


def _number(units: Data, path: KeyPath) -> float | None:
    value = value_at(units, path)
    return value if type(value) in (int, float) else None
