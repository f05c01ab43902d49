"""Retreats: how far a unit must go back, and where it can."""

from sim.engine.state import NOBODY
from sim.games.memoir44.rules.hexes import STEPS
from sim.games.memoir44.rules.movement import add_reachable, start_reachable
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def may_ignore_flag(battle: Battle, side: int, cell: int) -> bool:
    """One flag, however many reasons there are."""
    ground = hex_at(battle, cell)
    return ground.protection[side].ignore_flag or (ground.sandbags and battle.settings.sandbags.ignore_flag)


@kernel
def find_retreats(battle: Battle, unit: Unit, flags: int, may_ignore: bool) -> tuple[int, int]:
    """Fill `battle.reachable` with the hexes behind a unit. Its owner may pick any that is far enough.

    Returns how far that is, and the figures lost for the steps that no path allows.
    """
    reachable, retreat_direction = battle.reachable, battle.sides[unit.side].retreat_direction
    start_reachable(reachable, unit.hex)
    place = longest = 0
    while place < reachable.found:
        cell = reachable.hexes[place]
        longest = reachable.cost[cell]
        for direction in range(retreat_direction, retreat_direction + 2):
            behind = cell + STEPS[direction]
            is_open = hex_at(battle, cell).edges[unit.arm].retreat[direction] and hex_at(battle, behind).unit == NOBODY
            if is_open and longest < flags * unit.retreat:
                add_reachable(reachable, behind, longest + 1, cell)
        place += 1
    owed = flags - (may_ignore and may_ignore_flag(battle, unit.side, unit.hex))
    return min(owed, longest), max(owed - longest, 0)
