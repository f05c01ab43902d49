"""The decisions that the battle loop sees: a bid, and a side's rallies and orders."""

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import Tables
from sim.games.fire_and_sword.ai import order_choice, random_player
from sim.games.fire_and_sword.ai.reactions import by_chance
from sim.games.fire_and_sword.enums import Spirit
from sim.games.fire_and_sword.rules.command import highest_bid
from sim.games.fire_and_sword.rules.morale import may_rally, rally
from sim.games.fire_and_sword.state import Battle, side_at, unit_at
from sim.jit import inline, lowest_bit


@inline
def choose_bid(battle: Battle, side: int, option: int) -> int:
    """Search's other options are the lowest bids but the usual one."""
    ours = side_at(battle, side)
    if plays_at_random(battle.core, side):
        return pick_any(battle.core, highest_bid(battle, ours) + 1)
    if ours.is_bid_guessed:
        return ours.bid
    usual = ours.tactics.bid and min(ours.tactics.bid, highest_bid(battle, ours))
    return usual if option == 0 else option - (option <= usual)


@inline
def rally_and_order(battle: Battle, tables: Tables, side: int, option: int) -> None:
    """Fleeing units are rallied first. The enemy sees the rallies, but nothing after them."""
    ours, is_random = side_at(battle, side), plays_at_random(battle.core, side)
    shaken = fleeing = 0
    for place in range(ours.end - ours.first):
        unit = unit_at(battle, ours.first + place)
        unit.last_order = unit.order
        shaken |= int(may_rally(unit)) << place
        fleeing |= int(unit.spirit == Spirit.FLEEING) << place
    while shaken:
        place = lowest_bit(shaken & fleeing or shaken)
        shaken ^= 1 << place
        if not is_random or by_chance(battle):
            rally(battle, tables, unit_at(battle, ours.first + place))
    for place in range(ours.officer_count):
        ours.officers[place].points_shown = ours.officers[place].points
    if is_random:
        random_player.give_orders(battle, tables, side)
    else:
        order_choice.give_orders(battle, tables, side, option)
