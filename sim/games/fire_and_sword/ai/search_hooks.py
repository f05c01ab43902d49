"""What search needs: the options worth trying, a guess at what is hidden, and the worth of a position."""

from sim.dice.streams import derive, pick
from sim.engine.state import Tables
from sim.games.fire_and_sword.ai import order_choice
from sim.games.fire_and_sword.ai.reactions import turns_left
from sim.games.fire_and_sword.enums import Spirit
from sim.games.fire_and_sword.rules.command import highest_bid
from sim.games.fire_and_sword.rules.victory import held_points
from sim.games.fire_and_sword.state import Battle, Stage, side_at, unit_at
from sim.jit import kernel

_BIDS = 3  # search tries so many, and guesses the enemy's among them
_MOST_UNITS_TRIED = 10
_GUESS = -3  # the label of search's guess, which is no roll's
_DISORDER, _FLIGHT = 0.15, 0.7  # how much of a unit in such a state is as good as lost
_CLEAR_LEAD = 2.0  # in victory points: one that is worth 0.75
_THRIFT = 0.01  # what an order point in hand is worth


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    ours = side_at(battle, battle.core.side)
    if battle.stage <= Stage.SECOND_BID:
        return min(highest_bid(battle, ours) + 1, _BIDS)
    free = 0
    for number in range(ours.first, ours.end):
        free += order_choice.is_free_to_act(unit_at(battle, number))
    return order_choice.SCHEMES + order_choice.CHANGES * min(free, _MOST_UNITS_TRIED)


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """The enemy's bid is guessed by chance, and his orders are taken to be what the heuristic player would give."""
    theirs = battle.sides[1 - side]
    if battle.stage <= Stage.SECOND_BID:
        theirs.bid = pick(derive(battle.core.dice, _GUESS), min(highest_bid(battle, theirs) + 1, _BIDS))
        theirs.is_bid_guessed = True
    elif battle.stage == Stage.SECOND_ORDERS and side == battle.core.side:
        for number in range(theirs.first, theirs.end):
            unit_at(battle, number).order = unit_at(battle, number).last_order
        for place in range(theirs.officer_count):
            theirs.officers[place].points = theirs.officers[place].points_shown
        order_choice.give_orders(battle, tables, 1 - side, 0)


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """The lead in victory points, with wounds and disorder counted in. Objectives weigh more as the end nears."""
    first, second = held_points(battle)
    lead = (first - second) * (1 - 2 * side) / (1 + turns_left(battle) / 2)
    for number in range(battle.rules.unit_count):
        unit = unit_at(battle, number)
        shaken = _FLIGHT if unit.spirit == Spirit.FLEEING else _DISORDER * (unit.spirit == Spirit.DISORGANISED)
        left = unit.is_present * (1 - shaken) * unit.share * unit.wounds / unit.wounds_each
        lead += (battle.rules.loss_points + 1) * (left if unit.side == side else -left)
    lead += _THRIFT * side_at(battle, side).officers[0].points
    return 0.5 + 0.5 * lead / (abs(lead) + _CLEAR_LEAD)
