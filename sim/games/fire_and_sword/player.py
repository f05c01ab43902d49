"""The decisions that the battle loop sees: a bid, and a side's rallies and orders."""

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import Tables
from sim.games.fire_and_sword import planning, whims
from sim.games.fire_and_sword.command import highest_bid
from sim.games.fire_and_sword.morale import may_rally, rally
from sim.games.fire_and_sword.reactions import by_chance
from sim.games.fire_and_sword.state import Battle, side_at, unit_at
from sim.games.fire_and_sword.terms import Spirit
from sim.jit import inline


@inline
def choose_bid(battle: Battle, side: int, option: int) -> int:
    """Search's other options are the lowest bids but the usual one."""
    ours = side_at(battle, side)
    most = highest_bid(battle, ours)
    if plays_at_random(battle.core, side):
        return pick_any(battle.core, most + 1)
    if ours.is_bid_guessed:
        return ours.bid
    usual = min(ours.tactics.bid, most)
    return usual if option == 0 else option - (option <= usual)


@inline
def rally_and_order(battle: Battle, tables: Tables, side: int, option: int) -> None:
    """Fleeing units are rallied first. The enemy sees the rallies, but nothing after them."""
    ours, is_random = side_at(battle, side), plays_at_random(battle.core, side)
    shaken = 0
    for number in range(ours.first, ours.end):
        unit = unit_at(battle, number)
        unit.last_order = unit.order
        shaken += may_rally(unit)
    for spirit in (Spirit.FLEEING.value, Spirit.DISORGANISED.value):
        for number in range(ours.first, ours.end if shaken else ours.first):
            unit = unit_at(battle, number)
            if unit.spirit == spirit and may_rally(unit) and (not is_random or by_chance(battle)):
                rally(battle, tables, unit)
    for place in range(ours.officer_count):
        ours.officers[place].points_shown = ours.officers[place].points
    if is_random:
        whims.give_orders(battle, tables, side)
    else:
        planning.give_orders(battle, tables, side, option)
