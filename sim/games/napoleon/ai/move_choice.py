"""Where the heuristic player moves infantry, cavalry, guns and its command unit, and how it steers round obstacles."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.charge_choice import try_charge
from sim.games.napoleon.ai.evaluation import exchange_value
from sim.games.napoleon.ai.merge_choice import try_merge
from sim.games.napoleon.ai.target_choice import choose_target
from sim.games.napoleon.enums import Arm, Stance
from sim.games.napoleon.rules.collision import DETOURS
from sim.games.napoleon.rules.guards import keeps_tether
from sim.games.napoleon.rules.movement import may_charge, move_allowance, try_formation_change, try_move
from sim.games.napoleon.state import (
    Battle,
    Unit,
    centres_apart,
    heading_and_gap,
    may_be_within,
    nth_unit,
    side_at,
    weights_of,
)
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, block_of, faced, gap, in_arc, moved
from sim.tabletop.steering import detour

_BEARINGS_TRIED = (0, 3, 4, 7, 8)  # the resolution of the search: straight, then 45 and 90 degrees to either side


@kernel
def _steer(battle: Battle, unit: Unit, ux: float, uy: float, step: float) -> None:
    """Choose a move that faces in a direction and goes `step` along it, or backwards if `step` is below 0."""
    here, distance, weights = block_of(unit.at), min(abs(step), move_allowance(unit)), weights_of(battle, unit)
    turned, sign = faced(here, ux, uy), 1.0 if step >= 0 else -1.0
    if distance > weights.least_step and keeps_tether(battle, unit, moved(turned, ux, uy, sign * distance)):
        for bearing in _BEARINGS_TRIED:
            way_x, way_y = detour(sign * ux, sign * uy, DETOURS, bearing)
            if try_move(battle, unit, turned, way_x, way_y, distance / weights.detour_divisor, distance):
                return
    if ux * here.dx + uy * here.dy < weights.facing_cosine:
        try_move(battle, unit, turned, ux, uy, 0.0, 0.0)


@kernel
def _nearest_enemy(battle: Battle, unit: Unit) -> Unit:
    """Measured between centres. An enemy in close combat counts only if there is no other."""
    enemies = side_at(battle, 1 - unit.side)
    nearest, least = enemies.first, 2 * INF
    for place in range(enemies.first, enemies.end):
        enemy = nth_unit(battle, place)
        x, y = enemy.at.x - unit.at.x, enemy.at.y - unit.at.y
        square = x * x + y * y + (INF if enemy.combats else 0.0)
        nearest, least = (place if square < least else nearest), min(square, least)
    return nth_unit(battle, nearest)


@inline
def _changes_formation(battle: Battle, unit: Unit, enemy: Unit, distance: float, is_advancing: bool) -> bool:
    """It forms line before it could be attacked. It marches only if that makes up for the two moves spent changing."""
    spare = distance - unit.march - unit.range - weights_of(battle, unit).march_enemy_moves * enemy.move
    if unit.is_marching:
        return spare < 0 or not is_advancing
    marched = spare * unit.march / max(unit.march + enemy.move, 1.0)  # the floor avoids a division by 0
    return is_advancing and not unit.is_guard and marched * (unit.march - unit.move) > 2 * unit.march * unit.move > 0


@kernel
def _move_infantry(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, stance: int) -> None:
    """To short range, to long range or not at all, whichever gives the best exchange of fire; or a better charge."""
    if unit.is_guard and not (unit.is_marching or may_be_within(unit, enemy, unit.move + unit.range)):
        return
    (ux, uy, distance), is_advancing = heading_and_gap(unit, enemy), stance == Stance.ADVANCE
    if _changes_formation(battle, unit, enemy, distance, is_advancing) and try_formation_change(battle, unit):
        return
    reach, best, margin = move_allowance(unit), 0.0, weights_of(battle, unit).range_margin
    step = reach if is_advancing and not unit.is_guard else 0.0
    if distance - reach < unit.range and not (unit.is_marching or enemy.combats):
        distance = gap(faced(block_of(unit.at), ux, uy), block_of(enemy.at))
        if distance - reach < unit.range - margin:
            step, best = 0.0, exchange_value(battle, tables, unit, enemy, distance)
        for wanted in (unit.range - margin, min(battle.settings.short_range, unit.range) - margin):
            if 0 < distance - wanted <= reach:
                value = exchange_value(battle, tables, unit, enemy, wanted)
                if value > best:
                    step, best = distance - wanted, value
    if distance <= reach and may_charge(unit, False) and try_charge(battle, tables, unit, max(best, 0.0)):
        return
    if stance == Stance.WITHDRAW and best <= 0 and distance < enemy.move + enemy.range + reach:
        step = -reach
    _steer(battle, unit, ux, uy, step)


@inline
def _threat_range(unit: Unit, enemy: Unit) -> float:
    """From how far an enemy could hurt cavalry in this round, or with the first move of the next."""
    if enemy.arm == Arm.INFANTRY:
        return enemy.range + (0.0 if enemy.has_acted else enemy.move)
    if enemy.arm == Arm.CAVALRY and (not enemy.has_acted or enemy.move < unit.move):
        return enemy.move
    return enemy.canister_range


@kernel
def _move_cavalry(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, stance: int) -> None:
    """A charge, if one gains anything. Otherwise near enough to charge next round, but out of the enemy's reach."""
    if try_charge(battle, tables, unit, 0.0):
        return
    ux, uy, distance = heading_and_gap(unit, enemy)
    enemies, weights, step = side_at(battle, 1 - unit.side), weights_of(battle, unit), 0.0
    caution = min(side_at(battle, unit.side).tactics.caution, weights.cavalry_most_caution)
    if stance == Stance.ADVANCE:
        step = max(min(unit.move, distance - unit.move * weights.cavalry_standoff), 0.0)
    elif stance == Stance.WITHDRAW:
        step = -min(unit.move, max(weights.cavalry_withdraw_to - distance, 0.0))
    for place in range(enemies.first, enemies.end):
        other = nth_unit(battle, place)
        threat = caution * _threat_range(unit, other)
        if may_be_within(unit, other, threat + max(step, 0.0)) and not other.combats:
            to_x, to_y, apart = heading_and_gap(unit, other)
            closing = to_x * ux + to_y * uy
            if closing > weights.cavalry_threat_cosine:
                step = min(step, (apart - threat - weights.range_margin) / closing)
    _steer(battle, unit, ux, uy, step)


