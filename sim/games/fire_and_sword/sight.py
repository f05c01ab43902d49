"""What a unit can see, and what it can shoot at."""

from typing import NamedTuple

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.formation import is_near
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, gait_of, unit_at
from sim.games.fire_and_sword.terms import MORTAR_MINIMUM, Arm, Missile
from sim.jit import inline, kernel
from sim.tabletop.blocks import HAIR, Block
from sim.tabletop.geometry import NEVER, Quarter, block_of, direction, free_run, gap, in_arc, moved, turned
from sim.tabletop.terrain import chord, sees


class Aim(NamedTuple):
    """A shot that could be taken."""

    target: int  # nobody if there is none
    range: float
    files: int  # the bases in the rank that fires


@kernel
def _is_clear(battle: Battle, unit: Unit, target: Unit, x: float, y: float, to: Block, overhead: bool) -> bool:
    """Whether no terrain and no other unit hides a point. Officers hide nothing."""
    if battle.rules.tall and not sees(battle.surface, battle.rules.tall, x, y, to.x, to.y, NEVER):
        return False
    if battle.rules.unit_count == 2:
        return True
    ux, uy, distance = direction(to.x - x, to.y - y)
    for number in range(battle.rules.unit_count):
        other = unit_at(battle, number)
        across, along = other.at.x - x, other.at.y - y
        if (abs(across * uy - along * ux) < other.radius) & (
            abs(across * ux + along * uy - distance / 2) < distance / 2 + other.radius
        ):
            is_ignored = other.is_officer or (overhead and other.side == unit.side) or not other.is_present
            is_third = not is_ignored and number != unit.number and number != target.number
            if is_third and free_run(Block(x, y, ux, uy, 0.0, 0.0), ux, uy, block_of(other.at)) < distance:
                return False
    return True


@kernel
def can_see(battle: Battle, unit: Unit, target: Unit, x: float, y: float, overhead: bool) -> bool:
    """Whether the target's centre, or the base at one of its corners, shows from a point."""
    block, half = block_of(target.at), battle.rules.base_size / 2
    if _is_clear(battle, unit, target, x, y, block, overhead):
        return True
    if target.bases == 1:
        return False
    for rank in range(min(target.ranks, 2)):
        row = moved(block, block.dx, block.dy, (1 - 2 * rank) * (block.half_depth - half))
        for file in range(min(target.frontage, 2)):
            base = moved(row, block.dy, -block.dx, (1 - 2 * file) * (block.half_width - half))
            if _is_clear(battle, unit, target, x, y, base, overhead):
                return True
    return False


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


@kernel
def aim_at(battle: Battle, unit: Unit, target: Unit, reach: float) -> Aim:
    """A shot at a target that is in arc, in sight and within `reach`. Range is taken from the edge that fires."""
    block, files = _arc_holding(unit, block_of(target.at))
    if files == 0:
        return Aim(NOBODY, NEVER, 0)
    x, y = block.x + block.dx * block.half_depth, block.y + block.dy * block.half_depth
    distance = gap(Block(x, y, block.dx, block.dy, block.half_width, 0.0), block_of(target.at))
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
def nearest_aim(battle: Battle, unit: Unit, reach: float) -> Aim:
    """The shot that costs nothing: at the unit's charger if it has one, and else at the nearest enemy."""
    best, charger = Aim(NOBODY, NEVER, 0), charger_of(battle, unit)
    first, end = enemy_of(battle, unit).first, enemy_of(battle, unit).end
    if charger != NOBODY:
        first, end = charger, charger + 1
    for number in range(first, end):
        enemy = unit_at(battle, number)
        if is_near(enemy, unit.at.x, unit.at.y, reach + unit.radius) and enemy.is_present:
            aim = aim_at(battle, unit, enemy, reach)
            if aim.target != NOBODY:
                best, reach = aim, aim.range - 2 * HAIR
    return best
