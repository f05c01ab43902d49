"""What a unit can see, and what it can shoot at."""

import math
from typing import NamedTuple

import numpy as np

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import MORTAR_MINIMUM, Arm, Missile
from sim.games.fire_and_sword.state import EVERYONE, Battle, Side, Unit, enemy_of, unit_at
from sim.jit import inline, kernel, lowest_bit, scratch
from sim.simd import ALL_LANES, LANES, Vector, load_vector, maximum, reduce_min, select
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import (
    INF,
    Quadrant,
    block_of,
    direction,
    extent,
    gap,
    in_arc,
    lines_crossing,
    moved,
    to_local,
    turned,
)
from sim.tabletop.terrain import lines_blocked, ray_interval
from sim.tabletop.terrain_index import areas_between
from sim.tabletop.unit_index import (
    FLOAT32_MARGIN,
    BlockVector,
    axis_gap,
    extents,
    load_blocks,
    occupied_lanes,
    units_touching,
)

_AHEAD, _RIGHT = np.array([1.0, 1, -1, -1, 0, 0, 0, 0]), np.array([1.0, -1, 1, -1, 0, 0, 0, 0])


class Aim(NamedTuple):
    """A shot that could be taken."""

    target: int  # nobody if there is none
    range: float
    files: int  # the bases in the rank that fires


@inline
def _sighting_points(block: Block) -> tuple[Vector, Vector]:
    """The corners of a block, and its centre."""
    ahead, right = load_vector(_AHEAD, 0) * block.half_depth, load_vector(_RIGHT, 0) * block.half_width
    return block.x + block.dx * ahead + block.dy * right, block.y + block.dy * ahead - block.dx * right


@kernel
def _any_part_shows(battle: Battle, unit: Unit, target: Unit, x: float, y: float, overhead: bool) -> bool:
    """All the lines of sight are tried at once, on whatever reaches into their lane. Officers hide nothing."""
    at, half = target.at, battle.rules.base_size / 2
    middles = Block(at.x, at.y, at.dx, at.dy, at.half_width - half, at.half_depth - half)  # of its bases
    (to_x, to_y), (ux, uy, distance) = _sighting_points(middles), direction(at.x - x, at.y - y)
    spread, depth = extent(middles, uy, -ux), extent(middles, ux, uy)
    half_size = extent(middles, 1.0, 0.0), extent(middles, 0.0, 1.0)
    areas = areas_between(battle.terrain.index, battle.terrain.blocks_sight, (x, y), (at.x, at.y), half_size)
    hidden = lines_blocked(battle.terrain, areas, x, y, to_x, to_y)
    if hidden == ALL_LANES:
        return False
    start, end, near = min(distance - depth, 0.0), distance + depth, scratch(EVERYONE)
    lane = moved(Block(x, y, ux, uy, spread, (end - start) / 2), ux, uy, (start + end) / 2)
    for place in range(units_touching(battle.unit_index, lane, (unit.number, target.number), near)):
        other = unit_at(battle, near[place])
        is_solid = not (other.is_officer | (overhead & (other.side == unit.side)))
        hidden |= is_solid * lines_crossing(block_of(other.at), x, y, to_x, to_y)
    return hidden != ALL_LANES


@inline
def can_see(battle: Battle, unit: Unit, target: Unit, x: float, y: float, overhead: bool) -> bool:
    """Whether the target's centre, or the base at one of its corners, shows from a point."""
    is_bare = battle.rules.unit_count == 2 and not battle.terrain.blocks_sight
    return is_bare or _any_part_shows(battle, unit, target, x, y, overhead)


@kernel
def is_in_dead_zone(battle: Battle, target: Unit, x: float, y: float) -> bool:
    """Whether the target's centre is behind some terrain, and no farther from it than that is high."""
    ux, uy, distance = direction(target.at.x - x, target.at.y - y)
    number = 0
    while battle.terrain.blocks_sight >> number:
        if battle.terrain.blocks_sight >> number & 1:
            enter, leave = ray_interval(battle.terrain.areas[number], x, y, ux, uy)
            if 0 < enter < leave < distance <= leave + battle.rules.heights[number] + EPSILON:
                return True
        number += 1
    return False


@inline
def bases_along(unit: Unit, edge: int) -> int:
    """How many bases face out from an edge. One at a corner can face only one way."""
    if edge == Quadrant.FRONT:
        return unit.frontage - (unit.second_front == Quadrant.RIGHT or unit.second_front == Quadrant.LEFT)
    return unit.bases - (unit.ranks - 1) * unit.frontage if edge == Quadrant.REAR else unit.ranks


@inline
def _arc_holding(unit: Unit, target: Block) -> tuple[Block, int]:
    """The unit's ground, turned so that its front is the edge that can fire; and the bases there, if any."""
    block, second = block_of(unit.at), unit.second_front
    if in_arc(block, target):
        return block, bases_along(unit, Quadrant.FRONT.value)
    if second != Quadrant.FRONT:
        edge = (
            Quadrant.REAR if second == Quadrant.REAR else Quadrant.RIGHT if second == Quadrant.RIGHT else Quadrant.LEFT
        )
        block = turned(block, edge)
        return block, bases_along(unit, second) * in_arc(block, target)
    if unit.weapon.kind == Missile.BOW and unit.gait.arm == Arm.HORSE:
        block = turned(block, Quadrant.LEFT)
        return block, unit.frontage * in_arc(block, target)
    return block, 0


