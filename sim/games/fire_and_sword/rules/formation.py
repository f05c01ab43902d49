"""The ground that a unit covers, and the ground that is open to it."""

from typing import NamedTuple

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import Counter, Happening, Obstacles
from sim.games.fire_and_sword.rules.events import report_deed, tally
from sim.games.fire_and_sword.state import EVERYONE, Battle, Unit, is_steady, side_of, stands_still, unit_at
from sim.jit import Array, inline, kernel, scratch
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import slide_limit
from sim.tabletop.geometry import Quadrant, block_of, length, moved, resized_from_front, store_block, sweep_interval
from sim.tabletop.unit_index import index_unit, units_in_path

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
    return int((bases - 1) / frontage) + 1  # far quicker than dividing integers


@inline
def formed(battle: Battle, block: Block, bases: int, frontage: int) -> Block:
    """The ground of another formation that has the middle of its front in the same place."""
    half_depth = ranks_of(bases, frontage) * battle.rules.base_size / 2
    return resized_from_front(block, frontage * battle.rules.base_size / 2, half_depth)


@inline
def take_ground(battle: Battle, unit: Unit, block: Block) -> None:
    store_block(unit.at, block)
    index_unit(battle.unit_index, unit.number, block)
    side_of(battle, unit).has_moved = True


@inline
def form_up(battle: Battle, unit: Unit, block: Block, frontage: int) -> None:
    take_ground(battle, unit, block)
    unit.frontage, unit.ranks = frontage, ranks_of(unit.bases, frontage)
    unit.radius = length(block.half_width, block.half_depth)


@inline
def slide(battle: Battle, unit: Unit, ux: float, uy: float, run: float) -> None:
    take_ground(battle, unit, moved(block_of(unit.at), ux, uy, run))


@inline
def leave_position(unit: Unit) -> None:
    """A unit that moves off faces one way again, and abandons the obstacles that it has not cleared."""
    unit.second_front = Quadrant.FRONT.value
    if unit.obstacles == Obstacles.SET:
        unit.obstacles = Obstacles.NONE


@inline
def is_near(other: Unit, x: float, y: float, reach: float) -> bool:
    """It fails only if the unit has gone, or all of it is farther than `reach` from the point."""
    across, along, limit = other.at.x - x, other.at.y - y, reach + other.radius + EPSILON
    return (across * across + along * along <= limit * limit) & other.is_present


@inline
def others_in_lane(battle: Battle, unit: Unit, ux: float, uy: float, run: float, found: Array[int]) -> int:
    """List those that a unit may meet if it slides so far, and say how many they are."""
    if battle.rules.unit_count == 2:
        found[0], middle = 1 - unit.number, moved(block_of(unit.at), ux, uy, run / 2)
        return int(is_near(unit_at(battle, found[0]), middle.x, middle.y, run / 2 + unit.radius + EPSILON))
    return units_in_path(battle.unit_index, block_of(unit.at), ux, uy, run, (unit.number, NOBODY), found)


@inline
def gives_way(friend: Unit, unit: Unit, through: bool) -> bool:
    """Officers are a few riders, who pass and are passed freely."""
    if friend.side != unit.side or friend.foe != NOBODY:
        return False
    return friend.is_officer or unit.is_officer or (through and stands_still(friend) and is_steady(friend))


@kernel
def find_lane(battle: Battle, unit: Unit, ux: float, uy: float, distance: float, berth: float, through: bool) -> Lane:
    """How far a unit can go, stopping `berth` short of enemies. It goes `through` friends only if it clears them."""
    block, met, may_cross = block_of(unit.at), NOBODY, False
    run, near = slide_limit(battle.terrain, block, ux, uy, distance), scratch(EVERYONE)
    count = others_in_lane(battle, unit, ux, uy, run + berth, near)
    is_settled = False
    while not is_settled:  # stopping short may land it on a friend whom it would have cleared
        is_settled = True
        for place in range(count):
            other = unit_at(battle, near[place])
            enter, leave = sweep_interval(block, ux, uy, block_of(other.at))
            stop = enter if other.side == unit.side else max(enter - berth, 0.0)
            if leave <= run + EPSILON and gives_way(other, unit, through):
                may_cross = True
            elif stop < run or (stop <= run + EPSILON and met == NOBODY):
                is_settled = is_settled and not (may_cross and stop < run)
                run, met = min(stop, run), other.number
    return Lane(ux, uy, run, met, may_cross)


@kernel
def _pass_through(battle: Battle, tables: Tables, unit: Unit, lane: Lane) -> None:
    near = scratch(EVERYONE)
    for place in range(others_in_lane(battle, unit, lane.ux, lane.uy, lane.run, near)):
        friend = unit_at(battle, near[place])
        _, leave = sweep_interval(block_of(unit.at), lane.ux, lane.uy, block_of(friend.at))
        if leave <= lane.run + EPSILON and not friend.is_officer:
            friend.doings.is_held = friend.doings.has_fired = True
            tally(battle, tables, unit, Counter.PASSAGES)
            report_deed(battle, tables, Happening.PASS_THROUGH, unit, friend.number)


@inline
def go(battle: Battle, tables: Tables, unit: Unit, lane: Lane) -> None:
    """Friends who are passed through lose their shot, and must stay where they are."""
    if lane.run > 0:
        if lane.may_cross and not unit.is_officer:
            _pass_through(battle, tables, unit, lane)
        slide(battle, unit, lane.ux, lane.uy, lane.run)
        unit.doings.travelled += lane.run
