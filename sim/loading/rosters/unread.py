"""Warnings about the parts of a sheet that are not read as their designer may expect."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sim.errors import brief
from sim.loading.key_paths import is_collection
from sim.loading.rosters.book import Book, Tab
from sim.loading.rosters.columns import Columns
from sim.loading.rosters.sheets import first_few

_UPGRADES = ("upgrades",)
_MORE_THAN_A_NAME = re.compile(r"[(\[].*\d|[,;] |^\d+ ?x ")


def is_prose(text: str, kind: Any) -> bool:
    """Whether a cell that only names a table, as `Spears (A2)` does when it is read literally, says more."""
    return is_collection(kind) or bool(_MORE_THAN_A_NAME.search(text))


def warnings(book: Book, prose: Mapping[tuple[Tab, int], tuple[int, Any]], has_used_weapons: bool) -> Iterator[str]:
    """`prose` has the first such row of each column, and the type that its cell names."""
    for at, heading, key in book.skipped_numbers():
        yield f"cell {at}: {brief(heading)} begins with #, so its column is skipped; to have it read, call it {key}"
    for tab in book.tabs_of("units"):
        if (column := tab.columns.at(_UPGRADES)) >= 0 and book.file.is_extended and book.headings.is_idle(_UPGRADES):
            remedy = "give each a row on a tab with the columns Unit, Option, Gives and Cost"
            yield f"cell {tab.at(tab.sheet.header, column)}: a column of upgrades is not read; {remedy}"
    if not book.file.is_extended:
        yield from _other_headings(book, book.tabs[0])
    for (tab, column), (row, kind) in prose.items():
        fate = "is not read, nor is other text in its column" if is_collection(kind) else "is read only as a name"
        remedy = "give each value a column, such as Weapon, Range and Attacks, or rifle.range and rifle.attacks"
        if book.headings.has_weapons:
            remedy = f"to have it read as weapons, {book.file.how_to_extend}"
        yield f"cell {tab.at(row, column)}: {brief(tab.texts[row][column])} {fate}; {remedy}"
    if not has_used_weapons:
        remedy = "list each unit's weapons in a column Weapons, or give each weapon its unit in a column Unit"
        yield f"no unit has a weapon of {book.tabs_of('weapons')[0].sheet.label}; {remedy}"


def _other_headings(book: Book, tab: Tab) -> Iterator[str]:
    """A column called Cost may be a value of the designer's own, so the literal reading leaves it alone."""
    extended = Columns(tab.sheet, "units", book.headings, tab.text, lambda *_: None)
    changed = [at for at, path in extended.paths.items() if path != tab.columns.paths.get(at, path)]
    others = []
    for column in (at for at in changed if any(at in texts for texts in tab.texts.values())):
        at, heading = tab.at(tab.sheet.header, column), brief(tab.columns.texts[column])
        if extended.paths[column] == ("points",):
            remedy = f"if that is what it holds, call it points, or {book.file.how_to_extend}"
            yield f"cell {at}: {heading} is not read as the units' points; {remedy}"
        else:
            others.append(f"{heading} (cell {at}) as {'.'.join(extended.paths[column])}")
    if others:
        yield f"each heading is read as it stands; to have {first_few(others, 8)}, {book.file.how_to_extend}"
