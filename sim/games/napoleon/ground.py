"""Room on the table: a unit's footprint, where it may stand, and how far it can slide."""

import numpy as np

from sim.engine.state import NOBODY
from sim.games.napoleon import profiles
from sim.games.napoleon.chart import find_in_lane, mark
from sim.games.napoleon.state import Battle, Unit
from sim.jit import inline, kernel
from sim.tabletop.blocks import HAIR, Block, heading
from sim.tabletop.geometry import NEVER, block_of, distance_to, gap, length, moved, overlap, passage, put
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
    ward, tether = block_of(battle.units[unit.ward].at), battle.rules.tether
    return distance_to(block, ward.x, ward.y) <= tether or gap(block, ward) <= tether + HAIR


@kernel
def has_room(battle: Battle, unit: Unit, block: Block) -> bool:
    """Whether a unit could stand there: on the table, and clear of other units and of impassable ground."""
    for place in range(find_in_lane(battle, block, block.dx, block.dy, 0.0, unit.number, NOBODY)):
        if overlap(block, block_of(battle.units[battle.chart.found[place]].at)):
            return False
    return on_table(battle.surface, block) and not areas_under(battle.surface, battle.rules.impassable, block)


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
    found = find_in_lane(battle, block, ux, uy, run + clearance, unit.number, goal)
    while place < found:
        other = battle.units[battle.chart.found[place]]
        place += 1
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
