"""Assaults. Dice come in this order: defensive fire, the chargers' skill tests, the test to counterattack."""

import pytest

from sim.games.flames_of_war.enums import Action, Status
from sim.games.flames_of_war.rules.assault import assault, may_charge
from tests.games.flames_of_war.position import ATTACKER, Position, area, unit


def facing(chargers="walker", defenders="walker", gap=3, others=None, rules=None, areas=None, **keys):
    """They stand by the farm, where the heuristic player counterattacks if it may."""
    ours = {"a": unit(chargers, 10, 40 - gap)}
    return Position(ours, {"d": unit(defenders, 10, 40, **keys)} | (others or {}), rules, areas)


def charge(position, dice):
    position.do(assault, "a", "d", dice=dice)
    return position


def may(position):
    return may_charge(position.battle, position["a"], position["d"])


def test_who_may_charge():
    assert may(facing(gap=4))
    assert not may(facing(gap=4.01))
    assert not may(facing("hmg"))
    for flag in ("is_pinned", "has_doubled", "has_dug"):
        position = facing()
        position["a"][flag] = True
        assert not may(position)


def test_it_may_have_fired_only_on_the_move_and_at_its_target():
    assert may(facing("mg").fire("a", "d", "1", on_the_move=True))
    assert not may(facing("mg").fire("a", "d", "111"))
    other = {"other": unit("post", 20, 40)}
    assert not may(facing("mg", others=other).fire("a", "other", "1", on_the_move=True))


def test_a_hit_kills_with_no_save_even_in_a_foxhole():
    position = charge(facing(dug_in=True), "4")
    assert (position.status("d"), position.counter("assaults_won", ATTACKER), position["a"].kills) == (
        Status.WIPED_OUT,
        1,
        1,
    )


def test_five_hits_throw_it_back_pinned_to_2_inches():
    position = charge(facing(defenders="hmg"), "333331 33333")
    assert (position["a"].is_pinned, position.place("a"), position.left("d")) == (True, (10, 38), 1)
    assert position.counter("assaults_thrown_back", ATTACKER) == 1


def test_four_do_not_and_leave_it_unpinned():
    position = charge(facing(defenders="hmg"), "333311 3333 4")
    assert (position["a"].is_pinned, position.left("d")) == (False, 0)


def test_defenders_fire_as_if_halted_or_pinned_and_from_within_8_inches():
    others = {"near": unit("mg", 18, 39.5), "far": unit("mg", 1.9, 39.5)}
    position = facing(defenders="hmg", others=others, pinned=True).mark("near", has_moved=True)
    assert [facts["dice"] for facts in charge(position, "111 111 4").facts("defensive_fire")] == [3, 3]


def test_tanks_are_hit_on_the_side_and_stopped_by_two_losses():
    position = charge(facing("3 panther", "pak40"), "33 6 2 6 2")
    assert (position["a"].fighting, position.counter("assaults_thrown_back", ATTACKER)) == (1, 1)
    assert charge(facing("3 panther", "pak40"), "31 6 2 4").left("d") == 0


def test_tank_terror():
    assert charge(facing(defenders="hulk"), "3").counter("assaults", ATTACKER) == 0
    assert charge(facing("bazooka", "hulk"), "4 4 2").left("d") == 0
    assert charge(facing("bazooka", "hulk", rules={"tank_terror": False}), "4 2").left("d") == 0


def test_a_tank_that_bails_out_is_captured_if_nobody_fights_on():
    position = charge(facing("bazooka", "hulk"), "4 4 3")
    assert (position.facts("break_off"), position.status("d")) == ([{"lost": 1}], Status.WIPED_OUT)


def test_a_tank_that_saves_may_counterattack():
    assert charge(facing("bazooka", "hulk"), "4 4 4 4 4").status("a") == Status.WIPED_OUT


def test_rounds_go_on_until_a_side_is_gone():
    position = charge(facing(), "3 4 3 4 3 4 4")
    assert (len(position.facts("counterattack")), position.left("a"), position.left("d")) == (3, 0, 1)


def test_a_platoon_that_fails_its_test_breaks_off():
    position = charge(facing(), "3 3")
    assert (position.place("d"), position.left("d"), position.counter("assaults_won", ATTACKER)) == ((10, 46), 1, 1)


def test_those_who_cannot_get_4_inches_away_are_lost():
    assert charge(facing(defenders="post"), "3 3").status("d") == Status.WIPED_OUT


def test_the_log_tells_of_a_retreat_only_if_a_team_moves():
    assert charge(facing(), "3 3").texts("break_off") == ["defender d breaks off."]
    assert charge(facing(defenders="post"), "3 3").texts("break_off") == [
        "defender d cannot get away, and loses 1 team."
    ]
    assert charge(facing(defenders="hmg"), "333331 33333").texts("thrown_back") == ["attacker a is thrown back."]
    assert charge(facing(gap=7), "").texts("thrown_back") == ["attacker a cannot get to grips."]


def test_one_die_serves_every_defending_platoon():
    others = {"brave": unit("walker", 11.5, 40, motivation="fearless")}
    position = charge(facing(others=others), "3 3 4")
    assert (len(position.facts("break_off")), len(position.facts("counterattack")), position.left("a")) == (1, 1, 0)


def test_the_attacker_wins_if_no_defender_is_left_within_4():
    position = charge(facing(others={"behind": unit("walker", 10, 43.6)}), "4")
    assert (position.counter("assaults_won", ATTACKER), position.place("behind")) == (1, (10, 43.6))


def test_infantry_that_took_a_hit_is_pinned_afterwards():
    position = charge(facing(defenders="2 walker"), "4 3")
    assert (position.left("d"), position["d"].is_pinned, position["a"].is_pinned) == (1, True, False)


@pytest.mark.parametrize(("dice", "left"), [("1", 1), ("2 4 2", 0)])
def test_tanks_check_for_bogging_as_they_charge(dice, left):
    assert charge(facing("sherman", gap=4, areas=area("woods", 10, 41, 10, 8)), dice).left("d") == left


def test_digging_in_rules_out_a_charge():
    position = facing()
    position.move("a", 0, 0, "1", Action.DIG_IN)
    assert not may(position)
