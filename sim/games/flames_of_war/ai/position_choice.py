"""Where a platoon ends its move: where the heuristic planned, or where it would trade fire on better terms.

Every value is in points. A place is worth the best volley from it, less the losses to be expected there, and less a
cost for each turn of marching that would still lie ahead.
"""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import (
    is_at_stake,
    is_fair_fight,
    is_only_guard,
    spare_turns,
    stance_of,
    turns_to_reach,
)
from sim.games.flames_of_war.ai.steering import is_clear
from sim.games.flames_of_war.ai.target_choice import (
    Posture,
    kill_value,
    posture_of,
    sight_range,
    volley_at,
    weapons_for,
)
from sim.games.flames_of_war.enums import Action, Change, Duty, Role
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE
from sim.games.flames_of_war.rules.line_of_sight import is_concealed, is_in_sight
from sim.games.flames_of_war.rules.movement import KEEP_AWAY, KEEP_AWAY_AT_THE_DOUBLE, distance_to_terrain
from sim.games.flames_of_war.rules.platoons import is_on_table, morale_margin
from sim.games.flames_of_war.rules.shooting import can_hurt
from sim.games.flames_of_war.rules.victory import can_take
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel, unsigned
from sim.tabletop.aabb import box_gap, boxes_within, squared_distance
from sim.tabletop.geometry import INF, direction
from sim.tabletop.steering import detour, detours
from sim.tabletop.terrain import areas_at
from sim.tabletop.terrain_index import areas_around, areas_in_bounds

# The directions that are tried, in degrees to either side of the way to the objective.
_TURNS = detours([35, 80, 150])


@kernel
def _rivals(battle: Battle, platoon: Platoon, enemy: Platoon) -> int:
    """How many friends of its own kind, armoured or not, the enemy could fire at instead."""
    found = 0
    for number in platoon_range(battle, platoon.side):
        other = platoon_at(battle, number)
        is_alike = (other.is_armoured == platoon.is_armoured) & (other.role == Role.PLATOON)
        found += (
            is_alike & is_on_table(other) & (number != platoon.number) & boxes_within(other.box, enemy.box, enemy.reach)
        )
    return found


@inline
def _reach_against(battle: Battle, platoon: Platoon, target: Platoon) -> float:
    """How far off it could hurt a target: 0 if it has no weapon that can."""
    ours, theirs, reach = weapons_for(battle, platoon, target), battle.profiles[unsigned(target.main_profile)], 0.0
    for slot in range(ours.weapon_count):
        reach = max(reach, ours.weapons[slot].reach * can_hurt(ours.weapons[slot], theirs))
    return reach


@kernel
def survey_enemies(battle: Battle, platoon: Platoon, move: float) -> None:
    """Store the set of enemies with which it could trade fire after a move, and what each team lost to them costs.

    A team costs more as its platoon nears half strength, and its company too.
    """
    weights, plan = battle.weights[platoon.side], battle.ai.plan
    risk = weights.position_tank_risk if platoon.is_armoured else weights.position_gun_risk
    risk = weights.position_infantry_risk if platoon.duty == Duty.INFANTRY else risk
    is_guard = not can_take(battle.objectives[platoon.task], platoon.side)
    risk *= math.exp(weights.position_guard_risk * is_guard + weights.position_fair_risk * is_fair_fight(battle))
    wear = (platoon.destroyed + 1) / (platoon.destroyed + platoon.fighting + 1)
    risk *= 1 + weights.position_morale * wear / (1 + max(morale_margin(battle, platoon.side), 0))
    risk *= platoon.team_value[platoon.side] * (
        1 + weights.careful_risk * (stance_of(battle, platoon) == Change.CAREFUL)
    )
    plan.enemies, plan.best_shot = 0, 0.0
    for number in platoon_range(battle, 1 - platoon.side):
        enemy = platoon_at(battle, number)
        if is_on_table(enemy) & ((enemy.role == Role.PLATOON) | enemy.is_armoured):
            gap, reach = box_gap(platoon.box, enemy.box) - move, _reach_against(battle, enemy, platoon)
            enemy.threat_range = reach and reach + weights.position_closing * enemy.min_move
            enemy.target_range = _reach_against(battle, platoon, enemy)
            if enemy.threat_range > max(gap, 0.0):
                plan.enemies |= 1 << enemy.place
                enemy.threat_cost = risk / (1 + weights.position_sharing * _rivals(battle, platoon, enemy))
            if enemy.target_range > max(gap, 0.0):
                plan.enemies |= 1 << enemy.place
                enemy.target_value = kill_value(weights, enemy) * enemy.importance
                kills = volley_at(battle, weights, platoon, enemy, gap, True, False, posture_of(battle, enemy))[1]
                plan.best_shot = max(plan.best_shot, kills * enemy.target_value)


