"""Warnings for what is valid but does nothing."""

from collections.abc import Collection, Iterator

from sim.combat.no_effect_warnings import keys_with_no_effect
from sim.combat.volley_grid import VolleyGrid
from sim.engine.no_effect_warnings import idle_keys
from sim.errors import Problem
from sim.games.custom_table.scenario.attacks import carried
from sim.games.custom_table.scenario.forces import Forces, first_scoring_round
from sim.games.custom_table.scenario.profile_tables import can_fail_morale, profile_words
from sim.games.custom_table.scenario.schema import ROLL, Spec
from sim.words import first_named

_MAX_NAMED = 20


def find_warnings(forces: Forces, grids: Collection[VolleyGrid]) -> Iterator[Problem]:
    """For a scenario that has no errors."""
    spec = forces.spec

    def can_fail(name: str) -> bool:
        return can_fail_morale(profile_words(forces.profile(name), forces.most_wounds))

    yield from (Problem(path, message, True) for path, message in keys_with_no_effect(spec, grids, can_fail))
    yield from _round_keys(spec)
    yield from _table_keys(spec)
    types = list(dict.fromkeys(troop.fielded.type for troop in forces.troops))
    for name in types:
        if spec.units[name].points is None and len(forces.troops) > 2:
            yield Problem(("units", name), "has no points, so targets and losses are weighed by its wounds", True)
    if unarmed := [name for name in types if not carried(forces.profile(name))]:
        yield Problem(("units",), f"{first_named(unarmed, _MAX_NAMED)} cannot attack, having no weapon", True)
    if spec.rules.reserve_round > spec.rules.turns and any(troop.is_reserve for troop in forces.troops):
        yield Problem(("rules", "reserve_round"), "is after the last round, so reserves never arrive", True)


def _round_keys(spec: Spec) -> Iterator[Problem]:
    rules, reason = spec.rules, ""
    if rules.activation == "bag":
        reason = 'rules.activation = "bag"'
        yield from idle_keys(("rules",), rules, ("first",), reason)
    elif rules.first != ROLL and rules.next_round != ROLL:
        reason = "nobody rolls for who starts a round"
    if reason:
        yield from idle_keys(("rules",), rules, ("initiative_die",), reason)
        for name, side in spec.sides.items():
            yield from idle_keys(("sides", name), side, ("initiative", "rerolls"), reason)
    if not rules.morale:
        yield from idle_keys(("rules", "melee"), rules.melee, ("loser_tests",), "there is no rules.morale")
    if rules.melee.after != "locked":
        for name, action in rules.actions.items():
            if action.falls_back:
                message = 'is never taken, since it falls back and rules.melee.after is not "locked"'
                yield Problem(("rules", "actions", name), message, True)


def _table_keys(spec: Spec) -> Iterator[Problem]:
    table, rules = spec.table, spec.rules
    if not any(table.random.values()):
        yield from idle_keys(("table",), table, ("layouts", "seed"), "table.random adds nothing")
    if rules.at_limit == "objectives" and not table.objective_count:
        message = 'has no objectives, so a battle that lasts is a draw; add some, or set rules.at_limit = "losses"'
        yield Problem(("table",), message, True)
    if table.objective_count and first_scoring_round(spec) > rules.turns:
        yield Problem(("rules", "objectives", "from_round"), "is after the last round, so nobody scores", True)
    if rules.objectives.score == "end":
        yield from idle_keys(("rules", "objectives"), rules.objectives, ("from_round",), 'score = "end"')
