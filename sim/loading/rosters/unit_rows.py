"""Which rows belong to each unit, and what it is called."""

import re
from collections import Counter
from typing import NamedTuple

from sim.combat.keywords import TAGS
from sim.errors import brief, shown
from sim.loading.key_paths import table
from sim.loading.rosters.book import Book, Tab
from sim.loading.rosters.headings import NAME, WEAPON, WEAPONS
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import Position

_NO_NAME = "the row has values, but no name"
_WITH_SIZE = re.compile(r"(?P<name>.*\S) ?\[(?P<models>[0-9]{1,3})\]")


class UnitRows(NamedTuple):
    tab: Tab
    row: int
    further: list[int]  # the rows below it that give more weapons or keywords
    base: str | None
    models: int | None = None  # from a name such as `Troopers [10]`

    @property
    def at(self) -> Position:
        return self.tab.at(self.row, self.tab.columns.name)


def rows_by_unit(book: Book) -> dict[str, UnitRows]:
    """Names are given the scenario's spelling, in the tabs' texts too."""
    units: dict[str, UnitRows] = {}
    for tab in book.tabs_of("units"):
        _name_units(book, tab, units)
    if book.file.is_extended and book.headings.has_weapons and not book.headings.glossary.default("unit", "models"):
        units = _with_sizes(book, units)
    for tab in book.tabs_of("units"):
        for key, spelt in (("base", book.vocabulary.unit), ("faction", book.vocabulary.faction)):
            column = tab.columns.at((key,))
            for texts in tab.texts.values():
                if column in texts:
                    texts[column] = spelt(texts[column])
    columns = {tab: tab.columns.at(("base",)) for tab in book.tabs}
    bases = {name: tab.texts[row].get(columns[tab], base) for name, (tab, row, _, base, _) in units.items()}
    return {name: rows._replace(base=bases[name]) for name, rows in units.items()}


def bases_first(units: dict[str, UnitRows], book: Book) -> list[str]:
    """The units' names. A loop of bases is left for the scenario's checks to report."""
    order, written = dict[str, None](), table(book.data, "units")
    for name in units:
        line, link = dict[str, None](), name
        while link and link not in order and link not in line:
            line[link] = None
            link = (link in units and units[link].base) or str(table(written, link).get("base") or "")
        order |= dict.fromkeys(reversed(line))
    return [name for name in order if name in units]


def _name_units(book: Book, tab: Tab, units: dict[str, UnitRows]) -> None:
    """A further column for the name, such as a size, goes in brackets. Under it, the first may be left blank."""
    column, parts = tab.columns.name, [at for at in tab.columns.all_at(NAME) if at != tab.columns.name]
    above, stem, first = "", "", ""  # the last unit; and the last text of the name column, with its unit
    for row, texts in tab.texts.items():
        if row in tab.rows.after_breaks:
            above, stem = (above if column in texts else ""), ""
        added = ", ".join(texts.pop(at) for at in parts if at in texts)
        written = texts.get(column, stem if added else "")
        name = written and book.vocabulary.unit(f"{written} ({added})" if added else written)
        if above and name in ("", above) and book.file.is_extended and book.headings.has_weapons:
            _add_further_row(book, above, units[above], row)
        elif not name:
            tab.add_error(row, column, _NO_NAME)
        elif name in units:
            advice = '; the two sheets could each be the roster, so hide the old one, or call the right one "units"'
            advice *= units[name].tab is not tab
            tab.add_error(row, column, f"{shown(name)} is already the unit of row {units[name].at.row_name}{advice}")
        else:
            units[name] = UnitRows(tab, row, [], None if column in texts else first)
            stem, first = (written, name) if column in texts else (stem, first)
            above = texts[column] = name


def _with_sizes(book: Book, units: dict[str, UnitRows]) -> dict[str, UnitRows]:
    """`Troopers [10]` is ten `Troopers`. It keeps its whole name if that tells it apart, or the scenario uses it."""
    found = {
        name: match
        for name, (tab, row, *_) in units.items()
        if (match := _WITH_SIZE.fullmatch(name)) and tab.columns.at(("models",)) not in tab.texts[row]
    }
    stems = Counter(plain_name(found[name]["name"] if name in found else name) for name in units)
    sized = {}
    for name, rows in units.items():
        if match := found.get(name):
            rows = rows._replace(models=int(match["models"]))
            if stems[plain_name(match["name"])] == 1:
                name = book.vocabulary.shortened(name, match["name"])
                rows.tab.texts[rows.row][rows.tab.columns.name] = name
        sized[name] = rows
    return sized


def _add_further_row(book: Book, name: str, unit: UnitRows, row: int) -> None:
    """It may repeat the unit's own values, as merged cells do, but not change them."""
    tab, texts, first = unit.tab, unit.tab.texts[row], unit.tab.texts[unit.row]
    paths = {at: tab.columns.paths[at] for at in texts if at != tab.columns.name and texts[at] != first.get(at)}
    own = [at for at, path in paths.items() if not _may_be_a_weapons(book, path)]
    if not own and any(path in (WEAPON, WEAPONS) or path[-1] == TAGS for path in paths.values()):
        unit.further.append(row)
        is_list = WEAPONS in paths.values()
        if tab.columns.at(("points",)) in texts and (is_list or tab.columns.name not in texts):
            doubt = "the row has a cost, but is read as further weapons of the unit above"
            book.doubt(tab.at(row, tab.columns.name), f"{doubt}; give it a name of its own, or clear its cost")
        return
    fault = f"{shown(name)} is already the unit of row {unit.at.row_name}" if tab.columns.name in texts else _NO_NAME
    if own and tab.columns.all_at(WEAPON, WEAPONS):
        found = f"{brief(texts[own[0]])} in {tab.at(row, own[0])}"
        fault += f"; it cannot be a further weapon of the unit above, since {found} is a value of a unit"
    tab.add_error(row, tab.columns.name, fault)


def _may_be_a_weapons(book: Book, path: tuple[str, ...]) -> bool:
    if len(path) > 1:
        return path[:-1] == WEAPON
    return path in (WEAPONS, ("notes",)) or book.headings.owners(path[0]) != (True, False)
