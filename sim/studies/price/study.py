"""From the options of `sim price` to its result."""

import functools
import math
import os
from collections.abc import Iterator, Sequence

from sim.batch.folder import Folder
from sim.batch.manifest import Design
from sim.batch.stages import Stages
from sim.errors import InputError, brief
from sim.loading.army_lists import Prices
from sim.loading.option_values import as_list
from sim.loading.rosters.name_matching import own_spelling
from sim.loading.scenario import Scenario, ScenarioLike, load_for_study, warn
from sim.loading.set_syntax import Overrides
from sim.report import rosters
from sim.studies.common import drawn_battles, write_failures
from sim.studies.common.input_warnings import PREFIX
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.staged import Workload, run_staged_study
from sim.studies.common.verbs import public_verb
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.manifests import about_all
from sim.studies.lists.rules import settings_of
from sim.studies.price import duels, faction_check, imbalance_check, list_search, repricing, verdicts
from sim.studies.price.best import proof, rounds
from sim.studies.price.cards import army_cards
from sim.studies.price.changes import price_changes
from sim.studies.price.config import TRIALS_PER_UNIT, Fix, PricingConfig
from sim.studies.price.findings import Findings, PriceCheck, PriceSet, SettingResult, UnitPrice
from sim.studies.price.formula.study import FormulaConfig, with_formula, with_formula_workload
from sim.studies.price.result import PriceResult
from sim.words import listed

_TYPICAL_ROUNDS = 3


@public_verb
def price(
    scenario: ScenarioLike | Sequence[ScenarioLike],
    *,
    budget: Number | None = None,
    against: str = "random",
    anchor: str | None = None,
    fix: Fix | None = None,
    round: Number | None = None,
    player: str | Sequence[str] | None = None,
    formula: str | Sequence[str] | None = None,
    since: PriceResult | str | os.PathLike[str] | None = None,
    write: str | os.PathLike[str] | None = None,
    no_grid: bool = False,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: SlurmOptions | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> PriceResult:
    """Find what each unit is worth in points, and check the new prices on fresh armies.

    Parameters
    ----------
    scenario : str, path, Scenario or a list of them
        One scenario, or several that have the same units, to find the prices that suit them all.
    budget : float, optional
        The size of the armies, in points. The default follows the size of the scenario's own armies.
    against : {"random", "best"}, default "random"
        Make the prices fair between random armies, or among the lists that good players bring.
    anchor : str, optional
        The unit whose points set the scale.
    fix : dict or list of str, optional
        Prices not to change, as `["gun", "line=100"]` or `{"line": 100}`.
    round : float, optional
        New points are multiples of this. The default is 1, or a decimal step if prices are small.
    player : str or list of str, optional
        The player of both sides. With several, each scenario is played by each.
    formula : str or list of str, optional
        Stats and keywords to fit a points formula to, such as `["skill", "armour"]`, or `"all"`.
    since : PriceResult, str or path, optional
        An earlier result or its folder, to show how the fair prices have moved.
    write : str or path, optional
        A .csv, .xlsx or .ods file for the roster with a column of new points. If that fails, the result is still
        returned, with an `InputWarning`.
    no_grid : bool, default False
        Skip the duels of unit against unit, whose number grows with the square of the roster.
    trials : int or str, optional
        The number of battles in the final measurement. The default is 4,000 for each unit.
    precision : float or str, optional
        In place of `trials`: play until each 95% interval is within this share of its price, such as `"2%"`.

    Returns
    -------
    PriceResult
        Each unit's fair price with a verdict, and the checks of the old and new prices.

    Examples
    --------
    >>> result = sim.price("custom/skirmish", anchor="musketeers", trials=2000)
    >>> new_points = result.summary.set_index("name")["new"].to_dict()
    >>> new_points["musketeers"]
    80.0
    """
    players = as_list(player)
    varied = [("sides",)] * bool(players)
    scenarios = [load_for_study(each, set, varied, replaces_armies=True) for each in as_list(scenario)]
    if not scenarios:
        raise InputError("name a scenario to price")
    anchor = anchor and own_spelling(anchor, scenarios[0].spec.units)
    config = PricingConfig.read(settings_of(scenarios, players), budget, anchor, fix, round).against(against)
    default_trials = TRIALS_PER_UNIT * len(config.units)
    sampling = SamplingOptions.read(scenarios[0], default_trials, trials, precision, seed, None)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, None, out, dry_run)
    wanted = None if formula is None else FormulaConfig.read(config, as_list(formula))
    earlier = None if since is None else _earlier(since)
    sheet = None if write is None else rosters.place_for_new_points(write, scenarios[0])
    ArmySampler(config, config.start).check_all_can_be_fielded()
    warn(list(config.unmeasured_in_words()))

    options = {"budget": config.budget, "anchor": anchor, "fix": config.fixed, "player": players}
    options |= {"against": against} if config.against_best else {}
    others = [other.spec.model_dump(mode="json", by_alias=True) for other in scenarios[1:]]
    design = Design(options={key: value for key, value in options.items() if value}, others=others)
    words = _arguments(scenarios, config, anchor, players, since) + ["--no-grid"] * no_grid
    words += wanted.arguments if wanted else []
    manifest = manifest_for("price", scenarios[0], sampling, design, words, question)
    manifest = about_all(manifest, scenarios, config, _assumptions(scenarios[0], config))
    battles, wanted_precision = sampling.options.trials or default_trials, sampling.options.precision
    run_stages = functools.partial(_run_stages, config, battles, wanted_precision, earlier, no_grid)
    workload = functools.partial(_workload, config, battles, no_grid)
    if wanted:
        run_stages = functools.partial(with_formula, wanted, battles, run_stages)
        workload = functools.partial(with_formula_workload, wanted, battles, workload)
    result = run_staged_study(PriceResult, manifest, execution, run_stages, workload)
    if sheet and result._findings:
        with write_failures.tolerated(sheet, InputError):  # the workbook to copy may have become unreadable
            rosters.write_new_points(sheet, scenarios[0], {unit.name: unit.new for unit in result._findings.units})
    return result


