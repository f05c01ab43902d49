"""Who acts when, objectives, and the end of a battle."""

import pytest

from sim.dice.streams import trial_key
from sim.engine.state import NOBODY, UNDECIDED
from sim.engine.tallies import DRAWN
from sim.games.custom_table.enums import Counter, Ending
from sim.games.custom_table.rules import casualties, initiative, morale
from tests.games.custom_table.position import BLUE, FAILS, RED, Position, at
from tests.support import assert_rate

THREE, ONE = {"a": at(4, 4), "b": at(10, 4), "c": at(16, 4)}, {"z": at(24, 44)}
MARKER = {"table": {"objectives": {"hill": {"position": [24, 24]}}}}


@pytest.mark.parametrize(
    ("activation", "first", "next_round", "order"),
    [
        ("alternate", "red", "same", "rbrr rbrr"),
        ("alternate", "blue", "same", "brrr brrr"),
        ("alternate", "red", "finished_first", "rbrr brrr"),
        ("sides", "red", "same", "rrrb rrrb"),
        ("sides", "blue", "finished_first", "brrr brrr"),
    ],
)
def test_the_order_of_activations(activation, first, next_round, order):
    position = Position(THREE, ONE, activation=activation, first=first, next_round=next_round)
    assert f"{position.idle(4)} {position.idle(4)}" == order


def test_every_order_is_as_likely_to_be_drawn_from_the_bag():
    battle = Position(THREE, ONE, activation="bag", first="roll").battle

    def blues_place(trial, round_number):
        battle.core.dice, battle.core.turn, battle.draws = trial_key(0, trial), round_number, 0
        battle.sides[RED].waiting, place = 0b111, 0
        while initiative.next_side(battle, RED) == RED:
            battle.sides[RED].waiting, place = battle.sides[RED].waiting >> 1, place + 1
        return place

    places = [(blues_place(trial, 1), blues_place(trial, 2)) for trial in range(500)]
    for place in range(4):
        assert_rate(sum(each.count(place) for each in places), 1000, 1 / 4)
    assert_rate(sum(first == second for first, second in places), 500, 1 / 4)


def test_a_unit_that_is_destroyed_loses_its_activation():
    position = Position(THREE, ONE)
    position.call(casualties.inflict, "a", 10)
    assert (position.idle(3), position.battle.core.turn) == ("rbr", 2)


@pytest.mark.parametrize(
    ("rerolls", "rolls", "winner", "left"),
    [
        ((0, 0), (BLUE, RED, RED), BLUE, [0, 0]),
        ((2, 0), (BLUE, RED, BLUE), RED, [1, 0]),
        ((2, 0), (BLUE, BLUE, RED), BLUE, [1, 0]),
        ((2, 2), (BLUE, RED, BLUE), BLUE, [1, 1]),
        ((2, 0), (RED, BLUE, BLUE), RED, [2, 0]),
    ],
)
def test_the_loser_of_a_roll_off_may_have_it_rolled_again_once_a_round(rerolls, rolls, winner, left):
    position = Position(THREE, ONE, {"sides": {"red": {"rerolls": rerolls[0]}, "blue": {"rerolls": rerolls[1]}}})
    assert position.call(initiative.settle_initiative, sum(side << n for n, side in enumerate(rolls))) == winner
    assert [side.rerolls for side in position.battle.sides] == left


def test_initiative_adds_to_the_roll_off():
    """With +2 red wins 26 of the 36 rolls, and 4 are rolled again."""
    position = Position(THREE, ONE, {"sides": {"red": {"initiative": 2}}}, first="roll")
    openers = [position.restart(trial).call(initiative.choose_opener) for trial in range(600)]
    assert_rate(openers.count(RED), 600, 26 / 32)


def holder(position):
    position.next_round()
    return position.battle.objectives[0].holder


@pytest.mark.parametrize(("red", "blue", "side"), [(20, 40, RED), (19.9, 40, NOBODY), (20, 28, NOBODY), (4, 28, BLUE)])
def test_an_objective_goes_to_the_only_side_in_reach(red, blue, side):
    assert holder(Position({"a": at(24, red)}, {"z": at(24, blue, 1)}, MARKER)) == side


@pytest.mark.parametrize(("left", "side"), [(6, RED), (7, NOBODY), (8, BLUE)])
def test_or_to_the_greater_sum_of_control(left, side):
    red = {"a": at(24, 20, 3), "b": at(20, 24, 4), "c": at(4, 4)}
    assert holder(Position(red, {"z": at(24, 28, left)}, MARKER, objectives={"control": "unit.models_left"})) == side


def test_a_shaken_unit_neither_holds_nor_contests():
    position = Position({"a": at(24, 20)}, {"z": at(24, 28)}, MARKER)
    position["a"].shaken = True
    assert holder(position) == BLUE


@pytest.mark.parametrize(("sticky", "side"), [(True, RED), (False, NOBODY)])
def test_a_sticky_objective_is_kept_until_it_is_contested(sticky, side):
    position = Position({"a": at(24, 20)}, ONE, MARKER, objectives={"sticky": sticky})
    assert holder(position) == RED
    position.put("a", 4, 4)
    assert holder(position) == side
    position.put("a", 24, 20)
    position.put("z", 24, 28)
    assert (holder(position), position.count(Counter.OBJECTIVES_CONTESTED, RED)) == (NOBODY, 1)


@pytest.mark.parametrize(
    ("rule", "points", "winner"),
    [
        ({"score": "end"}, [0, 1], BLUE),
        ({"score": "each_round"}, [3, 1], RED),
        ({"score": "each_round", "from_round": 3}, [1, 1], DRAWN),
    ],
)
def test_when_objectives_score(rule, points, winner):
    position = Position({"a": at(24, 20)}, ONE, MARKER, objectives=rule, at_limit="objectives")
    position.idle(6)
    position.put("a", 4, 4)
    position.put("z", 24, 28)
    position.idle(2)
    core = position.battle.core
    assert ([side.points for side in position.battle.sides], core.winner) == (points, winner)
    assert (core.turn, core.ending) == (4, Ending.TURN_LIMIT)


@pytest.mark.parametrize(
    ("at_limit", "lost", "winner"), [("losses", 2, BLUE), ("losses", 3, DRAWN), ("losses", 4, RED), ("draw", 4, DRAWN)]
)
def test_losses_are_compared_as_shares_of_points(at_limit, lost, winner):
    position = Position(THREE, ONE, at_limit=at_limit, turns=1)
    position.call(casualties.inflict, "a", 9)
    position.call(casualties.inflict, "z", lost)
    position.idle(4)
    assert position.battle.core.winner == winner


def test_a_side_with_no_unit_loses_whatever_it_holds():
    position = Position(THREE, {"z": at(24, 24)}, MARKER, objectives={"sticky": True}, at_limit="objectives")
    position.idle(4)
    position.play("c", "hold")
    core = position.battle.core
    assert (core.winner, core.ending, core.turn) == (RED, Ending.WIPED_OUT, 2)


def test_a_side_whose_last_unit_flees_is_routed():
    position = Position(THREE, ONE, morale=FAILS)
    position.call(morale.apply_morale, "z", False, True, True, False)
    position.idle(1)
    assert (position.battle.core.winner, position.battle.core.ending) == (RED, Ending.ROUTED)


def test_a_side_with_a_reserve_to_come_fights_on():
    position = Position(THREE, ONE | {"y": at(None, None)}, reserve=True)
    position.call(casualties.inflict, "z", 10)
    assert (position.idle(5), position.battle.core.winner) == ("rrrrb", UNDECIDED)
