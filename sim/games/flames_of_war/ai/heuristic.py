"""The heuristic player's order for each platoon in the Movement step: advance, charge, stay to shoot, or dig in."""

from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai import assault_choice
from sim.games.flames_of_war.ai.evaluation import deadlines, is_at_stake, nearest_enemy, strength_of, turns_to_reach
from sim.games.flames_of_war.ai.steering import head_for
from sim.games.flames_of_war.ai.target_choice import best_shot, has_line_to
from sim.games.flames_of_war.enums import Action, Duty, Role
from sim.games.flames_of_war.rules.distances import CHARGE, HOLDING_DISTANCE
from sim.games.flames_of_war.rules.movement import KEEP_AWAY_AT_THE_DOUBLE
from sim.games.flames_of_war.rules.platoons import is_on_table, nearest_team, objective_distance
from sim.games.flames_of_war.rules.victory import can_take, side_stands_on
from sim.games.flames_of_war.state import Battle, Change, Objective, Platoon, platoon_at, platoon_range, team_at
from sim.jit import kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF, length

_MEAN_DIE = 3.5


@kernel
def _has_good_shot(battle: Battle, platoon: Platoon) -> bool:
    """Whether its best volley is worth standing still for. It also sets the order to face that target."""
    weights, vision = battle.weights[platoon.side], _MEAN_DIE * battle.settings.night_sight if battle.is_dark else INF
    target, _, kills = best_shot(battle, platoon, False, vision, 0)
    if target != NOBODY:
        platoon.order.face_x, platoon.order.face_y = platoon_at(battle, target).x, platoon_at(battle, target).y
    return kills >= weights.move_good_shot / (weights.careful_good_shot if battle.ai.change == Change.CAREFUL else 1.0)


@kernel
def _hold(battle: Battle, platoon: Platoon, enemy_gap: float) -> None:
    """Stay. Tanks turn to face the enemy, and others dig in if they have no cover and nothing to shoot at."""
    order, team = platoon.order, team_at(battle, platoon.typical)
    if platoon.is_armoured:
        is_behind = team.dx * (order.face_x - platoon.x) + team.dy * (order.face_y - platoon.y) < 0
        order.action = Action.TURN if is_behind else Action.STAY
    elif not (team.is_dug_in or team.in_cover):
        is_firing = platoon.duty == Duty.BATTERY and enemy_gap <= platoon.battery.reach and not platoon.is_pinned
        order.action = Action.STAY if is_firing or _has_good_shot(battle, platoon) else Action.DIG_IN


@kernel
def _waits_to_shoot(battle: Battle, platoon: Platoon, objective: Objective, enemy_gap: float) -> bool:
    """Whether a platoon that is to take an objective stays to fire instead, as it may while there is time."""
    sure, possible = deadlines(battle, platoon.side, objective)
    is_guarded, turns = objective.is_occupied[1 - platoon.side] != 0, turns_to_reach(platoon, objective)
    has_time = (sure if sure >= battle.core.turn else possible) - battle.core.turn >= turns + int(is_guarded)
    if battle.ai.change == Change.BOLD or not (has_time or (is_guarded and platoon.duty == Duty.SUPPORT)):
        return False
    is_stalled = is_guarded and enemy_gap <= CHARGE
    prefers_fire = platoon.duty != Duty.INFANTRY or battle.ai.change == Change.CAREFUL
    can_win = not is_guarded and battle.core.turn + 1 >= battle.settings.win_from and turns <= 1
    return not can_win and (is_stalled or (prefers_fire and _has_good_shot(battle, platoon)))


@kernel
def _stays_on_guard(battle: Battle, platoon: Platoon, objective: Objective, is_in_support: bool) -> bool:
    """Whether a platoon that is not on the objective that it guards can do that from where it is."""
    is_covered = side_stands_on(battle, platoon.side, objective)
    if not is_covered and objective.nearest[1 - platoon.side] <= 1:
        return platoon.duty == Duty.BATTERY and turns_to_reach(platoon, objective) > 1
    if platoon.duty == Duty.BATTERY or (is_covered and is_in_support and not platoon.is_armoured):
        return True
    return platoon.duty != Duty.INFANTRY and _has_good_shot(battle, platoon)


@kernel
def _move_commander(battle: Battle, platoon: Platoon, enemy_gap: float) -> None:
    """He follows a platoon that is strong, near, and as fast as he is."""
    weights, escort, best = battle.weights[platoon.side], platoon, 0.0
    for number in platoon_range(battle, platoon.side):
        other = platoon_at(battle, number)
        if is_on_table(other) and other.role == Role.PLATOON:
            score = strength_of(battle, other, platoon.side)
            score *= weights.commander_same_kind if other.is_armoured == platoon.is_armoured else 1.0
            distance = weights.commander_distance + box_gap(platoon.box, other.box)
            score *= (weights.commander_infantry if other.duty == Duty.INFANTRY else 1.0) / distance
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
    if stays:
        _hold(battle, platoon, enemy_gap)
    else:
        safe = KEEP_AWAY_AT_THE_DOUBLE if battle.ai.change == Change.BOLD else battle.sides[side].tactics.double_beyond
        is_safe = enemy_gap - 2 * platoon.min_move > safe * (weights.move_tank_caution if platoon.is_armoured else 1.0)
        order.spread = 1.0 if is_in_support else min(platoon.max_spread, weights.move_open_frontage)
        head_for(battle, platoon, objective.at.x, objective.at.y, is_safe and gap > platoon.min_move + HOLDING_DISTANCE)
