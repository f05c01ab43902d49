"""Writing rosters: one to start from, and the designer's own with a column of new points."""

import copy
import csv
import datetime
import io
import itertools
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.errors import InputError, brief
from sim.files import write_atomically
from sim.loading.files import Source, is_blocked, read_bytes, user_path
from sim.loading.key_paths import table
from sim.loading.rosters.cell_values import is_number
from sim.loading.rosters.columns import NEW_POINTS
from sim.loading.rosters.export import rows_of
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.ods_files import open_document, set_cells
from sim.loading.rosters.roster import Roster
from sim.loading.rosters.sheets import MAX_BYTES, Position, Sheet, Unreadable, find_header, roster_header
from sim.loading.rosters.workbooks import read_workbook
from sim.loading.rosters.xlsx_reader import open_workbook
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import int_if_whole
from sim.report.table_files import escape_formula
from sim.words import listed

Changes = dict[str | None, dict[tuple[int, int], Any]]
"""New values, by tab, and by row and column."""

SUFFIXES = (".csv", ".xlsx")
_WIDEST_COLUMN = 80
_NO_DATE = 1980, 1, 1, 0, 0, 0  # the earliest that a zip file can hold
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # which a workbook cannot hold


def starter(scenario: Scenario, suffix: str) -> bytes:
    return file_of(rows_of(scenario), suffix)


def file_of(rows: Sequence[Sequence[Any]], suffix: str) -> bytes:
    """A header and its rows as a .csv or .xlsx file."""
    return _csv_file(rows) if suffix == ".csv" else _xlsx_file([Sheet(rows, header=0)])


def place_for_new_points(file: str | os.PathLike[str], scenario: Scenario) -> Path:
    """Checked before any battle is played. Only a sheet that an earlier study wrote is ever replaced."""
    roster, suffixes = scenario.roster, _suffixes(scenario.roster)
    if not isinstance(file, str | os.PathLike) or Path(file).suffix.lower() not in suffixes:
        wanted = f"the roster's name must end in {listed(suffixes, 'or')}"
        reason = ", since it has several tabs" * (".csv" not in suffixes)
        if roster and roster.workbook.format == ".xls":
            reason += "; the old .xls format cannot be written, but an .xlsx file gets the values of every tab"
        raise InputError(f"--write: found {brief(str(file))}, but {wanted}{reason}")
    path = user_path(file)
    if is_blocked(path.parent):
        raise InputError(f"--write: a file is in the way of {file}; choose another name")
    if path.exists():
        if roster and any(path.samefile(own.file) for own in (roster.origin.source, roster.origin.weapons) if own):
            reason = "is the scenario's own roster, which is never changed"
            raise InputError(f"--write: {file} {reason}; choose another name")
        if not _has_new_points(Source(os.fspath(file), path)):
            raise InputError(f"--write: {file} already exists, and has no column of new points; choose another name")
    return path


def write_new_points(path: Path, scenario: Scenario, points: Mapping[str, float]) -> None:
    suffix, roster = path.suffix.lower(), scenario.roster
    prices = {name: int_if_whole(value) for name, value in points.items()}
    if roster is None:
        header, *rows = rows_of(scenario)
        at = [str(heading).casefold() for heading in header].index("points") + 1
        added = [[*row[:at], prices.get(str(row[0])), *row[at:]] for row in rows]
        content = file_of([[*header[:at], NEW_POINTS, *header[at:]], *added], suffix)
    else:
        listed_points = {name: unit.points for name, unit in scenario.spec.units.items() if unit.points is not None}
        content = _with_changes(roster, _changes(roster, prices, listed_points), suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)


def suffix_for_new_points(scenario: Scenario) -> str:
    """That of the scenario's own roster, if such a file can be written."""
    roster = scenario.roster
    return roster.workbook.format if roster and roster.workbook.format in _suffixes(roster) else ".xlsx"


def _suffixes(roster: Roster | None) -> list[str]:
    if roster is None:
        return list(SUFFIXES)
    has_tabs = sum(sheet.tab is not None for sheet in roster.sheets) > 1
    return [".csv"] * (not has_tabs) + [".xlsx"] + [".ods"] * (roster.workbook.format == ".ods")


def _has_new_points(source: Source) -> bool:
    try:
        sheets = read_workbook(source, roster_header([NEW_POINTS])).sheets
    except InputError:
        return False
    return any(find_header(sheet.rows, [NEW_POINTS]) is not None for sheet in sheets)


def _changes(roster: Roster, points: Mapping[str, float], listed_points: Mapping[str, float]) -> Changes:
    """An upgrade gets the difference from its base. Units that are not in the roster get rows at its first tab's end.

    Such a row is a comment if its empty cells would otherwise take the place of the unit's values under `[units]`.
    """
    values: dict[Position, Any] = {at: points.get(name) for name, at in roster.rows.items()}
    for name, base in roster.upgrades.items():
        its = points.get(base, listed_points.get(base))
        is_known = name in points and its is not None
        values[roster.rows[name]] = int_if_whole(round(points[name] - (its or 0), 9)) if is_known else None
    first = next(iter(roster.rows.values()))
    sheet, changes = roster.sheet_of(first), Changes()
    written = table(roster.scenario, "units") if roster.origin.is_preferred else {}
    labels = {cell: row for row, cells in enumerate(sheet.rows) for cell in cells[first.column :][:1]}
    new_rows = itertools.count(len(sheet.rows))
    for name in (name for name in points if name not in roster.rows):
        label = f"# {name}" if name in written else name
        at = first._replace(row=labels[label] if label != name and label in labels else next(new_rows))
        values[at], changes.setdefault(sheet.tab, {})[at.row, at.column] = points[name], label
    columns = {each.label: _column_of_new_points(each) for each in roster.sheets}
    for at, value in values.items():
        sheet, column = roster.sheet_of(at), columns[at.tab]
        changes.setdefault(sheet.tab, {}).update({(at.row, column): value, (sheet.header, column): NEW_POINTS})
    return changes


