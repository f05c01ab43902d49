"""Checking a price list: the imbalance of fresh random armies of equal points."""

import statistics
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from sim.batch.stages import Stages
from sim.loading.army_lists import Prices
from sim.studies.common import drawn_battles
from sim.studies.common.records import Scored, score_fields
from sim.studies.lists.armies import ArmySampler, with_sides_swapped
from sim.studies.price import faction_check
from sim.studies.price.findings import PriceCheck
from sim.studies.price.list_search import best_list
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Floats

BATTLES = 400  # in each pairing
_MIN_PAIRINGS, _MAX_PAIRINGS = 2, 2000


@dataclass(frozen=True)
class Measurement:
    check: PriceCheck
    settings: NDArray[np.intp]  # by pairing
    first_side_scores: Floats  # by pairing, over both side orders

    def first_side(self, setting: int) -> Scored | None:
        scores = self.first_side_scores[self.settings == setting]
        return Scored(**score_fields(intervals.sample_mean(scores))) if scores.size else None


def pairings_for(trials: int) -> int:
    return min(max(2 * trials // BATTLES, _MIN_PAIRINGS), _MAX_PAIRINGS)


def measure(sampler: ArmySampler, stages: Stages, worth: Prices, trials: int) -> Measurement | None:
    """None if the lists allow no army at these prices, or the game refuses every pairing."""
    rng, budget = Random(f"{stages.seed} proof"), sampler.config.budget
    if len(sampler.legal_armies.left_out(budget)) == len(sampler.prices):
        return None
    pairings = sampler.make_pairings(pairings_for(trials), lambda: sampler.draw_equal(rng, budget))
    outcomes = sampler.play(stages, "proof", with_sides_swapped(pairings), BATTLES // 2)
    first_sides = intervals.score(outcomes, 0).value.reshape(-1, 2)
    if not (played := ~np.isnan(first_sides).any(axis=1)).any():
        return None
    one_way, other_way = first_sides[played].T
    imbalance, low, high = intervals.sample_mean(abs(one_way - other_way) / 2)
    best = best_list(sampler, stages, worth, trials)
    spent = statistics.fmean(sampler.cost(army) for _, *armies in pairings for army in armies) / budget
    unequal = statistics.fmean(not sampler.are_equal(*armies) for _, *armies in pairings)
    check = PriceCheck(
        imbalance=imbalance,
        low=low,
        high=min(high, 0.5),
        pairings=len(one_way),
        spent=spent,
        unequal=unequal,
        exploit=best,
        drawn=drawn_battles.share_drawn(outcomes),
        factions=faction_check.measure(sampler, stages, trials),
    )
    return Measurement(check, np.array([pairing.setting for pairing in pairings])[played], (one_way + other_way) / 2)
