"""No choice in a whole turn depends on the enemy's hand, the deck or the dice to come.

The conformance suite stops at a turn's first roll. Here the rolls are handed in, so the later choices are held too:
targets, retreats, taking ground and overruns.
"""

import random
from unittest import mock

import pytest

import sim
from sim.dice.rolls import FACE_BITS
from sim.dice.streams import derive
from sim.engine.scenario import PLAYERS
from sim.engine.state import BATTLE, Event
from sim.games.memoir44 import GAME, turn
from sim.games.memoir44.ai import reactions
from sim.games.memoir44.ai.search_hooks import redeal
from sim.games.memoir44.enums import DIE, EventKind
from sim.games.memoir44.rules import combat, deck, tactic_cards
from sim.games.memoir44.rules.cards import Card
from sim.jit import as_numpy, new


def slip_in(battle, side, card):
    """Give a side a card from the deck, if it is there, in place of one of its own."""
    hand = battle.sides[side].hand
    if battle.deck[card]:
        for moved, change in ((deck.nth_card(hand, 0), -1), (card, 1)):
            hand[moved] += change
            battle.deck[moved] -= change


def whole_turn(match, snapshot, who, deal):
    """The log up to the draw. Each deal has its own enemy hand and dice to come, and deal 1 has the Ambush."""
    states, tables, faces = match.states(), match.tables(log=new(Event, 500)), random.Random(0)
    as_numpy(states)[BATTLE] = snapshot
    battle = states[BATTLE]
    core = battle.core
    core.dice, core.logged = derive(core.dice, deal), 0
    core.players[core.side], core.players[1 - core.side] = PLAYERS.index(who), PLAYERS.index("heuristic")
    redeal(battle, tables, core.side)
    if deal == 1:
        slip_in(battle, 1 - core.side, int(Card.AMBUSH))

    def roll_dice(_, dice):
        return sum(1 << FACE_BITS * face for face in faces.choices(DIE, k=dice))

    with (
        mock.patch.multiple(turn, roll_dice=roll_dice, draw_cards=lambda *_: None),
        mock.patch.object(combat, "roll_dice", roll_dice),
        mock.patch.object(tactic_cards, "roll_dice", roll_dice),
        mock.patch.object(reactions, "plays_ambush", return_value=False),
    ):
        turn.play(battle, tables, 0)
    return [(tables.log[at].kind, as_numpy(tables.log)[at].tobytes()) for at in range(core.logged)]


@pytest.mark.parametrize("who", ["heuristic", "random"])
def test_a_whole_turn_is_played_alike_whatever_is_hidden(who):
    match, kinds = GAME.prepare(sim.load("memoir44/counterattack").spec), set()
    for snapshot in (snapshot for trial in range(2) for snapshot in match.replay(0, trial).snapshots[:-1]):
        one, other = (whole_turn(match, snapshot, who, deal) for deal in range(2))
        assert one == other
        kinds.update(kind for kind, _ in one)
    assert {EventKind.MOVE, EventKind.ATTACK} <= kinds
    assert who == "random" or {EventKind.RETREAT, EventKind.TAKE_GROUND} <= kinds
