"""What each variant is worth over its parent, from battles of armies of variants against plain armies."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.loading.army_lists import Prices, cost_of
from sim.studies.lists.armies import ArmySampler, Pairing, with_sides_swapped
from sim.studies.lists.rules import Setting
from sim.studies.price.config import PricingConfig, SampleSize
from sim.studies.price.formula.variants import UnitVariant
from sim.studies.price.repricing import uneven_pairings
from sim.studies.price.worth import played_both_ways
from sim.studies.stats import intervals, logistic_regression
from sim.studies.stats.intervals import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK_SIZE = 32  # variants, or one of each unit if that is more
_SUBSTITUTED = 0.85  # the chance that a kind of unit in the first army gives way to a variant
_TRIES_TO_KEEP_THE_COST = 2
_SIGNIFICANT_SCALE = 3.0  # standard errors above 0


class Gains(NamedTuple):
    """In points, by variant."""

    value: Floats
    covariance: Floats
    battles: int


def with_variants(config: PricingConfig, variants: Sequence[UnitVariant], prices: Prices) -> PricingConfig:
    """Its scenarios have the variants, though random armies do not buy them."""
    overrides = [override for variant in variants for override in variant.overrides(prices[variant.name])]
    return replace(config, settings=[Setting(name, each.varied(overrides)) for name, each in config.settings])


class Round(NamedTuple):
    name: str  # which also names its dice
    variants: Sequence[UnitVariant]
    size: SampleSize


def plain_pairings(config: PricingConfig, prices: Prices, seed: int, measured: Round) -> list[Pairing]:
    """They owe nothing to the variants' prices, so a worker can draw them while an earlier round is played."""
    return uneven_pairings(config, ArmySampler(config, prices), f"{seed} {measured.name}", measured.size.pairings)


def measure(
    config: PricingConfig, stages: Stages, measured: Round, plain: Sequence[Pairing], prices: Prices, fair: Prices
) -> Gains | None:
    """`prices` are those to play at, for units and variants. None if the battles do not show what a point buys."""
    dice, variants, sample = measured
    sampler = ArmySampler(with_variants(config, variants, prices), {name: prices[name] for name in config.units})
    drawn = _with_substitutes(plain, variants, prices, Random(f"{stages.seed} {dice} substitutes"))
    pairings = [pairing for pairing in drawn if sampler.can_be_mustered(pairing.first)]
    outcomes = sampler.play(stages, dice, with_sides_swapped(pairings), sample.each_way).reshape(-1, 2, 3)
    played = played_both_ways(outcomes)
    rows, outcomes = _design_matrix(config, variants, pairings)[np.repeat(played, 2)], outcomes[played]
    if len(outcomes) <= rows.shape[1]:
        return None
    trials = outcomes.sum(axis=2)
    effects, covariance = logistic_regression.fit_sparse(rows, trials, trials * intervals.score(outcomes, 0).value)

    # The roster's units turn log-odds into points, apart from those of which every army has the same number.
    constant = {name for group in config.constant_groups for name in group.units}
    scale, units = np.zeros(len(effects)), len(config.units)
    scale[:units] = [name not in constant and fair[name] > 0 for name in config.units]
    size, total = scale @ effects, scale[:units] @ [fair[name] for name in config.units]
    if size <= _SIGNIFICANT_SCALE * np.sqrt(scale @ covariance @ scale):
        return None
    own = slice(units, units + len(variants))
    jacobian = total / size * (np.eye(len(effects)) - np.outer(effects, scale) / size)[own]
    return Gains(total / size * effects[own], jacobian @ covariance @ jacobian.T, int(trials.sum()))


def _with_substitutes(
    pairings: Sequence[Pairing], variants: Sequence[UnitVariant], prices: Prices, rng: Random
) -> Iterator[Pairing]:
    """A game works out tables of odds for every two units that meet, which can take longer than the battles.

    So variants never meet each other, and they take the field in blocks whose tables fit the game's caches.
    """
    blocks = math.ceil(len(variants) / max(_BLOCK_SIZE, len({variant.parent for variant in variants})))
    for block in range(blocks):
        choices = defaultdict[str, list[str]](list)
        for variant in variants[len(variants) * block // blocks : len(variants) * (block + 1) // blocks]:
            choices[variant.parent].append(variant.name)
        for pairing in pairings[len(pairings) * block // blocks : len(pairings) * (block + 1) // blocks]:
            yield pairing._replace(first=_substituted(pairing.first, choices, prices, rng))


def _substituted(army: Army, choices: Mapping[str, Sequence[str]], prices: Prices, rng: Random) -> Army:
    """Of a few tries, the one whose cost changes least, since a one-sided battle shows little."""
    cost, best, least_change = cost_of(army, prices), army, math.inf
    for _ in range(_TRIES_TO_KEEP_THE_COST):
        tried = {
            rng.choice(choices[name]) if name in choices and rng.random() < _SUBSTITUTED else name: count
            for name, count in army.items()
        }
        if (change := abs(cost_of(tried, prices) - cost)) < least_change:
            best, least_change = tried, change
    return best


def _design_matrix(config: PricingConfig, variants: Sequence[UnitVariant], pairings: Sequence[Pairing]) -> "csr_array":
    """A row for each side order of each pairing. A variant counts in its own column and in its parent's.

    The columns are the units, the variants and each setting's first side.
    """
    from scipy.sparse import csr_array

    columns = {name: at for at, name in enumerate([*config.units, *(variant.name for variant in variants)])}
    armies = [army for _, *both in pairings for army in both]
    owners = np.arange(len(armies)).repeat(list(map(len, armies)))
    held = np.fromiter(map(columns.__getitem__, itertools.chain(*armies)), np.intp)
    counts = np.fromiter(itertools.chain(*[army.values() for army in armies]), np.float64)
    shape = len(armies), len(columns) + len(config.settings)
    parents = np.array([columns[name] for name in (*config.units, *(variant.parent for variant in variants))])
    of_parents = csr_array((counts * (held >= len(config.units)), (owners, parents[held])), shape=shape)
    of_armies = csr_array((counts, (owners, held)), shape=shape) + of_parents

    rows, settings = np.arange(len(armies)), np.array([pairing.setting for pairing in pairings], np.intp)
    first_sides = csr_array((np.ones(len(rows)), (rows, len(columns) + settings.repeat(2))), shape=shape)
    return of_armies - of_armies[rows ^ 1] + first_sides  # each army in turn takes the first side against the other
