"""Arcs of fire, measuring range, and the nearest target, which a unit can shoot at for no order point."""

import math
from typing import NamedTuple

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import Arm, WeaponKind
from sim.games.fire_and_sword.rules.constants import MORTAR_MINIMUM
from sim.games.fire_and_sword.rules.line_of_sight import can_see, in_shadow, is_in_dead_zone
from sim.games.fire_and_sword.state import Battle, Side, Unit, enemy_of, unit_at
from sim.jit import inline, kernel, lowest_bit
from sim.simd import ALL_LANES, LANES, Vector, maximum, reduce_min, select
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, Quadrant, block_of, gap, in_arc, moved, to_local, to_world, turned
from sim.tabletop.unit_index import FLOAT32_MARGIN, BlockVector, axis_gap, extents, load_blocks, occupied_lanes


class Aim(NamedTuple):
    """A shot that could be taken."""

    target: int  # `NOBODY` if there is none
    range: float
    files: int  # the bases in the rank that fires


_NO_AIM = Aim(NOBODY, INF, 0)


@inline
def bases_along(unit: Unit, edge: int) -> int:
    """How many bases face out from an edge. One at a corner can face only one way."""
    if edge == Quadrant.FRONT:
        return unit.frontage - (unit.second_front == Quadrant.RIGHT or unit.second_front == Quadrant.LEFT)
    return unit.bases - (unit.ranks - 1) * unit.frontage if edge == Quadrant.REAR else unit.ranks


@inline
def _arc_holding(unit: Unit, target: Block) -> tuple[Block, int]:
    """The unit's footprint turned so that its front is the edge that can fire, and the bases on that edge, or 0."""
    block, second = block_of(unit.at), unit.second_front
    if in_arc(block, target):
        return block, bases_along(unit, Quadrant.FRONT.value)
    if second != Quadrant.FRONT:
        block = turned(block, second)  # type: ignore[arg-type]
        return block, bases_along(unit, second) * in_arc(block, target)
    if unit.weapon.kind == WeaponKind.BOW and unit.speed.arm == Arm.HORSE:
        block = turned(block, Quadrant.LEFT)
        return block, unit.frontage * in_arc(block, target)
    return block, 0


@inline
def _range_from(edge: Block, target: Block) -> float:
    """The distance from an edge to a target. It is quick if the target's nearest corner is straight ahead."""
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
        return _NO_AIM
    x, y = block.x + block.dx * block.half_depth, block.y + block.dy * block.half_depth
    distance = _range_from(Block(x, y, block.dx, block.dy, block.half_width, 0.0), block_of(target.at))
    if distance > reach + EPSILON:
        return _NO_AIM
    if unit.weapon.kind == WeaponKind.MORTAR:
        is_open = distance >= MORTAR_MINIMUM - EPSILON and not is_in_dead_zone(battle, target, x, y)
    else:
        is_open = can_see(battle, unit, target, x, y, unit.overhead)
    return Aim(target.number, distance, files) if is_open else _NO_AIM


@inline
def charger_of(battle: Battle, unit: Unit) -> int:
    """The unit's foe, or else the first enemy that began a charge at it, or `NOBODY`."""
    charger = unit.foe if unit.foe != NOBODY else unit.turn_flags.charged_by
    return charger if charger != NOBODY and unit_at(battle, charger).is_present else NOBODY


@inline
def load_side_blocks(battle: Battle, side: Side, first: int) -> tuple[BlockVector, int]:
    """A vector of footprints from unit `first` on, and a bit mask of those that are the side's and on the table."""
    blocks = load_blocks(battle.unit_index, first)
    return blocks, occupied_lanes(blocks) & (1 << min(side.end - first, LANES)) - 1


@inline
def _least_ranges(battle: Battle, unit: Unit, enemies: BlockVector, among: int) -> Vector:
    """A lower bound on each squared range. It is infinite for enemies that are surely out of arc or out of sight."""
    block = block_of(unit.at)
    across, along = axis_gap(block, enemies)
    aside, beyond = maximum(across, 0.0), maximum(along, 0.0)
    farthest_ahead = to_local(block, enemies.x, enemies.y)[1] + extents(enemies, block.dx, block.dy) - block.half_depth
    has_two_arcs = (unit.second_front != Quadrant.FRONT) | (unit.weapon.kind == WeaponKind.BOW)
    may_be_in_arc = (farthest_ahead + FLOAT32_MARGIN > aside) | ALL_LANES * has_two_arcs
    if not has_two_arcs and unit.weapon.kind != WeaponKind.MORTAR:
        x, y = to_world(block, 0.0, block.half_depth)
        among &= ~in_shadow(battle, x, y, enemies)
    return select(among & may_be_in_arc, aside * aside + beyond * beyond, math.inf)


@kernel
def _nearest_of_many(battle: Battle, unit: Unit, reach: float) -> Aim:
    """Tries the enemies in the order of the lower bounds on their ranges."""
    best, theirs = _NO_AIM, enemy_of(battle, unit)
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        squares = _least_ranges(battle, unit, enemies, among)
        while squares <= reach * reach:
            place = lowest_bit(squares <= reduce_min(squares))
            squares = select(~(1 << place), squares, math.inf)
            aim = aim_at(battle, unit, unit_at(battle, first + place), reach)
            if aim.target != NOBODY:
                best, reach = aim, aim.range - 2 * EPSILON
    return best


@kernel
def _nearest_charger(battle: Battle, unit: Unit, reach: float) -> Aim:
    best, theirs = _NO_AIM, enemy_of(battle, unit)
    for number in range(theirs.first, theirs.end):
        enemy = unit_at(battle, number)
        if enemy.is_present and (enemy.foe if enemy.foe != NOBODY else enemy.turn_flags.target) == unit.number:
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
