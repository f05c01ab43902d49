"""Advances, wheels, turns and changes of frontage. Each kernel does as much of what it is asked as is legal."""

import math

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import Counter, Order
from sim.games.fire_and_sword.rules.blocking_and_passing import ENEMY_CLEARANCE, ClearPath, clear_path, move_along
from sim.games.fire_and_sword.rules.constants import SMALL_SHIFT
from sim.games.fire_and_sword.rules.events import tally
from sim.games.fire_and_sword.rules.formation import form_up, formed, leave_position, set_footprint
from sim.games.fire_and_sword.state import Battle, Unit, is_active, side_of
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import Quadrant, block_of, direction, rotated, store_block, turned

_HOMEWARD = math.sqrt(0.5) - EPSILON  # a withdrawal goes within 45 degrees of straight for home


@inline
def reset_turn_flags(unit: Unit) -> None:
    flags = unit.turn_flags
    store_block(flags.start, block_of(unit.at))
    flags.move_left = flags.travelled = flags.backed = 0.0
    flags.manoeuvres = flags.tests = 0
    flags.target = flags.charged_by = NOBODY
    flags.is_marching = flags.is_held = flags.is_charging = flags.has_evaded = False
    flags.has_fired = flags.waits = flags.found_no_target = flags.lost_a_base = False


@inline
def may_move(unit: Unit) -> bool:
    """A unit that has evaded has had its move."""
    return is_active(unit) and unit.foe == NOBODY and not (unit.turn_flags.is_held or unit.turn_flags.has_evaded)


@inline
def begin_move(unit: Unit) -> None:
    """Bases that face another way must turn back before the unit can move."""
    speed, flags = unit.speed, unit.turn_flags
    if unit.order == Order.DEFENCE:
        flags.move_left = min(SMALL_SHIFT, speed.move)  # some guns cannot be moved by hand
        return
    flags.is_marching = unit.order == Order.MOVE and unit.frontage == 1 and speed.march > 0
    flags.move_left = speed.move + speed.march * flags.is_marching
    if unit.second_front != Quadrant.FRONT and unit.order != Order.NONE:
        unit.second_front = Quadrant.FRONT.value
        flags.travelled += speed.manoeuvre_cost
        flags.move_left = max(flags.move_left - speed.manoeuvre_cost, 0.0)
    elif unit.second_front != Quadrant.FRONT:
        flags.move_left = 0.0


@inline
def is_homeward(battle: Battle, unit: Unit, uy: float) -> bool:
    return -uy * side_of(battle, unit).forward >= _HOMEWARD


@inline
def may_face(unit: Unit, dx: float, dy: float) -> bool:
    """A siege gun ends its turn within 90 degrees of how it began."""
    start = unit.turn_flags.start
    return unit.turns_about or unit.mounted == 1 or dx * start.dx + dy * start.dy >= -EPSILON


@inline
def _rate(unit: Unit, is_backward: bool) -> float:
    """The movement that a centimetre costs. Going backward costs double, except in a shift or a charge's wheel."""
    return 2.0 if is_backward and (unit.order == Order.MOVE or unit.order == Order.NONE) else 1.0


@inline
def path_ahead(battle: Battle, unit: Unit, distance: float, through: bool) -> ClearPath:
    """The path straight ahead, or straight back if `distance` is below 0. With no order, it must lead towards home."""
    sign = 1.0 if distance > 0 else -1.0
    ux, uy = sign * unit.at.dx, sign * unit.at.dy
    wanted = min(abs(distance), unit.turn_flags.move_left / _rate(unit, distance < 0))
    if wanted <= EPSILON or (unit.order == Order.NONE and not is_homeward(battle, unit, uy)):
        return ClearPath(ux, uy, 0.0, NOBODY, False)
    return clear_path(battle, unit, ux, uy, wanted, ENEMY_CLEARANCE, through)


@kernel
def follow_path(battle: Battle, tables: Tables, unit: Unit, path: ClearPath) -> None:
    """Move along a path that `path_ahead` has just found, and pay for it."""
    if path.run > EPSILON:
        is_backward = path.ux * unit.at.dx + path.uy * unit.at.dy < 0
        move_along(battle, tables, unit, path)
        unit.turn_flags.move_left -= _rate(unit, is_backward) * path.run
        unit.turn_flags.backed += path.run * is_backward
        if unit.order != Order.DEFENCE:
            leave_position(unit)


@kernel
def advance(battle: Battle, tables: Tables, unit: Unit, distance: float, through: bool) -> None:
    follow_path(battle, tables, unit, path_ahead(battle, unit, distance, through))


