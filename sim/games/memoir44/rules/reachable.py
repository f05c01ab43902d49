"""The list of hexes that a unit can move or retreat to, and what ends a move."""

from sim.games.memoir44.rules.hexes import CELLS
from sim.games.memoir44.state import UNREACHED, Battle, Reachable, hex_at
from sim.jit import inline, kernel, unsigned


@kernel
def start_reachable(reachable: Reachable, start: int) -> None:
    for cell in range(CELLS):
        reachable.cost[cell] = UNREACHED
    reachable.found, reachable.hexes[0], reachable.cost[start] = 1, start, 0


@inline
def add_reachable(reachable: Reachable, cell: int, cost: int, came_from: int) -> None:
    known = reachable.cost[unsigned(cell)]
    if cost < known:
        if known == UNREACHED:
            reachable.hexes[unsigned(reachable.found)] = cell
            reachable.found += 1
        reachable.cost[unsigned(cell)], reachable.came_from[unsigned(cell)] = cost, came_from


@inline
def is_obstructed(battle: Battle, cell: int) -> bool:
    ground = hex_at(battle, cell)
    return ground.wire & battle.settings.wire_stops | ground.has_mines


@inline
def stops_in(battle: Battle, cell: int, arm: int) -> bool:
    return (hex_at(battle, cell).stop[unsigned(arm)] != 0) | is_obstructed(battle, cell)


@inline
def is_climb(battle: Battle, came_from: int) -> bool:
    """Whether a step on to high ground came from below."""
    return hex_at(battle, came_from).hill_group == 0
