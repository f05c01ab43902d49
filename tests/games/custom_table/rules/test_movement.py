"""Moves, terrain, scouts and reserves."""

import math

import pytest

from sim.games.custom_table.enums import Counter, EventKind
from sim.games.custom_table.rules import movement, reserves
from tests.games.custom_table.position import BLUE, FAILS, PASSES, RED, Position, area, areas, at
from tests.support import assert_rate

RED_UNIT, FAR_OFF = {"a": at(24, 10)}, {"z": at(4, 44)}
FLYING = {"ignores_terrain": True}


@pytest.mark.parametrize(("to", "end"), [((24, 14), (24, 14)), ((24, 40), (24, 16)), ((54, 50), (27.6, 14.8))])
def test_a_unit_goes_straight_and_no_further_than_it_may(to, end):
    assert Position(RED_UNIT, FAR_OFF).move("a", *to) == end


def test_it_stays_wholly_on_the_table():
    assert Position(RED_UNIT, FAR_OFF).move("a", 24, -10, (20.0, 20.0)) == (24, 1)


def test_a_unit_is_sized_by_all_its_wounds():
    position = Position({"a": at(24, 10, models=4, wounds=4)}, FAR_OFF, model_size=2)
    assert position["a"].radius == 1
    spec = position.spec.model_copy(deep=True)
    del spec.units["a"].__pydantic_extra__["diameter"]
    assert Position(spec=spec)["a"].radius == 2 * math.sqrt(16) / 2


@pytest.mark.parametrize(("friend", "end"), [(13, 16), (15, 13), (17, 15), (18, 16)])
def test_it_passes_a_friend_but_does_not_end_on_one(friend, end):
    assert Position(RED_UNIT | {"b": at(24, friend)}, FAR_OFF).move("a", 24, 40) == (24, end)


@pytest.mark.parametrize(("spacing", "end"), [(1, 12), (2.5, 10.5), (0, 13)])
def test_it_neither_passes_through_an_enemy_nor_ends_within_the_spacing(spacing, end):
    assert Position(RED_UNIT, {"z": at(24, 15)}, spacing=spacing).move("a", 24, 40, (20.0, 20.0)) == (24, end)


@pytest.mark.parametrize(("edge", "end"), [(9, 13), (12, 13), (15, 14.99), (17, 16)])
def test_a_move_is_short_if_it_touches_difficult_ground_or_else_stops_before_it(edge, end):
    assert Position(RED_UNIT, FAR_OFF, areas(area("mud", 24, edge + 3, 3))).move("a", 24, 40) == (24, end)


@pytest.mark.parametrize(("rule", "end"), [("move / 2", 16), ("min(move, 5)", 15), ("move - 20", 10), ("2 * move", 22)])
def test_difficult_ground_caps_or_halves_a_move_and_never_lengthens_it(rule, end):
    position = Position(RED_UNIT, FAR_OFF, areas(area("mud", 24, 10, 3)), difficult=rule)
    position.act("a", "rush", (24, 40))
    assert position.where("a") == (24, end)


@pytest.mark.parametrize("shape", [{"radius": 2}, {"size": [10, 4]}, {"size": [4, 10], "facing": 90}])
def test_its_disc_keeps_out_of_impassable_ground(shape):
    rock = areas(area("rock", 24, 16, **shape))
    assert Position(RED_UNIT, FAR_OFF, rock).move("a", 24, 40, (20.0, 20.0)) == (24, 13)
    assert Position(RED_UNIT, FAR_OFF, rock, **FLYING).move("a", 24, 40, (20.0, 20.0)) == (24, 30)
    assert Position(RED_UNIT, FAR_OFF, rock, **FLYING).move("a", 24, 40) == (24, 13)


def test_it_can_go_up_to_the_corner_of_an_impassable_rectangle_and_leave_again():
    rock = areas(area("rock", 24, 16, size=[math.sqrt(8)] * 2, facing=45))  # its corner is at y = 14
    assert Position(RED_UNIT, FAR_OFF, rock).move("a", 24, 40) == (24, 13)
    assert Position({"a": at(24, 12.9)}, FAR_OFF, rock).move("a", 24, 0) == (24, 6.9)


def test_ignoring_terrain_covers_difficult_and_dangerous_ground():
    ground = areas(area("mud", 24, 12, 3), area("mines", 24, 12, 3))
    position = Position(RED_UNIT, FAR_OFF, ground, dangerous=FAILS, **FLYING)
    assert position.move("a", 24, 40) == (24, 16)
    assert position["a"].models_left == 10


@pytest.mark.parametrize(("y", "roll", "left"), [(13, FAILS, 10), (13, PASSES, 20), (9.5, FAILS, 10), (18, FAILS, 20)])
def test_each_model_rolls_for_dangerous_ground_that_the_move_touches(y, roll, left):
    position = Position({"a": at(24, 10, wounds=2)}, FAR_OFF, areas(area("mines", 24, y, 1)), dangerous=roll)
    position.move("a", 24, 40)
    assert (position["a"].wounds_left, position.count(Counter.TERRAIN_WOUNDS, RED)) == (left, 20 - left)


