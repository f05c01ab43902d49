"""From the options of `sim price` to its result."""

import math
import os
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from sim.batch.folder import Folder
from sim.batch.manifest import Design, Manifest
from sim.batch.stages import Stages
from sim.errors import InputError, brief
from sim.loading.options import as_list
from sim.loading.overrides import Overrides
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.report import rosters
from sim.studies.conduct import Effort, Logistics, Number, assumptions_of, manifest_for
from sim.studies.price import exploits, proof, rounds, verdicts
from sim.studies.price.findings import Findings, Priced, Setting
from sim.studies.price.market import Market
from sim.studies.price.report import PriceResult
from sim.studies.price.terms import TRIALS_A_UNIT, Fix, Terms, arenas_of
from sim.studies.staged import Forecast, conduct_stages

_USUAL_ROUNDS = 3


def price(
    scenario: ScenarioLike | Sequence[ScenarioLike],
    *,
    budget: Number | None = None,
    anchor: str | None = None,
    fix: Fix | None = None,
    round: Number | None = None,
    player: str | Sequence[str] | None = None,
    since: PriceResult | str | os.PathLike[str] | None = None,
    write: str | os.PathLike[str] | None = None,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: Mapping[str, Any] | Sequence[str] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> PriceResult:
    """Find what each unit is worth in armies of `budget` points, and prove the new prices on fresh armies.

    `scenario` and `player` may be lists, to find the prices that suit them all. `fix` is `["gun", "line=100"]` or
    `{"line": 100}`. `since` is an earlier result or its folder, and `write` a file for the roster with new points.
    """
    scenarios = [load(each, set=set) for each in as_list(scenario)]
    if not scenarios:
        raise InputError("name a scenario to price")
    players = as_list(player)
    terms = Terms.read(arenas_of(scenarios, players), budget, anchor, fix, round)
    usual = TRIALS_A_UNIT * len(terms.units)
    effort = Effort.read(scenarios[0], usual, trials, precision, seed, None)
    logistics = Logistics.read(jobs, scheduler, slurm, None, out, dry_run)
    earlier = None if since is None else _earlier(since)
    sheet = None if write is None else rosters.place_for_new_points(write, scenarios[0])
    Market(terms, terms.start).check_all_can_be_fielded()

    options = {"budget": terms.budget, "anchor": anchor, "fix": terms.fixed, "player": players}
    words = _arguments(scenarios, terms, anchor, players, since)
    manifest = _manifest(
        scenarios, terms, effort, {key: value for key, value in options.items() if value}, words, question
    )
    battles, reach = effort.options.trials or usual, effort.options.precision
    result = conduct_stages(
        PriceResult,
        manifest,
        logistics,
        lambda stages: _investigate(terms, stages, battles, reach, earlier),
        lambda: _forecast(terms, battles),
    )
    if sheet and result._found:
        rosters.write_new_points(sheet, scenarios[0], {unit.name: unit.new for unit in result._found.units})
    return result


def _earlier(since: PriceResult | str | os.PathLike[str]) -> list[Priced]:
    if not isinstance(since, str | os.PathLike | PriceResult):
        raise InputError(f"--since: found {brief(type(since).__name__)}, but it takes a result of price, or its folder")
    if not isinstance(since, PriceResult):
        if not (manifest := (folder := Folder(since)).manifest()) or manifest.study != "price":
            raise InputError(f"--since: {since} is not the result folder of a price study")
        since = PriceResult._opened(manifest, folder)
    if since._found is None:
        raise InputError("--since: that study is incomplete; finish it first")
    return since._found.units


def _arguments(
    scenarios: Sequence[Scenario], terms: Terms, anchor: str | None, players: Sequence[str], since: object
) -> list[str]:
    pairs = [
        ("--budget", f"{terms.budget:.15g}"),
        ("--anchor", anchor),
        ("--round", terms.step and f"{terms.step:.15g}"),
    ]
    pairs += [("--fix", f"{name}={points:.15g}") for name, points in terms.fixed.items()]
    pairs += [("--player", player) for player in players]
    pairs += [("--since", os.fspath(since))] if isinstance(since, str | os.PathLike) else []
    return [*(other.label for other in scenarios[1:]), *(str(word) for pair in pairs if pair[1] for word in pair)]


def _manifest(
    scenarios: Sequence[Scenario],
    terms: Terms,
    effort: Effort,
    options: dict[str, Any],
    words: list[str],
    question: str,
) -> Manifest:
    first, others = scenarios[0], [other.spec.model_dump(mode="json", by_alias=True) for other in scenarios[1:]]
    schema = first.rules.prepare(first.spec).schema
    manifest = manifest_for("price", first, schema, effort, Design(options=options, others=others), words, question)
    assumptions = list(dict.fromkeys(line for arena in terms.arenas for line in assumptions_of(arena.scenario)))
    title = f"{first.name}, and {len(others)} more" if others else first.name
    about = manifest.about.model_copy(update={"assumptions": assumptions, "title": title})
    return manifest.model_copy(update={"about": about})


def _investigate(
    terms: Terms, stages: Stages, trials: int, precision: float | None, earlier: Sequence[Priced] | None
) -> Findings:
    appraisal = rounds.appraise(terms, stages, trials, precision)
    units = list(verdicts.judge(terms, appraisal.worth))
    worth = {unit.name: unit.new if unit.fair is None else unit.fair for unit in units}
    old, new = Market(terms, terms.old_prices), Market(terms, {unit.name: unit.new for unit in units})
    stages.begin("Proving the old prices")
    before = after = proof.prove(old, stages, worth, trials)
    if new.prices != old.prices:
        stages.begin("Proving the new prices")
        after = proof.prove(new, stages, worth, trials)
    stages.begin("Playing unit against unit")
    matchups = list(proof.matchups(new, stages, trials))

    settings, evidence = [], appraisal.evidence
    for index, (name, scenario) in enumerate(terms.arenas):
        own = rounds.estimate(terms, evidence.where(evidence.arenas == index)) if len(terms.arenas) > 1 else None
        fair = dict(zip(terms.units, own.value.clip(min=0).tolist(), strict=True)) if own else None
        score = after.first_side(index) if after else None
        settings.append(Setting(name=name, first_side=scenario.sides[0], first_side_score=score, fair=fair))
    return Findings(
        units=units,
        before=before.proof if before else None,
        after=after.proof if after else None,
        budget=terms.budget,
        scale=terms.scale_in_words(),
        settled=appraisal.settled,
        rounds=[dict(prices) for prices in appraisal.rounds],
        trials=int(evidence.outcomes.sum()),
        pairings=len(evidence),
        refused=appraisal.refused,
        unpriced=[name for name in terms.arenas[0].scenario.spec.units if name not in terms.units],
        upgrades=list(verdicts.upgrades(terms, appraisal.worth)),
        matchups=matchups,
        settings=settings,
        moved=None if earlier is None else list(verdicts.moves(earlier, units, terms.scale)),
    )


def _forecast(terms: Terms, trials: int) -> Forecast:
    market, arenas = Market(terms, terms.start), len(terms.arenas)
    sample = [market.variant(bout._replace(arena=0)) for bout in rounds.uneven_pairings(market, Random(0), 20)]
    plays = [*[terms.sample(trials // rounds.ROUND_SHARE)] * _USUAL_ROUNDS, terms.sample(trials)]
    work = [(2 * pairings, 2 * pairings * each_way) for pairings, each_way in plays]
    pairings, duels = proof.pairings_for(trials), 2 * arenas * math.comb(len(terms.units), 2)
    work += 2 * [(2 * pairings, pairings * proof.BATTLES), exploits.work(trials, len(terms.units))]
    work += [(duels, duels * proof.matchup_battles(trials, arenas))]
    return Forecast(market.data[0], sample, *map(sum, zip(*work, strict=True)))
