"""A CSV file as a sheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

from sim.errors import InputError, brief, shown
from sim.loading.files import UNICODE, detect_encoding
from sim.loading.rosters.sheets import Cell, Grid, HeaderRule, Position, Sheet, error_cell

_MAX_COLUMNS = 16_384  # all that a spreadsheet has
_SEPARATORS = ";\t,|"
_ERROR_VALUE = re.compile(r"#(?:[\w/]+[!?]|\w/\w|NV|NENÍ_K_DISPOZICI)")
_WITH_BYTE_ORDER_MARK = ("utf-8-sig", "utf-16", "utf-32")
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1258)), "cp932", "cp949", "gb18030", "big5hkscs")


def read_csv(content: bytes, label: str, stated: str | None, rule: HeaderRule) -> Sheet:
    """`stated` is the encoding that the scenario gives. Only a byte-order mark overrules it."""
    detected = detect_encoding(content, _CODE_PAGES) or "utf-8"
    encoding = stated if stated and detected not in _WITH_BYTE_ORDER_MARK else detected
    try:
        text = content.decode(encoding)
    except UnicodeError:
        remedy = "save it as CSV UTF-8" + f", or give its real encoding as {rule.encoding_key}" * bool(
            rule.encoding_key
        )
        raise InputError(f"{label}: this is not text in {_encoding_name(encoding)}; {remedy}") from None
    if "\0" in text:
        raise InputError(f"{label}: it holds a NUL character, so it is neither CSV text nor a workbook")
    rows, header, separator = _split_best(text, label, rule)
    if max(map(len, rows)) > _MAX_COLUMNS:
        raise InputError(f"{label}: there are more columns than the limit of {_MAX_COLUMNS:,}")
    warnings = list(_joined_cells(rows, len(rows[header]), separator))
    if detected == "utf-8" != codecs.lookup(encoding).name and not content.isascii():
        warnings.append(f"it is read as {encoding}, but looks like UTF-8; if names are garbled, delete roster.encoding")
    guessed = None if stated or detected in UNICODE else detected
    return Sheet(rows, header, tuple(warnings), separator=separator, guessed_encoding=guessed)


def encoding_warning(sheet: Sheet, name_column: int, file: str) -> str:
    """Shows a unit's name as it was read, or else any cell that depends on the encoding."""
    cells = [
        (row, column, cell.strip())
        for row, cells in enumerate(sheet.rows)
        for column, cell in enumerate(cells)
        if isinstance(cell, str) and not cell.isascii()
    ]
    names = [cell for cell in cells if cell[0] > sheet.header and cell[1] == name_column]
    sample = "".join(f", which makes cell {sheet.at(y, x)} {brief(text)}" for y, x, text in (names or cells)[:1])
    name = _encoding_name(sheet.guessed_encoding or "")
    return (
        f"the file is not Unicode, so its encoding is a guess: {name}{sample}; save it as CSV UTF-8, or state the "
        f"right encoding, as in roster = {shown({'file': file, 'encoding': name})} (Western European is "
        "Windows-1252, Central European Windows-1250, and Cyrillic Windows-1251)"
    )


def _encoding_name(codec: str) -> str:
    return re.sub(r"^cp(?=125)", "Windows-", codec)


def _split_best(text: str, label: str, rule: HeaderRule) -> tuple[Grid, int, str]:
    """The rows, the header's index and the separator: the stated one, or that which gives the widest header."""
    stated = re.match(r'"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)', text, re.IGNORECASE)
    grids, failure = dict[str, Grid](), None
    for separator in stated[1] if stated else _SEPARATORS:
        try:
            grids[separator] = _split(text[stated.end() if stated else 0 :], separator, label)
        except InputError as error:
            failure = failure if separator not in text else failure or error
    headers = {separator: rule.find(rows) for separator, rows in grids.items()}
    found = [(grids[separator], header, separator) for separator, header in headers.items() if header is not None]
    if not found:
        raise failure or InputError(f"{label}: {rule.why_missing(grids.values())}")
    return max(found, key=lambda each: len(each[0][each[1]]))


def _split(text: str, separator: str, label: str) -> Grid:
    rows: list[list[Cell]] = []
    try:
        lines = io.StringIO(re.sub(r"\r\r\n|\r\n?", "\n", text))
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True):
            rows.append(list(map(_cell, row)))
    except (csv.Error, ValueError, TypeError):
        fault = 'has a quotation mark (") that is not closed, or is out of place'
        raise InputError(f"{label}: row {len(rows) + 1} {fault}") from None
    return rows


def _cell(text: str) -> Cell:
    """A failed formula is saved as #REF! or the like, in the program's language. It must not be read as a comment."""
    return error_cell(text) if text.isupper() and _ERROR_VALUE.fullmatch(text) else text


def _joined_cells(rows: Grid, width: int, separator: str) -> Iterator[str]:
    """Two stray quotation marks, such as ditto marks, make one cell of everything between them."""
    edges = (separator, "\n")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, str) and separator in cell:
                holds_a_row = "\n" in cell and cell.count(separator) >= width - 1
                if holds_a_row or (cell.startswith(edges) and cell.endswith(edges)):
                    yield (
                        f'cell {Position(row, column)}: a quotation mark (") joins other cells into this one, so '
                        f"they are not read: {brief(cell.strip())}; if it is a ditto mark, write the value out"
                    )