@kernel
def trade_at(
    battle: Battle, platoon: Platoon, x: float, y: float, action: Action, most: float
) -> tuple[float, float, int]:
    """At a place: the value of its best volley, the cost of the enemy's next fire, and who would fire the most of it.

    It stops counting once the cost is over `most`. Call `survey_enemies` first.
    """
    weights, terrain, team = battle.weights[platoon.side], battle.terrain, team_at(battle, platoon.typical)
    has_moved, is_doubling, vision = action != Action.STAY, action == Action.DOUBLE, sight_range(battle)
    is_hidden, in_cover = is_concealed(battle, team), team.is_dug_in | team.in_cover
    if has_moved:
        among = areas_in_bounds(terrain.index, x, x, y, y) & (battle.settings.concealing | terrain.cover)
        areas = among and areas_at(terrain, among, x, y)
        is_hidden, in_cover = (areas & battle.settings.concealing != 0) | battle.is_dark, areas & terrain.cover != 0
    posture = Posture(is_hidden, False, in_cover, False, is_doubling)
    shot, loss, worst, worst_loss, enemies = 0.0, 0.0, NOBODY, 0.0, battle.ai.plan.enemies
    while enemies and loss <= most:
        place, enemies = pop_lowest(enemies)
        enemy = platoon_at(battle, battle.sides[1 - platoon.side].first + place)
        gap = max(math.sqrt(squared_distance(enemy.box, x, y)) - platoon.box.half_depth, KEEP_AWAY)
        can_fire = (gap <= enemy.target_range) & (not is_doubling)
        if not (can_fire | (gap <= enemy.threat_range)):
            continue
        is_seen, reach = is_in_sight(battle, x, y, enemy.x, enemy.y), weapons_for(battle, enemy, platoon).reach
        if can_fire & is_seen & ((gap <= vision) | team_at(battle, enemy.typical).has_fired):
            kills = volley_at(battle, weights, platoon, enemy, gap, has_moved, False, posture_of(battle, enemy))[1]
            shot = max(shot, kills * enemy.target_value)
        must_move = (gap > reach) | (not is_seen) | (gap > vision)
        if (gap <= enemy.threat_range) & ((not must_move) | enemy.is_armoured | is_seen):
            kills = volley_at(battle, weights, enemy, platoon, min(gap, reach), must_move, enemy.is_pinned, posture)[1]
            cost = kills * enemy.threat_cost * (weights.position_unseen if must_move else 1.0)
            loss += cost
            if cost > worst_loss:
                worst, worst_loss = enemy.number, cost
    return shot, loss, worst


@kernel
def _marching_cost(battle: Battle, platoon: Platoon) -> float:
    """Of each inch that is left to go. It rises as time runs out for taking the objective, or the enemy nears it."""
    weights, objective = battle.weights[platoon.side], battle.objectives[platoon.task]
    cost = weights.position_tank_pull if platoon.is_armoured else weights.position_gun_pull
    cost = weights.position_infantry_pull if platoon.duty == Duty.INFANTRY else cost
    if can_take(objective, platoon.side):
        cost *= 1 + weights.position_hurry / (1 + max(spare_turns(battle, platoon, objective), 0.0))
        early = max(battle.settings.win_from - battle.core.turn - turns_to_reach(platoon, objective), 0.0)
        cost *= 1 + weights.position_race * is_fair_fight(battle) / (1 + early)
    else:
        share = objective.pressure[1 - platoon.side] / (
            objective.pressure[0] + objective.pressure[1] + weights.danger_base
        )
        cost *= weights.position_guard_pull + weights.position_guard_hurry * share
    return cost * platoon.strength / platoon.min_move


@kernel
def _consider(battle: Battle, platoon: Platoon, ux: float, uy: float, run: float, action: Action, bonus: float) -> bool:
    """Keep a move if it is the best so far, and say so. Rough going shortens it, and may bog the platoon down."""
    weights, plan, objective = battle.weights[platoon.side], battle.ai.plan, battle.objectives[platoon.task]
    profile, settings, terrain, value = battle.profiles[platoon.main_profile], battle.settings, battle.terrain, bonus
    if run > profile.rough_move:
        open_run = distance_to_terrain(battle, plan.rough, platoon.x, platoon.y, ux, uy, run)
        run = min(run, max(profile.rough_move, open_run))
    x, y = platoon.x + ux * run, platoon.y + uy * run
    gap = max(math.sqrt(squared_distance(objective.at, x, y)) - platoon.box.half_depth, 0.0)
    is_on_it = plan.is_on_objective if action == Action.STAY else gap <= HOLDING_DISTANCE - weights.position_margin
    if (plan.must_stay_on and not is_on_it) or abs(x) > terrain.half_width or abs(y) > terrain.half_depth:
        return False
    value += plan.seize_value * is_on_it - plan.marching_cost * max(gap - plan.stand_off, 0.0)
    if run > 0 and not profile.is_on_foot:
        bogs = distance_to_terrain(battle, plan.rough & settings.difficult, platoon.x, platoon.y, ux, uy, run) < run
        value -= weights.position_bog * platoon.strength * bogs
    best_case = INF if action == Action.STAY else weights.position_shot * plan.best_shot
    if value + best_case <= plan.value:
        return False
    shot, loss, worst = trade_at(battle, platoon, x, y, action, value + best_case - plan.value)
    value += weights.position_shot * shot - loss
    if value <= plan.value:
        return False
    plan.value, plan.threat = value, worst
    return True


