"""How far a unit goes, given the fire and the charges that it would meet. Eight runs are weighed at once."""

import math

import numpy as np

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.estimates import frontal_lead, melee_wounds, volleys_wounds
from sim.games.fire_and_sword.ai.evaluation import is_shooter, moves_first, rough_gaps, standing
from sim.games.fire_and_sword.ai.fire_mode_choice import caracoles, countermarches
from sim.games.fire_and_sword.ai.positioning import seeks_enemy
from sim.games.fire_and_sword.ai.target_choice import has_target, open_fire_range
from sim.games.fire_and_sword.enums import Arm
from sim.games.fire_and_sword.rules.arcs_and_targets import load_side_blocks
from sim.games.fire_and_sword.rules.constants import SMALL_SHIFT
from sim.games.fire_and_sword.rules.melee_dice import impetus_against
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, side_of, turns_left, unit_at, weights_of
from sim.jit import inline, kernel, lowest_bit
from sim.simd import LANES, Vector, broadcast, load_vector, maximum, reduce_min, select, sqrt
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, direction, distance_to, to_local

_AHEAD = np.array([1.0, 0.8, 0.6, 0.4, 0.2, 0, 0, 0])  # shares of the way that the unit would go if it were safe
_BACK = np.array([0.0, 0, 0, 0, 0, 0, 0.25, 0.5])  # shares of its move, since backing costs double
_ARRIVAL = 1.0  # how far onto an objective a run must seem to end, to be sure of it


@inline
def _nearest_friend(battle: Battle, unit: Unit, enemy: Unit) -> float:
    """From an enemy's centre to that of the nearest of the unit's friends."""
    ours, least = side_of(battle, unit), math.inf
    for first in range(ours.first, ours.end, LANES):
        friends, among = load_side_blocks(battle, ours, first)
        if first <= unit.number < first + LANES:
            among &= ~(1 << unit.number - first)
        x, y = friends.x - enemy.at.x, friends.y - enemy.at.y
        least = min(least, reduce_min(select(among, x * x + y * y, math.inf)))
    return math.sqrt(least)


@inline
def _fire_from(battle: Battle, unit: Unit, enemy: Unit, gaps: Vector) -> Vector:
    """The wounds that an enemy's fire threatens at each distance."""
    weights = weights_of(battle, unit)
    harm = volleys_wounds(enemy, unit, gaps - weights.danger_approach * enemy.speed.move * moves_first(battle, unit))
    return harm * maximum(1 - weights.danger_slope * gaps, 0.0)  # so that it pays to start on a long way out


@inline
def _charge_from(battle: Battle, unit: Unit, enemy: Unit, gaps: Vector) -> Vector:
    """What an enemy's charge would add to its side's result in a melee, at each distance."""
    reached = gaps <= enemy.speed.move + weights_of(battle, unit).danger_reach * enemy.speed.extra
    result = 0.01 * melee_wounds(battle, enemy, unit, True) + impetus_against(enemy, unit, False)
    return select(reached * (enemy.speed.arm != Arm.GUN), broadcast(result), 0.0)


@inline
def _cost_of_defeat(battle: Battle, unit: Unit) -> float:
    """For each point by which charges would beat a unit. A caracole comes last in a turn, so they also stop it."""
    weights = weights_of(battle, unit)
    if not moves_first(battle, unit):
        return weights.danger_charge * (turns_left(battle) > 0)
    return weights.danger_charge + weights.danger_caught * (caracoles(unit) and seeks_enemy(battle, unit))


@inline
def _gain(battle: Battle, unit: Unit, enemy: Unit, gaps: Vector, halted: int) -> Vector:
    """The wounds that the unit could deal to an enemy: by fire in this turn, and by a charge in the next."""
    weights, gain = weights_of(battle, unit), broadcast(0.0)
    if is_shooter(unit):
        in_range = gaps <= open_fire_range(battle, unit)
        gain = select(in_range, weights.chance_fire * volleys_wounds(unit, enemy, gaps), 0.0)
        if countermarches(unit):
            can_fire = halted != 0 and (unit.ai.had_target or has_target(battle, unit))
            gain = select(halted * can_fire, gain, weights.chance_moving * gain)
    reached = gaps <= unit.speed.move + weights.danger_reach * unit.speed.extra
    if reached and turns_left(battle):
        gain = select(~reached, gain, gain + weights.chance_charge * frontal_lead(battle, unit, enemy))
    return gain


