"""How the heuristic player reads the table. It never looks at the enemy's orders."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.rankings import figure_of, number_of, ranked, take_lowest
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.reactions import turns_left
from sim.games.fire_and_sword.rules.arcs_and_range import load_side_blocks
from sim.games.fire_and_sword.rules.charges import takes_in_flank
from sim.games.fire_and_sword.rules.melee_dice import blows, impetus_against
from sim.games.fire_and_sword.rules.victory import distance_from
from sim.games.fire_and_sword.state import EVERYONE, Battle, Objective, Unit, enemy_of, is_steady, unit_at
from sim.jit import inline, lowest_bit, scratch, unsigned
from sim.simd import LANES, Vector, broadcast, load_vector, maximum, reduce_min, select, sqrt
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, block_of, direction, extent, length, to_local
from sim.tabletop.terrain import lines_blocked
from sim.tabletop.terrain_index import areas_between
from sim.tabletop.unit_index import FLOAT32_MARGIN, BlockVector, extents, units_touching

_SIDESHOW = 9.0  # officers, wagons and fugitives seem three times as far away
_GONE = 10**8  # a figure that ranks after any real one
_HELP = 2  # what a friend who is already fighting the target adds to a charge
_WHEEL_LOST = 0.7  # the share of a wheel that brings a charger no nearer
_CROWDING = 2  # how fast an objective's worth falls with each unit sent
_HASTE = 0.4  # the victory points that a turn of marching is worth
_EASY_PREY = 2.0  # the most that a charge on such a sideshow is worth


@inline
def _rough_gaps(unit: Unit, others: BlockVector) -> tuple[Vector, Vector]:
    """The distances from edge to edge, along the lines between the centres; and the squares of those lines."""
    x, y = others.x - unit.at.x, others.y - unit.at.y
    squares = x * x + y * y
    gaps = maximum(squares - extent(block_of(unit.at), x, y) - extents(others, x, y), 0.0)
    return gaps / sqrt(squares + EPSILON), squares


@inline
def look_round(battle: Battle, unit: Unit) -> None:
    """Note the nearest enemy. If none is left on the table, it is one that has gone."""
    theirs, plan, nearest = enemy_of(battle, unit), unit.plan, math.inf
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        gaps, squares = _rough_gaps(unit, enemies)
        if theirs.end == theirs.first + 1:
            plan.enemy, plan.distance = first, gaps[0]
            return
        is_in_action = load_vector(battle.in_action, first) > 0
        seeming = select(among, select(is_in_action, squares, _SIDESHOW * squares), math.inf)
        if reduce_min(seeming) <= nearest:
            nearest = reduce_min(seeming)
            place = lowest_bit(seeming <= nearest)
            plan.enemy, plan.distance = first + place, gaps[place]


@inline
def is_shooter(unit: Unit) -> bool:
    return unit.ammunition > 0


@inline
def _wounds(battle: Battle, unit: Unit, foe: Unit, is_charging: bool) -> int:
    """In hundredths."""
    dice, needed, save = blows(battle, unit, foe, is_charging)
    return dice * needed * (10 - save)


@inline
def expected_lead(battle: Battle, unit: Unit, target: Unit) -> float:
    """The result of the first round, if the unit charged. Fire on the way in counts for half."""
    rules, flanks = battle.rules, takes_in_flank(target, unit.at.x, unit.at.y)
    ours = _wounds(battle, unit, target, True) + 100 * (
        impetus_against(unit, target, flanks) + rules.flank_bonus * flanks
    )
    numbers = rules.numbers_bonus * (int(target.bases > unit.bases) - int(target.bases < unit.bases))
    fire = 4 * target.frontage * target.shots * max(target.skill - 2, 1) * (is_shooter(target) & (not flanks))
    theirs = _wounds(battle, target, unit, False) + 100 * numbers + fire
    lead = 0.01 * (ours - (theirs if target.foe == NOBODY else -100 * _HELP))
    return min(lead, INF if target.fights & is_steady(target) else _EASY_PREY)


@inline
def _charge_lengths(unit: Unit, targets: BlockVector) -> Vector:
    """Roughly, with the wheel."""
    right, ahead = to_local(block_of(unit.at), targets.x, targets.y)
    aside = maximum(abs(right) - unit.at.half_width, EPSILON)
    turn = math.pi * unit.radius * (1 - ahead / (abs(ahead) + aside))
    wheel = select((aside >= targets.half_width) | (ahead < 0), turn, 0.0)
    return select(wheel < unit.gait.move, _rough_gaps(unit, targets)[0] + _WHEEL_LOST * wheel, INF)


@inline
def _escape(target: Unit) -> float:
    """How far it may get away from a charge."""
    return target.gait.move * (target.evade & is_steady(target) & (target.foe == NOBODY))


@inline
def _has_clear_run(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Roughly: whether the line between their centres keeps half a frontage from all that is in the way."""
    at, to, near = unit.at, target.at, scratch(EVERYONE)
    barriers = battle.terrain.blocks_sight | battle.terrain.impassable
    if battle.rules.unit_count == 2 and not barriers:
        return True
    ux, uy, distance = direction(to.x - at.x, to.y - at.y)
    areas = areas_between(battle.terrain.index, barriers, (at.x, at.y), (to.x, to.y), (0.0, 0.0))
    is_barred = lines_blocked(battle.terrain, areas, at.x, at.y, broadcast(to.x), broadcast(to.y)) != 0
    if is_barred:
        return False
    half = (distance - extent(block_of(to), ux, uy)) / 2
    lane = Block(at.x + ux * half, at.y + uy * half, ux, uy, at.half_width - 2 * FLOAT32_MARGIN, half)
    for place in range(units_touching(battle.unit_index, lane, (unit.number, target.number), near)):
        other = unit_at(battle, near[place])
        along = (other.at.x - at.x) * ux + (other.at.y - at.y) * uy
        is_barred |= (along > 0) & (along < distance) & (not (other.is_officer & (other.side == unit.side)))
    return not is_barred


