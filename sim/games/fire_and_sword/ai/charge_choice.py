"""Whether the heuristic player charges, and whom."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.priority_queue import figure_of, number_of, ranked, take_lowest
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.charge_path import has_clear_run
from sim.games.fire_and_sword.ai.estimates import frontal_lead, melee_wounds, volley_wounds
from sim.games.fire_and_sword.ai.evaluation import is_shooter, rough_gaps, standing, strength_of
from sim.games.fire_and_sword.ai.fire_mode_choice import caracoles
from sim.games.fire_and_sword.enums import MoraleState, Order
from sim.games.fire_and_sword.rules.arcs_and_targets import load_side_blocks
from sim.games.fire_and_sword.rules.charges import takes_in_flank
from sim.games.fire_and_sword.rules.melee_dice import impetus_against
from sim.games.fire_and_sword.rules.order_points import may_take
from sim.games.fire_and_sword.state import (
    ALL_UNITS,
    Battle,
    Unit,
    enemy_of,
    is_active,
    side_of,
    turns_left,
    unit_at,
    weights_of,
)
from sim.jit import inline, kernel, scratch, unsigned
from sim.simd import LANES, Vector, maximum, select
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, block_of, length, to_local
from sim.tabletop.unit_index import BlockVector


@inline
def expected_lead(battle: Battle, unit: Unit, target: Unit) -> float:
    """The expected result of the first round if the unit charged, less an estimate of the defensive fire.

    The sums are in hundredths of a wound: the dice are ten-sided, and a wound takes a roll to hit and one to save.
    """
    settings, weights, flanks = battle.settings, weights_of(battle, unit), takes_in_flank(target, unit.at.x, unit.at.y)
    bonuses = impetus_against(unit, target, flanks) + settings.flank_bonus * flanks
    ours = melee_wounds(battle, unit, target, True) + 100 * bonuses
    numbers = settings.numbers_bonus * (int(target.bases > unit.bases) - int(target.bases < unit.bases))
    shots = target.frontage * target.shots * (is_shooter(target) & (not flanks))
    fire = 10 * weights.charge_fire * shots * max(target.skill - weights.charge_fire_penalty, 1.0)
    theirs = melee_wounds(battle, target, unit, False) + 100 * numbers + fire
    lead = 0.01 * (ours - (theirs if target.foe == NOBODY else -100 * weights.charge_support))
    return min(lead, INF if target.fights & is_active(target) else weights.charge_minor_enemy)


@inline
def _objective_bonus(battle: Battle, unit: Unit, target: Unit) -> float:
    """For driving a target off the unit's objective, or against leaving that. Both grow as the end nears."""
    plan, weights = unit.ai, weights_of(battle, unit)
    if plan.objective == NOBODY:
        return 0.0
    objective = battle.objectives[plan.objective]
    is_there = length(target.at.x - objective.x, target.at.y - objective.y) < objective.radius + target.radius
    each = weights.charge_objective if is_there else -weights.charge_astray / plan.units_sent
    return each * objective.victory_points / (1 + turns_left(battle))


@inline
def _bonus(battle: Battle, unit: Unit, target: Unit, distance: float) -> float:
    """What else speaks for a charge: above all, what would happen if the unit did not make it."""
    weights, place = weights_of(battle, unit), target.number - enemy_of(battle, unit).first
    bonus = weights.charge_bias - weights.charge_behind * standing(battle, unit)
    bonus += _objective_bonus(battle, unit, target)
    bonus += weights.charge_strength * strength_of(target) - weights.charge_long * (distance > unit.speed.move)
    bonus -= weights.charge_own_fire * volley_wounds(unit, target, distance)
    if is_active(target) and target.foe == NOBODY:
        shaken = int(target.morale_state != MoraleState.GOOD_ORDER) - int(unit.morale_state != MoraleState.GOOD_ORDER)
        bonus += weights.charge_shaken * shaken + weights.charge_morale * (unit.morale - target.morale)
        bonus += weights.charge_under_fire * volley_wounds(target, unit, distance)
        bonus += weights.charge_together * (side_of(battle, unit).targets >> place & 1)
        if distance <= target.speed.move + target.speed.extra:
            bonus += weights.charge_threat * frontal_lead(battle, target, unit)
    return bonus


@inline
def _charge_lengths(unit: Unit, targets: BlockVector, wheel_cost: float) -> Vector:
    """A rough length of the charge at each target, including the wheel."""
    right, ahead = to_local(block_of(unit.at), targets.x, targets.y)
    aside = maximum(abs(right) - unit.at.half_width, EPSILON)
    turn = math.pi * unit.radius * (1 - ahead / (abs(ahead) + aside))
    wheel = select((aside >= targets.half_width) | (ahead < 0), turn, 0.0)
    return select(wheel < unit.speed.move, rough_gaps(unit, targets)[0] + wheel_cost * wheel, INF)


@inline
def _evasion_distance(target: Unit) -> float:
    """How far a target could move away from a charge."""
    return target.speed.move * (target.evade & is_active(target) & (target.foe == NOBODY))


@kernel
def best_charge(battle: Battle, unit: Unit, margin: float) -> tuple[int, float]:
    """The enemy within reach that the unit expects to beat by most, if by `margin` or more, and that lead.

    Officers are never chosen.
    """
    reach, targets, count = unit.speed.move + unit.speed.extra, scratch(ALL_UNITS), 0
    theirs = enemy_of(battle, unit)
    for first in range(theirs.first, theirs.end, LANES):
        enemies, among = load_side_blocks(battle, theirs, first)
        lengths = _charge_lengths(unit, enemies, weights_of(battle, unit).charge_wheel)
        among &= lengths <= reach
        while among:
            place, among = pop_lowest(among)
            target = unit_at(battle, first + place)
            if lengths[place] + _evasion_distance(target) <= reach and not target.is_officer:
                lead = expected_lead(battle, unit, target) + _bonus(battle, unit, target, lengths[place])
                targets[unsigned(count)] = ranked(-lead, target.number)
                count += lead >= margin
    for left in range(count, 0, -1):
        ranking = take_lowest(targets, left)
        if has_clear_run(battle, unit, unit_at(battle, number_of(ranking))):
            return number_of(ranking), -figure_of(ranking)
    return NOBODY, 0.0


@inline
def charge_priority(battle: Battle, unit: Unit) -> float:
    """The priority of a Charge order, or 0 for none. In the last turn, a unit needed on an objective keeps to it."""
    plan, speed, weights = unit.ai, unit.speed, weights_of(battle, unit)
    if plan.distance > speed.move + speed.extra or not may_take(unit, Order.CHARGE.value):
        return 0.0
    if side_of(battle, unit).tactics.seeks_caracole and caracoles(unit):
        return 0.0
    if turns_left(battle) == 0 and plan.objective != NOBODY and plan.units_sent == 1:
        objective, enemy = battle.objectives[plan.objective], unit_at(battle, plan.enemy)
        limit = weights.charge_last_turn * objective.radius + enemy.radius
        if abs(enemy.at.x - objective.x) + abs(enemy.at.y - objective.y) > limit:
            return 0.0
    plan.target, lead = best_charge(battle, unit, plan.margin)
    if plan.target == NOBODY:
        return 0.0
    side_of(battle, unit).targets |= 1 << plan.target - enemy_of(battle, unit).first
    return weights.priority_charge + weights.priority_lead * max(lead, 0.0)
