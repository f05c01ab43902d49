"""The players among the expansions' pieces: they use them, and do not know what is hidden."""

import pytest

from sim.dice.streams import derive
from sim.engine.scenario import PLAYERS
from sim.engine.state import BATTLE, START, Event
from sim.games.memoir44 import GAME, turn
from sim.games.memoir44.ai import heuristic, move_choice, target_choice
from sim.games.memoir44.ai.card_choice import rank_cards
from sim.games.memoir44.ai.search_hooks import redeal
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.movement import find_moves
from sim.jit import as_numpy, new
from tests.games.memoir44.board import Board, each, name
from tests.games.memoir44.rules.test_invariants import expansions


def destination(board, where):
    find_moves(board.battle, board.unit(where))
    return name(move_choice.choose_move(board.battle, board.tables, board.unit(where)))


def mined(where, *strengths):
    return {"board": {"minefields": {"axis": each(where)}}, "rules": {"mines": list(strengths)}}


@pytest.mark.parametrize(("risky", "safe"), [("5,11", "5,13"), ("5,13", "5,11")])
def test_it_attacks_from_beside_mines_and_ice(risky, safe):
    assert destination(Board("6,12", "4,12:infantry:1", "country", mined(risky, 0, 4)), "6,12") == safe
    assert destination(Board("6,12", "4,12:infantry:1", frozen_river=risky), "6,12") == safe


def test_engineers_go_where_strong_mines_keep_others_out():
    belt = mined("5,9 5,11 5,13 5,15", 10)
    ends = [destination(Board(f"6,12:{kind}", "0,12", "country", belt), "6,12") for kind in ("engineers", "infantry")]
    assert [end[0] == "5" for end in ends] == [True, False]


@pytest.mark.parametrize(("kind", "is_deterred"), [("engineers", False), ("infantry", True)])
def test_sandbags_do_not_lower_the_worth_of_an_order_to_engineers(kind, is_deterred):
    gains, hand = [], {"sides": {"allies": {"hand": ["Probe Centre"]}}}
    for terrain in ({}, {"sandbags": "4,12"}):
        board = Board(f"5,13:{kind}", "4,12:infantry:1 0,0", "country", hand, **terrain)
        rank_cards(board.battle, board.tables)
        gains.append(board.unit("5,13").plan.attack_gain)
    assert (0 < gains[1] <= gains[0], gains[1] < gains[0]) == (True, is_deterred)


@pytest.mark.parametrize(("kind", "target"), [("anti_tank", "4,14"), ("infantry", "4,12")])
def test_an_anti_tank_gun_prefers_armor(kind, target):
    board = Board(f"5,13:{kind}", "4,12:infantry:3 4,14:armor:3")
    choice = target_choice.choose_target(board.battle, board.tables, board.unit("5,13"), False)
    assert choice == board.unit(target).number


def test_the_commissar_gets_a_card_that_orders_somebody_and_needs_him():
    hand = ["Probe Left", "Probe Right", "Attack Centre", "Recon Centre", "Ambush"]
    allies = {"commissar": True, "hand": hand, "commissar_card": "Probe Left"}
    board = Board("5,13 5,11", "4,12", "country", {"sides": {"allies": allies}})
    heuristic.survey_hand(board.battle, board.tables)
    turn.choose_ahead(board.battle, board.tables, 0, Card.NOTHING)
    assert board.battle.sides[0].commissar_card == Card.ATTACK_CENTRE


def test_a_guess_at_the_enemys_hand_does_not_keep_its_commissars_card():
    guesses = []
    for chosen in ("Barrage", "Dig-In"):
        axis = {"commissar": True, "hand": ["Barrage", "Dig-In"], "commissar_card": chosen}
        board = Board("8,0", "0,0", "country", {"sides": {"axis": axis}})
        redeal(board.battle, board.tables, 0)
        theirs = board.battle.sides[1]
        assert theirs.hand[theirs.commissar_card]
        guesses.append(theirs.commissar_card)
    assert guesses[0] == guesses[1]


def test_what_search_plays_once_for_all_its_rollouts_does_not_depend_on_the_dice():
    """Else it would see the real strength of the mines that it thinks of entering."""
    match = GAME.prepare(expansions())
    for snapshot in match.replay(0, 0).snapshots[:12]:
        ends = []
        for key in range(2):
            states = match.states()
            as_numpy(states)[BATTLE] = snapshot
            battle = states[BATTLE]
            battle.core.dice, battle.core.players[:] = derive(key, 0), PLAYERS.index("heuristic")
            turn.begin_turn(battle, match.tables(log=new(Event, 0)), 0)
            battle.core.dice = 0
            ends.append(as_numpy(states)[BATTLE].tobytes())
        assert ends[0] == ends[1]
    assert (match.states()[START].hexes["mines"] < 0).all()
