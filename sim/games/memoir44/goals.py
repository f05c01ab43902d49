"""What objectives and exits are worth to the heuristic player. The constants are in medals, roughly."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.lore import MEDAL
from sim.games.memoir44.state import Battle, Objective, Unit, hex_at
from sim.games.memoir44.terms import Award
from sim.games.memoir44.victory import exit_medals
from sim.jit import byte_at, inline, kernel, unsigned

_HOLDING = 0.35  # a medal that can be lost again
_DENYING = 0.03  # standing on the enemy's objective
_DETOUR = 7.0  # in half hexes: how much farther than the nearest enemy an objective may be, and still be the goal
_VICTORY = 5.0


@inline
def would_win(battle: Battle, side: int, medals: int) -> bool:
    return battle.sides[unsigned(side)].medals + medals >= battle.sides[unsigned(side)].medals_needed


@kernel
def is_wanted(battle: Battle, objective: Objective, unit: Unit, held_by_others: int) -> bool:
    """Whether one more unit on an objective would do its side any good."""
    is_kept = objective.kind == Award.PERMANENT or objective.kind == Award.LAST_TO_OCCUPY
    if not objective.is_for[unit.side] or (is_kept and objective.is_won[unit.side]):
        return False
    if objective.kind == Award.EXIT:
        return battle.sides[unit.side].standing > 1 or would_win(battle, unit.side, objective.medals)
    if objective.kind == Award.PERMANENT and objective.is_won[1 - unit.side]:
        return False
    is_outnumbered = objective.kind == Award.MAJORITY and held_by_others <= objective.held[1 - unit.side]
    return held_by_others < objective.hold or is_outnumbered


@kernel
def objective_worth(battle: Battle, unit: Unit, cell: int) -> int:
    parts, own_parts, worth = hex_at(battle, cell).objectives, hex_at(battle, unit.hex).objectives, 0.0
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if not parts >> index & 1 or objective.kind == Award.EXIT:
            continue
        others = objective.held[unit.side] - (own_parts >> index & 1)
        is_enough = would_win(battle, unit.side, objective.medals)
        if not is_wanted(battle, objective, unit, others):
            is_safe = objective.kind == Award.PERMANENT and objective.is_won[1 - unit.side]
            worth += _DENYING * (objective.is_for[1 - unit.side] and not is_safe)
        elif others + 1 < objective.hold:
            worth += _HOLDING * max(objective.medals, 1) / objective.hold
        elif objective.kind == Award.SUDDEN_DEATH or (is_enough and not objective.is_won[unit.side]):
            worth += _VICTORY
        else:
            worth += objective.medals * (1.0 if objective.kind == Award.PERMANENT else _HOLDING)
    return int(MEDAL * worth * battle.sides[unit.side].tactics.objectives)


@kernel
def nearest_objective(battle: Battle, tables: Tables, unit: Unit, routes: int, nearest_enemy: int) -> int:
    """The hex for a unit to make for, or OFF_BOARD if all are much farther than the enemy. Walks are in half hexes."""
    keenness = battle.sides[unit.side].tactics.objectives
    goal, nearest = OFF_BOARD, nearest_enemy + _DETOUR * keenness if keenness else 0.0
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if is_wanted(battle, objective, unit, objective.held[unit.side]):
            for place in range(objective.hexes_at, objective.hexes_at + objective.hex_count):
                cell = tables.words[place]
                ground, walk = hex_at(battle, cell), 2 * byte_at(tables.words, routes + cell * CELLS + unit.hex)
                is_free = ground.unit == NOBODY or (objective.kind == Award.EXIT and ground.unit == unit.number)
                if walk < nearest and is_free and not ground.closed[unit.arm]:
                    goal, nearest = cell, walk
    return goal


@kernel
def exit_worth(battle: Battle, unit: Unit) -> int:
    """Of leaving by the exit that `battle.reach` holds."""
    medals, ours = exit_medals(battle, unit.side, battle.reach.came_from[OFF_BOARD]), battle.sides[unit.side]
    if would_win(battle, unit.side, medals):
        return int(MEDAL * _VICTORY)
    if ours.standing == 1:
        return int(MEDAL * -_VICTORY)
    return int(MEDAL * (medals * ours.tactics.objectives - 0.4 * unit.figures / unit.full_figures))
