"""The double oracle: a pool of lists grows by the best replies to its own equilibrium, until none gains."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.studies.lists.payoffs import Battles, Payoffs
from sim.studies.lists.replies import Observed, ReplySearch
from sim.studies.lists.space import ArmyList, ListSpace
from sim.studies.stats.equilibrium import logit_equilibrium, maximin_strategy
from sim.studies.stats.intervals import Floats

NEAR_BEST = 0.03
TEMPERATURE = 0.02  # in a logit equilibrium, a list that scores this much less is brought e times less often
_RARE = 0.01  # of a group's lists: a smaller weight is not worth its battles
NEGLIGIBLE_GAIN = 0.01
_NEWCOMERS, _BREADTH = 6, 0.25
_CONTENDER_SHARE, _OUTSIDER_SHARE = 1 / 3, 1 / 16  # of the battles of a list in the mix
_MAX_REFITS = 6

Groups = NDArray[np.bool_]


class Concept(NamedTuple):
    """A kind of equilibrium: which lists compete with each other, and the weights that follow from their scores."""

    groups: Callable[[Sequence[ArmyList]], Groups]
    solve: Callable[[Floats, Groups], Floats]


NASH = Concept(lambda lists: np.ones((1, len(lists)), np.bool_), lambda matrix, _: maximin_strategy(matrix))


def factions_by_lot(space: ListSpace) -> Concept:
    """Each player is dealt a faction, and picks a list without knowing the enemy's."""
    return Concept(space.by_faction, lambda matrix, groups: logit_equilibrium(matrix.dot, groups, TEMPERATURE))


def without_rare(weights: Floats, groups: Groups) -> Floats:
    """Each group keeps its part."""
    kept = groups * weights
    kept *= kept >= np.minimum(_RARE / len(groups), kept.max(axis=1, keepdims=True) / 10)
    return np.asarray((kept / kept.sum(axis=1, keepdims=True)).mean(axis=0))


def playable(space: ListSpace, battles: Battles, lists: Sequence[ArmyList]) -> list[ArmyList]:
    """Those that the game accepts against themselves. There is at least one."""
    outcomes = battles.play([(army, army) for army in lists], 1)
    if accepted := [army for army, own in zip(lists, outcomes, strict=True) if own.any()]:
        return accepted
    if lists:
        space.sampler.explain_refusal(space.sampler.mirror_matches(dict(lists[0])))
    raise InputError(f"--budget: no legal army of {space.budget:g} points was found; try another budget")


def settle(pool: Payoffs, concept: Concept, weights: Floats, trials: float) -> Floats:
    """The pool's equilibrium, once its lists have played it `trials` times, and the others as they deserve.

    A list that got in by luck thereby plays more battles, and drops out again.
    """
    groups = concept.groups(pool.lists)
    pool.sample(np.tile(trials * _OUTSIDER_SHARE * weights, (len(weights), 1)))
    for refit in range(_MAX_REFITS):
        weights = without_rare(concept.solve(pool.matrix, groups), groups)
        hopes = pool.matrix @ weights + 2 * np.sqrt(pool.variances(weights))
        shares = np.select(
            [weights > 0, hopes >= _values(pool, weights, groups)], [1, _CONTENDER_SHARE], _OUTSIDER_SHARE
        )
        if refit == _MAX_REFITS - 1 or not pool.sample(trials * np.outer(shares, weights)):
            break
    return weights


def _values(pool: Payoffs, weights: Floats, groups: Groups) -> Floats:
    """For each list, what its group scores against the mix. A list of no group has nothing to match."""
    by_group = groups @ (weights * (pool.matrix @ weights)) / (groups @ weights)
    return np.where(groups.any(axis=0), by_group @ groups, np.inf)


def known_scores(pool: Payoffs, weights: Floats) -> dict[ArmyList, Observed]:
    scores, variances = (pool.matrix @ weights).tolist(), pool.variances(weights).tolist()
    return dict(zip(pool.lists, map(Observed, scores, variances), strict=True))


class DoubleOracle:
    def __init__(self, space: ListSpace, battles: Battles, search: ReplySearch) -> None:
        first = [*space.one_unit_lists(), *space.random_lists[: 2 * len(space.sampler.factions)]]
        self.pool, self._search = Payoffs(battles, playable(space, battles, first)), search
        self.weights = np.full(len(self.pool.lists), 1 / len(self.pool.lists))
        self.rounds = 0
        self.early = 0  # the size of the pool after its first search

    def settle(self, concept: Concept, trials: float) -> dict[ArmyList, float]:
        self.weights = settle(self.pool, concept, self.weights, trials)
        return self.pool.mix(self.weights)

    def add(self, lists: Iterable[ArmyList], trials: float) -> None:
        mix = self.pool.mix(self.weights)
        known = len(self.pool.lists)
        self.pool.add(lists)
        self.weights = self.pool.weights(mix)
        self.pool.sample(trials * np.outer(np.arange(len(self.weights)) >= known, self.weights))

    def grow(self, concept: Concept, trials: float, most_rounds: int, quiet_rounds: int) -> None:
        """It stops once `quiet_rounds` searches in a row have found no gain."""
        quiet = 0
        self.settle(concept, trials)
        for _ in range(most_rounds):
            quiet = 0 if self._add_replies(concept, trials) else quiet + 1
            self.settle(concept, trials)
            self.rounds, self.early = self.rounds + 1, self.early or len(self.pool.lists)
            if quiet == quiet_rounds:
                break

    def _add_replies(self, concept: Concept, trials: float) -> bool:
        """Whether one of them gains, in new battles: its score in the search is flattered by having been picked."""
        pool, mix = self.pool, self.pool.mix(self.weights)
        known = known_scores(pool, self.weights)
        found = self._search.run(mix, known, _BREADTH)
        lists, scores = list(found), np.array(list(found.values()))  # the pool's come first
        groups = concept.groups(lists)
        bars = np.where(groups[:, : len(known)], scores[: len(known)], 0).max(axis=1) @ groups - NEAR_BEST
        hopeful = {army: found[army] for army, bar in zip(lists, bars, strict=True) if found[army] >= bar}
        new = {army: score for army, score in hopeful.items() if army not in known}
        self.add(self._search.leaders(new, _NEWCOMERS * len(groups), 2 * _BREADTH), trials)
        groups, scores = concept.groups(pool.lists), pool.matrix @ self.weights
        to_beat = np.where(groups & (self.weights > 0), scores, 0).max(axis=1) @ groups
        gains = np.where(groups.any(axis=0), scores - to_beat, 0)[len(known) :]
        return bool((gains > NEGLIGIBLE_GAIN + 0.5 / math.sqrt(trials)).any())
