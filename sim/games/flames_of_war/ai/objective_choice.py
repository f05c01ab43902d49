"""Which objective each platoon is to take or to guard: its task."""

from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import (
    chance_to_take,
    deadlines,
    evaluate_objectives,
    is_at_stake,
    turns_to_reach,
)
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.enums import Duty, Role
from sim.games.flames_of_war.rules.platoons import is_on_table
from sim.games.flames_of_war.rules.victory import can_take, stands_on
from sim.games.flames_of_war.state import Battle, Change, Platoon, platoon_at, platoon_range, team_at
from sim.jit import kernel
from sim.tabletop.aabb import boxes_within
from sim.tabletop.geometry import INF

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
        objective.turns_left = deadlines(battle, taker, objective)[1] - battle.core.turn + int(taker == side)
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
def task_value(battle: Battle, platoon: Platoon, index: int) -> float:
    """What the platoon adds to its side's chances by making an objective its task. Call `evaluate_tasks` first."""
    objective, side, strength = battle.objectives[index], platoon.side, platoon.strength_at[index]
    others, enemy = max(objective.committed - strength * (platoon.task == index), 0.0), objective.pressure[1 - side]
    value, weights = 0.0, battle.weights[side]
    if can_take(objective, side):
        value += chance_to_take(weights, others + strength, enemy) - chance_to_take(weights, others, enemy)
    if can_take(objective, 1 - side):
        is_in_time = objective.nearest[1 - side] <= weights.task_time_margin * objective.turns_left
        loses_a_race = battle.settings.defender == NOBODY and side != battle.first_side
        urgency = (weights.task_race_urgency if loses_a_race else 1.0) if is_in_time else weights.task_late_urgency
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
            if value > best:
                choice, best = index, value
    return choice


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
        for number in platoon_range(battle, 1 - side):
            enemy = platoon_at(battle, number)
            is_near = boxes_within(enemy.box, objective.at, weights.target_objective_radius)
            enemy.importance = max(enemy.importance, importance * (is_near & (enemy.role != Role.OBSERVER)))


@kernel
def give_tasks(battle: Battle, side: int) -> None:
    ours = battle.sides[side]
    evaluate_tasks(battle, side)
    _rate_targets(battle, side)
    if battle.ai.change == Change.FOCUS:
        ours.focus = battle.ai.choice
    if ours.focus != NOBODY and not battle.objectives[ours.focus].is_present:
        ours.focus = NOBODY
    for number in range(ours.end - 1, ours.first - 1, -1):  # the infantry chooses first
        platoon = platoon_at(battle, number)
        if not is_on_table(platoon) or _is_contesting(battle, platoon):
            continue
        is_settled = ours.tactics.keeps_tasks or platoon.role != Role.PLATOON
        if ours.focus != NOBODY and (can_take(battle.objectives[ours.focus], side) or platoon.duty == Duty.ARMOUR):
            _assign(battle, platoon, ours.focus)
        elif not (is_settled and battle.objectives[platoon.task].is_present):
            _assign(battle, platoon, _best_task(battle, platoon))
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if is_at_stake(battle, side, objective) and not objective.is_occupied[side]:
            _send_to_contest(battle, side, index)
