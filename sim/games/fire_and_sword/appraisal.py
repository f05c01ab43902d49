"""How the heuristic player reads the table. It never looks at the enemy's orders."""

import math

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.blows import blows, impetus_against
from sim.games.fire_and_sword.charges import takes_in_flank
from sim.games.fire_and_sword.reactions import turns_left
from sim.games.fire_and_sword.sieves import enemies_near, figure_of, ranked, take_lowest, units_along
from sim.games.fire_and_sword.state import EVERYONE, Battle, Unit, enemy_of, gait_of, is_steady, unit_at
from sim.games.fire_and_sword.victory import distance_from
from sim.jit import inline, kernel, scratch, unsigned
from sim.tabletop.blocks import HAIR
from sim.tabletop.geometry import NEVER, block_of, direction, extent, length, local
from sim.tabletop.terrain import areas_near, is_screened

_SIDESHOW = 9.0  # officers, wagons and fugitives seem three times as far away
_GONE = 10**8  # a figure that ranks after any real one
_HELP = 2  # what a friend who is already fighting the target adds to a charge
_WHEEL_LOST = 0.7  # the share of a wheel that brings a charger no nearer
_CROWDING = 2  # how fast an objective's worth falls with each unit sent
_HASTE = 0.4  # the victory points that a turn of marching is worth
_EASY_PREY = 2.0  # the most that a charge on such a sideshow is worth


@inline
def rough_gap(unit: Unit, other: Unit) -> float:
    """The distance between two units' edges, along the line of their centres."""
    x, y = other.at.x - unit.at.x, other.at.y - unit.at.y
    square = x * x + y * y
    return max(square - extent(block_of(unit.at), x, y) - extent(block_of(other.at), x, y), 0.0) / math.sqrt(
        square + HAIR
    )


@kernel
def look_round(battle: Battle, unit: Unit) -> None:
    """Note the nearest enemy. If none is left on the table, it is one that has gone."""
    theirs, least = enemy_of(battle, unit), NEVER
    nearest = theirs.first
    for number in range(theirs.first, theirs.end if theirs.end > theirs.first + 1 else 0):
        enemy = unit_at(battle, number)
        square = (enemy.at.x - unit.at.x) ** 2 + (enemy.at.y - unit.at.y) ** 2
        if square < least and enemy.is_present:
            square *= 1.0 if enemy.fights & is_steady(enemy) else _SIDESHOW
            nearest, least = (number, square) if square < least else (nearest, least)
    unit.plan.enemy, unit.plan.distance = nearest, rough_gap(unit, unit_at(battle, nearest))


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
    return min(lead, NEVER if target.fights & is_steady(target) else _EASY_PREY)


@inline
def _charge_length(unit: Unit, target: Unit) -> float:
    """Roughly, with the wheel and with what the target may do to get away."""
    right, ahead = local(block_of(unit.at), target.at.x, target.at.y)
    aside = max(abs(right) - unit.at.half_width, HAIR)
    wheel = math.pi * unit.radius * (1 - ahead / (abs(ahead) + aside)) * ((aside >= target.at.half_width) | (ahead < 0))
    is_free = is_steady(target) & (target.foe == NOBODY)
    escape = gait_of(target).move * is_free * target.evade
    return rough_gap(unit, target) + _WHEEL_LOST * wheel + escape + NEVER * (wheel >= gait_of(unit).move)


@kernel
def _has_clear_run(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Roughly: whether the line between their centres keeps half a frontage from all that is in the way."""
    at, to, near = unit.at, target.at, scratch(EVERYONE)
    screens = areas_near(battle.surface, battle.rules.tall | battle.rules.impassable, at.x, at.y, to.x, to.y, 0.0)
    if is_screened(battle.surface, screens, at.x, at.y, to.x, to.y):
        return False
    if battle.rules.unit_count == 2:
        return True
    ux, uy, distance = direction(to.x - at.x, to.y - at.y)
    run, room = distance - extent(block_of(to), ux, uy), at.half_width
    for place in range(units_along(battle, (at.x, at.y, ux, uy, run), room, unit.number, near)):
        other = unit_at(battle, near[place])
        if other.number != target.number and not (other.is_officer and other.side == unit.side):
            x, y = other.at.x - at.x, other.at.y - at.y
            if 0 < x * ux + y * uy < distance and abs(x * uy - y * ux) < room + extent(block_of(other.at), uy, -ux):
                return False
    return True


@kernel
def best_charge(battle: Battle, unit: Unit, margin: float) -> tuple[int, float]:
    """The enemy within reach that it would beat by most, if that is `margin` or more; and by how much.

    Officers are left alone.
    """
    reach, targets, count = gait_of(unit).move + gait_of(unit).extra, scratch(EVERYONE), 0
    for place in range(enemies_near(battle, unit, reach, targets)):
        target = unit_at(battle, targets[place])
        if not target.is_officer and _charge_length(unit, target) <= reach:
            lead = expected_lead(battle, unit, target)
            targets[unsigned(count)] = ranked(-lead, target.number)
            count += lead >= margin
    for left in range(count, 0, -1):
        ranking = take_lowest(targets, left)
        if _has_clear_run(battle, unit, unit_at(battle, ranking % EVERYONE)):
            return ranking % EVERYONE, -figure_of(ranking)
    return NOBODY, 0.0


@inline
def best_objective(battle: Battle, unit: Unit, shunned: int) -> int:
    """Each is worth less for every unit already sent, and nothing if it cannot be reached in time."""
    move, best = max(gait_of(unit).move, HAIR), ranked(_GONE, 0)
    for place in range(battle.rules.objective_count):
        objective = battle.objectives[place]
        way = length(objective.x - unit.at.x, objective.y - unit.at.y) - objective.radius - unit.at.half_depth
        turns = max(way, 0.0) / move
        worth = objective.victory_points / (1 + _CROWDING * objective.claims) - _HASTE * min(turns, _GONE)
        is_out = (turns > turns_left(battle) + 1) | (place == shunned)
        best = min(best, ranked(_GONE if is_out else -worth, place))
    return NOBODY if best >= ranked(_GONE, 0) else best % EVERYONE


@inline
def note_journey(battle: Battle, unit: Unit) -> None:
    plan = unit.plan
    plan.journey = 0.0 if plan.objective == NOBODY else distance_from(unit, battle.objectives[plan.objective])
