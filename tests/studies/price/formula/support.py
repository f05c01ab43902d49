"""Rosters with variants, and worths that are planted in place of battles."""

import warnings

import numpy as np

import sim
from sim.studies.lists.rules import settings_of
from sim.studies.price.config import PricingConfig
from sim.studies.price.formula.fitting import Sample
from sim.studies.price.formula.measurement import with_variants
from sim.studies.price.formula.profiles import ProfileReader
from sim.studies.price.formula.study import FormulaConfig
from sim.studies.price.formula.variants import VariantSampler
from tests.support import ROOT

ASHFALL = ROOT / "examples/ashfall/on-a-line.toml"


def config_of(scenario, keys="all"):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sim.InputWarning)
        pricing = PricingConfig.read(settings_of([sim.load(scenario)], []), None, None, None, None)
    return FormulaConfig.read(pricing, [keys])


def variants_of(config, count):
    """Each with its profile."""
    sampler = VariantSampler(config.reader, config.profiles, config.keys, 0)
    variants = sampler.draw(count, [config.pricing.settings[0].scenario])
    varied = with_variants(config.pricing, variants, {variant.name: 1 for variant in variants})
    reader = ProfileReader(varied.settings[0].scenario)
    return [(variant, reader.profile(variant.name)) for variant in variants]


def planted(config, variants, worth, seed=0, noise=0.03):
    """Each unit of the roster is a family, and each worth is measured with this relative error."""
    names = list(config.profiles)
    profiles = [*config.profiles.values(), *(profile for _, profile in variants)]
    families = np.array([*range(len(names)), *(names.index(variant.parent) for variant, _ in variants)])
    true = np.array(list(map(worth, profiles)))
    measured = np.random.default_rng(seed).normal(true, noise * true)
    return Sample(profiles, measured, np.diag((noise * true) ** 2), families)
