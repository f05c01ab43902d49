"""A roster's sheets, split into columns and rows, with each cell as the value that its key takes."""

import functools
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sim.combat.keywords import TAGS, is_dice
from sim.engine.game import Data, Game
from sim.errors import KeyPath, brief, hint
from sim.loading.glossary import NOT_A_BONUS
from sim.loading.key_paths import is_collection, type_at
from sim.loading.rosters import cell_values
from sim.loading.rosters.cell_values import CellError, CellParser, SpanError, cell_text
from sim.loading.rosters.columns import Columns
from sim.loading.rosters.files import RosterFile
from sim.loading.rosters.headings import NAME, Headings
from sim.loading.rosters.name_matching import Vocabulary, plain_name
from sim.loading.rosters.roster import MAX_MESSAGES
from sim.loading.rosters.rows import Rows
from sim.loading.rosters.sheets import NAME_COLUMNS, Position, Sheet, Unreadable, roster_header
from sim.loading.rosters.tabs import Role, find_tabs
from sim.loading.rosters.workbooks import read_workbook

RANGE = "range"
MELEE = ("melee", "mêlée")
_NO_POINTS_YET = re.compile(r"\?+|t\.?b\.?[dca]\.?", re.IGNORECASE)
_NO_LIMIT = re.compile(r"any|none|unlimited|no limit|\*|\u221e|(?P<least>[0-9]+) ?\+", re.IGNORECASE)


class Tab:
    def __init__(
        self, sheet: Sheet, role: Role, headings: Headings | None, known: Collection[str], errors: dict[Position, str]
    ) -> None:
        """`known` are the plain names of the units that the scenario uses."""
        self.sheet, self.role, self.at, self._errors = sheet, role, sheet.at, errors
        self._headings, self.passed_over = headings, list[Position]()  # unreadable cells that nothing would read
        self.columns = Columns(sheet, role, headings, self.text, self.add_error)
        self.rows = Rows(sheet, self.columns, known, headings is not None, self._text_below_header, self.add_error)
        self.texts = self.rows.texts
        by_column = {at: [texts[at] for texts in self.texts.values() if at in texts] for at in self.columns.paths}
        self.flag_columns = {at for at, texts in by_column.items() if all(map(cell_values.is_flag, texts))}
        self.number_columns = {at for at, texts in by_column.items() if _are_mostly_numbers(texts)}

    def add_error(self, row: int, column: int, message: str) -> None:
        self._errors.setdefault(self.at(row, column), message)

    def text(self, row: int, column: int, is_needed: bool = True) -> str:
        try:
            return cell_text(self.sheet.rows[row][column])
        except CellError as error:
            if is_needed:
                self.add_error(row, column, str(error))
            return ""

    def lines(self, row: int, column: int) -> str:
        """The text of a cell that holds a list, in which a line break is a separator."""
        cell = self.sheet.rows[row][column]
        return "\n".join(map(cell_text, cell.splitlines())) if isinstance(cell, str) else self.texts[row][column]

    def _text_below_header(self, row: int, column: int) -> str:
        path = self.columns.paths.get(column, ())
        is_unreadable = isinstance(self.sheet.rows[row][column], Unreadable)
        if is_unreadable and self.role != "upgrades" and self._headings and self._headings.is_idle(path):
            self.passed_over.append(self.at(row, column))
            return ""
        return self.text(row, column, is_needed=path != ("notes",))


