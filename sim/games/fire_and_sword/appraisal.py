"""How the heuristic player reads the table. It never looks at the enemy's orders."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.blows import blows, impetus_against
from sim.games.fire_and_sword.charges import may_charge, takes_in_flank
from sim.games.fire_and_sword.formation import find_lane, is_near
from sim.games.fire_and_sword.reactions import turns_left
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, gait_of, is_steady, unit_at
from sim.games.fire_and_sword.victory import distance_from
from sim.jit import inline, kernel
from sim.tabletop.geometry import NEVER, block_of, direction, extent, local

_SIDESHOW = 9.0  # officers, wagons and fugitives seem three times as far away
_HELP = 2.0  # what a friend who is already fighting the target adds to a charge
_EASY_PREY = 2.0  # the most that a charge on such a sideshow is worth
_DETOUR = 0.02  # the victory points that a centimetre of marching is worth


@inline
def bearing_of(unit: Unit, other: Unit) -> tuple[float, float, float]:
    """The direction of another unit, and the distance between their edges along that line."""
    ux, uy, distance = direction(other.at.x - unit.at.x, other.at.y - unit.at.y)
    return ux, uy, max(distance - extent(block_of(unit.at), ux, uy) - extent(block_of(other.at), ux, uy), 0.0)


@inline
def look_round(battle: Battle, unit: Unit) -> None:
    """Note the nearest enemy. While the battle lasts there was one as the turn began, so there is always a number."""
    theirs, least = enemy_of(battle, unit), NEVER
    nearest = theirs.first
    for number in range(theirs.first, theirs.end):
        enemy = unit_at(battle, number)
        x, y = enemy.at.x - unit.at.x, enemy.at.y - unit.at.y
        distance = (x * x + y * y) * (1.0 if enemy.fights and is_steady(enemy) else _SIDESHOW)
        if distance < least and enemy.is_present:
            nearest, least = number, distance
    unit.plan.enemy, unit.plan.distance = nearest, bearing_of(unit, unit_at(battle, nearest))[2]


@inline
def is_shooter(unit: Unit) -> bool:
    return unit.ammunition > 0


@inline
def _wounds(battle: Battle, unit: Unit, foe: Unit, is_charging: bool) -> float:
    dice, needed, save = blows(battle, unit, foe, is_charging)
    return dice * needed * (10 - save) / 100


@inline
def expected_lead(battle: Battle, unit: Unit, target: Unit) -> float:
    """The result of the first round, if the unit charged. Fire on the way in counts for half."""
    rules, flanks = battle.rules, takes_in_flank(target, unit.at.x, unit.at.y)
    lead = _wounds(battle, unit, target, True) + impetus_against(unit, target, flanks) + rules.flank_bonus * flanks
    if target.foe != NOBODY:
        return lead + _HELP
    lead += rules.numbers_bonus * (int(unit.bases > target.bases) - int(unit.bases < target.bases))
    lead -= _wounds(battle, target, unit, False)
    if not (target.fights and is_steady(target)):
        return min(lead, _EASY_PREY)
    if is_shooter(target) and not flanks:
        lead -= target.frontage * target.shots * max(target.skill - 2, 1) * 0.04
    return lead


@inline
def _charge_length(unit: Unit, target: Unit, distance: float) -> float:
    """With the wheel, roughly; `NEVER` if that would take more than the normal move."""
    right, ahead = local(block_of(unit.at), target.at.x, target.at.y)
    aside = abs(right) - unit.at.half_width
    if aside < target.at.half_width and ahead > 0:
        return distance
    wheel = 2 * unit.radius * 1.57 * (1 - ahead / (abs(ahead) + max(aside, 0.1)))
    return distance + 0.7 * wheel if wheel < gait_of(unit).move else NEVER


@kernel
def best_charge(battle: Battle, unit: Unit, margin: float) -> tuple[int, float]:
    """The enemy within reach that it would beat by most, if that is `margin` or more; and by how much."""
    theirs, reach = enemy_of(battle, unit), gait_of(unit).move + gait_of(unit).extra
    best = NOBODY
    for number in range(theirs.first, theirs.end):
        target = unit_at(battle, number)
        if not (is_near(target, unit.at.x, unit.at.y, reach + unit.radius) and target.is_present):
            continue
        lead = expected_lead(battle, unit, target)
        if lead < margin:
            continue
        ux, uy, distance = bearing_of(unit, target)
        escape = gait_of(target).move * (target.evade and is_steady(target) and target.foe == NOBODY)
        if _charge_length(unit, target, distance) + escape <= reach and may_charge(battle, unit, target):
            lane = find_lane(battle, unit, ux, uy, distance, 0.0, True)
            if lane.met == number or lane.run >= distance:
                best, margin = number, lead
    return best, margin


@kernel
def best_objective(battle: Battle, unit: Unit, shunned: int) -> int:
    """Each is worth less for every unit already sent, and nothing if it cannot be reached in time."""
    best, most, reach = NOBODY, -NEVER, gait_of(unit).move * (turns_left(battle) + 1)
    for place in range(battle.rules.objective_count):
        objective = battle.objectives[place]
        journey = distance_from(unit, objective)
        worth = objective.victory_points / (1 + objective.claims) - _DETOUR * journey * 20 / max(
            gait_of(unit).move, 1.0
        )
        if worth > most and journey <= reach and place != shunned:
            best, most = place, worth
    return best


@inline
def note_journey(battle: Battle, unit: Unit) -> None:
    plan = unit.plan
    plan.journey = 0.0 if plan.objective == NOBODY else distance_from(unit, battle.objectives[plan.objective])
