"""How the heuristic player moves a unit, with the order that it has."""

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai.charge_choice import best_charge
from sim.games.fire_and_sword.ai.danger import best_run
from sim.games.fire_and_sword.ai.evaluation import find_nearest_enemy, is_shooter
from sim.games.fire_and_sword.ai.fire_mode_choice import caracoles, countermarches
from sim.games.fire_and_sword.ai.manoeuvre_choice import firing_line, next_manoeuvre
from sim.games.fire_and_sword.ai.positioning import is_staying, seeks_enemy, stand_off, unit_to_supply
from sim.games.fire_and_sword.ai.steering import advance_or_detour, head_for, set_course
from sim.games.fire_and_sword.enums import Arm, Manoeuvre, MoraleState, Order, Rank
from sim.games.fire_and_sword.rules.blocking_and_passing import ENEMY_CLEARANCE
from sim.games.fire_and_sword.rules.charges import begin_charge
from sim.games.fire_and_sword.rules.constants import SMALL_SHIFT
from sim.games.fire_and_sword.rules.movement import (
    advance,
    change_frontage,
    move_freely,
)
from sim.games.fire_and_sword.rules.special_manoeuvres import MANOEUVRES_A_TURN, manoeuvre
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, side_at, side_of, turns_left, unit_at, weights_of
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import Quadrant, block_of, quadrant


@kernel
def _advance_warily(battle: Battle, tables: Tables, unit: Unit, wanted: float) -> bool:
    """Go as much of the way as is worth the danger. False if the unit backs away instead."""
    run = best_run(battle, unit, wanted, unit.turn_flags.move_left)
    if run < 0:
        advance(battle, tables, unit, run, False)
    else:
        advance_or_detour(battle, tables, unit, run, NOBODY)
    return run >= 0


