"""The search for the strongest army list at given prices: a best response to random armies."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.loading.army_lists import Prices
from sim.studies.lists.armies import ArmySampler, Pairing
from sim.studies.price.findings import BestList
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Floats

_REFERENCE_TRIALS = 32_000  # the numbers below are for this many, and grow with the square root of the study's trials
_RANDOM_LISTS, _MUTATED_LISTS = 20, 16
_ROUNDS = ((4, 8), (8, 4), (24, 1))  # the opponents in each, and the lists that are kept
_FRESH_OPPONENTS = 40
_BATTLES = 20
_SKEWED_CONCENTRATION = 0.3
_VALUE_EXPONENT = 20


def workload(trials: int, units: int) -> tuple[int, int]:
    """Roughly the pairings and the battles of one search."""
    entrants = units + _scaled(_RANDOM_LISTS, trials), _ROUNDS[0][1] + _scaled(_MUTATED_LISTS, trials), _ROUNDS[1][1]
    pairings = sum(lists * _scaled(opponents, trials) for lists, (opponents, _) in zip(entrants, _ROUNDS, strict=True))
    pairings += 2 * _scaled(_FRESH_OPPONENTS, trials)
    return pairings, pairings * _scaled(_BATTLES, trials)


def _scaled(count: int, trials: int) -> int:
    return max(round(count * min(math.sqrt(trials / _REFERENCE_TRIALS), 4)), 2)


def best_list(sampler: ArmySampler, stages: Stages, worth: Prices, trials: int) -> BestList | None:
    """Successive halving: the surviving lists meet ever more random armies. The winner is scored on fresh ones."""
    rng, battles = Random(f"{stages.seed} exploit"), _scaled(_BATTLES, trials)
    lists = _legal(sampler, _first_lists(sampler, rng, worth, _scaled(_RANDOM_LISTS, trials)))
    lists.sort(key=lambda army: -sum(worth[name] * count for name, count in army.items()))  # this settles ties
    for number, (opponents, kept) in enumerate(_ROUNDS):
        scores = _scores(sampler, stages, rng, f"heat {number}", lists, _scaled(opponents, trials), battles)
        lists = [lists[index] for index in np.argsort(-scores, kind="stable")[:kept] if not np.isnan(scores[index])]
        if not lists:
            return None
        if number == 0:
            parents = (lists[index % len(lists)] for index in range(_scaled(_MUTATED_LISTS, trials)))
            lists = _legal(sampler, [*lists, *(_mutated(sampler, rng, parent) for parent in parents)])

    (best,), budget = lists, sampler.config.budget
    pairings = sampler.make_pairings(_scaled(_FRESH_OPPONENTS, trials), lambda: (best, sampler.draw(rng, budget)))
    scores = sampler.scores(stages, "exploit", pairings, battles)
    if not (scores := scores[~np.isnan(scores)]).size:
        return None
    score, low, high = intervals.sample_mean(scores)
    low = min(low, float(intervals.rate(score * len(scores) * 2 * battles, len(scores) * 2 * battles).low))
    army = dict(Counter(best).most_common())
    return BestList(score=score, low=low, high=high, army=army, points=sampler.cost(best))


def _first_lists(sampler: ArmySampler, rng: Random, worth: Prices, random_lists: int) -> Iterator[Army]:
    """The best value for points in each faction, the most copies of each unit, and skewed random lists."""
    budget, prices = sampler.config.budget, sampler.prices
    ratios = {name: worth[name] / points if points else 0.0 for name, points in prices.items()}
    best = max(ratios.values()) or 1
    weights = {name: (ratio / best) ** _VALUE_EXPONENT + 1e-30 for name, ratio in ratios.items()}
    for faction in sampler.factions:
        yield sampler.fill(rng, {name: weights[name] for name in faction}, budget)
    for name in prices:
        faction = sampler.faction_of(rng, {name: 1})
        yield sampler.fill(rng, {other: weights[other] for other in faction} | {name: 1e9}, budget)
    for _ in range(random_lists):
        yield sampler.fill(rng, sampler.random_weights(rng, concentration=_SKEWED_CONCENTRATION), budget)
    yield sampler.draw(rng, budget)  # legal, even if none of those is


def _mutated(sampler: ArmySampler, rng: Random, army: Army) -> Army:
    """With up to a third of its units traded for others."""
    units = list(Counter(army).elements())
    kept = dict(Counter(rng.sample(units, len(units) - rng.randint(1, max(len(units) // 3, 1)))))
    return sampler.fill(rng, sampler.random_weights(rng, army, _SKEWED_CONCENTRATION), sampler.config.budget, kept)


def _legal(sampler: ArmySampler, lists: Iterable[Army]) -> list[Army]:
    distinct: dict[frozenset[tuple[str, int]], Army] = {}
    for army in filter(sampler.is_legal, lists):
        distinct.setdefault(frozenset(army.items()), army)
    return list(distinct.values())


def _scores(
    sampler: ArmySampler, stages: Stages, rng: Random, dice: str, lists: Sequence[Army], opponents: int, battles: int
) -> Floats:
    """Each list's mean score against the same armies, which alternate between the sides. NaN if it is refused."""
    enemies = [(n // 2 % len(sampler.data), n % 2, sampler.draw(rng, sampler.config.budget)) for n in range(opponents)]
    pairings = [
        Pairing(setting, *((army, enemy), (enemy, army))[side]) for army in lists for setting, side, enemy in enemies
    ]
    outcomes = sampler.play(stages, dice, pairings, battles).reshape(len(lists), opponents, 3)
    ours = outcomes[:, ::2].sum(axis=1) + outcomes[:, 1::2].sum(axis=1)[:, [1, 0, 2]]
    return intervals.score(ours, 0).value
