"""Fixed-point iteration: measure worth at one price list, reprice, and repeat until the prices converge."""

import contextlib
import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.errors import InputError
from sim.loading.army_lists import Prices
from sim.studies.lists.armies import ArmySampler, Pairing, with_sides_swapped
from sim.studies.price.config import MAX_PAIRINGS, PricingConfig, SampleSize
from sim.studies.price.findings import StopReason
from sim.studies.price.worth import GivenLevels, Observations, WorthEstimate, estimate_worth, played_both_ways
from sim.studies.stats.intervals import Floats

MAX_ROUNDS = 8
ROUND_SHARE = 4  # a round has this many times fewer battles than the final measurement
NEGLIGIBLE = 0.1  # of the median price
_BUDGET_RATIO, _WIDER_BUDGET_RATIO = 1.15, 1.5  # the most by which the budgets of a pairing differ
_HIGHEST_PRICE = 0.9  # of the budget, so that every unit is still drawn
_DISCOUNT, _MAX_DISCOUNTS = 0.8, 12
_LARGEST_STEP = 3.0  # the factor by which a price may change in a round
_FULL_STEPS = 3  # after this many rounds, steps are halved, to damp oscillation
_SETTLED_WITHIN = 0.03


@dataclass(frozen=True)
class Repricing:
    worth: WorthEstimate | None
    observations: Observations
    rounds: list[Prices]
    settled: bool
    stopped: StopReason
    refused: int


def reprice(config: PricingConfig, stages: Stages, trials: int, precision: float | None) -> Repricing:
    prices, rounds, noise = config.start, list[Prices](), np.zeros(len(config.units))
    battles = trials // ROUND_SHARE
    stopped: StopReason = "round limit"
    while len(rounds) < MAX_ROUNDS:
        rounds.append(prices)
        stages.begin(name := f"Round {len(rounds)}")
        worth = estimate(config, _measure(config, stages, prices, name, config.sample_size(battles)))
        if worth is None and battles == trials:
            stopped = "no scale"
            break
        if worth is None:  # where a few more points help only a little, a short round cannot measure the scale
            battles = trials
            continue
        converged, noise = _agrees(config, worth, prices, worth.error), worth.error
        prices = _next_prices(config, worth, prices, 1.0 if len(rounds) <= _FULL_STEPS else 0.5)
        if converged:
            stopped = "converged"
            break

    # Only fresh pairings count, since the last round was picked for agreeing with the one before.
    stages.begin("Measuring at the last prices")
    sample = config.sample_size(trials)
    observations, sampled = _measure(config, stages, prices, "final", sample), sample.pairings
    worth = estimate(config, observations)
    while precision and worth and (excess := relative_error(config, worth) / precision) > 1 and sampled < MAX_PAIRINGS:
        more = min(math.ceil(sampled * min(max(excess**2 - 1, 0.2), 4)), MAX_PAIRINGS - sampled)
        observations += _measure(config, stages, prices, f"final from {sampled}", sample._replace(pairings=more))
        worth, sampled = estimate(config, observations), sampled + more
    settled = worth is not None and _agrees(config, worth, prices, noise)
    return Repricing(worth, observations, [*rounds, prices], settled, stopped, sampled - len(observations))


def estimate(config: PricingConfig, observations: Observations) -> WorthEstimate | None:
    names = list(config.units)
    total = sum(config.start[name] for name in config.scale)
    members = np.array([np.isin(names, group.units) for group in config.constant_groups], np.float64)
    anchors = np.array([np.isin(names, group.anchors) for group in config.constant_groups], np.float64)
    prices = np.array([config.start[name] for name in names])
    given = GivenLevels(members.reshape(-1, len(names)), anchors.reshape(-1, len(names)), prices)
    return estimate_worth(observations, list(map(names.index, config.scale)), total, given)


def relative_error(config: PricingConfig, worth: WorthEstimate) -> float:
    """The largest half-width as a share of its price. Prices near 0 count as `NEGLIGIBLE` of the median."""
    return float((worth.critical_value() * worth.error / worth.value.clip(min=NEGLIGIBLE * config.median_price)).max())


