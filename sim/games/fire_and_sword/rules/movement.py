"""Moving under orders. Each kernel does as much as is legal of what it is asked, and says what it did."""

import math

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import SMALL_SHIFT, Counter, Order
from sim.games.fire_and_sword.rules.events import tally
from sim.games.fire_and_sword.rules.formation import (
    BERTH,
    Lane,
    find_lane,
    form_up,
    formed,
    go,
    leave_position,
    take_ground,
)
from sim.games.fire_and_sword.state import Battle, Unit, is_steady, side_of
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import Quadrant, block_of, direction, rotated, store_block, turned

_HOMEWARD = math.sqrt(0.5) - EPSILON  # a withdrawal goes within 45 degrees of straight for home


@inline
def wipe_doings(unit: Unit) -> None:
    doings = unit.doings
    store_block(doings.start, block_of(unit.at))
    doings.move_left = doings.travelled = doings.backed = 0.0
    doings.manoeuvres = doings.tests = 0
    doings.target = doings.charged_by = NOBODY
    doings.is_marching = doings.is_held = doings.is_charging = doings.has_evaded = False
    doings.has_fired = doings.waits = doings.found_no_target = doings.lost_a_base = False


@inline
def may_move(unit: Unit) -> bool:
    """A unit that has evaded has had its move."""
    return is_steady(unit) and unit.foe == NOBODY and not (unit.doings.is_held or unit.doings.has_evaded)


@inline
def begin_move(unit: Unit) -> None:
    """Bases that face another way must turn back before the unit can move."""
    gait, doings = unit.gait, unit.doings
    if unit.order == Order.DEFENCE:
        doings.move_left = min(SMALL_SHIFT, gait.move)  # some guns cannot be moved by hand
        return
    doings.is_marching = unit.order == Order.MOVE and unit.frontage == 1 and gait.march > 0
    doings.move_left = gait.move + gait.march * doings.is_marching
    if unit.second_front != Quadrant.FRONT and unit.order != Order.NONE:
        unit.second_front = Quadrant.FRONT.value
        doings.travelled += gait.manoeuvre_cost
        doings.move_left = max(doings.move_left - gait.manoeuvre_cost, 0.0)
    elif unit.second_front != Quadrant.FRONT:
        doings.move_left = 0.0


@inline
def is_homeward(battle: Battle, unit: Unit, uy: float) -> bool:
    return -uy * side_of(battle, unit).forward >= _HOMEWARD


@inline
def may_face(unit: Unit, dx: float, dy: float) -> bool:
    """A siege gun ends its turn within 90 degrees of how it began."""
    return unit.turns_about or unit.mounted == 1 or dx * unit.doings.start.dx + dy * unit.doings.start.dy >= -EPSILON


@inline
def _rate(unit: Unit, is_backward: bool) -> float:
    """What a centimetre costs. Going backward is at half speed, but for a shift or a charge's wheel."""
    return 2.0 if is_backward and (unit.order == Order.MOVE or unit.order == Order.NONE) else 1.0


@inline
def lane_ahead(battle: Battle, unit: Unit, distance: float, through: bool) -> Lane:
    """Straight ahead, or for a distance below 0 straight back. With no order, only towards home."""
    sign = 1.0 if distance > 0 else -1.0
    ux, uy = sign * unit.at.dx, sign * unit.at.dy
    wanted = min(abs(distance), unit.doings.move_left / _rate(unit, distance < 0))
    if wanted <= EPSILON or (unit.order == Order.NONE and not is_homeward(battle, unit, uy)):
        return Lane(ux, uy, 0.0, NOBODY, False)
    return find_lane(battle, unit, ux, uy, wanted, BERTH, through)


@kernel
def take_lane(battle: Battle, tables: Tables, unit: Unit, lane: Lane) -> None:
    """One that `lane_ahead` has just found."""
    if lane.run > EPSILON:
        is_backward = lane.ux * unit.at.dx + lane.uy * unit.at.dy < 0
        go(battle, tables, unit, lane)
        unit.doings.move_left -= _rate(unit, is_backward) * lane.run
        unit.doings.backed += lane.run * is_backward
        if unit.order != Order.DEFENCE:
            leave_position(unit)


@kernel
def advance(battle: Battle, tables: Tables, unit: Unit, distance: float, through: bool) -> None:
    take_lane(battle, tables, unit, lane_ahead(battle, unit, distance, through))


