"""Checking a price list: each faction against each other one, with random armies."""

import itertools
from functools import partial
from random import Random

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.errors import InputError
from sim.studies.lists import factions
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.findings import FactionScore
from sim.studies.lists.rules import ListRules
from sim.studies.stats import intervals

_EACH_WAY = 4  # armies differ more than dice do, so many pairs are played a few times each
_TRIALS_PER_PAIR, _MIN_PAIRS, _MAX_PAIRS = 60, 40, 4000


def _pairs(rules: ListRules, trials: int) -> int:
    return min(max(trials // _TRIALS_PER_PAIR, _MIN_PAIRS), _MAX_PAIRS) if rules.faction_names(rules.units) else 0


def workload(rules: ListRules, trials: int) -> tuple[int, int]:
    """The pairings and the battles."""
    return 2 * _pairs(rules, trials), 2 * _EACH_WAY * _pairs(rules, trials)


def measure(sampler: ArmySampler, stages: Stages, trials: int) -> list[FactionScore]:
    """Each army spends as much of the budget as it can. A faction that the prices allow no army is left out."""
    rules, rng = sampler.config, Random(f"{stages.seed} factions")
    allies = {rules.units[name].faction: {name: 1} for name in sampler.prices}
    meetings, estimates = list(itertools.combinations(rules.faction_names(sampler.prices), 2)), {}

    def armies(one: str, other: str) -> tuple[Army, Army]:
        return sampler.draw(rng, rules.budget, ally=allies[one]), sampler.draw(rng, rules.budget, ally=allies[other])

    for number, meeting in enumerate(meetings):
        try:
            pairings = sampler.make_pairings(max(_pairs(rules, trials) // len(meetings), 2), partial(armies, *meeting))
        except InputError:
            continue
        scores = sampler.scores(stages, f"factions {number}", pairings, _EACH_WAY)
        if (played := scores[~np.isnan(scores)]).size:
            estimates[meeting] = intervals.sample_mean(played)
    return factions.both_ways(estimates)
