"""The units that were read from a sheet, and the cell that each value came from."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from sim.engine.game import Data
from sim.errors import InputError, KeyPath, Problem
from sim.loading.key_paths import value_at
from sim.loading.rosters.files import RosterFile
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import Cell, Position, Sheet, first_few, is_blank
from sim.loading.rosters.workbooks import Workbook

MAX_MESSAGES = 50


@dataclass
class Roster:
    origin: RosterFile
    workbook: Workbook
    sheets: list[Sheet]  # those that were read, the units first
    scenario: Data  # the file that names it, with those of its values that take the place of the sheet's
    units: Data = field(default_factory=dict)
    rows: dict[str, Position] = field(default_factory=dict)  # by unit, the cell of its name
    upgrades: dict[str, str] = field(default_factory=dict)  # the units of the upgrades tab, each with its base
    cells: dict[KeyPath, Position] = field(default_factory=dict)  # by the path of a value in the scenario
    empty_cells: dict[KeyPath, Position] = field(default_factory=dict)  # likewise, blanks and dashes that matter
    weapon_cells: dict[str, tuple[Position, str | None]] = field(default_factory=dict)  # by unit; None for a dash
    weapon_names: dict[tuple[str, str], Position] = field(default_factory=dict)  # by unit and weapon
    advice: dict[KeyPath, str] = field(default_factory=dict)  # for a key of a unit that no row gives
    columns: dict[tuple[str, KeyPath], int] = field(default_factory=dict)  # by tab, and by the path within a unit
    errors: dict[Position, str] = field(default_factory=dict)  # the cells that cannot be read
    unknown_headings: dict[Position, str] = field(default_factory=dict)  # those that stand for nothing in the rules
    overridden: list[KeyPath] = field(default_factory=list)  # the values that the scenario's take the place of
    warnings: list[str] = field(default_factory=list)
    sheet_warnings: list[str] = field(default_factory=list)  # those about whole tabs and files
    row_warnings: list[str] = field(default_factory=list)  # those about rows that are skipped, or perhaps should be
    encoding_warning: str | None = None

    def __post_init__(self) -> None:
        self._by_label = {sheet.label: sheet for sheet in self.sheets}

    @property
    def sheet(self) -> Sheet:
        return self.sheets[0]

    def sheet_of(self, at: Position) -> Sheet:
        return self._by_label[at.tab]

    def cell(self, at: Position) -> Cell:
        return self.sheet_of(at).cell(at.row, at.column)

    def covers(self, path: KeyPath) -> bool:
        """Whether a problem at this path is to be mended in the sheet."""
        if len(path) < 2 or path[0] != "units":
            return False
        for name in self._with_bases(path[1]) if path[2:] else ():
            if value_at(self.scenario, ("units", name, *path[2:])) is not None:
                return False
            if value_at(self.units, (name, *path[2:])) is not None:
                break
        return path[1] in self.rows or self._cell_of(path) is not None

    def position_of(self, path: KeyPath) -> Position:
        """Where to mend a problem that it `covers`: at the value's cell, even if empty, or else at its unit's name."""
        if cell := self._cell_of(path) or self.empty_cells.get(path):
            return cell
        name = self.rows[path[1]]
        return name._replace(column=self.columns.get((name.tab, path[2:]), name.column))

    def is_dash(self, at: Position) -> bool:
        """Whether one of the `empty_cells` holds a dash or the like, and is not blank."""
        return not is_blank(self.cell(at))

    def messages(self, problems: Sequence[Problem]) -> list[str]:
        """Each problem with its cell or row. One that recurs down a column is given once."""
        groups: dict[tuple[str, Hashable, str], dict[str, Problem]] = {}
        for problem in sorted(problems, key=lambda problem: problem.path not in self.cells):
            key: tuple[str, Hashable, str]
            if cell := self._cell_of(problem.path):
                key, place = ("cell", cell[1:], problem.message), str(cell)
            else:
                key, place = ("row", problem.path[2:], problem.message), self.rows[problem.path[1]].row_name
            groups.setdefault(key, {}).setdefault(place, problem)
        lines = []
        for (noun, *_), group in groups.items():
            (place, problem), *others = group.items()
            also = f" (also {noun}{'s' * (len(others) > 1)} {first_few([at for at, _ in others])})" if others else ""
            advice = self.advice.get(problem.path[2:]) if problem.message.startswith("is missing") else None
            lines.append(f"{noun} {place}: {problem}{also}" + f"; {advice}" * bool(advice))
        return self.labelled(lines)

    def causes(self, errors: str) -> list[str]:
        """The warnings that may explain these errors: a guessed encoding, joined cells, or a row that they name."""
        named = _quoted_names(errors)
        guess = [self.encoding_warning] if self.encoding_warning and not errors.isascii() else []
        rows = [warning for warning in self.row_warnings if named & _quoted_names(warning)]
        return self.labelled([*guess, *self.sheet_warnings, *rows])

    def labelled(self, lines: Sequence[str]) -> list[str]:
        """With the file's name, and cut short if there are very many."""
        more = [f"and {len(lines) - MAX_MESSAGES:,} more"] if len(lines) > MAX_MESSAGES else []
        return [f"{self.origin.source.label}: {line}" for line in (*lines[:MAX_MESSAGES], *more)]

    def _cell_of(self, path: KeyPath) -> Position | None:
        """For a value that a variant inherits, this is in its base's row."""
        for name in self._with_bases(path[1]):
            for depth in range(len(path), 2, -1):
                if cell := self.cells.get(("units", name, *path[2:depth])):
                    return cell
        return None

    def _with_bases(self, name: str) -> Iterator[str]:
        seen = set()
        while isinstance(name, str) and name not in seen:
            seen.add(name)
            yield name
            name = value_at(self.scenario, ("units", name, "base")) or value_at(self.units, (name, "base"))


def with_cells(cells: Sequence[Position], message: str) -> str:
    first, *others = dict.fromkeys(cells)
    return f"cell {first}: {message}" + f" (also cell{'s' * (len(others) > 1)} {first_few(others)})" * bool(others)


def error_with_causes(roster: Roster | None, *lines: str) -> InputError:
    """An error, followed by the roster's warnings that may explain it."""
    causes = roster.causes("\n".join(lines)) if roster else []
    return InputError("\n".join(dict.fromkeys([*lines, *causes])))


def _quoted_names(message: str) -> set[str]:
    return {plain_name(name.lstrip("#")) for name in re.findall(r'"([^"\n]*)"', message)}
