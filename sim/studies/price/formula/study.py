"""From the keys of `--formula` to the findings: draw variants, measure them, fit, and test on held-out units."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sim.batch.stages import Stages
from sim.combat import schema as combat
from sim.engine.scenario import Unit
from sim.errors import InputError
from sim.loading.army_lists import Prices
from sim.report.document import Map
from sim.studies.common.staged import Workload
from sim.studies.price.config import PricingConfig, SampleSize
from sim.studies.price.findings import Findings, UnitPrice
from sim.studies.price.formula import fitting, measurement, steps, text
from sim.studies.price.formula.findings import FormulaFindings, FormulaUnit
from sim.studies.price.formula.fitting import Sample
from sim.studies.price.formula.keys import Key, keys_of, named_keys, part_noun
from sim.studies.price.formula.measurement import Round
from sim.studies.price.formula.profiles import Profile, ProfileReader
from sim.studies.price.formula.replaced_stats import with_replacements
from sim.studies.price.formula.variants import UnitVariant, VariantSampler, pack_of
from sim.studies.price.repricing import NEGLIGIBLE, ROUND_SHARE, affordable
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Floats

MAX_UNITS, MAX_VARIANTS, MAX_FOLDS = 200, 400, 24
_VARIANTS_PER_UNIT, _VARIANTS_PER_KEY, _MIN_VARIANTS = 6, 6, 64
_MIN_VARIANTS_PER_KEY = 5
_UNIT_TO_VARIANT = 4  # the ratio of their battles
_BATTLES_EACH_WAY, _MIN_PAIRINGS_PER_COLUMN = 8, 8
_LARGEST_STEP = 3.0  # the factor by which a variant's trial price may differ from its parent's


@dataclass(frozen=True)
class FormulaConfig:
    pricing: PricingConfig
    reader: ProfileReader
    profiles: Mapping[str, Profile]  # of the roster
    typed: Sequence[str]
    named: Sequence[Key]
    keys: Sequence[Key]  # those that are named, and those that every formula reads
    left_out: Sequence[Key]

    @classmethod
    def read(cls, pricing: PricingConfig, typed: Sequence[str]) -> Self:
        if len(pricing.units) > MAX_UNITS:
            found = f"there are {len(pricing.units):,} units, but the limit is {MAX_UNITS}"
            raise InputError(f"--formula: {found}; leave some out with limit = 0")
        reader = ProfileReader(scenario := pricing.settings[0].scenario)
        profiles = {name: reader.profile(name) for name in pricing.units}
        every = keys_of(reader, list(profiles.values()))
        named = named_keys(typed, every, scenario, part_noun(reader.parts_key))
        differing = [key for key in every if len(key.levels) > 1]
        keys = [key for key in every if key in named or (key in differing and (key.is_amount or key.is_range))]
        if (count := len(pack_of(keys))) > (most := MAX_VARIANTS // _MIN_VARIANTS_PER_KEY):
            raise InputError(f"--formula: these keys need {count} numbers, but the limit is {most}; name fewer")
        left_out = [key for key in differing if key not in keys]
        if isinstance(scenario.spec, combat.Spec):
            keys = with_replacements(keys, every, scenario.spec.rules)
        return cls(pricing, reader, profiles, typed, named, keys, left_out)

    @property
    def arguments(self) -> list[str]:
        """In the command that repeats the study."""
        return ["--formula", ",".join(self.typed)]

    @property
    def variant_count(self) -> int:
        wanted = _VARIANTS_PER_UNIT * len(self.profiles), _VARIANTS_PER_KEY * len(pack_of(self.keys))
        return min(max(*wanted, _MIN_VARIANTS), MAX_VARIANTS)

    @property
    def pilot_count(self) -> int:
        """The variants of the first round, from which the others get trial prices."""
        return max(self.variant_count // ROUND_SHARE, _MIN_VARIANTS // 2)

    def sample_size(self, variants: int, trials: int) -> SampleSize:
        """`trials` is that of `-n`."""
        battles = trials * variants // len(self.profiles) // _UNIT_TO_VARIANT
        fewest = _MIN_PAIRINGS_PER_COLUMN * (variants + len(self.profiles) + len(self.pricing.settings))
        return SampleSize(max(battles // (2 * _BATTLES_EACH_WAY), fewest), _BATTLES_EACH_WAY)


def with_formula(
    config: FormulaConfig, trials: int, find_prices: Callable[[Stages], Findings], stages: Stages
) -> Findings:
    found = find_prices(stages)
    formula = _find_formula(config, stages, found.units, trials)
    costs = {unit.name: unit.formula for unit in formula.units}
    units = [unit.model_copy(update={"formula": costs.get(unit.name)}) for unit in found.units]
    return found.model_copy(update={"units": units, "formula": formula})


def with_formula_workload(config: FormulaConfig, trials: int, of_prices: Callable[[], Workload]) -> Workload:
    sizes = (config.sample_size(count, trials) for count in (config.pilot_count, config.variant_count))
    work, cells = of_prices(), sum(2 * size.pairings for size in sizes)
    return work._replace(cells=work.cells + cells, battles=work.battles + cells * _BATTLES_EACH_WAY)


def _find_formula(config: FormulaConfig, stages: Stages, units: Sequence[UnitPrice], trials: int) -> FormulaFindings:
    """Players choose targets by points. So some variants play at their parents' prices, to price the rest."""
    if units[0].fair is None:
        return FormulaFindings()
    pricing, parts, fair = config.pricing, config.reader.parts_key, {unit.name: unit.fair or 0.0 for unit in units}
    sampler = VariantSampler(config.reader, config.profiles, config.keys, stages.seed)
    variants = sampler.draw(config.variant_count, [setting.scenario for setting in pricing.settings])
    of_units = affordable(pricing, {unit.name: unit.new for unit in units})
    pilot, final = (
        Round(name, some, config.sample_size(len(some), trials))
        for name, some in (("Trying variants", variants[: config.pilot_count]), ("Measuring variants", variants))
    )
    plain = stages.map(functools.partial(measurement.plain_pairings, pricing, of_units, stages.seed), (pilot, final))
    at_parents = {**of_units, **{each.name: of_units[each.parent] or pricing.price_step for each in variants}}
    reader = ProfileReader(measurement.with_variants(pricing, variants, at_parents).settings[0].scenario)
    profiles = [reader.profile(name) for name in at_parents]

    def measured(it: Round, prices: Prices) -> tuple[Sample, int] | None:
        stages.begin(it.name)
        gains, count = measurement.measure(pricing, stages, it, next(plain), prices, fair), len(it.variants)
        return gains and (_sample(config, units, it.variants, profiles[: len(units) + count], gains), gains.battles)

    prices = at_parents
    if first := measured(pilot, at_parents):
        costs = fitting.fit(parts, config.keys, first[0]).formula.costs(profiles)
        prices = at_parents | _trial_prices(variants, at_parents, dict(zip(at_parents, costs.tolist(), strict=True)))
    if not (second := measured(final, prices)):
        return FormulaFindings()
    stages.begin("Fitting the formula")
    return _findings(config, second[0], len(variants), second[1], stages.map)


