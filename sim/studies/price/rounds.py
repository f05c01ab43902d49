"""Measuring worth at one list of prices, and again at the prices that come of it, until they settle."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.errors import InputError
from sim.studies.intervals import Floats
from sim.studies.price.fit import Evidence, Worth, played_both_ways, worth_of
from sim.studies.price.market import Bout, Market, both_ways
from sim.studies.price.terms import MOST_PAIRINGS, Prices, Sample, Terms

MOST_ROUNDS = 8
ROUND_SHARE = 4  # a round has this many times fewer battles than the final measurement
NEGLIGIBLE = 0.1  # of a usual unit's price
_BUDGET_RATIO = 1.15
_DEAREST = 0.9  # of the budget, so that every unit is still drawn
_BOLDEST_MOVE = 3.0
_FULL_STEPS = 3  # after so many, prices go half way, which calms any that swing
_SETTLED_WITHIN = 0.03


@dataclass(frozen=True)
class Appraisal:
    worth: Worth | None
    evidence: Evidence
    rounds: list[Prices]
    settled: bool
    refused: int


def appraise(terms: Terms, stages: Stages, trials: int, precision: float | None) -> Appraisal:
    prices, rounds, steady, noise = terms.start, list[Prices](), False, np.zeros(len(terms.units))
    battles = trials // ROUND_SHARE
    while not steady and len(rounds) < MOST_ROUNDS:
        rounds.append(prices)
        stages.begin(name := f"Round {len(rounds)}")
        worth = estimate(terms, _measure(terms, stages, prices, name, terms.sample(battles)))
        if worth is None and battles == trials:
            break
        if worth is None:  # where a few more points help only a little, a short round cannot see the scale
            battles = trials
            continue
        steady, noise = _agrees(terms, worth, prices, worth.error), worth.error
        prices = _next_prices(terms, worth, prices, 1.0 if len(rounds) <= _FULL_STEPS else 0.5)

    # Only fresh pairings count, since the last round was picked for agreeing with the one before.
    stages.begin("Measuring at the last prices")
    sample = terms.sample(trials)
    evidence, drawn = _measure(terms, stages, prices, "final", sample), sample.pairings
    worth = estimate(terms, evidence)
    while precision and worth and (excess := widest(terms, worth) / precision) > 1 and drawn < MOST_PAIRINGS:
        more = min(math.ceil(drawn * min(max(excess**2 - 1, 0.2), 4)), MOST_PAIRINGS - drawn)
        evidence += _measure(terms, stages, prices, f"final from {drawn}", sample._replace(pairings=more))
        worth, drawn = estimate(terms, evidence), drawn + more
    settled = worth is not None and _agrees(terms, worth, prices, noise)
    return Appraisal(worth, evidence, [*rounds, prices], settled, drawn - len(evidence))


def estimate(terms: Terms, evidence: Evidence) -> Worth | None:
    names = list(terms.units)
    return worth_of(evidence, list(map(names.index, terms.scale)), sum(terms.start[name] for name in terms.scale))


def widest(terms: Terms, worth: Worth) -> float:
    """The widest interval's reach, as a share of its price. A nearly worthless unit is held to less."""
    return float((worth.critical_value() * worth.error / worth.value.clip(min=NEGLIGIBLE * terms.usual_price)).max())


def uneven_pairings(market: Market, rng: Random, count: int) -> list[Bout]:
    """At equal budgets the battles could not show what a point is worth."""

    def armies() -> tuple[Army, Army]:
        tilt = _BUDGET_RATIO ** rng.uniform(-0.5, 0.5)
        return market.draw(rng, market.terms.budget * tilt, 0), market.draw(rng, market.terms.budget / tilt, 0)

    return market.pairings(count, armies)


def _measure(terms: Terms, stages: Stages, prices: Prices, dice: str, sample: Sample) -> Evidence:
    market = Market(terms, {name: min(points, _DEAREST * terms.budget) for name, points in prices.items()})
    pairings = uneven_pairings(market, Random(f"{stages.seed} {dice}"), sample.pairings)
    bouts = both_ways(pairings)
    outcomes = market.play(stages, dice, bouts, sample.each_way)
    if (refused := np.flatnonzero(~outcomes.any(axis=1))).size > 0.75 * len(bouts):
        _explain_refusal(market, bouts[refused[0]])
    surplus = [[one.get(name, 0) - other.get(name, 0) for name in terms.units] for _, one, other in pairings]
    arenas = np.array([bout.arena for bout in pairings])
    evidence = Evidence(np.array(surplus, np.float64), arenas, outcomes.reshape(-1, 2, 3))
    return evidence.where(played_both_ways(evidence.outcomes))


def _explain_refusal(market: Market, bout: Bout) -> None:
    advice = f"most armies of {market.terms.budget:g} points cannot be played; try another --budget. One gives:"
    try:
        market.terms.arenas[bout.arena].scenario.varied(market.variant(bout), "the generated")
    except InputError as error:
        raise InputError(f"{advice}\n{error}") from None


def _agrees(terms: Terms, worth: Worth, prices: Prices, noise: Floats) -> bool:
    """Whether the prices are what was measured at them, given the noise of both."""
    now = np.array([prices[name] for name in terms.units])
    allowed = np.maximum(worth.critical_value(len(now)) * np.hypot(worth.error, noise), _SETTLED_WITHIN * now)
    is_fixed = np.array([name in terms.fixed for name in terms.units])
    return bool((is_fixed | (abs(worth.value.clip(min=0) - now) <= allowed)).all())


def _next_prices(terms: Terms, worth: Worth, prices: Prices, stride: float) -> Prices:
    moved = {}
    for name, value, error in zip(terms.units, worth.value.tolist(), worth.error.tolist(), strict=True):
        now, reach = prices[name], worth.critical_value() * error
        if value <= reach and value < max(now / _BOLDEST_MOVE, NEGLIGIBLE * terms.usual_price):
            new = 0.0  # at a price near 0 it would flood the armies
        else:
            new = min(max(value, now / _BOLDEST_MOVE), now * _BOLDEST_MOVE) if now else value
            new = now + stride * (new - now)
        moved[name] = terms.fixed.get(name, float(f"{new:.4g}"))
    return moved
