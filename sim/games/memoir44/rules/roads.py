"""Roads: a move that starts on a road and stays on it may be one hex longer."""

from sim.engine.state import NOBODY
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD, STEPS
from sim.games.memoir44.rules.reachable import add_reachable, stops_in
from sim.games.memoir44.state import UNREACHED, Battle, Unit, hex_at
from sim.jit import kernel, scratch


@kernel
def add_road_moves(battle: Battle, unit: Unit, limit: int) -> None:
    """Add them to `battle.reachable`. Each counts as a hex shorter than it is, for the battle that follows too."""
    steps, queue, found, place = scratch(CELLS), scratch(CELLS), 1, 0
    for cell in range(CELLS):
        steps[cell] = UNREACHED
    queue[0], steps[unit.hex] = unit.hex, 0
    while place < found:
        cell, place = queue[place], place + 1
        here, cost = hex_at(battle, cell), max(steps[cell], 1)
        if cost > limit or (steps[cell] and stops_in(battle, cell, unit.arm) and not unit.order.ignores_terrain):
            continue
        if here.is_exit[unit.side] and not here.closed[unit.arm]:
            add_reachable(battle.reachable, OFF_BOARD, cost, cell)
        for direction in range(6):
            beside = cell + STEPS[direction]
            is_joined = here.roads >> direction & 1 and here.edges[unit.arm].cost[direction] == 1
            if is_joined and steps[beside] == UNREACHED and hex_at(battle, beside).unit == NOBODY:
                queue[found], steps[beside], found = beside, steps[cell] + 1, found + 1
                add_reachable(battle.reachable, beside, cost, cell)
