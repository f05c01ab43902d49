"""The house rules under the command rules, with the dice handed in."""

from unittest import mock

import pytest

from sim.engine.state import UNDECIDED
from sim.engine.tallies import DRAWN, Fate
from sim.games.napoleon import turn
from sim.games.napoleon.enums import LOG_SCALE, Ending
from sim.games.napoleon.rules import shooting
from sim.games.napoleon.rules.casualties import close_ranks
from sim.games.napoleon.rules.close_combat import fight, fight_the_rest
from sim.games.napoleon.rules.line_of_sight import can_hit
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.rules.shooting import may_shoot, shoot, ties_kill
from sim.games.napoleon.rules.stats import take_count
from sim.games.napoleon.rules.victory import judge
from tests.games.napoleon.position import AUSTRIAN, CLOSE_COMBAT, FRENCH, Table, at, side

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
    table = Table(side(a=unit), side())
    table.go("a", *UP)
    at = table["a"].at
    assert (2 * at.half_width, 2 * at.half_depth, at.y) == pytest.approx((width, depth, move))


def test_a_command_unit_is_three_riders_who_move_15():
    table = Table(side("staff") | {"command_position": [100, 100]}, side())
    table.go("general_staff", *UP)
    assert (table["general_staff"].men, table["general_staff"].at.y) == (3, 15)


def test_changing_formation_takes_the_move_and_a_column_neither_shoots_nor_charges():
    table = Table(side(a=at("line", 100, 100), h=at("hussars", 50, 100)), side())
    assert not table.change_formation("h")
    assert table.change_formation("a")
    assert (table["a"].has_acted, may_shoot(table["a"], False), may_charge(table["a"], False)) == (1, False, False)
    assert table.change_formation("a")
    assert may_shoot(table["a"], False)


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
    table = Table(side(a=at("line", 100, 100), **ours), side(**theirs), more)
    table.go("a", *UP)
    assert table["a"].at.y == pytest.approx(run)


@pytest.mark.parametrize(("gap", "reaches"), [(10, True), (10.1, False)])
def test_a_charge_is_a_move_into_contact(gap, reaches):
    table = Table(side(a=at("line", 100, 100)), side(x=at("line", 100, 103 + gap)))
    assert table.meet("a", "x") == reaches
    assert table.battle.combat_count == reaches
    assert may_shoot(table["x"], True) != reaches


@pytest.mark.parametrize(
    ("men", "dice"), [(40, [10, 10, 20, 20, 30, 40]), (25, [10, 10, 20, 20, 25, 25]), (7, [7] * 6)]
)
def test_the_ranks_that_fire(men, dice):
    big = {"units": {"big": {"base": "line_infantry", "models": 40}}}
    table = Table(side(a=at("big", 100, 100, men)), side(x=at("line", 100, 115)), big)
    with mock.patch.object(shooting, "roll_dead", return_value=0):
        for roll in range(1, 7):
            table.call(shoot, "a", "x", dice=[roll])
    assert [told.facts["dice"] for told in table.log()] == dice


def test_a_replay_gives_the_range_of_a_long_shot_from_edge_to_edge():
    table = Table(side(g=at("gun", 100, 100)), side(x=at("gun", 100, 140)))
    table.call(shoot, "g", "x")
    assert table.tables.log[0].values[1] == 35 * LOG_SCALE


def test_a_gun_does_not_fire_after_moving_and_infantry_does():
    table = Table(side(a=at("line", 100, 100), g=at("gun", 50, 100)), side())
    assert may_shoot(table["g"], False)
    table.go("a", *UP), table.go("g", *UP)
    assert (may_shoot(table["a"], False), may_shoot(table["g"], False)) == (True, False)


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
    table = Table(side(g=at("gun", 100, 100), **ours), side(x=at("gun", *target)), more)
    assert can_hit(table.battle, table["g"], table["x"]) == can


def test_ties_kill_at_8_cm_or_less_but_never_in_cover():
    theirs = {"x": at("line", 50, 100), "y": at("line", 100, 100), "z": at("light_infantry", 150, 100)}
    table = Table(side(), side(**theirs), areas(orchard=[100, 100]))
    assert [ties_kill(table.battle, table[name], 8) for name in "xyz"] == [True, False, False]
    assert not ties_kill(table.battle, table["x"], 8.01)
    table.go("y", *UP)
    assert ties_kill(table.battle, table["y"], 8)


