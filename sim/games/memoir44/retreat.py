"""Flags: how far a unit must go back, and where it can."""

from sim.engine.state import NOBODY
from sim.games.memoir44.hexes import STEPS
from sim.games.memoir44.movement import add_to_reach, begin_reach
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def may_ignore_flag(battle: Battle, side: int, cell: int) -> bool:
    """One flag, however many reasons there are."""
    ground = hex_at(battle, cell)
    return ground.shelter[side].ignore_flag or (ground.sandbags and battle.rules.sandbags.ignore_flag)


@kernel
def find_retreats(battle: Battle, unit: Unit, flags: int, may_ignore: bool) -> tuple[int, int]:
    """Fill `battle.reach` with the hexes behind a unit. Its owner may pick any that is far enough.

    Returns how far that is, and the figures lost for the steps that no path allows.
    """
    reach, homeward = battle.reach, battle.sides[unit.side].homeward
    begin_reach(reach, unit.hex)
    place = longest = 0
    while place < reach.found:
        cell = reach.hexes[place]
        longest = reach.cost[cell]
        for direction in range(homeward, homeward + 2):
            behind = cell + STEPS[direction]
            is_open = hex_at(battle, cell).ways[unit.arm].retreat[direction] and hex_at(battle, behind).unit == NOBODY
            if is_open and longest < flags * unit.retreat:
                add_to_reach(reach, behind, longest + 1, cell)
        place += 1
    owed = flags - (may_ignore and may_ignore_flag(battle, unit.side, unit.hex))
    return min(owed, longest), max(owed - longest, 0)
