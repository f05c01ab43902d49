"""A table with a row for each case, such as a sweep's design or a log of games, from a sheet or a data frame."""

import functools
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.engine.game import Game
from sim.engine.scenario import Spec
from sim.errors import InputError, KeyPath, brief, dotted, shown
from sim.loading.files import Source, user_path
from sim.loading.key_paths import type_at
from sim.loading.option_values import is_frame
from sim.loading.rosters import cell_values
from sim.loading.rosters.cell_values import CellError, CellParser, cell_text
from sim.loading.rosters.sheets import MAX_TITLE_ROWS, Grid, HeaderRule, Position, Sheet, first_few, is_blank
from sim.loading.rosters.workbooks import read_workbook
from sim.loading.set_syntax import checked_value, parse_path, plain

if TYPE_CHECKING:
    import pandas as pd

_MAX_ERRORS = 10


class Row(NamedTuple):
    number: Any  # as a spreadsheet shows it, or its label in a frame
    cells: Sequence[Any]  # one for each heading


@dataclass(frozen=True)
class RowTable:
    """It holds no empty row."""

    label: str
    headings: Sequence[str]
    rows: Sequence[Row]
    is_frame: bool = False
    has_commas: bool = False  # as the separator of its cells
    warnings: Sequence[str] = ()

    def place(self, row: Row, column: int) -> str:
        if self.is_frame:
            return f"row {row.number}, column {shown(self.headings[column])}"
        return f"cell {Position(row.number - 1, column)}"

    def is_filled(self, column: int) -> bool:
        return any(not is_blank(row.cells[column]) for row in self.rows)

    def column_name(self, column: int) -> str:
        heading = self.headings[column]
        return brief(heading) if heading else f"column {str(Position(0, column))[:-1]}"

    def refuse(self, errors: Sequence[str]) -> None:
        if errors:
            more = [f"and {len(errors) - _MAX_ERRORS:,} more errors"] * (len(errors) > _MAX_ERRORS)
            raise InputError("\n".join(f"{self.label}: {line}" for line in [*errors[:_MAX_ERRORS], *more]))


def path_in(heading: str) -> KeyPath | None:
    """The setting that a heading such as `rules.turns` names. A heading may be all in capitals."""
    heading = heading.lower() if heading.isupper() else heading
    try:
        return parse_path(heading, "") if re.match(r"[A-Za-z_]+\.[^\s.]", heading) else None
    except InputError:
        return None


def read_rows(
    given: "str | os.PathLike[str] | pd.DataFrame", name: str, is_heading: Callable[[str], object], needs: str
) -> RowTable:
    """`name` is what messages call a frame. The header is the row with the most cells that pass `is_heading`."""
    if is_frame(given):
        table = _from_frame(given, name)
        if not any(map(is_heading, table.headings)):
            raise InputError(f"{name}: it needs {needs}; its columns are {first_few(list(map(brief, table.headings)))}")
    else:
        table = _from_file(Source(os.fspath(given), user_path(given)), is_heading, needs)
    if not table.rows:
        raise InputError(f"{table.label}: there are no rows below the headings")
    return table


def _from_frame(frame: "pd.DataFrame", name: str) -> RowTable:
    values = frame.astype(object).where(frame.notna(), None)
    rows = [Row(label, plain(cells)) for label, *cells in values.itertuples()]
    filled = [row for row in rows if not all(map(is_blank, row.cells))]
    return RowTable(name, [str(heading).strip() for heading in frame.columns], filled, is_frame=True, has_commas=True)


def _from_file(source: Source, is_heading: Callable[[str], object], needs: str) -> RowTable:
    missing = f"no row is a header, which needs {needs}"
    rule = HeaderRule(functools.partial(_find_header, is_heading), lambda _: missing)
    sheets = [sheet for sheet in read_workbook(source, rule).sheets if not sheet.is_hidden]
    found = [(sheet, header) for sheet in sheets if (header := rule.find(sheet.rows)) is not None]
    if not found:
        raise InputError(f"{source.label}: {missing}")
    (sheet, header), *others = found
    width = max(map(len, sheet.rows[header:]))
    headings, *grid = ([*row, *[None] * (width - len(row))] for row in sheet.rows[header:])
    rows = [Row(number, cells) for number, cells in enumerate(grid, header + 2) if not all(map(is_blank, cells))]
    texts = [cell_text(cell) if isinstance(cell, str | int | float) else "" for cell in headings]
    warnings = [f"{source.label}: {line}" for line in _warnings(sheet, [other.tab for other, _ in others])]
    return RowTable(source.label, texts, rows, has_commas=sheet.separator == ",", warnings=warnings)


def _find_header(is_heading: Callable[[str], object], rows: Grid) -> int | None:
    counts = [
        sum(isinstance(cell, str) and bool(is_heading(cell_text(cell))) for cell in row)
        for row in rows[:MAX_TITLE_ROWS]
    ]
    return counts.index(max(counts)) if any(counts) else None


def _warnings(sheet: Sheet, other_tabs: Sequence[str | None]) -> list[str]:
    warnings = list(sheet.warnings)
    if other_tabs:
        warnings.append(f"only the tab {shown(sheet.tab)} is read, and not {first_few(list(map(shown, other_tabs)))}")
    if sheet.hidden_rows:
        warnings.append(f"its hidden rows are read too: {first_few([row + 1 for row in sorted(sheet.hidden_rows)])}")
    if sheet.guessed_encoding:
        warnings.append(
            "the file is not Unicode, so its encoding is a guess; if names are garbled, save it as CSV UTF-8"
        )
    return warnings


class SettingColumns:
    """The columns whose headings are paths, each read as the kind of value that its setting takes."""

    def __init__(self, table: RowTable, game: Game[Any]) -> None:
        self.paths = {column: path for column, heading in enumerate(table.headings) if (path := path_in(heading))}
        repeated = (path for path, count in Counter(self.paths.values()).items() if count > 1)
        table.refuse([f"two columns have the heading {dotted(path)}" for path in repeated])
        texts = (cell.strip() for row in table.rows for c in self.paths if isinstance(cell := row.cells[c], str))
        self._parser = CellParser(texts, table.has_commas, game.lengths, {})
        model: type[Spec] = game.spec
        self._kinds = {column: type_at(model, path) for column, path in self.paths.items()}

    def value(self, row: Row, column: int) -> Any:
        """None for an empty cell. It raises `CellError`."""
        cell, kind = row.cells[column], self._kinds[column]
        if isinstance(cell, dict | list):
            return checked_value(cell, "a cell")
        if not (text := cell_text(cell)):
            return None
        is_flag = kind is not str and text.casefold() in ("true", "false")
        if kind in (int, float) and not (is_flag or cell_values.is_number(text) or isinstance(cell, int | float)):
            raise CellError(f"found {brief(text)}, but it must be a number")
        return self._parser.value(cell, bool if is_flag else kind)
