"""Which rows of a sheet are units, and warnings about the others."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

from sim.errors import brief, shown
from sim.loading.rosters import cell_values
from sim.loading.rosters.columns import Columns
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import Sheet, cell_name, first_few, is_blank

_TOTALS = (
    *("total", "totals", "subtotal", "grand_total", "sum", "average", "summe", "gesamt"),
    *("celkem", "součet", "razem", "suma", "итого", "всего", "сумма"),
)
_WORDS_FOR_TOTAL = frozenset(_TOTALS) - {"average"}  # which is also a grade of troops


class UnitRows:
    def __init__(
        self,
        sheet: Sheet,
        columns: Columns,
        known_units: Collection[str],
        text: Callable[[int, int], str],
        add_error: Callable[[int, int, str], None],
    ) -> None:
        """`known_units` are the plain names that the scenario uses. A row with such a name is always a unit."""
        self._sheet, self._columns, self._known_units = sheet, columns, known_units
        self._text, self._add_error = text, add_error
        self.texts: dict[int, dict[int, str]] = {}  # by row and column, each cell that has a value
        self.warnings: list[str] = []

        header = sheet.rows[sheet.header]
        below = [row for row in range(sheet.header + 1, len(sheet.rows)) if sheet.rows[row] != header]
        filled = {row: found for row in below if (found := self._filled_columns(row))}
        width = max(len(header), min((len(sheet.rows[row]) for row in filled), default=0))
        comments = [row for row in filled if self._is_comment(row, filled[row][0])]
        for row in sorted(filled.keys() - comments):
            if len(sheet.rows[row]) > width:
                cause = f"is there a {shown(sheet.separator)} in a cell without quotes?"
                add_error(row, width, f"the row has more cells than the header; {cause}")
            else:
                self._read(row, filled[row])
        self.warnings += [*self._unseen_rows(comments), *self._possible_totals()]

    def _filled_columns(self, row: int) -> list[int]:
        cells = enumerate(self._sheet.rows[row])
        return [at for at, cell in cells if not is_blank(cell) and at not in self._columns.ignored]

    def _is_comment(self, row: int, first: int) -> bool:
        cell = self._sheet.rows[row][first]
        return isinstance(cell, str) and cell.lstrip().startswith("#") and plain_name(cell) not in self._known_units

    def _read(self, row: int, filled: list[int]) -> None:
        texts = {at: text for at in filled if not cell_values.is_nothing(text := self._text(row, at))}
        if warning := self._heading_or_total(row, texts):
            self.warnings.append(warning)
            return
        for at in texts.keys() - self._columns.paths.keys():
            found = f"found {brief(texts.pop(at))}"
            self._add_error(row, at, f"{found}, but the column has no heading in row {self._sheet.header + 1}")
        if texts:
            self.texts[row] = texts

    def _heading_or_total(self, row: int, texts: Mapping[int, str]) -> str | None:
        at = self._columns.name if self._columns.name in texts else 0
        if at not in texts or plain_name(texts[at]) in self._known_units:
            return None
        if plain_name(texts[at].rstrip(": ")) in _TOTALS:
            return f"cell {cell_name(row, at)}: {brief(texts[at])} is taken for a row of totals"
        if len(texts) == 1:
            return f"cell {cell_name(row, at)}: {brief(texts[at])} stands alone, so it is taken for a heading"
        return None

    def _unseen_rows(self, comments: list[int]) -> Iterator[str]:
        """Rows that look like units and are skipped; and rows that are read, though the spreadsheet hides them."""
        header = self._sheet.header
        if rows := [row for row in range(header) if self._holds_profile(row, least_numbers=2)]:
            yield f"a row above the header is skipped, though it holds a profile: {self._named(rows)}"
        if rows := [row for row in comments if self._holds_profile(row, least_numbers=1) and not self._says_total(row)]:
            remedy = "to have it read, remove the #, or name the unit in an army"
            yield f"a row that begins with # is skipped, though it holds a profile: {self._named(rows)}; {remedy}"
        if rows := sorted(self._sheet.hidden_rows & self.texts.keys()):
            yield f"a hidden row is read like any other: {self._named(rows)}; delete it if it is not wanted"

    def _possible_totals(self) -> Iterator[str]:
        """A name such as "Army total" could be a unit's, so the row is read."""
        if rows := [row for row in self.texts if self._says_total(row)]:
            effect = "is read as a unit, which `sim price` would price and put in armies"
            yield f"what looks like a row of totals {effect}: {self._named(rows)}; to skip it, begin the row with #"

    def _says_total(self, row: int) -> bool:
        name = plain_name(self._name(row))
        return name not in self._known_units and not _WORDS_FOR_TOTAL.isdisjoint(re.split(r"[\W_]+", name))

    def _holds_profile(self, row: int, least_numbers: int) -> bool:
        """Whether it has a name, and numbers or a base."""
        cells = {at: str(self._sheet.rows[row][at]).strip() for at in self._filled_columns(row)}
        numbers = sum(map(cell_values.is_number, cells.values()))
        base = plain_name(cells.get(self._columns.at(("base",)), ""))
        has_base = base in self._known_units or (row > self._sheet.header and bool(base) and "_" not in base)
        return len(cells) > numbers and len(cells) > 1 and (numbers >= least_numbers or has_base)

    def _named(self, rows: list[int]) -> str:
        return first_few([f"{brief(self._name(row))} (row {row + 1})" for row in rows], 20)

    def _name(self, row: int) -> str:
        filled = self._filled_columns(row)
        return str(self._sheet.rows[row][self._columns.name if self._columns.name in filled else filled[0]]).strip()
