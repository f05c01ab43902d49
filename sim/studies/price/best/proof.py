"""Each set of prices under both measures: between random armies, and among good lists."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sim.batch.stages import Stages
from sim.errors import InputError
from sim.loading.army_lists import Prices
from sim.studies.common.unit_limits import UnitLimits
from sim.studies.lists import metagame
from sim.studies.lists.armies import ArmySampler
from sim.studies.price import imbalance_check
from sim.studies.price.best import numbers, rounds
from sim.studies.price.config import PricingConfig
from sim.studies.price.findings import PRICE_SETS, AgainstBest, InNumbers, PriceCheck, PriceSet, Proof

_MAX_CHECK_TRIALS = 24_000
_ROUGHER = 6  # the prices that are not recommended get so many times fewer with good lists
_WORDS = {"old": "old prices", "random": "prices for random armies", "limits": "limits", "new": "new prices"}


def list_trials(config: PricingConfig, trials: int) -> int:
    """The battles behind the score of a list, in a study with these trials."""
    return max(trials // len(config.units), 1)


def check_trials(config: PricingConfig, trials: int) -> int:
    """Those that size the checks between random armies. Prices for good lists need them less exact."""
    return min(trials, _MAX_CHECK_TRIALS) if config.against_best else trials


def workload(config: PricingConfig, trials: int) -> list[tuple[int, int]]:
    """Roughly the pairings and the battles of each part."""
    units, battles = len(config.units), list_trials(config, trials)
    brief = metagame.workload(units, max(battles // _ROUGHER, 1), brief=True)
    return [rounds.workload(units, battles), metagame.workload(units, battles), brief, brief]


def prove(
    config: PricingConfig,
    stages: Stages,
    best: rounds.BestPrices,
    prices: Mapping[PriceSet, Prices],
    checks: Mapping[PriceSet, PriceCheck | None],
    worth: Prices,
    trials: int,
) -> AgainstBest:
    """`checks` are those between random armies that have been made already. `worth` is each unit's between such armies.

    Limits on copies are tried at the prices for random armies, since they are a remedy in place of dearer units.
    """
    for_a_list = list_trials(config, trials)
    samplers = {name: ArmySampler(config, each) for name, each in prices.items()}
    stages.begin("Looking for units that pay only in numbers")
    can_be_played = len(samplers["random"].legal_armies.left_out(config.budget)) < len(config.units)
    in_numbers = numbers.units_that_pay_in_numbers(samplers["random"], stages, for_a_list) if can_be_played else []
    if in_numbers:
        samplers["limits"] = ArmySampler(_with_limits(config, in_numbers), prices["random"])
    proofs = []
    for name in (name for name in PRICE_SETS if name in samplers):
        stages.begin(f"Checking the {_WORDS[name]}")
        sampler, among_random, among_best = samplers[name], checks.get(name), None
        with contextlib.suppress(InputError):  # these prices or limits may allow no army
            if name not in checks and (
                measured := imbalance_check.measure(sampler, stages, worth, check_trials(config, trials))
            ):
                among_random = measured.check
            battles = for_a_list if name == "new" else max(for_a_list // _ROUGHER, 1)
            if name != "limits":  # they are judged by the best list against random armies
                among_best = metagame.Survey(sampler, stages, f"good lists at {name}", battles).equilibrium(
                    brief=name != "new"
                )
        proofs.append(Proof(prices=name, points=dict(sampler.prices), random=among_random, best=among_best))
    return AgainstBest(rounds=list(map(dict, best.rounds)), settled=best.settled, proofs=proofs, in_numbers=in_numbers)


def _with_limits(config: PricingConfig, units: Sequence[InNumbers]) -> PricingConfig:
    limits = [(("units", unit.name, "limit"), unit.limit) for unit in units]
    return replace(config, limits=UnitLimits.of(config.settings[0].scenario.varied(limits)))