@kernel
def wheel(battle: Battle, tables: Tables, unit: Unit, dx: float, dy: float, backward: bool) -> bool:
    """Towards a facing, as far as the move allows, and false if there is no room.

    It pivots on a front corner, and is measured along the arc of the corner diagonally opposite.
    """
    at, doings = unit.at, unit.doings
    if doings.move_left <= EPSILON or not (unit.order == Order.MOVE or unit.order == Order.CHARGE):
        return False
    angle = math.atan2(dx * at.dy - dy * at.dx, dx * at.dx + dy * at.dy)  # clockwise
    rate, arc = _rate(unit, backward), 2 * unit.radius * abs(angle)
    if rate * arc > doings.move_left:
        angle *= doings.move_left / (rate * arc)
        arc, cos, sin = doings.move_left / rate, math.cos(angle), math.sin(angle)
        dx, dy = rotated(at.dx, at.dy, sin, cos)
    pivot = at.half_width if (angle > 0) != backward else -at.half_width
    x = at.x + pivot * (at.dy - dy) + at.half_depth * (at.dx - dx)
    y = at.y - pivot * (at.dx - dx) + at.half_depth * (at.dy - dy)
    block = Block(x, y, dx, dy, at.half_width, at.half_depth)
    if not (may_face(unit, dx, dy) and has_room(battle, unit, block)):
        return False
    take_ground(battle, unit, block)
    doings.move_left -= rate * arc
    doings.travelled += arc
    leave_position(unit)
    tally(battle, tables, unit, Counter.WHEELS)
    return True


@kernel
def face_about(battle: Battle, unit: Unit, towards: int) -> bool:
    """Turn each base where it stands, so that files become ranks. This pays nothing."""
    quarter = (
        Quadrant.REAR if towards == Quadrant.REAR else Quadrant.RIGHT if towards == Quadrant.RIGHT else Quadrant.LEFT
    )
    block = turned(block_of(unit.at), quarter)
    if not may_face(unit, block.dx, block.dy):
        return False
    frontage = unit.frontage if towards == Quadrant.REAR else unit.ranks
    form_up(battle, unit, formed(battle, block, unit.bases, frontage), frontage)
    leave_position(unit)
    return True


@kernel
def take_frontage(battle: Battle, unit: Unit, frontage: int) -> bool:
    """Change formation behind the middle of the front, if there is room. This pays nothing."""
    if not 1 <= frontage <= unit.bases or frontage == unit.frontage:
        return False
    block = formed(battle, block_of(unit.at), unit.bases, frontage)
    if not has_room(battle, unit, block):
        return False
    form_up(battle, unit, block, frontage)
    unit.second_front = Quadrant.FRONT.value
    return True


@inline
def _pay(unit: Unit, cost: float) -> None:
    unit.doings.move_left -= cost
    unit.doings.travelled += cost + EPSILON  # a gun that cannot be moved turns for nothing, but has not stood still


@inline
def _cost_of(unit: Unit, frontage: int) -> float:
    """Of a manoeuvre that ends at some frontage. A column that opens out gives up its extra move."""
    return unit.gait.manoeuvre_cost + unit.gait.march * (unit.doings.is_marching and frontage > 1)


@kernel
def turn(battle: Battle, tables: Tables, unit: Unit, towards: int) -> bool:
    """A turn of 90 or 180 degrees on the move. With no order, only about, and to face home."""
    is_withdrawal = unit.order == Order.NONE and towards == Quadrant.REAR and is_homeward(battle, unit, -unit.at.dy)
    cost = _cost_of(unit, unit.frontage if towards == Quadrant.REAR else unit.ranks)
    is_allowed = (unit.order == Order.MOVE or is_withdrawal) and cost <= unit.doings.move_left + EPSILON
    if not (is_allowed and face_about(battle, unit, towards)):
        return False
    _pay(unit, cost)
    unit.doings.is_marching &= unit.frontage == 1
    tally(battle, tables, unit, Counter.MOVING_TURNS)
    return True


@kernel
def change_frontage(battle: Battle, tables: Tables, unit: Unit, is_wider: bool) -> bool:
    """By one base, on the move."""
    frontage = unit.frontage + (1 if is_wider else -1)
    cost = _cost_of(unit, frontage)
    if unit.order != Order.MOVE or cost > unit.doings.move_left + EPSILON or not take_frontage(battle, unit, frontage):
        return False
    _pay(unit, cost)
    unit.doings.is_marching = False
    tally(battle, tables, unit, Counter.MOVING_FRONTAGE_CHANGES)
    return True


@kernel
def ride(battle: Battle, tables: Tables, officer: Unit, x: float, y: float) -> None:
    """An officer needs no order, and goes in any direction."""
    ux, uy, distance = direction(x - officer.at.x, y - officer.at.y)
    if distance > EPSILON:
        wanted = min(distance, officer.gait.move)
        go(battle, tables, officer, find_lane(battle, officer, ux, uy, wanted, BERTH, officer.is_officer))
