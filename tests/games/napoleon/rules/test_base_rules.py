"""The house rules under the command rules, with the dice handed in."""

from unittest import mock

import pytest

from sim.engine.state import UNDECIDED
from sim.engine.tallies import DRAWN, Fate
from sim.games.napoleon import turn
from sim.games.napoleon.enums import LOG_SCALE, Ending
from sim.games.napoleon.rules import shooting
from sim.games.napoleon.rules.close_combat import fight, fight_remaining
from sim.games.napoleon.rules.line_of_sight import can_hit
from sim.games.napoleon.rules.morale import check_morale
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.rules.shooting import may_shoot, shoot, ties_kill
from sim.games.napoleon.rules.stats import record_turn
from sim.games.napoleon.rules.victory import check_victory
from tests.games.napoleon.position import AUSTRIAN, CLOSE_COMBAT, FRENCH, Position, at, side

UP = 0.0, 1.0


def areas(**kinds):
    return {"table": {"areas": {kind: {"type": kind, "position": where, "radius": 3} for kind, where in kinds.items()}}}


@pytest.mark.parametrize(
    ("unit", "width", "depth", "move"),
    [
        (at("line", 100, 100), 15, 3, 10),
        (at("line", 100, 100, 7), 10.5, 1.5, 10),
        (at("line", 100, 100, formation="march"), 6, 7.5, 15),
        (at("line_battalion", 100, 100), 15, 4.5, 10),
        (at("light_infantry", 100, 100), 15, 3, 12),
        (at("hussars", 100, 100), 17.5, 2.5, 25),
        (at("cuirassiers", 100, 100), 17.5, 2.5, 20),
        (at("gun", 100, 100), 5, 5, 5),
    ],
)
def test_footprints_and_moves(unit, width, depth, move):
    position = Position(side(a=unit), side())
    position.go("a", *UP)
    at = position["a"].at
    assert (2 * at.half_width, 2 * at.half_depth, at.y) == pytest.approx((width, depth, move))


def test_a_command_unit_is_three_riders_who_move_15():
    position = Position(side("staff") | {"command_position": [100, 100]}, side())
    position.go("general_staff", *UP)
    assert (position["general_staff"].men, position["general_staff"].at.y) == (3, 15)


def test_changing_formation_takes_the_move_and_a_column_neither_shoots_nor_charges():
    position = Position(side(a=at("line", 100, 100), h=at("hussars", 50, 100)), side())
    assert not position.change_formation("h")
    assert position.change_formation("a")
    assert (position["a"].has_acted, may_shoot(position["a"], False), may_charge(position["a"], False)) == (
        1,
        False,
        False,
    )
    assert position.change_formation("a")
    assert may_shoot(position["a"], False)


@pytest.mark.parametrize(
    ("ours", "theirs", "more", "run"),
    [
        pytest.param({"b": at("line", 100, 105)}, {}, None, 10, id="through a friend"),
        pytest.param({"b": at("line", 100, 111)}, {}, None, 8, id="but not among friends"),
        pytest.param({}, {"x": at("line", 100, 109)}, None, 5, id="1 cm short of an enemy"),
        pytest.param({}, {"x": at("line", 115, 105)}, None, 10, id="brushing past"),
        pytest.param({}, {}, areas(lake=[100, 110]), 5.5, id="impassable ground"),
        pytest.param({}, {}, areas(woods=[100, 110]), 10, id="woods"),
    ],
)
def test_what_stops_a_move(ours, theirs, more, run):
    position = Position(side(a=at("line", 100, 100), **ours), side(**theirs), more)
    position.go("a", *UP)
    assert position["a"].at.y == pytest.approx(run)


@pytest.mark.parametrize(("gap", "reaches"), [(10, True), (10.1, False)])
def test_a_charge_is_a_move_into_contact(gap, reaches):
    position = Position(side(a=at("line", 100, 100)), side(x=at("line", 100, 103 + gap)))
    assert position.meet("a", "x") == reaches
    assert position.battle.combat_count == reaches
    assert may_shoot(position["x"], True) != reaches


@pytest.mark.parametrize(
    ("men", "dice"), [(40, [10, 10, 20, 20, 30, 40]), (25, [10, 10, 20, 20, 25, 25]), (7, [7] * 6)]
)
def test_the_ranks_that_fire(men, dice):
    big = {"units": {"big": {"base": "line_infantry", "models": 40}}}
    position = Position(side(a=at("big", 100, 100, men)), side(x=at("line", 100, 115)), big)
    with mock.patch.object(shooting, "roll_dead", return_value=0):
        for roll in range(1, 7):
            position.call(shoot, "a", "x", dice=[roll])
    assert [told.facts["dice"] for told in position.log()] == dice


