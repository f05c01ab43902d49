"""Who may fire and how, and what a volley needs: its dice and its modifiers."""

from typing import NamedTuple

import numpy as np

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import (
    CARACOLE_ROOM,
    PENALTIES,
    SMALL_SHIFT,
    Arm,
    Missile,
    Mode,
    Modifier,
    Obstacles,
    Order,
    Spirit,
    Step,
)
from sim.games.fire_and_sword.rules.arcs_and_range import Aim
from sim.games.fire_and_sword.rules.rolls import limited
from sim.games.fire_and_sword.rules.special_manoeuvres import MANOEUVRES_A_TURN
from sim.games.fire_and_sword.state import Battle, Unit, is_steady, side_of, unit_at
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import Quadrant, block_of, length, moved, quadrant, touch
from sim.tabletop.terrain import areas_at, areas_crossed

_SUMS = np.arange(2 * max(Modifier))
_PENALTY = sum((_SUMS & each > 0) * penalty for each, penalty in PENALTIES.items()) + np.zeros(1, np.int8)


class Volley(NamedTuple):
    dice: int
    modifiers: int
    skill: int  # after the modifiers, and so perhaps below 1
    save: int


@inline
def is_countermarching(unit: Unit) -> bool:
    is_formed = unit.countermarch and unit.order == Order.MOVE and unit.ranks > 1
    return is_formed and unit.doings.travelled <= SMALL_SHIFT + EPSILON / 2


@inline
def is_loaded(battle: Battle, unit: Unit) -> bool:
    """Whether anything but the step of combat keeps a unit from firing."""
    if unit.doings.has_fired or unit.ammunition == 0 or not is_steady(unit):
        return False
    is_limbered = unit.mounted == 1 and unit.gait.arm == Arm.GUN
    is_unready = battle.core.turn == 1 and side_of(battle, unit).is_surprised and unit.weapon.kind >= Missile.MATCHLOCK
    return unit.doings.manoeuvres < MANOEUVRES_A_TURN and not (is_limbered or is_unready)


@inline
def may_fire(battle: Battle, unit: Unit, step: Step) -> bool:
    doings = unit.doings
    if step == Step.STANDING_FIRE:
        is_due = unit.order == Order.DEFENCE and unit.foe == NOBODY
    elif step == Step.MOVING_FIRE:
        is_due = unit.foe == NOBODY and (unit.order != Order.DEFENCE or doings.waits)
    elif unit.foe == NOBODY:
        is_due = False
    else:
        has_held = unit.order == Order.DEFENCE and (doings.waits or battle.rules.free_held_fire)
        is_charged = unit_at(battle, unit.foe).doings.is_charging
        is_due = doings.is_charging or (is_charged and (has_held or is_countermarching(unit)))
    return is_due and is_loaded(battle, unit)


@inline
def reach_of(unit: Unit) -> float:
    """A countermarch that stepped back may take its range from where it began."""
    return unit.weapon.maximum + unit.doings.backed * is_countermarching(unit)


@inline
def range_in(unit: Unit, aim: Aim, mode: int) -> float:
    return aim.range - unit.doings.backed if mode == Mode.COUNTERMARCH else aim.range


@inline
def may_use(battle: Battle, unit: Unit, aim: Aim, mode: int, step: Step) -> bool:
    if range_in(unit, aim, mode) > unit.weapon.maximum + EPSILON:
        return False
    if mode == Mode.ONE_RANK:
        return True
    if unit.second_front != Quadrant.FRONT:
        return False
    if mode == Mode.SALVO:
        is_ready = unit.salvo and unit.ammunition >= battle.rules.salvo_rounds
        return (
            is_ready
            and aim.range <= unit.weapon.short + EPSILON
            and (step != Step.MELEE or unit.order == Order.DEFENCE)
        )
    if mode == Mode.COUNTERMARCH:
        return step == Step.MOVING_FIRE and is_countermarching(unit)
    if not (unit.caracole and step == Step.MOVING_FIRE and unit.order == Order.MOVE and unit.ranks > 1):
        return False
    at, start, target = unit.at, unit.doings.start, unit_at(battle, aim.target).at
    is_towards = length(target.x - at.x, target.y - at.y) <= length(target.x - start.x, target.y - start.y) + EPSILON
    is_one_move = unit.doings.backed == 0 and unit.doings.travelled <= unit.gait.move + 10 * EPSILON
    return is_towards and is_one_move and unit.gait.arm == Arm.HORSE


