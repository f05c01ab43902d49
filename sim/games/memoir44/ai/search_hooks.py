"""What search needs: the options that it tries, a guess at the enemy's hand, and the value of a position."""

import math

from sim.engine.state import Tables
from sim.games.memoir44.ai.card_choice import rank_cards
from sim.games.memoir44.ai.control_variate import damage
from sim.games.memoir44.ai.heuristic import STYLES
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.ai.threat_map import safety, sandbags_value, threat_cost, update_threat_maps
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.rules.cards import CARD_KINDS
from sim.games.memoir44.rules.deck import deal
from sim.games.memoir44.rules.hexes import FARTHEST
from sim.games.memoir44.rules.rolls import Purpose, roll_key
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at, nth_unit
from sim.jit import inline, kernel


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    """The options to try: the best few cards, each in every style."""
    side = battle.ai.searching_side = battle.core.side
    rank_cards(battle, tables)
    return STYLES * min(battle.ai.candidate_count, int(battle.weights[side].search_cards))


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Determinization: the enemy's hand could be any of the cards that a side has not seen."""
    theirs = battle.sides[1 - side]
    cards, theirs.cards = theirs.cards, 0
    battle.deck_cards += cards
    for card in range(CARD_KINDS):
        battle.deck[card] += theirs.hand[card]
        theirs.hand[card] = 0
    for place in range(cards):
        deal(battle, 1 - side, roll_key(battle, Purpose.REDEAL, side, place))


@inline
def _unit_value(battle: Battle, tables: Tables, unit: Unit, weights: Weights) -> float:
    gap, strength, cost = FARTHEST, unit.figures / unit.full_figures, threat_cost(battle, tables, unit)
    for place in range(battle.sides[1 - unit.side].units_left):
        gap = min(gap, cell_distance(unit.hex, nth_unit(battle, 1 - unit.side, place).hex))
    dug_in = sandbags_value(battle, unit.side, unit.hex, cost) * hex_at(battle, unit.hex).sandbags
    total = (safety(battle, unit.side, unit.hex, cost) + int(weights.value_sandbags * dug_in)) / MEDAL
    total -= damage(unit, unit.figures, weights)
    total += weights.value_withdrawn * min(gap, weights.value_safe_range) * (1 - strength) * unit.medals
    return total - weights.value_lagging * max(gap - unit.best_range, 0) * strength * strength


@kernel
def _side_value(battle: Battle, tables: Tables, side: int, judge: int) -> float:
    """In medals, by the weights of `judge`. The threat to a unit is the one that its own side has mapped."""
    ours, weights = battle.sides[side], battle.weights[judge]
    total = ours.medals - ours.medals_needed - ours.luck - weights.value_objective_risk * ours.objective_medals
    for place in range(ours.units_left):
        total += _unit_value(battle, tables, nth_unit(battle, side, place), weights)
    for card in range(CARD_KINDS):
        total += weights.value_cards * ours.hand[card] * battle.weight_tables[judge].keep[card]
    return total


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """A side's chance of winning. A lead counts for more as the end nears."""
    ours, theirs = battle.sides[side], battle.sides[1 - side]
    update_threat_maps(battle, tables)
    left = ours.medals_needed - ours.medals + theirs.medals_needed - theirs.medals
    lead = _side_value(battle, tables, side, side) - _side_value(battle, tables, 1 - side, side)
    return 1 / (1 + math.exp(-battle.weights[side].value_slope * lead / math.sqrt(left)))
