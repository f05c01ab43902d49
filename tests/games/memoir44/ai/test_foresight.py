"""Positions that the first release's player got wrong. Each test shows that it does, and that the default does not."""

import itertools

import pytest

import sim
from sim.games.memoir44 import GAME
from sim.games.memoir44.enums import Arm
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hexes import DISTANCES
from tests.games.memoir44.ai.test_heuristic import turn_with
from tests.games.memoir44.board import Board, cell, each
from tests.games.memoir44.files import BRIDGE
from tests.support import SIGMAS

each_player = pytest.mark.parametrize(("weights", "sees_it"), [("v1", False), ("v2", True)])

# The unit beside the bridge is infantry on the Axis's right. A card for an arm that the Axis lacks can order it too.
CARDS_THAT_BLOCK = [
    *(Card.RECON_RIGHT, Card.PROBE_RIGHT, Card.ATTACK_RIGHT, Card.ASSAULT_RIGHT, Card.RECON_IN_FORCE),
    *(Card.PINCER_MOVE, Card.GENERAL_ADVANCE, Card.DIRECT_FROM_HQ, Card.MOVE_OUT, Card.INFANTRY_ASSAULT),
    *(Card.BEHIND_ENEMY_LINES, Card.ARMOR_ASSAULT, Card.ARTILLERY_BOMBARD),
]


def position(weights, allies, axis, face="country", objectives=None, axis_medals=5, **terrain):
    sides = {"allies": {"weights": weights}, "axis": {"medals": axis_medals}}
    return Board(allies, axis, face, {"sides": sides, "objectives": objectives or {}}, **terrain)


@each_player
def test_it_blocks_the_bridge_that_would_lose_the_battle(weights, sees_it):
    spec = sim.load(BRIDGE, set={"sides.axis.weights": weights}).spec
    match = GAME.prepare(spec)
    turns = (match.replay(0, trial).snapshots[:2] for trial in range(200))
    blocked = [
        after.hexes[cell("2,6")].unit >= 0
        for before, after in turns
        if any(before.sides[1].hand[card] for card in CARDS_THAT_BLOCK)
    ]
    assert len(blocked) > 150
    assert (sum(blocked) >= 0.9 * len(blocked)) == sees_it


@each_player
def test_it_attacks_the_unit_that_could_win_by_moving(weights, sees_it):
    goal = {"town": {"side": "axis", "hexes": each("4,18")}}
    board = position(weights, "7,11:artillery", "4,14 4,8::2", objectives=goal, axis_medals=1)
    assert ("axis 4,14" in turn_with(board, Card.PROBE_CENTRE).told("attack")[0].text) == sees_it


@each_player
def test_it_does_not_walk_into_the_open_for_one_die(weights, sees_it):
    board = turn_with(position(weights, "6,12", "2,10 2,12 2,14"), Card.PROBE_CENTRE)
    assert (not board.told("attack")) == sees_it


def lone_tank_moves(weights):
    """How often an Allied tank moves within range of two enemies, with no friend near, early in the landing."""
    match, count = GAME.prepare(sim.load("memoir44/landing", set={"sides.allies.weights": weights}).spec), 0
    for trial in range(250):
        for before, after in itertools.pairwise(match.replay(0, trial).snapshots[:9]):
            units = after.units[: after.settings.unit_count]
            is_ours, is_alive = units["side"] == 0, units["figures"] > 0
            has_moved = units["hex"] != before.units["hex"][: len(units)]
            for tank in units["hex"][is_ours & is_alive & has_moved & (units["arm"] == Arm.ARMOR)]:
                gaps = DISTANCES[tank, units["hex"]]
                count += (gaps[is_ours & is_alive] <= 2).sum() == 1 and (gaps[~is_ours & is_alive] <= 3).sum() >= 2
    return count


def test_it_sends_fewer_tanks_up_a_beach_alone():
    before, now = lone_tank_moves("v1"), lone_tank_moves("v2")
    assert before - now > SIGMAS / 2 * (before + now) ** 0.5


@each_player
def test_it_leaves_a_friend_room_to_retreat(weights, sees_it):
    board = position(weights, "4,12 6,10", "3,13", town="4,12", hill="5,11", river="5,13")
    turn_with(board, Card.PROBE_CENTRE)
    assert (board.retreats("4,12", 1)[1] == 0) == sees_it


@each_player
def test_it_advances_on_the_flank_for_which_it_holds_more_cards(weights, sees_it):
    def flank(*kept):
        board = turn_with(position(weights, "8,2 8,22", "0,2 0,22"), Card.PROBE_LEFT, Card.PROBE_RIGHT, *kept)
        return board.told("card")[0].facts["card"]

    flanks = flank(Card.ATTACK_LEFT, Card.ASSAULT_LEFT), flank(Card.ATTACK_RIGHT, Card.ASSAULT_RIGHT)
    assert (flanks == ("probe_left", "probe_right")) == sees_it


@each_player
def test_a_large_army_spares_a_unit_to_guard_an_objective_in_its_rear(weights, sees_it):
    def guards(others):
        goal = {"town": {"side": "axis", "hexes": each("8,22")}}
        board = position(weights, f"7,19 {others}", "0,20:armor 0,22:armor", objectives=goal, axis_medals=2)
        return turn_with(board, Card.RECON_RIGHT).stands("7,19")[0] == "8,22"

    assert not guards("8,0")
    assert guards("8,0 8,2 8,4 8,6 7,1 7,3 7,5 6,0 6,2 6,4 6,6 5,1 5,3 5,5") == sees_it


@each_player
def test_a_last_figure_keeps_going_back_once_it_is_out_of_range(weights, sees_it):
    board = turn_with(position(weights, "5,11::1", "0,12"), Card.RECON_CENTRE)
    assert (DISTANCES[cell(board.stands("5,11")[0]), cell("0,12")] > 5) == sees_it