@kernel
def _move_gun(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, stance: int) -> None:
    """Only to come into range or to turn. A move costs its shot, and friends that block it may soon be gone."""
    ux, uy, distance = heading_and_gap(unit, enemy)
    is_too_far = distance > unit.range - weights_of(battle, unit).range_margin
    if is_too_far or not in_arc(block_of(unit.at), block_of(enemy.at)):
        choose_target(battle, tables, unit)
        if unit.ai.target == NOBODY:
            _steer(battle, unit, ux, uy, INF if is_too_far and stance == Stance.ADVANCE else 0.0)


@kernel
def choose_move(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Write the unit's move in `battle.action`, or leave that as it is if the unit stays."""
    ours, weights = side_at(battle, unit.side), weights_of(battle, unit)
    if unit.arm == Arm.ARTILLERY and unit.ai.had_target:
        return
    if ours.has_merging and unit.men <= ours.tactics.merge_at * unit.full_men and try_merge(battle, unit):
        return
    enemy, stance = _nearest_enemy(battle, unit), ours.tactics.stance
    if unit.arm == Arm.INFANTRY:
        _move_infantry(battle, tables, unit, enemy, stance)
    elif unit.arm == Arm.CAVALRY:
        _move_cavalry(battle, tables, unit, enemy, stance)
    elif unit.arm == Arm.ARTILLERY:
        _move_gun(battle, tables, unit, enemy, stance)
    elif centres_apart(unit, enemy) < weights.command_retreat_at:
        ux, uy, _ = heading_and_gap(unit, enemy)
        _steer(battle, unit, ux, uy, -weights.command_retreat_step)