def test_a_replay_gives_the_range_of_a_long_shot_from_edge_to_edge():
    position = Position(side(g=at("gun", 100, 100)), side(x=at("gun", 100, 140)))
    position.call(shoot, "g", "x")
    assert position.tables.log[0].values[1] == 35 * LOG_SCALE


def test_a_gun_does_not_fire_after_moving_and_infantry_does():
    position = Position(side(a=at("line", 100, 100), g=at("gun", 50, 100)), side())
    assert may_shoot(position["g"], False)
    position.go("a", *UP), position.go("g", *UP)
    assert (may_shoot(position["a"], False), may_shoot(position["g"], False)) == (True, False)


@pytest.mark.parametrize(
    ("target", "ours", "more", "can"),
    [
        pytest.param((100, 140), {}, None, True, id="ahead"),
        pytest.param((124, 120), {}, None, True, id="a corner in the arc"),
        pytest.param((126, 120), {}, None, False, id="outside the arc"),
        pytest.param((100, 80), {}, None, False, id="behind"),
        pytest.param((100, 140), {"b": at("line", 107.4, 120)}, None, False, id="a friend on the line"),
        pytest.param((100, 140), {"b": at("line", 107.5, 120)}, None, True, id="a friend beside it"),
        pytest.param((100, 140), {"b": at("line", 100, 150)}, None, True, id="a friend beyond"),
        pytest.param((100, 140), {"b": at("line", 110, 140)}, None, False, id="in close combat"),
        pytest.param((100, 140), {}, areas(woods=[100, 120]), False, id="through woods"),
        pytest.param((100, 140), {}, areas(woods=[100, 140]), True, id="into woods"),
        pytest.param((100, 140), {}, areas(orchard=[100, 120]), True, id="through an orchard"),
    ],
)
def test_what_can_be_shot_at(target, ours, more, can):
    position = Position(side(g=at("gun", 100, 100), **ours), side(x=at("gun", *target)), more)
    assert can_hit(position.battle, position["g"], position["x"]) == can


def test_ties_kill_at_8_cm_or_less_but_never_in_cover():
    theirs = {"x": at("line", 50, 100), "y": at("line", 100, 100), "z": at("light_infantry", 150, 100)}
    position = Position(side(), side(**theirs), areas(orchard=[100, 100]))
    assert [ties_kill(position.battle, position[name], 8) for name in "xyz"] == [True, False, False]
    assert not ties_kill(position.battle, position["x"], 8.01)
    position.go("y", *UP)
    assert ties_kill(position.battle, position["y"], 8)


def charged(ours, theirs, men=None):
    position = Position(side(a=at(ours, 100, 100)), side(x=at(theirs, 100, 108, men)))
    assert position.meet("a", "x")
    return position


def losses_in_fight(position, ours, theirs):
    """The men that the French and the Austrians lose."""
    before = position.men("a", "x")
    position.call(fight, position.battle.combats[0], FRENCH, False, dice=ours + theirs)
    return [then - now for then, now in zip(before, position.men("a", "x"), strict=True)]


@pytest.mark.parametrize(
    ("ours", "theirs", "first", "later"),
    [
        ("line", "line", [2, 8], [2, 3]),
        ("grenadiers", "line", [2, 8], [2, 8]),
        ("line", "grenadiers", [2, 3], [7, 3]),
        ("grenadiers", "grenadiers", [2, 3], [2, 3]),
    ],
)
def test_each_higher_die_kills_and_chargers_and_grenadiers_win_ties_unless_both_would(ours, theirs, first, later):
    position, dice = charged(ours, theirs), ([1, 1, 3, 3, 3, 3, 3, 6, 6, 6], [5, 5, 5, 3, 3, 3, 3, 3, 2, 2])
    assert losses_in_fight(position, *dice) == first
    turn.begin_round(position.battle)
    assert losses_in_fight(position, *dice) == later


def test_cavalry_rolls_two_dice_a_man_spare_dice_are_dropped_and_cuirassiers_add_1():
    assert losses_in_fight(charged("hussars", "line"), [3] * 6 + [1] * 8, [4] * 2 + [3] * 4 + [2] * 4) == [6, 4]
    assert losses_in_fight(charged("cuirassiers", "line"), [3] * 6 + [1] * 8, [4] * 2 + [3] * 4 + [2] * 4) == [0, 10]
    assert losses_in_fight(charged("hussars", "line", 3), [6] * 14, [1] * 3) == [0, 3]


