"""The heuristic player does what a sensible person would, and each of its tactics matters."""

import pytest

import sim
from sim.games.memoir44 import GAME, turn
from sim.games.memoir44.ai.control_variate import record_luck
from sim.games.memoir44.ai.search_hooks import redeal, shortlist
from sim.games.memoir44.rules import hexes
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.scenario.schema import Tactics
from tests.games.memoir44.board import Board, at, each
from tests.support import SIGMAS


def turn_with(board, *cards):
    turn.play(board.give(0, *cards).battle, board.tables, 0)
    return board


def test_it_plays_the_card_that_orders_its_units():
    board = turn_with(Board("5,21 5,23", "4,22"), Card.ASSAULT_LEFT, Card.PROBE_RIGHT, Card.ATTACK_CENTRE)
    assert board.told("card")[0].facts["card"] == "probe_right"


def test_it_saves_the_better_card_when_a_lesser_does_as_well():
    board = turn_with(Board("5,11", "4,12"), Card.DIRECT_FROM_HQ, Card.PROBE_CENTRE)
    assert board.told("card")[0].facts["card"] == "probe_centre"


def test_it_keeps_a_firefight_while_its_units_are_at_sea():
    board = turn_with(Board("7,9 7,11 7,13", "5,11", "beach"), Card.FIREFIGHT, Card.RECON_CENTRE)
    assert board.told("card")[0].facts["card"] == "recon_centre"


def test_it_finishes_off_the_weak():
    assert "axis 4,10" in turn_with(Board("5,11", "4,10::1 4,12"), Card.PROBE_CENTRE).told("attack")[0].text


def test_it_takes_cover_when_it_cannot_fight():
    board = turn_with(Board("7,11", "1,11:armor 1,13:armor", forest="6,12"), Card.PROBE_CENTRE)
    assert board.stands("7,11")[0] == "6,12"


def test_it_pulls_back_a_last_figure():
    board = turn_with(Board("5,11::1 8,0", "2,10 2,12 2,14"), Card.PROBE_CENTRE)
    assert hexes.distance(at(board.stands("5,11")[0]), (2, 12)) > 3


def test_it_takes_the_objective_that_wins():
    more = {"objectives": {"goal": {"side": "allies", "hexes": each("5,7")}}, "sides": {"allies": {"medals": 1}}}
    assert turn_with(Board("5,11", "4,12", more=more), Card.PROBE_CENTRE).medals == (1, 0)


def test_it_gets_off_the_beach():
    board = turn_with(Board("7,11", "0,12", "beach"), Card.PROBE_CENTRE)
    assert turn_with(board.skip(), Card.PROBE_CENTRE).stands("7,11")[0][0] in "34"


def played(trials, settings):
    return GAME.prepare(sim.load("memoir44", set=settings).spec).play(4, 0, trials)


@pytest.mark.parametrize("tactic", [name for name in Tactics.model_fields if name != "deployment"])
def test_every_tactic_has_an_effect(tactic):
    assert (played(20, {f"sides.allies.tactics.{tactic}": 3}).flat != played(20, {}).flat).any()


@pytest.mark.parametrize("side", ["allies", "axis"])
def test_it_beats_random_play(side):
    assert played(200, {f"sides.{side}.player": "random"}).outcomes[int(side == "allies")] >= 190


def test_caution_pays():
    reckless, usual = (played(2000, {"sides.allies.tactics.caution": value}).outcomes[0] for value in (0, 1))
    assert usual - reckless > SIGMAS / 2 * (2 * 2000 / 4) ** 0.5


@pytest.mark.parametrize("figures", [1, 2, 4])
def test_the_luck_that_search_discounts_is_nothing_on_average(figures):
    board = Board(axis=f"4,12::{figures}")
    for hits, ways in enumerate((8, 12, 6, 1)):  # of 27, for three dice that hit one time in three
        for _ in range(ways):
            record_luck(board.battle, board.unit("4,12"), 3, 1 / 3, min(hits, figures))
        assert (board.battle.sides[0].luck < -1e-9) == (hits < 3)
    assert board.battle.sides[0].luck == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("weights", "effort", "options"), [("v2", 1, 24), ("v2", 0.2, 10), ("v2", 0.01, 3), ("v1", 0.01, 18)]
)
def test_search_tries_fewer_options_with_little_effort(weights, effort, options):
    side = {"player": "search", "effort": effort, "weights": weights}
    board = Board("5,11", "4,12", more={"sides": {"allies": side}})
    board.give(0, Card.PROBE_LEFT, Card.PROBE_CENTRE, Card.PROBE_RIGHT)
    assert shortlist(board.battle, board.tables) == options


@pytest.mark.parametrize("card", list(Card)[: Card.ANY_ONE_UNIT], ids=lambda card: card.name)
def test_the_start_of_a_turn_that_rollouts_share_reads_no_dice_and_no_secret(card):
    def told(begins_early):
        board = Board("5,11::2 6,12:armor 7,3:artillery 6,20", "4,12 3,5 3,21").give(0, card).give(1, Card.AMBUSH)
        if begins_early:
            turn.begin_turn(board.battle, board.tables, 0)
        board.battle.core.dice = 12345
        redeal(board.battle, board.tables, 0)
        turn.play(board.battle, board.tables, 0)
        return board.tables.log.tobytes()

    assert told(True) == told(False)
