"""The ground that a unit covers, and the ground that is open to it."""

from typing import NamedTuple

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.reports import report_deed, tally
from sim.games.fire_and_sword.state import Battle, Unit, stands_still, unit_at
from sim.games.fire_and_sword.terms import Counter, Happening, Obstacles, Spirit
from sim.jit import inline, kernel
from sim.tabletop.blocks import HAIR, Block
from sim.tabletop.geometry import Quarter, block_of, length, moved, overlap, passage, put
from sim.tabletop.terrain import areas_under, on_table, run_to_areas, run_to_edge

BERTH = 1.0  # how far from an enemy a unit stops, unless it is charging


class Lane(NamedTuple):
    """A straight move that is open to a unit."""

    ux: float
    uy: float
    run: float
    met: int  # the unit that ends it
    may_cross: bool  # whether friends could be in it


@inline
def ranks_of(bases: int, frontage: int) -> int:
    return (bases + frontage - 1) // frontage


@inline
def formed(battle: Battle, block: Block, bases: int, frontage: int) -> Block:
    """The ground of another formation that has the middle of its front in the same place."""
    half_depth = ranks_of(bases, frontage) * battle.rules.base_size / 2
    at = moved(block, block.dx, block.dy, block.half_depth - half_depth)
    return Block(at.x, at.y, at.dx, at.dy, frontage * battle.rules.base_size / 2, half_depth)


@kernel
def form_up(unit: Unit, block: Block, frontage: int) -> None:
    put(unit.at, block)
    unit.frontage, unit.ranks = frontage, ranks_of(unit.bases, frontage)
    unit.radius = length(block.half_width, block.half_depth)


@inline
def leave_position(unit: Unit) -> None:
    """A unit that moves off faces one way again, and abandons the obstacles that it has not cleared."""
    unit.second_front = Quarter.FRONT.value
    if unit.obstacles == Obstacles.SET:
        unit.obstacles = Obstacles.NONE


@inline
def is_near(other: Unit, x: float, y: float, reach: float) -> bool:
    """A quick test that fails only if all of a unit is farther than `reach` from a point."""
    across, along, limit = other.at.x - x, other.at.y - y, reach + other.radius + HAIR
    return across * across + along * along <= limit * limit


@kernel
def is_free(battle: Battle, unit: Unit, block: Block) -> bool:
    """Whether some ground is on the table, passable, and clear of all other units."""
    if not on_table(battle.surface, block):
        return False
    radius = length(block.half_width, block.half_depth)
    for number in range(battle.rules.unit_count):
        other = unit_at(battle, number)
        is_close = is_near(other, block.x, block.y, radius) and other.is_present and number != unit.number
        if is_close and overlap(block, block_of(other.at)):
            return False
    return not (battle.rules.impassable and areas_under(battle.surface, battle.rules.impassable, block))


@inline
def may_be_in_lane(unit: Unit, other: Unit, ux: float, uy: float, run: float) -> bool:
    x, y, room = other.at.x - unit.at.x, other.at.y - unit.at.y, unit.radius + other.radius
    is_close = (abs(x * uy - y * ux) < room) & (abs(x * ux + y * uy - run / 2) < run / 2 + room)
    return is_close and other.is_present and other.number != unit.number


@inline
def gives_way(friend: Unit, unit: Unit, through: bool) -> bool:
    """Officers are a few riders, who pass and are passed freely."""
    if friend.side != unit.side or friend.foe != NOBODY:
        return False
    return (
        friend.is_officer or unit.is_officer or (through and stands_still(friend) and friend.spirit != Spirit.FLEEING)
    )


@kernel
def find_lane(battle: Battle, unit: Unit, ux: float, uy: float, distance: float, berth: float, through: bool) -> Lane:
    """How far a unit can go, stopping `berth` short of enemies. It goes `through` friends only if it clears them."""
    block, met, may_cross = block_of(unit.at), NOBODY, False
    run = min(distance, run_to_edge(battle.surface, block, ux, uy))
    if battle.rules.impassable:
        run = min(run, run_to_areas(battle.surface, battle.rules.impassable, block, ux, uy))
    is_settled = False
    while not is_settled:  # stopping short may land it on a friend whom it would have cleared
        is_settled = True
        for number in range(battle.rules.unit_count):
            other = unit_at(battle, number)
            if number == met or not may_be_in_lane(unit, other, ux, uy, run + berth):
                continue
            enter, leave = passage(block, ux, uy, block_of(other.at))
            stop = enter if other.side == unit.side else max(enter - berth, 0.0)
            if leave <= run + HAIR and gives_way(other, unit, through):
                may_cross = True
            elif stop < run or (stop <= run + HAIR and met == NOBODY):
                is_settled = is_settled and not (may_cross and stop < run)
                run, met = min(stop, run), number
    return Lane(ux, uy, run, met, may_cross)


@kernel
def _pass_through(battle: Battle, tables: Tables, unit: Unit, lane: Lane) -> None:
    for number in range(battle.rules.unit_count):
        friend = unit_at(battle, number)
        if not friend.is_officer and may_be_in_lane(unit, friend, lane.ux, lane.uy, lane.run):
            _, leave = passage(block_of(unit.at), lane.ux, lane.uy, block_of(friend.at))
            if leave <= lane.run + HAIR:
                friend.doings.is_held = friend.doings.has_fired = True
                tally(battle, tables, unit, Counter.PASSAGES)
                report_deed(battle, tables, Happening.PASS_THROUGH, unit, number)


@inline
def go(battle: Battle, tables: Tables, unit: Unit, lane: Lane) -> None:
    """Friends who are passed through lose their shot, and must stay where they are."""
    if lane.run > 0:
        if lane.may_cross and not unit.is_officer:
            _pass_through(battle, tables, unit, lane)
        unit.at.x += lane.ux * lane.run
        unit.at.y += lane.uy * lane.run
        unit.doings.travelled += lane.run
