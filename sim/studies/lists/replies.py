"""The search for the best replies to a mix of lists.

It breeds lists for a few generations. A regression on all the scores so far picks which offspring are worth playing,
and corrects each score for luck. The leaders then play more battles, in two heats.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sim.studies.lists.payoffs import Battles
from sim.studies.lists.space import ArmyList, ListSpace, Mix
from sim.studies.stats import intervals
from sim.studies.stats.gaussian_process import GaussianProcess

DEFAULT_TRIALS = 10_000  # the sizes below are for this many, and grow with the square root of a study's trials
_GENERATIONS, _OFFSPRING = 2, 3  # of which one in so many is played
_MEETINGS, _MIN_OPPONENTS = 200, 2  # in a generation. They are slow to set up, so a large one gives each list few
_LISTS, _LISTS_PER_UNIT, _MAX_LISTS = 24, 4, 300  # in a generation
_MANY = 2.0  # times a unit's share of the random armies that hold it


class _Heat(NamedTuple):
    one_in: int  # of a generation's lists takes part
    opponents: int  # times as many as the fewest
    battles: int  # for each list


_HEATS = (_Heat(1, 1, 48), _Heat(4, 2, 160), _Heat(12, 4, 640))
_THOROUGH_HEATS = (_Heat(1, 2, 200), _Heat(3, 4, 400))


class Observed(NamedTuple):
    score: float
    variance: float

    def pooled_with(self, other: "Observed") -> "Observed":
        weight = other.variance / (self.variance + other.variance)
        return Observed(weight * self.score + (1 - weight) * other.score, weight * self.variance)


def _effort(trials: int) -> float:
    return min(math.sqrt(trials / DEFAULT_TRIALS), 4)


def _generation_size(units: int, trials: int) -> int:
    return max(round(min(_LISTS + _LISTS_PER_UNIT * units, _MAX_LISTS) * math.sqrt(_effort(trials))), _LISTS // 2)


def _opponents(size: int) -> int:
    return max(round(_MEETINGS / size), _MIN_OPPONENTS)


def workload(units: int, trials: int) -> tuple[int, int]:
    """Roughly the pairings and the battles of one search."""
    size, heats = _generation_size(units, trials), [_HEATS[0]] * _GENERATIONS + list(_HEATS)
    pairings = sum(size // part * 2 * factor * _opponents(size) for part, factor, _ in heats)
    return pairings, max(round(sum(size // part * battles for part, _, battles in heats) * _effort(trials)), pairings)


class ReplySearch:
    def __init__(self, space: ListSpace, battles: Battles, trials: int) -> None:
        self._space, self._battles, self._effort = space, battles, _effort(trials)
        self._size = _generation_size(len(space.names), trials)
        self.tried: set[ArmyList] = set()
        shares = space.shares(space.random_lists)
        self._many = np.minimum(_MANY * shares.sum(axis=0) / (shares > 0).sum(axis=0).clip(min=1), 0.6)

    def run(
        self, mix: Mix, known: Mapping[ArmyList, Observed], breadth: float, starts: Sequence[ArmyList] = ()
    ) -> dict[ArmyList, float]:
        """The estimated score of each list that was tried or `known`. These estimates only choose; none is reported."""
        return self._run(mix, known, breadth, starts, _HEATS)

    def run_thoroughly(self, mix: Mix, known: Mapping[ArmyList, Observed], breadth: float) -> dict[ArmyList, float]:
        """It tries every pair of units, and plays each list more, so that a lone good list is not taken for luck."""
        return self._run(mix, known, breadth, self._space.two_unit_lists(), _THOROUGH_HEATS)

    def _run(
        self,
        mix: Mix,
        known: Mapping[ArmyList, Observed],
        breadth: float,
        starts: Sequence[ArmyList],
        heats: Sequence[_Heat],
    ) -> dict[ArmyList, float]:
        space, seen, (screening, *finals) = self._space, dict(known), heats
        first = [army for army in dict.fromkeys([*starts, *space.one_unit_lists()]) if army not in seen]
        self._play(first + space.fresh_lists(self._size * 2 // 3, seen | dict.fromkeys(first)), mix, seen, screening)
        if not seen:
            return {}
        for _ in range(_GENERATIONS):
            model, scores = self._fit(seen)
            parents = self.leaders(scores, self._size // 4, breadth)
            if offspring := space.mutations(parents, _OFFSPRING * self._size, seen):
                hopes = dict(zip(offspring, np.add(*model.predict(space.coordinates(offspring))).tolist(), strict=True))
                self._play(self.leaders(hopes, self._size, breadth), mix, seen, screening)
        for heat in finals:
            unknown = {army: score for army, score in self._fit(seen)[1].items() if army not in known}
            self._play(self.leaders(unknown, max(self._size // heat.one_in, 2), breadth), mix, seen, heat)
        return self._fit(seen)[1]

    def leaders(self, scores: Mapping[ArmyList, float], count: int, breadth: float) -> list[ArmyList]:
        """The best lists of each faction, and the best with each unit, with many of it, and without it.

        At a `breadth` of 0 only the former count. At 1, each unit gets about as many places as each faction.
        """
        if not (lists := sorted(scores, key=lambda army: -scores[army])):
            return []
        space, everyone = self._space, np.ones((1, len(lists)), np.bool_)
        factions, held = space.by_faction(lists), space.counts(lists).T > 0
        open_to = (held[:, None] & factions).any(axis=2) @ factions  # by unit, the lists of factions that have it
        by_unit = np.vstack([held, held & (self._many[:, None] <= space.shares(lists).T), open_to & ~held])
        turns = [
            np.where(members, members.cumsum(axis=1) / weight, np.inf).min(axis=0)
            for members, weight in ((np.vstack([everyone, factions]), 1.0), (by_unit, breadth))
            if weight
        ]
        return [lists[index] for index in np.argsort(np.min(turns, axis=0), kind="stable")[:count]]

    def _fit(self, seen: Mapping[ArmyList, Observed]) -> tuple[GaussianProcess, dict[ArmyList, float]]:
        scores, variances = np.array(list(seen.values())).T
        model = GaussianProcess(self._space.coordinates(list(seen)), scores, variances)
        return model, dict(zip(seen, model.fitted.tolist(), strict=True))

    def _play(self, lists: Sequence[ArmyList], mix: Mix, seen: dict[ArmyList, Observed], heat: _Heat) -> None:
        """Each meets all of a small mix, or its own systematic sample of a large one. Refused lists are dropped."""
        if not lists:
            return
        count = heat.opponents * _opponents(self._size)
        enemies, shares = list(mix), np.array(list(mix.values()))
        if is_sample := len(enemies) > count:
            offsets = np.array([self._space.rng.random() for _ in lists])
            picks = np.searchsorted(shares.cumsum()[:-1], (offsets[:, None] + np.arange(count)) / count)
            shares = np.full(count, 1 / count)
        else:
            picks = np.tile(np.arange(len(enemies)), (len(lists), 1))
        pairs = [(army, enemies[pick]) for army, row in zip(lists, picks, strict=True) for pick in row]
        outcomes = self._battles.play(pairs, heat.battles * self._effort / len(shares)).reshape(*picks.shape, 3)
        self.tried.update(lists)
        if not (accepted := outcomes.sum(axis=2).min(axis=1) > 0).any():
            return
        scores, played = intervals.score(outcomes[accepted], 0).value, outcomes[accepted].sum(axis=2).max()
        variance = max(shares @ shares / (4 * played), scores.var(axis=1, ddof=1).mean() / count if is_sample else 0)
        for army, score in zip(itertools.compress(lists, accepted), (scores @ shares).tolist(), strict=True):
            seen[army] = (
                seen[army].pooled_with(Observed(score, variance)) if army in seen else Observed(score, variance)
            )
