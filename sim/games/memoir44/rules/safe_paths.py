"""A player picks the hex that a unit goes to. Where there are hazards, this picks the way there."""

from sim.games.memoir44.rules.hexes import OFF_BOARD, STEPS
from sim.games.memoir44.rules.reachable import stops_in
from sim.games.memoir44.scenario.piece_schema import MAX_MOVE
from sim.games.memoir44.state import Battle, Unit, hex_at, widened
from sim.jit import kernel

_LIMITED = 1000  # counts as more dice than any path has


@kernel
def prefer_safe_paths(battle: Battle, unit: Unit, is_retreat: bool) -> None:
    """Of the shortest ways to each hex of `battle.reachable`, keep the one with the fewest hazard dice."""
    reachable = battle.reachable
    for place in range(1, reachable.found):
        cell = reachable.hexes[place]
        if cell == OFF_BOARD or hex_at(battle, cell).stops_climbers:
            continue
        least = _dice_on_way(battle, unit, reachable.came_from[cell])
        for direction in range(6 if least else 0):
            before = cell - STEPS[direction]
            edges = hex_at(battle, before).edges[unit.arm]
            cost = edges.retreat[direction] if is_retreat else edges.cost[direction]
            is_way = cost > 0 and reachable.cost[before] + cost == reachable.cost[cell]
            if is_way and (is_retreat or not stops_in(battle, before, unit.arm)):
                dice = _dice_on_way(battle, unit, before)
                if dice < min(least, _LIMITED):
                    reachable.came_from[cell], least = before, dice


@kernel
def _dice_on_way(battle: Battle, unit: Unit, cell: int) -> int:
    """A way through terrain that limits a move might not lead on, so it is never preferred."""
    dice = 0
    while cell != unit.hex:
        ground = hex_at(battle, cell)
        dice += _LIMITED * (ground.longest_move < MAX_MOVE or ground.stops_climbers) + widened(ground.hazard_dice)
        cell = battle.reachable.came_from[cell]
    return dice
