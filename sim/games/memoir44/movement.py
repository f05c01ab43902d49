"""Moving: where a unit can go, and what happens as it does."""

from sim.engine.bits import pop_lowest
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44.hexes import CELLS, OFF_BOARD, STEPS
from sim.games.memoir44.scenario import MOST_MOVE
from sim.games.memoir44.state import UNREACHED, Battle, Reach, Unit, hex_at
from sim.games.memoir44.terms import Arm, Ending, Happening
from sim.games.memoir44.victory import exit_medals, gain_medals, is_over, review_objectives, stand_on, win
from sim.jit import Array, inline, kernel, scratch, unsigned

_LONGEST_PATH = MOST_MOVE + 1  # no retreat is longer either, since the board has nine rows


@kernel
def begin_reach(reach: Reach, start: int) -> None:
    for cell in range(CELLS):
        reach.cost[cell] = UNREACHED
    reach.found, reach.hexes[0], reach.cost[start] = 1, start, 0


@inline
def add_to_reach(reach: Reach, cell: int, cost: int, came_from: int) -> None:
    known = reach.cost[unsigned(cell)]
    if cost < known:
        if known == UNREACHED:
            reach.hexes[unsigned(reach.found)] = cell
            reach.found += 1
        reach.cost[unsigned(cell)], reach.came_from[unsigned(cell)] = cost, came_from


@inline
def stops_in(battle: Battle, cell: int) -> bool:
    ground = hex_at(battle, cell)
    return ground.stop | ground.wire & battle.rules.wire_stops


@kernel
def find_moves(battle: Battle, unit: Unit) -> None:
    """Fill `battle.reach` with where its order lets a unit end its move. OFF_BOARD stands for an exit."""
    begin_reach(battle.reach, unit.hex)
    limit = unit.order.move
    if hex_at(battle, unit.hex).slow_exit and not unit.order.ignores_terrain:
        limit = min(limit, 1)
    while limit:
        limit = _spread(battle, unit, limit)


@inline
def _ways_on(battle: Battle, cell: int, costs: Array[int], spent: int) -> int:
    """A bit for each direction that is not barred, and leads to an empty hex which has not been reached as soon."""
    directions = 0
    for direction in range(6):
        beside = cell + STEPS[direction]
        is_free = (costs[direction] > 0) & (hex_at(battle, beside).unit == NOBODY)
        directions |= int(is_free & (battle.reach.cost[unsigned(beside)] > spent + 1)) << direction
    return directions


@kernel
def _spread(battle: Battle, unit: Unit, limit: int) -> int:
    """Add moves of up to `limit` hexes. Terrain that allows only shorter ones is left out: their limit is returned."""
    reach, is_bound, shorter = battle.reach, not unit.order.ignores_terrain, 0
    for spent in range(limit):
        for place in range(reach.found):
            cell = reach.hexes[unsigned(place)]
            is_at_an_end = (cell == OFF_BOARD) | (spent > 0) & is_bound & stops_in(battle, cell)
            if (reach.cost[unsigned(cell)] != spent) | is_at_an_end:
                continue
            here = hex_at(battle, cell)
            if here.is_exit[unsigned(unit.side)] and not here.closed[unit.arm]:  # a gun never leaves its bunker
                add_to_reach(reach, OFF_BOARD, spent + 1, cell)
            costs = here.ways[unsigned(unit.arm)].cost
            directions = _ways_on(battle, cell, costs, spent)
            while directions:
                direction, directions = pop_lowest(directions)
                beside = cell + STEPS[unsigned(direction)]
                total = spent + (costs[unsigned(direction)] if is_bound else 1)
                there = hex_at(battle, beside)
                is_open = (total <= limit) & (not (is_bound & there.first_step_only & (spent > 0)))
                if is_bound and there.longest_move < limit:
                    shorter = max(shorter, there.longest_move * is_open)
                else:
                    add_to_reach(reach, beside, total if is_open else UNREACHED, cell)
    return shorter


@kernel
def lift(battle: Battle, unit: Unit) -> None:
    hex_at(battle, unit.hex).unit = NOBODY
    stand_on(battle, unit, unit.hex, -1)


@kernel
def put(battle: Battle, unit: Unit, cell: int) -> None:
    unit.hex = cell
    hex_at(battle, cell).unit = unit.number
    stand_on(battle, unit, cell, 1)


@kernel
def abandon_sandbags(battle: Battle, unit: Unit) -> None:
    ground = hex_at(battle, unit.hex)
    battle.sandbags -= ground.sandbags
    ground.sandbags = False


@kernel
def step(battle: Battle, tables: Tables, unit: Unit, cell: int) -> None:
    """Objectives are tested after every step."""
    matters = hex_at(battle, unit.hex).objectives | hex_at(battle, cell).objectives
    lift(battle, unit)
    put(battle, unit, cell)
    if matters:
        review_objectives(battle, tables, NOBODY)


@kernel
def follow_path(battle: Battle, tables: Tables, unit: Unit, end: int) -> None:
    """Go to a hex of `battle.reach`, step by step."""
    path, steps = scratch(_LONGEST_PATH), 0
    while end != unit.hex:
        path[steps], end = end, battle.reach.came_from[end]
        steps += 1
    if steps:
        abandon_sandbags(battle, unit)
    for place in range(steps - 1, -1, -1):
        step(battle, tables, unit, path[place])


@kernel
def clear_wire(battle: Battle, tables: Tables, unit: Unit) -> None:
    hex_at(battle, unit.hex).wire = False
    note(battle.core, tables, Happening.CLEAR_WIRE, unit.side, unit.number, NOBODY, (unit.hex, 0, 0, 0))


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
    cost, last = battle.reach.cost[end], battle.reach.came_from[end] if end == OFF_BOARD else end
    if last != unit.hex:
        note(battle.core, tables, Happening.MOVE, unit.side, unit.number, NOBODY, (unit.hex, last, 0, 0))
    follow_path(battle, tables, unit, last)
    if end != OFF_BOARD:
        arrive(battle, tables, unit, cost)
    elif not is_over(battle):
        medals, ours = exit_medals(battle, unit.side, last), battle.sides[unit.side]
        ours.survivors -= unit.figures
        ours.objective_medals += medals
        unit.fate = Fate.WITHDRAWN
        score = min(ours.medals + medals, ours.medals_needed)
        note(battle.core, tables, Happening.EXIT, unit.side, unit.number, NOBODY, (last, medals, score, 0))
        leave_board(battle, tables, unit, unit.side, medals)


@kernel
def leave_board(battle: Battle, tables: Tables, unit: Unit, scorer: int, medals: int) -> None:
    """Take a unit off. It gives up its objective before anyone gains the medals for its going."""
    ours, matters = battle.sides[unit.side], hex_at(battle, unit.hex).objectives
    abandon_sandbags(battle, unit)
    lift(battle, unit)
    unit.hex = OFF_BOARD
    standing = 0
    for place in range(ours.standing):
        ours.line[standing] = ours.line[place]
        standing += ours.line[place] != unit.number
    ours.standing = standing
    if matters:
        review_objectives(battle, tables, NOBODY)
    gain_medals(battle, scorer, medals)
    if standing == 0:
        win(battle, 1 - unit.side, Ending.NO_UNITS_LEFT)
