"""The special manoeuvres of a unit under Defence: one and a shot, or two."""

from typing import NamedTuple

from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import Arm, Counter, Happening, Manoeuvre, Obstacles, Order
from sim.games.fire_and_sword.rules.events import report
from sim.games.fire_and_sword.rules.formation import form_up, is_near, leave_position, ranks_of
from sim.games.fire_and_sword.rules.movement import face_about, may_face, take_frontage
from sim.games.fire_and_sword.state import Battle, Unit, is_steady, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import Quadrant, block_of, length, separation, to_world

MANOEUVRES_A_TURN = 2


class Drill(NamedTuple):
    """A special manoeuvre to make."""

    kind: int
    number: int  # the quarter of a turn, or the new frontage
    dx: float  # the facing after re-forming
    dy: float


@inline
def cost_of(unit: Unit, kind: int) -> int:
    if kind == Manoeuvre.REFORM:
        return MANOEUVRES_A_TURN
    if kind == Manoeuvre.SET_OBSTACLES or kind == Manoeuvre.CLEAR_OBSTACLES:
        return unit.obstacles_cost
    return unit.mounting_cost if Manoeuvre.MOUNT.value <= kind <= Manoeuvre.UNLIMBER.value else 1


@inline
def change_of_seat(unit: Unit) -> int:
    """Which of mounting, dismounting, limbering and unlimbering is next for a unit that can do one."""
    if unit.gait.arm == Arm.GUN:
        return Manoeuvre.UNLIMBER.value if unit.mounted else Manoeuvre.LIMBER.value
    return Manoeuvre.DISMOUNT.value if unit.mounted else Manoeuvre.MOUNT.value


@inline
def may_split(unit: Unit, towards: int) -> bool:
    """Whether the bases along an edge can face it, and leave some to face the front."""
    return towards == Quadrant.FRONT or (unit.ranks if towards == Quadrant.REAR else unit.frontage) > 1


@inline
def lacks_supplies(unit: Unit) -> bool:
    return unit.ammunition < unit.full_ammunition or unit.is_lancer != unit.has_lance


@kernel
def supplier(battle: Battle, unit: Unit, kind: int) -> int:
    """A friend in touch who can resupply a unit, or else who has the same weapon and two rounds more."""
    side = side_of(battle, unit)
    for number in range(side.first, side.end):
        friend = unit_at(battle, number)
        has_spare = friend.weapon.number == unit.weapon.number and friend.ammunition > unit.ammunition + 1
        is_able = (friend.supplies if kind == Manoeuvre.RESUPPLY else has_spare) and is_steady(friend)
        is_close = is_able and number != unit.number and is_near(friend, unit.at.x, unit.at.y, unit.radius)
        if is_close and separation(block_of(unit.at), block_of(friend.at)) <= EPSILON:
            return number
    return NOBODY


@inline
def _base_at(block: Block, frontage: int, place: int) -> tuple[float, float]:
    half = block.half_width / frontage
    right, ahead = (
        (2 * (place % frontage) + 1 - frontage) * half,
        block.half_depth - (2 * (place // frontage) + 1) * half,
    )
    return to_world(block, right, ahead)


@kernel
def _reform(battle: Battle, unit: Unit, drill: Drill) -> bool:
    """About its centre. Bases keep their order in the ranks, or reverse it, and none may go beyond the unit's move."""
    frontage, half = drill.number, battle.rules.base_size / 2
    if not (1 <= frontage <= unit.bases and may_face(unit, drill.dx, drill.dy)):
        return False
    block = Block(unit.at.x, unit.at.y, drill.dx, drill.dy, frontage * half, ranks_of(unit.bases, frontage) * half)
    kept = swapped = 0.0
    for place in range(unit.bases):
        x, y = _base_at(block_of(unit.at), unit.frontage, place)
        same, other = _base_at(block, frontage, place), _base_at(block, frontage, unit.bases - 1 - place)
        kept, swapped = max(kept, length(same[0] - x, same[1] - y)), max(swapped, length(other[0] - x, other[1] - y))
    if min(kept, swapped) > unit.gait.move + EPSILON or not has_room(battle, unit, block):
        return False
    form_up(battle, unit, block, frontage)
    leave_position(unit)
    return True


@inline
def _restock(battle: Battle, unit: Unit, kind: int) -> bool:
    room, giver = unit.full_ammunition - unit.ammunition, supplier(battle, unit, kind)
    if kind == Manoeuvre.GATHER:
        rounds = min(unit.fallen_rounds, room)
        unit.fallen_rounds -= rounds
    elif giver == NOBODY:
        return False
    elif kind == Manoeuvre.SHARE:
        rounds = min((unit_at(battle, giver).ammunition - unit.ammunition) // 2, room)
        unit_at(battle, giver).ammunition -= rounds
    else:
        was_lacking = lacks_supplies(unit)
        unit.ammunition, unit.has_lance = unit.full_ammunition, unit.is_lancer
        return was_lacking
    unit.ammunition += rounds
    return rounds > 0


@inline
def _change_seat(unit: Unit) -> None:
    now, then = unit.gait, unit.other_gait
    now.arm, then.arm = then.arm, now.arm
    now.move, then.move = then.move, now.move
    now.extra, then.extra = then.extra, now.extra
    now.march, then.march = then.march, now.march
    now.flight, then.flight = then.flight, now.flight
    now.manoeuvre_cost, then.manoeuvre_cost = then.manoeuvre_cost, now.manoeuvre_cost
    unit.mounted = 1 - unit.mounted


@inline
def _carry_out(battle: Battle, unit: Unit, drill: Drill) -> bool:
    kind = drill.kind
    if kind == Manoeuvre.TURN:
        return drill.number != Quadrant.FRONT and face_about(battle, unit, drill.number)
    if kind == Manoeuvre.CHANGE_FRONTAGE:
        return abs(drill.number - unit.frontage) <= 2 and take_frontage(battle, unit, drill.number)
    if kind == Manoeuvre.REFORM:
        return _reform(battle, unit, drill)
    if kind == Manoeuvre.RESUPPLY or kind == Manoeuvre.GATHER or kind == Manoeuvre.SHARE:
        return _restock(battle, unit, kind)
    if kind == Manoeuvre.TURN_PART and drill.number != unit.second_front and may_split(unit, drill.number):
        unit.second_front = drill.number
    elif kind == Manoeuvre.SET_OBSTACLES and unit.obstacles == Obstacles.CARRIED and not unit.mounted:
        unit.obstacles = Obstacles.SET
    elif kind == Manoeuvre.CLEAR_OBSTACLES and unit.obstacles == Obstacles.SET:
        unit.obstacles = Obstacles.CARRIED
    elif unit.mounting_cost and kind == change_of_seat(unit):
        _change_seat(unit)
    else:
        return False
    return True


@kernel
def manoeuvre(battle: Battle, tables: Tables, unit: Unit, drill: Drill) -> bool:
    """Make a special manoeuvre, if it is legal."""
    spent = unit.doings.manoeuvres + cost_of(unit, drill.kind)
    if unit.order != Order.DEFENCE or spent > MANOEUVRES_A_TURN or not _carry_out(battle, unit, drill):
        return False
    unit.doings.manoeuvres = spent
    count(battle.core, tables, Counter.STANDING_TURNS.value + drill.kind - Manoeuvre.TURN.value, unit.side, 1)
    report(battle, tables, Happening.MANOEUVRE, unit, NOBODY, (drill.kind, drill.number, unit.ammunition, 0))
    return True
