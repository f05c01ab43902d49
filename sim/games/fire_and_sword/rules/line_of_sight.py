"""What a unit can see, and the dead zones that a mortar cannot hit."""

import numpy as np

from sim.games.fire_and_sword.state import ALL_UNITS, Battle, Unit, unit_at
from sim.jit import inline, kernel, scratch
from sim.simd import ALL_LANES, Vector, load_vector
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import block_of, direction, extent, lines_crossing, moved
from sim.tabletop.terrain import lines_blocked, ray_interval
from sim.tabletop.terrain_index import areas_between
from sim.tabletop.unit_index import units_touching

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
    (to_x, to_y), (ux, uy, distance) = _sighting_points(middles), direction(at.x - x, at.y - y)
    spread, depth = extent(middles, uy, -ux), extent(middles, ux, uy)
    half_size = extent(middles, 1.0, 0.0), extent(middles, 0.0, 1.0)
    areas = areas_between(battle.terrain.index, battle.terrain.blocks_sight, (x, y), (at.x, at.y), half_size)
    hidden = lines_blocked(battle.terrain, areas, x, y, to_x, to_y)
    if hidden == ALL_LANES:
        return False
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
