"""A unit's footprint, from its bases, frontage and ranks."""

from sim.games.fire_and_sword.enums import Obstacles
from sim.games.fire_and_sword.state import Battle, Unit, side_of
from sim.jit import inline
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import Quadrant, block_of, length, moved, resized_from_front, store_block
from sim.tabletop.unit_index import index_unit


@inline
def ranks_of(bases: int, frontage: int) -> int:
    return int((bases - 1) / frontage) + 1  # far quicker than dividing integers


@inline
def formed(battle: Battle, block: Block, bases: int, frontage: int) -> Block:
    """The footprint of another formation that has the middle of its front in the same place."""
    half_depth = ranks_of(bases, frontage) * battle.settings.base_size / 2
    return resized_from_front(block, frontage * battle.settings.base_size / 2, half_depth)


@inline
def set_footprint(battle: Battle, unit: Unit, block: Block) -> None:
    store_block(unit.at, block)
    index_unit(battle.unit_index, unit.number, block)
    side_of(battle, unit).has_moved = True


@inline
def form_up(battle: Battle, unit: Unit, block: Block, frontage: int) -> None:
    set_footprint(battle, unit, block)
    unit.frontage, unit.ranks = frontage, ranks_of(unit.bases, frontage)
    unit.radius = length(block.half_width, block.half_depth)


@inline
def slide(battle: Battle, unit: Unit, ux: float, uy: float, run: float) -> None:
    set_footprint(battle, unit, moved(block_of(unit.at), ux, uy, run))


@inline
def leave_position(unit: Unit) -> None:
    """A unit that moves off faces one way again, and abandons the obstacles that it has not cleared."""
    unit.second_front = Quadrant.FRONT.value
    if unit.obstacles == Obstacles.SET:
        unit.obstacles = Obstacles.NONE


@inline
def may_be_within(other: Unit, x: float, y: float, reach: float) -> bool:
    """A quick test: false only if the unit is off the table, or all of it is farther than `reach` from the point."""
    across, along, limit = other.at.x - x, other.at.y - y, reach + other.radius + EPSILON
    return (across * across + along * along <= limit * limit) & other.is_present
