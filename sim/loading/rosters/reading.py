"""From a roster's sheets to a scenario's units."""

from collections.abc import Collection, Sequence
from typing import Any

from sim.combat.keywords import TAGS
from sim.engine.game import Data, Game
from sim.errors import InputError, KeyPath, dotted, shown
from sim.loading.key_paths import is_collection, is_model, merged, table
from sim.loading.rosters import precedence, unread
from sim.loading.rosters.armament import Armament
from sim.loading.rosters.book import Book, Tab
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.csv_reader import encoding_warning
from sim.loading.rosters.empty_cells import read_dashes_as_melee
from sim.loading.rosters.files import RosterFile, SheetError
from sim.loading.rosters.headings import WEAPON
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.profiles import Profiles
from sim.loading.rosters.roster import Roster, error_with_causes, with_cells
from sim.loading.rosters.sheets import Position, is_blank
from sim.loading.rosters.unit_rows import bases_first, rows_by_unit
from sim.loading.rosters.upgrades import read_upgrades
from sim.loading.rosters.weapon_columns import WeaponColumns
from sim.loading.rosters.weapons_tab import WeaponsTab


def read_roster(file: RosterFile, game: Game[Any], written: Data) -> Roster:
    """`written` is the scenario file, whose spellings of names the roster adopts."""
    data, roster = merged(game.defaults(), written), None
    try:
        book = Book(file, game, data)
        if not book.file.is_extended and book.has_tags:  # which the literal reading never took
            book = Book(file._replace(is_extended=True), game, data)
        reader = _RosterReader(book, written)
        roster = reader.roster
        reader.read()
    except InputError as error:
        raise SheetError(str(error), roster) from None
    if file.is_preferred:
        precedence.prefer_sheet(roster)
    else:
        precedence.prefer_scenario(roster)
    read_dashes_as_melee(roster, game.spec, game.defaults())
    return roster


