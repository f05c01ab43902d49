"""Which units may fire in each step, and what a salvo, a countermarch and a caracole need."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import Arm, FireMode, Order, Step, WeaponKind
from sim.games.fire_and_sword.rules.arcs_and_targets import Aim
from sim.games.fire_and_sword.rules.constants import SMALL_SHIFT
from sim.games.fire_and_sword.rules.special_manoeuvres import MANOEUVRES_A_TURN
from sim.games.fire_and_sword.state import Battle, Unit, is_active, side_of, unit_at
from sim.jit import inline
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import Quadrant, length


@inline
def is_countermarching(unit: Unit) -> bool:
    is_formed = unit.countermarch and unit.order == Order.MOVE and unit.ranks > 1
    return is_formed and unit.turn_flags.travelled <= SMALL_SHIFT + EPSILON / 2


@inline
def is_loaded(battle: Battle, unit: Unit) -> bool:
    """Whether the unit is able to fire, leaving aside which step of combat it is."""
    if unit.turn_flags.has_fired or unit.ammunition == 0 or not is_active(unit):
        return False
    is_limbered = unit.mounted == 1 and unit.speed.arm == Arm.GUN
    is_surprised = battle.core.turn == 1 and side_of(battle, unit).is_surprised
    is_unready = is_surprised and unit.weapon.kind >= WeaponKind.MATCHLOCK
    return unit.turn_flags.manoeuvres < MANOEUVRES_A_TURN and not (is_limbered or is_unready)


@inline
def may_fire(battle: Battle, unit: Unit, step: Step) -> bool:
    flags = unit.turn_flags
    if step == Step.STANDING_FIRE:
        is_due = unit.order == Order.DEFENCE and unit.foe == NOBODY
    elif step == Step.MOVING_FIRE:
        is_due = unit.foe == NOBODY and (unit.order != Order.DEFENCE or flags.waits)
    elif unit.foe == NOBODY:
        is_due = False
    else:
        has_held = unit.order == Order.DEFENCE and (flags.waits or battle.settings.free_held_fire)
        is_charged = unit_at(battle, unit.foe).turn_flags.is_charging
        is_due = flags.is_charging or (is_charged and (has_held or is_countermarching(unit)))
    return is_due and is_loaded(battle, unit)


@inline
def reach_of(unit: Unit) -> float:
    """The farthest that a target can be. A countermarch that stepped back may measure from where it began."""
    return unit.weapon.maximum + unit.turn_flags.backed * is_countermarching(unit)


@inline
def range_in(unit: Unit, aim: Aim, mode: int) -> float:
    return aim.range - unit.turn_flags.backed if mode == FireMode.COUNTERMARCH else aim.range


@inline
def may_use(battle: Battle, unit: Unit, aim: Aim, mode: int, step: Step) -> bool:
    if range_in(unit, aim, mode) > unit.weapon.maximum + EPSILON:
        return False
    if mode == FireMode.ONE_RANK:
        return True
    if unit.second_front != Quadrant.FRONT:
        return False
    if mode == FireMode.SALVO:
        is_ready = unit.salvo and unit.ammunition >= battle.settings.salvo_rounds
        is_short = aim.range <= unit.weapon.short + EPSILON
        return is_ready and is_short and (step != Step.MELEE or unit.order == Order.DEFENCE)
    if mode == FireMode.COUNTERMARCH:
        return step == Step.MOVING_FIRE and is_countermarching(unit)
    if not (unit.caracole and step == Step.MOVING_FIRE and unit.order == Order.MOVE and unit.ranks > 1):
        return False
    at, start, target = unit.at, unit.turn_flags.start, unit_at(battle, aim.target).at
    is_towards = length(target.x - at.x, target.y - at.y) <= length(target.x - start.x, target.y - start.y) + EPSILON
    is_one_move = unit.turn_flags.backed == 0 and unit.turn_flags.travelled <= unit.speed.move + 10 * EPSILON
    return is_towards and is_one_move and unit.speed.arm == Arm.HORSE
