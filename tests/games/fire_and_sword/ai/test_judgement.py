"""What the default player sees, in positions set up by hand. `v1`, which does not see it, is the control."""

import pytest

from sim.games.fire_and_sword import turn
from sim.games.fire_and_sword.ai import heuristic, order_choice
from sim.games.fire_and_sword.ai.charge_path import has_clear_run
from sim.games.fire_and_sword.ai.estimates import volley_wounds, volleys_wounds
from sim.games.fire_and_sword.enums import Order
from sim.games.fire_and_sword.rules import charges
from sim.games.fire_and_sword.rules.victory import is_on
from sim.simd import broadcast
from tests.games.fire_and_sword.position import Position, area, at

both_players = pytest.mark.parametrize("weights", ["v1", "v2"])


def position(weights, red, blue, areas=(), objectives=None, order_points=3, tactics=None, **rules):
    """Blue gets no orders, so it stands still."""
    ours = {"weights": weights, "order_points": order_points, "tactics": tactics or {}}
    sides = {"red": ours, "blue": {"weights": "v1", "order_points": 0}}
    return Position(red, blue, areas, {"sides": sides, "objectives": objectives or {}}, **rules)


def order_and_move(game, turns=1):
    for _ in range(turns):
        game.battle.sides[0].officers[0].points = game.battle.sides[0].officers[0].rating
        game.do(order_choice.give_orders, 0, 0)
        game.do(turn.movement_phase)


@both_players
def test_a_mortar_with_no_target_keeps_its_distance(weights):
    """The musketeers are in the dead zone behind a wood. Their long range is 20 cm."""
    red, blue = {"mortar": at("light_mortar", 50, 30)}, {"foot": at("musketeers", 50, 76)}
    game = position(weights, red, blue, [area("woods", 50, 67, 40, 8)])
    order_and_move(game, turns=4)
    gap = 72 - (game.where(game.mortar)[1] + 2)
    assert (gap > 20) == (weights == "v2")


@both_players
def test_a_last_base_with_no_order_withdraws_from_fire(weights):
    red, blue = {"last": at("dragoons", 50, 40, models_left=1)}, {"foot": at("musketeers", 50, 60)}
    game = position(weights, red, blue, order_points=0)
    order_and_move(game)
    assert game.where(game.last)[1] == pytest.approx(35 if weights == "v2" else 40)  # half of a move of 10


def test_a_last_base_keeps_its_objective_in_the_last_turn():
    red, blue = {"last": at("dragoons", 50, 40, models_left=1)}, {"foot": at("musketeers", 50, 60)}
    hill = {"hill": {"position": [50, 44], "radius": 3, "victory_points": 3}}
    game = position("v2", red, blue, objectives=hill, order_points=0, turns=1)
    order_and_move(game)
    assert game.where(game.last) == (50, 40)


@both_players
def test_standing_foot_bring_their_rear_rank_into_line(weights):
    game = position(weights, {"foot": at("dragoons", 50, 40)}, {"pikes": at("pikemen", 50, 66)})
    order_and_move(game)
    assert (game.foot.order, game.foot.frontage) == (Order.DEFENCE, 4 if weights == "v2" else 2)


@both_players
def test_no_charge_is_ordered_into_the_back_of_a_friend(weights):
    """The gun is straight ahead of the left file, so the horse may not wheel. The friend is ahead of the right one."""
    red = {"horse": at("pancerni", 50, 20), "friend": at("wagon", 55.5, 49)}
    red["friend"] |= {"order": "move"}
    game = position(weights, red, {"gun": at("light_gun", 44.5, 52)})
    game.do(order_choice.give_orders, 0, 0)
    assert (game.horse.order == Order.CHARGE) == (weights == "v1")


@both_players
def test_chargers_move_before_a_friend_can_cross_their_path(weights):
    red = {"foot": at("pikemen", 40, 35, facing=90, order="move"), "horse": at("winged_hussars", 52, 24)}
    hill = {"hill": {"position": [70, 35], "radius": 3}}
    game = position(weights, red, {"gun": at("light_gun", 52, 46)}, objectives=hill)
    order_and_move(game)
    assert game.counted("charges") == (weights == "v2")