class Book:
    """What the readers of units, weapons and upgrades share."""

    def __init__(self, file: RosterFile, game: Game[Any], data: Data) -> None:
        """`data` is the scenario with the game's defaults."""
        self.game, self.data = game, data
        self.vocabulary, self.headings = Vocabulary(data), Headings(file.columns, game, data)
        names = self.headings.words_for(NAME) if file.is_extended else NAME_COLUMNS
        self.workbook = read_workbook(file.source, roster_header(names), file.encoding)
        self.file = file = file._replace(is_extended=file.is_extended or self.workbook.format in (".ods", ".xls"))
        self.errors: dict[Position, str] = {}
        self.doubts: dict[str, list[Position]] = {}  # warnings, each with its cells
        sheets, self.warnings = find_tabs(self.workbook, file, self.headings)
        headings = self.headings if file.is_extended else None
        self.tabs = [Tab(sheet, role, headings, self.vocabulary.units, self.errors) for role, sheet in sheets]
        has_commas = self.tabs[0].sheet.separator == ","
        self.parser = CellParser(self._typed_numbers(), has_commas, game.lengths, self.vocabulary.words)
        for tab in self.tabs:
            for at in tab.passed_over:
                self.doubt(at, "it has no value that can be read, and is skipped, since no rule reads its column")
            for column, measure in tab.columns.measures.items():
                with self.reading(tab.at(tab.sheet.header, column)):
                    self.parser.measured_in(measure, tab.text(tab.sheet.header, column))

    @property
    def has_tags(self) -> bool:
        column = self.tabs[0].columns.at((TAGS,))
        return self.headings.glossary.reads_tags and any(column in texts for texts in self.tabs[0].texts.values())

    def tabs_of(self, role: Role) -> list[Tab]:
        return [tab for tab in self.tabs if tab.role == role]

    def unknown_headings(self) -> dict[Position, str]:
        unknown = {
            tab.at(tab.sheet.header, column): tab.columns.texts[column]
            for tab in self.tabs
            for column, path in tab.columns.paths.items()
            if tab.role != "upgrades" and self.headings.is_unknown(path)
        }
        return unknown | {at: heading for at, heading, _ in self.skipped_numbers()}

    def skipped_numbers(self) -> Iterator[tuple[Position, str, str]]:
        """The headings that are skipped as comments, but where # may mean "number of". Each comes with that key."""
        for tab in self.tabs_of("units"):
            for column in sorted(tab.columns.ignored):
                heading = str(tab.sheet.rows[tab.sheet.header][column]).strip()
                key = plain_name(heading.lstrip("# ")).removeprefix("of_")
                is_comment = heading.startswith("#") and not self.headings.is_stated(heading)
                if is_comment and self.kind((key,)) in (int, float) and tab.columns.at((key,)) < 0:
                    yield tab.at(tab.sheet.header, column), heading, key

    def reading(self, at: Position) -> cell_values.Reading:
        """A context in which a `CellError` is recorded as an error of this cell."""
        return cell_values.Reading(functools.partial(self.errors.setdefault, at))

    def doubt(self, at: Position, message: str) -> None:
        self.doubts.setdefault(message, []).append(at)

    def hint(self, word: str, known: Iterable[str]) -> str:
        """The end of an error about an unknown word. A near miss is slow to find, and only the first errors show."""
        return f"; {hint(word, known)}" if len(self.errors) < MAX_MESSAGES else ""

    def minds_blanks(self, key: str) -> bool:
        return key == RANGE or key in self.headings.glossary.table.never_blank

    def kind(self, path: KeyPath) -> Any:
        """The type of a unit's key, or None if the game does not say."""
        model: Any = self.game.spec
        return type_at(model, ("units", "", *path))

    def value(self, tab: Tab, row: int, column: int, path: KeyPath) -> Any:
        """A cell as the value at this path of a unit. Where the game does not say what that takes, the column does."""
        text, kind = tab.texts[row][column], self.kind(path)
        if tab.columns.paths[column] in (("base",), ("faction",), ("notes",)):
            return text
        if path[-1] == RANGE and kind in (int, float) and text.casefold() in MELEE:
            return 0
        if self.file.is_extended:
            if (path == ("points",) and _NO_POINTS_YET.fullmatch(text)) or self._is_no_limit(tab, row, column, path):
                return None
            if self.headings.glossary.is_refused_bonus(path[-1], text):
                raise CellError(f"{brief(text)} {NOT_A_BONUS}")
            if (kind is None and is_dice(text)) or (path[-1] in self.headings.glossary.table.pairs and "/" in text):
                return text
        is_true_or_false = self.file.is_extended and text.casefold() in ("true", "false")
        try:
            is_flag = kind is None and (column in tab.flag_columns or is_true_or_false)
            value = self.parser.value(tab.sheet.rows[row][column], bool if is_flag else kind)
        except SpanError as span:
            return self._span(tab.at(row, column), path, span)
        if kind is None and value == text and column in tab.number_columns:
            remedy = "put it in quotes if it is meant"
            remedy = "write the number" if path[-1] in self.headings.glossary.table.numbers else remedy
            raise CellError(f"found {brief(text)}, but the rest of the column has numbers; {remedy}")
        return value

    def _is_no_limit(self, tab: Tab, row: int, column: int, path: KeyPath) -> bool:
        match = _NO_LIMIT.fullmatch(tab.texts[row][column]) if path == ("limit",) else None
        if match:
            self._doubt_least(tab.at(row, column), match["least"])
        return bool(match)

    def _span(self, at: Position, path: KeyPath, span: SpanError) -> int:
        if span.is_ordered and path == ("limit",) and self.file.is_extended and len(span.high) < 10:
            self._doubt_least(at, span.low)
            return int(span.high)
        if span.is_ordered and path[-1] == RANGE and self.kind((*path[:-1], "min_range")):
            raise CellError(f"{span}; write {span.high} here, and {span.low} in a column min_range")
        raise span

    def _doubt_least(self, at: Position, least: str | None) -> None:
        if least and least.strip("0"):
            self.doubt(at, "a limit is only the most that an army may hold, so the least is not read")

    def _typed_numbers(self) -> Iterator[str]:
        """A list such as 3,2 and a name such as 7.5 say nothing of the sheet's decimal mark."""
        for tab in self.tabs:
            for at, path in tab.columns.paths.items():
                if not (path == NAME or (kind := self.kind(path)) is str or is_collection(kind)):
                    filled = (row for row, texts in tab.texts.items() if at in texts)
                    yield from (tab.texts[row][at] for row in filled if isinstance(tab.sheet.rows[row][at], str))


def _are_mostly_numbers(texts: Collection[str]) -> bool:
    return 2 * sum(map(cell_values.is_number, texts)) >= len(texts)
