"""The tables of profiles and of their attacks on each other, put on a shelf as they first meet."""

import functools
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sim.combat.keywords import Keyword
from sim.combat.procedure import RuleError
from sim.combat.tables import packed_grid
from sim.combat.volley_grid import TOO_LARGE, VolleyGrid
from sim.dice.tables import MAX_BYTES, Words
from sim.engine.growing_shelf import GrowingShelf
from sim.games.custom_table.rules.attacks import NO_ATTACK
from sim.games.custom_table.scenario.attacks import Attacks, attacks_between
from sim.games.custom_table.scenario.forces import Forces, under_auras
from sim.games.custom_table.scenario.profile_tables import profile_words
from sim.games.custom_table.scenario.profiles import Profile


class Kind(NamedTuple):
    """A profile in an army with certain auras."""

    profiles_at: int  # as in `state.Unit`
    gives: int
    rows: set[int]  # of the attackers that the auras can make of it
    columns: int  # a bit for each target that they can make of it


Kinds = Mapping[Profile, Kind]


class Directory:
    """For one roster. At `attacks_at` it has a row for each attacker and a column for each target."""

    def __init__(self) -> None:
        self.shelf = GrowingShelf()
        self.shelf.put([NO_ATTACK], "nothing")  # so that no table is at 0
        self.attacks_at = self.columns = self._rows = 0
        self.most_bytes = 0  # of all its grids
        self._grids: set[VolleyGrid] = set()
        self._attackers: dict[Profile, int] = {}
        self._targets: dict[Profile, int] = {}
        self._filled = defaultdict[int, int](int)  # by row, a bit for each column
        self._kinds = defaultdict[tuple[Keyword, ...], dict[Profile, Kind]](dict)  # by auras

    def add(self, forces: Forces) -> list[Kinds]:
        """By side. Raises `RuleError` if a rule has no answer for these armies, or their tables would be too large."""
        kinds = [self._kinds_of(forces, side) for side in range(2)]
        if lacking := [*self._lacking(*kinds), *self._lacking(*kinds[::-1])]:
            self._fill(lacking, forces)
        elif self.most_bytes > MAX_BYTES:
            _check_size(forces)
        return kinds

    def _kinds_of(self, forces: Forces, side: int) -> Kinds:
        known = self._kinds[auras := forces.auras(side)]
        for profile in forces.kinds[side]:
            if profile not in known:
                known[profile] = self._kind(profile, auras, forces.most_wounds)
        return {profile: known[profile] for profile in forces.kinds[side]}

    def _kind(self, profile: Profile, auras: tuple[Keyword, ...], most_wounds: int) -> Kind:
        words, rows, columns = list[int](), set(), 0
        for whole, attacker, target in under_auras(profile, auras):
            _ = whole.scout, whole.is_reserve  # which may have no answer
            row = self._attackers.setdefault(attacker, len(self._attackers))
            column = self._targets.setdefault(target, len(self._targets))
            words += self.shelf.put(profile_words(whole, most_wounds), whole), row, column
            rows.add(row)
            columns |= 1 << column
        gives = sum(1 << auras.index(keyword) for keyword in set(profile.auras))
        return Kind(self.shelf.put(words), gives, rows, columns)

    def _lacking(self, ours: Kinds, theirs: Kinds) -> Iterator[tuple[int, int]]:
        wanted = functools.reduce(operator.or_, [kind.columns for kind in theirs.values()])
        for row in {row for kind in ours.values() for row in kind.rows}:
            lacking = wanted & ~self._filled[row]
            while lacking:
                yield row, (column := lacking.bit_length() - 1)
                lacking ^= 1 << column

    def _fill(self, cells: Sequence[tuple[int, int]], forces: Forces) -> None:
        attackers, targets = list(self._attackers), list(self._targets)
        every = [attacks_between(attackers[row], targets[column]) for row, column in cells]
        new = {grid for attacks in every for grid in attacks.grids} - self._grids
        self.most_bytes += _most_bytes(new)
        self._grids |= new
        if self.most_bytes > MAX_BYTES:
            _check_size(forces)
        if len(attackers) > self._rows or len(targets) > self.columns:
            self._make_room(max(len(attackers), 2 * self._rows), max(len(targets), 2 * self.columns))
        places = list(map(self._put, every))
        index = self._index()
        for (row, column), place in zip(cells, places, strict=True):
            index[row, column] = place
            self._filled[row] |= 1 << column  # last, since Ctrl-C may stop this at any line

    def _make_room(self, rows: int, columns: int) -> None:
        """Earlier matches keep the old index."""
        larger = np.zeros((rows, columns), np.int64)
        larger[: self._rows, : self.columns] = self._index()
        self.attacks_at, self._rows, self.columns = self.shelf.put(larger.ravel(), larger.shape), rows, columns

    def _index(self) -> Words:
        return self.shelf.words()[self.attacks_at :][: self._rows * self.columns].reshape(self._rows, self.columns)

    def _put(self, attacks: Attacks) -> int:
        shelf = self.shelf
        places = [*(shelf.find(grid) or shelf.put(packed_grid(grid), grid) for grid in attacks.grids), NO_ATTACK]
        return shelf.put([places[grid] for grid in attacks.index])  # NO_GRID is the last place


def _most_bytes(grids: Iterable[VolleyGrid]) -> int:
    return sum(grid.most_bytes for grid in grids)


def _check_size(forces: Forces) -> None:
    if _most_bytes({grid for pair in forces.pairings() for grid in attacks_between(*pair).grids}) > MAX_BYTES:
        raise RuleError((), TOO_LARGE)
