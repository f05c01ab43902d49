"""Where the heuristic player moves each arm."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import exchange_worth, nearest_enemy, towards
from sim.games.napoleon.ai.steering import best_charge, charge, seek_men, steer
from sim.games.napoleon.ai.target_choice import take_aim
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.movement import may_charge, pace, plot_formation
from sim.games.napoleon.state import Battle, Stance, Unit, centres_apart, in_line, may_be_within, side_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, block_of, faced, gap, in_arc

_MARGIN = 0.5  # by which a unit means to be inside a range, or outside one
_DANGER = 30.0  # how near an enemy's centre comes before a command unit leaves
_COMMAND_STEP = 8.0  # so that its guard can keep up


@inline
def _changes_formation(unit: Unit, enemy: Unit, distance: float, stance: int) -> bool:
    """It forms line a round before it could be attacked, and marches only if that wins back both changes."""
    spare = distance - unit.march - unit.range - 2 * enemy.move
    if unit.is_marching:
        return spare < 0 or stance != Stance.ADVANCE
    ours = spare * unit.march / max(unit.march + enemy.move, 1.0)
    return (
        stance == Stance.ADVANCE
        and not unit.is_guard
        and ours * (unit.march - unit.move) > 2 * unit.march * unit.move > 0
    )


@kernel
def _move_infantry(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, stance: int) -> None:
    """To short range, to long range or not at all, whichever makes the best exchange; or a better charge."""
    if unit.is_guard and not (unit.is_marching or may_be_within(unit, enemy, unit.move + unit.range)):
        return
    ux, uy, distance = towards(unit, enemy)
    if _changes_formation(unit, enemy, distance, stance) and plot_formation(battle, unit):
        return
    reach, best = pace(unit), 0.0
    step = reach if stance == Stance.ADVANCE and not unit.is_guard else 0.0
    if distance - reach < unit.range and not (unit.is_marching or enemy.combats):
        distance = gap(faced(block_of(unit.at), ux, uy), block_of(enemy.at))
        if distance - reach < unit.range - _MARGIN:
            step, best = 0.0, exchange_worth(battle, tables, unit, enemy, distance)
        for wanted in (unit.range - _MARGIN, min(battle.rules.short_range, unit.range) - _MARGIN):
            if 0 < distance - wanted <= reach:
                worth = exchange_worth(battle, tables, unit, enemy, wanted)
                if worth > best:
                    step, best = distance - wanted, worth
    if distance <= reach and may_charge(unit, False) and charge(battle, tables, unit, max(best, 0.0)):
        return
    if stance == Stance.WITHDRAW and best <= 0 and distance < enemy.move + enemy.range + reach:
        step = -reach
    steer(battle, unit, ux, uy, step)


@inline
def _threat(unit: Unit, enemy: Unit) -> float:
    """How far off an enemy could hurt cavalry in this round, or with the first move of the next."""
    if enemy.arm == Arm.INFANTRY:
        return enemy.range + (0.0 if enemy.has_acted else enemy.move)
    if enemy.arm == Arm.CAVALRY and (not enemy.has_acted or enemy.move < unit.move):
        return enemy.move
    return enemy.canister_range


@kernel
def is_eager(battle: Battle, tables: Tables, unit: Unit) -> bool:
    """Whether cavalry has a charge to make, or one to get away from."""
    enemies = side_at(battle, 1 - unit.side)
    for place in range(enemies.first, enemies.last):
        enemy = in_line(battle, place)
        is_free_cavalry = enemy.arm == Arm.CAVALRY and not enemy.combats
        if is_free_cavalry and centres_apart(unit, enemy) < enemy.move + 2 * enemy.model_size:
            return True
    return best_charge(battle, tables, unit, 0.0, INF)[0] != NOBODY


@kernel
def _move_cavalry(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, stance: int) -> None:
    """A charge if one pays. Otherwise near enough to charge next round, but out of harm's way."""
    if charge(battle, tables, unit, 0.0):
        return
    ux, uy, distance = towards(unit, enemy)
    enemies, caution = side_at(battle, 1 - unit.side), min(side_at(battle, unit.side).tactics.caution, 1.0)
    step = max(min(unit.move, distance - unit.move / 2), 0.0) if stance == Stance.ADVANCE else 0.0
    if stance == Stance.WITHDRAW:
        step = -min(unit.move, max(2 * _DANGER - distance, 0.0))
    for place in range(enemies.first, enemies.last):
        other = in_line(battle, place)
        threat = caution * _threat(unit, other)
        if may_be_within(unit, other, threat + max(step, 0.0)) and not other.combats:
            to_x, to_y, axis_gap = towards(unit, other)
            closing = to_x * ux + to_y * uy
            if closing > 0.3:
                step = min(step, (axis_gap - threat - _MARGIN) / closing)
    steer(battle, unit, ux, uy, step)


@kernel
def _move_gun(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, stance: int) -> None:
    """A move costs its shot, and friends that mask it may soon be gone. It moves only for range, or to turn."""
    ux, uy, distance = towards(unit, enemy)
    is_too_far = distance > unit.range - _MARGIN
    if is_too_far or not in_arc(block_of(unit.at), block_of(enemy.at)):
        take_aim(battle, tables, unit)
        if unit.aim.target == NOBODY:
            steer(battle, unit, ux, uy, INF if is_too_far and stance == Stance.ADVANCE else 0.0)


@kernel
def manoeuvre(battle: Battle, tables: Tables, unit: Unit) -> None:
    ours = side_at(battle, unit.side)
    if unit.arm == Arm.ARTILLERY and unit.aim.had_target:
        return
    if ours.has_merging and unit.men <= ours.tactics.merge_at * unit.full_men and seek_men(battle, unit):
        return
    enemy = nearest_enemy(battle, unit)
    if unit.arm == Arm.INFANTRY:
        _move_infantry(battle, tables, unit, enemy, ours.tactics.stance)
    elif unit.arm == Arm.CAVALRY:
        _move_cavalry(battle, tables, unit, enemy, ours.tactics.stance)
    elif unit.arm == Arm.ARTILLERY:
        _move_gun(battle, tables, unit, enemy, ours.tactics.stance)
    elif centres_apart(unit, enemy) < _DANGER:
        ux, uy, _ = towards(unit, enemy)
        steer(battle, unit, ux, uy, -_COMMAND_STEP)
