"""Room on the table: a unit's footprint, where it may stand, and how far it can slide."""

import numpy as np

from sim.engine.state import NOBODY
from sim.games.napoleon import profiles
from sim.games.napoleon.state import ALL_UNITS, Battle, Unit, unit_at
from sim.jit import inline, kernel, scratch, unsigned
from sim.tabletop.blocks import HAIR, Block, heading
from sim.tabletop.chart import mark, units_in_lane, units_on
from sim.tabletop.geometry import NEVER, block_of, distance_to, extent, gap, length, moved, overlap, passage, put
from sim.tabletop.terrain import areas_at, areas_under, on_table, run_to_areas, run_to_edge

NO_ROOM = -1.0
BEARINGS = 16
_CLEARANCE = 1.0  # how far short of an enemy a move stops, unless it is a charge
_TURNS = np.array([heading(360 / BEARINGS * ((step + 1) // 2) * (-1) ** step) for step in range(BEARINGS)])

size_of = inline(profiles.size_of)


@inline
def veered(ux: float, uy: float, bearing: int) -> tuple[float, float]:
    """A direction itself for bearing 0, and then ever further from it, to the left and the right in turn."""
    sin, cos = _TURNS[bearing, 0], _TURNS[bearing, 1]
    return ux * cos + uy * sin, uy * cos - ux * sin


@kernel
def resized(unit: Unit, men: int, is_marching: bool) -> Block:
    """Its footprint with so many men. The middle of its front edge stays where it is."""
    at = unit.at
    width, depth = size_of(unit.arm, men, unit.model_size, is_marching)
    return moved(Block(at.x, at.y, at.dx, at.dy, width / 2, depth / 2), at.dx, at.dy, at.half_depth - depth / 2)


@kernel
def stand_at(battle: Battle, unit: Unit, block: Block) -> None:
    put(unit.at, block)
    mark(battle.chart, unit.number, block)
    unit.radius = length(block.half_width, block.half_depth)
    unit.has_cover = unit.always_in_cover or areas_at(battle.surface, battle.rules.cover, block.x, block.y) != 0


@inline
def plot(battle: Battle, deed: int, to: Block, run: float) -> None:
    battle.action.deed, battle.action.run = deed, run
    put(battle.action.to, to)


@inline
def keeps_tether(battle: Battle, unit: Unit, block: Block) -> bool:
    """True for any unit but a guard that would stand too far from its ward."""
    if unit.ward == NOBODY:
        return True
    ward, tether = block_of(unit_at(battle, unit.ward).at), battle.rules.tether
    return distance_to(block, ward.x, ward.y) <= tether or gap(block, ward) <= tether + HAIR


@kernel
def has_room(battle: Battle, unit: Unit, block: Block) -> bool:
    """Whether a unit could stand there: on the table, and clear of other units and of impassable ground."""
    near = scratch(ALL_UNITS)
    for place in range(units_on(battle.chart, block, (unit.number, NOBODY), near)):
        if overlap(block, block_of(unit_at(battle, near[unsigned(place)]).at)):
            return False
    return on_table(battle.surface, block) and not areas_under(battle.surface, battle.rules.impassable, block)


@inline
def _lies_beyond(other: Unit, block: Block, ux: float, uy: float, run: float) -> bool:
    """Whether all of a unit is past the end of a lane. To graze it by half a hair is to miss it."""
    at = other.at
    core = Block(at.x, at.y, at.dx, at.dy, at.half_width - HAIR / 2, at.half_depth - HAIR / 2)
    return (at.x - block.x) * ux + (at.y - block.y) * uy - extent(core, ux, uy) >= extent(block, ux, uy) + run


@kernel
def clear_run(battle: Battle, unit: Unit, block: Block, ux: float, uy: float, distance: float, goal: int) -> float:
    """How much of `distance` a unit can slide from `block`, or NO_ROOM if it could not even stay there.

    It passes through friends but cannot end among them, and it stops short of enemies. `goal` is a unit that it means
    to touch, or NOBODY.
    """
    run = min(distance, run_to_edge(battle.surface, block, ux, uy))
    if battle.rules.impassable:
        if areas_under(battle.surface, battle.rules.impassable, block):
            return NO_ROOM
        run = min(run, run_to_areas(battle.surface, battle.rules.impassable, block, ux, uy))
    clearance, last_exit, place = _CLEARANCE if goal == NOBODY else 0.0, -NEVER, 0
    near, lane = scratch(ALL_UNITS), run + clearance
    found = units_in_lane(battle.chart, block, ux, uy, distance + clearance, (unit.number, goal), near)
    while place < found:
        other = unit_at(battle, near[unsigned(place)])
        place += 1
        if _lies_beyond(other, block, ux, uy, lane):
            continue
        enter, leave = passage(block, ux, uy, block_of(other.at))
        if other.side != unit.side:
            stop, leave = max(enter - clearance, 0.0), NEVER
        else:
            stop = enter
        if enter == 0.0 and run < leave - HAIR:
            return NO_ROOM
        if stop + HAIR / 2 < run < leave - HAIR:
            run = stop
            if run < last_exit:  # it now ends among friends that it was going to pass through
                last_exit, place = -NEVER, 0
        elif enter < run:
            last_exit = max(last_exit, leave)
    return run if on_table(battle.surface, moved(block, ux, uy, run)) else NO_ROOM
