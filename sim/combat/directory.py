"""The directory of matchups with which a scenario's words begin (see `tables`), filled in as kinds of unit meet."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from typing import Generic, TypeVar

import numpy as np

from sim.combat.tables import BAND_WORDS, FIRST_BAND, packed_grid
from sim.combat.volley_grid import VolleyGrid
from sim.dice import exact
from sim.dice.tables import Words, sampling_table
from sim.engine.growing_shelf import GrowingShelf

Kind = TypeVar("Kind", bound=Hashable)

_NO_DAMAGE = sampling_table(exact.certainly(0), 0.0)


class Directory(Generic[Kind]):
    """It has room for `size` kinds. A game may put more tables on its `shelf`."""

    def __init__(self, size: int) -> None:
        self.size, self.shelf = size, GrowingShelf()
        self.shelf.put(_empty_directory(size), "directory")
        self.kinds: list[Kind] = []
        self.grids = defaultdict[int, dict[int, VolleyGrid]](dict)  # by the numbers of the attacker and the target
        self.most_bytes = 0  # of all those grids
        self._numbers: dict[Kind, int] = {}
        self._places: dict[VolleyGrid, int] = {}
        self._places_by_content: dict[Hashable, int] = {}
        self._unmet = [-1] * size  # by attacker, a bit for each target that it has no matchup with
        self._pairs_met = 0
        self._out_of_range = defaultdict[int, set[int]](set)  # the targets that are out of range at some distance

    def number(self, kind: Kind) -> int:
        if kind not in self._numbers:
            if len(self.kinds) == self.size:
                raise ValueError("the directory is full")
            self.kinds.append(kind)
            self._numbers[kind] = len(self.kinds) - 1
        return self._numbers[kind]

    def add(self, first: Set[int], second: Set[int], grid_of: Callable[[Kind, Kind], VolleyGrid]) -> None:
        """The matchups that it lacks between two armies, which are given as the numbers of their kinds."""
        if self._pairs_met == len(self.kinds) ** 2:
            return
        for attackers, targets in (first, second), (second, first):
            wanted = sum([1 << target for target in targets])
            for attacker in attackers:
                while lacking := wanted & self._unmet[attacker]:
                    target = lacking.bit_length() - 1
                    self._put(attacker, target, grid_of(self.kinds[attacker], self.kinds[target]))

    def _put(self, attacker: int, target: int, grid: VolleyGrid) -> None:
        if (place := self._places.get(grid)) is None:
            place = self._places[grid] = self._put_once(grid)
            self.most_bytes += grid.most_bytes
        self.shelf.words()[attacker * self.size + target] = place
        if not is_always_in_range(grid):
            self._out_of_range[attacker].add(target)
        self.grids[attacker][target] = grid
        self._unmet[attacker] ^= 1 << target  # these two come last, since Ctrl-C may stop this at any line
        self._pairs_met += 1

    def _put_once(self, grid: VolleyGrid) -> int:
        """Other stats often give the same volleys, as when more power meets more armour."""
        content = grid.bands, grid.shape, grid.hurt_states, grid.matchup.targets, grid.matchup.wounds
        if (place := self._places_by_content.get(content)) is None:
            place = self._places_by_content[content] = self._put_in_parts(grid)
        return place

    def _put_in_parts(self, grid: VolleyGrid) -> int:
        """Each sampling table once for all matchups, and then a matchup whose indices point back at them.

        That is slow, but keeps a long roster's tables in the processor's cache.
        """
        words, index_at = packed_grid(grid), FIRST_BAND + BAND_WORDS * len(grid.bands)
        tables_at = words[index_at] if index_at < len(words) else index_at  # the first index is the first table's
        header, index = words[:index_at].tolist(), words[index_at:tables_at].tolist()
        spans = itertools.pairwise([*sorted(set(index)), len(words)])
        moved = {start: self.shelf.put(words[start:end]) for start, end in spans}
        places, here = [moved[start] for start in index], len(self.shelf.words())
        return self.shelf.put([*header, *(place - here for place in places)], ("matchup", *header, *places))

    def words_with(self, grids: Mapping[tuple[int, int], VolleyGrid]) -> Words:
        """A copy of its words for one match, with matchups by the numbers of the attacker and the target."""
        own, packed = self.shelf.words(), {grid: packed_grid(grid) for grid in grids.values()}
        places = dict(zip(packed, itertools.accumulate(map(len, packed.values()), initial=len(own)), strict=False))
        words = np.concatenate([own, *packed.values()])
        for (attacker, target), grid in grids.items():
            words[attacker * self.size + target] = places[grid]
        return words

    def all_in_range(self, first: Set[int], second: Set[int]) -> bool:
        """Whether every unit of two armies always has every enemy in range."""
        opposed = _opposed(first, second) if self._out_of_range else ()
        return all(self._out_of_range[attacker].isdisjoint(targets) for attacker, targets in opposed)


def is_always_in_range(grid: VolleyGrid) -> bool:
    return all(band.volleys for band in grid.bands)


@functools.lru_cache(maxsize=4)
def _empty_directory(size: int) -> Words:
    return np.concatenate([np.zeros(size * size, np.int64), _NO_DAMAGE])


def _opposed(first: Set[int], second: Set[int]) -> Iterator[tuple[int, Set[int]]]:
    for attackers, targets in (first, second), (second, first):
        for attacker in attackers:
            yield attacker, targets
