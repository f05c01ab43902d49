"""What search needs: the options to try, a guess at what is hidden, and the value of a position."""

from sim.dice.streams import derive, pick
from sim.engine.evaluation import win_probability
from sim.engine.state import Tables
from sim.games.fire_and_sword.ai import order_choice
from sim.games.fire_and_sword.ai.features import features
from sim.games.fire_and_sword.rules.initiative import highest_bid
from sim.games.fire_and_sword.state import Battle, Stage, side_at, unit_at
from sim.jit import kernel

_GUESS = -3  # derives the key of search's guess; no roll uses this number


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    ours, weights = side_at(battle, battle.core.side), battle.weights[battle.core.side]
    if battle.stage <= Stage.SECOND_BID:
        return min(highest_bid(battle, ours) + 1, int(weights.search_bids))
    free = 0
    for number in range(ours.first, ours.end):
        free += order_choice.is_free_to_act(unit_at(battle, number))
    return order_choice.ARMY_OPTIONS + order_choice.CHANGES * min(free, int(weights.search_units))


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Guess the enemy's bid at random, and take its orders to be those that the heuristic player would give."""
    theirs = battle.sides[1 - side]
    if battle.stage <= Stage.SECOND_BID:
        bids = min(highest_bid(battle, theirs) + 1, int(battle.weights[side].search_bids))
        theirs.bid = pick(derive(battle.core.dice, _GUESS), bids)
        theirs.is_bid_guessed = True
    elif battle.stage == Stage.SECOND_ORDERS and side == battle.core.side:
        for number in range(theirs.first, theirs.end):
            unit_at(battle, number).order = unit_at(battle, number).last_order
        for place in range(theirs.officer_count):
            theirs.officers[place].points = theirs.officers[place].points_shown
        order_choice.give_orders(battle, tables, 1 - side, 0)


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    return win_probability(features(battle, tables, side), battle.weights[side].coefficients)


@kernel
def search_budget(battle: Battle, side: int) -> tuple[int, int]:
    weights = battle.weights[side]
    return int(weights.search_rollouts), int(weights.search_horizon)
