"""Writing rosters: one to start from, and the designer's own with a column of new points."""

import copy
import csv
import io
import itertools
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.errors import InputError, brief
from sim.files import write_atomically
from sim.loading.files import Source, is_blocked, read_bytes, user_path
from sim.loading.key_paths import table
from sim.loading.rosters.cell_values import is_number
from sim.loading.rosters.columns import NEW_POINTS
from sim.loading.rosters.export import rows_of
from sim.loading.rosters.files import read_sheet
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.roster import Roster
from sim.loading.rosters.sheets import MAX_BYTES, Sheet, Unreadable
from sim.loading.rosters.xlsx_reader import open_workbook
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import int_if_whole
from sim.report.table_files import escape_formula

SUFFIXES = (".csv", ".xlsx")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # which a workbook cannot hold


def starter(scenario: Scenario, suffix: str) -> bytes:
    return _file_of(rows_of(scenario), suffix)


def place_for_new_points(file: str | os.PathLike[str], scenario: Scenario) -> Path:
    """Checked before any battle is played. Only a sheet that an earlier study wrote is ever replaced."""
    if not isinstance(file, str | os.PathLike) or Path(file).suffix.lower() not in SUFFIXES:
        raise InputError(f"--write: found {brief(str(file))}, but the roster's name must end in .csv or .xlsx")
    path = user_path(file)
    if is_blocked(path.parent):
        raise InputError(f"--write: a file is in the way of {file}; choose another name")
    if path.exists():
        if scenario.roster and path.samefile(scenario.roster.origin.source.file):
            reason = "is the scenario's own roster, which is never changed"
            raise InputError(f"--write: {file} {reason}; choose another name")
        try:
            is_ours = _column_of_new_points(read_sheet(Source(os.fspath(file), path))) is not None
        except InputError:
            is_ours = False
        if not is_ours:
            raise InputError(f"--write: {file} already exists, and has no column of new points; choose another name")
    return path


def write_new_points(path: Path, scenario: Scenario, points: Mapping[str, float]) -> None:
    suffix, roster = path.suffix.lower(), scenario.roster
    prices = {name: int_if_whole(value) for name, value in points.items()}
    if roster is None:
        header, *rows = rows_of(scenario)
        at = header.index("points") + 1
        added = [[*row[:at], prices.get(str(row[0])), *row[at:]] for row in rows]
        content = _file_of([[*header[:at], NEW_POINTS, *header[at:]], *added], suffix)
    elif roster.sheet.tab is not None and suffix == ".xlsx":
        content = _into_workbook(roster, _changes(roster, prices))
    else:
        content = _file_of(_changed_rows(roster.sheet, _changes(roster, prices)), suffix, roster.sheet.separator or ",")
        if (guessed := roster.sheet.guessed_encoding) and suffix == ".csv":  # right or wrong, it restores the bytes
            content = content.decode("utf-8-sig").encode(guessed, "backslashreplace")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)


def _column_of_new_points(sheet: Sheet) -> int | None:
    return next((at for at, cell in enumerate(sheet.rows[sheet.header]) if plain_name(str(cell)) == NEW_POINTS), None)


def _changes(roster: Roster, points: Mapping[str, float]) -> dict[tuple[int, int], Any]:
    """By row and column. Units that are not in the sheet get rows at its end.

    Such a row is a comment if its empty cells would otherwise take the place of the unit's values under `[units]`.
    """
    sheet = roster.sheet
    column = _column_of_new_points(sheet)
    column = max(map(len, sheet.rows)) if column is None else column
    changes: dict[tuple[int, int], Any] = {(row, column): points.get(name) for name, row in roster.rows.items()}
    written = table(roster.scenario, "units") if roster.origin.is_preferred else {}
    labels = {cell: row for row, cells in enumerate(sheet.rows) for cell in cells[roster.name_column :][:1]}
    new_rows = itertools.count(len(sheet.rows))
    for name in (name for name in points if name not in roster.rows):
        label = f"# {name}" if name in written else name
        row = labels[label] if label != name and label in labels else next(new_rows)
        changes |= {(row, roster.name_column): label, (row, column): points[name]}
    return changes | {(sheet.header, column): NEW_POINTS}


def _changed_rows(sheet: Sheet, changes: Mapping[tuple[int, int], Any]) -> list[list[Any]]:
    cells = {(r, c): cell for r, row in enumerate(sheet.rows) for c, cell in enumerate(row)} | dict(changes)
    height, width = (max(place[axis] for place in cells) + 1 for axis in range(2))
    rows = ([cells.get((row, column)) for column in range(width)] for row in range(height))
    return [[None if isinstance(cell, Unreadable) else cell for cell in row] for row in rows]


def _into_workbook(roster: Roster, changes: Mapping[tuple[int, int], Any]) -> bytes:
    """Formulas are replaced by their values, which would otherwise be missing until a spreadsheet recalculated."""
    book = open_workbook(read_bytes(roster.origin.source, MAX_BYTES)).book
    tab, header = book[roster.sheet.tab], roster.sheet.header
    for (row, column), value in changes.items():
        cell = _set(tab, row, column, value)
        if row == header:
            heading = tab.cell(header + 1, roster.name_column + 1)
            for style in ("font", "fill", "border", "alignment", "protection"):
                setattr(cell, style, copy.copy(getattr(heading, style)))
    return _saved(book)


def _file_of(rows: Sequence[Sequence[Any]], suffix: str, separator: str = ",") -> bytes:
    if suffix == ".csv":
        stream = io.StringIO()
        csv.writer(stream, delimiter=separator).writerows([_as_text(cell, separator) for cell in row] for row in rows)
        return stream.getvalue().encode("utf-8-sig")
    import openpyxl

    book = openpyxl.Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = "units", "B2"
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            size = tab.column_dimensions[_set(tab, number, column, value).column_letter]
            size.width = max(size.width if number else 0, min(len(str(value)) + 2, 40))
    return _saved(book)


def _as_text(cell: Any, separator: str) -> Any:
    if isinstance(cell, float):  # with semicolons as separators, the decimal mark is a comma
        text = re.sub(r"^[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", repr(cell))  # 1.125 could be taken for 1125
        return text.replace(".", ",") if separator == ";" else text
    return cell if isinstance(cell, str) and (is_number(cell) or cell == "-") else escape_formula(cell)


def _set(tab: Any, row: int, column: int, value: Any) -> Any:
    cell = tab.cell(row + 1, column + 1)
    cell.value = (_CONTROLS.sub(" ", value) or None) if isinstance(value, str) else value
    if isinstance(cell.value, str):
        cell.data_type = "s"  # or else text that begins with = would be stored as a formula
        cell.quotePrefix = escape_formula(value) != value  # and so that it stays text when it is edited
    return cell


def _saved(book: Any) -> bytes:
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
