"""SIMD tests against all units, which settle the plain cases of collision and sight. False means only "not certain"."""

from sim.games.napoleon.state import Battle, Unit
from sim.jit import inline
from sim.simd import LANES
from sim.tabletop.blocks import Block
from sim.tabletop.unit_index import FLOAT32_MARGIN, load_blocks, occupied_lanes


@inline
def _lane_of(number: int, first: int) -> int:
    """A unit's bit in the mask of the vector that starts at `first`, a multiple of `LANES`; 0 if it is in another."""
    return int(number & -LANES == first) << (number & LANES - 1)


@inline
def is_taken(battle: Battle, unit: Unit, block: Block) -> bool:
    """Whether another unit overlaps `block`, by the separating-axis test. Nearly all moves that fail would end so."""
    wide, deep, taken = block.half_width - FLOAT32_MARGIN, block.half_depth - FLOAT32_MARGIN, 0
    for first in range(0, battle.settings.unit_count, LANES):
        others = load_blocks(battle.unit_index, first)
        x, y, dx, dy = others.x - block.x, others.y - block.y, others.dx, others.dy
        sin, cos = abs(dy * block.dx - dx * block.dy), abs(dx * block.dx + dy * block.dy)
        lanes = abs(x * block.dy - y * block.dx) < others.half_width * cos + others.half_depth * sin + wide
        lanes &= abs(x * block.dx + y * block.dy) < others.half_width * sin + others.half_depth * cos + deep
        lanes &= abs(x * dy - y * dx) < cos * wide + sin * deep + others.half_width
        lanes &= abs(x * dx + y * dy) < sin * wide + cos * deep + others.half_depth
        taken |= lanes & occupied_lanes(others) & ~_lane_of(unit.number, first)
    return taken != 0


@inline
def is_screened(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Whether a third unit is in the line of fire: `geometry.lines_crossing` for eight blocks at a time."""
    half_x, half_y, crossed = (target.at.x - unit.at.x) / 2, (target.at.y - unit.at.y) / 2, 0
    for first in range(0, battle.settings.unit_count, LANES):
        others = load_blocks(battle.unit_index, first)
        x, y = others.x - (unit.at.x + half_x), others.y - (unit.at.y + half_y)
        wide, deep = others.half_width - FLOAT32_MARGIN, others.half_depth - FLOAT32_MARGIN
        across, along = abs(others.dy * half_x - others.dx * half_y), abs(others.dx * half_x + others.dy * half_y)
        lanes = abs(x * half_y - y * half_x) < wide * along + deep * across
        lanes &= (abs(x * others.dy - y * others.dx) < wide + across) & (
            abs(x * others.dx + y * others.dy) < deep + along
        )
        crossed |= lanes & occupied_lanes(others) & ~(_lane_of(unit.number, first) | _lane_of(target.number, first))
    return crossed != 0
