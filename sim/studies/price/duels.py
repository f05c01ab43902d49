"""Unit against unit at equal points, to find hard counters."""

import itertools
import math
from collections.abc import Iterator

from sim.batch.stages import Stages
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
    pairs = itertools.combinations([name for name, points in sampler.prices.items() if points], 2)
    duels = [duel for pair in pairs if (duel := _at_equal_points(sampler, *pair))]
    settings = len(sampler.data)
    pairings = with_sides_swapped([Pairing(setting, *duel) for duel in duels for setting in range(settings)])
    battles = battles_each_way(trials, settings)
    outcomes = sampler.play(stages, "matchups", pairings, battles).reshape(-1, settings, 2, 3)
    for duel, played in zip(duels, outcomes, strict=True):
        played = played[played_both_ways(played)]
        if not (total := (played[:, 0] + played[:, 1][:, [1, 0, 2]]).sum(axis=0)).any():
            continue
        better = int(total[1] > total[0])
        score = score_fields(intervals.score(total, better))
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


def _at_equal_points(sampler: ArmySampler, one: str, other: str) -> tuple[dict[str, int], dict[str, int]] | None:
    """A few points decide a battle, so equal armies matter more than armies that spend the whole budget."""
    budget = sampler.config.budget

    def armies(name: str) -> list[tuple[dict[str, int], float]]:
        most = min(max(int(budget / sampler.prices[name]), 1), sampler.room({}, name))
        return [({name: count}, math.log(count * sampler.prices[name] / budget)) for count in range(1, most + 1)]

    pairs = itertools.product(armies(one), armies(other))
    choices = sorted(
        (pair for pair in pairs if abs(pair[0][1] - pair[1][1]) <= math.log(_NEARLY_EQUAL_POINTS)),
        key=lambda pair: abs(pair[0][1] - pair[1][1]) + _SIZE_WEIGHT * abs(pair[0][1] + pair[1][1]) / 2,
    )
    return next(((a, b) for (a, _), (b, _) in choices[:20] if all(map(sampler.can_be_mustered, (a, b)))), None)
