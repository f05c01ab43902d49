"""The published rules for command, with the dice handed in. A pair of dice has the French or the declarer's first."""

from unittest import mock

import pytest

from sim.engine.state import NOBODY
from sim.games.napoleon import turn
from sim.games.napoleon.rules import shooting
from sim.games.napoleon.rules.close_combat import engage
from sim.games.napoleon.rules.double_actions import declare, may_be_ordered, may_contest
from sim.games.napoleon.rules.initiative import roll_initiative
from sim.games.napoleon.rules.merging import merge
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.rules.shooting import may_shoot, shoot
from tests.games.napoleon.position import AUSTRIAN, CLOSE_COMBAT, FRENCH, SHOOTING, Position, at, side

ALWAYS = {"sides": {name: {"tactics": {"reroll": "always"}} for name in ("french", "austrian")}}


def settled_initiative(battle, tables):
    roll_initiative(battle, tables)
    turn.settle_initiative(battle, tables)


def initiatives(french, austrian, *rounds):
    position, winners = Position(side(french), side(austrian), ALWAYS), []
    for dice in rounds:
        position.call(settled_initiative, dice=dice)
        winners.append(position.battle.initiative)
    return position, winners


def test_the_higher_die_has_the_initiative_and_a_tie_is_rolled_again_for_nothing():
    position, winners = initiatives("staff", "none", "4 3", "2 2  5 5  6 1")
    assert winners == [FRENCH, FRENCH]
    assert position.counted("rerolls_spent") == [0, 0]


def test_a_reroll_replaces_both_dice_once_a_round_and_the_new_result_stands():
    position, winners = initiatives("staff", "none", "1 6  3 2", "1 2  5 6")
    assert winners == [FRENCH, AUSTRIAN]
    assert (position.counted("rerolls_spent"), position.counted("rerolls_won")) == ([2, 0], [1, 0])


def test_each_side_has_three_rerolls_a_battle():
    position, winners = initiatives("staff", "staff", *["1 2  1 2"] * 3, "1 2", "2 1  1 2")
    assert winners == [AUSTRIAN] * 5
    assert position.counted("rerolls_spent") == [3, 1]


@pytest.mark.parametrize(("last", "winner"), [("1 2", AUSTRIAN), ("2 1", FRENCH)])
def test_the_enemy_may_answer_a_reroll_and_the_third_roll_is_the_last(last, winner):
    position, winners = initiatives("staff", "rerolls", f"1 2  2 1  {last}")
    assert winners == [winner]
    assert position.counted("rerolls_spent") == [1, 1]


@pytest.mark.parametrize("command", ["none", "double_actions", "merging"])
def test_other_commands_neither_reroll_nor_answer(command):
    assert initiatives("rerolls", command, "1 2  2 1", "2 1")[1] == [FRENCH, FRENCH]


def test_a_winner_who_dislikes_the_result_may_reroll_too():
    with mock.patch.object(turn, "wants_reroll", return_value=True):
        assert initiatives("staff", "none", "6 1  1 6")[1] == [AUSTRIAN]


def lines(french="none", austrian="none", **rules):
    """The French have infantry a, b and c, cavalry h and a gun g. The Austrians have infantry x, y and z."""
    ours = {name: at("line", 30 + 20 * place, 60) for place, name in enumerate("abc")}
    theirs = {name: at("line", 30 + 20 * place, 140) for place, name in enumerate("xyz")}
    ours |= {"h": at("hussars", 100, 60), "g": at("gun", 130, 60)}
    return Position(side(french, **ours), side(austrian, **theirs), **rules)


def test_sides_alternate_from_the_one_with_the_initiative_until_both_are_done():
    assert lines().play("a b c h g", "x y z") == "a x b y c z h g"
    assert lines().play("a b", "x y z", initiative=AUSTRIAN) == "x a y b z"


def test_a_double_action_makes_the_order_1_2_2_1():
    position = lines("none", "staff")
    assert position.play("a b c", "x y! z") == "a x y b z c"
    assert (position.uses(AUSTRIAN), position.counted("double_actions_made")) == ([1, 2, 2], [0, 1])


