"""A volley's dice, and the modifiers to its Skill: cover, visibility, movement and range."""

from typing import NamedTuple

import numpy as np

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import Arm, FireMode, Modifier, MoraleState, Obstacles, Order, Step
from sim.games.fire_and_sword.rules.arcs_and_targets import Aim
from sim.games.fire_and_sword.rules.constants import CARACOLE_ROOM, PENALTIES, SMALL_SHIFT
from sim.games.fire_and_sword.rules.fire_modes import range_in
from sim.games.fire_and_sword.rules.rolls import clamp_needed
from sim.games.fire_and_sword.state import Battle, Unit, side_of, unit_at
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import Quadrant, block_of, moved, quadrant, touch
from sim.tabletop.terrain import areas_at, areas_crossed

_SUMS = np.arange(2 * max(Modifier))
_PENALTY = sum((_SUMS & each > 0) * penalty for each, penalty in PENALTIES.items()) + np.zeros(1, np.int8)


class Volley(NamedTuple):
    dice: int
    modifiers: int
    skill: int  # after the modifiers, and so perhaps below 1
    save: int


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
        if friend.is_present and friend.speed.arm == Arm.WAGON and touch(block_of(unit.at), block_of(friend.at)):
            return True
    return False


@inline
def cover_of(battle: Battle, target: Unit, x: float, y: float) -> int:
    """The best cover that a unit has against fire from a point: a `Modifier`, or 0."""
    settings, cover = battle.settings, 0
    if battle.terrain.cover:
        areas = areas_at(battle.terrain, battle.terrain.cover, target.at.x, target.at.y)
        cover = Modifier.WORKS.value if areas & settings.works else Modifier.COVER.value if areas else 0
    if target.obstacles == Obstacles.SET and quadrant(block_of(target.at), x, y) == Quadrant.FRONT:
        cover = max(cover, target.obstacles_cover)
    if cover == 0 and side_of(battle, target).has_wagons and target.speed.arm != Arm.HORSE:
        return Modifier.COVER.value * _is_among_wagons(battle, target)
    return cover


@inline
def volley_of(battle: Battle, unit: Unit, aim: Aim, mode: int, step: Step) -> Volley:
    settings, target, distance = battle.settings, unit_at(battle, aim.target), range_in(unit, aim, mode) - EPSILON
    is_obscured = settings.poor_visibility or (
        settings.smoke != 0
        and areas_crossed(battle.terrain, settings.smoke, unit.at.x, unit.at.y, target.at.x, target.at.y) != 0
    )
    has_stood = unit.order == Order.DEFENCE and unit.turn_flags.travelled <= SMALL_SHIFT + EPSILON
    has_moved = not has_stood and mode != FireMode.SALVO and mode != FireMode.COUNTERMARCH
    is_disorganised = unit.morale_state == MoraleState.DISORGANISED
    modifiers = (
        cover_of(battle, target, unit.at.x, unit.at.y)
        + Modifier.SKIRMISHERS.value * target.skirmishers
        + Modifier.POOR_VISIBILITY.value * is_obscured
        + Modifier.MOVED.value * has_moved
        + Modifier.IN_MELEE.value * (step == Step.MELEE or target.foe != NOBODY)
        + Modifier.MOUNTED.value * (unit.speed.arm == Arm.HORSE and not unit.saddle_shot)
        + Modifier.LONG_RANGE.value * (unit.weapon.short < distance <= unit.weapon.long)
        + Modifier.MAXIMUM_RANGE.value * (unit.weapon.long < distance)
        + Modifier.CRAMPED.value * (mode == FireMode.CARACOLE and is_cramped(battle, unit))
        + Modifier.DISORGANISED.value * is_disorganised
    )
    ranks = 1 if mode == FireMode.ONE_RANK else 2 if mode == FireMode.COUNTERMARCH else 3
    ranks = settings.salvo_ranks if mode == FireMode.SALVO else ranks
    skill = unit.skill - int(_PENALTY[unsigned(modifiers)]) - settings.disorder_penalty * is_disorganised
    save = clamp_needed(target.resistance - unit.weapon.effectiveness)
    return Volley(min(aim.files * ranks, unit.bases) * unit.shots, modifiers, skill, save)


@inline
def to_hit(battle: Battle, skill: int) -> int:
    return clamp_needed(skill) if battle.settings.ones_always_hit or skill > 0 else 0
