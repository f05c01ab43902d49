"""Moving: where a unit can go, and what happens as it does."""

from sim.engine.bits import pop_lowest
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44.enums import Arm, EventKind
from sim.games.memoir44.rules.hazards import enter
from sim.games.memoir44.rules.hexes import OFF_BOARD, STEPS
from sim.games.memoir44.rules.minefields import enter_minefield
from sim.games.memoir44.rules.objectives import exit_medals
from sim.games.memoir44.rules.placement import leave_board
from sim.games.memoir44.rules.reachable import add_reachable, is_climb, is_obstructed, start_reachable, stops_in
from sim.games.memoir44.rules.roads import add_road_moves
from sim.games.memoir44.rules.safe_paths import prefer_safe_paths
from sim.games.memoir44.rules.victory import is_over
from sim.games.memoir44.rules.wire_and_sandbags import abandon_sandbags, clear_wire
from sim.games.memoir44.scenario.piece_schema import MAX_MOVE
from sim.games.memoir44.state import UNREACHED, Battle, Unit, hex_at
from sim.jit import Array, inline, kernel, scratch, unsigned

_LONGEST_PATH = MAX_MOVE + 1  # no retreat is longer either, since the board has nine rows


@kernel
def find_moves(battle: Battle, unit: Unit) -> None:
    """Fill `battle.reachable` with where its order lets a unit end its move. OFF_BOARD stands for an exit."""
    start_reachable(battle.reachable, unit.hex)
    limit, here = unit.order.move, hex_at(battle, unit.hex)
    if here.bogs[unsigned(unit.arm)]:
        unit.order.move_and_battle = min(unit.order.move_and_battle, 0)
    if here.slow_exit and not unit.order.ignores_terrain:
        limit = min(limit, 1)
    by_road = limit * (here.roads != 0)
    while limit:
        limit = _expand_moves(battle, unit, limit)
    if battle.settings.has_hazards:
        prefer_safe_paths(battle, unit, False)
    if by_road:
        add_road_moves(battle, unit, by_road)


@inline
def _open_directions(battle: Battle, cell: int, costs: Array[int], spent: int) -> int:
    """A bit for each direction that is not barred, and leads to an empty hex which has not been reached as soon."""
    directions = 0
    for direction in range(6):
        beside = cell + STEPS[direction]
        is_free = (costs[direction] > 0) & (hex_at(battle, beside).unit == NOBODY)
        directions |= int(is_free & (battle.reachable.cost[unsigned(beside)] > spent + 1)) << direction
    return directions


@kernel
def _expand_moves(battle: Battle, unit: Unit, limit: int) -> int:
    """Add moves of up to `limit` hexes. Terrain that allows only shorter ones is left out: their limit is returned."""
    reachable, obeys_terrain, shorter = battle.reachable, not unit.order.ignores_terrain, 0
    for spent in range(limit):
        for place in range(reachable.found):
            cell = reachable.hexes[unsigned(place)]
            is_at_an_end = (cell == OFF_BOARD) | (spent > 0) & obeys_terrain & stops_in(battle, cell, unit.arm)
            if (reachable.cost[unsigned(cell)] != spent) | is_at_an_end:
                continue
            here = hex_at(battle, cell)
            if here.stops_climbers and spent and obeys_terrain and is_climb(battle, reachable.came_from[cell]):
                continue
            if here.is_exit[unsigned(unit.side)] and not here.closed[unit.arm]:  # a gun never leaves its bunker
                add_reachable(reachable, OFF_BOARD, spent + 1, cell)
            costs = here.edges[unsigned(unit.arm)].cost
            directions = _open_directions(battle, cell, costs, spent)
            while directions:
                direction, directions = pop_lowest(directions)
                beside = cell + STEPS[unsigned(direction)]
                total = spent + (costs[unsigned(direction)] if obeys_terrain else 1)
                there = hex_at(battle, beside)
                is_open = (total <= limit) & (not (obeys_terrain & there.first_step_only & (spent > 0)))
                if obeys_terrain and there.longest_move < limit:
                    shorter = max(shorter, there.longest_move * is_open)
                else:
                    add_reachable(reachable, beside, total if is_open else UNREACHED, cell)
    return shorter


@kernel
def follow_path(battle: Battle, tables: Tables, unit: Unit, end: int) -> None:
    """Go to a hex of `battle.reachable`, step by step. A hazard may destroy the unit on the way."""
    path, steps = scratch(_LONGEST_PATH), 0
    while end != unit.hex:
        path[steps], end = end, battle.reachable.came_from[end]
        steps += 1
    if steps:
        abandon_sandbags(battle, unit)
    for place in range(steps - 1, -1, -1):
        if unit.figures:
            enter(battle, tables, unit, path[place])


@kernel
def arrive(battle: Battle, tables: Tables, unit: Unit, cost: int, has_fought: bool) -> None:
    """After a move or taking ground. Armor must crush the wire that it enters, and is still stopped by it."""
    unit.moved += cost
    ground = hex_at(battle, unit.hex)
    is_held = (ground.stop[unsigned(unit.arm)] and not ground.advance_after_stop) or is_obstructed(battle, unit.hex)
    unit.halted = is_held and not unit.order.ignores_terrain
    if unit.arm == Arm.ARMOR and ground.wire:
        clear_wire(battle, tables, unit)
    if ground.has_mines:
        enter_minefield(battle, tables, unit, has_fought)


@kernel
def move(battle: Battle, tables: Tables, unit: Unit, end: int) -> None:
    """Move to a hex that `find_moves` found."""
    if end == unit.hex:
        return
    cost, last = battle.reachable.cost[end], battle.reachable.came_from[end] if end == OFF_BOARD else end
    if last != unit.hex:
        note(battle.core, tables, EventKind.MOVE, unit.side, unit.number, NOBODY, (unit.hex, last, 0, 0))
    follow_path(battle, tables, unit, last)
    if unit.figures == 0:
        return
    if end != OFF_BOARD:
        arrive(battle, tables, unit, cost, False)
    elif not is_over(battle):
        medals, ours = exit_medals(battle, unit, last), battle.sides[unit.side]
        ours.survivors -= unit.figures
        ours.objective_medals += medals
        unit.fate = Fate.WITHDRAWN
        score = min(ours.medals + medals, ours.medals_needed)
        note(battle.core, tables, EventKind.EXIT, unit.side, unit.number, NOBODY, (last, medals, score, 0))
        leave_board(battle, tables, unit, unit.side, medals)
