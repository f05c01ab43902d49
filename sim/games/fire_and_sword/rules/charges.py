"""Charges, and the moves that they force: evading, falling back and pursuit."""

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Arm, Counter, Happening, Order
from sim.games.fire_and_sword.rules.arcs_and_range import can_see
from sim.games.fire_and_sword.rules.casualties import disengage
from sim.games.fire_and_sword.rules.events import report, report_deed, report_place, tally
from sim.games.fire_and_sword.rules.formation import BERTH, find_lane, go, leave_position
from sim.games.fire_and_sword.rules.movement import wheel
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, is_steady, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, Quadrant, block_of, direction, gap, quadrant, sweep_distance, to_local, to_world


@inline
def may_charge(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Any enemy in sight, but not an officer while a unit of another kind is nearer."""
    if not target.is_present:
        return False
    if target.is_officer:
        distance, theirs = gap(block_of(unit.at), block_of(target.at)), enemy_of(battle, unit)
        for number in range(theirs.first, theirs.end):
            other = unit_at(battle, number)
            is_unit = other.is_present and not other.is_officer
            if is_unit and gap(block_of(unit.at), block_of(other.at)) < distance - EPSILON:
                return False
    return can_see(battle, unit, target, unit.at.x, unit.at.y, False)


@inline
def is_ahead(unit: Unit, target: Unit) -> bool:
    return sweep_distance(block_of(unit.at), unit.at.dx, unit.at.dy, block_of(target.at)) < INF


@inline
def takes_in_flank(target: Unit, x: float, y: float) -> bool:
    """Whether an attack from a point strikes an edge that no bases face. A fleeing unit has no front."""
    edge = quadrant(block_of(target.at), x, y)
    return (not is_steady(target)) | ((edge != Quadrant.FRONT) & (edge != target.second_front))


@inline
def engage(battle: Battle, unit: Unit, target: Unit, x: float, y: float) -> None:
    """Start or join a melee, having come from a point."""
    unit.foe, unit.flanks, battle.has_melee = target.number, takes_in_flank(target, x, y), True
    if target.foe == NOBODY:
        target.foe, target.flanks = unit.number, False


@inline
def give_ground(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, distance: float, kind: Happening) -> None:
    """Straight away from an enemy, without turning."""
    ux, uy, _ = direction(unit.at.x - enemy.at.x, unit.at.y - enemy.at.y)
    go(battle, tables, unit, find_lane(battle, unit, ux, uy, distance, BERTH, True))
    leave_position(unit)
    report_place(battle, tables, kind, unit, enemy.number)


@inline
def fall_back(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Out of a melee, by half a move."""
    foe = unit_at(battle, unit.foe)
    disengage(battle, unit)
    give_ground(battle, tables, unit, foe, unit.gait.move / 2, Happening.FALL_BACK)


@inline
def may_evade(unit: Unit) -> bool:
    is_free = is_steady(unit) and unit.foe == NOBODY and not (unit.doings.has_evaded or unit.doings.is_held)
    return unit.evade and is_free and unit.order != Order.CHARGE


@kernel
def rush(battle: Battle, tables: Tables, unit: Unit, distance: float) -> None:
    """Straight ahead, into the first enemy in the way. One that evades goes a normal move, and loses its shot."""
    while True:
        lane = find_lane(battle, unit, unit.at.dx, unit.at.dy, distance, 0.0, True)
        met = unit_at(battle, unit.number if lane.met == NOBODY else lane.met)
        if met.side == unit.side or not (may_evade(met) and reactions.would_evade(battle, met, unit)):
            break
        met.doings.has_evaded = met.doings.has_fired = True
        tally(battle, tables, met, Counter.EVASIONS)
        give_ground(battle, tables, met, unit, met.gait.move, Happening.EVADE)
    go(battle, tables, unit, lane)
    leave_position(unit)
    report_place(battle, tables, Happening.CHARGE, unit, unit.doings.target)
    if met.side == unit.side:
        return
    is_countered = met.order == Order.CHARGE and met.foe == NOBODY
    engage(battle, unit, met, unit.doings.start.x, unit.doings.start.y)
    unit.doings.is_charging = True
    if met.foe == unit.number:
        met.doings.charged_by, met.doings.is_charging = unit.number, is_countered and not unit.flanks
    tally(battle, tables, unit, Counter.CHARGES)
    report(battle, tables, Happening.CONTACT, unit, met.number, (int(unit.flanks), int(is_countered), 0, 0))


@kernel
def begin_charge(battle: Battle, tables: Tables, unit: Unit, target: Unit) -> bool:
    """One wheel if it is needed, forward or else backward, and the rest of the normal move. False if it is illegal."""
    if not may_charge(battle, unit, target):
        return False
    if not is_ahead(unit, target):
        at = unit.at
        inner = at.half_width if to_local(block_of(at), target.at.x, target.at.y)[0] > 0 else -at.half_width
        for pivot in (inner, -inner):  # the corner that stays put then runs at the target's centre
            x, y = to_world(block_of(at), pivot, at.half_depth)
            ux, uy, _ = direction(target.at.x - x, target.at.y - y)
            if wheel(battle, tables, unit, ux, uy, pivot != inner):
                break
        if not is_ahead(unit, target):
            report_place(battle, tables, Happening.MOVE, unit, NOBODY)
            return True
    unit.doings.target, battle.has_melee = target.number, True
    if target.doings.charged_by == NOBODY:
        target.doings.charged_by = unit.number
    rush(battle, tables, unit, max(unit.doings.move_left, 0.0))
    return True


@inline
def press_charge(battle: Battle, tables: Tables, unit: Unit) -> None:
    """The extra move, in the melee step. If the target is no longer ahead, the charge is over."""
    if unit.doings.target != NOBODY and unit.foe == NOBODY and is_steady(unit):
        target = unit_at(battle, unit.doings.target)
        if unit.gait.extra > 0 and target.is_present and is_ahead(unit, target):
            rush(battle, tables, unit, unit.gait.extra)
        if unit.foe == NOBODY:
            unit.doings.target = NOBODY


@kernel
def stop_charge(battle: Battle, tables: Tables, unit: Unit, holds: bool) -> None:
    """It loses its order, so it does not count as charging if an enemy reaches it afterwards."""
    unit.order, unit.doings.target, unit.doings.is_charging = Order.NONE.value, NOBODY, False
    tally(battle, tables, unit, Counter.CHARGES_STOPPED)
    report_deed(battle, tables, Happening.CHARGE_STOPPED, unit, 0)
    if holds and unit.foe != NOBODY:
        fall_back(battle, tables, unit)


@inline
def pursue(battle: Battle, tables: Tables, unit: Unit, quarry: Unit) -> None:
    """A winner follows its foe, if half a move will bring it into contact again."""
    x, y = unit.at.x, unit.at.y
    ux, uy, _ = direction(quarry.at.x - x, quarry.at.y - y)
    lane = find_lane(battle, unit, ux, uy, unit.gait.move / 2, 0.0, True)
    if lane.met == quarry.number and (unit.gait.arm == Arm.FOOT or unit.gait.arm == Arm.HORSE):
        go(battle, tables, unit, lane)
        leave_position(unit)
        engage(battle, unit, quarry, x, y)
        tally(battle, tables, unit, Counter.PURSUITS)
        report_place(battle, tables, Happening.PURSUE, unit, quarry.number)
