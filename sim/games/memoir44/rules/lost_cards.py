"""A hand that shrinks: when the enemy takes a headquarters, or for each unit lost under the Italian High Command."""

from sim.dice.streams import pick
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import EventKind
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.deck import discard, draw, nth_card
from sim.games.memoir44.rules.rolls import Purpose, roll_key
from sim.games.memoir44.rules.victory import is_over
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def lose_card(battle: Battle, tables: Tables, side: int) -> bool:
    """A card taken at random, which is not replaced. It is never the last one, nor the commissar's."""
    ours = battle.sides[side]
    if ours.cards < 2 or is_over(battle):
        return False
    kept = ours.commissar_card
    place = pick(roll_key(battle, Purpose.DRAW, side, ours.cards_drawn), ours.cards - (kept != Card.NOTHING))
    card = nth_card(ours.hand, place)
    if card >= kept:
        card = nth_card(ours.hand, place + 1)
    discard(battle, side, card)
    ours.cards_drawn += 1
    ours.full_hand -= 1
    note(battle.core, tables, EventKind.LOSE_CARD, side, NOBODY, NOBODY, (card, ours.full_hand, 0, 0))
    return True


@kernel
def enter_headquarters(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Its owner loses a card when the enemy enters, and draws one on coming back."""
    ground = hex_at(battle, unit.hex)
    if unit.side != ground.headquarters:
        ground.is_captured = ground.is_captured or lose_card(battle, tables, 1 - unit.side)
    elif ground.is_captured:
        ground.is_captured = False
        battle.sides[unit.side].full_hand += 1
        note(battle.core, tables, EventKind.REGAIN_CARD, unit.side, NOBODY, NOBODY, (unit.hex, 0, 0, 0))
        draw(battle, tables, unit.side)
