"""Many matches of one game, laid end to end so that its entry plays them all in one call."""

import itertools
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.engine import queue_entry as column
from sim.engine.match import NO_LOG, Match
from sim.engine.state import SNAPSHOTS, Tables, Trials
from sim.engine.tallies import Tallies
from sim.jit import as_numpy


class MatchQueue:
    """It counts each match's `outcomes`, or else, `with_tallies`, its `tallies`.

    Those lack the shares of points lost, which only a whole run reports.
    """

    def __init__(self, matches: Sequence[Match[Any]], with_tallies: bool) -> None:
        self._matches, self._rows = matches, np.zeros((len(matches), column.ROW_LENGTH), np.int64)
        starts = [match.start_bytes for match in matches]
        raw = np.concatenate([starts[0]] * SNAPSHOTS + starts)
        self._states = np.frombuffer(raw.data, as_numpy(matches[0].start).dtype)
        self._words = self._joined_words()
        self.outcomes = np.zeros((len(matches), 3), np.int64)

        lengths = np.array([match.schema.length for match in matches])
        firsts = lengths.cumsum() - lengths if with_tallies else 0 * lengths  # or else all write to the same place
        self._set(column.TALLIES, firsts, firsts + lengths)
        self._tallies = np.zeros((firsts + lengths).max(), np.int64)
        self._totals = self._shares = np.zeros(0, np.int64)
        if with_tallies:
            totals = np.array([match.totals_length for match in matches])
            units = np.array([len(match.schema.units) for match in matches])
            self._set(column.TOTALS, totals.cumsum() - totals, totals.cumsum())
            self._set(column.SHARES, 0, 2 * units)
            self._totals, self._shares = np.zeros(totals.sum(), np.int64), np.zeros(2 * units.max(), np.int64)

    def _set(self, at: int, starts: Any, ends: Any) -> None:
        self._rows[:, at], self._rows[:, at + 1] = starts, ends

    def _joined_words(self) -> Words:
        """Matches from one `GrowingShelf` have words that begin at the same address. Those are not copied."""
        every = [(match.words.ctypes.data, match.words) for match in self._matches]
        longest = dict(sorted(every, key=lambda each: len(each[1])))
        places = dict(zip(longest, itertools.accumulate(map(len, longest.values()), initial=0), strict=False))
        firsts = np.array([places[address] for address, _ in every])
        self._set(column.WORDS, firsts, firsts + [len(words) for _, words in every])
        return np.concatenate(list(longest.values())) if len(longest) > 1 else longest[every[0][0]]

    def play(self, seed: int, firsts: NDArray[np.int64], lasts: NDArray[np.int64]) -> None:
        """Each match's trials from its first up to, but not including, its last."""
        counts, ends = lasts - firsts, np.cumsum(lasts - firsts)
        self._set(column.TRIALS, firsts, lasts)
        winners = np.zeros(0 if len(self._totals) else ends[-1], np.int8)
        if len(winners):
            self._set(column.WINNERS, ends - counts, ends)
        arrays = cast(Any, (winners, self._totals, self._shares))
        trials = Trials(seed, 0, 0, *arrays)._replace(queue=cast(Any, self._rows.ravel()))
        tables = Tables(cast(Any, self._words), cast(Any, self._tallies), NO_LOG)
        self._matches[0].entry(cast(Any, self._states), tables, trials)
        if len(winners):
            places = np.repeat(np.arange(0, self.outcomes.size, 3), counts) + winners
            self.outcomes += np.bincount(places, minlength=self.outcomes.size).reshape(-1, 3)

    def tallies(self) -> list[Tallies]:
        ranges = self._rows[:, column.TALLIES : column.TALLIES + 2].tolist()
        return [Tallies(each.schema, self._tallies[a:b]) for each, (a, b) in zip(self._matches, ranges, strict=True)]
