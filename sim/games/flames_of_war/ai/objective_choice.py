"""Which objective each platoon is to take or to guard: its task."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import (
    chance_to_take,
    deadlines,
    evaluate_objectives,
    is_at_stake,
    is_fair_fight,
    stance_of,
    turns_to_reach,
)
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.enums import Change, Duty, Role
from sim.games.flames_of_war.rules.platoon_index import index_of, platoon_in, platoons_near
from sim.games.flames_of_war.rules.platoons import is_on_table
from sim.games.flames_of_war.rules.victory import can_take, stands_on
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel
from sim.tabletop.geometry import INF, block_of

_TIE_BREAK = 1e-4  # among objectives of equal value, the nearest is chosen


@kernel
def _risk(weights: Weights, attack: float, guard: float) -> float:
    """The risk of losing an objective. The first guard lowers it the most, since one team is enough to contest."""
    return attack / (attack + weights.risk_guard * guard + weights.risk_base)


@kernel
def _strength_in_time(battle: Battle, platoon: Platoon, index: int) -> float:
    """A platoon's strength at an objective, discounted by how late it would arrive."""
    objective, turns, weights = battle.objectives[index], platoon.turns_to[index], battle.weights[platoon.side]
    discount = 1 + turns / weights.task_falloff
    if can_take(objective, platoon.side):
        discount *= 1 + weights.task_removal * (turns > objective.sure_turns_left)
        return platoon.strength / discount if turns <= weights.task_time_margin * objective.turns_left else 0.0
    until_win = battle.settings.win_from - battle.core.turn - 1.0
    late = max(turns - max(objective.nearest[1 - platoon.side], until_win, weights.task_grace), 0.0)
    return platoon.strength / (discount + late * late)


@kernel
def evaluate_tasks(battle: Battle, side: int) -> None:
    """Store the strength that each of a side's platoons has at each objective, and the total committed to it."""
    evaluate_objectives(battle, side)
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        taker = side if can_take(objective, side) else 1 - side
        (sure, possible), now = deadlines(battle, taker, objective), battle.core.turn - int(taker == side)
        objective.sure_turns_left, objective.turns_left = sure - now, possible - now
        objective.committed = 0.0
        for number in platoon_range(battle, side):
            platoon = platoon_at(battle, number)
            strength = _strength_in_time(battle, platoon, index) if platoon.turns_to[index] < INF else 0.0
            platoon.strength_at[index] = strength
            objective.committed += strength * (platoon.task == index)


@kernel
def _assign(battle: Battle, platoon: Platoon, index: int) -> None:
    battle.objectives[platoon.task].committed -= platoon.strength_at[platoon.task]
    battle.objectives[index].committed += platoon.strength_at[index]
    platoon.task = index


@kernel
def _chance_of_no_other_win(battle: Battle, platoon: Platoon, index: int) -> float:
    """The chance that the rest of its side takes none of the other objectives. One is enough to win."""
    weights, chance = battle.weights[platoon.side], 1.0
    for other in range(battle.settings.objective_count if weights.task_one_is_enough else 0):
        objective = battle.objectives[other]
        if other != index and objective.committed > 0 and can_take(objective, platoon.side):
            strength = max(objective.committed - platoon.strength_at[other] * (platoon.task == other), 0.0)
            chance *= 1 - weights.task_one_is_enough * chance_to_take(
                weights, strength, objective.pressure[1 - platoon.side]
            )
    return chance


@kernel
def task_value(battle: Battle, platoon: Platoon, index: int) -> float:
    """What the platoon adds to its side's chances by making an objective its task. Call `evaluate_tasks` first."""
    objective, side, strength = battle.objectives[index], platoon.side, platoon.strength_at[index]
    others, enemy = max(objective.committed - strength * (platoon.task == index), 0.0), objective.pressure[1 - side]
    value, weights = 0.0, battle.weights[side]
    if can_take(objective, side):
        gain = chance_to_take(weights, others + strength, enemy) - chance_to_take(weights, others, enemy)
        value += gain * _chance_of_no_other_win(battle, platoon, index)
    if can_take(objective, 1 - side):
        is_in_time = objective.nearest[1 - side] <= weights.task_time_margin * objective.turns_left
        loses_a_race = is_fair_fight(battle) and side != battle.first_side
        urgency = (weights.task_race_urgency if loses_a_race else 1.0) if is_in_time else weights.task_late_urgency
        urgency *= 1 + weights.task_lasting * (side == battle.settings.defender and not objective.is_removable)
        urgency *= 1 + weights.task_guard * is_fair_fight(battle)
        value += urgency * (_risk(weights, enemy, others) - _risk(weights, enemy, others + strength))
    return value


