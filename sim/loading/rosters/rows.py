"""Which rows of a sheet are units, and warnings about the others."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

from sim.errors import brief, shown
from sim.loading.rosters import cell_values
from sim.loading.rosters.columns import Columns
from sim.loading.rosters.headings import WEAPON, WEAPONS
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import Position, Sheet, first_few, is_blank

_TOTALS = (
    *("total", "totals", "subtotal", "grand_total", "sum", "average", "summe", "gesamt"),
    *("celkem", "součet", "razem", "suma", "итого", "всего", "сумма"),
)
_WORDS_FOR_TOTAL = frozenset(_TOTALS) - {"average"}  # which is also a grade of troops


class Rows:
    def __init__(
        self,
        sheet: Sheet,
        columns: Columns,
        known_units: Collection[str],
        is_extended: bool,
        text: Callable[[int, int], str],
        add_error: Callable[[int, int, str], None],
    ) -> None:
        """`known_units` are the plain names that the scenario uses. A row with such a name is always a unit."""
        self._sheet, self._columns, self._known_units = sheet, columns, known_units
        self._is_extended, self._text, self._add_error = is_extended, text, add_error
        self.texts: dict[int, dict[int, str]] = {}  # by row and column, each cell that has a value
        self.after_breaks: dict[int, str] = {}  # the rows that do not go on from the one above, with any heading
        self._weapon_columns = columns.all_at(WEAPON, WEAPONS) if is_extended else []
        self._headings: dict[Position, str] = {}
        self._totals: dict[Position, str] = {}

        header = sheet.rows[sheet.header]
        below = [row for row in range(sheet.header + 1, len(sheet.rows)) if not self._is_header(row)]
        filled = {row: found for row in below if (found := self._filled_columns(row))}
        width = max(len(header), min((len(sheet.rows[row]) for row in filled), default=0))
        comments, heading = {row for row in filled if self._is_comment(row, filled[row][0])}, None
        for row in filled:
            if row in comments:  # which may be a unit, whose further rows are still there
                is_unit = len(filled[row]) > 1 and str(sheet.rows[row][filled[row][0]]).strip() != "#"
                heading = "" if is_unit else heading
            elif len(sheet.rows[row]) > width:
                cause = f"is there a {shown(sheet.separator)} in a cell without quotes?"
                add_error(row, width, f"the row has more cells than the header; {cause}")
            elif (skipped := self._read(row, filled[row])) is not None:
                heading = skipped
            elif heading is not None and row in self.texts:
                self.after_breaks[row], heading = heading, None
        self.warnings = [*self._skipped_rows(), *self._unseen_rows(sorted(comments)), *self._possible_totals()]

    def _skipped_rows(self) -> Iterator[str]:
        yield from (f"cell {at}: {brief(text)} is taken for a row of totals" for at, text in self._totals.items())
        headings = [] if self._columns.role == "upgrades" else list(self._headings.items())
        if self._is_extended and len(headings) > 1:
            named = first_few([f"{brief(text)} (cell {at})" for at, text in headings], 20)
            yield f"a name that stands alone is taken for a heading, and not for a unit or a faction: {named}"
        else:
            yield from (f"cell {at}: {brief(text)} stands alone, so it is taken for a heading" for at, text in headings)

    def _is_header(self, row: int) -> bool:
        """A section may repeat the header, with its own title in place of the first heading."""
        cells, header = self._sheet.rows[row], self._sheet.rows[self._sheet.header]
        if self._is_extended and len(self._columns.paths) > 2:
            at = self._columns.name
            return [*cells[:at], *cells[at + 1 :]] == [*header[:at], *header[at + 1 :]]
        return cells == header

    def _filled_columns(self, row: int) -> list[int]:
        cells = enumerate(self._sheet.rows[row])
        return [at for at, cell in cells if not is_blank(cell) and at not in self._columns.ignored]

    def _is_comment(self, row: int, first: int) -> bool:
        cell = self._sheet.rows[row][first]
        return isinstance(cell, str) and cell.lstrip().startswith("#") and plain_name(cell) not in self._known_units

    def _read(self, row: int, filled: list[int]) -> str | None:
        """If the row is skipped, this gives the text of a heading, or no text for a total."""
        texts = {at: text for at in filled if not cell_values.is_nothing(text := self._text(row, at))}
        for at in self._weapon_columns:
            if texts.get(at, "").casefold() in ("none", "unarmed"):
                del texts[at]
        if (skipped := self._heading_or_total(row, texts)) is not None:
            return skipped
        for at in texts.keys() - self._columns.paths.keys():
            found = f"found {brief(texts.pop(at))}"
            self._add_error(row, at, f"{found}, but the column has no heading in row {self._sheet.header + 1}")
        if texts:
            self.texts[row] = texts
        return None

    def _heading_or_total(self, row: int, texts: Mapping[int, str]) -> str | None:
        at = self._columns.name if self._columns.name in texts else min(self._columns.paths) * self._is_extended
        if at not in texts or plain_name(texts[at]) in self._known_units:
            return None
        if plain_name(texts[at].rstrip(": ")) in _TOTALS:
            self._totals[self._sheet.at(row, at)] = texts[at]
            return ""
        if len(texts) == 1:
            return self._headings.setdefault(self._sheet.at(row, at), texts[at])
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
        return first_few([f"{brief(self._name(row))} (row {self._sheet.at(row, 0).row_name})" for row in rows], 20)

    def _name(self, row: int) -> str:
        filled = self._filled_columns(row)
        return str(self._sheet.rows[row][self._columns.name if self._columns.name in filled else filled[0]]).strip()
