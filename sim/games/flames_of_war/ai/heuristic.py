"""The heuristic player's order for each platoon in the Movement step: advance, charge, stay to shoot, or dig in."""

import math

from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai import assault_choice
from sim.games.flames_of_war.ai.evaluation import (
    danger_to,
    is_at_stake,
    spare_turns,
    stance_of,
    strength_of,
    turns_to_reach,
)
from sim.games.flames_of_war.ai.position_choice import improve_position
from sim.games.flames_of_war.ai.steering import head_for
from sim.games.flames_of_war.ai.target_choice import best_shot, has_line_to, sight_range
from sim.games.flames_of_war.enums import Action, Change, Duty, Role
from sim.games.flames_of_war.rules.distances import CHARGE, HOLDING_DISTANCE
from sim.games.flames_of_war.rules.movement import KEEP_AWAY_AT_THE_DOUBLE
from sim.games.flames_of_war.rules.platoon_index import nearest_enemy
from sim.games.flames_of_war.rules.platoons import is_on_table, nearest_team, objective_distance
from sim.games.flames_of_war.rules.victory import can_take, side_stands_on
from sim.games.flames_of_war.state import Battle, Objective, platoon_at, platoon_range, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import length


@kernel
def _has_good_shot(battle: Battle, platoon: Platoon, factor: float) -> bool:
    """Whether its best volley is worth standing still for. It also sets the order to face that target."""
    weights, is_careful = battle.weights[platoon.side], stance_of(battle, platoon) == Change.CAREFUL
    target, _, kills = best_shot(battle, platoon, False, sight_range(battle), 0)
    if target != NOBODY:
        platoon.order.face_x, platoon.order.face_y = platoon_at(battle, target).x, platoon_at(battle, target).y
    return kills >= factor * weights.move_good_shot / (weights.careful_good_shot if is_careful else 1.0)


@kernel
def _hold(battle: Battle, platoon: Platoon, enemy_gap: float) -> None:
    """Stay. Tanks turn to face the enemy, and others dig in if they have no cover and nothing to shoot at."""
    order, team = platoon.order, team_at(battle, platoon.typical)
    if platoon.is_armoured:
        is_behind = team.dx * (order.face_x - platoon.x) + team.dy * (order.face_y - platoon.y) < 0
        order.action = Action.TURN if is_behind else Action.STAY
    elif not (team.is_dug_in or team.in_cover):
        is_firing = platoon.duty == Duty.BATTERY and enemy_gap <= platoon.battery.reach and not platoon.is_pinned
        factor = math.exp(battle.weights[platoon.side].move_dig_in)
        order.action = Action.STAY if is_firing or _has_good_shot(battle, platoon, factor) else Action.DIG_IN


@kernel
def _waits_to_shoot(battle: Battle, platoon: Platoon, objective: Objective, enemy_gap: float) -> bool:
    """Whether a platoon that is to take an objective stays to fire instead, as it may while there is time."""
    is_guarded, turns = objective.is_occupied[1 - platoon.side] != 0, turns_to_reach(platoon, objective)
    has_time, change = spare_turns(battle, platoon, objective) >= 0, stance_of(battle, platoon)
    if change == Change.BOLD or not (has_time or (is_guarded and platoon.duty == Duty.SUPPORT)):
        return False
    is_stalled = is_guarded and enemy_gap <= CHARGE
    prefers_fire = platoon.duty != Duty.INFANTRY or change == Change.CAREFUL
    can_win = not is_guarded and battle.core.turn + 1 >= battle.settings.win_from and turns <= 1
    return not can_win and (is_stalled or (prefers_fire and _has_good_shot(battle, platoon, 1.0)))


@kernel
def _stays_on_guard(battle: Battle, platoon: Platoon, objective: Objective, is_in_support: bool) -> bool:
    """Whether a platoon that is not on the objective that it guards can do that from where it is."""
    is_covered = side_stands_on(battle, platoon.side, objective)
    if not is_covered and objective.nearest[1 - platoon.side] <= 1:
        return platoon.duty == Duty.BATTERY and turns_to_reach(platoon, objective) > 1
    if platoon.duty == Duty.BATTERY or (is_covered and is_in_support and not platoon.is_armoured):
        return True
    return platoon.duty != Duty.INFANTRY and _has_good_shot(battle, platoon, 1.0)


@kernel
def _move_commander(battle: Battle, platoon: Platoon, enemy_gap: float) -> None:
    """He follows a platoon that is strong, near, as fast as he is, and hard pressed."""
    weights, escort, best = battle.weights[platoon.side], platoon, 0.0
    for number in platoon_range(battle, platoon.side):
        other = platoon_at(battle, number)
        if is_on_table(other) and other.role == Role.PLATOON:
            score = strength_of(battle, other, platoon.side)
            score *= weights.commander_same_kind if other.is_armoured == platoon.is_armoured else 1.0
            distance = weights.commander_distance + box_gap(platoon.box, other.box)
            score *= (weights.commander_infantry if other.duty == Duty.INFANTRY else 1.0) / distance
            objective = battle.objectives[other.task]
            if can_take(objective, 1 - platoon.side):
                score *= 1 + weights.commander_danger * danger_to(battle, platoon.side, objective)
            if score > best:
                escort, best = other, score
    platoon.task = escort.task
    is_near = box_gap(platoon.box, escort.box) <= escort.command_distance - weights.commander_margin
    if escort.number == platoon.number or (is_near and not team_at(battle, escort.typical).has_moved):
        _hold(battle, platoon, enemy_gap)
    else:
        behind = weights.commander_tank_behind if platoon.is_armoured else weights.commander_behind
        head_for(battle, platoon, escort.x, escort.y - battle.sides[platoon.side].forward * behind, escort.has_doubled)


