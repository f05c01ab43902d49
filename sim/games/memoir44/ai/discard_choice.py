"""Which of the two cards that a Recon draws the heuristic player throws away: the one of less value."""

from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hexes import ANYWHERE
from sim.games.memoir44.rules.orders import activate_card, has_order_for, is_section_card, pools_for
from sim.games.memoir44.state import Battle, nth_unit
from sim.jit import kernel


@kernel
def _keep_value(battle: Battle, side: int, card: int) -> float:
    """A card has little value if it can order few of the units, as they stand."""
    command, weights, units = battle.command, battle.weights[side], 0
    activate_card(battle, side, card, ANYWHERE)
    for place in range(battle.sides[side].units_left):
        units += has_order_for(command, pools_for(battle, nth_unit(battle, side, place)))
    value = battle.weight_tables[side].keep[card] + weights.discard_base
    if is_section_card(card):
        return value * min(units, weights.discard_units) / weights.discard_units
    return weights.discard_one_unit if command.card == Card.ANY_ONE_UNIT else value


@kernel
def discards_second(battle: Battle, side: int, first: int, second: int) -> bool:
    return _keep_value(battle, side, first) >= _keep_value(battle, side, second)
