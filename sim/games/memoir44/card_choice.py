"""Which card to play: the heuristic player's ranking of the hand, and the choice that an option stands for."""

from sim.engine.bits import pop_lowest
from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import Tables
from sim.games.memoir44.card_play import SAVING, worth_of_card
from sim.games.memoir44.cards import KINDS, Card
from sim.games.memoir44.danger import imagine
from sim.games.memoir44.deck import nth_card
from sim.games.memoir44.hexes import ANYWHERE, LEFT
from sim.games.memoir44.orders import card_repeated, has_spotter, is_recon, recon_section
from sim.games.memoir44.state import Battle, Choice, Mood
from sim.jit import kernel

MOODS = len(Mood)


@kernel
def _consider(battle: Battle, card: int, section: int, calls_air_power: bool, gain: float) -> None:
    """Put a way to play a card in its place among the choices."""
    thoughts = battle.thoughts
    worth = gain - battle.sides[battle.core.side].tactics.thrift * SAVING[card]
    at = thoughts.choice_count
    while at and thoughts.choices[at - 1].worth < worth:
        thoughts.choices[at] = thoughts.choices[at - 1]
        at -= 1
    choice = thoughts.choices[at]
    choice.card, choice.section, choice.calls_air_power, choice.worth = card, section, calls_air_power, worth
    thoughts.choice_count += 1


@kernel
def weigh_cards(battle: Battle, tables: Tables) -> None:
    side, held = battle.core.side, 0
    for card in range(KINDS):
        held |= int(battle.sides[side].hand[card] > 0) << card
    while held:
        card, held = pop_lowest(held)
        effect = card_repeated(battle, side, card)
        for way in range(3 if card == Card.INFANTRY_ASSAULT else 1):
            section = battle.sides[1 - side].last_section if card == Card.COUNTER_ATTACK else LEFT << way
            gain = worth_of_card(battle, tables, side, effect, section if effect == Card.INFANTRY_ASSAULT else ANYWHERE)
            _consider(battle, card, section, False, gain)
        if is_recon(effect) and has_spotter(battle, side):
            gain = worth_of_card(battle, tables, side, Card.AIR_POWER.value, recon_section(battle, side, effect))
            if gain:
                _consider(battle, card, ANYWHERE, True, gain)


@kernel
def choose_card(battle: Battle, tables: Tables, option: int) -> Choice:
    core, thoughts, ours = battle.core, battle.thoughts, battle.sides[battle.core.side]
    if plays_at_random(core, core.side):
        choice = thoughts.choices[0]
        choice.card, choice.section = nth_card(ours.hand, pick_any(core, ours.cards)), LEFT << pick_any(core, 3)
        may_call = is_recon(card_repeated(battle, core.side, choice.card)) and has_spotter(battle, core.side)
        choice.calls_air_power = may_call and pick_any(core, 2) == 0
        return choice
    if thoughts.choice_count == 0:
        weigh_cards(battle, tables)
    thoughts.mood = option % MOODS
    imagine(battle, 1)
    return thoughts.choices[option // MOODS]
