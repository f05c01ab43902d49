"""The special manoeuvres of a unit under Defence: one and a shot, or two."""

from typing import NamedTuple

from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import Arm, Counter, EventKind, Manoeuvre, Obstacles, Order
from sim.games.fire_and_sword.rules.constants import MAX_FRONTAGE_CHANGE
from sim.games.fire_and_sword.rules.events import log_event
from sim.games.fire_and_sword.rules.formation import form_up, leave_position, may_be_within, ranks_of
from sim.games.fire_and_sword.rules.movement import face_about, may_face, take_frontage
from sim.games.fire_and_sword.state import Battle, Unit, is_active, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import Quadrant, block_of, length, separation, to_world

MANOEUVRES_A_TURN = 2


class ManoeuvreAction(NamedTuple):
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
def mounting_manoeuvre(unit: Unit) -> int:
    """Which of mounting, dismounting, limbering and unlimbering is next for a unit that can do one."""
    if unit.speed.arm == Arm.GUN:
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
    """A touching friend that can resupply the unit; or, for sharing, one with the same weapon and two more rounds."""
    side = side_of(battle, unit)
    for number in range(side.first, side.end):
        friend = unit_at(battle, number)
        has_spare = friend.weapon.number == unit.weapon.number and friend.ammunition > unit.ammunition + 1
        is_able = (friend.supplies if kind == Manoeuvre.RESUPPLY else has_spare) and is_active(friend)
        is_close = is_able and number != unit.number and may_be_within(friend, unit.at.x, unit.at.y, unit.radius)
        if is_close and separation(block_of(unit.at), block_of(friend.at)) <= EPSILON:
            return number
    return NOBODY


@inline
def _base_at(block: Block, frontage: int, place: int) -> tuple[float, float]:
    half = block.half_width / frontage
    right = (2 * (place % frontage) + 1 - frontage) * half
    return to_world(block, right, block.half_depth - (2 * (place // frontage) + 1) * half)


@kernel
def _reform(battle: Battle, unit: Unit, action: ManoeuvreAction) -> bool:
    """Re-form about the centre. Bases keep their order or reverse it, and none may go farther than the unit's move."""
    frontage, half = action.number, battle.settings.base_size / 2
    if not (1 <= frontage <= unit.bases and may_face(unit, action.dx, action.dy)):
        return False
    block = Block(unit.at.x, unit.at.y, action.dx, action.dy, frontage * half, ranks_of(unit.bases, frontage) * half)
    kept = swapped = 0.0
    for place in range(unit.bases):
        x, y = _base_at(block_of(unit.at), unit.frontage, place)
        same, other = _base_at(block, frontage, place), _base_at(block, frontage, unit.bases - 1 - place)
        kept, swapped = max(kept, length(same[0] - x, same[1] - y)), max(swapped, length(other[0] - x, other[1] - y))
    if min(kept, swapped) > unit.speed.move + EPSILON or not has_room(battle, unit, block):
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
def _carry_out(battle: Battle, unit: Unit, action: ManoeuvreAction) -> bool:
    kind = action.kind
    if kind == Manoeuvre.TURN:
        return action.number != Quadrant.FRONT and face_about(battle, unit, action.number)
    if kind == Manoeuvre.CHANGE_FRONTAGE:
        return abs(action.number - unit.frontage) <= MAX_FRONTAGE_CHANGE and take_frontage(battle, unit, action.number)
    if kind == Manoeuvre.REFORM:
        return _reform(battle, unit, action)
    if kind == Manoeuvre.RESUPPLY or kind == Manoeuvre.GATHER or kind == Manoeuvre.SHARE:
        return _restock(battle, unit, kind)
    if kind == Manoeuvre.TURN_PART and action.number != unit.second_front and may_split(unit, action.number):
        unit.second_front = action.number
    elif kind == Manoeuvre.SET_OBSTACLES and unit.obstacles == Obstacles.CARRIED and not unit.mounted:
        unit.obstacles = Obstacles.SET
    elif kind == Manoeuvre.CLEAR_OBSTACLES and unit.obstacles == Obstacles.SET:
        unit.obstacles = Obstacles.CARRIED
    elif unit.mounting_cost and kind == mounting_manoeuvre(unit):
        unit.mounted = 1 - unit.mounted
        unit.speed = unit.speeds[unit.mounted]
    else:
        return False
    return True


@kernel
def manoeuvre(battle: Battle, tables: Tables, unit: Unit, action: ManoeuvreAction) -> bool:
    """Make a special manoeuvre, if it is legal."""
    spent = unit.turn_flags.manoeuvres + cost_of(unit, action.kind)
    if unit.order != Order.DEFENCE or spent > MANOEUVRES_A_TURN or not _carry_out(battle, unit, action):
        return False
    unit.turn_flags.manoeuvres = spent
    count(battle.core, tables, Counter.STANDING_TURNS.value + action.kind - Manoeuvre.TURN.value, unit.side, 1)
    log_event(battle, tables, EventKind.MANOEUVRE, unit, NOBODY, (action.kind, action.number, unit.ammunition, 0))
    return True
