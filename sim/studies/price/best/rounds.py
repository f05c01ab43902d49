"""Repricing for good lists: raise what they buy, and lower what they leave.

Doing that naively goes round in circles, since cheaper rock brings out more paper, and not more rock. So each round
solves for the new prices and the lists that will be brought at them together, on a pool of lists that it has played.
"""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from sim.batch.stages import Stages
from sim.loading.army_lists import Prices
from sim.studies.lists import replies
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.double_oracle import TEMPERATURE, Groups, playable, without_rare
from sim.studies.lists.payoffs import Battles, Payoffs
from sim.studies.lists.space import ArmyList, ListSpace, Mix
from sim.studies.price.config import PricingConfig
from sim.studies.price.repricing import affordable
from sim.studies.price.worth import WorthEstimate
from sim.studies.stats.equilibrium import logit_equilibrium
from sim.studies.stats.intervals import Floats

ROUNDS, _AVERAGED = 12, 6
_FULL_STEPS = 5  # after this many rounds the steps shrink, so that the noise of each round counts ever less
_ELASTICITY = 0.5  # a unit that is bought 2% more than at random ends 1% dearer than its price against random armies
_STEP = 1 / 6  # of the way to such a price, in one round
_FLOOR = 0.1  # of its share at random. It is added to a unit's share, so that one that nobody buys falls only so fast
_LARGEST_FACTION_STEP = 0.1
_LEAST_DOUBT = 0.08  # as p(1 - p). Where every battle is a foregone conclusion, points still decide some
_FIELD, _LEADERS, _PER_UNIT = 16, 16, 1.2  # lists that are carried over, those that join, and more of each
_BATTLES_SHARE = 1 / 14  # of the trials, for each list in the pool
_SETTLED_WITHIN = 0.05


@dataclass(frozen=True)
class BestPrices:
    worth: WorthEstimate
    rounds: list[Prices]
    settled: bool


def workload(units: int, trials: int) -> tuple[int, int]:
    """Roughly the pairings and the battles."""
    pairings, battles = replies.workload(units, trials)
    pool = round(_FIELD + _LEADERS + 2 * _PER_UNIT * units)
    return ROUNDS * (pairings + pool * 30), ROUNDS * round(battles + pool * trials * _BATTLES_SHARE)


def reprice(config: PricingConfig, stages: Stages, at_random: WorthEstimate, start: Prices, trials: int) -> BestPrices:
    """`start` are the prices that are fair between random armies. Fixed units keep their worth from `at_random`."""
    base = prices = np.array([start[name] for name in config.units], np.float64)
    field: Mix = {}
    played, proposals = list[Floats](), list[Floats]()
    for number in range(1, ROUNDS + 1):
        stages.begin(name := f"Round {number} with good lists")
        played.append(prices)
        sampler = ArmySampler(config, affordable(config, _named(config, prices)))
        space, battles = ListSpace(sampler, Random(f"{stages.seed} {name}")), Battles(sampler, stages, name)
        field = _carried_over(space, battles, field)
        pool = _pool(space, battles, field, trials)
        drift = np.log(np.divide(prices, base, out=np.ones(len(base)), where=base > 0))
        market = _Market(space, pool, drift, at_random.log_odds_per_point * config.budget)
        weights, steps = market.clear(pool.weights(field), trials * _BATTLES_SHARE)
        field = pool.mix(weights + pool.weights(field))
        proposals.append(_on_the_scale(config, prices * np.exp(steps), base))
        prices = _on_the_scale(config, prices * np.exp(steps / max(1, 1 + (number - _FULL_STEPS) / 4)), base)

    last, is_free = np.array(proposals[-_AVERAGED:]), np.isin(list(config.units), list(config.fixed), invert=True)
    is_free &= base > 0
    value = np.where(is_free, np.mean([*played[1 - _AVERAGED :], prices], axis=0), at_random.value)
    covariance = np.cov(last, rowvar=False) + at_random.covariance * np.outer(~is_free, ~is_free)
    earlier, later = (half.mean(axis=0) for half in np.split(last, 2))
    return BestPrices(
        WorthEstimate(value, covariance, _AVERAGED - 1),
        [_named(config, each) for each in played],
        bool((abs(later - earlier) <= _SETTLED_WITHIN * later).all()),
    )


def _named(config: PricingConfig, prices: Floats) -> dict[str, float]:
    return {name: float(f"{points:.4g}") for name, points in zip(config.units, prices, strict=True)}


