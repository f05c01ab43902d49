"""What a unit can see, and what it can shoot at."""

import math
from typing import NamedTuple

import numpy as np

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.sieves import enemies_near, figure_of, ranked, take_lowest, units_along
from sim.games.fire_and_sword.state import EVERYONE, Battle, Unit, enemy_of, gait_of, unit_at
from sim.games.fire_and_sword.terms import MORTAR_MINIMUM, Arm, Missile
from sim.jit import Array, inline, kernel, scratch, unsigned
from sim.tabletop.blocks import HAIR, Block
from sim.tabletop.geometry import (
    NEVER,
    Quarter,
    block_of,
    crosses,
    direction,
    gap,
    in_arc,
    length,
    local,
    moved,
    turned,
)
from sim.tabletop.terrain import areas_near, chord, is_screened

_AHEAD, _RIGHT = np.array([0.0, 1, 1, -1, -1]), np.array([0.0, 1, -1, 1, -1])
_ROOT_TWO = math.sqrt(2)
_SLACK = 0.01  # more than a ranking rounds off


class Aim(NamedTuple):
    """A shot that could be taken."""

    target: int  # nobody if there is none
    range: float
    files: int  # the bases in the rank that fires


@kernel
def _unit_between(battle: Battle, unit: Unit, target: Unit, x: float, y: float, to: Block, overhead: bool) -> int:
    """A third unit that hides a point, or nobody. Officers hide nothing."""
    ux, uy, distance = direction(to.x - x, to.y - y)
    near = scratch(EVERYONE)
    for place in range(units_along(battle, (x, y, ux, uy, distance), 0.0, target.number, near)):
        other = unit_at(battle, near[place])
        is_solid = (other.number != unit.number) & (not other.is_officer) & (not overhead or other.side != unit.side)
        if is_solid and crosses(block_of(other.at), x, y, to.x, to.y):
            return other.number
    return NOBODY


@inline
def _sighting_point(battle: Battle, target: Unit, number: int) -> Block:
    """The centre, and then the middle of the base at each corner."""
    block, half = block_of(target.at), battle.rules.base_size / 2
    row = moved(block, block.dx, block.dy, _AHEAD[unsigned(number)] * (block.half_depth - half))
    return moved(row, block.dy, -block.dx, _RIGHT[unsigned(number)] * (block.half_width - half))


@kernel
def _any_part_shows(battle: Battle, unit: Unit, target: Unit, x: float, y: float, overhead: bool) -> bool:
    """The unit that hid one point is tried first on the next."""
    surface, screen, spread = battle.surface, NOBODY, target.radius - battle.rules.base_size / 2
    areas = areas_near(surface, battle.rules.tall, x, y, target.at.x, target.at.y, spread)
    for number in range(len(_AHEAD) if target.bases > 1 else 1):
        to = _sighting_point(battle, target, number)
        if screen != NOBODY and crosses(block_of(unit_at(battle, screen).at), x, y, to.x, to.y):
            continue
        if not is_screened(surface, areas, x, y, to.x, to.y):
            screen = _unit_between(battle, unit, target, x, y, to, overhead)
            if screen == NOBODY:
                return True
    return False


@inline
def can_see(battle: Battle, unit: Unit, target: Unit, x: float, y: float, overhead: bool) -> bool:
    """Whether the target's centre, or the base at one of its corners, shows from a point."""
    is_bare = battle.rules.unit_count == 2 and not battle.rules.tall
    return is_bare or _any_part_shows(battle, unit, target, x, y, overhead)


@kernel
def is_in_dead_zone(battle: Battle, target: Unit, x: float, y: float) -> bool:
    """Whether the target's centre is behind some terrain, and no farther from it than that is high."""
    ux, uy, distance = direction(target.at.x - x, target.at.y - y)
    number = 0
    while battle.rules.tall >> number:
        if battle.rules.tall >> number & 1:
            enter, leave = chord(battle.surface.areas[number], x, y, ux, uy)
            if 0 < enter < leave < distance <= leave + battle.rules.heights[number] + HAIR:
                return True
        number += 1
    return False


@inline
def bases_along(unit: Unit, edge: int) -> int:
    """How many bases face out from an edge. One at a corner can face only one way."""
    if edge == Quarter.FRONT:
        return unit.frontage - (unit.second_front == Quarter.RIGHT or unit.second_front == Quarter.LEFT)
    return unit.bases - (unit.ranks - 1) * unit.frontage if edge == Quarter.REAR else unit.ranks