def test_one_unit_may_act_twice():
    assert lines("staff").play("a a! b", "x y") == "a a x b y"


def test_a_second_unit_spends_its_own_action_unless_the_setting_says_otherwise():
    assert lines("staff").play("a b! b", "x y") == "a b x y"
    assert lines("staff").play("a b a!", "x y") == "a x b y"
    assert lines("staff", second_action="extra").play("a b! b", "x y") == "a b x b y"
    assert lines("staff", second_action="extra").play("a b a!", "x y") == "a x b a y"


def test_with_skipped_go_as_activation_the_enemy_loses_an_action():
    position = lines("staff", skipped_go="activation")
    assert position.play("a a! b", "x y z") == "a a y b z"
    assert [told.text for told in position.log() if told.kind == "forfeit"] == ["austrian x loses its action."]


def test_each_arm_has_two_double_actions_a_battle():
    position = lines("double_actions")
    assert position.play("a a! b b! c c! h h!", "") == "a a b b c h h"
    assert position.uses(FRENCH) == [0, 1, 2]
    assert position.play("a a! h h! g g!", "") == "a h h g g"
    assert position.play("h h! g g!", "") == "h g g"
    assert position.play("g g!", "") == "g"
    assert position.counted("double_actions_made") == [6, 0]


def test_the_arm_of_the_unit_that_acts_second_pays():
    position = lines("staff")
    assert position.play("a h!", "x") == "a h x"
    assert position.uses(FRENCH) == [2, 1, 2]


def test_the_command_unit_has_no_allowance_of_its_own():
    assert lines("staff").play("general_staff general_staff!", "") == "general_staff"


def test_orders_do_not_stack():
    assert lines("staff").play("a a! a! b", "x") == "a a x b"
    assert lines("staff").play("a h! g! b", "x") == "a h x b"
    assert lines("staff", second_action="extra").play("a h! h h!", "") == "a h h"


@pytest.mark.parametrize("command", ["none", "rerolls", "merging"])
def test_other_commands_neither_give_orders_nor_contest_them(command):
    assert lines(command).play("a a!", "x") == "a x"
    assert lines("staff", command).play("a a!", "x") == "a a x"


@pytest.mark.parametrize("enemy", ["staff", "double_actions"])
@pytest.mark.parametrize(
    ("rules", "dice", "moved", "ours", "theirs"),
    [
        ({}, "4 3", "a a x", 1, 2),
        ({}, "3 4", "a x", 1, 2),
        ({}, "3 3  6 6  2 1", "a a x", 1, 2),
        ({"contest_ties": "declarer"}, "3 3", "a a x", 1, 2),
        ({"contest_ties": "contester"}, "3 3", "a x", 1, 2),
        ({"cancelled_use": "kept"}, "3 4", "a x", 2, 2),
        ({"cancelled_use": "kept"}, "4 3", "a a x", 1, 2),
        ({"contest_cost": "double_action"}, "4 3", "a a x", 1, 1),
    ],
)
def test_the_higher_die_decides_a_contest(enemy, rules, dice, moved, ours, theirs):
    position = lines("staff", enemy, **rules)
    assert position.play("a a!", "x", dice) == moved
    assert (position.uses(FRENCH), position.uses(AUSTRIAN)) == ([ours, 2, 2], [theirs, 2, 2])
    assert position.counted("double_actions_cancelled") == [moved == "a x", 0]


def test_a_unit_whose_order_is_cancelled_keeps_its_own_action():
    assert lines("staff", "staff").play("a b! b", "x", "1 2") == "a x b"


@pytest.mark.parametrize(("cost", "may"), [("free", True), ("double_action", False)])
def test_a_side_with_no_uses_left_still_contests_if_that_is_free(cost, may):
    position = lines("staff", "staff", more={"sides": {"austrian": {"spent": {"infantry": 2}}}}, contest_cost=cost)
    assert may_contest(position.battle, position["a"]) == may
    assert may_contest(position.battle, position["h"])