@kernel
def _best_task(battle: Battle, platoon: Platoon) -> int:
    choice, best, weights = platoon.task, -INF, battle.weights[platoon.side]
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if objective.is_present:
            value = task_value(battle, platoon, index) + _TIE_BREAK / (1 + platoon.turns_to[index])
            if index == platoon.task:
                is_entrenched = team_at(battle, platoon.typical).is_dug_in and not can_take(objective, platoon.side)
                value *= weights.task_dug_in_hysteresis if is_entrenched else weights.task_hysteresis
                value += weights.task_persistence * (platoon.side == 1 - battle.settings.defender)
            if value > best:
                choice, best = index, value
    return choice


@kernel
def task_of_reserve(battle: Battle, platoon: Platoon) -> int:
    """Give a platoon that is about to arrive the objective where it is now needed most."""
    if battle.weights[platoon.side].reserve_by_need:
        evaluate_tasks(battle, platoon.side)
        ours = battle.sides[platoon.side]
        for index in range(battle.settings.objective_count):
            turns = (battle.terrain.half_depth + ours.forward * battle.objectives[index].at.y) / max(
                platoon.min_move, 1.0
            )
            platoon.turns_to[index] = turns
            platoon.strength_at[index] = _strength_in_time(battle, platoon, index)
        battle.objectives[platoon.task].committed += platoon.strength_at[platoon.task]
        platoon.task, platoon.is_evaluated = _best_task(battle, platoon), False
    return platoon.task


@kernel
def _is_contesting(battle: Battle, platoon: Platoon) -> bool:
    objective = battle.objectives[platoon.task]
    return is_at_stake(battle, platoon.side, objective) and stands_on(battle, platoon, objective)


@kernel
def _send_to_contest(battle: Battle, side: int, index: int) -> None:
    """Every platoon that can get to an objective that is about to be lost is sent there."""
    objective = battle.objectives[index]
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if is_on_table(platoon) and platoon.role != Role.OBSERVER and not _is_contesting(battle, platoon):
            is_free = platoon.working > 0 and not platoon.is_pinned
            if stands_on(battle, platoon, objective) or (is_free and turns_to_reach(platoon, objective) <= 1):
                platoon.task = index


@kernel
def _rate_targets(battle: Battle, side: int) -> None:
    """Enemies matter more near an objective, and most near the one on which the side has the most pressure."""
    weights, most = battle.weights[side], 1.0
    for index in range(battle.settings.objective_count):
        most = max(most, battle.objectives[index].pressure[side] * battle.objectives[index].is_present)
    for number in platoon_range(battle, 1 - side):
        enemy = platoon_at(battle, number)
        enemy.importance = weights.target_battery if enemy.duty == Duty.BATTERY else 1.0
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        importance = (weights.target_near_objective + objective.pressure[side] / most) * objective.is_present
        near = platoons_near(battle, 1 - side, block_of(objective.at), weights.target_objective_radius)
        near &= ~index_of(battle, 1 - side).observers
        while near:
            place, near = pop_lowest(near)
            enemy = platoon_in(battle, 1 - side, place)
            contests = weights.target_on_objective * ((enemy.occupies >> index & 1 != 0) & objective.is_present)
            enemy.importance = max(enemy.importance, importance + contests)


@kernel
def give_tasks(battle: Battle, side: int) -> None:
    ours = battle.sides[side]
    evaluate_tasks(battle, side)
    _rate_targets(battle, side)
    if battle.ai.change == Change.FOCUS:
        ours.focus = battle.ai.objective
    if ours.focus != NOBODY and not battle.objectives[ours.focus].is_present:
        ours.focus = NOBODY
    for number in range(ours.end - 1, ours.first - 1, -1):  # the infantry chooses first
        platoon = platoon_at(battle, number)
        if not is_on_table(platoon) or _is_contesting(battle, platoon):
            continue
        is_settled = ours.tactics.keeps_tasks or platoon.role != Role.PLATOON
        if stance_of(battle, platoon) == Change.SEND:
            platoon.sent_to = battle.ai.objective
        if platoon.sent_to != NOBODY and battle.objectives[platoon.sent_to].is_present:
            _assign(battle, platoon, platoon.sent_to)
        elif ours.focus != NOBODY and (can_take(battle.objectives[ours.focus], side) or platoon.duty == Duty.ARMOUR):
            _assign(battle, platoon, ours.focus)
        elif not (is_settled and battle.objectives[platoon.task].is_present):
            _assign(battle, platoon, _best_task(battle, platoon))
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if is_at_stake(battle, side, objective) and not objective.is_occupied[side]:
            _send_to_contest(battle, side, index)
