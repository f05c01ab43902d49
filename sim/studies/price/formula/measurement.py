"""What each variant is worth over its parent, from battles of armies of variants against plain armies."""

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


def measure(
    config: PricingConfig,
    stages: Stages,
    dice: str,
    variants: Sequence[UnitVariant],
    prices: Prices,
    fair: Prices,
    sample: SampleSize,
) -> Gains | None:
    """`prices` are those to play at, for units and variants. None if the battles do not show what a point buys."""
    sampler = ArmySampler(with_variants(config, variants, prices), {name: prices[name] for name in config.units})
    plain = uneven_pairings(config, sampler, f"{stages.seed} {dice}", sample.pairings)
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

    def pick(name: str) -> str:
        return rng.choice(choices[name]) if name in choices and rng.random() < _SUBSTITUTED else name

    tries = [{pick(name): count for name, count in army.items()} for _ in range(_TRIES_TO_KEEP_THE_COST)]
    return min(tries, key=lambda each: abs(cost_of(each, prices) - cost_of(army, prices)))


def _design_matrix(config: PricingConfig, variants: Sequence[UnitVariant], pairings: Sequence[Pairing]) -> "csr_array":
    """A row for each side order of each pairing. A variant counts in its own column and in its parent's.

    The columns are the units, the variants and each setting's first side.
    """
    from scipy.sparse import csr_array

    columns: Mapping[str, list[int]] = {name: [at] for at, name in enumerate(config.units)}
    columns = {**columns, **{v.name: [*columns[v.parent], at] for at, v in enumerate(variants, len(columns))}}
    entries = []
    for row, (setting, first, second) in enumerate(with_sides_swapped(pairings)):
        entries.append((1, row, len(columns) + setting))
        for sign, army in ((1, first), (-1, second)):
            entries += [(sign * count, row, column) for name, count in army.items() for column in columns[name]]
    values, *places = np.array(entries, np.int64).reshape(-1, 3).T
    shape = 2 * len(pairings), len(columns) + len(config.settings)
    return csr_array((values.astype(np.float64), tuple(places)), shape=shape)
