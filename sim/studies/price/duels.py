"""Unit against unit at equal points, to find hard counters."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.studies.common.records import score_fields
from sim.studies.lists.armies import ArmySampler, Pairing, with_sides_swapped
from sim.studies.price.findings import Duel
from sim.studies.price.worth import played_both_ways
from sim.studies.stats import intervals

HARD_COUNTER = 0.8  # the score that the whole interval must reach
EQUAL_POINTS, _NEARLY_EQUAL_POINTS = 1.03, 1.15  # ratios of the two armies' points
_MAX_EACH_WAY, _TRIALS_PER_BATTLE = 200, 100
FULL_TRIALS = _MAX_EACH_WAY * _TRIALS_PER_BATTLE  # a larger study plays no longer duels
_SIZE_WEIGHT = 0.05  # of an army's distance from the budget, against the two armies' distance from each other


def battles_each_way(trials: int, settings: int) -> int:
    """For each side order, in each setting."""
    return max(min(trials // _TRIALS_PER_BATTLE, _MAX_EACH_WAY) // settings, 1)


def play_duels(sampler: ArmySampler, stages: Stages, trials: int) -> Iterator[Duel]:
    """Armies of one unit each, whatever their factions and the minimums and shares of the lists.

    The better of each two comes first.
    """
    stages.begin("Playing unit against unit")
    armies = {name: _armies_of(sampler, name) for name, points in sampler.prices.items() if points}
    pairs = itertools.combinations(armies.values(), 2)
    duels = [duel for pair in pairs if (duel := _at_equal_points(*pair))]
    settings = len(sampler.data)
    pairings = with_sides_swapped([Pairing(setting, *duel) for duel in duels for setting in range(settings)])
    battles = battles_each_way(trials, settings)
    outcomes = sampler.play(stages, "matchups", pairings, battles).reshape(-1, settings, 2, 3)
    outcomes = outcomes * played_both_ways(outcomes.reshape(-1, 2, 3)).reshape(-1, settings, 1, 1)
    totals = (outcomes[:, :, 0] + outcomes[:, :, 1][..., [1, 0, 2]]).sum(axis=1)
    scores = np.array([intervals.score(totals, side) for side in range(2)]).transpose(2, 0, 1).tolist()
    for duel, total, by_side in zip(duels, totals.tolist(), scores, strict=True):
        if not any(total):
            continue
        better = int(total[1] > total[0])
        score = score_fields(by_side[better])
        ours, theirs = duel[better], duel[1 - better]
        ((unit, count),), ((against, their_count),) = ours.items(), theirs.items()
        points, counts = (sampler.cost(ours), sampler.cost(theirs)), (count, their_count)
        is_hard = score["low"] >= HARD_COUNTER and points[0] <= EQUAL_POINTS * points[1]
        yield Duel(**score, unit=unit, against=against, counts=counts, points=points, hard_counter=is_hard)


def is_too_unequal(duel: Duel) -> bool:
    """Whether equal points might make a hard counter of it, or are what it lacks to be one."""
    winner, loser = duel.points
    if duel.hard_counter:
        return False
    return loser > EQUAL_POINTS * winner or (winner > EQUAL_POINTS * loser and duel.high >= HARD_COUNTER)


class _OneUnitArmy(NamedTuple):
    army: Army
    size: float  # the logarithm of its share of the budget
    can_be_mustered: bool


def _armies_of(sampler: ArmySampler, name: str) -> list[_OneUnitArmy]:
    budget, points = sampler.config.budget, sampler.prices[name]
    counts = range(1, min(max(int(budget / points), 1), sampler.room({}, name)) + 1)
    return [_OneUnitArmy({name: n}, math.log(n * points / budget), sampler.can_be_mustered({name: n})) for n in counts]


def _at_equal_points(ones: Sequence[_OneUnitArmy], others: Sequence[_OneUnitArmy]) -> tuple[Army, Army] | None:
    """A few points decide a battle, so equal armies matter more than armies that spend the whole budget."""
    widest = math.log(_NEARLY_EQUAL_POINTS)
    choices = [(one, other) for one in ones for other in others if abs(one.size - other.size) <= widest]
    choices.sort(key=lambda two: abs(two[0].size - two[1].size) + _SIZE_WEIGHT * abs(two[0].size + two[1].size) / 2)
    return next(((a.army, b.army) for a, b in choices[:20] if a.can_be_mustered and b.can_be_mustered), None)