def _column_of_new_points(sheet: Sheet) -> int:
    found = (at for at, cell in enumerate(sheet.rows[sheet.header]) if plain_name(str(cell)) == NEW_POINTS)
    return next(found, max(map(len, sheet.rows)))


def _with_changes(roster: Roster, changes: Changes, suffix: str) -> bytes:
    """A workbook in its own format keeps its formatting. In another it keeps the values of its tabs."""
    sheet = roster.sheet
    if suffix == roster.workbook.format != ".csv":
        content = read_bytes(roster.origin.source, MAX_BYTES)
        return (_into_xlsx if suffix == ".xlsx" else _into_ods)(content, changes, roster.sheets)
    if suffix == ".xlsx":
        read = {each.tab: each for each in reversed(roster.sheets)}
        return _xlsx_file([_changed(read.get(each.tab, each), changes) for each in roster.workbook.sheets])
    content = _csv_file(_changed(sheet, changes).rows, sheet.separator or ",")
    if sheet.guessed_encoding:  # right or wrong, it restores the bytes
        return content.decode("utf-8-sig").encode(sheet.guessed_encoding, "backslashreplace")
    return content


def _changed(sheet: Sheet, changes: Changes) -> Sheet:
    cells = {(y, x): cell for y, row in enumerate(sheet.rows) for x, cell in enumerate(row)}
    cells |= changes.get(sheet.tab, {})
    height, width = (max((place[axis] + 1 for place in cells), default=0) for axis in range(2))
    rows = ([cells.get((row, column)) for column in range(width)] for row in range(height))
    return replace(sheet, rows=[[cell.value if isinstance(cell, Unreadable) else cell for cell in row] for row in rows])


def _into_xlsx(content: bytes, changes: Changes, sheets: Sequence[Sheet]) -> bytes:
    """Formulas are replaced by their values, which would otherwise be missing until a spreadsheet recalculated."""
    book = open_workbook(content).book
    for sheet in sheets:
        for (row, column), value in changes.get(sheet.tab, {}).items():
            cell = set_cell(book[sheet.tab], row, column, value)
            if row == sheet.header:
                heading = book[sheet.tab].cell(row + 1, sheet.first_heading + 1)
                for style in ("font", "fill", "border", "alignment", "protection"):
                    setattr(cell, style, copy.copy(getattr(heading, style)))
    return saved(book)


def _into_ods(content: bytes, changes: Changes, sheets: Sequence[Sheet]) -> bytes:
    document = open_document(content)
    tabs = {tab.name: tab for tab in document.body.tables}
    for sheet in (sheet for sheet in sheets if sheet.tab in changes):
        set_cells(tabs[sheet.tab], changes[sheet.tab], sheet)
    document.save(stream := io.BytesIO())
    return _without_dates(stream)


def _csv_file(rows: Sequence[Sequence[Any]], separator: str = ",") -> bytes:
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([_as_text(cell, separator) for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def _xlsx_file(sheets: Sequence[Sheet]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for sheet in sheets:
        tab = book.create_sheet(re.sub(r"[\\*?:/\[\]]", " ", sheet.tab or "units")[:31])
        tab.sheet_state = "hidden" if sheet.is_hidden else "visible"
        tab.freeze_panes = f"B{sheet.header + 2}" if sheet.header >= 0 else None
        for number, row in enumerate(sheet.rows):
            for column, value in enumerate(row):
                size = tab.column_dimensions[set_cell(tab, number, column, value).column_letter]
                size.width = max(size.width if number else 0, min(len(str(value)) + 2, _WIDEST_COLUMN))
    return saved(book)


def _as_text(cell: Any, separator: str) -> Any:
    if isinstance(cell, float):  # with semicolons as separators, the decimal mark is a comma
        text = re.sub(r"^[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", repr(cell))  # 1.125 could be taken for 1125
        return text.replace(".", ",") if separator == ";" else text
    return cell if isinstance(cell, str) and (is_number(cell) or cell == "-") else escape_formula(cell)


def set_cell(tab: Any, row: int, column: int, value: Any) -> Any:
    cell = tab.cell(row + 1, column + 1)
    cell.value = (_CONTROLS.sub(" ", value) or None) if isinstance(value, str) else value
    if isinstance(cell.value, str):
        cell.data_type = "s"  # or else text that begins with = would be stored as a formula
        cell.quotePrefix = escape_formula(value) != value  # and so that it stays text when it is edited
    return cell


def saved(book: Any) -> bytes:
    """With no time of writing, so that the same study gives the same bytes."""
    from openpyxl.writer.excel import ExcelWriter

    book.properties.created = book.properties.modified = datetime.datetime(*_NO_DATE)
    ExcelWriter(book, zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED)).save()
    return _without_dates(stream)


def _without_dates(archive: io.BytesIO) -> bytes:
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for member in old.infolist():
            new.writestr(zipfile.ZipInfo(member.filename, _NO_DATE), old.read(member), member.compress_type)
    return stream.getvalue()
