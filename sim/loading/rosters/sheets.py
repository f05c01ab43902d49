"""A CSV or xlsx file as a grid of cells, with its header row found."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim.errors import InputError, shown
from sim.loading.rosters.code_pages import plain_name, readings
from sim.loading.sources import Source, read_bytes
from sim.words import listed

MOST_BYTES = 50 * 1024 * 1024
MOST_ROWS, MOST_COLUMNS = 10_000, 1000
NAME_COLUMNS = ("name", "unit")
_USUAL_TABS = ("units", "roster")
_SEPARATORS = ";\t,|"
_ERROR_VALUE = re.compile(r"#(?:[\w/]+[!?]|\w/\w|NV|NENÍ_K_DISPOZICI)")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Unreadable(NamedTuple):
    """A cell that holds no usable value."""

    why: str


Cell = str | int | float | bool | Unreadable | None
Grid = Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Sheet:
    """Rows and columns count from 0."""

    rows: Grid
    header: int
    tab: str | None = None  # of a workbook
    separator: str | None = None  # of a CSV file
    rivals: Mapping[str, Grid] = field(default_factory=dict)  # each reading, if the code page is in doubt


def cell_name(row: int, column: int) -> str:
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def read_sheet(source: Source, known_names: Collection[str]) -> Sheet:
    """The content decides which kind of file it is, since people rename them."""
    content = read_bytes(source, MOST_BYTES)
    if content.startswith(_OLD_OFFICE):
        raise InputError(f"{source.label}: this is an .xls file, or has a password; save it as a plain .xlsx or as CSV")
    sheet = _workbook(content, source.label) if content.startswith(_ZIP) else _csv(content, source.label, known_names)
    if sheet is None:
        raise InputError(f'{source.label}: no row is a header; one must have a column called "name", and others')
    if sum(not all(map(is_blank, row)) for row in sheet.rows) > MOST_ROWS:
        raise InputError(f"{source.label}: there are more rows than the limit of {MOST_ROWS:,}")
    return sheet


def _header_of(rows: Grid) -> int | None:
    """Whatever is above it is a title, even if that has a cell that says "Name" or "Unit"."""
    widths = {
        index: width
        for index, row in enumerate(rows[:100])
        if any(isinstance(cell, str) and plain_name(cell) in NAME_COLUMNS for cell in row)
        and (width := sum(not is_blank(cell) for cell in row)) > 1
    }
    return max(widths, key=widths.__getitem__, default=None)


def _csv(content: bytes, label: str, known_names: Collection[str]) -> Sheet | None:
    texts = readings(content, label, known_names)
    text = next(iter(texts.values()))
    if "\0" in text:
        raise InputError(f"{label}: this is neither a CSV file nor an .xlsx workbook")
    stated = re.match(r'"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)', text, re.IGNORECASE)
    start, sheets, failure = stated.end() if stated else 0, [], None
    for separator in stated[1] if stated else _SEPARATORS:
        try:
            grids = {page: _split(each[start:], separator, label) for page, each in texts.items()}
        except InputError as error:
            failure = failure if separator not in text else failure or error
            continue
        rows = next(iter(grids.values()))
        if (header := _header_of(rows)) is not None:
            sheets.append(Sheet(rows, header, separator=separator, rivals=grids if len(grids) > 1 else {}))
    if failure and not sheets:
        raise failure
    return max(sheets, key=lambda sheet: len(sheet.rows[sheet.header]), default=None)


def _split(text: str, separator: str, label: str) -> Grid:
    rows: list[list[Cell]] = []
    try:
        lines = io.StringIO(re.sub(r"\r\r\n|\r\n?", "\n", text))
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True):
            rows.append(list(map(_unless_an_error, row)))
    except (csv.Error, ValueError, TypeError):
        raise InputError(
            f'{label}: row {len(rows) + 1} has a quotation mark (") that is not closed, or is out of place'
        ) from None
    return rows


def _unless_an_error(text: str) -> Cell:
    """A failed formula is saved as #REF! or the like, in the program's language. It must not pass for a comment."""
    return Unreadable(f"it holds the error {text}") if text.isupper() and _ERROR_VALUE.fullmatch(text) else text


def open_workbook(content: bytes, *, formulas: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # on styles and extensions that it leaves out
        return openpyxl.load_workbook(io.BytesIO(content), data_only=not formulas, keep_links=False)


def _workbook(content: bytes, label: str) -> Sheet | None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            too_large = sum(member.file_size for member in archive.infolist()) > MOST_BYTES
        books = [] if too_large else [open_workbook(content, formulas=wanted) for wanted in (False, True)]
    except Exception:  # openpyxl lets out whatever its XML parser and its own classes raise
        raise InputError(f"{label}: this is not an .xlsx workbook, or is damaged; save it as .xlsx or CSV") from None
    if too_large:
        raise InputError(f"{label}: unpacked, the file is larger than the limit of {MOST_BYTES >> 20} MB")
    values, formulas = books
    grids = {
        tab.title: _grid(tab, formulas[tab.title], label) for tab in values.worksheets if tab.sheet_state == "visible"
    }
    sheets = [Sheet(rows, header, tab) for tab, rows in grids.items() if (header := _header_of(rows)) is not None]
    usual = [sheet for sheet in sheets if plain_name(sheet.tab or "") in _USUAL_TABS]
    if len(sheets := usual or sheets) > 1:
        tabs = listed([shown(sheet.tab) for sheet in sheets])
        raise InputError(f'{label}: the sheets {tabs} could each be the roster; call the right one "units"')
    return sheets[0] if sheets else None


def _grid(values: Any, formulas: Any, label: str) -> Grid:
    """Only cells that exist are visited: formatting may reach a million rows."""
    cells = {
        (row - 1, column - 1): found
        for (row, column), cell in values._cells.items()
        if (found := _value(cell, formulas.cell(row, column))) is not None
    }
    height, width = (max((place[axis] + 1 for place in cells), default=0) for axis in range(2))
    if height > MOST_ROWS or width > MOST_COLUMNS:
        limit = f"{MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns"
        raise InputError(f"{label}: sheet {shown(values.title)} has values beyond the limit of {limit}")
    for merged in values.merged_cells.ranges:  # a value merged down a column holds for each of its rows
        for row in range(merged.min_row, min(merged.max_row, height)):
            if merged.min_col == merged.max_col and (top := (merged.min_row - 1, merged.min_col - 1)) in cells:
                cells[row, top[1]] = cells[top]
    return [[cells.get((row, column)) for column in range(width)] for row in range(height)]


def _value(cell: Any, written: Any) -> Cell:
    value: Cell = cell.value
    if cell.data_type == "e":
        return Unreadable(f"it holds the error {value}")
    if value is None and written.data_type == "f" and cell.data_type not in ("s", "str"):
        return Unreadable("its formula has no stored result; open the file in a spreadsheet program and save it")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable("the spreadsheet has made a date of it; format the cell as text, and type it again")
    return value
