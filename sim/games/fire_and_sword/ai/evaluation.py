"""The heuristic player's view of the table: rough distances, strength and who is ahead. It never reads orders."""

import math

from sim.games.fire_and_sword.rules.arcs_and_targets import load_side_blocks
from sim.games.fire_and_sword.state import (
    Battle,
    Stage,
    Unit,
    enemy_of,
    is_active,
    side_at,
    side_of,
    turns_left,
    unit_at,
    weights_of,
)
from sim.jit import inline, kernel, lowest_bit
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
def nearest_enemy(battle: Battle, unit: Unit) -> tuple[int, float]:
    """Its number and rough distance. If none is left on the table, it is one that has gone."""
    theirs, nearest, factor = enemy_of(battle, unit), math.inf, weights_of(battle, unit).minor_enemy
    found = theirs.first, math.inf
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        gaps, squares = rough_gaps(unit, enemies)
        if theirs.end == theirs.first + 1:
            return first, gaps[0]
        is_fighter = load_vector(battle.active_fighters, first) > 0
        weighted = select(among, select(is_fighter, squares, factor * squares), math.inf)
        if reduce_min(weighted) <= nearest:
            nearest = reduce_min(weighted)
            place = lowest_bit(weighted <= nearest)
            found = first + place, gaps[place]
    return found


@inline
def find_nearest_enemy(battle: Battle, unit: Unit) -> None:
    """Put the nearest enemy in the unit's plan."""
    unit.ai.enemy, unit.ai.distance = nearest_enemy(battle, unit)


@inline
def is_shooter(unit: Unit) -> bool:
    return unit.ammunition > 0


@inline
def strength_of(unit: Unit) -> float:
    """About 1 for a whole unit."""
    return unit.power * unit.bases


@inline
def standing(battle: Battle, unit: Unit) -> float:
    """From -1 if the unit's side is far behind in the last turn, to 1 if it is far ahead."""
    lead = side_of(battle, unit).victory_points - enemy_of(battle, unit).victory_points
    return lead / (abs(lead) + 0.5 + 0.5 * turns_left(battle))


@inline
def moves_first(battle: Battle, unit: Unit) -> bool:
    return battle.first_mover == unit.side


@kernel
def first_move_value(battle: Battle, side: int, least: float) -> float:
    """What moving first is worth. It gets a charge in; but the second side sees where the enemy has gone.

    It stops, and gives 0, as soon as the units that are left could not bring that up to `least`.
    """
    ours, weights = side_at(battle, side), battle.weights[side]
    is_last_turn = turns_left(battle) == (battle.stage == Stage.FIRST_BID)
    value = weights.first_move_last * (is_last_turn & (battle.settings.objective_count > 0))
    left, most = ours.fighters, max(weights.first_move_contact, weights.first_move_near, 0.0)
    for number in range(ours.first, ours.end):
        if value + left * most < least:
            return 0.0
        unit = unit_at(battle, number)
        left -= unit.fights & unit.is_present
        if unit.fights and is_active(unit):
            nearest, distance = nearest_enemy(battle, unit)
            if distance <= max(unit.speed.move, unit_at(battle, nearest).speed.move):
                value += weights.first_move_contact
            elif distance < weights.far_distance:
                value += weights.first_move_near
    return value
