"""Which card to play: the heuristic's choice, the options that search tries, and how a position stands."""

import math

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import Tables
from sim.games.memoir44.appraisal import ground_worth, size_up
from sim.games.memoir44.card_play import SAVING, worth_of_card
from sim.games.memoir44.cards import KINDS, Card
from sim.games.memoir44.deck import nth_card
from sim.games.memoir44.hexes import ANYWHERE, LEFT
from sim.games.memoir44.orders import card_repeated, has_spotter, is_recon, recon_section
from sim.games.memoir44.state import Battle, Choice, Mood, in_line
from sim.jit import kernel

_CARDS_TRIED = 4
_MOODS = len(Mood)

# What each part of a position counts for, beside a medal.
_DAMAGE = 0.7
_GROUND = 0.7
_HAND = 1.0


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
    side = battle.core.side
    for card in range(KINDS):
        if not battle.sides[side].hand[card]:
            continue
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
def shortlist(battle: Battle, tables: Tables) -> int:
    """The best few cards, each in every mood."""
    weigh_cards(battle, tables)
    return _MOODS * min(battle.thoughts.choice_count, _CARDS_TRIED)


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
    thoughts.mood = option % _MOODS
    return thoughts.choices[option // _MOODS]


@kernel
def _prospects(battle: Battle, tables: Tables, side: int) -> float:
    """In medals: those won less those needed, less its damage, and with what its hand and its ground are worth."""
    ours = battle.sides[side]
    worth = float(ours.medals - ours.medals_needed)
    for place in range(ours.standing):
        unit = in_line(battle, side, place)
        size_up(battle, tables, unit, 0)
        worth += _GROUND * ground_worth(battle, tables, unit, unit.hex)
        worth -= _DAMAGE * unit.medals * (1 - unit.figures / unit.full_figures)
    for card in range(KINDS):
        worth += _HAND * ours.hand[card] * SAVING[card]
    return worth


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """A lead counts for more as the end nears."""
    ours, theirs = battle.sides[side], battle.sides[1 - side]
    left = ours.medals_needed - ours.medals + theirs.medals_needed - theirs.medals
    lead = _prospects(battle, tables, side) - _prospects(battle, tables, 1 - side)
    return 1 / (1 + math.exp(-1.6 * lead / math.sqrt(left)))
