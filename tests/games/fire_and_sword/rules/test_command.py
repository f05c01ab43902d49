"""The turn, the initiative, and what order points buy."""

import itertools
from fractions import Fraction
from unittest import mock

import pytest

import sim
from sim.games.fire_and_sword import turn
from sim.games.fire_and_sword.ai import order_choice, reactions
from sim.games.fire_and_sword.enums import MoraleState, Order, Step
from sim.games.fire_and_sword.rules import arcs_and_targets, initiative, morale, order_points
from sim.games.fire_and_sword.state import Stage
from tests.games.fire_and_sword.position import Position, at, dice
from tests.support import assert_rate

LEADS = list(enumerate(map(Fraction, ["1/2", "55/91", "64/92", "72/93", "79/94"])))
BOOSTS = {"sides": {"red": {"tactics": {"keep_for": "morale"}}}}


def bidding(position, red, blue, *faces):
    position.battle.sides[0].bid, position.battle.sides[1].bid = red, blue
    with dice(*faces):
        position.do(initiative.roll_for_initiative)
    return position.battle.initiative


def led(gap, officer="commander", more=None, **values):
    """Pikemen so far in front of their officer."""
    return Position({"chief": at(officer, 50, 2), "foot": at("pikemen", 50, 8 + gap, **values)}, more=more)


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
    assert bidding(Position(), 0, 0, 4, 5) == 1
    assert bidding(Position(), 2, 0, 4, 5) == 0
    position = Position()
    assert bidding(position, 2, 1, 4, 5, 7, 8, 6, 6) == 0
    assert (position.points(0), position.points(1)) == ([1], [2])


@pytest.mark.parametrize(("lead", "chance"), LEADS)
def test_the_exact_chance_of_the_initiative(lead, chance):
    position = Position()
    throws = [(red, blue) for red, blue in itertools.product(range(1, 11), repeat=2) if red + lead != blue]
    assert Fraction(sum(bidding(position, lead, 0, *throw) == 0 for throw in throws), len(throws)) == chance


@pytest.mark.parametrize(("lead", "chance"), LEADS)
def test_battles_win_the_initiative_at_that_rate(lead, chance):
    loaded = sim.load("fire-and-sword/firefight", set={"rules.turns": 1, "sides.red.order_points": 4})
    match = loaded.game_definition.prepare(sim.load(loaded, set={"sides.red.tactics.bid": lead}).spec)
    assert_rate(match.play(0, 0, 200_000).counters[0, 0], 200_000, float(chance))


def test_the_winner_chooses_who_orders_first_and_where_combat_begins():
    position = Position(more={"sides": {"blue": {"player": "random"}}})
    position.battle.initiative = 1
    assert {reactions.first_to_order(position.battle) for _ in range(40)} == {0, 1}
    assert {reactions.first_to_resolve(position.battle) for _ in range(40)} == {0, 1}
    position.battle.initiative = 0
    assert {reactions.first_to_order(position.battle) for _ in range(40)} == {1}


@pytest.mark.parametrize(("faces", "first"), [((9, 2), "red"), ((2, 9), "blue")])
def test_the_winner_moves_his_whole_army_first(faces, first):
    red, blue = ({f"{s}{x}": at("pikemen", x, y, order="move") for x in (30, 70)} for s, y in (("r", 5), ("b", 95)))
    position = Position(red, blue)
    bidding(position, 0, 0, *faces)
    for side in range(2):
        position.do(order_choice.give_orders, side, 0)
    position.battle.core.logged = 0
    position.do(turn.resolve_turn)
    sides = [position.tables.log[index].side for index in range(position.battle.core.logged)]
    assert sides == ([0, 0, 1, 1] if first == "red" else [1, 1, 0, 0])


@pytest.mark.parametrize(("source", "left", "to_bid"), [("new_pool", 1, 3), ("leftovers", 3, 1)])
def test_a_bid_is_paid_from_the_new_pool_or_from_leftovers(source, left, to_bid):
    position = Position(bid_from=source)
    bidding(position, 2, 0, 5, 1)
    assert position.points() == [left]
    position.battle.sides[0].officers[0].points = 1
    turn.reorganise(position.battle)
    assert initiative.highest_bid(position.battle, position.battle.sides[0]) == to_bid


def test_nobody_bids_more_than_he_has():
    position = Position(more={"sides": {"red": {"order_points": 2, "tactics": {"bid": 5}}}})
    position.battle.stage = Stage.FIRST_BID
    position.do(turn.play, 0)
    assert position.battle.sides[0].bid == 2


@pytest.mark.parametrize(("gap", "cost"), [(0, 1), (20, 1), (20.1, 2), (40, 2), (40.1, 3), (61, 4)])
def test_an_order_costs_a_point_for_each_20_cm(gap, cost):
    position = led(gap)
    assert position.order(position.foot, "move")
    assert (position.foot.order, position.points()) == (Order.MOVE, [4 - cost])


@pytest.mark.parametrize(("x", "cost"), [(69.9, 1), (70.3, 2)])
def test_command_is_measured_from_corner_to_corner(x, cost):
    """They are 14 cm apart up the table, so the limit is 14.28 cm across it."""
    position = Position({"chief": at("commander", 49.8, 2), "foot": at("pikemen", x, 22)})
    assert order_points.order_cost(position.battle, 0, position.foot) == cost