def _on_the_scale(config: PricingConfig, prices: Floats, base: Floats) -> Floats:
    """The units that set the scale keep their total, as do those of a group whose number never varies."""
    names = list(config.units)
    scale = np.isin(names, config.scale)
    prices = prices * base[scale].sum() / (prices[scale].sum() or 1)
    for group in config.constant_groups:
        members, anchors = np.isin(names, group.units), np.isin(names, group.anchors)
        prices[members] *= base[anchors].sum() / (prices[anchors].sum() or 1)
    return np.where(np.isin(names, list(config.fixed)), base, prices)


def _carried_over(space: ListSpace, battles: Battles, field: Mix) -> dict[ArmyList, float]:
    """The commonest lists of the rounds so far, refitted to the new prices. At first they are random lists."""
    count, carried = round(_FIELD + _PER_UNIT * len(space.names)), defaultdict[ArmyList, float](float)
    for army, weight in list(field.items())[:count]:
        if repaired := space.repaired(army):
            carried[repaired] += weight
    shares = dict(carried) or dict.fromkeys(space.random_lists[:count], 1)
    lists = playable(space, battles, list(shares))
    return {army: shares[army] / sum(shares[each] for each in lists) for army in lists}


def _pool(space: ListSpace, battles: Battles, field: Mix, trials: int) -> Payoffs:
    """The field, and the best replies to it with and without each unit, which show what its price would have to be."""
    search = replies.ReplySearch(space, battles, trials)
    found = search.run(field, {}, breadth=1, starts=list(field))
    count = round(_LEADERS + _PER_UNIT * len(space.names))
    return Payoffs(battles, [*field, *search.leaders(found, count, breadth=1)])


class _Market:
    """A dearer unit is a handicap on the lists that hold it, as if they had so many points fewer to spend.

    The units of each faction are weighed against each other, and then each faction as a whole against the rest.
    """

    def __init__(self, space: ListSpace, pool: Payoffs, drift: Floats, log_odds_per_budget: float) -> None:
        """`drift` is the logarithm of each price over the one that is fair between random armies."""
        self._pool, self._log_odds = pool, log_odds_per_budget
        self._shares, self._groups = space.shares(pool.lists), space.by_faction(pool.lists)
        at_random = space.shares(space.random_lists).sum(axis=0)
        self._wanted = (at_random / at_random.sum()).clip(min=1e-9)
        self._owners = _owners(space, pool.lists, self._groups)
        weights = self._owners * self._wanted
        self._drift = drift - (weights @ drift / weights.sum(axis=1).clip(min=1e-9)) @ self._owners

    def clear(self, weights: Floats, trials: float) -> tuple[Floats, Floats]:
        """The weights of the pool's lists at the next prices, and the logarithm of each price's change."""
        pool, groups = self._pool, self._groups
        for _ in range(2):
            pool.sample(np.tile(trials * weights, (len(weights), 1)))
            matrix = pool.matrix
            slope = self._log_odds * max(float(weights @ (matrix * (1 - matrix)) @ weights), _LEAST_DOUBT)
            scores_against = functools.partial(self._scores, matrix, slope * self._shares)
            steepness = 1 + slope * _ELASTICITY * _STEP * len(groups)
            exact = logit_equilibrium(scores_against, groups, TEMPERATURE, steepness)
            weights = without_rare(exact, groups)
        scores = scores_against(exact)
        leads = groups @ (exact * (scores - exact @ scores)) * len(groups)
        by_faction = (leads / slope).clip(-_LARGEST_FACTION_STEP, _LARGEST_FACTION_STEP)
        return weights, self._steps(exact) + by_faction @ self._owners

    def _scores(self, matrix: Floats, handicaps: Floats, weights: Floats) -> Floats:
        """`handicaps` are by list and unit: the score that is lost as the logarithm of the price rises by 1."""
        return np.asarray(matrix @ weights - handicaps @ self._steps(weights))

    def _steps(self, weights: Floats) -> Floats:
        spent = weights @ self._shares
        demand = (spent / spent.sum() / self._wanted + _FLOOR) / (1 + _FLOOR)
        return np.asarray(_STEP * (_ELASTICITY * np.log(demand) - self._drift))


def _owners(space: ListSpace, lists: Sequence[ArmyList], groups: Groups) -> Groups:
    """By group of lists, the units that belong to its faction alone. If there is one group, it has them all."""
    if len(groups) == 1:
        return np.ones((1, len(space.names)), np.bool_)
    factions = [space.faction_of(lists[int(group.argmax())]) for group in groups]
    return np.array([[space.sampler.config.units[name].faction == each for name in space.names] for each in factions])
