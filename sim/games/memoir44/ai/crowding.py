"""What it costs the heuristic player when units get in each other's way. `precomputed.MEDAL` is the scale."""

from sim.engine.state import NOBODY
from sim.games.memoir44.ai.threat_map import danger_at, threat_at
from sim.games.memoir44.rules.hexes import OFF_BOARD, STEPS
from sim.games.memoir44.rules.line_of_sight import has_line_of_sight
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at
from sim.jit import inline, kernel, unsigned


@inline
def retreats_left(battle: Battle, unit: Unit, cell: int, vacated: int) -> int:
    """How many of the two hexes behind a cell a unit could retreat to, once another has been vacated."""
    back, edges, count = battle.sides[unsigned(unit.side)].retreat_direction, hex_at(battle, cell).edges, 0
    for direction in range(back, back + 2):
        behind = cell + STEPS[unsigned(direction)]
        is_empty = (hex_at(battle, behind).unit == NOBODY) | (behind == vacated)
        count += is_empty & (edges[unsigned(unit.arm)].retreat[unsigned(direction)] != 0)
    return count


@inline
def is_blocked(battle: Battle, unit: Unit, cell: int) -> bool:
    """Whether other units would leave it no retreat from a hex where the terrain leaves one."""
    return not hex_at(battle, cell).is_cornered[unsigned(unit.side)] and not retreats_left(battle, unit, cell, unit.hex)


@kernel
def crowding_cost(battle: Battle, unit: Unit, cell: int) -> int:
    """Of ending a move on a hex, for the unit last given to `evaluate_unit`. It is never negative."""
    side, weights = unit.side, battle.weights[unsigned(unit.side)]
    cost = weights.blocked_retreat * danger_at(battle, side, cell) * is_blocked(battle, unit, cell)
    back = battle.sides[unsigned(side)].retreat_direction
    for direction in range(back, back + 2):
        front = cell - STEPS[unsigned(direction)]
        index = hex_at(battle, front).unit
        if index != NOBODY and index != unit.number and battle.units[index].side == side:
            friend = battle.units[index]
            if hex_at(battle, front).edges[friend.arm].retreat[direction]:
                is_last = retreats_left(battle, friend, front, unit.hex) == 1
                cost += weights.blocking_retreat * battle.ai.threat_cost * threat_at(battle, side, front) * is_last
    return int(cost + weights.blocking_shot * _shots_blocked(battle, unit, cell))


@inline
def _shots_blocked(battle: Battle, unit: Unit, cell: int) -> int:
    """The value of the attacks, planned by units that have moved, which it would stand in the way of."""
    lost, there = 0, hex_at(battle, cell)
    for place in range(battle.command.selected):
        friend = battle.units[unsigned(battle.command.units[unsigned(place)])]
        if friend.number == unit.number or friend.plan.target == NOBODY or cell == unit.hex:
            continue
        end = battle.units[unsigned(friend.plan.target)].hex
        is_between = cell_distance(friend.hex, cell) + cell_distance(cell, end) == cell_distance(friend.hex, end)
        if is_between and end != OFF_BOARD:
            there.unit = unit.number
            lost += friend.plan.attack_value * (not has_line_of_sight(battle, friend, friend.hex, end))
            there.unit = NOBODY
    return lost