def test_an_order_lets_a_marching_unit_shoot_or_charge_and_a_gun_fire_after_moving():
    position = Position(side("staff", column=at("line", 50, 100, formation="march"), g=at("gun", 100, 100)), side())
    position.go("g", 0.0, 1.0)
    for allows, name in (may_shoot, "column"), (may_charge, "column"), (may_shoot, "g"):
        assert (allows(position[name], False), allows(position[name], True)) == (False, True)


def test_a_double_action_gives_a_second_volley_or_lets_a_column_fire():
    for formation, volleys in ("line", 2), ("march", 1):
        ours = side("staff", a=at("line", 100, 100, formation=formation)) | {"tactics": {"thrift": 0}}
        position = Position(ours, side(x=at("cuirassiers", 100, 115)))
        with mock.patch.object(shooting, "roll_dead", return_value=1):
            position.call(turn.play_phase, SHOOTING, dice=[1] * volleys)
        assert (position.counted("volleys"), position.uses(FRENCH)) == ([volleys, 0], [1, 2, 2])


def test_a_double_action_gives_a_second_fight():
    ours = side("staff", a=at("grenadiers", 100, 100)) | {"tactics": {"thrift": 0}}
    position = Position(ours, side(x=at("line", 100, 103)))
    position.call(turn.play_phase, CLOSE_COMBAT, dice=([6] * 3 + [1] * 7 + [2] * 10) * 2)
    assert (position.men("a", "x"), position.uses(FRENCH)) == ([6, 14], [1, 2, 2])


def neighbours(one, other, command="merging", apart=0, **rules):
    """Two French units side by side, each given as its type and men."""
    widths = [
        5 if kind == "gun" else men * 2.5 if kind == "hussars" else min(men, 10) * 1.5 for kind, men in (one, other)
    ]
    units = {
        "a": at(one[0], 100 - widths[0] / 2, 100, one[1]),
        "b": at(other[0], 100 + widths[1] / 2 + apart, 100, other[1]),
    }
    return Position(side(command, **units), side(x=at("line", 100, 150)), **rules)


@pytest.mark.parametrize(
    ("giver", "receiver", "wanted", "after"),
    [
        pytest.param(("line_battalion", 30), ("line", 10), 10, [20, 20], id="the published example"),
        pytest.param(("line_battalion", 30), ("line", 10), 3, [27, 13], id="any number"),
        pytest.param(("line_battalion", 30), ("line", 10), 20, [20, 20], id="the ceiling"),
        pytest.param(("line", 14), ("line", 5), 9, [10, 9], id="the floor"),
        pytest.param(("line", 6), ("line", 12), 6, [6, 12], id="a remnant is not absorbed"),
        pytest.param(("light_infantry", 20), ("guard", 15), 5, [15, 20], id="kinds of one arm"),
        pytest.param(("hussars", 7), ("hussars", 2), 5, [4, 5], id="cavalry keeps half"),
        pytest.param(("gun", 4), ("gun", 1), 3, [2, 3], id="a crew keeps half"),
        pytest.param(("line", 20), ("hussars", 3), 2, [20, 3], id="another arm"),
    ],
)
def test_merging(giver, receiver, wanted, after):
    position = neighbours(giver, receiver)
    position.call(merge, "a", "b", wanted)
    assert position.men("a", "b") == after
    assert position.counted("men_transferred") == [giver[1] - after[0], 0]


def test_under_the_literal_floor_small_units_never_give():
    position = neighbours(("hussars", 7), ("hussars", 2), merge_floor="ten")
    position.call(merge, "a", "b", 3)
    assert position.men("a", "b") == [7, 2]


@pytest.mark.parametrize(("command", "men"), [("staff", 15), ("none", 10), ("rerolls", 10), ("double_actions", 10)])
def test_merging_needs_the_ability(command, men):
    position = neighbours(("line", 20), ("line", 10), command)
    position.call(merge, "a", "b", 5)
    assert position["b"].men == men


