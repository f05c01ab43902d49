"""The deck, the hands and the discards."""

from sim.dice.streams import pick
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import Ending, EventKind
from sim.games.memoir44.rules.cards import CARD_KINDS
from sim.games.memoir44.rules.rolls import Purpose, roll_key
from sim.games.memoir44.rules.victory import win
from sim.games.memoir44.state import Battle
from sim.jit import Array, kernel


@kernel
def nth_card(pile: Array[int], place: int) -> int:
    """The card at this place of a pile, were it sorted. A pile holds the number of copies of each card."""
    card = 0
    while place >= pile[card]:
        place -= pile[card]
        card += 1
    return card


@kernel
def deal(battle: Battle, side: int, key: int) -> int:
    card = nth_card(battle.deck, pick(key, battle.deck_cards))
    battle.deck[card] -= 1
    battle.deck_cards -= 1
    battle.sides[side].hand[card] += 1
    battle.sides[side].cards += 1
    return card


@kernel
def draw(battle: Battle, tables: Tables, side: int) -> int:
    ours = battle.sides[side]
    card = deal(battle, side, roll_key(battle, Purpose.DRAW, side, ours.cards_drawn))
    ours.cards_drawn += 1
    note(battle.core, tables, EventKind.DRAW, side, NOBODY, NOBODY, (card, 0, 0, 0))
    if battle.deck_cards == 0:
        if battle.settings.empty_deck_winner == NOBODY:
            reshuffle(battle, tables)
        else:
            win(battle, battle.settings.empty_deck_winner, Ending.DECK_RAN_OUT)
    return card


@kernel
def discard(battle: Battle, side: int, card: int) -> None:
    battle.sides[side].hand[card] -= 1
    battle.sides[side].cards -= 1
    battle.discards[card] += 1


@kernel
def reshuffle(battle: Battle, tables: Tables) -> None:
    for card in range(CARD_KINDS):
        battle.deck[card] += battle.discards[card]
        battle.deck_cards += battle.discards[card]
        battle.discards[card] = 0
    note(battle.core, tables, EventKind.SHUFFLE, NOBODY, NOBODY, NOBODY, (0, 0, 0, 0))
