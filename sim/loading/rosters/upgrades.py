"""The upgrades tab: each row is a variant of a unit, named after what it gets."""

from collections.abc import Iterator

from sim.engine.game import Data
from sim.errors import brief, shown
from sim.loading.additions import ADD
from sim.loading.rosters.book import Book, Tab
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.profiles import Profiles
from sim.loading.rosters.rolls import Rolls
from sim.loading.rosters.roster import Roster
from sim.loading.rosters.sheets import Position, is_blank
from sim.loading.rosters.upgrade import Upgrade
from sim.loading.rosters.upgrade_text import option_of
from sim.loading.rosters.weapon_text import mentions
from sim.loading.rosters.weapons_tab import WeaponsTab

_COLUMNS = ("option", "gives", "cost", "label")


def read_upgrades(book: Book, tab: Tab, listed: WeaponsTab, profiles: Profiles, roster: Roster) -> None:
    """An upgrade may name an earlier one as its unit, and so add to it."""
    option, gives, cost, label = (tab.columns.at((key,)) for key in _COLUMNS)
    for column, path in tab.columns.paths.items():
        if column != tab.columns.name and path[0] not in (*_COLUMNS, "notes", "faction"):
            remedy = "begin its heading with # if that is meant"
            book.doubt(tab.at(tab.sheet.header, column), f"an upgrade has no such column, so it is not read; {remedy}")
    rolls = Rolls(book)
    for row, base, option_row in _rows(book, tab, profiles, option, gives):
        texts, at = tab.texts[row], tab.at(row, gives)
        upgrade, names = None, list[str]()
        with book.reading(tab.at(option_row, option)):
            chosen = option_of(tab.texts[option_row][option])
            upgrade = Upgrade(book, listed, profiles, base, chosen, tab.at(row, option), rolls)
        with book.reading(at):
            names = [upgrade.give(mention, at) for mention in mentions(tab.lines(row, gives))] if upgrade else []
        if not (upgrade and names):
            continue
        name = book.vocabulary.unit(f"{base} ({texts.get(label) or ', '.join(names)})")
        if name in roster.rows:
            remedy = "to tell them apart, add a column Name, which is used in place of what an upgrade gives"
            book.errors[at] = f"{shown(name)} is already the unit of row {roster.rows[name].row_name}; {remedy}"
            continue
        unit = {"base": base} | upgrade.as_variant()
        with book.reading(tab.at(row, max(cost, 0))):
            unit |= _points(book, tab, row, cost, roster.cells, name)
        roster.units[name], roster.rows[name], roster.upgrades[name] = unit, tab.at(row, tab.columns.name), base
        roster.cells |= {("units", name, *path): cell for path, cell in upgrade.cells.items()}
        roster.empty_cells |= {("units", name, *path): cell for path, cell in upgrade.empty_cells.items()}
        profiles.add(name, unit)
        listed.common[name] = listed.common.get(base, {})


def _rows(book: Book, tab: Tab, profiles: Profiles, option: int, gives: int) -> Iterator[tuple[int, str, int]]:
    """Each upgrade's row, its unit and the row of its option. A blank unit or option is that of the row above."""
    column, unit, option_row = tab.columns.name, "", -1
    for row, texts in tab.texts.items():
        if row in tab.rows.after_breaks:
            unit, option_row = tab.rows.after_breaks[row], -1
        if column in texts and texts[column] != unit:
            unit, option_row = texts[column], -1
        option_row = row if option in texts else option_row
        if texts.keys() <= {column, option} and (option not in texts or _has_rows_below(tab, row, option)):
            continue  # a heading for the rows below
        base = unit and book.vocabulary.unit(unit)
        if not base:
            tab.add_error(row, column, "the upgrade names no unit")
        elif base not in profiles.units:
            tab.add_error(row, column, f"there is no unit called {shown(base)}{book.hint(base, profiles.units)}")
        elif option_row < 0:
            tab.add_error(row, option, "the upgrade needs an option: Replace one X, Replace all X or Upgrade all")
        elif gives not in texts:
            tab.add_error(row, gives, "the upgrade gives nothing; write a weapon, keywords or a change to a stat")
        else:
            yield row, base, option_row


def _has_rows_below(tab: Tab, row: int, option: int) -> bool:
    return row + 1 in tab.texts and option not in tab.texts[row + 1]


def _points(book: Book, tab: Tab, row: int, column: int, cells: dict[tuple[str, ...], Position], name: str) -> Data:
    """A blank is no price yet, and a dash is free. Points of None keep the base's from being inherited."""
    text = tab.texts[row].get(column, "")
    if column < 0 or is_blank(tab.sheet.cell(row, column)):
        cost = None
    else:
        cells["units", name, "points"] = tab.at(row, column)
        cost = 0 if text.casefold() in ("", "free") else book.value(tab, row, column, ("points",))
    if cost is not None and type(cost) not in (int, float):
        raise CellError(f"found {brief(text)}, but it must be one number: what the upgrade adds to the whole unit")
    return {"points": None if cost is None else {ADD: cost}}
