"""What the default player sees, and the first release's did not."""

import pytest

from sim.games.flames_of_war import turn
from sim.games.flames_of_war.ai.objective_choice import evaluate_tasks, task_of_reserve, task_value
from sim.games.flames_of_war.ai.search_hooks import shortlist
from sim.games.flames_of_war.enums import Action, Change, Status
from tests.games.flames_of_war.position import ATTACKER, DEFENDER, Position, unit

FARM, DEPOT, BRIDGE = range(3)


def playing(weights, attacker, defender, rules=None, areas=None, **settings):
    both = {f"sides__{side}__weights": weights for side in ("attacker", "defender")}
    return Position(attacker, defender, rules, areas, **both, **settings)


def springs(weights, attacker):
    defenders = {"hidden": {"type": "german_pak40", "starts": "ambush"}, "guard": unit("7 mg", 10, 40)}
    position = playing(weights, {"a": attacker}, defenders, sides__defender__ambushes=1)
    return position.start(DEFENDER, 1).status("hidden") == Status.ON_TABLE


def test_an_ambush_waits_for_a_target_or_for_the_enemy_to_close():
    far_infantry, near_infantry, tanks = (
        unit("us_rifles", 10, 14),
        unit("us_rifles", 10, 29),
        unit("us_sherman", 10, 22),
    )
    assert [springs("v2", each) for each in (far_infantry, near_infantry, tanks)] == [False, True, True]
    assert springs("v1", far_infantry)


def test_an_attacker_who_starts_in_ambush_sets_out_at_once_from_his_own_zone():
    keys = {"sides__attacker__ambushes": 1, "sides__attacker__deployment_depth": 8}
    attackers = {"hidden": {"type": "us_sherman", "starts": "ambush"}}
    position = playing(
        "v2", attackers, {"d": unit("7 mg", 10, 40)}, sides__attacker__tactics__objective="depot", **keys
    )
    assert position.start(ATTACKER, 1).status("hidden") == Status.ON_TABLE
    x, y = position.place("hidden")
    assert abs(x - 62) < 10
    assert y <= 8


def order_for(weights, attacker, defender, **settings):
    """That of the attacker's only platoon, which goes for the farm."""
    position = playing(
        weights, {"a": attacker}, {"d": defender}, sides__attacker__tactics__objective="farm", **settings
    )
    turn.give_tasks(position.battle, ATTACKER)
    turn.give_order(position.battle, position["a"])
    return position["a"].order.action


def test_light_guns_stop_to_fire_or_dig_in_where_tanks_can_reach_them():
    guns, tanks = unit("us_57mm", 10, 16), unit("german_stug", 10, 40)
    assert order_for("v1", guns, tanks) == Action.MOVE
    assert order_for("v2", guns, tanks) in (Action.STAY, Action.DIG_IN)


def test_infantry_doubles_only_where_it_cannot_be_shot():
    """While there is time. The tactic allows both. Machine-guns reach 24 inches, and rifles 16."""
    rifles, settings = unit("us_rifles", 10, 6), {"sides__attacker__tactics__double_beyond": 8}
    settings |= {"rules__turns": 14, "rules__remove_objectives_on": [12, 13]}
    assert order_for("v1", rifles, unit("german_hmgs", 10, 40), **settings) == Action.DOUBLE
    assert order_for("v2", rifles, unit("german_hmgs", 10, 40), **settings) != Action.DOUBLE
    assert order_for("v2", rifles, unit("2 rifle", 10, 40), **settings) == Action.DOUBLE


@pytest.mark.parametrize(("weights", "leaver"), [("v1", "guard"), ("v2", "guns")])
def test_the_only_guard_of_a_threatened_objective_stays(weights, leaver):
    defenders = {"guard": unit("9 mg", 10, 40, models_left=5), "guns": unit("german_hmgs", 26, 30)}
    position = playing(weights, {"a": unit("soviet_t34", 10, 22)}, defenders, {"withdraw_at": 2})
    assert position.start(DEFENDER, 3).status(leaver) == Status.WITHDRAWN


def test_a_second_objective_is_worth_less_once_the_first_is_nearly_won():
    def worth(weight):
        attackers = {"many": unit("soviet_t34", 10, 30), "spare": unit("us_rifles", 62, 30)}
        weights = {"sides__attacker__weights": {"task_one_is_enough": weight}}
        position = Position(attackers, {"d": unit("2 mg", 36, 46)}, **weights)
        position["many"].task = FARM
        evaluate_tasks(position.battle, ATTACKER)
        return task_value(position.battle, position["spare"], DEPOT)

    assert 0 < worth(1) < worth(0) / 2


@pytest.mark.parametrize(("x", "objective"), [(10, FARM), (62, DEPOT)])
def test_a_reserve_comes_on_behind_the_objective_that_is_threatened(x, objective):
    defenders = {"late": {"type": "german_stug", "starts": "reserve"}}
    position = Position({"a": unit("soviet_t34", x, 26)}, defenders)
    position.battle.core.side = DEFENDER
    assert task_of_reserve(position.battle, position["late"]) == objective


def test_search_may_withdraw_any_platoon_and_spring_its_ambush_at_any_objective():
    defenders = {"hidden": {"type": "german_pak40", "starts": "ambush"}, "guard": unit("7 mg", 10, 40)}
    position = Position({"a": unit("us_rifles", 10, 14)}, defenders, {"withdraw_at": 2}, sides__defender__ambushes=1)
    battle = position.battle
    battle.core.side, battle.core.turn = DEFENDER, 3
    options = battle.ai.candidates[: shortlist(battle, position.tables)]
    assert {each.platoon for each in options if each.change == Change.WITHDRAW} == {
        position[name].number for name in defenders
    }
    assert {each.objective for each in options if each.change == Change.SPRING} == {FARM, DEPOT, BRIDGE}
    assert {each.objective for each in options if each.change == Change.SEND} == {DEPOT, BRIDGE}
    assert Change.WAIT in options["change"]