@both_players
def test_an_objective_goes_to_the_unit_beside_it(weights):
    """The horse that is listed first is far from the mill, and has the hill in front of it."""
    red = {"far": at("cossack_horse", 40, 10), "near": at("pikemen", 85, 35), "other": at("pancerni", 50, 10)}
    hill, mill = {"position": [45, 50], "radius": 8, "victory_points": 2}, {"position": [85, 50], "radius": 5}
    game = position(weights, red, {"foot": at("pikemen", 10, 95)}, objectives={"hill": hill, "mill": mill})
    game.do(order_choice.give_orders, 0, 0)
    assert ([game.other.ai.objective, game.near.ai.objective] == [0, 1]) == (weights == "v2")


@both_players
def test_no_charge_is_ordered_that_its_wheel_would_take_into_another_enemy(weights):
    """A wheel to the left keeps the left corner on a line to the gun, so all of the unit passes to the right of that.

    The pikes are 10 cm from that line, and the hussars are 12 cm wide. They are clear of the line between the centres.
    """
    blue = {"gun": at("light_gun", 40, 55), "pikes": at("pikemen", 54.5, 48)}
    game = position(weights, {"horse": at("winged_hussars", 50, 20)}, blue)
    assert has_clear_run(game.battle, game.horse, game.gun) == (weights == "v1")
    game.order(game.horse, "charge")
    game.do(charges.begin_charge, game.horse, game.gun)
    game.do(charges.continue_charge, game.horse)
    assert game.horse.foe == game.pikes.number


@pytest.mark.parametrize(("blocks", "backs_away"), [(1, False), (2, True)])
def test_caracoling_horse_that_move_first_draw_back_from_charges_that_would_beat_them(blocks, backs_away):
    """Reiters deal 3.4 wounds a round to pikemen, and take 3.2 from each block that charges them."""
    blue = {f"pikes_{number}": at("pikemen", 45.5 + 9 * number, 54) for number in range(blocks)}
    game = position("v2", {"horse": at("reiters", 50, 40)}, blue, tactics={"caracole": "always"})
    order_and_move(game)
    gap = 50 - (game.where(game.horse)[1] + 6)
    assert gap > 10 if backs_away else gap <= 5


@both_players
@pytest.mark.parametrize("kind", ["musketeers", "pancerni"])
def test_a_unit_goes_round_a_pond_to_its_objective(weights, kind):
    hill = {"hill": {"position": [50, 70], "radius": 8}}
    game = position(weights, {"ours": at(kind, 50, 15)}, None, [area("water", 50, 40, 16, 8)], hill, turns=20)
    order_and_move(game, turns=12)
    assert is_on(game.ours, game.battle.objectives[0]) == (weights == "v2")


def bid(distance, weights="v2", **settings):
    red, blue = {"horse": at("pancerni", 50, 20)}, {"horse_2": at("pancerni", 50, 28 + distance)}
    return heuristic.choose_bid(position(weights, red, blue, **settings).battle, 0, 0)


def test_the_bid_follows_the_position():
    """Points that would be lost are bid, but only once the first to move can charge home."""
    assert [bid(distance, bid_from="leftovers") for distance in (15, 40)] == [3, 0]
    assert bid(15, "v1", bid_from="leftovers") == 0


def test_points_that_are_needed_are_not_bid():
    assert bid(15, order_points=1) == 0 < bid(15, order_points=20)


def test_a_bid_in_the_tactics_is_exact_as_far_as_the_points_go():
    assert [bid(15, bid_from="leftovers", tactics={"bid": fixed}) for fixed in (0, 2, 6)] == [0, 2, 3]


@pytest.mark.parametrize(("distance", "needed"), [(10, 4), (15, 3), (30, 2), (41, 0)])
def test_the_estimate_of_a_volley_follows_the_range_bands(distance, needed):
    """Musketeers countermarch with 12 dice, and reiters save on a 1."""
    game = Position({"foot": at("musketeers", 50, 20)}, {"horse": at("reiters", 50, 80)})
    estimates = (
        volley_wounds(game.foot, game.horse, distance),
        volleys_wounds(game.foot, game.horse, broadcast(distance))[0],
    )
    assert estimates == pytest.approx([12 * needed / 10 * 0.9] * 2)
