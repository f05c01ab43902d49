"""What good players bring: the mix of lists, and then, on fresh battles, what does well against it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.errors import InputError
from sim.loading.army_lists import cost_of, listed_prices
from sim.studies.common.records import score_fields
from sim.studies.lists import faction_scores, replies, unit_use
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.double_oracle import (
    NASH,
    NEAR_BEST,
    NEGLIGIBLE_GAIN,
    Concept,
    DoubleOracle,
    factions_by_lot,
    known_scores,
    playable,
)
from sim.studies.lists.findings import Metagame, MixedList, ScoredList
from sim.studies.lists.payoffs import Battles, Payoffs
from sim.studies.lists.replies import Observed, ReplySearch
from sim.studies.lists.space import ArmyList, ListSpace, Mix

MAX_ROSTER, MAX_ROUNDS = 200, 30
_FACTION_ROUNDS, _MAX_TESTS, _ROUNDS_AGAINST = 2, 3, 3  # the first both before the mix is found, and after
_FIELD_LISTS = 8  # if the factions bring more lists than this, they share the battles of so many
_BRIEF_ROUNDS, _BREADTH = 5, 0.5
_TYPICAL_ROUNDS, _TYPICAL_CONTENDERS = 12, 40  # for a dry run
_ROUGH, _FINER = 1 / 10, 1 / 4  # of the trials: for a list while the pool grows, and for one that may be near-best
_MAX_SCORED, _SCORED_PER_UNIT = 40, 1
_FINALISTS, _MAX_IN_GRID = 4, 10


def refuse_a_large_roster(units: int, label: str, remedy: str) -> None:
    if units > MAX_ROSTER:
        found = f"lists may buy {units:,} of them, but the search for good lists takes at most {MAX_ROSTER}"
        raise InputError(f"{label}: units: {found}; {remedy}")


def workload(units: int, trials: int, enemy_given: bool = False, brief: bool = False) -> tuple[int, int]:
    """Roughly the pairings and the battles. Level prices take up to twice as many, and lopsided ones a third."""
    pairings, battles = replies.workload(units, trials)
    if enemy_given:
        return _ROUNDS_AGAINST * pairings, _ROUNDS_AGAINST * battles + _TYPICAL_CONTENDERS * trials // 4
    rounds, tests = (_BRIEF_ROUNDS, 1) if brief else (_TYPICAL_ROUNDS, 2)
    return 2 * rounds * pairings, rounds * battles + tests * _TYPICAL_CONTENDERS * trials


class Survey:
    """`name` gives it dice of its own. `trials` are the battles behind each of the main scores."""

    def __init__(self, sampler: ArmySampler, stages: Stages, name: str, trials: int) -> None:
        self.space = ListSpace(sampler, Random(f"{stages.seed} {name}"))
        self._battles, self._trials, self._stages = Battles(sampler, stages, name), trials, stages
        self._search = ReplySearch(self.space, self._battles, trials)
        self._listed = listed_prices(sampler.config.settings[0].scenario.spec) | dict(sampler.prices)

    def equilibrium(self, brief: bool = False) -> Metagame:
        """A `brief` search stops sooner, tests its mix once and less widely, and seeks no more lists for factions."""
        tests, most_rounds, quiet_rounds = (1, _BRIEF_ROUNDS, 2) if brief else (_MAX_TESTS, MAX_ROUNDS, 3)
        oracle, rough = DoubleOracle(self.space, self._battles, self._search), self._trials * _ROUGH
        by_lot = factions_by_lot(self.space) if len(self.space.by_faction(oracle.pool.lists)) > 1 else None
        if by_lot:
            self._stages.begin("Finding each faction's lists")
            oracle.grow(by_lot, rough, _FACTION_ROUNDS, quiet_rounds=1)
        self._stages.begin("Finding the mix of lists")
        oracle.grow(NASH, rough, most_rounds, quiet_rounds)
        for test in range(1, tests + 1):
            self._stages.begin("Testing the mix")
            mix = oracle.settle(NASH, self._trials)
            search = self._search.run if brief else self._search.run_thoroughly
            found = search(mix, known_scores(oracle.pool, oracle.weights), _BREADTH)
            ranked = self._ranked(mix, found, own=mix)
            gainers = [army for army, each in ranked.items() if each.low > 0.5 and each.score > 0.5 + NEGLIGIBLE_GAIN]
            if test == tests or not gainers:
                break
            oracle.add(gainers, rough)
            oracle.grow(NASH, rough, MAX_ROUNDS // _MAX_TESTS, quiet_rounds=1)
        order = [oracle.pool.lists.index(army) for army in mix][:_MAX_IN_GRID]
        grid = oracle.pool.matrix[np.ix_(order, order)].tolist()
        field = self._field(oracle, by_lot, brief) if by_lot else {}
        scores = faction_scores.measure(self.space, self._battles, oracle.pool, oracle.early, field, self._trials)
        more = {"factions": scores, "matchups": grid, "settled": not gainers, "rounds": oracle.rounds}
        return self._findings(mix, ranked, field, enemy_given=False).model_copy(update=more)

    def _field(self, oracle: DoubleOracle, by_lot: Concept, brief: bool) -> Mix:
        """Each faction's good lists. Their weights turn on a point or two of score, so rough scores will not do."""
        self._stages.begin("Comparing the factions")
        oracle.grow(by_lot, self._trials * _ROUGH, 0 if brief else _FACTION_ROUNDS, quiet_rounds=1)
        share = _FIELD_LISTS / int(np.count_nonzero(oracle.weights))
        return oracle.settle(by_lot, self._trials * min(max(share, _ROUGH), 1))

    def against(self, enemies: Sequence[Army]) -> Metagame:
        """Each enemy is met equally often."""
        lists = list(map(self.space.list_of, enemies))
        mix = {army: lists.count(army) / len(lists) for army in lists}
        playable(self.space, self._battles, self.space.random_lists[:20])
        leaders, found = Payoffs(self._battles, mix), dict[ArmyList, float]()
        for number in range(_ROUNDS_AGAINST):
            best = self._search.leaders(found, _MAX_SCORED // 2, _BREADTH)
            leaders.play(({army: 1.0}, mix, self._trials * _ROUGH) for army in best)
            scores = known_scores(leaders, leaders.weights(mix))
            known: dict[ArmyList, Observed] = {army: scores[army] for army in best}
            found = (self._search.run if number else self._search.run_thoroughly)(mix, known, _BREADTH)
        findings = self._findings(mix, self._ranked(mix, found, own={}), {}, enemy_given=True)
        return findings.model_copy(update={"rounds": _ROUNDS_AGAINST})

    def _findings(self, mix: Mix, ranked: Mapping[ArmyList, ScoredList], field: Mix, enemy_given: bool) -> Metagame:
        """The lists that came first in the ranking are scored again, since luck helped them there."""
        space, own = self.space, {} if enemy_given else mix
        best, fresh = next(iter(ranked)), Payoffs(self._battles)
        fresh.play([({best: 1.0}, mix, self._trials)])
        reply = self._scored(best, fresh, mix)
        to_match = reply.score if enemy_given else 0.5
        bar = min(to_match, ranked[best].score) - NEAR_BEST
        near_best = [army for army, scored in ranked.items() if scored.score >= bar or army in own]

        uses = unit_use.uses(space, near_best, own, field)
        alternatives = {use.name: army for use in uses if (army := unit_use.alternative(space, use, ranked))}
        firsts = (next((army for army in ranked if space.faction_of(army) == name), None) for name in space.factions)
        of_factions = list(filter(None, firsts))
        fresh.play(
            itertools.chain(
                (({army: 1.0}, mix, self._trials * _ROUGH) for army in alternatives.values()),
                (({army: 1.0}, mix, self._trials * _FINER) for army in of_factions),
            )
        )
        scored = {army: self._scored(army, fresh, mix) for army in (best, *alternatives.values(), *of_factions)}
        return Metagame(
            lists=[MixedList(**self._described(army), share=share) for army, share in mix.items()],
            units=[unit_use.tested(use, scored.get(alternatives.get(use.name, ())), to_match) for use in uses],
            reply=scored[best],
            factions=[],
            best_lists=sorted((scored[army] for army in of_factions), key=lambda each: -each.score),
            near_best=[ranked[army] for army in near_best],
            matchups=[],
            budget=space.budget,
            enemy_given=enemy_given,
            settled=True,
            rounds=0,
            lists_tried=len(self._search.tried.union(ranked)),
            battles=self._battles.played,
            drawn=self._battles.drawn / self._battles.played,
            refused=len(self._battles.refused),
        )

    def _ranked(self, mix: Mix, found: Mapping[ArmyList, float], own: Mix) -> dict[ArmyList, ScoredList]:
        """The search's leaders, and the mix's `own` lists, by their scores in fresh battles."""
        count = _MAX_SCORED + _SCORED_PER_UNIT * len(self.space.names)
        lists = list(dict.fromkeys([*own, *self._leaders(found, count)]))
        table = Payoffs(self._battles)
        table.play(({army: 1.0}, mix, self._trials * _ROUGH / 2) for army in lists)
        scores = [self._scored(army, table, mix) for army in lists]
        bar = (0.5 if own else max(each.low for each in scores)) - NEAR_BEST
        hopeful = (army for army, scored in zip(lists, scores, strict=True) if scored.high >= bar)
        table.play(({army: 1.0}, mix, self._trials * _FINER) for army in hopeful)
        finalists = sorted(lists, key=lambda army: -self._scored(army, table, mix).score)[:_FINALISTS]
        table.play(({army: 1.0}, mix, self._trials) for army in finalists)
        ranked = {army: self._scored(army, table, mix) for army in lists}
        return dict(sorted(ranked.items(), key=lambda each: (-each[1].score, -found.get(each[0], 0))))

    def _leaders(self, found: Mapping[ArmyList, float], count: int) -> Iterator[ArmyList]:
        """The best of all, and then the best of every kind."""
        yield from sorted(found, key=lambda army: -found[army])[: count // 2]
        yield from self._search.leaders(found, count // 2 + len(self.space.names), breadth=1)

    def _scored(self, army: ArmyList, table: Payoffs, mix: Mix) -> ScoredList:
        return ScoredList(**self._described(army), **score_fields(table.score({army: 1.0}, mix)))

    def _described(self, army: ArmyList) -> dict[str, Any]:
        points = round(cost_of(dict(army), self._listed), 6)
        return {"army": dict(army), "faction": self.space.faction_of(army), "points": points}
