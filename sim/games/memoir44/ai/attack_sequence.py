"""The order in which the heuristic player's units attack.

Those at long range fire first, while their targets are still there. The nearest can then take ground.
"""

from sim.engine.state import NOBODY
from sim.games.memoir44.state import Battle, cell_distance
from sim.jit import kernel


@kernel
def choose_place(battle: Battle, place: int) -> int:
    """Where the ordered unit at `place` goes, among those before it."""
    units, to = battle.command.units, place
    while to and _planned_range(battle, units[to - 1]) < _planned_range(battle, units[place]):
        to -= 1
    return to


@kernel
def _planned_range(battle: Battle, index: int) -> float:
    """A unit with no target yet waits, in case it gets one."""
    unit = battle.units[index]
    if unit.plan.target == NOBODY:
        return 0.0
    gap = cell_distance(unit.hex, battle.units[unit.plan.target].hex)
    return gap - battle.weights[unit.side].overrun_last * unit.overruns
