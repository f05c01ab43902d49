"""The chance of each tuple of some counts, as arrays with an entry for each state."""

import math
import threading
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from sim.dice.exact import Chances

MAX_STATES = 2_000_000
_MAX_WORK = 5 * MAX_STATES
_CACHED_NUMBERS = 8_000_000

Counts = NDArray[np.int64]
DieCounts = tuple[tuple[tuple[int, ...], float], ...]
"""What one die can add to some counts, with the chance of each."""


def table_cache(size_of: Callable[[Any], int]) -> LRUCache[Any, Any]:
    """Tables differ so much in size that a cache has to count their numbers."""
    return LRUCache(_CACHED_NUMBERS, getsizeof=lambda table: 500 + size_of(table))


class TooManyStatesError(Exception):
    pass


class Outcomes(NamedTuple):
    """`values` has a row for each count and a column for each outcome."""

    values: Counts
    chances: Chances

    @classmethod
    def of(cls, pairs: DieCounts) -> "Outcomes":
        values, chances = zip(*pairs, strict=True)
        return cls(np.array(values, np.int64).T, np.array(chances))

    @property
    def size(self) -> int:
        return self.values.size + self.chances.size

    def merged(self) -> "Outcomes":
        values, inverse = _distinct(self.values)
        return Outcomes(values, np.bincount(inverse, self.chances).astype(np.float64, copy=False))


class Groups(NamedTuple):
    """The states that agree in some counts."""

    values: list[dict[str, int]]
    of_state: NDArray[np.intp]
    chances: list[float]


class CountTable(NamedTuple):
    names: tuple[str, ...]
    states: Outcomes

    def rows(self, names: Sequence[str]) -> Counts:
        return self.states.values[[self.names.index(name) for name in names]]

    def grouped(self, by: Collection[str], most: int) -> Groups:
        names = [name for name in self.names if name in by]
        values, inverse = _distinct(self.rows(names))
        if values.shape[1] > most:
            raise TooManyStatesError
        listed = [dict(zip(names, group, strict=True)) for group in values.T.tolist()]
        return Groups(listed, inverse, np.bincount(inverse, self.states.chances).tolist())

    def joined(
        self, groups: Groups, added: Sequence[str], outcomes: list[Outcomes], keep: Collection[str]
    ) -> "CountTable":
        """Follow each state with each outcome of its group, which gives the `added` counts. Only `keep` stay."""
        kept = [name for name in self.names if name in keep]
        values, chances = self.rows(kept), self.states.chances
        if not added:
            return self if len(kept) == len(self.names) else CountTable(tuple(kept), Outcomes(values, chances).merged())
        sizes = np.array([len(each.chances) for each in outcomes])
        repeats = sizes[groups.of_state]
        ends = repeats.cumsum()
        if ends[-1] > MAX_STATES:
            raise TooManyStatesError
        place = np.arange(ends[-1]) + (sizes.cumsum()[groups.of_state] - ends).repeat(repeats)
        new_values = np.concatenate([each.values for each in outcomes], axis=1)[:, place]
        new_chances = np.concatenate([each.chances for each in outcomes])[place]
        states = Outcomes(
            np.concatenate([values.repeat(repeats, axis=1), new_values]), chances.repeat(repeats) * new_chances
        )
        return CountTable((*kept, *added), states if len(kept) == len(self.names) else states.merged())


def totals_of(die: DieCounts, numbers: Collection[int]) -> dict[int, Outcomes]:
    """What each of some numbers of dice add up to."""
    total = Outcomes(np.zeros((len(die[0][0]), 1), np.int64), np.ones(1))
    totals, work = {0: total}, 0
    for number in range(1, max(numbers) + 1):
        size = len(total.chances) * len(die)
        if size > MAX_STATES or (work := work + size) > _MAX_WORK:
            raise TooManyStatesError
        total = _total(die, number, total)
        if number in numbers:
            totals[number] = total
    return totals


@cached(table_cache(lambda total: total.size), key=lambda die, number, _: (die, number), lock=threading.Lock())
def _total(die: DieCounts, number: int, of_one_fewer: Outcomes) -> Outcomes:
    one = Outcomes.of(die)
    chances = np.outer(of_one_fewer.chances, one.chances).ravel()
    return Outcomes((of_one_fewer.values[:, :, None] + one.values[:, None]).reshape(-1, len(chances)), chances).merged()


def _distinct(values: Counts) -> tuple[Counts, NDArray[np.intp]]:
    """The distinct columns, and which of them each column is."""
    counts, states = values.shape
    if not counts or states == 1:
        return values[:, :1], np.zeros(states, np.intp)
    low = values.min(axis=1, keepdims=True)
    shifted = values - low
    spans = (shifted.max(axis=1) + 1).tolist()
    if counts > 32 or (box := math.prod(spans)) >= 1 << 62:
        distinct, inverse = np.unique(values, axis=1, return_inverse=True)
        return distinct, inverse.ravel()
    keys = np.ravel_multi_index(tuple(shifted), spans)
    if box <= 4096 + 8 * states:  # counting is then quicker than sorting
        occurs = np.bincount(keys) > 0
        found, inverse = occurs.nonzero()[0], occurs.cumsum()[keys] - 1
    else:
        found, inverse = np.unique(keys, return_inverse=True)
    return np.array(np.unravel_index(found, spans)) + low, inverse
