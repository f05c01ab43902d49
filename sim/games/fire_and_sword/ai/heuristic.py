"""How the heuristic player starts a turn: its bid for the initiative, and the order in which units are rallied."""

from sim.engine.state import Tables
from sim.games.fire_and_sword.ai.evaluation import first_move_value
from sim.games.fire_and_sword.ai.reactions import would_rally
from sim.games.fire_and_sword.enums import MoraleState, Order
from sim.games.fire_and_sword.rules.initiative import highest_bid
from sim.games.fire_and_sword.rules.morale import may_rally, rally
from sim.games.fire_and_sword.state import Battle, Side, side_at, unit_at
from sim.jit import inline, lowest_bit
from sim.tabletop.geometry import INF


@inline
def _points_needed(battle: Battle, side: int) -> int:
    """Roughly: one for each unit that has no order, and one for each that needs rallying."""
    ours, needed = side_at(battle, side), 0
    for number in range(ours.first, ours.end):
        unit = unit_at(battle, number)
        is_shaken = unit.morale_state != MoraleState.GOOD_ORDER
        needed += (unit.is_present & unit.fights) * (int(unit.order == Order.NONE) + is_shaken)
    return needed


@inline
def _usual_bid(battle: Battle, side: int) -> int:
    ours, weights = side_at(battle, side), battle.weights[side]
    most = highest_bid(battle, ours)
    if ours.tactics.is_bid_fixed or weights.bid_stakes == 0:
        return min(ours.tactics.bid, most)
    is_free = battle.settings.bids_leftovers  # the points would be lost anyway
    spare = weights.bid_spare * (most - _points_needed(battle, side))
    least = 0.0 if is_free else (1 - spare) / weights.bid_stakes  # the stakes that are worth a point
    may_choose = battle.settings.winner_chooses
    stakes = first_move_value(battle, side, -INF if may_choose else least)
    stakes = abs(stakes) if may_choose else stakes
    if stakes <= 0:
        return 0
    return most if is_free else min(max(int(weights.bid_stakes * stakes + spare), 0), most)


@inline
def choose_bid(battle: Battle, side: int, option: int) -> int:
    """Option 0 is the bid of the side's tactics, or else follows the position. Search's are the others, from 0 up."""
    if side_at(battle, side).is_bid_guessed:
        return side_at(battle, side).bid
    usual = _usual_bid(battle, side)
    return usual if option == 0 else option - (option <= usual)


@inline
def rally_units(battle: Battle, tables: Tables, ours: Side) -> None:
    """Fleeing units come first. This also notes what the enemy knows: the old orders, and the points after rallying."""
    shaken = fleeing = 0
    for place in range(ours.end - ours.first):
        unit = unit_at(battle, ours.first + place)
        unit.last_order = unit.order
        shaken |= int(may_rally(unit)) << place
        fleeing |= int(unit.morale_state == MoraleState.FLEEING) << place
    while shaken:
        place = lowest_bit(shaken & fleeing or shaken)
        shaken ^= 1 << place
        unit = unit_at(battle, ours.first + place)
        if would_rally(battle, unit):
            rally(battle, tables, unit)
    for place in range(ours.officer_count):
        ours.officers[place].points_shown = ours.officers[place].points
