"""A quick script for each arm. Units follow it far from the enemy, and with the weights `v1` everywhere."""

from sim.engine.state import Tables
from sim.games.napoleon.ai.charge_choice import try_charge
from sim.games.napoleon.ai.evaluation import exchange_value
from sim.games.napoleon.ai.manoeuvres import changes_formation, steer
from sim.games.napoleon.ai.merge_choice import try_merge, wants_men
from sim.games.napoleon.enums import Arm, Stance
from sim.games.napoleon.rules.movement import may_charge, move_allowance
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
from sim.tabletop.geometry import block_of, faced, gap


@kernel
def _move_infantry(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, stance: int) -> None:
    """To short range, to long range or not at all, whichever gives the best exchange of fire; or a better charge."""
    if unit.is_guard and not (unit.is_marching or may_be_within(unit, enemy, unit.move + unit.range)):
        return
    (ux, uy, distance), is_advancing = heading_and_gap(unit, enemy), stance == Stance.ADVANCE
    if changes_formation(battle, unit, enemy, distance, is_advancing):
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
    steer(battle, unit, ux, uy, step)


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
    steer(battle, unit, ux, uy, step)


@kernel
def follow_script(battle: Battle, tables: Tables, unit: Unit, enemy: Unit) -> None:
    """For infantry, cavalry or a command unit. `enemy` is the nearest."""
    ours, weights = side_at(battle, unit.side), weights_of(battle, unit)
    if wants_men(ours, unit) and try_merge(battle, unit):
        return
    stance = Stance.ADVANCE if ours.aggression > 0 else Stance.WITHDRAW if ours.aggression < 0 else Stance.HOLD
    if unit.arm == Arm.INFANTRY:
        _move_infantry(battle, tables, unit, enemy, stance.value)
    elif unit.arm == Arm.CAVALRY:
        _move_cavalry(battle, tables, unit, enemy, stance.value)
    elif centres_apart(unit, enemy) < weights.command_retreat_at:
        ux, uy, _ = heading_and_gap(unit, enemy)
        steer(battle, unit, ux, uy, -weights.command_retreat_step)
