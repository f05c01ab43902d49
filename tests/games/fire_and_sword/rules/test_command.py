"""The turn, the initiative, and what order points buy."""

import itertools
from fractions import Fraction
from unittest import mock

import pytest

import sim
from sim.games.fire_and_sword import turn
from sim.games.fire_and_sword.ai import fire_choice, order_choice, reactions
from sim.games.fire_and_sword.enums import Order, Spirit, Step
from sim.games.fire_and_sword.rules import command, morale
from sim.games.fire_and_sword.state import Stage
from tests.games.fire_and_sword.position import Field, at, dice
from tests.support import assert_rate

LEADS = list(enumerate(map(Fraction, ["1/2", "55/91", "64/92", "72/93", "79/94"])))
BOOSTS = {"sides": {"red": {"tactics": {"keep_for": "morale"}}}}


def bidding(field, red, blue, *faces):
    field.battle.sides[0].bid, field.battle.sides[1].bid = red, blue
    with dice(*faces):
        field.do(command.roll_for_initiative)
    return field.battle.initiative


def led(gap, officer="commander", more=None, **values):
    """Pikemen so far in front of their officer."""
    return Field({"chief": at(officer, 50, 2), "foot": at("pikemen", 50, 8 + gap, **values)}, more=more)


def test_a_turn_is_bids_then_rallies_and_orders_then_movement_then_combat():
    phases = {
        "initiative": 0,
        "rally": 1,
        "order": 1,
        "hand_over": 1,
        "move": 2,
        "manoeuvre": 2,
        "fire": 3,
        "strike": 3,
    }
    events = [event for event in sim.replay("fire-and-sword/battle").to_dict()["events"] if event["kind"] in phases]
    order = [(event["turn"], phases[event["kind"]]) for event in events]
    assert order == sorted(order)
    assert {phase for _, phase in order} == {0, 1, 2, 3}


def test_the_higher_total_wins_and_a_tie_is_rolled_again_with_the_bids_paid_once():
    assert bidding(Field(), 0, 0, 4, 5) == 1
    assert bidding(Field(), 2, 0, 4, 5) == 0
    field = Field()
    assert bidding(field, 2, 1, 4, 5, 7, 8, 6, 6) == 0
    assert (field.points(0), field.points(1)) == ([1], [2])


@pytest.mark.parametrize(("lead", "chance"), LEADS)
def test_the_exact_chance_of_the_initiative(lead, chance):
    field = Field()
    throws = [(red, blue) for red, blue in itertools.product(range(1, 11), repeat=2) if red + lead != blue]
    assert Fraction(sum(bidding(field, lead, 0, *throw) == 0 for throw in throws), len(throws)) == chance


@pytest.mark.parametrize(("lead", "chance"), LEADS)
def test_battles_win_the_initiative_at_that_rate(lead, chance):
    loaded = sim.load("fire-and-sword/firefight", set={"rules.turns": 1, "sides.red.order_points": 4})
    match = loaded.game_definition.prepare(sim.load(loaded, set={"sides.red.tactics.bid": lead}).spec)
    assert_rate(match.play(0, 0, 200_000).counters[0, 0], 200_000, float(chance))


def test_the_winner_chooses_who_orders_first_and_where_combat_begins():
    field = Field(more={"sides": {"blue": {"player": "random"}}})
    field.battle.initiative = 1
    assert {reactions.first_to_order(field.battle) for _ in range(40)} == {0, 1}
    assert {reactions.first_to_resolve(field.battle) for _ in range(40)} == {0, 1}
    field.battle.initiative = 0
    assert {reactions.first_to_order(field.battle) for _ in range(40)} == {1}


@pytest.mark.parametrize(("faces", "first"), [((9, 2), "red"), ((2, 9), "blue")])
def test_the_winner_moves_his_whole_army_first(faces, first):
    red, blue = ({f"{s}{x}": at("pikemen", x, y, order="move") for x in (30, 70)} for s, y in (("r", 5), ("b", 95)))
    field = Field(red, blue)
    bidding(field, 0, 0, *faces)
    for side in range(2):
        field.do(order_choice.give_orders, side, 0)
    field.battle.core.logged = 0
    field.do(turn.play_out_turn)
    sides = [field.tables.log[index].side for index in range(field.battle.core.logged)]
    assert sides == ([0, 0, 1, 1] if first == "red" else [1, 1, 0, 0])


@pytest.mark.parametrize(("source", "left", "to_bid"), [("new_pool", 1, 3), ("leftovers", 3, 1)])
def test_a_bid_is_paid_from_the_new_pool_or_from_leftovers(source, left, to_bid):
    field = Field(bid_from=source)
    bidding(field, 2, 0, 5, 1)
    assert field.points() == [left]
    field.battle.sides[0].officers[0].points = 1
    turn.reorganise(field.battle)
    assert command.highest_bid(field.battle, field.battle.sides[0]) == to_bid


def test_nobody_bids_more_than_he_has():
    field = Field(more={"sides": {"red": {"order_points": 2, "tactics": {"bid": 5}}}})
    field.battle.stage = Stage.FIRST_BID
    field.do(turn.play, 0)
    assert field.battle.sides[0].bid == 2


@pytest.mark.parametrize(("gap", "cost"), [(0, 1), (20, 1), (20.1, 2), (40, 2), (40.1, 3), (61, 4)])
def test_an_order_costs_a_point_for_each_20_cm(gap, cost):
    field = led(gap)
    assert field.order(field.foot, "move")
    assert (field.foot.order, field.points()) == (Order.MOVE, [4 - cost])


