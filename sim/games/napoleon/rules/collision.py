"""A unit's footprint on the table, and how far it can slide before a unit, terrain or the table's edge stops it."""

from sim.engine.state import NOBODY
from sim.games.napoleon.rules import formations
from sim.games.napoleon.state import ALL_UNITS, Battle, Unit, unit_at
from sim.jit import inline, kernel, scratch, unsigned
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import slide_limit
from sim.tabletop.geometry import INF, block_of, extent, length, moved, resized_from_front, store_block, sweep_interval
from sim.tabletop.steering import detours
from sim.tabletop.terrain import areas_at, areas_under, on_table
from sim.tabletop.terrain_index import areas_in_bounds
from sim.tabletop.unit_index import index_unit, units_in_path

NO_ROOM = -1.0
BEARINGS = 16
_CLEARANCE = 1.0  # how far short of an enemy a move stops, unless it is a charge
DETOURS = detours(-360 / BEARINGS * step for step in range(1, BEARINGS // 2 + 1))[:BEARINGS]  # left before right

size_of = inline(formations.size_of)


@kernel
def resized(unit: Unit, men: int, is_marching: int) -> Block:
    """Its footprint with so many men. The middle of its front edge stays where it is."""
    width, depth = size_of(unit.arm, men, unit.model_size, is_marching)
    return resized_from_front(block_of(unit.at), width / 2, depth / 2)


@kernel
def place_unit(battle: Battle, unit: Unit, block: Block) -> None:
    store_block(unit.at, block)
    index_unit(battle.unit_index, unit.number, block)
    unit.radius = length(block.half_width, block.half_depth)
    cover = battle.terrain.cover & areas_in_bounds(battle.terrain.index, block.x, block.x, block.y, block.y)
    unit.has_cover = unit.always_in_cover or areas_at(battle.terrain, cover, block.x, block.y) != 0


@inline
def _lies_beyond(other: Unit, block: Block, ux: float, uy: float, travel: float) -> bool:
    """Whether all of a unit is past the end of a slide. An overlap of EPSILON / 2 does not count."""
    at = other.at
    core = Block(at.x, at.y, at.dx, at.dy, at.half_width - EPSILON / 2, at.half_depth - EPSILON / 2)
    return (at.x - block.x) * ux + (at.y - block.y) * uy - extent(core, ux, uy) >= extent(block, ux, uy) + travel


@kernel
def free_travel(battle: Battle, unit: Unit, block: Block, ux: float, uy: float, distance: float, goal: int) -> float:
    """How much of `distance` a unit can slide from `block`, or NO_ROOM if it could not even stay there.

    It passes through friends but cannot end among them, and it stops short of enemies. `goal` is a unit that it means
    to touch, or NOBODY.
    """
    if battle.terrain.impassable and areas_under(battle.terrain, battle.terrain.impassable, block):
        return NO_ROOM
    travel = slide_limit(battle.terrain, block, ux, uy, distance)
    clearance, last_exit, place = _CLEARANCE if goal == NOBODY else 0.0, -INF, 0
    near, lane = scratch(ALL_UNITS), travel + clearance
    found = units_in_path(battle.unit_index, block, ux, uy, distance + clearance, (unit.number, goal), near)
    while place < found:
        other = unit_at(battle, near[unsigned(place)])
        place += 1
        if _lies_beyond(other, block, ux, uy, lane):
            continue
        enter, leave = sweep_interval(block, ux, uy, block_of(other.at))
        if other.side != unit.side:
            stop, leave = max(enter - clearance, 0.0), INF
        else:
            stop = enter
        if enter == 0.0 and travel < leave - EPSILON:
            return NO_ROOM
        if stop + EPSILON / 2 < travel < leave - EPSILON:
            travel = stop
            if travel < last_exit:  # it now ends among friends that it was going to pass through
                last_exit, place = -INF, 0
        elif enter < travel:
            last_exit = max(last_exit, leave)
    return travel if on_table(battle.terrain, moved(block, ux, uy, travel)) else NO_ROOM
