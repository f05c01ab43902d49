"""Charges, and the moves away from an enemy: evading and falling back."""

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Counter, EventKind, Order
from sim.games.fire_and_sword.rules.blocking_and_passing import ENEMY_CLEARANCE, clear_path, move_along
from sim.games.fire_and_sword.rules.casualties import disengage
from sim.games.fire_and_sword.rules.events import log_event, log_position, log_value, tally
from sim.games.fire_and_sword.rules.formation import leave_position
from sim.games.fire_and_sword.rules.line_of_sight import can_see
from sim.games.fire_and_sword.rules.movement import wheel
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, is_active, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, Quadrant, block_of, direction, gap, quadrant, sweep_distance, to_local, to_world


@inline
def may_charge(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Any enemy in sight may be charged, except an officer while a unit of another kind is nearer."""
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
    return (not is_active(target)) | ((edge != Quadrant.FRONT) & (edge != target.second_front))


@inline
def engage(battle: Battle, unit: Unit, target: Unit, x: float, y: float) -> None:
    """Start or join a melee. (x, y) is where the unit came from, which decides whether it takes a flank."""
    unit.foe, unit.flanks, battle.has_melee = target.number, takes_in_flank(target, x, y), True
    if target.foe == NOBODY:
        target.foe, target.flanks = unit.number, False


@inline
def move_away(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, distance: float, kind: EventKind) -> None:
    """Move straight away from an enemy, without turning."""
    ux, uy, _ = direction(unit.at.x - enemy.at.x, unit.at.y - enemy.at.y)
    path = clear_path(battle, unit, ux, uy, distance, ENEMY_CLEARANCE, True)
    move_along(battle, tables, unit, path)
    leave_position(unit)
    log_position(battle, tables, kind, unit, enemy.number, path.run)


@inline
def fall_back(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Leave a melee, by half a move."""
    foe = unit_at(battle, unit.foe)
    disengage(battle, unit)
    move_away(battle, tables, unit, foe, unit.speed.move / 2, EventKind.FALL_BACK)


@inline
def may_evade(unit: Unit) -> bool:
    is_free = is_active(unit) and unit.foe == NOBODY and not (unit.turn_flags.has_evaded or unit.turn_flags.is_held)
    return unit.evade and is_free and unit.order != Order.CHARGE


@kernel
def charge_ahead(battle: Battle, tables: Tables, unit: Unit, distance: float) -> None:
    """Move straight ahead into the first enemy in the way. One that evades goes a normal move, and loses its shot."""
    while True:
        path = clear_path(battle, unit, unit.at.dx, unit.at.dy, distance, 0.0, True)
        met = unit_at(battle, unit.number if path.met == NOBODY else path.met)
        if met.side == unit.side or not (may_evade(met) and reactions.would_evade(battle, met, unit)):
            break
        met.turn_flags.has_evaded = met.turn_flags.has_fired = True
        tally(battle, tables, met, Counter.EVASIONS)
        move_away(battle, tables, met, unit, met.speed.move, EventKind.EVADE)
    move_along(battle, tables, unit, path)
    leave_position(unit)
    log_position(battle, tables, EventKind.CHARGE, unit, unit.turn_flags.target, path.run)
    if met.side == unit.side:
        return
    is_countered = met.order == Order.CHARGE and met.foe == NOBODY
    engage(battle, unit, met, unit.turn_flags.start.x, unit.turn_flags.start.y)
    unit.turn_flags.is_charging = True
    if met.foe == unit.number:
        met.turn_flags.charged_by, met.turn_flags.is_charging = unit.number, is_countered and not unit.flanks
    tally(battle, tables, unit, Counter.CHARGES)
    log_event(battle, tables, EventKind.CONTACT, unit, met.number, (int(unit.flanks), int(is_countered), 0, 0))


@inline
def inner_corner(unit: Unit, target: Unit) -> float:
    """How far to the right the front corner on the target's side is. A forward wheel pivots on it."""
    return unit.at.half_width if to_local(block_of(unit.at), target.at.x, target.at.y)[0] > 0 else -unit.at.half_width


@inline
def charge_facing(unit: Unit, target: Unit, pivot: float) -> tuple[float, float]:
    """A charger wheels until the corner that stays put will run at the target's centre."""
    x, y = to_world(block_of(unit.at), pivot, unit.at.half_depth)
    ux, uy, _ = direction(target.at.x - x, target.at.y - y)
    return ux, uy


@kernel
def begin_charge(battle: Battle, tables: Tables, unit: Unit, target: Unit) -> bool:
    """Wheel once if need be, forward or else backward, and go the rest of the normal move. False if it is illegal."""
    if not may_charge(battle, unit, target):
        return False
    if not is_ahead(unit, target):
        inner = inner_corner(unit, target)
        for pivot in (inner, -inner):
            ux, uy = charge_facing(unit, target, pivot)
            if wheel(battle, tables, unit, ux, uy, pivot != inner):
                break
        if not is_ahead(unit, target):
            log_position(battle, tables, EventKind.MOVE, unit, NOBODY, unit.turn_flags.travelled)
            return True
    unit.turn_flags.target, battle.has_melee = target.number, True
    if target.turn_flags.charged_by == NOBODY:
        target.turn_flags.charged_by = unit.number
    charge_ahead(battle, tables, unit, max(unit.turn_flags.move_left, 0.0))
    return True


@inline
def continue_charge(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Make the extra move, in the melee step. If the target is no longer ahead, the charge is over."""
    if unit.turn_flags.target != NOBODY and unit.foe == NOBODY and is_active(unit):
        target = unit_at(battle, unit.turn_flags.target)
        if unit.speed.extra > 0 and target.is_present and is_ahead(unit, target):
            charge_ahead(battle, tables, unit, unit.speed.extra)
        if unit.foe == NOBODY:
            unit.turn_flags.target = NOBODY


@kernel
def stop_charge(battle: Battle, tables: Tables, unit: Unit, holds: bool) -> None:
    """The unit loses its order, so it does not count as charging if an enemy reaches it afterwards."""
    unit.order, unit.turn_flags.target, unit.turn_flags.is_charging = Order.NONE.value, NOBODY, False
    tally(battle, tables, unit, Counter.CHARGES_STOPPED)
    log_value(battle, tables, EventKind.CHARGE_STOPPED, unit, 0)
    if holds and unit.foe != NOBODY:
        fall_back(battle, tables, unit)
