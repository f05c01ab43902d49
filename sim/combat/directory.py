"""The directory of matchups with which a scenario's words begin (see `tables`), filled in as kinds of unit meet."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Set
from typing import Generic, TypeVar

import numpy as np

from sim.combat.tables import packed_grid
from sim.combat.volley_grid import VolleyGrid
from sim.dice import exact
from sim.dice.tables import sampling_table
from sim.engine.growing_shelf import GrowingShelf

Kind = TypeVar("Kind", bound=Hashable)

_NO_DAMAGE = sampling_table(exact.certainly(0), 0.0)


class Directory(Generic[Kind]):
    """It has room for `size` kinds. A game may put more tables on its `shelf`."""

    def __init__(self, size: int) -> None:
        self.size, self.shelf = size, GrowingShelf()
        self.shelf.put(np.zeros(size * size, np.int64), "directory")
        self.shelf.put(_NO_DAMAGE, "no damage")
        self.kinds: list[Kind] = []
        self.grids = defaultdict[int, dict[int, VolleyGrid]](dict)  # by the numbers of the attacker and the target
        self.most_bytes = 0  # of all those grids
        self._numbers: dict[Kind, int] = {}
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
        for attacker, targets in _opposed(first, second):
            if not targets <= self.grids[attacker].keys():
                for target in [each for each in targets if each not in self.grids[attacker]]:
                    self._put(attacker, target, grid_of(self.kinds[attacker], self.kinds[target]))

    def _put(self, attacker: int, target: int, grid: VolleyGrid) -> None:
        if (place := self.shelf.find(grid)) is None:
            place = self.shelf.put(packed_grid(grid), grid)
            self.most_bytes += grid.most_bytes
        self.shelf.words()[attacker * self.size + target] = place
        if not all(band.volleys for band in grid.bands):
            self._out_of_range[attacker].add(target)
        self.grids[attacker][target] = grid  # last, since Ctrl-C may stop this at any line

    def all_in_range(self, first: Set[int], second: Set[int]) -> bool:
        """Whether every unit of two armies always has every enemy in range."""
        opposed = _opposed(first, second) if self._out_of_range else ()
        return all(self._out_of_range[attacker].isdisjoint(targets) for attacker, targets in opposed)


def _opposed(first: Set[int], second: Set[int]) -> Iterator[tuple[int, Set[int]]]:
    for attackers, targets in (first, second), (second, first):
        for attacker in attackers:
            yield attacker, targets
