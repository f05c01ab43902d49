"""Deciding which trials each cell still needs, having them played, and adding up the results."""

import contextlib
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.batch import coverage, interrupts, stopping
from sim.batch.job import WHOLE, Counts, Goal, Mask, Rows, Shard, Span
from sim.batch.parts import Parts
from sim.batch.progress import progress_bar

SpanRunner = Callable[[list[Span]], Generator[Rows, None, None]]


@dataclass
class Accumulator:
    """For each cell: its summed vector, the trials in it, and whether it has met its goal."""

    vectors: NDArray[Any]
    trials: Counts
    finished: Mask
    rounds: list[Rows] = field(default_factory=list)  # the same sums by checkpoint, for storing them later
    newly_played: int = 0

    @classmethod
    def empty(cls, goal: Goal) -> "Accumulator":
        vectors = np.zeros((goal.cells, goal.width), np.int64)
        return cls(vectors, np.zeros(goal.cells, np.int64), np.zeros(goal.cells, np.bool_))

    @property
    def already_stored(self) -> int:
        """The trials that were read, and not played."""
        return int(sum(self.trials.tolist())) - self.newly_played

    def add(self, rows: Rows) -> None:
        cells, first, last = rows.spans.T
        if rows.vectors.dtype.kind == "f":  # the chances of an exact solution
            self.vectors = self.vectors.astype(np.float64)
        # New tallies go at the end of a vector, so one that was stored without them is shorter.
        np.add.at(self.vectors[:, : rows.vectors.shape[1]], cells, rows.vectors)
        np.add.at(self.trials, cells, last - first)


def run_to_goal(
    goal: Goal, parts: Parts | None, play: SpanRunner | None, shard: Shard = WHOLE, label: str = "Playing"
) -> Accumulator:
    """Read the stored trials, and play the missing ones, in rounds. With no `play`, it only reads."""
    accumulator = Accumulator.empty(goal)
    wanted = np.zeros((goal.cells, 3), np.int64)
    wanted[:, 0], wanted[:, 2] = np.arange(goal.cells), stopping.first_target(goal)
    while len(wanted):
        cells = wanted[:, 0]
        before, missing = accumulator.vectors[cells], wanted
        if parts:
            used = coverage.select(parts.spans, wanted, goal.cells)
            for rows in parts.fetch(used):
                accumulator.add(rows)
            missing = coverage.gaps(parts.spans[used], wanted)
        if play:
            _play_round(coverage.for_shard(missing, shard, goal), play, accumulator, parts, label)
        reached = accumulator.trials[cells] == wanted[:, 2]
        cells, played = cells[reached], wanted[reached, 2]
        added = before[reached].astype(accumulator.vectors.dtype, copy=False)
        del before  # a run's vector can be 80 MB, so no copy is kept that need not be
        accumulator.rounds.append(Rows(wanted[reached], np.subtract(accumulator.vectors[cells], added, out=added)))
        targets = stopping.next_targets(goal, accumulator.vectors[cells], played)
        accumulator.finished[cells] = targets == played
        wanted = np.column_stack([cells, played, targets])[targets > played]
    return accumulator


def _play_round(spans: Counts, play: SpanRunner, accumulator: Accumulator, parts: Parts | None, label: str) -> None:
    total = sum((spans[:, 2] - spans[:, 1]).tolist())
    results = play(list(map(Span._make, spans.tolist())))
    with contextlib.closing(results), progress_bar(total, label) as advance:
        try:
            for rows in results:
                with interrupts.deferred():
                    accumulator.add(rows)
                    accumulator.newly_played += rows.trials
                    if parts:
                        parts.add(rows)
                advance(rows.trials)
        finally:
            if parts:
                with interrupts.deferred():
                    parts.flush()
