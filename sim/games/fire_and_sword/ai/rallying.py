"""The order in which units are rallied."""

from sim.engine.state import Tables
from sim.games.fire_and_sword.ai.reactions import would_rally
from sim.games.fire_and_sword.enums import MoraleState
from sim.games.fire_and_sword.rules.morale import may_rally, rally
from sim.games.fire_and_sword.state import Battle, Side, unit_at
from sim.jit import inline, lowest_bit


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
