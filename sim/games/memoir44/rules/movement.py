"""Moving: where a unit can go, and what happens as it does."""

from sim.engine.bits import pop_lowest
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44.enums import Arm, Ending, EventKind
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD, STEPS
from sim.games.memoir44.rules.objectives import exit_medals, update_held, update_objectives
from sim.games.memoir44.rules.victory import gain_medals, is_over, win
from sim.games.memoir44.rules.wire_and_sandbags import abandon_sandbags, clear_wire
from sim.games.memoir44.scenario.schema import MAX_MOVE
from sim.games.memoir44.state import UNREACHED, Battle, Reachable, Unit, hex_at
from sim.jit import Array, inline, kernel, scratch, unsigned

_LONGEST_PATH = MAX_MOVE + 1  # no retreat is longer either, since the board has nine rows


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
def stops_in(battle: Battle, cell: int) -> bool:
    ground = hex_at(battle, cell)
    return ground.stop | ground.wire & battle.settings.wire_stops


@kernel
def find_moves(battle: Battle, unit: Unit) -> None:
    """Fill `battle.reachable` with where its order lets a unit end its move. OFF_BOARD stands for an exit."""
    start_reachable(battle.reachable, unit.hex)
    limit = unit.order.move
    if hex_at(battle, unit.hex).slow_exit and not unit.order.ignores_terrain:
        limit = min(limit, 1)
    while limit:
        limit = _expand_moves(battle, unit, limit)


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
            is_at_an_end = (cell == OFF_BOARD) | (spent > 0) & obeys_terrain & stops_in(battle, cell)
            if (reachable.cost[unsigned(cell)] != spent) | is_at_an_end:
                continue
            here = hex_at(battle, cell)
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
def remove_from_hex(battle: Battle, unit: Unit) -> None:
    hex_at(battle, unit.hex).unit = NOBODY
    update_held(battle, unit, unit.hex, -1)


@kernel
def place_on_hex(battle: Battle, unit: Unit, cell: int) -> None:
    unit.hex = cell
    hex_at(battle, cell).unit = unit.number
    update_held(battle, unit, cell, 1)


@kernel
def step(battle: Battle, tables: Tables, unit: Unit, cell: int) -> None:
    """Objectives are tested after every step."""
    has_objective = hex_at(battle, unit.hex).objectives | hex_at(battle, cell).objectives
    remove_from_hex(battle, unit)
    place_on_hex(battle, unit, cell)
    if has_objective:
        update_objectives(battle, tables, NOBODY)


@kernel
def follow_path(battle: Battle, tables: Tables, unit: Unit, end: int) -> None:
    """Go to a hex of `battle.reachable`, step by step."""
    path, steps = scratch(_LONGEST_PATH), 0
    while end != unit.hex:
        path[steps], end = end, battle.reachable.came_from[end]
        steps += 1
    if steps:
        abandon_sandbags(battle, unit)
    for place in range(steps - 1, -1, -1):
        step(battle, tables, unit, path[place])


@kernel
def arrive(battle: Battle, tables: Tables, unit: Unit, cost: int) -> None:
    """After a move or taking ground. Armor must crush the wire that it enters, and is still stopped by it."""
    unit.moved += cost
    unit.halted = stops_in(battle, unit.hex) and not unit.order.ignores_terrain
    if unit.arm == Arm.ARMOR and hex_at(battle, unit.hex).wire:
        clear_wire(battle, tables, unit)


@kernel
def move(battle: Battle, tables: Tables, unit: Unit, end: int) -> None:
    """Move to a hex that `find_moves` found."""
    if end == unit.hex:
        return
    cost, last = battle.reachable.cost[end], battle.reachable.came_from[end] if end == OFF_BOARD else end
    if last != unit.hex:
        note(battle.core, tables, EventKind.MOVE, unit.side, unit.number, NOBODY, (unit.hex, last, 0, 0))
    follow_path(battle, tables, unit, last)
    if end != OFF_BOARD:
        arrive(battle, tables, unit, cost)
    elif not is_over(battle):
        medals, ours = exit_medals(battle, unit.side, last), battle.sides[unit.side]
        ours.survivors -= unit.figures
        ours.objective_medals += medals
        unit.fate = Fate.WITHDRAWN
        score = min(ours.medals + medals, ours.medals_needed)
        note(battle.core, tables, EventKind.EXIT, unit.side, unit.number, NOBODY, (last, medals, score, 0))
        leave_board(battle, tables, unit, unit.side, medals)


@kernel
def leave_board(battle: Battle, tables: Tables, unit: Unit, scorer: int, medals: int) -> None:
    """Take a unit off. It gives up its objective before anyone gains the medals for it."""
    ours, has_objective = battle.sides[unit.side], hex_at(battle, unit.hex).objectives
    abandon_sandbags(battle, unit)
    remove_from_hex(battle, unit)
    unit.hex = OFF_BOARD
    left = 0
    for place in range(ours.units_left):
        ours.on_board[left] = ours.on_board[place]
        left += ours.on_board[place] != unit.number
    ours.units_left = left
    if has_objective:
        update_objectives(battle, tables, NOBODY)
    gain_medals(battle, scorer, medals)
    if left == 0:
        win(battle, 1 - unit.side, Ending.NO_UNITS_LEFT)
