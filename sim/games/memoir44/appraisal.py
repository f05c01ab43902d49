"""What the heuristic player thinks a hex, or an attack, is worth. Values are in medals, roughly."""

import numpy as np

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.lore import HARM_DICE, HARM_SCALE, QUARTERS
from sim.games.memoir44.medals import exit_medals
from sim.games.memoir44.sight import has_clear_shot
from sim.games.memoir44.state import Battle, Objective, Unit, distance, hex_at, in_line
from sim.games.memoir44.targets import cover, dice_from, may_battle_from
from sim.games.memoir44.terms import Award
from sim.jit import inline, kernel, unsigned

_FEAR = 0.25  # the share of the dice that could be rolled at a unit which is expected to come
_FEAR_BY_MOOD = np.array([1.0, 0.3, 2.5])
_PULL = 0.03  # for each hex nearer to the goal
_PATIENCE = 6  # cards without a loss, after which the pull has doubled
_HOLDING = 0.7  # a medal that can be lost again
_DENYING = 0.15  # standing on the enemy's objective
_VICTORY = 5.0


@inline
def harm(tables: Tables, judge: int, unit: Unit, dice: int) -> float:
    """What so many dice would do to a unit, as one side sees it."""
    entry = unit.harm_at[unsigned(judge)] + unit.figures * HARM_DICE + min(dice, HARM_DICE - 1)
    return tables.words[unsigned(entry)] * (1 / HARM_SCALE)


@inline
def attack_worth(battle: Battle, tables: Tables, target: Unit, dice: int) -> float:
    """What the dice add to those already meant for the target. One that stands on an objective counts for more."""
    judge, claimed = 1 - target.side, target.plan.claimed
    added = harm(tables, judge, target, claimed + dice) - harm(tables, judge, target, claimed)
    return added * (1.4 if hex_at(battle, target.hex).objectives else 1.0)


@kernel
def is_wanted(battle: Battle, objective: Objective, unit: Unit, held_by_others: int) -> bool:
    """Whether one more unit on an objective would do its side any good."""
    is_kept = objective.kind == Award.PERMANENT or objective.kind == Award.LAST_TO_OCCUPY
    if not objective.is_for[unit.side] or (is_kept and objective.is_won[unit.side]):
        return False
    if objective.kind == Award.EXIT:
        return battle.sides[unit.side].standing > 1 or _would_win(battle, unit.side, objective.medals)
    if objective.kind == Award.PERMANENT and objective.is_won[1 - unit.side]:
        return False
    is_outnumbered = objective.kind == Award.MAJORITY and held_by_others <= objective.held[1 - unit.side]
    return held_by_others < objective.hold or is_outnumbered


@inline
def _would_win(battle: Battle, side: int, medals: int) -> bool:
    return battle.sides[side].medals + medals >= battle.sides[side].medals_needed


@kernel
def objective_worth(battle: Battle, unit: Unit, cell: int) -> float:
    parts, own_parts, worth = hex_at(battle, cell).objectives, hex_at(battle, unit.hex).objectives, 0.0
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if not parts >> index & 1 or objective.kind == Award.EXIT:
            continue
        others = objective.held[unit.side] - (own_parts >> index & 1)
        is_enough = _would_win(battle, unit.side, objective.medals)
        if not is_wanted(battle, objective, unit, others):
            worth += _DENYING * (objective.is_for[1 - unit.side] and not objective.is_won[1 - unit.side])
        elif others + 1 < objective.hold:
            worth += _HOLDING * max(objective.medals, 1) / objective.hold
        elif objective.kind == Award.SUDDEN_DEATH or (is_enough and not objective.is_won[unit.side]):
            worth += _VICTORY
        else:
            worth += objective.medals * (1.0 if objective.kind == Award.PERMANENT else _HOLDING)
    return worth * battle.sides[unit.side].tactics.objectives


@kernel
def size_up(battle: Battle, tables: Tables, unit: Unit, move: int) -> None:
    """Note what matters to a unit that might move so far: the enemies near it, its goal, and its fears."""
    thoughts, tactics, enemy = battle.thoughts, battle.sides[unit.side].tactics, 1 - unit.side
    routes = battle.rules.routes_at + unit.arm * CELLS * CELLS
    foes, goal, nearest = 0, unit.hex, 1000
    for place in range(battle.sides[enemy].standing):
        foe = in_line(battle, enemy, place)
        thoughts.foes[unsigned(foes)] = foe.number
        foes += distance(foe.hex, unit.hex) <= move + max(unit.reach, foe.menace_reach)
        walk = 2 * tables.words[unsigned(routes + foe.hex * CELLS + unit.hex)] + foe.figures
        goal, nearest = (foe.hex, walk) if walk < nearest else (goal, nearest)
    thoughts.foe_count, thoughts.route_at, thoughts.close_enough = foes, routes + goal * CELLS, unit.best_range
    strength = unit.figures / unit.start_figures
    thoughts.pull = _PULL * (tactics.advance * strength * strength + thoughts.quiet_turns / _PATIENCE)
    if battle.rules.objective_count and unit.takes_ground:
        _head_for_objective(battle, tables, unit, routes, nearest)
    stake = 1.6 if _would_win(battle, enemy, unit.medals) else 1.0
    a_die = harm(tables, unit.side, unit, 4) / 4
    thoughts.fear = _FEAR * _FEAR_BY_MOOD[thoughts.mood] * tactics.caution * stake * a_die / QUARTERS


