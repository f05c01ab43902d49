"""The proof of a price list on fresh armies, and what no price list can mend."""

import itertools
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from sim.batch.stages import Stages
from sim.studies import intervals
from sim.studies.intervals import Floats
from sim.studies.price.exploits import best_list
from sim.studies.price.findings import Matchup, Proof
from sim.studies.price.fit import played_both_ways
from sim.studies.price.market import Bout, Market, both_ways
from sim.studies.price.terms import Prices
from sim.studies.staged import Scored

BATTLES = 400
HARD_COUNTER = 0.8
_FEWEST_PAIRINGS, _MOST_PAIRINGS = 2, 2000
_LEVEL_POINTS, _NEARLY_LEVEL_POINTS = 1.03, 1.15
_SIZE_WEIGHT = 0.05  # of an army's distance from the budget, against the two armies' distance from each other


@dataclass(frozen=True)
class Trial:
    proof: Proof
    arenas: NDArray[np.intp]  # by pairing
    first_side_scores: Floats  # by pairing, over both ways round

    def first_side(self, arena: int) -> Scored | None:
        if not (scores := self.first_side_scores[self.arenas == arena]).size:
            return None
        score, low, high = intervals.sample_mean(scores)
        return Scored(score=score, low=low, high=high)


def pairings_for(trials: int) -> int:
    return min(max(2 * trials // BATTLES, _FEWEST_PAIRINGS), _MOST_PAIRINGS)


def prove(market: Market, stages: Stages, worth: Prices, trials: int) -> Trial | None:
    """None if the game refuses every pairing."""
    rng, budget = Random(f"{stages.seed} proof"), market.terms.budget
    pairings = market.pairings(pairings_for(trials), lambda: (market.draw(rng, budget), market.draw(rng, budget)))
    outcomes = market.play(stages, "proof", both_ways(pairings), BATTLES // 2)
    first_sides = intervals.score(outcomes, 0).value.reshape(-1, 2)
    if not (played := ~np.isnan(first_sides).any(axis=1)).any():
        return None
    one_way, other_way = first_sides[played].T
    imbalance, low, high = intervals.sample_mean(abs(one_way - other_way) / 2)
    exploit = best_list(market, stages, worth, trials)
    spent = statistics.fmean(market.cost(army) for _, *armies in pairings for army in armies) / budget
    proof = Proof(imbalance=imbalance, low=low, high=high, pairings=len(one_way), spent=spent, exploit=exploit)
    return Trial(proof, np.array([bout.arena for bout in pairings])[played], (one_way + other_way) / 2)


def matchup_battles(trials: int, arenas: int) -> int:
    """For each way round, in each scenario."""
    return max(min(trials // 100, BATTLES // 2) // arenas, 1)


def matchups(market: Market, stages: Stages, trials: int) -> Iterator[Matchup]:
    """Armies of one unit each, whatever their factions. The better of each two comes first."""
    pairs = itertools.combinations([name for name, points in market.prices.items() if points], 2)
    duels = [duel for pair in pairs if (duel := _at_equal_points(market, *pair))]
    arenas = len(market.data)
    bouts = both_ways([Bout(arena, *duel) for duel in duels for arena in range(arenas)])
    outcomes = market.play(stages, "matchups", bouts, matchup_battles(trials, arenas)).reshape(-1, arenas, 2, 3)
    for duel, its in zip(duels, outcomes, strict=True):
        its = its[played_both_ways(its)]
        if not (total := (its[:, 0] + its[:, 1][:, [1, 0, 2]]).sum(axis=0)).any():
            continue
        better = int(total[1] > total[0])
        score, low, high = map(float, intervals.score(total, better))
        ours, theirs = duel[better], duel[1 - better]
        ((unit, count),), ((against, their_count),) = ours.items(), theirs.items()
        points = market.cost(ours), market.cost(theirs)
        yield Matchup(
            score=score,
            low=low,
            high=high,
            unit=unit,
            against=against,
            counts=(count, their_count),
            points=points,
            hard_counter=low >= HARD_COUNTER and points[0] <= _LEVEL_POINTS * points[1],
        )


def _at_equal_points(market: Market, one: str, other: str) -> tuple[dict[str, int], dict[str, int]] | None:
    """A few points decide a battle, so equal armies matter more than armies that spend the whole budget."""
    budget = market.terms.budget

    def armies(name: str) -> list[tuple[dict[str, int], float]]:
        most = min(max(int(budget / market.prices[name]), 1), market.limits[name])
        return [({name: count}, math.log(count * market.prices[name] / budget)) for count in range(1, most + 1)]

    pairs = itertools.product(armies(one), armies(other))
    choices = sorted(
        (pair for pair in pairs if abs(pair[0][1] - pair[1][1]) <= math.log(_NEARLY_LEVEL_POINTS)),
        key=lambda pair: abs(pair[0][1] - pair[1][1]) + _SIZE_WEIGHT * abs(pair[0][1] + pair[1][1]) / 2,
    )
    return next(((a, b) for (a, _), (b, _) in choices[:20] if market.is_legal(a) and market.is_legal(b)), None)
