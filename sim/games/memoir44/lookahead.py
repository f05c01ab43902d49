"""What search needs: the cards that it tries, a guess at the enemy's hand, and how a battle stands.

Values are in medals, roughly. The weights are rounded from a logistic regression of the winner on positions from the
heuristic player's battles.
"""

import math

from sim.engine.state import Tables
from sim.games.memoir44.card_choice import MOODS, weigh_cards
from sim.games.memoir44.card_play import SAVING
from sim.games.memoir44.cards import KINDS
from sim.games.memoir44.danger import fear_of, map_danger, safety, sandbags_worth
from sim.games.memoir44.deck import deal
from sim.games.memoir44.hexes import FARTHEST
from sim.games.memoir44.lore import MEDAL
from sim.games.memoir44.luck import damage
from sim.games.memoir44.rolls import Purpose, key_for
from sim.games.memoir44.state import Battle, Unit, distance, hex_at, in_line
from sim.jit import inline, kernel

_CARDS_TRIED = 4
_PRECARIOUS = 0.5  # taken off an objective's medal
_CARDS = 0.85  # what the worth of saving them counts for
_LAGGING = 0.015  # for each hex that a whole unit has still to go
_WITHDRAWN = 0.09  # the share of a unit's losses that is made good by each hex between it and the enemy,
_OUT_OF_HARM = 5  # up to so many
_STEEPNESS = 2.5


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    """The best few cards, each in every mood."""
    weigh_cards(battle, tables)
    return MOODS * min(battle.thoughts.choice_count, _CARDS_TRIED)


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """The enemy's hand could be any of the cards that a side has not seen."""
    theirs = battle.sides[1 - side]
    cards, theirs.cards = theirs.cards, 0
    battle.deck_cards += cards
    for card in range(KINDS):
        battle.deck[card] += theirs.hand[card]
        theirs.hand[card] = 0
    for place in range(cards):
        deal(battle, 1 - side, key_for(battle, Purpose.GUESS, side, place))


@inline
def _unit_worth(battle: Battle, tables: Tables, unit: Unit) -> float:
    gap, strength, fear = FARTHEST, unit.figures / unit.full_figures, fear_of(battle, tables, unit)
    for place in range(battle.sides[1 - unit.side].standing):
        gap = min(gap, distance(unit.hex, in_line(battle, 1 - unit.side, place).hex))
    dug_in = sandbags_worth(battle, unit.side, unit.hex, fear) * hex_at(battle, unit.hex).sandbags
    worth = (safety(battle, unit.side, unit.hex, fear) + dug_in // 2) / MEDAL - damage(unit, unit.figures)
    worth += _WITHDRAWN * min(gap, _OUT_OF_HARM) * (1 - strength) * unit.medals
    return worth - _LAGGING * max(gap - unit.best_range, 0) * strength * strength


@kernel
def _prospects(battle: Battle, tables: Tables, side: int) -> float:
    ours = battle.sides[side]
    worth = ours.medals - ours.medals_needed - ours.luck - _PRECARIOUS * ours.objective_medals
    for place in range(ours.standing):
        worth += _unit_worth(battle, tables, in_line(battle, side, place))
    for card in range(KINDS):
        worth += _CARDS * ours.hand[card] * SAVING[card]
    return worth


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """A lead counts for more as the end nears."""
    ours, theirs = battle.sides[side], battle.sides[1 - side]
    map_danger(battle, tables)
    left = ours.medals_needed - ours.medals + theirs.medals_needed - theirs.medals
    lead = _prospects(battle, tables, side) - _prospects(battle, tables, 1 - side)
    return 1 / (1 + math.exp(-_STEEPNESS * lead / math.sqrt(left)))
