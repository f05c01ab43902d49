"""From the options of `sim meta` to its result."""

import functools
import math
import os
from collections.abc import Sequence
from random import Random

from sim.batch.manifest import Design
from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.errors import InputError, shown
from sim.loading.option_values import as_list
from sim.loading.scenario import ScenarioLike, load_for_study
from sim.loading.set_syntax import Overrides
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.staged import Workload, run_staged_study
from sim.studies.common.verbs import public_verb
from sim.studies.lists import metagame
from sim.studies.lists.armies import ArmySampler, Pairing, army_in_words
from sim.studies.lists.findings import Metagame
from sim.studies.lists.manifests import about_all
from sim.studies.lists.replies import DEFAULT_TRIALS
from sim.studies.lists.rules import settings_of
from sim.studies.meta.config import Enemy, NewPrices, enemy_of, faction_named, read_rules, with_prices
from sim.studies.meta.result import MetaResult
from sim.studies.stats import intervals


@public_verb
def meta(
    scenario: ScenarioLike | Sequence[ScenarioLike],
    *,
    budget: Number | None = None,
    against: Enemy | Sequence[Enemy] | None = None,
    faction: str | None = None,
    prices: NewPrices | None = None,
    player: str | Sequence[str] | None = None,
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
) -> MetaResult:
    """Find the lists that good players will bring, and the units that nobody will take.

    Parameters
    ----------
    scenario : str, path, Scenario or a list of them
        One scenario, or several that have the same units. A list then has to play them all.
    budget : float, optional
        The most points in a list. The default is the size of the scenario's own armies, or of the enemy's list.
    against : str, dict or a list of them, optional
        Find the best reply to this list: a named army, a side, or units with their counts, as `{"gun": 3}` or
        `"3x gun"`. Several lists are met equally often.
    faction : str, optional
        Build only lists of this faction.
    prices : dict, str or path, optional
        Points in place of the listed ones: by unit, or the folder of a price study, for its new prices.
    player : str or list of str, optional
        The player of both sides. With several, each scenario is played by each.
    trials : int or str, optional
        The number of battles behind each main score. The default is 10,000. The search grows with it.

    Returns
    -------
    MetaResult
        The mix of lists, each unit's share of good lists, the best reply, and faction against faction.

    Examples
    --------
    >>> result = sim.meta("custom/skirmish", budget=800, trials=500)
    >>> result.to_dict()["lists"][0]["army"]
    {'gun': 13}
    """
    players = as_list(player)
    scenarios = [
        load_for_study(each, set, [("sides",)] * bool(players), replaces_armies=True) for each in as_list(scenario)
    ]
    if not scenarios:
        raise InputError("name a scenario to find lists for")
    if prices is not None:
        scenarios = [with_prices(each, prices) for each in scenarios]
    first = scenarios[0]
    enemies = [enemy_of(first, each) for each in as_list(against)]
    faction = None if faction is None else faction_named(first, faction)
    rules, left_out = read_rules(settings_of(scenarios, players), budget, faction, enemies)
    sampling = SamplingOptions.read(first, DEFAULT_TRIALS, trials, precision, seed, None)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, None, out, dry_run)
    sampler = ArmySampler(rules, rules.start)
    _check_enemies(sampler, enemies)

    texts = [", ".join(f"{count}x {name}" for name, count in army.items()) for army in enemies]
    options = {"budget": rules.budget, "against": texts, "faction": faction, "player": players}
    others = [other.spec.model_dump(mode="json", by_alias=True) for other in scenarios[1:]]
    design = Design(options={key: value for key, value in options.items() if value}, others=others)
    pairs = [("--budget", f"{rules.budget:.15g}"), ("--faction", faction)]
    pairs += [*(("--against", text) for text in texts), *(("--player", name) for name in players)]
    words = [*(other.label for other in scenarios[1:]), *(str(word) for pair in pairs if pair[1] for word in pair)]
    manifest = about_all(manifest_for("meta", first, sampling, design, words, question), scenarios, rules, left_out)
    half_width = sampling.options.precision or 1
    battles = sampling.options.trials or math.ceil((intervals.critical_value() / 2 / half_width) ** 2)
    run_stages = functools.partial(_run_stages, sampler, enemies, battles)
    return run_staged_study(MetaResult, manifest, execution, run_stages, lambda: _workload(sampler, enemies, battles))


def _check_enemies(sampler: ArmySampler, enemies: Sequence[Army]) -> None:
    """An enemy need not obey the budget, the limits or the lists, but the game must accept it on either side."""
    for army in enemies:
        for setting in sampler.config.settings:
            if missing := army.keys() - setting.scenario.spec.units:
                raise InputError(f"--against: {setting.scenario.label} has no unit {shown(min(missing))}")
        if not sampler.can_be_mustered(army):
            raise InputError(f"--against: the game's rules for armies do not allow {army_in_words(army)}")
        sampler.explain_refusal(sampler.mirror_matches(army), "--against: the game refuses this list:")


def _run_stages(sampler: ArmySampler, enemies: Sequence[Army], trials: int, stages: Stages) -> Metagame:
    survey = metagame.Survey(sampler, stages, "meta", trials)
    return survey.against(enemies) if enemies else survey.equilibrium()


def _workload(sampler: ArmySampler, enemies: Sequence[Army], trials: int) -> Workload:
    rng, budget = Random("forecast"), sampler.config.budget
    sample = [sampler.variant(Pairing(0, sampler.draw(rng, budget), sampler.draw(rng, budget))) for _ in range(20)]
    return Workload(sampler.data[0], sample, *metagame.workload(len(sampler.prices), trials, bool(enemies)))
