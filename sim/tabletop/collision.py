"""Where a unit has room to stand, and how far it can slide before the table's edge or terrain stops it.

What a sliding unit does when it meets another unit is a rule of each game.
"""

from typing import Protocol

from sim.engine.state import NOBODY
from sim.jit import inline, kernel, scratch, unsigned
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import Footprint, block_of, moved, overlap
from sim.tabletop.terrain import TerrainMap, areas_under, on_table, sweep_to_areas, sweep_to_edge
from sim.tabletop.unit_index import CAPACITY, UnitIndex, units_touching


class _Unit(Protocol):
    at: Footprint
    number: int


class _Units(Protocol):
    def __getitem__(self, number: int, /) -> _Unit: ...


class TabletopState(Protocol):
    """The fields that a game's state needs in order to use `has_room`."""

    terrain: TerrainMap
    unit_index: UnitIndex

    @property
    def units(self) -> _Units: ...


@kernel
def has_room(battle: TabletopState, unit: _Unit, block: Block) -> bool:
    """Whether a unit could stand on `block`: on the table, and clear of other units and of impassable terrain."""
    terrain, near = battle.terrain, scratch(CAPACITY)
    if not on_table(terrain, block):
        return False
    for place in range(units_touching(battle.unit_index, block, (unit.number, NOBODY), near)):
        if overlap(block, block_of(battle.units[unsigned(near[unsigned(place)])].at)):
            return False
    return not (terrain.impassable and areas_under(terrain, terrain.impassable, block))


@inline
def slide_limit(terrain: TerrainMap, block: Block, ux: float, uy: float, distance: float) -> float:
    """How much of `distance` a block can slide before it meets the table's edge or impassable terrain."""
    end, margin = moved(block, ux, uy, distance), block.half_width + block.half_depth + EPSILON
    if (abs(end.x) + margin > terrain.half_width) | (abs(end.y) + margin > terrain.half_depth):
        distance = min(distance, sweep_to_edge(terrain, block, ux, uy))
    if terrain.impassable:
        distance = min(distance, sweep_to_areas(terrain, terrain.impassable, block, ux, uy))
    return distance
