"""Retreats: how far a unit must go back, and where it can."""

from sim.engine.state import NOBODY
from sim.games.memoir44.rules.hexes import STEPS
from sim.games.memoir44.rules.reachable import add_reachable, start_reachable
from sim.games.memoir44.rules.safe_paths import prefer_safe_paths
from sim.games.memoir44.state import Battle, Unit, hex_at, widened
from sim.jit import kernel


@kernel
def flags_ignored(battle: Battle, unit: Unit) -> int:
    """How many flags it may ignore. Reasons to ignore one do not add up."""
    ground = hex_at(battle, unit.hex)
    has_one = unit.ignore_flag or (ground.sandbags and battle.settings.sandbags.flags_ignored[unit.arm] > 0)
    return max(widened(ground.protection[unit.side].flags_ignored[unit.arm]), int(has_one))


@kernel
def find_retreats(battle: Battle, unit: Unit, flags: int, may_ignore: bool) -> tuple[int, int]:
    """Fill `battle.reachable` with the hexes behind a unit. Its owner may pick any that is far enough.

    Returns how far that is, and the figures lost for the steps that no path allows.
    """
    reachable, retreat_direction = battle.reachable, battle.sides[unit.side].retreat_direction
    owed = max(flags - (flags_ignored(battle, unit) + unit.must_ignore_flag) * may_ignore, 0)
    farthest = (owed if unit.must_ignore_flag else flags) * unit.retreat
    start_reachable(reachable, unit.hex)
    place = longest = 0
    while place < reachable.found:
        cell = reachable.hexes[place]
        longest = reachable.cost[cell]
        for direction in range(retreat_direction, retreat_direction + 2):
            behind = cell + STEPS[direction]
            is_open = hex_at(battle, cell).edges[unit.arm].retreat[direction] and hex_at(battle, behind).unit == NOBODY
            if is_open and longest < farthest:
                add_reachable(reachable, behind, longest + 1, cell)
        place += 1
    if battle.settings.has_hazards:
        prefer_safe_paths(battle, unit, True)
    return min(owed, longest), max(owed - longest, 0)
