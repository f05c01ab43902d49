"""What the heuristic player expects of an attack, in shares of an army's points."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.close_combat import edges_of, pool_of
from sim.games.napoleon.shooting import has_clear_shot, is_in_range, most_dice, range_to, ties_kill
from sim.games.napoleon.state import Battle, Unit, in_line, may_be_within
from sim.games.napoleon.terms import Arm
from sim.games.napoleon.volleys import mean_dead, mean_pairs_won
from sim.jit import inline, kernel
from sim.tabletop.blocks import HAIR
from sim.tabletop.geometry import NEVER

_COMMANDER = 0.015  # what a rider of a command unit is worth besides his points
_ANY_MAN = 1e-6  # so that even a man with no points is worth a shot
_LOADED = 1.5  # how much better it is to shoot at muskets that have yet to answer
_SILENCED = 0.8  # the share of a man's fire that is lost if he falls before he shoots


@inline
def worth_of(unit: Unit) -> float:
    """Of one of its men."""
    return unit.worth_a_man + (_COMMANDER if unit.arm == Arm.COMMAND else _ANY_MAN)


@inline
def volley_dead(battle: Battle, tables: Tables, unit: Unit, target: Unit, distance: float) -> float:
    return mean_dead(tables, unit, most_dice(unit, distance), ties_kill(battle, target, distance), target.men)


@inline
def volley_worth(battle: Battle, tables: Tables, unit: Unit, target: Unit, distance: float) -> float:
    is_loaded = (target.arm == Arm.INFANTRY) & (target.has_acted == 0) & (distance <= target.range)
    return volley_dead(battle, tables, unit, target, distance) * worth_of(target) * (_LOADED if is_loaded else 1.0)


@kernel
def exchange_worth(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, distance: float) -> float:
    """The balance of a volley each at this distance. The side with the initiative thins the other's."""
    dead = volley_dead(battle, tables, unit, enemy, distance) if is_in_range(unit, distance) else 0.0
    lost = volley_dead(battle, tables, enemy, unit, distance) if is_in_range(enemy, distance) else 0.0
    if battle.initiative == unit.side:
        lost *= 1 - _SILENCED * dead / enemy.men
    else:
        dead *= 1 - _SILENCED * lost / unit.men
    return dead * worth_of(enemy) - battle.sides[unit.side].tactics.caution * lost * worth_of(unit)


@kernel
def bout_worth(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, is_charging: bool, is_charged: bool) -> float:
    """The balance of one bout of close combat."""
    ours, theirs = pool_of(unit), pool_of(enemy)
    edge, their_edge = edges_of(unit, enemy, is_charging, is_charged)
    dead = min(mean_pairs_won(battle, tables, ours, theirs, edge), enemy.men)
    lost = min(mean_pairs_won(battle, tables, theirs, ours, their_edge), unit.men)
    return dead * worth_of(enemy) - battle.sides[unit.side].tactics.caution * lost * worth_of(unit)


@kernel
def take_aim(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Note the best target that it can shoot at. Sight is dear, so only a better one than the last is tested."""
    aim, enemies, best = unit.aim, battle.sides[1 - unit.side], 0.0
    aim.target, aim.is_stale = NOBODY, 0
    for place in range(enemies.first, enemies.last):
        target = in_line(battle, place)
        if may_be_within(unit, target, unit.range + HAIR) & (target.combats == 0):
            distance = range_to(battle, unit, target)
            worth = volley_worth(battle, tables, unit, target, distance)
            if worth > best and is_in_range(unit, distance) and has_clear_shot(battle, unit, target):
                best, aim.target, aim.distance, aim.target_men = worth, target.number, distance, target.men


@kernel
def shot_worth(battle: Battle, tables: Tables, unit: Unit) -> float:
    """Of its best shot; 0 if it has none. It aims afresh once its target has lost half its men."""
    aim = unit.aim
    if aim.is_stale or (aim.target != NOBODY and 2 * battle.units[aim.target].men <= aim.target_men):
        take_aim(battle, tables, unit)
    if aim.target == NOBODY:
        return 0.0
    return volley_worth(battle, tables, unit, battle.units[aim.target], aim.distance)


@kernel
def nearest_enemy(battle: Battle, unit: Unit) -> Unit:
    """By their centres. One in close combat counts only if there is no other."""
    enemies = battle.sides[1 - unit.side]
    nearest, least = enemies.first, 2 * NEVER
    for place in range(enemies.first, enemies.last):
        enemy = in_line(battle, place)
        x, y = enemy.at.x - unit.at.x, enemy.at.y - unit.at.y
        square = x * x + y * y + (NEVER if enemy.combats else 0.0)
        nearest, least = (place if square < least else nearest), min(square, least)
    return in_line(battle, nearest)