def test_an_order_that_cannot_be_paid_is_not_given():
    position = led(81)
    assert not position.order(position.foot, "move")
    assert (position.foot.order, position.points()) == (Order.NONE, [4])


def division(colonel_x=10):
    return Position(
        {
            "general": at("general", 2, 2),
            "colonel": at("colonel", colonel_x, 2),
            "his": at("pikemen", 10, 12),
            "distant": at("pikemen", 4, 35),
            "guard": at("pikemen", 20, 12, commander="general"),
        }
    )


def test_a_general_pays_one_more_for_a_colonels_unit_and_a_colonel_has_only_his_own():
    position = division()
    units = position.his, position.distant, position.guard
    assert [order_points.order_cost(position.battle, 0, unit) for unit in units] == [2, 3, 1]
    assert [position.order(unit, "move", officer=1) for unit in reversed(units)] == [False, True, True]
    assert position.points() == [4, 0]


@pytest.mark.parametrize(("x", "after"), [(26, [2, 5]), (27, [1, 5]), (47, [0, 5]), (67, [4, 3])])
def test_a_general_hands_points_to_a_colonel(x, after):
    position = division(x)
    general, colonel = position.battle.sides[0].officers[:2]
    assert not position.do(order_points.hand_over, colonel, general, 1)
    position.do(order_points.hand_over, general, colonel, 2)
    assert position.points() == after


@pytest.mark.parametrize("state", ["disorganised", "fleeing"])
@pytest.mark.parametrize("die", [5, 6])
def test_a_rally_costs_a_point_and_needs_a_morale_test(state, die):
    position = led(20, state=state)
    with dice(die):
        position.do(morale.rally, position.foot)
    assert (position.foot.morale_state, position.points()) == (
        MoraleState.GOOD_ORDER if die == 5 else MoraleState[state.upper()],
        [3],
    )
    assert position.order(position.foot, "move") == (die == 5 or state == "disorganised")


def test_there_is_no_rally_beyond_20_cm():
    position = led(20.1, state="fleeing")
    with dice():
        position.do(morale.rally, position.foot)
    assert position.points() == [4]


@pytest.mark.parametrize(("gap", "die", "holds", "left"), [(20, 8, True, 1), (20, 9, False, 1), (21, 6, False, 4)])
def test_up_to_three_points_boost_a_test_within_20_cm(gap, die, holds, left):
    position = led(gap, more=BOOSTS)
    with dice(die):
        assert position.do(morale.take_morale_test, position.foot, 0) == holds
    assert position.points() == [left]


def firing_line(**rules):
    blue = {"near": at("pikemen", 40, 30), "far": at("pikemen", 60, 32)}
    return Position({"shot": at("musketeers", 50, 10, order="defence")}, blue, **rules)


@pytest.mark.parametrize(("is_allowed", "saves", "left"), [(True, [1], 1), (False, [], 3)])
def test_a_boost_to_shooting_is_for_one_die(is_allowed, saves, left):
    position = firing_line(boost_shots=is_allowed)
    with mock.patch.object(reactions, "shot_boost", return_value=2), dice(5, 5, 5, 5, 5, 5, *saves):
        position.fire(Step.STANDING_FIRE)
    assert (position.counted("hits"), position.points()) == (len(saves), [left])


@pytest.mark.parametrize(("choice", "wounds", "left"), [("near", (11, 12), 3), ("far", (12, 11), 2)])
def test_another_target_than_the_nearest_costs_a_point(choice, wounds, left):
    position = firing_line()
    aim = arcs_and_targets.aim_at(position.battle, position.shot, getattr(position, choice), 40.0)
    with mock.patch.object(reactions, "choose_target", return_value=aim), dice(1, 9, 9, 9, 9, 9, 9):
        position.fire(Step.STANDING_FIRE)
    assert ((position.near.wounds, position.far.wounds), position.points()) == (wounds, [left])


def test_putting_a_shot_off_costs_a_point():
    position = firing_line()
    with mock.patch.object(reactions, "would_wait", return_value=True), dice():
        position.fire(Step.STANDING_FIRE)
    with dice(*[9] * 6):
        position.fire(Step.MOVING_FIRE)
    assert (position.points(), position.counted("shots_put_off"), position.events("fire")[0]["needed"]) == ([2], 1, 3)


def test_with_no_point_a_shot_cannot_be_put_off():
    position = firing_line(more={"sides": {"red": {"order_points": 0}}})
    with mock.patch.object(reactions, "would_wait", return_value=True), dice(*[9] * 6):
        position.fire(Step.STANDING_FIRE)
    assert position.counted("standing_volleys") == 1


@pytest.mark.parametrize("lasts", [True, False])
@pytest.mark.parametrize("order", ["charge", "move", "defence"])
def test_reorganisation_removes_charges_and_resets_the_points(order, lasts):
    position = Position(orders_last=lasts)
    position.order(position.red, order)
    turn.reorganise(position.battle)
    assert position.red.order == (Order[order.upper()] if lasts and order != "charge" else Order.NONE)
    assert position.points() == [3]
