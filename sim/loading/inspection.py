"""As much of a scenario as can be read, with each mistake at its key or its cell. It is to show, and not to play."""

import collections
import contextlib
import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.errors import InputError, Problem, dotted
from sim.loading import pipeline
from sim.loading.expansion import expand
from sim.loading.files import Source
from sim.loading.key_paths import merged, table
from sim.loading.pipeline import Loaded
from sim.loading.rosters.cell_values import cell_text
from sim.loading.rosters.files import RosterFile, SheetError
from sim.loading.rosters.headings import Headings
from sim.loading.rosters.sheets import HeaderRule, Position, Sheet, likeliest_header, no_header_message
from sim.loading.rosters.workbooks import read_workbook
from sim.loading.scenario import Scenario


@dataclass(frozen=True)
class Inspection:
    loaded: Loaded
    roster_file: RosterFile | None
    spec: Spec | None = None
    problems: Sequence[Problem] = ()  # the errors
    doubts: Sequence[Problem] = ()  # the warnings of its last check
    sheet_error: str = ""  # why the sheet cannot be read; the data then lacks its units

    @classmethod
    def of_scenario(cls, scenario: Scenario) -> Self:
        loaded = Loaded(scenario.label, scenario.game_definition, scenario.data, scenario.roster, scenario.layers)
        return cls(loaded, scenario.roster.origin if scenario.roster else None, scenario.spec)

    @classmethod
    def of_data(cls, source: Source, data: Data) -> Self:
        """`data` stands for the content of the file, which need not exist. A bad header or include is raised."""
        loaded, file, _ = pipeline.with_includes(source, data, (), Path())
        first = cls._read(loaded, file)
        if first.spec or not file or file.is_extended:
            return first
        extended = cls._read(loaded, file._replace(is_extended=True))
        return extended if first.sheet_error or extended.mistakes < first.mistakes else first

    @classmethod
    def _read(cls, loaded: Loaded, file: RosterFile | None) -> Self:
        try:
            loaded = pipeline.with_roster(loaded, file)
        except SheetError as error:
            data = merged(loaded.game.defaults(), loaded.data)
            return cls(loaded._replace(data=data, roster=error.roster), file, sheet_error=str(error))
        return cls(loaded, file).with_data(loaded.data)

    def with_data(self, data: Data) -> Self:
        """Checked afresh, with no file read again."""
        spec, problems = pipeline.check(self.loaded.game, data)
        errors, doubts = ([each for each in problems if each.warning == is_doubt] for is_doubt in (False, True))
        return replace(self, loaded=self.loaded._replace(data=data), spec=spec, problems=errors, doubts=doubts)

    @property
    def mistakes(self) -> int:
        return len(self.problems) + len(self.sheet_error.splitlines())

    @functools.cached_property
    def expanded(self) -> Data:
        return expand(self.loaded.data)[0]

    @property
    def own(self) -> Data:
        """What the scenario's own file holds."""
        return self.loaded.layers[-1].data

    @functools.cached_property
    def headings(self) -> Headings:
        return Headings(self.roster_file.columns if self.roster_file else {}, self.loaded.game, self.loaded.data)

    @functools.cached_property
    def sheets(self) -> list[Sheet]:
        """The tabs that are read. If no column is known to hold the names, those that look like a table."""
        if self.loaded.roster:
            return self.loaded.roster.sheets
        with contextlib.suppress(InputError):
            if self.roster_file:
                return tables_in(self.roster_file.source, self.roster_file.encoding)
        return []

    @property
    def unknown_headings(self) -> dict[Position, str]:
        if self.loaded.roster:
            return self.loaded.roster.unknown_headings
        found = {at: text for sheet in self.sheets for at, text in headings_of(sheet).items()}
        return {at: text for at, text in found.items() if self.headings.is_unknown(self.headings.meaning(text))}

    @functools.cached_property
    def bad_cells(self) -> dict[Position, str]:
        """Each with what is wrong. Under an unknown heading it is only the heading that needs mending."""
        if not (roster := self.loaded.roster):
            return {}
        found = {at: [message] for at, message in roster.errors.items()}
        values_in = collections.Counter(roster.cells.values())  # a list of weapons has many
        for problem in self.problems:
            if roster.covers(problem.path):
                at, key = roster.position_of(problem.path), dotted(problem.path[2:])
                is_own_cell = roster.cells.get(problem.path) == at and (len(problem.path) == 3 or values_in[at] == 1)
                found.setdefault(at, []).append(problem.message if is_own_cell else f"{key} {problem.message}".strip())
        unknown = {at[1:] for at in roster.unknown_headings}
        return {
            at: "; ".join(dict.fromkeys(messages))
            for at, messages in found.items()
            if at[1:] not in unknown or at in roster.errors
        }

    @property
    def own_columns(self) -> Data:
        """The `roster.columns` of the scenario's own file."""
        return table(table(self.own, "roster"), "columns")


def tables_in(source: Source, encoding: str | None = None) -> list[Sheet]:
    """The visible tabs of a file, each with the row that looks most like a header."""
    sheets = read_workbook(source, HeaderRule(likeliest_header, no_header_message, "roster.encoding"), encoding).sheets
    headers = [(sheet, likeliest_header(sheet.rows)) for sheet in sheets if not sheet.is_hidden]
    return [replace(sheet, header=row, label=sheet.tab or "") for sheet, row in headers if row is not None]


def headings_of(sheet: Sheet) -> dict[Position, str]:
    texts = {at: cell_text(cell) for at, cell in enumerate(sheet.rows[sheet.header]) if isinstance(cell, str)}
    return {sheet.at(sheet.header, at): text for at, text in texts.items() if text and not text.startswith("#")}
