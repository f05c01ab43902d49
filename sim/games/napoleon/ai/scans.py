"""Lists of the enemies that matter to a unit, made with SIMD. A list may have a few too many, but misses none."""

from sim.engine.scenario import MAX_UNITS
from sim.games.napoleon.state import Battle, Unit, side_at
from sim.jit import Array, inline, unsigned
from sim.simd import LANES, maximum, sqrt
from sim.tabletop.geometry import block_of, to_local
from sim.tabletop.unit_index import FLOAT32_MARGIN, BlockVector, axis_gap, extents, load_blocks, occupied_lanes

LIST_LENGTH = MAX_UNITS + 2  # a side with its command unit, and the entry that `_append` writes beyond those


@inline
def _load_enemies(battle: Battle, first: int, end: int) -> tuple[BlockVector, int]:
    """Eight footprints from unit `first` on, and the mask of those that come before `end` and are on the table."""
    blocks = load_blocks(battle.unit_index, first)
    return blocks, occupied_lanes(blocks) & (1 << min(end - first, LANES)) - 1


@inline
def _append(found: Array[int], count: int, first: int, lanes: int) -> int:
    """Add the units of a mask to a list, without a branch."""
    for lane in range(LANES):
        found[unsigned(count)] = first + lane
        count += lanes >> lane & 1
    return count


@inline
def enemies_in_reach(battle: Battle, unit: Unit, reach: float, found: Array[int]) -> int:
    """List those that may be within `reach` of its front once it has turned to face them, and count them."""
    theirs, count = side_at(battle, 1 - unit.side), 0
    for first in range(theirs.first_number, theirs.end_number, LANES):
        enemies, lanes = _load_enemies(battle, first, theirs.end_number)
        x, y = enemies.x - unit.at.x, enemies.y - unit.at.y
        square = x * x + y * y
        lanes &= square - extents(enemies, x, y) <= sqrt(square) * (reach + unit.at.half_depth + FLOAT32_MARGIN)
        count = _append(found, count, first, lanes)
    return count


@inline
def enemies_in_range(battle: Battle, unit: Unit, found: Array[int]) -> int:
    """List those that may be in its range and its arc, and count them."""
    theirs, here, count = side_at(battle, 1 - unit.side), block_of(unit.at), 0
    for first in range(theirs.first_number, theirs.end_number, LANES):
        enemies, lanes = _load_enemies(battle, first, theirs.end_number)
        across, along = axis_gap(here, enemies)
        across, along = maximum(across, 0.0), maximum(along, 0.0)
        lanes &= across * across + along * along <= unit.range * unit.range
        ahead = to_local(here, enemies.x, enemies.y)[1] + extents(enemies, here.dx, here.dy)
        count = _append(found, count, first, lanes & (ahead + (FLOAT32_MARGIN - here.half_depth) > across))
    return count