def test_a_combat_is_fought_once_a_round_and_lasts_until_one_side_is_gone():
    position, dice = charged("line", "line"), [6] * 10 + [1] * 10
    for left in 10, 0:
        position.call(turn.play_phase, CLOSE_COMBAT, dice=dice)
        position.call(fight_remaining, dice=())
        assert (position["x"].men, position["a"].combats) == (left, left > 0)
        turn.begin_round(position.battle)


def test_a_unit_fights_each_of_its_enemies():
    position = Position(side(a=at("line", 100, 100), b=at("line", 100, 106)), side(x=at("line", 100, 103)))
    position.call(turn.play_phase, CLOSE_COMBAT, dice=[3] * 40)
    assert [told.kind for told in position.log()] == ["close_combat"] * 2


def test_no_two_combats_share_a_die_even_where_both_armies_use_the_same_ids():
    french = side(a=at("line", 50, 100), b=at("line", 100, 100))
    position = Position(french, side(b=at("line", 50, 103), a=at("line", 100, 103), c=at("line", 100, 97)))
    with mock.patch("sim.dice.rolls.pick", return_value=2) as die:
        for index in 0, 1, 2, 0:
            fight(position.battle, position.tables, position.battle.combats[index], FRENCH, True)
    assert len({call.args for call in die.call_args_list}) == 4 * 20


def test_a_column_fights_with_as_many_dice_as_a_line():
    position = Position(side(a=at("line", 100, 100, formation="march")), side(x=at("line", 100, 105.25)))
    assert losses_in_fight(position, [6] * 10, [1] * 10) == [0, 10]


@pytest.mark.parametrize(
    ("kind", "men", "dead", "dice", "flees"),
    [
        ("line", 20, 10, [], False),
        ("line", 9, 0, [], False),
        ("line", 20, 11, [2], True),
        ("line", 9, 1, [3], False),
        ("grenadiers", 20, 11, [2], False),
        ("grenadiers", 20, 11, [1], True),
        ("hussars", 7, 3, [], False),
        ("hussars", 7, 4, [1], True),
    ],
)
def test_a_unit_that_took_losses_and_is_below_half_tests_once(kind, men, dead, dice, flees):
    position = Position(side(a=at(kind, 100, 100, men)), side())
    for _ in range(dead):
        position.kill("a", 1)
    position.call(check_morale, dice=dice)
    position.call(check_morale, dice=())
    assert (position["a"].fate == Fate.FLED) == flees


def test_a_unit_keeps_its_footprint_until_the_round_ends_and_then_shrinks_from_the_rear():
    position = Position(side(a=at("line", 100, 100)), side(x=at("line", 100, 90)))
    position.kill("a", 10)
    assert position.gap("a", "x") == pytest.approx(7)
    position.call(check_morale)
    assert position.gap("a", "x") == pytest.approx(8.5)


@pytest.mark.parametrize(
    ("last", "ours", "theirs", "winner", "ending"),
    [
        (False, 19, 0, UNDECIDED, None),
        (False, 20, 19, AUSTRIAN, Ending.ARMY_BROKEN),
        (False, 20, 21, FRENCH, Ending.ARMY_BROKEN),
        (False, 20, 20, DRAWN, Ending.ARMY_BROKEN),
        (True, 1, 2, FRENCH, Ending.TURN_LIMIT),
        (True, 2, 2, DRAWN, Ending.TURN_LIMIT),
    ],
)
def test_two_thirds_lost_is_a_defeat_and_at_the_limit_the_smaller_share_wins(last, ours, theirs, winner, ending):
    sides = side(a=at("line_battalion", 100, 50)), side(x=at("line_battalion", 100, 150))
    position = Position(*sides, start_turn=8 if last else 7)
    position.kill("a", ours), position.kill("x", theirs)
    position.call(record_turn)
    check_victory(position.battle)
    assert position.battle.core.winner == winner
    assert ending is None or position.battle.core.ending == ending


def test_losses_count_by_points_and_a_unit_that_fled_is_wholly_lost():
    points = {"units": {"line_infantry": {"points": 100}, "hussars": {"points": 300}}}
    position = Position(side(a=at("line", 100, 100), h=at("hussars", 50, 100)), side(), points)
    position.kill("a", 10), position.kill("h", 4)
    position.call(check_morale, dice=[1])
    position.call(record_turn)
    assert position.battle.sides[FRENCH].share_lost == pytest.approx(350 / 400)