class _RosterReader:
    def __init__(self, book: Book, written: Data) -> None:
        self.book, self.rows = book, rows_by_unit(book)
        self.roster = roster = Roster(book.file, book.workbook, [tab.sheet for tab in book.tabs], written)
        roster.rows = {name: rows.at for name, rows in self.rows.items()}
        roster.errors, roster.unknown_headings = book.errors, book.unknown_headings()
        roster.sheet_warnings = book.warnings
        roster.row_warnings = [line for tab in book.tabs for line in tab.rows.warnings]
        for tab in book.tabs:
            roster.columns |= {(tab.sheet.label, path): column for column, path in tab.columns.paths.items()}
            if tab.sheet.guessed_encoding and not roster.encoding_warning:
                roster.encoding_warning = encoding_warning(tab.sheet, tab.columns.name, book.file.name)
        self.profiles = Profiles(table(book.data, "units"), book.headings.glossary, book.file.is_preferred)
        self.listed = WeaponsTab(book, {*self.rows, *self.profiles.units})
        self.weapon_columns = {
            tab: WeaponColumns(book, tab, (rows for rows in self.rows.values() if rows.tab is tab))
            for tab in book.tabs_of("units")
            if book.file.is_extended and book.headings.has_weapons
        }
        self.only_names: dict[tuple[Tab, int], tuple[int, Any]] = {}  # the first row of a column that has prose

    def read(self) -> None:
        book, roster = self.book, self.roster
        data, units = book.data | {"units": self.profiles.units}, dict[str, Any]()
        for name in bases_first(self.rows, book):  # a variant's columns may depend on its base
            units[name] = self._unit(name, data)
            self.profiles.add(name, units[name])
        roster.units = {name: units[name] for name in self.rows}
        for tab in book.tabs_of("upgrades"):
            read_upgrades(book, tab, self.listed, self.profiles, roster)
        self._refuse_upgrades_as_bases()
        if book.errors:
            errors = sorted(book.errors.items(), key=lambda error: (error[0].tab, error[0]))
            raise error_with_causes(roster, *roster.labelled([f"cell {at}: {message}" for at, message in errors]))
        doubts = [*filter(None, [roster.encoding_warning]), *roster.sheet_warnings, *roster.row_warnings]
        if not roster.rows:
            lines = [f"there are no units below the header in row {roster.sheet.header + 1}", *doubts]
            raise InputError("\n".join(roster.labelled(lines)))
        roster.warnings += unread.warnings(book, self.only_names, self.listed.is_used)
        roster.warnings += [*(with_cells(cells, message) for message, cells in book.doubts.items()), *doubts]
        if not any("models" in unit for unit in roster.units.values()):
            default = ", or put rules.defaults.unit.models = 1 at the top of the scenario" * book.headings.has_weapons
            roster.advice["models",] = f"give each unit its number in a column Models{default}"

    def _refuse_upgrades_as_bases(self) -> None:
        for rows in self.rows.values():
            if rows.base in self.roster.upgrades:
                remedy = "to add to it, name it as the unit of another upgrade"
                message = f"{shown(rows.base)} is an upgrade, so it cannot be a base; {remedy}"
                rows.tab.add_error(rows.row, rows.tab.columns.at(("base",)), message)

    def _unit(self, name: str, data: Data) -> Data:
        """`data` is the scenario with the units that have been read so far."""
        rows = self.rows[name]
        unit: Data = {"base": rows.base} if rows.base else {}
        if rows.models is not None:
            unit["models"], self.roster.cells["units", name, "models"] = rows.models, rows.at
        if not (columns := self.weapon_columns.get(rows.tab)):
            self._read_columns(name, unit, data, ())
            return unit
        own = table(table(self.book.data, "units"), name)
        base_name = (rows.base or own.get("base")) if self.book.file.is_preferred else own.get("base", rows.base)
        base = self.profiles.of(base_name)
        armament = Armament(self.book, self.listed, columns, name, rows, table(base, "weapons"))
        self._read_columns(name, unit, data, armament.columns_read)
        armament.add_to(unit, self.profiles.models(base | own | unit), self.roster)
        if self.book.file.is_preferred and columns.unit_tags:  # the cell holds all the keywords, even if it is empty
            for key in (key for key, value in own.items() if (value is True or key == TAGS) and key not in unit):
                self.roster.cells.setdefault(("units", name, key), rows.tab.at(rows.row, columns.unit_tags[0]))
        return unit

    def _read_columns(self, name: str, unit: Data, data: Data, skipped: Collection[int]) -> None:
        tab, row, _, base, _ = self.rows[name]
        texts, paths = {at: text for at, text in tab.texts[row].items() if at not in skipped}, tab.columns.paths
        empty = [at for at in self._empty_columns(name) if at not in skipped]
        cells = {paths[at]: "" for at in empty} | {paths[at]: text for at, text in texts.items()}
        routes = self.book.game.roster_paths(data, cells | ({("base",): base} if base else {}))
        for column in sorted(texts.keys() - {tab.columns.name}) + empty:
            at = tab.at(row, column)
            if paths[column] == WEAPON and WEAPON in routes and not is_blank(tab.sheet.cell(row, column)):
                self.roster.weapon_cells[name] = at, next((self._spelt(route)[-1] for route in routes[WEAPON]), None)
            for path in map(self._spelt, routes.get(paths[column], [paths[column]])):
                if column in texts:
                    with self.book.reading(at):
                        self._read_cell(name, unit, at, path, is_routed=paths[column] in routes)
                else:
                    self.roster.empty_cells["units", name, *path] = at

    def _read_cell(self, name: str, unit: Data, at: Position, path: KeyPath, is_routed: bool) -> None:
        tab, kind = self.rows[name].tab, self.book.kind(path)
        text = tab.texts[at.row][at.column]
        if is_routed and (is_model(kind) or is_collection(kind)) and not text.startswith("{"):
            if unread.is_prose(text, kind):
                self.only_names.setdefault((tab, at.column), (at.row, kind))
            _put(unit, path, {})
            return
        self.roster.cells["units", name, *path] = at
        if path == (TAGS,) and kind is None and self.book.headings.glossary.reads_tags:
            unit[TAGS] = ", ".join(filter(None, (unit.get(TAGS), tab.lines(at.row, at.column))))
        elif (value := self.book.value(tab, at.row, at.column, path)) is not None or self.rows[name].base:
            _put(unit, path, value)  # None keeps a base's value from being inherited

    def _empty_columns(self, name: str) -> list[int]:
        """The row's cells whose lack of a value can matter: dashes, core stats, and all that override `[units]`."""
        tab, row, *_ = self.rows[name]
        overrides = self.book.file.is_preferred and name in table(self.roster.scenario, "units")
        return [
            at
            for at, path in tab.columns.paths.items()
            if at not in tab.texts[row]
            and (overrides or self.book.minds_blanks(path[-1]) or not is_blank(tab.sheet.cell(row, at)))
        ]

    def _spelt(self, route: Sequence[str]) -> KeyPath:
        """A path within a unit, with names such as those of weapons as the scenario spells them."""
        path: KeyPath = ()
        for key in route:
            is_name = is_collection(self.book.kind(path))
            path = (*path, self.book.vocabulary.keys.get(plain_name(key), key) if is_name else key)
        return path


def _put(unit: Data, path: KeyPath, value: Any) -> None:
    *way, last = path
    for key in way:
        if not isinstance(unit := unit.setdefault(key, {}), dict):
            raise CellError(f"another cell of the row gives {dotted((key,))} whole")
    if isinstance(unit.get(last), dict) and isinstance(value, dict):
        unit[last] = merged(unit[last], value)
    elif unit.setdefault(last, value) != value:
        remedy = "to skip a column, begin its heading with #"
        raise CellError(f"another cell of the row also gives {dotted(path)}; {remedy}")
