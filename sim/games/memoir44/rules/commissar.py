"""The Soviet commissar: a side chooses its card a turn ahead. Recon, Counter-Attack and Ambush need no such notice."""

from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import EventKind
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.orders import is_recon
from sim.games.memoir44.state import Battle, Side
from sim.jit import inline, kernel


@inline
def needs_no_notice(card: int) -> bool:
    return is_recon(card) or card == Card.COUNTER_ATTACK


@inline
def may_play(ours: Side, card: int) -> bool:
    """In its own turn. A side with no card under its commissar may play any."""
    return ours.commissar_card == Card.NOTHING or card == ours.commissar_card or needs_no_notice(card)


@inline
def holds_ambush(ours: Side) -> bool:
    return ours.hand[Card.AMBUSH.value] > 0 and ours.commissar_card != Card.AMBUSH


@kernel
def commit(battle: Battle, tables: Tables, side: int, card: int) -> None:
    """Put a card of the hand under the commissar, or NOTHING if the hand is empty."""
    battle.sides[side].commissar_card = card
    if card != Card.NOTHING:
        note(battle.core, tables, EventKind.COMMISSAR, side, NOBODY, NOBODY, (card, 0, 0, 0))