@kernel
def _sees_enemy(battle: Battle, platoon: Platoon) -> bool:
    """Whether an observer sees a platoon that its battery could usefully shell."""
    for number in platoon_range(battle, 1 - platoon.side):
        other = platoon_at(battle, number)
        matters = other.importance > 1 or platoon.side == battle.settings.defender
        if is_on_table(other) and matters and has_line_to(battle, platoon, other):
            return True
    return False


@kernel
def _dares_to_double(battle: Battle, platoon: Platoon, objective: Objective, enemy_gap: float) -> bool:
    """Whether going at the double leaves it far enough from the enemy. One that is late accepts less."""
    weights, is_bold = battle.weights[platoon.side], stance_of(battle, platoon) == Change.BOLD
    safe = KEEP_AWAY_AT_THE_DOUBLE if is_bold else battle.sides[platoon.side].tactics.double_beyond
    safe = safe * (weights.move_tank_caution if platoon.is_armoured else 1.0) - weights.move_double_daring
    if weights.move_double_hurry and can_take(objective, platoon.side):
        safe -= weights.move_double_hurry / (1 + max(spare_turns(battle, platoon, objective), 0.0))
    return enemy_gap - 2 * platoon.min_move > safe


@kernel
def give_order(battle: Battle, platoon: Platoon) -> None:
    order, objective, side = platoon.order, battle.objectives[platoon.task], platoon.side
    order.action, order.spread, order.clears, weights = Action.STAY, 1.0, True, battle.weights[side]
    gap, must_take = objective_distance(battle, platoon, objective), can_take(objective, side)
    is_on_it, is_in_support = gap <= HOLDING_DISTANCE, gap <= weights.move_support_distance
    is_dug_in, is_stuck = team_at(battle, platoon.typical).is_dug_in, platoon.is_pinned or not platoon.min_move
    if is_dug_in and (is_stuck or (is_on_it and not must_take and platoon.role == Role.PLATOON)):
        return
    nearest, enemy_gap = nearest_enemy(battle, platoon)
    faced = platoon if nearest == NOBODY else platoon_at(battle, nearest)
    order.face_x, order.face_y = faced.x, faced.y
    must_contest = is_at_stake(battle, side, objective) and not side_stands_on(battle, side, objective)
    if is_stuck:
        stays = True
    elif platoon.duty == Duty.OBSERVER:
        is_near = length(platoon.x - objective.at.x, platoon.y - objective.at.y) <= weights.move_observer_distance
        stays = is_near or _sees_enemy(battle, platoon)
    elif platoon.duty == Duty.COMMAND and not (must_contest or (is_on_it and enemy_gap <= weights.commander_hold_gap)):
        _move_commander(battle, platoon, enemy_gap)
        return
    else:
        is_entrenched = not must_take and is_in_support and is_dug_in and not must_contest
        assaults = platoon.duty == Duty.INFANTRY or platoon.duty == Duty.ARMOUR
        if assaults and not is_entrenched and enemy_gap < platoon.min_move + CHARGE:
            order.charge_target = assault_choice.choose_charge_target(battle, platoon, objective)
        if order.charge_target != NOBODY:
            target = platoon_at(battle, order.charge_target)
            team = team_at(battle, nearest_team(battle, target, platoon.x, platoon.y, True)[0])
            order.action, order.x, order.y, order.spread = Action.MOVE, team.x, team.y, weights.assault_frontage
            return
        if is_on_it or must_contest:
            stays = is_on_it
        elif not must_take:
            stays = _stays_on_guard(battle, platoon, objective, is_in_support)
        elif platoon.duty == Duty.BATTERY:
            stays = box_gap(platoon.box, objective.at) <= platoon.battery.reach - weights.move_battery_margin
        else:
            stays = _waits_to_shoot(battle, platoon, objective, enemy_gap)
    if not stays:
        is_safe = _dares_to_double(battle, platoon, objective, enemy_gap)
        order.spread = 1.0 if is_in_support else min(platoon.max_spread, weights.move_open_frontage)
        head_for(battle, platoon, objective.at.x, objective.at.y, is_safe and gap > platoon.min_move + HOLDING_DISTANCE)
    is_free = not (is_stuck or must_contest or stance_of(battle, platoon) == Change.BOLD)
    if weights.position_choice and is_free and platoon.role == Role.PLATOON and platoon.duty != Duty.BATTERY:
        improve_position(battle, platoon, gap, enemy_gap)
    if order.action == Action.STAY:
        _hold(battle, platoon, enemy_gap)