def uneven_pairings(config: PricingConfig, sampler: ArmySampler, seed: str, count: int) -> list[Pairing]:
    """Armies with different budgets, since equal budgets cannot show what a point is worth.

    The budgets differ by more only if the armies would be too alike to show it, as when all have four units.
    """

    def draw(ratio: float) -> list[Pairing]:
        rng, budget = Random(seed), sampler.config.budget

        def armies() -> tuple[Army, Army]:
            factor = ratio ** rng.uniform(-0.5, 0.5)
            return sampler.draw(rng, budget * factor, 0), sampler.draw(rng, budget / factor, 0)

        return sampler.make_pairings(count, armies)

    usual = draw(_BUDGET_RATIO)
    if _identifies_the_scale(config, usual):
        return usual
    with contextlib.suppress(InputError):  # a smaller budget may buy no legal army
        if _identifies_the_scale(config, wider := draw(_WIDER_BUDGET_RATIO)):
            return wider
    return usual


def _count_differences(config: PricingConfig, pairings: Sequence[Pairing]) -> Floats:
    columns = {name: column for column, name in enumerate(config.units)}
    armies = [army for _, *both in pairings for army in both]
    numbers = np.arange(len(armies)).repeat(list(map(len, armies)))
    held = np.fromiter(map(columns.__getitem__, itertools.chain(*armies)), np.intp)
    counts = np.fromiter(itertools.chain(*[army.values() for army in armies]), np.float64)
    differences = np.zeros((len(pairings), len(columns)))
    np.add.at(differences, (numbers // 2, held), np.where(numbers % 2, -counts, counts))
    return differences


def _identifies_the_scale(config: PricingConfig, pairings: Sequence[Pairing]) -> bool:
    """Whether a regression on these armies can estimate the total worth of the units that set the scale."""
    differences = _count_differences(config, pairings)
    total = np.isin(list(config.units), config.scale) & differences.any(axis=0)
    products = differences.T @ differences  # whole numbers, with the rank of the differences but far fewer rows
    rank = functools.partial(np.linalg.matrix_rank, tol=1e-12 * products.trace(), hermitian=True)
    return bool(total.any() and rank(products + np.outer(total, total)) == rank(products))


def affordable(config: PricingConfig, prices: Prices) -> Prices:
    """The prices to draw armies at. A unit that no army could hold is made cheaper, or it could not be measured."""
    highest = _HIGHEST_PRICE * config.budget
    for first in (prices, config.start):  # no discount helps if the units of a minimum share have become free
        lowered = {name: min(points, highest) for name, points in first.items()}
        for _ in range(_MAX_DISCOUNTS):
            if not (left_out := config.legal_armies(lowered).left_out(highest)):
                return lowered
            lowered |= {name: _DISCOUNT * lowered[name] for name in left_out}
    return config.start


def _measure(config: PricingConfig, stages: Stages, prices: Prices, dice: str, sample: SampleSize) -> Observations:
    sampler = ArmySampler(config, affordable(config, prices))
    pairings = uneven_pairings(config, sampler, f"{stages.seed} {dice}", sample.pairings)
    both_ways = with_sides_swapped(pairings)
    outcomes = sampler.play(stages, dice, both_ways, sample.each_way)
    if (refused := np.flatnonzero(~outcomes.any(axis=1))).size > 0.75 * len(both_ways):
        sampler.explain_refusal([both_ways[refused[0]]])
    settings = np.array([pairing.setting for pairing in pairings])
    observations = Observations(_count_differences(config, pairings), settings, outcomes.reshape(-1, 2, 3))
    return observations.where(played_both_ways(observations.outcomes))


def _agrees(config: PricingConfig, worth: WorthEstimate, prices: Prices, noise: Floats) -> bool:
    """Whether the measured worths match the prices they were played at. `noise` is those prices' own error."""
    now = np.array([prices[name] for name in config.units])
    allowed = np.maximum(worth.critical_value(len(now)) * np.hypot(worth.error, noise), _SETTLED_WITHIN * now)
    is_fixed = np.array([name in config.fixed for name in config.units])
    return bool((is_fixed | (abs(worth.value.clip(min=0) - now) <= allowed)).all())


def _next_prices(config: PricingConfig, worth: WorthEstimate, prices: Prices, damping: float) -> Prices:
    moved = {}
    for name, value, error in zip(config.units, worth.value.tolist(), worth.error.tolist(), strict=True):
        now, half_width = prices[name], worth.critical_value() * error
        if value <= half_width and value < max(now / _LARGEST_STEP, NEGLIGIBLE * config.median_price):
            new = 0.0  # at a price near 0 it would fill every army
        else:
            new = min(max(value, now / _LARGEST_STEP), now * _LARGEST_STEP) if now else value
            new = now + damping * (new - now)
        moved[name] = config.fixed.get(name, float(f"{new:.4g}"))
    return moved