def charged(ours, theirs, men=None):
    table = Table(side(a=at(ours, 100, 100)), side(x=at(theirs, 100, 108, men)))
    assert table.meet("a", "x")
    return table


def bout(table, ours, theirs):
    """The men that the French and the Austrians lose."""
    before = table.men("a", "x")
    table.call(fight, table.battle.combats[0], FRENCH, False, dice=ours + theirs)
    return [then - now for then, now in zip(before, table.men("a", "x"), strict=True)]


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
    table, dice = charged(ours, theirs), ([1, 1, 3, 3, 3, 3, 3, 6, 6, 6], [5, 5, 5, 3, 3, 3, 3, 3, 2, 2])
    assert bout(table, *dice) == first
    turn.begin_round(table.battle)
    assert bout(table, *dice) == later


def test_cavalry_rolls_two_dice_a_man_spare_dice_are_dropped_and_cuirassiers_add_1():
    assert bout(charged("hussars", "line"), [3] * 6 + [1] * 8, [4] * 2 + [3] * 4 + [2] * 4) == [6, 4]
    assert bout(charged("cuirassiers", "line"), [3] * 6 + [1] * 8, [4] * 2 + [3] * 4 + [2] * 4) == [0, 10]
    assert bout(charged("hussars", "line", 3), [6] * 14, [1] * 3) == [0, 3]


def test_a_combat_is_fought_once_a_round_and_lasts_until_one_side_is_gone():
    table, dice = charged("line", "line"), [6] * 10 + [1] * 10
    for left in 10, 0:
        table.call(turn.play_phase, CLOSE_COMBAT, dice=dice)
        table.call(fight_the_rest, dice=())
        assert (table["x"].men, table["a"].combats) == (left, left > 0)
        turn.begin_round(table.battle)


def test_a_unit_fights_each_of_its_enemies():
    table = Table(side(a=at("line", 100, 100), b=at("line", 100, 106)), side(x=at("line", 100, 103)))
    table.call(turn.play_phase, CLOSE_COMBAT, dice=[3] * 40)
    assert [told.kind for told in table.log()] == ["close_combat"] * 2


def test_no_two_combats_share_a_die_even_where_both_armies_use_the_same_ids():
    french = side(a=at("line", 50, 100), b=at("line", 100, 100))
    table = Table(french, side(b=at("line", 50, 103), a=at("line", 100, 103), c=at("line", 100, 97)))
    with mock.patch("sim.dice.rolls.pick", return_value=2) as die:
        for index in 0, 1, 2, 0:
            fight(table.battle, table.tables, table.battle.combats[index], FRENCH, True)
    assert len({call.args for call in die.call_args_list}) == 4 * 20


def test_a_column_fights_with_as_many_dice_as_a_line():
    table = Table(side(a=at("line", 100, 100, formation="march")), side(x=at("line", 100, 105.25)))
    assert bout(table, [6] * 10, [1] * 10) == [0, 10]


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
    table = Table(side(a=at(kind, 100, 100, men)), side())
    for _ in range(dead):
        table.kill("a", 1)
    table.call(close_ranks, dice=dice)
    table.call(close_ranks, dice=())
    assert (table["a"].fate == Fate.FLED) == flees


def test_a_unit_keeps_its_ground_until_the_round_ends_and_then_shrinks_from_the_rear():
    table = Table(side(a=at("line", 100, 100)), side(x=at("line", 100, 90)))
    table.kill("a", 10)
    assert table.gap("a", "x") == pytest.approx(7)
    table.call(close_ranks)
    assert table.gap("a", "x") == pytest.approx(8.5)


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
    table = Table(*sides, start_turn=8 if last else 7)
    table.kill("a", ours), table.kill("x", theirs)
    table.call(take_count)
    judge(table.battle)
    assert table.battle.core.winner == winner
    assert ending is None or table.battle.core.ending == ending


def test_losses_count_by_points_and_a_unit_that_fled_is_wholly_lost():
    points = {"units": {"line_infantry": {"points": 100}, "hussars": {"points": 300}}}
    table = Table(side(a=at("line", 100, 100), h=at("hussars", 50, 100)), side(), points)
    table.kill("a", 10), table.kill("h", 4)
    table.call(close_ranks, dice=[1])
    table.call(take_count)
    assert table.battle.sides[FRENCH].share_lost == pytest.approx(350 / 400)