@inline
def _net_harm(battle: Battle, unit: Unit, runs: Vector, halted: int) -> Vector:
    """What all the enemies threaten after each run, less what the unit could do to the nearest.

    Enemies that can all reach it would charge together, and it could strike back at only one of them.
    """
    theirs, weights = enemy_of(battle, unit), weights_of(battle, unit)
    fire = charges = gain = broadcast(0.0)
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        rough, squares = rough_gaps(unit, enemies)
        distances = sqrt(squares + EPSILON)
        cosines = to_local(block_of(unit.at), enemies.x, enemies.y)[1] / distances
        among &= (load_vector(battle.active_fighters, first) > 0) & (rough < weights.danger_distance + runs[0])
        while among:
            place, among = pop_lowest(among)
            enemy, closed = unit_at(battle, first + place), runs * cosines[place]
            gaps = rough[place] - closed
            if enemy.foe == NOBODY:
                is_nearest = distances[place] - closed < _nearest_friend(battle, unit, enemy)
                share = select(is_nearest, broadcast(1.0), weights.danger_screened)
                fire = fire + share * _fire_from(battle, unit, enemy, gaps)
                charges = charges + share * _charge_from(battle, unit, enemy, gaps)
            if enemy.number == unit.ai.enemy:
                gain = _gain(battle, unit, enemy, gaps, halted)
    defeat = maximum(charges - 0.01 * melee_wounds(battle, unit, unit_at(battle, unit.ai.enemy), False), 0.0)
    frailty = weights.danger_last_base if unit.bases == 1 else 1.0
    return frailty * (fire + _cost_of_defeat(battle, unit) * defeat) - gain


@inline
def _lateness(battle: Battle, unit: Unit, runs: Vector) -> Vector:
    """The cost of each run that would leave the unit too far from its objective to be on it at the end."""
    objective, weights, at = battle.objectives[unit.ai.objective], weights_of(battle, unit), unit.at
    ux, uy, _ = direction(objective.x - at.x, objective.y - at.y)
    way = distance_to(block_of(at), objective.x, objective.y) - objective.radius
    allowed = weights.late_pace * unit.speed.move * turns_left(battle) - _ARRIVAL * (way > 0)
    excess = way - allowed - runs * (ux * at.dx + uy * at.dy)
    cost = weights.late_cost * objective.victory_points / unit.ai.units_sent
    return select(excess > 0, cost + cost / max(unit.speed.move, EPSILON) * excess, 0.0)


@kernel
def _weigh_runs(battle: Battle, unit: Unit, wanted: float, move: float) -> float:
    runs = load_vector(_AHEAD, 0) * wanted - load_vector(_BACK, 0) * move
    weights = weights_of(battle, unit)
    caution = weights.caution * (1 + weights.caution_ahead * standing(battle, unit))
    halted = abs(runs) <= SMALL_SHIFT + EPSILON / 2 - max(unit.speed.move - move, 0.0)  # it can still countermarch
    costs = caution * _net_harm(battle, unit, runs, halted) - runs * (1 / unit.speed.move)
    if unit.ai.objective != NOBODY:
        costs = costs + _lateness(battle, unit, runs)
    return runs[lowest_bit(costs <= reduce_min(costs))]


@inline
def best_run(battle: Battle, unit: Unit, wanted: float, move: float) -> float:
    """How far to go of the way `wanted`, with so much `move` left. Below 0, the unit backs away.

    A whole move of progress is worth 1, and a wound is worth `caution`.
    """
    weights, ahead = weights_of(battle, unit), min(max(wanted, 0.0), move)
    if weights.caution == 0 or move <= EPSILON or unit.ai.distance >= weights.danger_distance + ahead:
        return max(wanted, 0.0)
    run = _weigh_runs(battle, unit, ahead, move)
    return max(wanted, 0.0) if run == ahead else run
