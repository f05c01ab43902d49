"""Units that pay only in numbers: a few are no bargain, but a whole army of them is. No flat price suits both."""

import functools
from collections.abc import Sequence
from random import Random

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.studies.common.records import score_fields
from sim.studies.lists.armies import ArmySampler, Pairing
from sim.studies.price.findings import Copies, InNumbers
from sim.studies.stats import intervals

_FEWEST_COPIES, _RUNGS = 4, 7
_SCREENING_ARMIES, _ARMIES, _BATTLES_EACH_WAY = 40, 200, 4  # for each number of copies, at the most
_TRIALS_PER_ARMY = 20
_PROMISING, _LARGE_GAIN, _HARMLESS = 0.6, 0.15, 0.55  # scores against random armies


def units_that_pay_in_numbers(sampler: ArmySampler, stages: Stages, trials: int) -> list[InNumbers]:
    """Armies with so many copies, and otherwise random, play random armies. The prices are fair between such."""
    most = {name: _most_copies(sampler, name) for name, points in sampler.prices.items() if points}
    full = [(name, count) for name, count in most.items() if count >= _FEWEST_COPIES]
    armies = min(max(trials // _TRIALS_PER_ARMY, _RUNGS), _ARMIES)
    screened = _scores(sampler, stages, "numbers", full, min(armies, _SCREENING_ARMIES))
    found = []
    for (name, count), scored in zip(full, screened, strict=True):
        if scored and scored.score >= _PROMISING:
            ladder = [(name, int(rung)) for rung in np.unique(np.linspace(0, count, _RUNGS).round())]
            curve = list(filter(None, _scores(sampler, stages, f"numbers of {name}", ladder, armies)))
            if _is_convex(curve):
                harmful = next(each for each in curve if each.score > max(_HARMLESS, curve[0].high))
                found.append(InNumbers(name=name, curve=curve, limit=max(curve[curve.index(harmful) - 1].copies, 1)))
    return found


def _most_copies(sampler: ArmySampler, name: str) -> int:
    faction = next(units for units in sampler.factions if name in units)
    weights = {other: 1.0 if other == name else 1e-9 for other in faction}
    return sampler.fill(Random(0), weights, sampler.config.budget).get(name, 0)


def _is_convex(curve: Sequence[Copies]) -> bool:
    """Whether the most copies gain much, but a third of them gain under half of what a straight line would give."""
    if len(curve) < _FEWEST_COPIES:
        return False
    none, third, full = curve[0], curve[round((len(curve) - 1) / 3)], curve[-1]
    gain = full.score - none.score
    is_large = gain >= _LARGE_GAIN and full.low > max(_HARMLESS, none.high)
    return is_large and third.score - none.score < gain / 2 * third.copies / full.copies


def _scores(
    sampler: ArmySampler, stages: Stages, dice: str, cores: Sequence[tuple[str, int]], armies: int
) -> list[Copies | None]:
    """None where the lists or the game allow too few armies with just so many copies."""
    rng = Random(f"{stages.seed} {dice}")
    pairings, owners = list[Pairing](), list[int]()
    for index, (name, count) in enumerate(cores):
        drawn = sampler.make_pairings(armies, functools.partial(_two_armies, sampler, rng, name, count))
        legal = [each for each in drawn if sampler.is_legal(each.first)]
        pairings, owners = pairings + legal, owners + [index] * len(legal)
    scores = sampler.scores(stages, dice, pairings, _BATTLES_EACH_WAY)
    samples = (scores[(np.array(owners) == index) & ~np.isnan(scores)] for index in range(len(cores)))
    return [
        Copies(copies=count, **score_fields(intervals.sample_mean(sample))) if len(sample) > armies / 4 else None
        for (_, count), sample in zip(cores, samples, strict=True)
    ]


def _two_armies(sampler: ArmySampler, rng: Random, name: str, count: int) -> tuple[Army, Army]:
    """One with just so many copies of a unit, and a random enemy."""
    weights, budget = sampler.random_weights(rng, {name: 1}), sampler.config.budget
    del weights[name]
    return sampler.fill(rng, weights, budget, {name: count}), sampler.draw(rng, budget)
