"""The value of objectives and exits to the heuristic player, and which objective a unit makes for."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.enums import ObjectiveKind
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.rules.objectives import exit_medals
from sim.games.memoir44.state import Battle, Objective, Unit, hex_at
from sim.jit import byte_at, inline, kernel, unsigned


@inline
def would_win(battle: Battle, side: int, medals: int) -> bool:
    return battle.sides[unsigned(side)].medals + medals >= battle.sides[unsigned(side)].medals_needed


@kernel
def is_wanted(battle: Battle, objective: Objective, unit: Unit, held_by_others: int) -> bool:
    """Whether one more unit on an objective would do its side any good."""
    is_kept = objective.kind == ObjectiveKind.PERMANENT or objective.kind == ObjectiveKind.LAST_TO_OCCUPY
    if not objective.is_for[unit.side] or (is_kept and objective.is_won[unit.side]):
        return False
    if objective.kind == ObjectiveKind.EXIT:
        return battle.sides[unit.side].units_left > 1 or would_win(battle, unit.side, objective.medals)
    if objective.kind == ObjectiveKind.PERMANENT and objective.is_won[1 - unit.side]:
        return False
    is_outnumbered = objective.kind == ObjectiveKind.MAJORITY and held_by_others <= objective.held[1 - unit.side]
    return held_by_others < objective.hold or is_outnumbered


@kernel
def objective_value(battle: Battle, unit: Unit, cell: int) -> int:
    weights = battle.weights[unit.side]
    bits, own_bits, value = hex_at(battle, cell).objectives, hex_at(battle, unit.hex).objectives, 0.0
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if not bits >> index & 1 or objective.kind == ObjectiveKind.EXIT:
            continue
        others = objective.held[unit.side] - (own_bits >> index & 1)
        is_enough = would_win(battle, unit.side, objective.medals)
        if not is_wanted(battle, objective, unit, others):
            is_safe = objective.kind == ObjectiveKind.PERMANENT and objective.is_won[1 - unit.side]
            value += weights.deny_objective * (objective.is_for[1 - unit.side] and not is_safe)
        elif others + 1 < objective.hold:
            value += weights.hold_objective * max(objective.medals, 1) / objective.hold
        elif objective.kind == ObjectiveKind.SUDDEN_DEATH or (is_enough and not objective.is_won[unit.side]):
            value += weights.victory
        else:
            value += objective.medals * (1.0 if objective.kind == ObjectiveKind.PERMANENT else weights.hold_objective)
    return int(MEDAL * value * battle.sides[unit.side].tactics.objectives)


@kernel
def nearest_objective(battle: Battle, tables: Tables, unit: Unit, routes: int, nearest_enemy: float) -> int:
    """The hex for a unit to make for, or OFF_BOARD if all are much farther than the nearest enemy."""
    interest, detour = battle.sides[unit.side].tactics.objectives, battle.weights[unit.side].objective_detour
    goal, nearest = OFF_BOARD, nearest_enemy + detour * interest if interest else 0.0
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if is_wanted(battle, objective, unit, objective.held[unit.side]):
            for place in range(objective.hexes_at, objective.hexes_at + objective.hex_count):
                cell = tables.words[place]
                there, length = hex_at(battle, cell), byte_at(tables.words, routes + cell * CELLS + unit.hex)
                is_free = there.unit == NOBODY or (objective.kind == ObjectiveKind.EXIT and there.unit == unit.number)
                if length < nearest and is_free and not there.closed[unit.arm]:
                    goal, nearest = cell, length
    return goal


@kernel
def exit_value(battle: Battle, unit: Unit) -> int:
    """Of leaving by the exit that `battle.reachable` holds."""
    medals, ours = exit_medals(battle, unit.side, battle.reachable.came_from[OFF_BOARD]), battle.sides[unit.side]
    weights = battle.weights[unit.side]
    if would_win(battle, unit.side, medals):
        return int(MEDAL * weights.victory)
    if ours.units_left == 1:  # a side with no unit left loses
        return int(MEDAL * -weights.victory)
    return int(MEDAL * (medals * ours.tactics.objectives - weights.exit_cost * unit.figures / unit.full_figures))
