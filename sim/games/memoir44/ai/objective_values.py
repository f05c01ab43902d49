"""The value of objectives and exits to the heuristic player, and which objective a unit makes for."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.enums import ObjectiveKind
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.rules.objectives import exit_medals
from sim.games.memoir44.state import Battle, Objective, Unit, hex_at, nth_unit, share_lost
from sim.jit import byte_at, inline, kernel, unsigned

_BUSY_UNITS = 8  # about as many as a hand of cards keeps in the fight


@inline
def would_win(battle: Battle, side: int, medals: int) -> bool:
    return battle.sides[unsigned(side)].medals + medals >= battle.sides[unsigned(side)].medals_needed


@inline
def is_one_hex_short(objective: Objective, side: int) -> bool:
    """Whether a side would score an objective with one more unit on it."""
    is_gone = objective.kind == ObjectiveKind.PERMANENT and objective.is_won[1 - side]
    is_open = objective.is_for[side] and not objective.is_won[side] and not is_gone
    is_behind = objective.kind == ObjectiveKind.MAJORITY and objective.held[side] < objective.held[1 - side]
    if is_behind or objective.kind == ObjectiveKind.DENIAL:
        return False
    return is_open and objective.held[side] + 1 >= objective.hold


@inline
def is_decisive(battle: Battle, objective: Objective, side: int) -> bool:
    """Whether scoring an objective would win the battle."""
    return objective.kind == ObjectiveKind.SUDDEN_DEATH or would_win(battle, side, objective.medals)


@kernel
def hexes_short(battle: Battle, tables: Tables, unit: Unit, objective: int, cell: int) -> int:
    """How far a plain move leaves a unit from scoring a hex of an objective. Units in the way are not seen."""
    routes = battle.sides[unsigned(battle.core.side)].routes_at + unit.arm * CELLS * CELLS
    is_exit = battle.objectives[objective].kind == ObjectiveKind.EXIT
    is_counted = hex_at(battle, unit.hex).objectives >> objective & 1 and not is_exit
    if is_counted or hex_at(battle, cell).closed[unit.arm] or hex_at(battle, unit.hex).closed[unit.arm]:
        return CELLS
    return max(byte_at(tables.words, routes + cell * CELLS + unit.hex) + is_exit - unit.move, 0)


@kernel
def winning_movers(battle: Battle, tables: Tables, side: int) -> int:
    """A bit for each of a side's units on the board that could win the battle with a plain move."""
    movers = 0
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if is_decisive(battle, objective, side) and is_one_hex_short(objective, side):
            for at in range(objective.hexes_at, objective.hexes_at + objective.hex_count):
                for place in range(battle.sides[side].units_left):
                    unit, cell = nth_unit(battle, side, place), tables.words[at]
                    if hex_at(battle, cell).unit == NOBODY or cell == unit.hex:
                        movers |= int(hexes_short(battle, tables, unit, index, cell) == 0) << place
    return movers


@kernel
def _blocking_value(battle: Battle, tables: Tables, side: int, index: int, cell: int) -> float:
    """Of keeping the enemy off a hex that it is about to score. It is shared among the hexes that would serve."""
    objective, weights, short = battle.objectives[index], battle.weights[side], CELLS
    for place in range(battle.sides[1 - side].units_left):
        short = min(short, hexes_short(battle, tables, nth_unit(battle, 1 - side, place), index, cell))
    stake = weights.deny_near * objective.medals + weights.deny_victory * is_decisive(battle, objective, 1 - side)
    return stake * weights.deny_slack**short / max(objective.hex_count - objective.held[1 - side], 1)


@inline
def _guard_value(battle: Battle, objective: Objective, unit: Unit) -> float:
    """Of standing on a hex that the enemy may want later. It pays a side with more units than its cards keep busy."""
    theirs, spare_units = battle.sides[1 - unit.side], max(battle.sides[unit.side].units_left - _BUSY_UNITS, 0)
    stake = objective.medals / (theirs.medals_needed - theirs.medals)
    guards = spare_units / (battle.settings.objective_count * objective.hex_count)
    return battle.weights[unit.side].deny_spare * stake * guards * (1 - share_lost(unit))