@kernel
def is_cramped(battle: Battle, unit: Unit) -> bool:
    """Whether neither flank has 4 cm free."""
    at = unit.at
    strip = Block(at.x, at.y, at.dx, at.dy, CARACOLE_ROOM / 2, at.half_depth)
    for sign in (1.0, -1.0):
        if has_room(battle, unit, moved(strip, at.dy, -at.dx, sign * (at.half_width + CARACOLE_ROOM / 2))):
            return False
    return True


@kernel
def _is_among_wagons(battle: Battle, unit: Unit) -> bool:
    side = side_of(battle, unit)
    for number in range(side.first, side.end):
        friend = unit_at(battle, number)
        if friend.is_present and friend.gait.arm == Arm.WAGON and touch(block_of(unit.at), block_of(friend.at)):
            return True
    return False


@inline
def cover_of(battle: Battle, target: Unit, x: float, y: float) -> int:
    """The best cover that a unit has against fire from a point: a `Modifier`, or 0."""
    rules, cover = battle.rules, 0
    if battle.terrain.cover:
        areas = areas_at(battle.terrain, battle.terrain.cover, target.at.x, target.at.y)
        cover = Modifier.WORKS.value if areas & rules.works else Modifier.COVER.value if areas else 0
    if target.obstacles == Obstacles.SET and quadrant(block_of(target.at), x, y) == Quadrant.FRONT:
        cover = max(cover, target.obstacles_cover)
    if cover == 0 and side_of(battle, target).has_wagons and target.gait.arm != Arm.HORSE:
        return Modifier.COVER.value * _is_among_wagons(battle, target)
    return cover


@inline
def volley_of(battle: Battle, unit: Unit, aim: Aim, mode: int, step: Step) -> Volley:
    rules, target, distance = battle.rules, unit_at(battle, aim.target), range_in(unit, aim, mode) - EPSILON
    is_hazy = rules.poor_visibility or (
        rules.smoke != 0
        and areas_crossed(battle.terrain, rules.smoke, unit.at.x, unit.at.y, target.at.x, target.at.y) != 0
    )
    has_stood = unit.order == Order.DEFENCE and unit.doings.travelled <= SMALL_SHIFT + EPSILON
    has_moved = not has_stood and mode != Mode.SALVO and mode != Mode.COUNTERMARCH
    is_disorganised = unit.spirit == Spirit.DISORGANISED
    modifiers = (
        cover_of(battle, target, unit.at.x, unit.at.y)
        + Modifier.SKIRMISHERS.value * target.skirmishers
        + Modifier.POOR_VISIBILITY.value * is_hazy
        + Modifier.MOVED.value * has_moved
        + Modifier.IN_MELEE.value * (step == Step.MELEE or target.foe != NOBODY)
        + Modifier.MOUNTED.value * (unit.gait.arm == Arm.HORSE and not unit.saddle_shot)
        + Modifier.LONG_RANGE.value * (unit.weapon.short < distance <= unit.weapon.long)
        + Modifier.MAXIMUM_RANGE.value * (unit.weapon.long < distance)
        + Modifier.CRAMPED.value * (mode == Mode.CARACOLE and is_cramped(battle, unit))
        + Modifier.DISORGANISED.value * is_disorganised
    )
    ranks = 1 if mode == Mode.ONE_RANK else 2 if mode == Mode.COUNTERMARCH else 3
    ranks = rules.salvo_ranks if mode == Mode.SALVO else ranks
    skill = unit.skill - int(_PENALTY[unsigned(modifiers)]) - rules.disorder_penalty * is_disorganised
    save = limited(target.resistance - unit.weapon.effectiveness)
    return Volley(min(aim.files * ranks, unit.bases) * unit.shots, modifiers, skill, save)


@inline
def to_hit(battle: Battle, skill: int) -> int:
    return limited(skill) if battle.rules.ones_always_hit or skill > 0 else 0