def _earlier(since: PriceResult | str | os.PathLike[str]) -> list[UnitPrice]:
    if not isinstance(since, str | os.PathLike | PriceResult):
        raise InputError(f"--since: found {brief(type(since).__name__)}, but it takes a result of price, or its folder")
    if not isinstance(since, PriceResult):
        if not (manifest := (folder := Folder(since)).manifest()) or manifest.study != "price":
            raise InputError(f"--since: {since} is not the result folder of a price study")
        since = PriceResult._from_folder(manifest, folder)
    if since._findings is None:
        raise InputError("--since: that study is incomplete; finish it first")
    return since._findings.units


def _arguments(
    scenarios: Sequence[Scenario], config: PricingConfig, anchor: str | None, players: Sequence[str], since: object
) -> list[str]:
    step = config.step and f"{config.step:.15g}"
    pairs = [("--budget", f"{config.budget:.15g}"), ("--anchor", anchor), ("--round", step)]
    pairs += [("--against", "best")] * config.against_best
    pairs += [("--fix", f"{name}={points:.15g}") for name, points in config.fixed.items()]
    pairs += [("--player", player) for player in players]
    pairs += [("--since", os.fspath(since))] if isinstance(since, str | os.PathLike) else []
    return [*(other.label for other in scenarios[1:]), *(str(word) for pair in pairs if pair[1] for word in pair)]


def _assumptions(scenario: Scenario, config: PricingConfig) -> Iterator[str]:
    yield from (PREFIX + line for line in config.unmeasured_in_words())
    if banned := [name for name, unit in scenario.spec.units.items() if unit.limit != 0 and name not in config.units]:
        yield f"Not priced, because [lists] allows none: {listed(banned)}."