def _trial_prices(variants: Sequence[UnitVariant], prices: Prices, costs: Prices) -> dict[str, float]:
    ratios = {each.name: costs[each.name] / (costs[each.parent] or np.inf) for each in variants}
    ratios = {name: min(max(ratio, 1 / _LARGEST_STEP), _LARGEST_STEP) for name, ratio in ratios.items()}
    return {name: float(f"{prices[name] * ratio:.2g}") for name, ratio in ratios.items()}


def _sample(
    config: FormulaConfig,
    units: Sequence[UnitPrice],
    variants: Sequence[UnitVariant],
    profiles: Sequence[Profile],
    gains: measurement.Gains,
) -> Sample:
    """The roster, and then the variants. A variant's worth is its parent's plus its gain, with the errors of both."""
    names, count = [unit.name for unit in units], len(units)
    parents = np.array([*range(count), *(names.index(variant.parent) for variant in variants)])
    fair, highs = np.array([(unit.fair, unit.high) for unit in units], np.float64).T
    worth, covariance = fair[parents], np.diag(((highs - fair) / intervals.critical_value(1)) ** 2)[parents][:, parents]
    worth[count:] += gains.value
    covariance[count:, count:] += gains.covariance
    roots = [_root(name, config.reader.spec.units) for name in names]
    return Sample(profiles, worth, covariance, np.unique(roots, return_inverse=True)[1][parents])


def _root(name: str, units: Mapping[str, Unit]) -> str:
    return _root(base, units) if (base := units[name].base) else name


def _findings(config: FormulaConfig, sample: Sample, variants: int, battles: int, mapped: Map) -> FormulaFindings:
    found, roster = fitting.fit(config.reader.parts_key, config.keys, sample), list(config.profiles.values())
    costs, fair = found.formula.costs(roster), sample.worth[: len(roster)]
    held_out = _held_out_costs(config, sample, mapped)
    errors = None if held_out is None else (held_out - fair) / fair.clip(min=NEGLIGIBLE * config.pricing.median_price)
    units = [
        FormulaUnit(
            name=name,
            formula=costs[at],
            held_out=None if held_out is None else held_out[at],
            error=None if errors is None else errors[at],
            profile=_with_only(config.keys, profile),
        )
        for at, (name, profile) in enumerate(config.profiles.items())
    ]
    return FormulaFindings(
        terms=[term for key in config.named for term in steps.terms_of(key, found, roster)],
        median_error=None if errors is None else np.median(abs(errors)),
        text=list(text.lines(found.formula)),
        families=len(set(sample.families)),
        variants=variants,
        trials=battles,
        left_out=[key.name for key in config.left_out],
        model=found.formula,
        units=units,
    )


def _held_out_costs(config: FormulaConfig, sample: Sample, mapped: Map = map) -> Floats | None:
    """Each unit's cost by a whole new fit, forms and all, that sees none of its family. None if there is one family."""
    if not (folds := sample.families % MAX_FOLDS).any():
        return None
    roster = list(config.profiles.values())
    fit = functools.partial(fitting.fit, config.reader.parts_key, config.keys)
    fits = mapped(fit, (sample.where(folds != k) for k in range(folds.max() + 1)))
    by_fold = np.array([each.formula.costs(roster) for each in fits])
    return np.asarray(by_fold[folds[: len(roster)], range(len(roster))])


def _with_only(keys: Sequence[Key], profile: Profile) -> Profile:
    of_parts, of_units = ([key for key in keys if key.of_parts == wanted] for wanted in (True, False))
    parts = [p.model_copy(update={"values": {key.path: key.value_in(p) for key in of_parts}}) for p in profile.parts]
    return Profile(values={key.path: key.value_in(profile) for key in of_units}, parts=parts)