@inline
def wheeled(at: Block, pivot: float, dx: float, dy: float) -> Block:
    """A footprint turned to a facing, about the point of its front that is `pivot` to the right of the middle."""
    x = at.x + pivot * (at.dy - dy) + at.half_depth * (at.dx - dx)
    y = at.y - pivot * (at.dx - dx) + at.half_depth * (at.dy - dy)
    return Block(x, y, dx, dy, at.half_width, at.half_depth)


@kernel
def wheel(battle: Battle, tables: Tables, unit: Unit, dx: float, dy: float, backward: bool) -> bool:
    """Wheel towards a facing, as far as the move allows. False if there is no room.

    The unit pivots on a front corner, and pays for the arc of the corner diagonally opposite.
    """
    at, flags = unit.at, unit.turn_flags
    if flags.move_left <= EPSILON or not (unit.order == Order.MOVE or unit.order == Order.CHARGE):
        return False
    angle = math.atan2(dx * at.dy - dy * at.dx, dx * at.dx + dy * at.dy)  # clockwise
    rate, arc = _rate(unit, backward), 2 * unit.radius * abs(angle)
    if rate * arc > flags.move_left:
        angle *= flags.move_left / (rate * arc)
        arc, cos, sin = flags.move_left / rate, math.cos(angle), math.sin(angle)
        dx, dy = rotated(at.dx, at.dy, sin, cos)
    pivot = at.half_width if (angle > 0) != backward else -at.half_width
    block = wheeled(block_of(at), pivot, dx, dy)
    if not (may_face(unit, dx, dy) and has_room(battle, unit, block)):
        return False
    set_footprint(battle, unit, block)
    flags.move_left -= rate * arc
    flags.travelled += arc
    leave_position(unit)
    tally(battle, tables, unit, Counter.WHEELS)
    return True


@kernel
def face_about(battle: Battle, unit: Unit, towards: int) -> bool:
    """Turn each base where it stands; a quarter turn makes files into ranks. The caller pays the cost."""
    block = turned(block_of(unit.at), towards)  # type: ignore[arg-type]
    if not may_face(unit, block.dx, block.dy):
        return False
    frontage = unit.frontage if towards == Quadrant.REAR else unit.ranks
    form_up(battle, unit, formed(battle, block, unit.bases, frontage), frontage)
    leave_position(unit)
    return True


@kernel
def take_frontage(battle: Battle, unit: Unit, frontage: int) -> bool:
    """Change formation behind the middle of the front, if there is room. The caller pays the cost."""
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
    unit.turn_flags.move_left -= cost
    unit.turn_flags.travelled += cost + EPSILON  # a gun that cannot be moved turns for nothing, but has not stood still


@inline
def _cost_of(unit: Unit, frontage: int) -> float:
    """The cost of a manoeuvre that ends at some frontage. A column that widens gives up its extra move."""
    return unit.speed.manoeuvre_cost + unit.speed.march * (unit.turn_flags.is_marching and frontage > 1)


@kernel
def make_turn(battle: Battle, tables: Tables, unit: Unit, towards: int) -> bool:
    """Turn 90 or 180 degrees on the move. A unit with no order may only turn about, to face home."""
    is_withdrawal = unit.order == Order.NONE and towards == Quadrant.REAR and is_homeward(battle, unit, -unit.at.dy)
    cost = _cost_of(unit, unit.frontage if towards == Quadrant.REAR else unit.ranks)
    is_allowed = (unit.order == Order.MOVE or is_withdrawal) and cost <= unit.turn_flags.move_left + EPSILON
    if not (is_allowed and face_about(battle, unit, towards)):
        return False
    _pay(unit, cost)
    unit.turn_flags.is_marching &= unit.frontage == 1
    tally(battle, tables, unit, Counter.MOVING_TURNS)
    return True


@kernel
def change_frontage(battle: Battle, tables: Tables, unit: Unit, is_wider: bool) -> bool:
    """Widen or narrow the unit by one base, on the move."""
    frontage = unit.frontage + (1 if is_wider else -1)
    cost = _cost_of(unit, frontage)
    is_allowed = unit.order == Order.MOVE and cost <= unit.turn_flags.move_left + EPSILON
    if not (is_allowed and take_frontage(battle, unit, frontage)):
        return False
    _pay(unit, cost)
    unit.turn_flags.is_marching = False
    tally(battle, tables, unit, Counter.MOVING_FRONTAGE_CHANGES)
    return True


@kernel
def move_freely(battle: Battle, tables: Tables, officer: Unit, x: float, y: float) -> None:
    """An officer needs no order, and goes in any direction."""
    ux, uy, distance = direction(x - officer.at.x, y - officer.at.y)
    if distance > EPSILON:
        path = clear_path(battle, officer, ux, uy, min(distance, officer.speed.move), ENEMY_CLEARANCE, True)
        move_along(battle, tables, officer, path)