@kernel
def _head_for_objective(battle: Battle, tables: Tables, unit: Unit, routes: int, nearest_enemy: int) -> None:
    """An objective is the goal instead, unless it is much farther than the enemy."""
    thoughts, keenness = battle.thoughts, battle.sides[unit.side].tactics.objectives
    nearest = nearest_enemy + 4 * keenness if keenness else 0.0
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if is_wanted(battle, objective, unit, objective.held[unit.side]):
            for place in range(objective.hexes_at, objective.hexes_at + objective.hex_count):
                cell = tables.words[place]
                ground, walk = hex_at(battle, cell), 2 * tables.words[routes + cell * CELLS + unit.hex]
                is_free = ground.unit == NOBODY or (objective.kind == Award.EXIT and ground.unit == unit.number)
                if walk < nearest and is_free and not ground.closed[unit.arm]:
                    nearest, thoughts.route_at, thoughts.close_enough = walk, routes + cell * CELLS, 0
    if thoughts.close_enough == 0:
        thoughts.pull += _PULL * keenness


@inline
def _exposure(battle: Battle, unit: Unit, cell: int) -> float:
    """Where there is no way back, flags kill too."""
    ways, homeward = hex_at(battle, cell).ways[unsigned(unit.arm)], battle.sides[unsigned(unit.side)].homeward
    can_retreat = ways.retreat[unsigned(homeward)] | ways.retreat[unsigned(homeward + 1)]
    return 1.0 if can_retreat else 1.3


@kernel
def appraise(battle: Battle, tables: Tables, unit: Unit, cell: int, may_fight: bool) -> float:
    """A hex, for the unit last sized up. If it may fight from there, its best attack is counted and noted."""
    thoughts, ground, order = battle.thoughts, hex_at(battle, cell), unit.order
    menace, is_engaged, best, thoughts.target = 0, False, 0.0, NOBODY
    for place in range(thoughts.foe_count):
        foe = battle.units[unsigned(thoughts.foes[unsigned(place)])]
        gap = distance(foe.hex, cell)
        shelter = cover(battle, unit.side, cell, foe.arm, hex_at(battle, foe.hex).plateau > 0)
        menace += max(foe.menace[unsigned(gap)] - QUARTERS * shelter, 0)
        if may_fight and gap <= unit.reach:
            if gap == 1 and not is_engaged:
                is_engaged, best, thoughts.target = True, 0.0, NOBODY
            dice = dice_from(battle, unit, cell, foe, order.close_bonus if gap == 1 else order.far_bonus)
            if dice > 0 and (order.may_assault if gap == 1 else order.may_fire and not is_engaged):
                worth = attack_worth(battle, tables, foe, dice)
                if worth > best and (gap == 1 or has_clear_shot(battle, unit, cell, foe.hex)):
                    best, thoughts.target, thoughts.dice = worth, foe.number, dice
    thoughts.fire = best
    to_go = max(tables.words[unsigned(thoughts.route_at + cell)] - thoughts.close_enough, 0)
    worth = best - thoughts.fear * menace * _exposure(battle, unit, cell) - thoughts.pull * to_go
    worth += ground.footing[unsigned(unit.side)] * 0.01 + ground.sandbags * 0.06
    return worth + objective_worth(battle, unit, cell) if ground.objectives else worth


@kernel
def exit_worth(battle: Battle, unit: Unit) -> float:
    """Of leaving by the exit that `battle.reach` holds."""
    medals, ours = exit_medals(battle, unit.side, battle.reach.came_from[OFF_BOARD]), battle.sides[unit.side]
    if _would_win(battle, unit.side, medals):
        return _VICTORY
    return (
        medals * ours.tactics.objectives - 0.4 * unit.figures / unit.start_figures if ours.standing > 1 else -_VICTORY
    )


@kernel
def plan_move(battle: Battle, tables: Tables, unit: Unit) -> float:
    """Note the best hex of `battle.reach`, and the attack from there. Returns its gain over doing nothing."""
    reach, plan, thoughts = battle.reach, unit.plan, battle.thoughts
    size_up(battle, tables, unit, unit.order.move)
    best = idle = 0.0
    for place in range(reach.found):
        cell = reach.hexes[unsigned(place)]
        if cell == OFF_BOARD:
            worth, thoughts.target, thoughts.fire = exit_worth(battle, unit), NOBODY, 0.0
        else:
            worth = appraise(
                battle, tables, unit, cell, may_battle_from(battle, unit, cell, reach.cost[unsigned(cell)])
            )
        if place == 0:
            idle = worth - thoughts.fire
        if place == 0 or worth > best:
            best, plan.destination, plan.fire = worth, cell, thoughts.fire
            plan.target, plan.dice = thoughts.target, thoughts.dice
    return best - idle