@kernel
def is_wanted(battle: Battle, objective: Objective, unit: Unit, held_by_others: int) -> bool:
    """Whether one more unit on an objective would do its side any good."""
    if objective.kind == ObjectiveKind.DENIAL:
        return bool(objective.is_for[1 - unit.side]) and held_by_others < objective.hold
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
def objective_value(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    weights = battle.weights[unit.side]
    bits, own_bits, value = hex_at(battle, cell).objectives, hex_at(battle, unit.hex).objectives, 0.0
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if not bits >> index & 1:
            continue
        if is_one_hex_short(objective, 1 - unit.side):
            value += _blocking_value(battle, tables, unit.side, index, cell) + _guard_value(battle, objective, unit)
        if objective.kind == ObjectiveKind.EXIT:
            continue
        if objective.kind == ObjectiveKind.DENIAL:  # the enemy loses its medals to a unit that stands here
            is_needed = objective.held[unit.side] - (own_bits >> index & 1) < objective.hold
            value += weights.hold_objective * objective.medals * (objective.is_for[1 - unit.side] and is_needed)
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
        elif objective.kind == ObjectiveKind.PERMANENT:
            value += objective.medals
        else:
            ours = battle.sides[unit.side]
            besides = ours.medals_needed - ours.medals - objective.medals * (not objective.is_won[unit.side])
            value += objective.medals * (weights.hold_objective + weights.hold_late / max(besides, 1))
    return int(MEDAL * value * battle.sides[unit.side].tactics.objectives)


@inline
def _urgency(battle: Battle, objective: Objective, side: int) -> float:
    """1 if one more unit on it would win the battle. A medal that can be lost again matters little before the end."""
    ours = battle.sides[side]
    share = 1.0 if is_decisive(battle, objective, side) else objective.medals / (ours.medals_needed - ours.medals)
    is_lasting = objective.kind == ObjectiveKind.PERMANENT or objective.kind == ObjectiveKind.EXIT
    share = max(share, battle.weights[side].lasting_urgency * is_lasting)
    return share / max(objective.hold - objective.held[side], 1)


@kernel
def nearest_objective(
    battle: Battle, tables: Tables, unit: Unit, routes: int, nearest_enemy: float
) -> tuple[int, float]:
    """The hex to make for, or OFF_BOARD if all are much farther than the nearest enemy; and its urgency."""
    interest, weights = battle.sides[unit.side].tactics.objectives, battle.weights[unit.side]
    goal, goal_urgency, nearest = OFF_BOARD, 0.0, nearest_enemy + weights.objective_detour * interest
    for index in range(battle.settings.objective_count if interest else 0):
        objective = battle.objectives[index]
        if is_wanted(battle, objective, unit, objective.held[unit.side]):
            urgency = _urgency(battle, objective, unit.side)
            nearer = weights.victory_detour * interest * urgency
            for place in range(objective.hexes_at, objective.hexes_at + objective.hex_count):
                cell = tables.words[place]
                there, length = hex_at(battle, cell), byte_at(tables.words, routes + cell * CELLS + unit.hex)
                is_free = there.unit == NOBODY or (objective.kind == ObjectiveKind.EXIT and there.unit == unit.number)
                if length - nearer < nearest and is_free and not there.closed[unit.arm]:
                    goal, goal_urgency, nearest = cell, urgency, length - nearer
    return goal, goal_urgency


@kernel
def exit_value(battle: Battle, unit: Unit) -> int:
    """Of leaving by the exit that `battle.reachable` holds."""
    medals, ours = exit_medals(battle, unit, battle.reachable.came_from[OFF_BOARD]), battle.sides[unit.side]
    weights = battle.weights[unit.side]
    if would_win(battle, unit.side, medals):
        return int(MEDAL * weights.victory)
    if ours.units_left == 1:  # a side with no unit left loses
        return int(MEDAL * -weights.victory)
    return int(MEDAL * (medals * ours.tactics.objectives - weights.exit_cost * unit.figures / unit.full_figures))
