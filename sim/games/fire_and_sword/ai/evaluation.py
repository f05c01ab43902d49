"""The heuristic player's view of the table: rough distances and the nearest enemy. It never reads enemy orders."""

import math

from sim.games.fire_and_sword.rules.arcs_and_targets import load_side_blocks
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, weights_of
from sim.jit import inline, lowest_bit
from sim.simd import LANES, Vector, load_vector, maximum, reduce_min, select, sqrt
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, extent
from sim.tabletop.unit_index import BlockVector, extents


@inline
def rough_gaps(unit: Unit, others: BlockVector) -> tuple[Vector, Vector]:
    """The distances from edge to edge along the lines between centres, and the squared distances between centres."""
    x, y = others.x - unit.at.x, others.y - unit.at.y
    squares = x * x + y * y
    gaps = maximum(squares - extent(block_of(unit.at), x, y) - extents(others, x, y), 0.0)
    return gaps / sqrt(squares + EPSILON), squares


@inline
def find_nearest_enemy(battle: Battle, unit: Unit) -> None:
    """Put the nearest enemy in the unit's plan. If none is left on the table, it is one that has gone."""
    theirs, plan, nearest = enemy_of(battle, unit), unit.ai, math.inf
    factor = weights_of(battle, unit).minor_enemy
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        gaps, squares = rough_gaps(unit, enemies)
        if theirs.end == theirs.first + 1:
            plan.enemy, plan.distance = first, gaps[0]
            return
        is_fighter = load_vector(battle.active_fighters, first) > 0
        weighted = select(among, select(is_fighter, squares, factor * squares), math.inf)
        if reduce_min(weighted) <= nearest:
            nearest = reduce_min(weighted)
            place = lowest_bit(weighted <= nearest)
            plan.enemy, plan.distance = first + place, gaps[place]


@inline
def is_shooter(unit: Unit) -> bool:
    return unit.ammunition > 0