@inline
def best_charge(battle: Battle, unit: Unit, margin: float) -> tuple[int, float]:
    """The enemy within reach that it would beat by most, if that is `margin` or more; and by how much.

    Officers are left alone.
    """
    reach, targets, count = unit.gait.move + unit.gait.extra, scratch(EVERYONE), 0
    theirs = enemy_of(battle, unit)
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        lengths = _charge_lengths(unit, enemies)
        among &= lengths <= reach
        while among:
            place, among = pop_lowest(among)
            target = unit_at(battle, first + place)
            lead = expected_lead(battle, unit, target)
            targets[unsigned(count)] = ranked(-lead, target.number)
            count += (lead >= margin) & (lengths[place] + _escape(target) <= reach) & (not target.is_officer)
    for left in range(count, 0, -1):
        ranking = take_lowest(targets, left)
        if _has_clear_run(battle, unit, unit_at(battle, number_of(ranking))):
            return number_of(ranking), -figure_of(ranking)
    return NOBODY, 0.0


@inline
def set_claims(objective: Objective, claims: int) -> None:
    """It is worth less for every unit already sent."""
    objective.claims, objective.worth = claims, objective.victory_points / (1 + _CROWDING * claims)


@inline
def best_objective(battle: Battle, unit: Unit, shunned: int) -> int:
    """One that cannot be reached in time is worth nothing."""
    pace, best = 1 / max(unit.gait.move, EPSILON), ranked(_GONE, 0)
    for place in range(battle.rules.objective_count):
        objective = battle.objectives[place]
        way = length(objective.x - unit.at.x, objective.y - unit.at.y) - objective.radius - unit.at.half_depth
        turns = max(way, 0.0) * pace
        is_out = (turns > turns_left(battle) + 1) | (place == shunned)
        best = min(best, ranked(_HASTE * turns - objective.worth, place) + is_out * ranked(2 * _GONE, 0))
    return NOBODY if best >= ranked(_GONE, 0) else number_of(best)


@inline
def send(battle: Battle, unit: Unit, place: int) -> None:
    """To an objective, or to none."""
    plan = unit.plan
    plan.objective, plan.journey = place, 0.0
    if place != NOBODY:
        objective = battle.objectives[unsigned(place)]
        set_claims(objective, objective.claims + 1)
        plan.claim, plan.journey = objective.claims, distance_from(unit, objective)