@pytest.mark.parametrize(("x", "cost"), [(69.9, 1), (70.3, 2)])
def test_command_is_measured_from_corner_to_corner(x, cost):
    """They are 14 cm apart up the table, so the limit is 14.28 cm across it."""
    field = Field({"chief": at("commander", 49.8, 2), "foot": at("pikemen", x, 22)})
    assert command.order_cost(field.battle, 0, field.foot) == cost


def test_an_order_that_cannot_be_paid_is_not_given():
    field = led(81)
    assert not field.order(field.foot, "move")
    assert (field.foot.order, field.points()) == (Order.NONE, [4])


def division(colonel_x=10):
    return Field(
        {
            "general": at("general", 2, 2),
            "colonel": at("colonel", colonel_x, 2),
            "his": at("pikemen", 10, 12),
            "distant": at("pikemen", 4, 35),
            "guard": at("pikemen", 20, 12, commander="general"),
        }
    )


def test_a_general_pays_one_more_for_a_colonels_unit_and_a_colonel_has_only_his_own():
    field = division()
    units = field.his, field.distant, field.guard
    assert [command.order_cost(field.battle, 0, unit) for unit in units] == [2, 3, 1]
    assert [field.order(unit, "move", officer=1) for unit in reversed(units)] == [False, True, True]
    assert field.points() == [4, 0]


@pytest.mark.parametrize(("x", "after"), [(26, [2, 5]), (27, [1, 5]), (47, [0, 5]), (67, [4, 3])])
def test_a_general_hands_points_to_a_colonel(x, after):
    field = division(x)
    general, colonel = field.battle.sides[0].officers[:2]
    assert not field.do(command.hand_over, colonel, general, 1)
    field.do(command.hand_over, general, colonel, 2)
    assert field.points() == after


@pytest.mark.parametrize("state", ["disorganised", "fleeing"])
@pytest.mark.parametrize("die", [5, 6])
def test_a_rally_costs_a_point_and_needs_a_morale_test(state, die):
    field = led(20, state=state)
    with dice(die):
        field.do(morale.rally, field.foot)
    assert (field.foot.spirit, field.points()) == (Spirit.GOOD_ORDER if die == 5 else Spirit[state.upper()], [3])
    assert field.order(field.foot, "move") == (die == 5 or state == "disorganised")


def test_there_is_no_rally_beyond_20_cm():
    field = led(20.1, state="fleeing")
    with dice():
        field.do(morale.rally, field.foot)
    assert field.points() == [4]


@pytest.mark.parametrize(("gap", "die", "holds", "left"), [(20, 8, True, 1), (20, 9, False, 1), (21, 6, False, 4)])
def test_up_to_three_points_boost_a_test_within_20_cm(gap, die, holds, left):
    field = led(gap, more=BOOSTS)
    with dice(die):
        assert field.do(morale.take_morale_test, field.foot, 0) == holds
    assert field.points() == [left]


def firing_line(**rules):
    blue = {"near": at("pikemen", 40, 30), "far": at("pikemen", 60, 32)}
    return Field({"shot": at("musketeers", 50, 10, order="defence")}, blue, **rules)


@pytest.mark.parametrize(("is_allowed", "saves", "left"), [(True, [1], 1), (False, [], 3)])
def test_a_boost_to_shooting_is_for_one_die(is_allowed, saves, left):
    field = firing_line(boost_shots=is_allowed)
    with mock.patch.object(fire_choice, "shot_boost", return_value=2), dice(5, 5, 5, 5, 5, 5, *saves):
        field.fire(Step.STANDING_FIRE)
    assert (field.counted("hits"), field.points()) == (len(saves), [left])


@pytest.mark.parametrize(("choice", "wounds", "left"), [("near", (11, 12), 3), ("far", (12, 11), 2)])
def test_another_target_than_the_nearest_costs_a_point(choice, wounds, left):
    field = firing_line()
    aim = fire_choice.aim_at(field.battle, field.shot, getattr(field, choice), 40.0)
    with mock.patch.object(fire_choice, "choose_target", return_value=aim), dice(1, 9, 9, 9, 9, 9, 9):
        field.fire(Step.STANDING_FIRE)
    assert ((field.near.wounds, field.far.wounds), field.points()) == (wounds, [left])


def test_putting_a_shot_off_costs_a_point():
    field = firing_line()
    with mock.patch.object(fire_choice, "would_wait", return_value=True), dice():
        field.fire(Step.STANDING_FIRE)
    with dice(*[9] * 6):
        field.fire(Step.MOVING_FIRE)
    assert (field.points(), field.counted("shots_put_off"), field.events("fire")[0]["needed"]) == ([2], 1, 3)


def test_with_no_point_a_shot_cannot_be_put_off():
    field = firing_line(more={"sides": {"red": {"order_points": 0}}})
    with mock.patch.object(fire_choice, "would_wait", return_value=True), dice(*[9] * 6):
        field.fire(Step.STANDING_FIRE)
    assert field.counted("standing_volleys") == 1


@pytest.mark.parametrize("lasts", [True, False])
@pytest.mark.parametrize("order", ["charge", "move", "defence"])
def test_reorganisation_removes_charges_and_resets_the_points(order, lasts):
    field = Field(orders_last=lasts)
    field.order(field.red, order)
    turn.reorganise(field.battle)
    assert field.red.order == (Order[order.upper()] if lasts and order != "charge" else Order.NONE)
    assert field.points() == [3]
