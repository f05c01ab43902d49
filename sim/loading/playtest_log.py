"""A log of real games: for each, its two lists or its settings, and who won."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.engine.scenario import Army, Memo, Spec
from sim.errors import InputError, brief, dotted, shown
from sim.loading.army_lists import army_of
from sim.loading.army_text import parse_army
from sim.loading.key_paths import is_army
from sim.loading.playtest_headings import Heading, Kind, is_winner_heading, meaning_of, words_of
from sim.loading.playtest_winner import check_side_name, outcome_of
from sim.loading.rosters.cell_values import CellError, cell_text, is_nothing
from sim.loading.rosters.name_matching import matching, plain_name
from sim.loading.rosters.sheets import first_few
from sim.loading.row_tables import Row, RowTable, SettingColumns, path_in, read_rows
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import Override
from sim.loading.settings import completions
from sim.words import listed

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES = 2000
_MAX_WARNINGS = 8
_UNEQUAL_POINTS = 1.25


class LoggedGame(NamedTuple):
    row: Any
    settings: dict[str, Any]
    overrides: Sequence[Override]  # the settings, and what fields the lists
    spec: Spec
    outcome: int  # the winning side, or `DRAWN`


def read_log(log: "str | os.PathLike[str] | pd.DataFrame", scenario: Scenario) -> tuple[list[LoggedGame], list[str]]:
    """The games, each checked as the scenario itself is, and the warnings. A row with no winner is left out."""

    def is_heading(text: str) -> bool:
        return bool(path_in(text) or meaning_of(text, scenario.sides) or is_winner_heading(text))

    table = read_rows(log, "log", is_heading, 'a column called "Winner"')
    if len(table.rows) > MAX_GAMES:
        raise InputError(f"{table.label}: it has {len(table.rows):,} rows, but the limit is {MAX_GAMES:,}")
    reader = _Reader(table, scenario)
    games = [game for row in table.rows if (game := reader.game(row))]
    table.refuse(reader.errors if games or reader.errors else ["no row has a winner"])
    doubts = [f"{_rows(rows)}: {doubt}" for doubt, rows in reader.doubts.items()][:_MAX_WARNINGS]
    return games, [*table.warnings, *(f"{table.label}: {line}" for line in (*reader.unread_columns(), *doubts))]


def points_of(spec: Spec, side: int) -> float | None:
    """None if one of its units has no points."""
    costs = [spec.units[unit.type].points for unit in spec.fielded() if unit.side == side]
    return None if None in costs else sum(filter(None, costs))


def _rows(numbers: Sequence[Any]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {first_few(numbers)}"


class _Reader:
    def __init__(self, table: RowTable, scenario: Scenario) -> None:
        self._table, self._scenario = table, scenario
        self._settings = SettingColumns(table, scenario.game_definition)
        others = {c: heading for c, heading in enumerate(table.headings) if c not in self._settings.paths}
        self._meanings = {c: meaning for c, text in others.items() if (meaning := meaning_of(text, scenario.sides))}
        self._winner = self._winner_column()
        self._lists = [self._list_column(side) for side in range(2)]
        headings = [f"_{words_of(table.headings[column])}_" for column in self._meanings]
        self._is_headed_by_side = any(f"_{words_of(side)}_" in each for side in scenario.sides for each in headings)
        self._memo: Memo = {}
        self._checked: dict[str, tuple[list[Override], Scenario]] = {}
        self.errors: list[str] = []
        self.doubts: dict[str, list[Any]] = {}  # warnings, each with its rows

    def _columns(self, kind: Kind, side: int | None) -> list[int]:
        return [
            c for c, meaning in self._meanings.items() if meaning == Heading(kind, side) and self._table.is_filled(c)
        ]

    def _winner_column(self) -> int:
        """A plain "Winner" is taken before a "Result", which may hold the score."""
        found = [column for column, meaning in self._meanings.items() if meaning.kind == "winner"]
        if not found:
            seen = first_few([brief(heading) for heading in self._table.headings if heading], 20)
            self._table.refuse([f'it needs a column called "Winner"; its headings are {seen}'])
        return min(found, key=lambda column: plain_name(self._table.headings[column]) != "winner")

    def _list_column(self, side: int) -> int | None:
        name = self._scenario.sides[side]
        found = self._columns("list", side) or self._columns("faction", side) or self._columns("side", side)
        counts = [column for column, path in self._settings.paths.items() if path[:3] == ("sides", name, "army")]
        if found and len(both := found + counts) > 1:
            self._table.refuse([f"{listed(list(map(self._table.column_name, both[:2])))} both give the army of {name}"])
        return found[0] if found else None

    def unread_columns(self) -> Iterator[str]:
        first, known = self._scenario.sides[0], {*self._meanings, *self._settings.paths}
        for column, heading in enumerate(self._table.headings):
            if (meaning := self._meanings.get(column)) and meaning.kind == "list" and not self._table.is_filled(column):
                yield f"{self._table.column_name(column)} is empty, so it is not read"
            if column not in known and (column or heading) and self._table.is_filled(column):
                paths = [dotted(path) for path in completions(self._scenario.spec, (plain_name(heading),))][:2]
                example = listed(paths, "or") or "rules.turns"
                advice = f"a list needs a heading such as {shown(f'{first} list')}, and a setting one such as {example}"
                yield f"{self._table.column_name(column)} is not read, so the model plays without it; {advice}"

    def game(self, row: Row) -> LoggedGame | None:
        """None if the row has errors, or no winner yet."""
        column = self._winner  # the one being read, for the error
        try:
            if is_nothing(winner := cell_text(row.cells[column])) or winner == "?":
                self._doubt(row, "there is no winner, so the game is left out")
                return None
            settings: list[Override] = []
            for column, path in self._settings.paths.items():
                if (value := self._settings.value(row, column)) is not None:
                    settings.append((path, value))
                elif is_army(path[:-1]):
                    raise CellError("it is empty; write how many of the unit the side had, even if that is 0")
            for column in self._meanings:
                self._check_side(row, column)
            armies: dict[int, Army] = {}
            for side, its_column in enumerate(self._lists):
                if its_column is not None:
                    armies[side] = self._army(row, column := its_column)
            overrides, played = self._played(settings, armies)
            aliases = [self._aliases(row, played.spec, side) for side in range(2)]
            column = self._winner
            if not self._is_headed_by_side:
                check_side_name(winner, played.sides, aliases)
            outcome = outcome_of(winner, played.sides, aliases, self._meanings[column].side)
        except CellError as error:
            self.errors.append(f"{self._table.place(row, column)}: {error}")
            return None
        except InputError as error:
            self.errors += [f"row {row.number}: {self._without_label(line)}" for line in str(error).splitlines()]
            return None
        self._note_doubts(row, played, has_lists=len(armies) == 2)
        return LoggedGame(
            row.number, {dotted(path): value for path, value in settings}, overrides, played.spec, outcome
        )

    def _check_side(self, row: Row, column: int) -> None:
        """If "My side" is the second side, then "My list" and "My result" would go to the wrong one."""
        (kind, side), cell, sides = self._meanings[column], row.cells[column], self._scenario.sides
        if kind not in ("side", "player") or side is None or column in self._lists or not isinstance(cell, str):
            return
        if words_of(cell) == words_of(sides[1 - side]):
            fault = f"is read as being about {sides[side]}, but it names {sides[1 - side]}"
            if "side" in words_of(self._table.headings[column]).split("_"):
                advice = f"head the columns by side, as {shown(f'{sides[0]} list')} and {shown(f'{sides[0]} result')}"
                raise CellError(f"this column {fault}; {advice}")
            self._doubt(row, f"{self._table.column_name(column)} {fault}, and that changes nothing in the model")

    def _army(self, row: Row, column: int) -> Army:
        cell, spec = row.cells[column], self._scenario.spec
        lines = cell.splitlines() if isinstance(cell, str) else [shown(cell) if isinstance(cell, dict) else cell]
        if is_nothing(text := "\n".join(filter(None, map(cell_text, lines)))):
            raise CellError("it is empty, but it must give the list")
        try:
            army = parse_army(text, spec)
        except CellError as error:
            heading = shown(f"{self._table.headings[column]} player")
            advice = f"; if the column holds players, head it {heading}" * (self._meanings[column].kind == "side")
            raise CellError(f"{error}{advice}") from None
        models = {name: size for name in army if (size := spec.full_strength(name) or 1) > 1}
        if models and not any(army[name] % size for name, size in models.items()) and army not in spec.armies.values():
            name, size = next(iter(models.items()))
            self._doubt(row, f"{army[name]} {name} is read as {army[name]} units, each of {size} models")
        return army

    def _played(self, settings: list[Override], armies: dict[int, Army]) -> tuple[list[Override], Scenario]:
        """A list is fielded as `sim price` fields one, unless it is the side's own."""
        if (key := repr((settings, armies))) not in self._checked:
            played, fielding = self._scenario.varied(settings, "", self._memo) if settings else self._scenario, []
            if played.sides != self._scenario.sides:
                raise InputError("the sides must keep their names")
            for side, army in armies.items():
                if army != army_of(played.spec, side):
                    keys = played.game_definition.muster(played.spec, side, army)
                    if keys is None:
                        raise InputError(f"the game does not allow the list of {played.sides[side]}")
                    fielding += [(("sides", played.sides[side], name), value) for name, value in keys.items()]
            self._checked[key] = settings + fielding, played.varied(fielding, "", self._memo) if fielding else played
        return self._checked[key]

    def _aliases(self, row: Row, spec: Spec, side: int) -> set[str]:
        columns = (c for c, meaning in self._meanings.items() if meaning.side == side and meaning.kind != "winner")
        factions = {spec.units[name].faction for name in army_of(spec, side)}
        cells = (row.cells[column] for column in columns)
        lists = {cell for c in self._lists if c is not None and isinstance(cell := row.cells[c], str)}
        unnamed = {text for text in lists if not matching(text, [*spec.armies, *spec.units])}
        return {name for name in (*factions, *cells) if isinstance(name, str)} - unnamed

    def _note_doubts(self, row: Row, played: Scenario, has_lists: bool) -> None:
        for warning in played.load_warnings:
            if warning not in self._scenario.load_warnings and ": units: " not in warning:
                self._doubt(row, self._without_label(warning))
        less, more = sorted(points_of(played.spec, side) or 0 for side in range(2))
        if has_lists and 0 < less < more / _UNEQUAL_POINTS:
            self._doubt(row, "one list has over a quarter more points than the other; check how they were read")

    def _doubt(self, row: Row, doubt: str) -> None:
        if row.number not in (rows := self.doubts.setdefault(doubt, [])):
            rows.append(row.number)

    def _without_label(self, message: str) -> str:
        return message.removeprefix(f"{self._scenario.label}:").strip()