def test_the_models_roll_separate_dice():
    position = Position({"a": at(24, 10, models=3)}, FAR_OFF, areas(area("mines", 24, 13, 1)))
    unhurt = 0
    for trial in range(300):
        position.restart(trial).move("a", 24, 40)
        unhurt += position["a"].models_left == 3
    assert_rate(unhurt, 300, (5 / 6) ** 3)


def test_a_unit_that_dangerous_ground_destroys_does_not_shoot():
    position = Position(RED_UNIT, {"z": at(24, 30)}, areas(area("mines", 24, 13, 1)), dangerous=FAILS)
    position.act("a", "advance", (24, 40))
    assert (position.stands("a"), position["z"].models_left) == (False, 10)


def test_the_move_and_the_charge_of_one_action_roll_separate_dice():
    position = Position(RED_UNIT, {"z": at(24, 40)}, actions={"attack": {"move": "d6", "charge": "d6"}})
    rolls = []
    for trial in range(240):
        position.restart(trial).act("a", "attack", (24, 40), "z")
        rolls.append((position.allowed(EventKind.MOVE), position.allowed(EventKind.FAILED_CHARGE)))
    assert {move for move, _ in rolls} == {charge for _, charge in rolls} == {1, 2, 3, 4, 5, 6}
    assert_rate(sum(move == charge for move, charge in rolls), len(rolls), 1 / 6)


def test_an_action_that_a_unit_may_not_take_does_nothing():
    position = Position(RED_UNIT, FAR_OFF, actions={"fly": {"when": "unit.move > 6", "move": 9}})
    position.act("a", "fly", (24, 40))
    assert position.where("a") == (24, 10)


def test_a_scout_has_its_head_start_whatever_the_ground_and_has_not_moved():
    position = Position(RED_UNIT, FAR_OFF, areas(area("mud", 24, 10, 20), area("mines", 24, 10, 20)), scout=9)
    position.put("a", 24, 10)
    position.call(reserves.take_head_start, "a", 0.0, 20.0)
    assert (position.where("a"), position["a"].models_left, position["a"].moved) == ((24, 19), 10, False)


@pytest.mark.parametrize(
    ("enemy", "rules", "scouts"),
    [(30, {}, 2), (30, {"start_turn": 2}, 0), (12, {"melee": {"after": "locked"}}, 0)],
    ids=["as a battle starts", "not in the middle of one", "not out of a melee"],
)
def test_when_scouts_move(enemy, rules, scouts):
    random = {"sides": {"red": {"player": "random"}, "blue": {"player": "random"}}}
    assert len(Position(RED_UNIT, {"z": at(24, enemy)}, random, scout=3, **rules).events(EventKind.SCOUT)) == scouts


def with_reserves(**rules):
    red, blue = RED_UNIT | {"b": at(None, None, late=True)}, {"y": at(None, None, late=True), "z": at(24, 40)}
    return Position(red, blue, reserve="unit.late", defaults={"unit": {"late": False}}, **rules)


@pytest.mark.parametrize(("y", "arrives"), [(28.9, True), (29, False), (11, False), (0.5, False)])
def test_a_reserve_arrives_beyond_its_distance_from_the_enemy_where_it_has_room(y, arrives):
    position = with_reserves()
    position.call(reserves.arrive, "b", 0.0, y - 24.0)
    assert position.stands("b") == arrives


@pytest.mark.parametrize(("first", "order"), [(1, "rbrb"), (2, "rbrbrb"), (3, "rbrbrbrb")])
def test_reserves_arrive_in_their_round_and_act_in_it(first, order):
    position = with_reserves(reserve_round=first)
    assert position.idle(len(order)) == order
    assert [event.turn for event in position.events(EventKind.ARRIVE)] == [first, first]
    assert position.battle.core.turn == first + 1


def test_when_armies_take_turns_reserves_arrive_in_their_own_sides_turn():
    position = with_reserves(activation="sides", reserve_round=1)
    assert position.idle(1) == "r"
    assert (position.stands("b"), position.stands("y")) == (True, False)
    assert position.idle(1) == "r"
    assert (position.stands("y"), position.idle(2), position.count(Counter.ARRIVALS, BLUE)) == (True, "bb", 1)


@pytest.mark.parametrize("may", [True, False])
def test_whether_a_reserve_may_move_as_it_arrives(may):
    position = with_reserves(reserve_moves=may)
    position.call(reserves.arrive, "b", -10.0, 0.0)
    position.act("b", "rush", (14, 0))
    assert position.where("b") == (14, 12 if may else 24)
    position.next_round()
    assert movement.may_move(position.battle, position["b"])


def test_a_reserve_that_is_placed_by_hand_starts_on_the_table():
    assert Position(RED_UNIT, FAR_OFF, reserve=True).stands("a")
