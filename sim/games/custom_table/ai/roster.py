"""The players' copy of the units as columns, so that SIMD can weigh eight of them at once."""

import numpy as np

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.evaluation import strength
from sim.games.custom_table.rules.auras import can_shield, is_shielded
from sim.games.custom_table.rules.objectives import steady_control
from sim.games.custom_table.state import EVERYBODY, Battle, Side, Unit, unit_at
from sim.jit import Array, inline, kernel, lowest_bit, unsigned
from sim.simd import LANES, Vector, load_vector, reduce_max, select, splat, sqrt
from sim.tabletop.geometry import INF


@kernel
def note_roles(battle: Battle) -> None:
    """Copy what never changes."""
    roster, first_army = battle.roster, 0
    for number in range(battle.settings.unit_count):
        unit, place = unit_at(battle, number), unsigned(number)
        role, first_army = unit.role, first_army + (unit.side == 0)
        roster.worth_per_wound[place], roster.wounds_taken[place] = role.worth_per_wound, role.wounds_taken
        roster.pace[place], roster.advance[place] = role.pace, role.advance
        roster.firepower[place], roster.attack[place] = role.firepower, role.attack
        roster.charge_reach[place], roster.melee_edge[place] = role.charge_reach, role.melee_edge
        roster.fail_chance[place], roster.tests_at[place] = role.fail_chance, role.tests_at
        roster.flees_at[place], roster.routs_at[place] = role.flees_at, role.routs_at
        roster.model_wounds[place], roster.full_wounds[place] = unit.wounds, unit.wounds * unit.full_models
    battle.sides[0].end, battle.sides[1].first, battle.sides[1].end = first_army, first_army, battle.settings.unit_count


@kernel
def note_changes(battle: Battle, tables: Tables) -> None:
    """Copy again the units that are marked as changed. Between activations, that brings the roster up to date."""
    roster, standing = battle.roster, battle.sides[0].standing | battle.sides[1].standing
    units, kept, battle.changed = standing & battle.changed, standing & ~battle.changed, 0
    in_cover, at_objective, engaged = roster.in_cover & kept, roster.at_objective & kept, roster.engaged & kept
    shaken, fatigued = roster.shaken & kept, roster.fatigued & kept
    shields, need_shields = roster.shields & kept, roster.need_shields & kept
    while units:
        number, rest = pop_lowest(units)
        unit, place, bit, units = unit_at(battle, number), unsigned(number), units ^ rest, rest
        roster.wounds_left[place], roster.strength[place] = unit.wounds_left, strength(unit)
        roster.control[place], roster.goal[place] = steady_control(battle, tables, unit), unit.goal
        in_cover, at_objective = in_cover | bit * (unit.in_cover != 0), at_objective | bit * (unit.objectives != 0)
        engaged, shaken = engaged | bit * (unit.engaged != 0), shaken | bit * (unit.shaken != 0)
        fatigued, shields = fatigued | bit * (unit.strikes != 0), shields | bit * can_shield(unit)
        need_shields |= bit * (unit.may_be_shielded != 0)
    roster.in_cover, roster.at_objective, roster.engaged, roster.shaken = in_cover, at_objective, engaged, shaken
    roster.fatigued, roster.shields, roster.need_shields, roster.shielded = fatigued, shields, need_shields, 0
    while need_shields:
        number, need_shields = pop_lowest(need_shields)
        roster.shielded |= int(is_shielded(battle, unit_at(battle, number))) << number


@inline
def note_units(battle: Battle, tables: Tables) -> None:
    """Copy all that can change."""
    battle.changed = EVERYBODY
    note_changes(battle, tables)


@inline
def entry_of(column: Array[float], place: int) -> float:
    """In double precision, so that sums with it are the same in Python and compiled."""
    return np.float64(column[unsigned(place)])


@inline
def ones(lanes: int) -> Vector:
    """1 in the lanes of a mask, and 0 in the rest."""
    return select(lanes, splat(1.0), 0.0)


@inline
def distances(x: Vector, y: Vector, to_x: float, to_y: float) -> Vector:
    across, along = x - to_x, y - to_y
    return sqrt(across * across + along * along)


@inline
def edges_from(battle: Battle, first: int, x: float, y: float) -> Vector:
    """The distances from a point to the edges of the eight units from `first`."""
    discs = battle.discs
    return distances(load_vector(discs.x, first), load_vector(discs.y, first), x, y) - load_vector(discs.radius, first)


@inline
def gaps_from(battle: Battle, first: int, unit: Unit) -> Vector:
    return edges_from(battle, first, unit.x, unit.y) - unit.radius


@inline
def best_of(side: Side, scores: Array[float], among: int) -> tuple[int, float]:
    """Of a set of a side's units, the first with the greatest score, and that score. NOBODY if the set is empty."""
    best, most = NOBODY, -INF
    for first in range(side.first, side.end, LANES):
        values = select(among >> first, load_vector(scores, first), -INF)
        greatest = reduce_max(values)
        if greatest > most:
            best, most = first + lowest_bit(values >= greatest), greatest
    return best, most
