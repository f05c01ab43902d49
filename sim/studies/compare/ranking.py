"""The headline of a comparison: which variants are shown to be better, best or worse, and which are tied."""

import shlex
from collections.abc import Iterator

import numpy as np

from sim.report.numbers import Rounded, difference_in_words, rounded
from sim.studies.common.cells import Cells
from sim.studies.common.changes_in_battle import changes_in_battle
from sim.studies.common.wording import SideName, settings_in_words
from sim.studies.compare.variant_grid import VariantGrid
from sim.studies.stats.intervals import Estimate
from sim.studies.stats.paired_differences import PairedScores
from sim.words import listed

_MAX_NAMED = 4


def for_whom(cells: Cells, side: SideName) -> str:
    """What follows "better" or "best". It goes without saying among a side's own settings."""
    return "" if _all_belong_to(side, cells) else f" for {side}"


def _all_belong_to(side: SideName, cells: Cells) -> bool:
    return all(path[:2] == ("sides", side.key) for path in cells.paths)


class Ranking:
    """Variants with the same settings count once. Variant 0, the first, is the baseline."""

    def __init__(self, cells: Cells, grid: VariantGrid, paired: PairedScores) -> None:
        self._cells, self._paired = cells, paired
        self._side = SideName(paired.digests.schema.sides[paired.side])
        self._for_whom = for_whom(cells, self._side)
        self._against_first = grid.differences(paired)
        self._order: list[int] = sorted(np.unique(grid.originals).tolist(), key=lambda cell: -paired.scores.value[cell])
        self._lead = self._leads()
        is_beaten = (self._lead.low > 0) | (self._against_first.high < 0)
        self._tied = [cell for cell in self._order if not is_beaten[cell]]  # the leader is the first of them

    def _leads(self) -> Estimate:
        """The highest score minus that of each variant.

        Any variant might have come top, so the intervals are simultaneous over all pairs. A pair with the first
        variant was planned, and keeps the interval that the table shows.
        """
        leader, count, each = self._order[0], len(self._order), np.eye(len(self._cells))
        value, low, high = self._against_first
        if leader == 0:
            return Estimate(-value, -high, -low)
        lead = self._paired.contrast(each[leader] - each, count * (count - 1) // 2)
        for ends, planned in zip(lead, self._against_first, strict=True):
            ends[0] = planned[leader]
        return lead

    def sentences(self) -> Iterator[str]:
        yield from self._findings()
        enemy = SideName(self._paired.digests.schema.sides[1 - self._paired.side])
        if _all_belong_to(enemy, self._cells) and len(self._order) > 1:
            yield (
                f"These settings belong to {enemy}, for whom better and worse are the other way round. "
                f"To rank them for {enemy}, add --side {shlex.quote(enemy.key)}."
            )

    def reasons(self) -> Iterator[str]:
        """For the variants with the highest and the lowest score, if they are shown to differ from the first."""
        _, low, high = self._against_first
        for cell in dict.fromkeys([self._order[0], self._order[-1]]):
            if low[cell] > 0 or high[cell] < 0:
                names = f"with {self._name(cell)}", f"with {self._name(0)}"
                yield from changes_in_battle(self._paired.digests, cell, 0, *names)

    def _findings(self) -> Iterator[str]:
        side, count, leader = self._side, len(self._order), self._order[0]
        if count == 1:
            yield f"Every variant has the same settings. With {self._name(0)}, {side.does('score')} {self._score(0)}."
            return
        if count == 2:
            yield self._versus_first(max(self._order))
            return
        if better := [cell for cell in self._order if self._against_first.low[cell] > 0]:
            yield self._versus_first(better[0])
        if len(self._tied) > 1:
            yield self._ties()
        elif better:
            runner_up = self._order[1]
            margin = f": compared with {self._name(runner_up)}, it is {_in_words(self._lead, runner_up)}"
            yield f"That is the best of the {count} variants{self._for_whom}{margin * (runner_up != 0)}."
        else:
            best = f"{side.does('do')} best with {self._name(leader)}"
            yield f"Of the {count} variants, {best}, and {side.verb('score')} {self._score(leader)}."
        if worse := [cell for cell in reversed(self._order) if self._against_first.high[cell] < 0]:
            yield self._worse(worse)

    def _versus_first(self, cell: int) -> str:
        scores = f"{self._side.does('score')} {self._score(cell).value}, against {self._score(0).value}"
        change = _in_words(self._against_first, cell).replace(" by ", f"{self._for_whom} by ", 1)
        return f"With {self._name(cell)}, {scores} with {self._name(0)}: {change}."

    def _ties(self) -> str:
        tied, leader = self._tied, self._tied[0]
        scores = [f"{self._score(cell).value} with {self._name(cell)}" for cell in tied[:_MAX_NAMED]]
        if len(tied) > _MAX_NAMED:
            scores[-1] = f"{self._score(tied[-1]).value} or more with {len(tied) - _MAX_NAMED + 1} other variants"
        most = max(tied[1:], key=lambda cell: self._lead.high[cell])
        lead = rounded("number", *(100 * values[most] for values in self._lead)).high
        return (
            f"Which is best{self._for_whom} is too close to call: {self._side.does('score')} {self._listed(scores)}. "
            f"Among these, the lead with {self._name(leader)} is {lead} percentage points at most."
        )

    def _worse(self, lowest_first: list[int]) -> str:
        named = lowest_first if len(lowest_first) <= _MAX_NAMED else lowest_first[:1]
        losses = [
            f"{_in_words(self._against_first, cell, ' percentage points' * (cell == named[0]))} with {self._name(cell)}"
            for cell in named
        ]
        others = len(lowest_first) - len(named)
        rest = f" {others} other variants are also shown to be worse." * bool(others)
        return f"Compared with {self._name(0)}, {self._side.does('do')} {self._listed(losses)}.{rest}"

    def _listed(self, clauses: list[str]) -> str:
        """With semicolons where a variant's name is itself a list."""
        return "; ".join(clauses) if len(self._cells.names) > 1 else listed(clauses)

    def _name(self, cell: int) -> str:
        return settings_in_words(self._cells.settings(cell), self._side.key)

    def _score(self, cell: int) -> Rounded:
        scores = self._paired.scores
        return rounded("percent", *scores.at(cell), width=(scores.high - scores.low).max())


def _in_words(differences: Estimate, cell: int, unit: str = " percentage points") -> str:
    return difference_in_words(differences.value[cell], differences.low[cell], differences.high[cell], unit)