@inline
def _shift_into_range(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Shift forward, if that brings the enemy into a nearer range band."""
    distance, weapon = unit.ai.distance, unit.weapon
    beyond = distance - (weapon.long if distance > weapon.long + EPSILON else weapon.short)
    if EPSILON < beyond <= SMALL_SHIFT and is_shooter(unit):
        advance(battle, tables, unit, min(beyond + weights_of(battle, unit).shift_margin, SMALL_SHIFT), False)


@inline
def _adjust_frontage(battle: Battle, tables: Tables, unit: Unit, stays: bool) -> None:
    """Form a column for a long way, and a line before the enemy is met."""
    plan, speed, weights = unit.ai, unit.speed, weights_of(battle, unit)
    way = min(plan.to_go, plan.distance - weights.far_distance)
    line = min(unit.usual_frontage, unit.bases) if countermarches(unit) or not stays else firing_line(battle, unit)
    if unit.frontage < line and (stays or plan.distance < weights.far_distance):
        change_frontage(battle, tables, unit, True)
    elif unit.frontage == 2 and speed.march > 0 and way > weights.column_moves * speed.move:
        change_frontage(battle, tables, unit, False)  # one base narrower is a column


@inline
def _close_in(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Go towards the nearest enemy. A unit that cannot shoot at it goes nearer, though a gun keeps its distance."""
    plan, weights, enemy = unit.ai, weights_of(battle, unit), unit_at(battle, unit.ai.enemy)
    slack, gap = enemy.at.half_width + plan.distance * weights.steer_enemy, stand_off(battle, unit)
    set_course(battle, tables, unit, (enemy.at.x, enemy.at.y, slack), plan.distance - gap)
    stop = weights.approach * gap * (1 - weights.approach_caracole * caracoles(unit))
    stop = ENEMY_CLEARANCE if plan.lacks_target and unit.speed.arm == Arm.GUN else stop
    is_hidden = plan.lacks_target and plan.distance < gap
    distance = plan.distance * weights.approach_unseen if is_hidden else plan.distance - stop
    if unit.speed.arm == Arm.GUN:
        distance = min(distance, plan.distance - weights.gun_stand_off * unit.weapon.long)
    _advance_warily(battle, tables, unit, distance)


@inline
def _go_to_objective(battle: Battle, tables: Tables, unit: Unit) -> None:
    plan, weights, objective = unit.ai, weights_of(battle, unit), battle.objectives[unit.ai.objective]
    slack = weights.steer_objective * objective.radius
    if plan.units_sent == 1 or turns_left(battle) <= 1:  # it must not pass the objective by
        slack = min(slack, max(objective.radius + (0.5 - weights.steer_width) * unit.at.half_width, 0.0))
    set_course(battle, tables, unit, (objective.x, objective.y, slack), plan.to_go)
    distance = plan.to_go + weights.objective_depth + objective.radius * weights.objective_depth_share
    _advance_warily(battle, tables, unit, distance)


@kernel
def _march(battle: Battle, tables: Tables, unit: Unit) -> None:
    plan, stays, weights = unit.ai, unit.ai.stays, weights_of(battle, unit)
    enemy = unit_at(battle, plan.enemy)
    _adjust_frontage(battle, tables, unit, stays)
    if not unit.fights:
        number = NOBODY if stays else unit_to_supply(battle, unit)  # opening out may have brought it into touch
        if number != NOBODY:
            friend = unit_at(battle, number)
            head_for(battle, tables, unit, friend.at.x, friend.at.y, friend.at.half_depth)
            advance_or_detour(battle, tables, unit, weights.far_distance, friend.number)
        return
    if stays:
        if _advance_warily(battle, tables, unit, 0.0):
            _shift_into_range(battle, tables, unit)
    elif seeks_enemy(battle, unit):
        _close_in(battle, tables, unit)
    else:
        _go_to_objective(battle, tables, unit)
    must_hold = plan.objective != NOBODY and turns_left(battle) == 0
    near = weights.far_distance * (weights.steer_onward if plan.to_go else 1.0)
    may_face_enemy = plan.distance < near and not must_hold
    if may_face_enemy and quadrant(block_of(unit.at), enemy.at.x, enemy.at.y) != Quadrant.FRONT:
        head_for(battle, tables, unit, enemy.at.x, enemy.at.y, plan.distance * weights.steer_facing)


@inline
def _defend(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Act under Defence. A second manoeuvre costs the shot, so only a unit with nothing to shoot at makes one."""
    stays = unit.ai.wanted_order != Order.DEFENCE or unit.ai.stays
    for _ in range(MANOEUVRES_A_TURN):
        action = next_manoeuvre(battle, unit, stays)
        if action.kind == Manoeuvre.NONE or not manoeuvre(battle, tables, unit, action):
            break
        if is_shooter(unit) and unit.ai.distance <= unit.weapon.maximum:
            break
    _shift_into_range(battle, tables, unit)


@kernel
def move_officer(battle: Battle, tables: Tables, officer: Unit) -> None:
    """An officer keeps behind the middle of his units, and nearer to those that will need rallying or orders."""
    side, weights = side_of(battle, officer), weights_of(battle, officer)
    x = y = total = 0.0
    for number in range(side.first, side.end):
        unit = unit_at(battle, number)
        is_his = unit.colonel != NOBODY and side.officers[unit.colonel].unit == officer.number
        counts = unit.is_present & unit.fights & (is_his | (officer.rank != Rank.COLONEL))
        need = weights.officer_rally * (unit.morale_state != MoraleState.GOOD_ORDER)
        need += weights.officer_idle * ((unit.order == Order.NONE) | (unit.order == Order.CHARGE))
        weight = counts * (1 + need)
        x, y, total = x + weight * unit.at.x, y + weight * unit.at.y, total + weight
    if total:
        move_freely(battle, tables, officer, x / total, y / total - weights.officer_distance * side.forward)


@inline
def _charge(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Charge the planned target if the enemy has not moved since the orders, and otherwise the best one."""
    is_as_planned = unit.ai.wanted_order == Order.CHARGE and not enemy_of(battle, unit).has_moved
    if is_as_planned and begin_charge(battle, tables, unit, unit_at(battle, unit.ai.target)):
        return
    target, _ = best_charge(battle, unit, unit.ai.margin - weights_of(battle, unit).charge_slack)
    if target != NOBODY:
        begin_charge(battle, tables, unit, unit_at(battle, target))


@inline
def move_order(battle: Battle, side: int) -> tuple[int, int]:
    """Bit masks of a side's units other than officers, and of those among them that move before the rest."""
    ours, units, chargers = side_at(battle, side), 0, 0
    for place in range(ours.end - ours.first):
        unit = unit_at(battle, ours.first + place)
        units |= int(not unit.is_officer) << place
        chargers |= int(unit.order == Order.CHARGE) << place
    return units, chargers * (battle.weights[side].charge_first >= 1)


@inline
def move(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Move a unit by its order. One with no order withdraws if it is disorganised, a wagon, or in danger."""
    if unit.order == Order.CHARGE:
        _charge(battle, tables, unit)
        return
    is_steady = unit.fights and unit.morale_state == MoraleState.GOOD_ORDER
    if unit.order == Order.NONE and is_steady and weights_of(battle, unit).caution == 0:
        return
    if enemy_of(battle, unit).has_moved or not unit.fights:  # a wagon goes by where its friends are
        find_nearest_enemy(battle, unit)
        unit.ai.stays = is_staying(battle, unit)
    near = weights_of(battle, unit).near_distance
    if unit.order == Order.MOVE:
        _march(battle, tables, unit)
    elif unit.order == Order.DEFENCE:
        _defend(battle, tables, unit)
    elif not is_steady and unit.ai.distance < near and (unit.ai.objective == NOBODY or unit.ai.to_go > 0):
        advance(battle, tables, unit, near if unit.at.dy * side_of(battle, unit).forward < 0 else -near, False)
    else:
        _advance_warily(battle, tables, unit, 0.0)