@inline
def _arc_holding(unit: Unit, target: Block) -> tuple[Block, int]:
    """The unit's ground, turned so that its front is the edge that can fire; and the bases there, if any."""
    block, second = block_of(unit.at), unit.second_front
    if in_arc(block, target):
        return block, bases_along(unit, Quarter.FRONT.value)
    if second != Quarter.FRONT:
        edge = Quarter.REAR if second == Quarter.REAR else Quarter.RIGHT if second == Quarter.RIGHT else Quarter.LEFT
        block = turned(block, edge)
        return block, bases_along(unit, second) * in_arc(block, target)
    if unit.weapon.kind == Missile.BOW and gait_of(unit).arm == Arm.HORSE:
        block = turned(block, Quarter.LEFT)
        return block, unit.frontage * in_arc(block, target)
    return block, 0


@inline
def _range_from(edge: Block, target: Block) -> float:
    """If the corner that is least far ahead is also straight ahead, there is no need to measure the others."""
    wide, deep = edge.dx * target.dy - edge.dy * target.dx, edge.dx * target.dx + edge.dy * target.dy
    row = moved(target, target.dx, target.dy, -math.copysign(target.half_depth, deep))
    corner = moved(row, target.dy, -target.dx, -math.copysign(target.half_width, wide))
    right, ahead = local(edge, corner.x, corner.y)
    return ahead if abs(right) <= edge.half_width + HAIR and ahead > HAIR else gap(edge, target)


@kernel
def aim_at(battle: Battle, unit: Unit, target: Unit, reach: float) -> Aim:
    """A shot at a target that is in arc, in sight and within `reach`. Range is taken from the edge that fires."""
    block, files = _arc_holding(unit, block_of(target.at))
    if files == 0:
        return Aim(NOBODY, NEVER, 0)
    x, y = block.x + block.dx * block.half_depth, block.y + block.dy * block.half_depth
    distance = _range_from(Block(x, y, block.dx, block.dy, block.half_width, 0.0), block_of(target.at))
    if distance > reach + HAIR:
        return Aim(NOBODY, NEVER, 0)
    if unit.weapon.kind == Missile.MORTAR:
        is_open = distance >= MORTAR_MINIMUM - HAIR and not is_in_dead_zone(battle, target, x, y)
    else:
        is_open = can_see(battle, unit, target, x, y, unit.overhead)
    return Aim(target.number, distance, files) if is_open else Aim(NOBODY, NEVER, 0)


@inline
def charger_of(battle: Battle, unit: Unit) -> int:
    """The only enemy that a unit may shoot at, if there is such a one."""
    charger = unit.foe if unit.foe != NOBODY else unit.doings.charged_by
    return charger if charger != NOBODY and unit_at(battle, charger).is_present else NOBODY


@inline
def _enemies_to_try(battle: Battle, unit: Unit, reach: float, found: Array[int]) -> int:
    """List those that may be in arc and within `reach`, each ranked by the least that its range can be."""
    block, count = block_of(unit.at), 0
    has_two_arcs = (unit.second_front != Quarter.FRONT) | (unit.weapon.kind == Missile.BOW)
    for place in range(enemies_near(battle, unit, reach, found)):
        enemy = unit_at(battle, found[place])
        right, ahead = local(block, enemy.at.x, enemy.at.y)
        aside = max(abs(right) - block.half_width, 0.0)
        least = length(aside, max(abs(ahead) - block.half_depth, 0.0)) - enemy.radius - _SLACK
        may_be_in_front = ahead - block.half_depth + _ROOT_TWO * enemy.radius + _SLACK >= aside
        found[unsigned(count)] = ranked(least, enemy.number)
        count += (least <= reach) & (may_be_in_front | has_two_arcs)
    return count


@kernel
def _nearest_of_many(battle: Battle, unit: Unit, reach: float) -> Aim:
    best, enemies = Aim(NOBODY, NEVER, 0), scratch(EVERYONE)
    for left in range(_enemies_to_try(battle, unit, reach, enemies), 0, -1):
        ranking = take_lowest(enemies, left)
        if figure_of(ranking) > reach:
            break
        aim = aim_at(battle, unit, unit_at(battle, ranking % EVERYONE), reach)
        if aim.target != NOBODY:
            best, reach = aim, aim.range - 2 * HAIR
    return best


@inline
def nearest_aim(battle: Battle, unit: Unit, reach: float) -> Aim:
    """The shot that costs nothing: at the unit's charger if it has one, and else at the nearest enemy."""
    theirs = enemy_of(battle, unit)
    only = theirs.first if theirs.end == theirs.first + 1 else charger_of(battle, unit)
    if only == NOBODY or not unit_at(battle, only).is_present:
        return _nearest_of_many(battle, unit, reach)
    return aim_at(battle, unit, unit_at(battle, only), reach)