def _run_stages(
    config: PricingConfig,
    trials: int,
    precision: float | None,
    earlier: Sequence[UnitPrice] | None,
    no_grid: bool,
    stages: Stages,
) -> Findings:
    repriced = repricing.reprice(config, stages, trials, precision)
    units = verdicts.judge(config, repriced.worth)
    worth = {unit.name: unit.new if unit.fair is None else unit.fair for unit in units}
    estimate, at_random, best = repriced.worth, {unit.name: unit.new for unit in units}, None
    if config.against_best and estimate:
        best = rounds.reprice(config, stages, estimate, at_random, proof.list_trials(config, trials))
        estimate, units = best.worth, verdicts.judge_together(config, best.worth)
    old, new = ArmySampler(config, config.old_prices), ArmySampler(config, {unit.name: unit.new for unit in units})
    stages.begin("Checking the old prices")
    before = after = imbalance_check.measure(old, stages, worth, proof.check_trials(config, trials))
    if new.prices != old.prices:
        stages.begin("Checking the new prices")
        after = imbalance_check.measure(new, stages, worth, proof.check_trials(config, trials))
    checks: dict[PriceSet, PriceCheck | None] = {
        "old": before.check if before else None,
        "new": after.check if after else None,
    }
    prices: dict[PriceSet, Prices] = {"old": old.prices, "random": at_random, "new": new.prices}
    against_best = proof.prove(config, stages, best, prices, checks, worth, trials) if best else None
    matchups = [] if no_grid else list(duels.play_duels(new, stages, trials))

    settings, observations = [], repriced.observations
    for index, (name, scenario) in enumerate(config.settings):
        played_there = observations.where(observations.settings == index)
        own = repricing.estimate(config, played_there) if len(config.settings) > 1 else None
        fair = dict(zip(config.units, own.value.clip(min=0).tolist(), strict=True)) if own else None
        score = after.first_side(index) if after else None
        settings.append(SettingResult(name=name, first_side=scenario.sides[0], first_side_score=score, fair=fair))
    return Findings(
        units=units,
        before=checks["old"],
        after=checks["new"],
        budget=config.budget,
        scale=config.scale_in_words(),
        settled=repriced.settled,
        stopped=repriced.stopped,
        rounds=[dict(prices) for prices in repriced.rounds],
        trials=int(observations.outcomes.sum()),
        drawn=drawn_battles.share_drawn(observations.outcomes),
        pairings=len(observations),
        refused=repriced.refused,
        unpriced=[name for name, unit in config.settings[0].scenario.spec.units.items() if unit.limit == 0],
        upgrades=list(verdicts.upgrades(config, estimate, units)),
        matchups=matchups,
        no_grid=no_grid,
        settings=settings,
        moved=None if earlier is None else list(price_changes(earlier, units, config.scale)),
        cards=army_cards(config, units),
        against_best=against_best,
    )


def _workload(config: PricingConfig, trials: int, no_grid: bool) -> Workload:
    sampler, settings = ArmySampler(config, repricing.affordable(config, config.start)), len(config.settings)
    sample = [
        sampler.variant(each._replace(setting=0)) for each in repricing.uneven_pairings(config, sampler, "forecast", 20)
    ]
    plays = [*[config.sample_size(trials // repricing.ROUND_SHARE)] * _TYPICAL_ROUNDS, config.sample_size(trials)]
    work = [(2 * pairings, 2 * pairings * each_way) for pairings, each_way in plays]
    checked = proof.check_trials(config, trials)
    pairings, duel_count = imbalance_check.pairings_for(checked), 2 * settings * math.comb(len(config.units), 2)
    work += 2 * [(2 * pairings, pairings * imbalance_check.BATTLES), list_search.workload(checked, len(config.units))]
    work += [(duel_count, duel_count * duels.battles_each_way(trials, settings))] * (not no_grid)
    work += 2 * [faction_check.workload(config, checked)]
    work += proof.workload(config, trials) if config.against_best else []
    cells, battles = map(sum, zip(*work, strict=True))
    return Workload(sampler.data[0], sample, cells, battles)
