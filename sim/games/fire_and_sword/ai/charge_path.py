"""Whether a charge would reach its target, or meet something else on the way."""

from sim.games.fire_and_sword.rules.blocking_and_passing import clear_path
from sim.games.fire_and_sword.rules.charges import charge_facing, inner_corner, is_ahead
from sim.games.fire_and_sword.rules.movement import wheeled
from sim.games.fire_and_sword.state import ALL_UNITS, Battle, Unit, unit_at, weights_of
from sim.jit import inline, scratch
from sim.simd import broadcast
from sim.tabletop.blocks import Block
from sim.tabletop.collision import has_room, slide_limit
from sim.tabletop.geometry import block_of, direction, extent, length, sweep_distance
from sim.tabletop.terrain import lines_blocked
from sim.tabletop.terrain_index import areas_between
from sim.tabletop.unit_index import FLOAT32_MARGIN, units_in_path, units_touching


@inline
def _is_obstacle(other: Unit, unit: Unit) -> bool:
    return not (other.is_officer & (other.side == unit.side))


@inline
def _is_clear_from(battle: Battle, unit: Unit, block: Block, target: Unit) -> bool:
    """Whether the target is the first thing that the unit would meet, if it went straight ahead from `block`."""
    ux, uy, near = block.dx, block.dy, scratch(ALL_UNITS)
    run = sweep_distance(block, ux, uy, block_of(target.at))
    for place in range(units_in_path(battle.unit_index, block, ux, uy, run, (unit.number, target.number), near)):
        other = unit_at(battle, near[place])
        if _is_obstacle(other, unit) and sweep_distance(block, ux, uy, block_of(other.at)) < run:
            return False
    return slide_limit(battle.terrain, block, ux, uy, run) >= run


@inline
def _is_clear_after_wheel(battle: Battle, unit: Unit, target: Unit) -> bool:
    """It follows the wheel that the rules would make: forward if there is room, and else backward."""
    inner = inner_corner(unit, target)
    for pivot in (inner, -inner):
        ux, uy = charge_facing(unit, target, pivot)
        block = wheeled(block_of(unit.at), pivot, ux, uy)
        if has_room(battle, unit, block):
            return _is_clear_from(battle, unit, block, target)
    return False


@inline
def _is_clear_between_centres(battle: Battle, unit: Unit, target: Unit) -> bool:
    at, near, is_barred = unit.at, scratch(ALL_UNITS), False
    ux, uy, distance = direction(target.at.x - at.x, target.at.y - at.y)
    half = (distance - extent(block_of(target.at), ux, uy)) / 2
    path = Block(at.x + ux * half, at.y + uy * half, ux, uy, at.half_width - 2 * FLOAT32_MARGIN, half)
    for place in range(units_touching(battle.unit_index, path, (unit.number, target.number), near)):
        other = unit_at(battle, near[place])
        along = (other.at.x - at.x) * ux + (other.at.y - at.y) * uy
        is_barred |= (along > 0) & (along < distance) & _is_obstacle(other, unit)
    return not is_barred


@inline
def has_clear_run(battle: Battle, unit: Unit, target: Unit) -> bool:
    """A player that does not look ahead judges it roughly, by the line between their centres."""
    at, to, foresight = unit.at, target.at, weights_of(battle, unit).charge_looks_ahead
    if foresight >= 1 and is_ahead(unit, target):  # then it may not wheel
        return clear_path(battle, unit, at.dx, at.dy, length(to.x - at.x, to.y - at.y), 0.0, True).met == target.number
    barriers = battle.terrain.blocks_sight | battle.terrain.impassable
    if battle.settings.unit_count == 2 and not barriers:
        return True
    areas = areas_between(battle.terrain.index, barriers, (at.x, at.y), (to.x, to.y), (0.0, 0.0))
    if lines_blocked(battle.terrain, areas, at.x, at.y, broadcast(to.x), broadcast(to.y)):
        return False
    if foresight >= 2:
        return _is_clear_after_wheel(battle, unit, target)
    return _is_clear_between_centres(battle, unit, target)
