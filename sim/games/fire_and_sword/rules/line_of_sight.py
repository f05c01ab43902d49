"""What a unit can see, and the dead zones that a mortar cannot hit."""

import numpy as np

from sim.engine.bits import pop_lowest
from sim.games.fire_and_sword.state import ALL_UNITS, Battle, Unit, unit_at
from sim.jit import inline, kernel, scratch, unsigned
from sim.simd import ALL_LANES, Vector, load_vector, maximum, sqrt
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import block_of, direction, extent, lines_crossing, moved
from sim.tabletop.terrain import lines_blocked, ray_interval
from sim.tabletop.terrain_index import areas_in_bounds
from sim.tabletop.unit_index import FLOAT32_MARGIN, BlockVector, extents, units_touching

_AHEAD, _RIGHT = np.array([1.0, 1, -1, -1, 0, 0, 0, 0]), np.array([1.0, -1, 1, -1, 0, 0, 0, 0])


@inline
def _sighting_points(block: Block) -> tuple[Vector, Vector]:
    """The corners of a block, and its centre."""
    ahead, right = load_vector(_AHEAD, 0) * block.half_depth, load_vector(_RIGHT, 0) * block.half_width
    return block.x + block.dx * ahead + block.dy * right, block.y + block.dy * ahead - block.dx * right


@kernel
def _any_part_shows(battle: Battle, unit: Unit, target: Unit, x: float, y: float, overhead: bool) -> bool:
    """Tests all five lines of sight at once, against the terrain and units near them. Officers hide nothing."""
    at, half = target.at, battle.settings.base_size / 2
    middles = Block(at.x, at.y, at.dx, at.dy, at.half_width - half, at.half_depth - half)  # of its bases
    (to_x, to_y), wide, deep = _sighting_points(middles), extent(middles, 1.0, 0.0), extent(middles, 0.0, 1.0)
    left, right, back, front = min(x, at.x - wide), max(x, at.x + wide), min(y, at.y - deep), max(y, at.y + deep)
    areas = battle.terrain.blocks_sight & areas_in_bounds(battle.terrain.index, left, right, back, front)
    hidden = lines_blocked(battle.terrain, areas, x, y, to_x, to_y)
    if hidden == ALL_LANES:
        return False
    ux, uy, distance = direction(at.x - x, at.y - y)
    spread, depth = extent(middles, uy, -ux), extent(middles, ux, uy)
    start, end, near = min(distance - depth, 0.0), distance + depth, scratch(ALL_UNITS)
    path = moved(Block(x, y, ux, uy, spread, (end - start) / 2), ux, uy, (start + end) / 2)
    for place in range(units_touching(battle.unit_index, path, (unit.number, target.number), near)):
        other = unit_at(battle, near[place])
        is_solid = not (other.is_officer | (overhead & (other.side == unit.side)))
        hidden |= is_solid * lines_crossing(block_of(other.at), x, y, to_x, to_y)
    return hidden != ALL_LANES


@inline
def can_see(battle: Battle, unit: Unit, target: Unit, x: float, y: float, overhead: bool) -> bool:
    """Whether the target's centre, or the base at one of its corners, shows from a point."""
    is_empty = battle.settings.unit_count == 2 and not battle.terrain.blocks_sight
    return is_empty or _any_part_shows(battle, unit, target, x, y, overhead)


@inline
def in_shadow(battle: Battle, x: float, y: float, units: BlockVector) -> int:
    """A mask of units that terrain surely hides from a point. `can_see` may find that it hides others too.

    Such a unit is wholly beyond an area, and the lines to it all pass through the largest circle in that area.
    """
    terrain, inset = battle.terrain, battle.settings.base_size / 2 - FLOAT32_MARGIN
    middles = BlockVector(units.x, units.y, units.dx, units.dy, units.half_width - inset, units.half_depth - inset)
    to_x, to_y = units.x - x, units.y - y
    distance = sqrt(to_x * to_x + to_y * to_y + EPSILON)
    ux, uy = to_x / distance, to_y / distance
    spread, nearest = extents(middles, uy, 0 - ux), distance - extents(middles, ux, uy)
    areas, hidden = terrain.blocks_sight, 0
    while areas:
        number, areas = pop_lowest(areas)
        circles = terrain.index.circles[unsigned(number)]
        right, up, outer = circles.x - x, circles.y - y, circles.outer + FLOAT32_MARGIN
        along, aside = ux * right + uy * up, abs(uy * right - ux * up)
        beyond, beside = nearest - along, maximum(aside - spread, 0.0)
        is_behind = (along > 0) & (beyond > 0) & (beyond * beyond + beside * beside > outer * outer)
        is_covered = spread * along < (circles.inner - FLOAT32_MARGIN - aside) * nearest
        hidden |= (is_behind & is_covered) * (right * right + up * up > outer * outer)
    return hidden


@kernel
def is_in_dead_zone(battle: Battle, target: Unit, x: float, y: float) -> bool:
    """Whether the target's centre is behind some terrain, and no farther from it than that is high."""
    ux, uy, distance = direction(target.at.x - x, target.at.y - y)
    number = 0
    while battle.terrain.blocks_sight >> number:
        if battle.terrain.blocks_sight >> number & 1:
            enter, leave = ray_interval(battle.terrain.areas[number], x, y, ux, uy)
            if 0 < enter < leave < distance <= leave + battle.settings.heights[number] + EPSILON:
                return True
        number += 1
    return False