@kernel
def _begin_plan(battle: Battle, platoon: Platoon, gap: float) -> None:
    weights, plan, objective = battle.weights[platoon.side], battle.ai.plan, battle.objectives[platoon.task]
    must_take, is_alone = can_take(objective, platoon.side), is_only_guard(battle, platoon, objective)
    plan.value, plan.threat, plan.is_on_objective = -INF, NOBODY, gap <= HOLDING_DISTANCE
    plan.must_stay_on = plan.is_on_objective and is_at_stake(battle, platoon.side, objective)
    may_win, enemy_turns = battle.core.turn + 1 >= battle.settings.win_from, objective.nearest[1 - platoon.side]
    prize = weights.position_seize * (may_win and must_take and not objective.is_occupied[1 - platoon.side])
    contest = weights.position_contest * (may_win and can_take(objective, 1 - platoon.side)) / (1 + enemy_turns**2)
    plan.seize_value = is_alone * (weights.position_hold + prize + contest)
    plan.marching_cost = _marching_cost(battle, platoon)
    guard_stand_off = weights.position_guard_stand_off + weights.position_guard_moves * platoon.min_move
    plan.stand_off = weights.position_stand_off if must_take else guard_stand_off
    plan.stand_off += weights.position_gun_stand_off * platoon.reach * (platoon.duty == Duty.SUPPORT)
    plan.rough = areas_around(battle.terrain.index, platoon.box, 2 * platoon.max_move) & battle.settings.rough


@kernel
def _consider_other_moves(battle: Battle, platoon: Platoon, move: float, tries_straight: bool) -> None:
    """Towards each area of concealing terrain in reach, and in each of some directions. Obstacles bar the way."""
    order, at, obstacles = platoon.order, battle.objectives[platoon.task].at, 0
    for index in range(battle.settings.obstacle_count):
        obstacles |= int(not battle.obstacles[index].has_gap) << index
    ahead_x, ahead_y, distance = direction(at.x - platoon.x, at.y - platoon.y)
    hides = areas_around(battle.terrain.index, platoon.box, move) & battle.settings.concealing
    turn = 0 if tries_straight else 1
    while hides or turn < len(_TURNS):
        if hides:
            index, hides = pop_lowest(hides)
            area = battle.terrain.areas[unsigned(index)].at
            ux, uy, run = direction(area.x - platoon.x, area.y - platoon.y)
        else:
            ux, uy = detour(ahead_x, ahead_y, _TURNS, turn)
            run, turn = move if turn else distance, turn + 1
        run = min(run, move)
        is_open = not obstacles or is_clear(battle, platoon, 0, obstacles, ux, uy, run)
        if is_open and _consider(battle, platoon, ux, uy, run, Action.MOVE, 0.0):
            order.action, order.x, order.y = Action.MOVE, platoon.x + ux * run, platoon.y + uy * run


@kernel
def improve_position(battle: Battle, platoon: Platoon, gap: float, enemy_gap: float) -> None:
    """Compare its order with staying and with other moves, and keep the best. It then faces the worst threat.

    `gap` is its distance from its objective.
    """
    weights, plan, order = battle.weights[platoon.side], battle.ai.plan, platoon.order
    move = min(platoon.min_move, battle.settings.night_move) if battle.is_dark else platoon.min_move
    double = min(battle.profiles[platoon.main_profile].double_move, enemy_gap - KEEP_AWAY_AT_THE_DOUBLE)
    may_double = order.action == Action.DOUBLE and double > move and not battle.is_dark
    survey_enemies(battle, platoon, double if may_double else move)
    if not plan.enemies:
        return
    _begin_plan(battle, platoon, gap)
    bonus, was_staying = weights.position_plan * platoon.strength, order.action == Action.STAY
    at = battle.objectives[platoon.task].at
    was_going_straight = not was_staying and order.x == at.x and order.y == at.y
    if not was_staying:
        ux, uy, distance = direction(order.x - platoon.x, order.y - platoon.y)
        order.action = Action.MOVE
        _consider(battle, platoon, ux, uy, min(move, distance), Action.MOVE, bonus)
        if may_double and _consider(battle, platoon, ux, uy, min(double, distance), Action.DOUBLE, bonus):
            order.action = Action.DOUBLE
    foxholes = weights.position_foxholes * platoon.strength * team_at(battle, platoon.typical).is_dug_in
    if _consider(battle, platoon, 0.0, 0.0, 0.0, Action.STAY, bonus * was_staying + foxholes):
        order.action = Action.STAY
    _consider_other_moves(battle, platoon, move, not was_going_straight)
    if plan.threat != NOBODY:
        order.face_x, order.face_y = platoon_at(battle, plan.threat).x, platoon_at(battle, plan.threat).y
