"""From a sheet to a scenario's units, remembering which cell each value came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.engine.game import Data, Game
from sim.errors import InputError, KeyPath, brief, dotted, shown
from sim.loading.expansion import merged, table
from sim.loading.paths import is_collection, is_model, type_at, value_at
from sim.loading.rosters import values
from sim.loading.rosters.code_pages import plain_name
from sim.loading.rosters.columns import NAME, Columns, Vocabulary
from sim.loading.rosters.sheets import Sheet, cell_name, is_blank, read_sheet
from sim.loading.rosters.values import CellError, Reader, tidy
from sim.loading.sources import Source

_MOST_ERRORS = 50
_TOTALS = (
    "total",
    "totals",
    "subtotal",
    "grand_total",
    "sum",
    "average",
    "summe",
    "gesamt",
    "celkem",
    "součet",
    "razem",
    "suma",
    "итого",
    "всего",
    "сумма",
)
_PRICES = (("cost",), ("price",), ("pts",), ("points_cost",))


@dataclass
class Roster:
    source: Source
    sheet: Sheet
    name_column: int
    scenario: Data  # the file that names it, whose own values take the place of the sheet's
    units: Data = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)  # by unit
    cells: dict[KeyPath, str] = field(default_factory=dict)  # by the path of a value in the scenario
    warnings: list[str] = field(default_factory=list)

    def place_of(self, path: KeyPath) -> str | None:
        """The cell that a problem lies in; or for what a unit lacks, its row."""
        if len(path) > 2 and value_at(self.scenario, path) is not None:
            return None
        for depth in range(len(path), 2, -1):
            if path[:depth] in self.cells:
                return f"{self.source.label}: cell {self.cells[path[:depth]]}"
        if len(path) > 1 and path[0] == "units" and path[1] in self.rows:
            return f"{self.source.label}: row {self.rows[path[1]] + 1}"
        return None


def read_roster(source: Source, game: Game[Any], written: Data) -> Roster:
    """`written` is the scenario file, whose spellings of names the roster adopts."""
    vocabulary = Vocabulary(merged(game.defaults(), written))
    sheet = read_sheet(source, vocabulary.units.keys() | vocabulary.words.keys())
    return _Reading(source, sheet, game, written, vocabulary).roster()


class _Reading:
    def __init__(self, source: Source, sheet: Sheet, game: Game[Any], written: Data, vocabulary: Vocabulary) -> None:
        self.sheet, self.game, self.data, self.vocabulary = sheet, game, merged(game.defaults(), written), vocabulary
        self.model: Any = game.spec
        self.errors: dict[tuple[int, int], str] = {}
        self.columns = Columns(sheet, self._text, self._complain)
        self.result = Roster(source, sheet, self.columns.name, written)
        self.rows = dict(self._filled_rows())
        typed = (
            text
            for row, texts in self.rows.items()
            for at, text in texts.items()
            if isinstance(sheet.rows[row][at], str) and self._may_be_a_number(at)
        )
        self.reader = Reader(typed, sheet.separator == ",", game.lengths, vocabulary.words)

    def roster(self) -> Roster:
        for column, measure in self.columns.measures.items():
            try:
                self.reader.measured_in(measure, self._text(self.sheet.header, column))
            except CellError as error:
                self._complain(self.sheet.header, column, str(error))
        self.result.warnings += [*self._skipped_keys(), *self._unread_prices()]
        self._name_units()
        for name in sorted(self.result.rows, key=self._ancestors):  # a variant's columns may depend on its base
            self.result.units[name] = self._unit(name)
        self.result.units = {name: self.result.units[name] for name in self.result.rows}
        label = self.result.source.label
        if self.errors:
            lines = [f"{label}: cell {cell_name(*place)}: {message}" for place, message in sorted(self.errors.items())]
            more = [f"{label}: and {len(lines) - _MOST_ERRORS:,} more cells"] * (len(lines) > _MOST_ERRORS)
            raise InputError("\n".join([*lines[:_MOST_ERRORS], *more]))
        if not self.result.rows:
            raise InputError(f"{label}: there are no units below the header in row {self.sheet.header + 1}")
        return self.result

    def _kind(self, path: KeyPath) -> Any:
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

    def _complain(self, row: int, column: int, message: str) -> None:
        self.errors.setdefault((row, column), message)

    def _text(self, row: int, column: int, matters: bool = True) -> str:
        readings = {page: str(rows[row][column]).strip() for page, rows in self.sheet.rivals.items()}
        if matters and len(set(readings.values())) > 1:
            choices = " or ".join(f"{brief(text)} ({page})" for page, text in readings.items())
            remedy = "save the file as CSV UTF-8 or .xlsx, or name such a unit in the scenario"
            self._complain(row, column, f"this may be {choices}; {remedy}")
        try:
            return tidy(self.sheet.rows[row][column])
        except CellError as error:
            if matters:
                self._complain(row, column, str(error))
            return ""

    def _filled_rows(self) -> Iterator[tuple[int, dict[int, str]]]:
        """The text of each cell that counts, by row and column."""
        sheet, columns = self.sheet, self.columns
        header = sheet.rows[sheet.header]
        below = [row for row in range(sheet.header + 1, len(sheet.rows)) if sheet.rows[row] != header]
        width = max(
            len(header), min((len(sheet.rows[r]) for r in below if not all(map(is_blank, sheet.rows[r]))), default=0)
        )
        for row in below:
            filled = [at for at, cell in enumerate(sheet.rows[row]) if not is_blank(cell) and at not in columns.ignored]
            if filled and isinstance(first := sheet.rows[row][filled[0]], str) and first.lstrip().startswith("#"):
                continue
            if filled and len(sheet.rows[row]) > width:
                cause = f"is there a {shown(sheet.separator)} in a cell without quotes?"
                self._complain(row, width, f"the row has more cells than the header; {cause}")
                continue
            texts = {at: self._text(row, at, columns.paths.get(at) != ("notes",)) for at in filled}
            texts = {at: text for at, text in texts.items() if not values.is_nothing(text)}
            if remark := self._why_no_unit(row, texts):
                self.result.warnings.append(remark)
                continue
            for at in texts.keys() - columns.paths.keys():
                self._complain(
                    row, at, f"found {brief(texts.pop(at))}, but the column has no heading in row {sheet.header + 1}"
                )
            if texts:
                yield row, texts

    def _why_no_unit(self, row: int, texts: Mapping[int, str]) -> str | None:
        """A heading or a total is passed over, unless the scenario has a unit of that name."""
        at = self.columns.name if self.columns.name in texts else 0
        if at not in texts or plain_name(texts[at]) in self.vocabulary.units:
            return None
        found = f"cell {cell_name(row, at)}: {brief(texts[at])}"
        if plain_name(texts[at].rstrip(": ")) in _TOTALS:
            return f"{found} is taken for a row of totals"
        return f"{found} stands alone, so it is taken for a heading" if len(texts) == 1 else None

    def _name_units(self) -> None:
        rows, at = self.result.rows, self.columns.name
        for row, texts in self.rows.items():
            if at not in texts:
                self._complain(row, at, "the row has values, but no name")
                continue
            name = texts[at] = self.vocabulary.unit(texts[at])
            if rows.setdefault(name, row) != row:
                self._complain(row, at, f"{shown(name)} is already the unit of row {rows[name] + 1}")
        for texts in self.rows.values():
            for key, spelt in (("base", self.vocabulary.unit), ("faction", self.vocabulary.faction)):
                if (column := self.columns.at((key,))) in texts:
                    texts[column] = spelt(texts[column])

    def _ancestors(self, name: str) -> int:
        line, rows, column = [name], self.result.rows, self.columns.at(("base",))
        while (base := self.rows[rows[line[-1]]].get(column)) in rows and base not in line:
            line.append(base)
        return len(line)

    def _unit(self, name: str) -> Data:
        row, unit = self.result.rows[name], dict[str, Any]()
        texts, paths = self.rows[row], self.columns.paths
        so_far = self.data | {"units": merged(self.result.units, table(self.data, "units"))}
        routes = self.game.roster_paths(so_far, {paths[at]: text for at, text in texts.items()})
        for at in sorted(texts.keys() - {self.columns.name}):
            for route in routes.get(paths[at], [paths[at]]):
                path = self._spelt(("units", name), route)
                kind = type_at(self.model, path)
                try:
                    only_names = paths[at] in routes and (is_model(kind) or is_collection(kind))
                    _put(unit, path[2:], {} if only_names else self._value(row, at, kind))
                except CellError as error:
                    self._complain(row, at, str(error))
                if not only_names:
                    self.result.cells[path] = cell_name(row, at)
        return unit

    def _spelt(self, path: KeyPath, rest: Sequence[str]) -> KeyPath:
        for key in rest:
            is_named = is_collection(type_at(self.model, path))
            path = (*path, self.vocabulary.keys.get(plain_name(key), key) if is_named else key)
        return path

    def _value(self, row: int, at: int, kind: Any) -> Any:
        """Where the game does not say what a key takes, the rest of the column does."""
        text, cell = self.rows[row][at], self.sheet.rows[row][at]
        if self.columns.paths[at] in (("base",), ("faction",), ("notes",)):
            return text
        column = [texts[at] for texts in self.rows.values() if at in texts] if kind is None else []
        value = self.reader.value(cell, bool if column and all(map(values.is_flag, column)) else kind)
        if value == text and 2 * sum(map(values.is_number, column)) >= len(column) > 0:
            raise CellError(
                f"found {brief(text)}, but the rest of the column has numbers; put it in quotes if it is meant"
            )
        return value


def _put(unit: Data, path: KeyPath, value: Any) -> None:
    *way, last = path
    for key in way:
        if not isinstance(unit := unit.setdefault(key, {}), dict):
            raise CellError(f"another cell of the row gives {dotted((key,))} whole")
    if last in unit and not (isinstance(unit[last], dict) and isinstance(value, dict)):
        raise CellError(f"another cell of the row also gives {dotted(path)}")
    unit[last] = merged(unit[last], value) if last in unit else value
