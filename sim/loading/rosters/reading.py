"""From a sheet to a scenario's units."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sim.engine.game import Data, Game
from sim.errors import InputError, KeyPath, brief, dotted, shown
from sim.loading.key_paths import is_collection, is_model, merged, table, type_at
from sim.loading.rosters import cell_values, precedence
from sim.loading.rosters.cell_values import CellError, CellParser, SpanError, cell_text
from sim.loading.rosters.columns import NAME, Columns
from sim.loading.rosters.csv_reader import encoding_warning
from sim.loading.rosters.empty_cells import RANGE, read_dashes_as_melee
from sim.loading.rosters.files import RosterFile, read_sheet
from sim.loading.rosters.name_matching import Vocabulary, plain_name
from sim.loading.rosters.roster import Roster, error_with_causes
from sim.loading.rosters.rows import UnitRows
from sim.loading.rosters.sheets import Position, cell_name, is_blank

_PRICES = (("cost",), ("price",), ("pts",), ("points_cost",))
_WEAPON = ("weapon",)
_MELEE = ("melee", "mêlée")
_MORE_THAN_A_NAME = re.compile(r"[(\[].*\d|[,;] |^\d+ ?x ")


def read_roster(file: RosterFile, game: Game[Any], written: Data) -> Roster:
    """`written` is the scenario file, whose spellings of names the roster adopts."""
    roster = _RosterReader(file, game, written).read()
    if file.is_preferred:
        precedence.prefer_sheet(roster)
    else:
        precedence.prefer_scenario(roster)
    read_dashes_as_melee(roster, game.spec, game.defaults())
    return roster


class _RosterReader:
    def __init__(self, file: RosterFile, game: Game[Any], written: Data) -> None:
        self.file, self.game, self.data = file, game, merged(game.defaults(), written)
        self.model: Any = game.spec
        self.sheet = sheet = read_sheet(file.source, file.encoding)
        self.vocabulary = Vocabulary(self.data)
        self.errors: dict[Position, str] = {}
        self.column_warnings: dict[int, str] = {}
        self.columns = Columns(sheet, self._text, self._add_error)
        rows = UnitRows(sheet, self.columns, self.vocabulary.units, self._text_below_header, self._add_error)
        self.texts = rows.texts
        self.roster = Roster(file, sheet, self.columns.name, written)
        self.roster.row_warnings = rows.warnings
        if sheet.guessed_encoding:
            self.roster.encoding_warning = encoding_warning(sheet, self.columns.name, file.name)

        by_column = {at: [texts[at] for texts in self.texts.values() if at in texts] for at in self.columns.paths}
        self.flag_columns = {at for at, texts in by_column.items() if all(map(cell_values.is_flag, texts))}
        self.number_columns = {at for at, texts in by_column.items() if _are_mostly_numbers(texts)}
        numeric = filter(self._may_be_a_number, self.columns.paths)
        cells = ((row, at) for at in numeric for row, texts in self.texts.items() if at in texts)
        typed = (self.texts[row][at] for row, at in cells if isinstance(sheet.rows[row][at], str))
        self.parser = CellParser(typed, sheet.separator == ",", game.lengths, self.vocabulary.words)

    def read(self) -> Roster:
        roster, header = self.roster, self.sheet.header
        for column, measure in self.columns.measures.items():
            try:
                self.parser.measured_in(measure, self._text(header, column))
            except CellError as error:
                self._add_error(header, column, str(error))
        self._name_units()
        own, so_far = table(self.data, "units"), dict(table(self.data, "units"))
        data, units = self.data | {"units": so_far}, dict[str, Any]()
        for name in self._bases_first():  # a variant's columns may depend on its base
            units[name] = self._unit(name, data)
            so_far |= merged({name: units[name]}, {name: own.get(name, {})})
        roster.units = {name: units[name] for name in roster.rows}
        if self.errors:
            lines = [f"cell {cell_name(*at)}: {message}" for at, message in sorted(self.errors.items())]
            raise error_with_causes(roster, *roster.labelled(lines))
        doubts = [*filter(None, [roster.encoding_warning]), *self.sheet.warnings, *roster.row_warnings]
        if not roster.rows:
            lines = [f"there are no units below the header in row {header + 1}", *doubts]
            raise InputError("\n".join(roster.labelled(lines)))
        roster.warnings += [*self._skipped_keys(), *self._unread_prices(), *self.column_warnings.values()]
        roster.warnings += doubts
        return roster

    def _kind(self, path: KeyPath) -> Any:
        """The type of a unit's key, or None if the game does not say."""
        return type_at(self.model, ("units", "", *path))

    def _may_be_a_number(self, column: int) -> bool:
        """A list such as 3,2 and a name such as 7.5 say nothing of the sheet's decimal mark."""
        kind = self._kind(path := self.columns.paths[column])
        return not (path == NAME or kind is str or is_collection(kind))

    def _skipped_keys(self) -> Iterator[str]:
        """People also write # for "number of"."""
        for column in sorted(self.columns.ignored):
            heading = str(self.sheet.rows[self.sheet.header][column]).strip()
            path = (plain_name(heading.lstrip("# ")).removeprefix("of_"),)
            if self._kind(path) in (int, float) and self.columns.at(path) < 0:
                found = f"cell {cell_name(self.sheet.header, column)}: {brief(heading)}"
                yield f"{found} begins with #, so its column is skipped; to have it read, call it {path[0]}"

    def _unread_prices(self) -> Iterator[str]:
        """A column called Cost may be a value of the designer's own, so it is not taken for the points."""
        for column, path in self.columns.paths.items():
            if path in _PRICES and self.columns.at(("points",)) < 0:
                found = f"cell {cell_name(self.sheet.header, column)}: {brief(self._text(self.sheet.header, column))}"
                yield f"{found} is not read as the units' points; if that is what it holds, call it points"

    def _add_error(self, row: int, column: int, message: str) -> None:
        self.errors.setdefault((row, column), message)

    def _text(self, row: int, column: int, is_needed: bool = True) -> str:
        try:
            return cell_text(self.sheet.rows[row][column])
        except CellError as error:
            if is_needed:
                self._add_error(row, column, str(error))
            return ""

    def _text_below_header(self, row: int, column: int) -> str:
        return self._text(row, column, is_needed=self.columns.paths.get(column) != ("notes",))

    def _name_units(self) -> None:
        rows, at = self.roster.rows, self.columns.name
        for row, texts in self.texts.items():
            if at not in texts:
                self._add_error(row, at, "the row has values, but no name")
                continue
            name = texts[at] = self.vocabulary.unit(texts[at])
            if rows.setdefault(name, row) != row:
                self._add_error(row, at, f"{shown(name)} is already the unit of row {rows[name] + 1}")
        for key, spelt in (("base", self.vocabulary.unit), ("faction", self.vocabulary.faction)):
            column = self.columns.at((key,))
            for texts in self.texts.values():
                if column in texts:
                    texts[column] = spelt(texts[column])

    def _bases_first(self) -> list[str]:
        """The units' names. A loop of bases is left for the scenario's checks to report."""
        rows, column, order = self.roster.rows, self.columns.at(("base",)), dict[str, None]()
        for name in rows:
            line = dict[str, None]()
            while name in rows and name not in order and name not in line:
                line[name] = None
                name = self.texts[rows[name]].get(column, "")
            order |= dict.fromkeys(reversed(line))
        return list(order)

    def _unit(self, name: str, data: Data) -> Data:
        """`data` is the scenario with the units that have been read so far."""
        row, unit = self.roster.rows[name], dict[str, Any]()
        texts, paths, empty = self.texts[row], self.columns.paths, self._empty_columns(name)
        cells = {paths[at]: text for at, text in texts.items()}
        routes = self.game.roster_paths(data, cells | {paths[at]: "" for at in empty})
        for at in sorted(texts.keys() - {self.columns.name}) + empty:
            if paths[at] == _WEAPON and _WEAPON in routes and not is_blank(self.sheet.cell(row, at)):
                weapon = next((self._spelt(route)[-1] for route in routes[_WEAPON]), None)
                self.roster.weapon_cells[name] = (row, at), weapon
            for route in routes.get(paths[at], [paths[at]]):
                path = self._spelt(route)
                kind = self._kind(path)
                if at not in texts:
                    self.roster.empty_cells["units", name, *path] = row, at
                    continue
                is_table = is_model(kind) or is_collection(kind)
                only_names = paths[at] in routes and is_table and not texts[at].startswith("{")
                try:
                    _put(unit, path, {} if only_names else self._value(row, at, kind))
                except SpanError as error:
                    self._add_error(row, at, f"{error}{self._advice_on_span(path, error)}")
                except CellError as error:
                    self._add_error(row, at, str(error))
                if only_names:
                    self._warn_of_prose(row, at, kind)
                else:
                    self.roster.cells["units", name, *path] = row, at
        return unit

    def _advice_on_span(self, path: KeyPath, span: SpanError) -> str:
        if span.is_ordered and path == ("limit",):
            return f"; write the most that an army may hold, {span.high}"
        if span.is_ordered and path[-1] == RANGE and self._kind((*path[:-1], "min_range")):
            return f"; write {span.high} here, and {span.low} in a column min_range"
        return ""

    def _empty_columns(self, name: str) -> list[int]:
        """The row's cells whose lack of a value can matter: dashes, ranges, and all that override `[units]`."""
        row = self.roster.rows[name]
        overrides = self.file.is_preferred and name in table(self.roster.scenario, "units")
        return [
            at
            for at, path in self.columns.paths.items()
            if at not in self.texts[row] and (overrides or path[-1] == RANGE or not is_blank(self.sheet.cell(row, at)))
        ]

    def _warn_of_prose(self, row: int, at: int, kind: Any) -> None:
        """A cell such as `Spears (A2)` gives no values."""
        text = self.texts[row][at]
        if at not in self.column_warnings and (is_collection(kind) or _MORE_THAN_A_NAME.search(text)):
            fate = "is not read, nor is other text in its column" if is_collection(kind) else "is read only as a name"
            remedy = "give each value a column, such as Weapon, Range and Attacks, or rifle.range and rifle.attacks"
            self.column_warnings[at] = f"cell {cell_name(row, at)}: {brief(text)} {fate}; {remedy}"

    def _spelt(self, route: Sequence[str]) -> KeyPath:
        """A path within a unit, with names such as those of weapons as the scenario spells them."""
        path: KeyPath = ()
        for key in route:
            path = (*path, self.vocabulary.keys.get(plain_name(key), key) if is_collection(self._kind(path)) else key)
        return path

    def _value(self, row: int, at: int, kind: Any) -> Any:
        """Where the game does not say what a key takes, the rest of the column does."""
        text, path = self.texts[row][at], self.columns.paths[at]
        if path in (("base",), ("faction",), ("notes",)):
            return text
        if path[-1] == RANGE and kind in (int, float) and text.casefold() in _MELEE:
            return 0
        value = self.parser.value(self.sheet.rows[row][at], bool if kind is None and at in self.flag_columns else kind)
        if kind is None and value == text and at in self.number_columns:
            remedy = "put it in quotes if it is meant"
            raise CellError(f"found {brief(text)}, but the rest of the column has numbers; {remedy}")
        return value


def _are_mostly_numbers(texts: Sequence[str]) -> bool:
    return 2 * sum(map(cell_values.is_number, texts)) >= len(texts)


def _put(unit: Data, path: KeyPath, value: Any) -> None:
    *way, last = path
    for key in way:
        if not isinstance(unit := unit.setdefault(key, {}), dict):
            raise CellError(f"another cell of the row gives {dotted((key,))} whole")
    if last in unit and not (isinstance(unit[last], dict) and isinstance(value, dict)):
        raise CellError(f"another cell of the row also gives {dotted(path)}")
    unit[last] = merged(unit[last], value) if last in unit else value