@inline
def _range_from(edge: Block, target: Block) -> float:
    """If the corner that is least far ahead is also straight ahead, there is no need to measure the others."""
    wide, deep = edge.dx * target.dy - edge.dy * target.dx, edge.dx * target.dx + edge.dy * target.dy
    row = moved(target, target.dx, target.dy, -math.copysign(target.half_depth, deep))
    corner = moved(row, target.dy, -target.dx, -math.copysign(target.half_width, wide))
    right, ahead = to_local(edge, corner.x, corner.y)
    return ahead if abs(right) <= edge.half_width + EPSILON and ahead > EPSILON else gap(edge, target)


@inline
def aim_at(battle: Battle, unit: Unit, target: Unit, reach: float) -> Aim:
    """A shot at a target that is in arc, in sight and within `reach`. Range is taken from the edge that fires."""
    block, files = _arc_holding(unit, block_of(target.at))
    if files == 0:
        return Aim(NOBODY, INF, 0)
    x, y = block.x + block.dx * block.half_depth, block.y + block.dy * block.half_depth
    distance = _range_from(Block(x, y, block.dx, block.dy, block.half_width, 0.0), block_of(target.at))
    if distance > reach + EPSILON:
        return Aim(NOBODY, INF, 0)
    if unit.weapon.kind == Missile.MORTAR:
        is_open = distance >= MORTAR_MINIMUM - EPSILON and not is_in_dead_zone(battle, target, x, y)
    else:
        is_open = can_see(battle, unit, target, x, y, unit.overhead)
    return Aim(target.number, distance, files) if is_open else Aim(NOBODY, INF, 0)


@inline
def charger_of(battle: Battle, unit: Unit) -> int:
    """The unit's foe, or else the first enemy to set off at it, if there is such a one."""
    charger = unit.foe if unit.foe != NOBODY else unit.doings.charged_by
    return charger if charger != NOBODY and unit_at(battle, charger).is_present else NOBODY


@inline
def load_side_blocks(battle: Battle, side: Side, first: int) -> tuple[BlockVector, int]:
    """The footprints from a unit on, and the set of those that are that side's and on the table."""
    blocks = load_blocks(battle.unit_index, first)
    return blocks, occupied_lanes(blocks) & (1 << min(side.end - first, LANES)) - 1


@inline
def _least_ranges(unit: Unit, enemies: BlockVector, among: int) -> Vector:
    """The square of the least that each range can be. It has no end for those that are surely out of arc."""
    block = block_of(unit.at)
    across, along = axis_gap(block, enemies)
    aside, beyond = maximum(across, 0.0), maximum(along, 0.0)
    farthest_ahead = to_local(block, enemies.x, enemies.y)[1] + extents(enemies, block.dx, block.dy) - block.half_depth
    has_two_arcs = (unit.second_front != Quadrant.FRONT) | (unit.weapon.kind == Missile.BOW)
    may_be_in_arc = (farthest_ahead + FLOAT32_MARGIN > aside) | ALL_LANES * has_two_arcs
    return select(among & may_be_in_arc, aside * aside + beyond * beyond, math.inf)


@kernel
def _nearest_of_many(battle: Battle, unit: Unit, reach: float) -> Aim:
    """Those that could be nearest are tried first."""
    best, theirs = Aim(NOBODY, INF, 0), enemy_of(battle, unit)
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        squares = _least_ranges(unit, enemies, among)
        while squares <= reach * reach:
            place = lowest_bit(squares <= reduce_min(squares))
            squares = select(~(1 << place), squares, math.inf)
            aim = aim_at(battle, unit, unit_at(battle, first + place), reach)
            if aim.target != NOBODY:
                best, reach = aim, aim.range - 2 * EPSILON
    return best


@kernel
def _nearest_charger(battle: Battle, unit: Unit, reach: float) -> Aim:
    best, theirs = Aim(NOBODY, INF, 0), enemy_of(battle, unit)
    for number in range(theirs.first, theirs.end):
        enemy = unit_at(battle, number)
        if enemy.is_present and (enemy.foe if enemy.foe != NOBODY else enemy.doings.target) == unit.number:
            aim = aim_at(battle, unit, enemy, reach)
            best = aim if aim.range < best.range else best
    return best


@inline
def nearest_aim(battle: Battle, unit: Unit, reach: float) -> Aim:
    """The shot that costs nothing: at the nearest enemy, or if the unit is charged, at a charger that it can aim at."""
    theirs = enemy_of(battle, unit)
    only = theirs.first if theirs.end == theirs.first + 1 else charger_of(battle, unit)
    if only == NOBODY or not unit_at(battle, only).is_present:
        return _nearest_of_many(battle, unit, reach)
    aim = aim_at(battle, unit, unit_at(battle, only), reach)
    return aim if aim.target != NOBODY or theirs.end == theirs.first + 1 else _nearest_charger(battle, unit, reach)