def test_units_must_touch_to_merge_and_may_do_so_any_number_of_times():
    position = neighbours(("line", 20), ("line", 10), apart=0.5)
    position.call(merge, "a", "b", 1)
    assert position.men("a", "b") == [20, 10]
    assert position.meet("b", "a")
    for _ in range(8):
        position.call(merge, "a", "b", 1)
    assert (position.men("a", "b"), position.counted("merges")) == ([12, 18], [8, 0])


@pytest.mark.parametrize("engaged", ["a", "b"])
def test_neither_may_be_in_close_combat(engaged):
    position = neighbours(("line", 20), ("line", 10))
    engage(position.battle, position["x"], position[engaged])
    position.call(merge, "a", "b", 5)
    assert position.men("a", "b") == [20, 10]


@pytest.mark.parametrize(("men", "dice"), [(20, 20), (13, 13), (6, 6)])
def test_all_of_a_guard_fires_with_no_roll_for_ranks(men, dice):
    position = Position(side(guard=at("guard", 100, 100, men), g=at("gun", 100, 90)), side(x=at("line", 100, 115)))
    position.call(shoot, "guard", "x", dice=())
    assert position.log()[-1].facts["dice"] == dice


def escort(**others):
    """A guard 5 cm in front of its gun."""
    return Position(side(guard=at("guard", 100, 109), g=at("gun", 100, 100), **others), side(x=at("line", 100, 119)))


def test_a_guard_keeps_within_12_cm_edge_to_edge():
    position = Position(side(guard=at("guard", 100, 109), g=at("gun", 100, 100)), side())
    assert not position.go("guard", 0.0, 1.0, 7.1)
    assert position.go("guard", 0.0, 1.0, 7)
    assert position.gap("guard", "g") == pytest.approx(12)


def test_a_guard_may_charge_but_only_within_its_tether():
    assert escort().meet("guard", "x")
    position = escort()
    position.go("g", 0.0, -1.0, 1)
    assert not position.meet("guard", "x")


def test_a_guard_that_is_left_behind_may_not_stay_there():
    position = escort()
    for _ in range(3):
        position.go("g", 0.0, -1.0)
    assert position.gap("guard", "g") == pytest.approx(20)
    position.stay("guard")
    assert position.gap("guard", "g") <= 12


def test_a_guard_too_far_off_to_get_back_goes_as_near_as_it_can():
    position = Position(side(guard=at("guard", 100, 144), g=at("gun", 100, 100)), side())
    assert not position.go("guard", 1.0, 0.0)
    position.stay("guard")
    assert position.gap("guard", "g") == pytest.approx(30)


def test_a_guard_whose_ward_dies_takes_another_and_at_last_holds_its_ground():
    position = escort(near=at("gun", 120, 100), far=at("gun", 60, 100))
    for lost, ward in ("g", "near"), ("near", "far"):
        position.kill(lost, 4)
        assert position["guard"].ward == position[ward].number
    position.kill("far", 4)
    position.go("guard", 1.0, 0.0)
    assert (position["guard"].ward, position["guard"].at.x) == (NOBODY, 0)


def test_two_guards_never_share_a_ward():
    position = escort(second=at("guard", 140, 109), other=at("gun", 140, 100))
    assert [position[name].ward for name in ("guard", "second")] == [position[name].number for name in ("g", "other")]
    position.kill("g", 4)
    assert position["guard"].ward == NOBODY
    position.kill("second", 20)
    assert position["guard"].ward == position["other"].number


def test_the_abilities_end_with_the_command_unit():
    position = Position(
        side("staff", a=at("line", 92.5, 100), b=at("line", 107.5, 100, 10)),
        side("staff", x=at("line", 100, 150)),
        ALWAYS,
    )
    position.kill("general_staff", 2)
    assert may_be_ordered(position.battle, position["a"], NOBODY)
    position.kill("general_staff", 1)
    assert not may_be_ordered(position.battle, position["a"], NOBODY)
    assert position.call(declare, "x", may_contest(position.battle, position["x"]), dice=())
    position.call(settled_initiative, dice="1 2")
    position.call(merge, "a", "b", 5)
    assert position.men("a", "b") == [20, 10]
    assert position.counted("command_units_lost") == [1, 0]
