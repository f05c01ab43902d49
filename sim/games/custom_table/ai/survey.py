"""What a unit makes of each enemy and each objective, before it weighs where to go."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.estimates import (
    COVER_SHARE,
    FAR,
    FAR_WOUNDS,
    LEAST,
    MOVED_SHARE,
    NEAR,
    NEAR_WOUNDS,
    UNSEEN_SHARE,
)
from sim.games.custom_table.ai.evaluation import (
    distance_decay,
    estimate,
    estimates_of,
    is_waiting,
    melee_value,
    objective_worth,
    rounds_after,
    strength,
    weights_of,
    wound_worth,
)
from sim.games.custom_table.enums import Activation
from sim.games.custom_table.rules.auras import is_shielded
from sim.games.custom_table.rules.morale import must_recover
from sim.games.custom_table.rules.objectives import claim_on, control_of
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import (
    Battle,
    Prospect,
    Unit,
    enemies_of,
    friends_of,
    gap,
    is_within,
    size_of,
    unit_at,
)
from sim.jit import inline, kernel, unsigned
from sim.simd import LANES, load_vector
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, length

_GUNNER = 0.35  # a unit with less `assault` than this gives no thought to charging a distant enemy


@kernel
def note_obstacles(battle: Battle) -> None:
    areas, obstacles = battle.terrain.blocks_sight, battle.obstacles
    while areas:
        number, areas = pop_lowest(areas)
        area = area_at(battle, number)
        obstacles.x[number], obstacles.y[number] = area.at.x, area.at.y
        obstacles.radius[number] = area.radius if area.radius else length(area.at.half_width, area.at.half_depth)


@inline
def _screens(battle: Battle, unit: Unit, enemy: Unit, distance: float, reach: float) -> int:
    """The areas that may hide an enemy from some place within reach: those in a wedge that opens from the enemy."""
    obstacles, areas, found, first = battle.obstacles, battle.terrain.blocks_sight, 0, 0
    ux, uy = (unit.x - enemy.x) / distance, (unit.y - enemy.y) / distance
    if reach >= distance:
        return areas
    sin = reach / distance
    while areas >> first:
        x, y = load_vector(obstacles.x, first) - enemy.x, load_vector(obstacles.y, first) - enemy.y
        along, aside, radius = x * ux + y * uy, abs(x * uy - y * ux), load_vector(obstacles.radius, first)
        is_inside = (aside * math.sqrt(1 - sin * sin) - along * sin < radius) & (along < distance + reach)
        found, first = found | is_inside << first, first + LANES
    return found & areas


@inline
def _survey_attacks(
    battle: Battle, tables: Tables, unit: Unit, enemy: Unit, prospect: Prospect, worth: float, least_gap: float
) -> None:
    weights, has_next, ours = weights_of(battle, unit.side), rounds_after(battle) > 0, estimates_of(battle, unit, enemy)
    share = strength(unit) * (estimate(tables, ours, COVER_SHARE) if enemy.in_cover else 1.0)
    is_safe = enemy.engaged != 0 or (enemy.may_be_shielded != 0 and is_shielded(battle, enemy))
    shot_worth = 0.0 if is_safe else worth
    prospect.least, prospect.near = estimate(tables, ours, LEAST), estimate(tables, ours, NEAR)
    prospect.far = estimate(tables, ours, FAR)
    prospect.near_value = min(share * estimate(tables, ours, NEAR_WOUNDS), enemy.wounds_left) * shot_worth
    prospect.far_value = min(share * estimate(tables, ours, FAR_WOUNDS), enemy.wounds_left) * shot_worth
    prospect.unseen_share = estimate(tables, ours, UNSEEN_SHARE)
    prospect.moved_share = estimate(tables, ours, MOVED_SHARE)
    prospect.charge_value = 0.0
    if least_gap <= unit.role.charge_reach or (has_next and unit.role.assault > _GUNNER):
        prospect.charge_value = melee_value(battle, tables, weights, unit, enemy, worth, True)
    prospect.next_shot = weights.next_shot * prospect.near_value * has_next
    prospect.next_charge = max(prospect.charge_value, 0.0) * (has_next and unit.role.charge_reach > 0)


@inline
def _attention(battle: Battle, unit: Unit, enemy: Unit, targets: int) -> float:
    """The chance that an enemy attacks a unit in its reach, given the other `targets` that it has."""
    weights, friends = weights_of(battle, unit.side), friends_of(battle, unit)
    is_certain = battle.settings.activation == Activation.SIDES or battle.core.turn < battle.settings.first_turn
    later = (1.0 if is_certain else weights.later_threat) * (rounds_after(battle) > 0)
    acts = 1.0 if is_waiting(battle, enemy) & (not must_recover(battle, enemy)) else later
    return acts * (enemy.engaged == 0) / (1 + weights.other_targets * size_of(targets & friends))


@inline
def _survey_threats(
    battle: Battle, tables: Tables, unit: Unit, enemy: Unit, prospect: Prospect, least_gap: float
) -> None:
    weights, worth, theirs = weights_of(battle, unit.side), unit.role.worth_per_wound, estimates_of(battle, enemy, unit)
    shooting = _attention(battle, unit, enemy, enemy.can_shoot) * weights.caution * worth * strength(enemy)
    shooting /= 1 + weights.assault_courage * unit.role.assault**2
    closing, unseen = weights.enemy_advance * enemy.role.advance, estimate(tables, theirs, UNSEEN_SHARE)
    prospect.threat_near = estimate(tables, theirs, NEAR) + closing
    prospect.threat_far = estimate(tables, theirs, FAR) + closing
    prospect.near_threat = shooting * min(estimate(tables, theirs, NEAR_WOUNDS), unit.wounds_left)
    prospect.far_threat = shooting * min(estimate(tables, theirs, FAR_WOUNDS), unit.wounds_left)
    prospect.threat_in_cover = estimate(tables, theirs, COVER_SHARE)
    prospect.threat_unseen = max(unseen, weights.hidden_threat * (closing > 0))
    prospect.charge_reach, prospect.charge_threat = enemy.role.charge_reach, 0.0
    if least_gap <= enemy.role.charge_reach:
        charge = max(melee_value(battle, tables, weights, enemy, unit, worth, True), 0.0)
        prospect.charge_threat = _attention(battle, unit, enemy, enemy.can_charge) * weights.charge_caution * charge


@inline
def _need(battle: Battle, tables: Tables, unit: Unit, number: int) -> float:
    """The share of an objective's worth that this unit could add by being there."""
    weights, objective, settings = weights_of(battle, unit.side), battle.objectives[unsigned(number)], battle.settings
    friends, enemies, claims, rivals, is_occupied = friends_of(battle, unit), enemies_of(battle, unit), 0.0, 0, False
    has_next = rounds_after(battle) > 0
    while friends:
        other, friends = pop_lowest(friends)
        friend = unit_at(battle, other)
        is_there = (friend.objectives >> number & 1) * (friend.shaken == 0)
        stays = weights.friend_to_act if is_waiting(battle, friend) else 1.0
        claims += (friend.goal == number) if has_next else is_there * stays
    while enemies:
        other, enemies = pop_lowest(enemies)
        enemy = unit_at(battle, other)
        pace = enemy.role.pace * (has_next | (is_waiting(battle, enemy) != 0))
        rivals += is_within(enemy, objective.x, objective.y, settings.objective_radius + pace)
        is_occupied |= (enemy.objectives >> number & 1 != 0) & (enemy.shaken == 0)
    claims /= 1 + weights.attrition * rounds_after(battle)
    need = 1 / (1 + weights.crowding * claims / (1 + weights.reinforcing * rivals))
    if settings.has_control and is_occupied:
        own = control_of(battle, tables, unit)
        ours = claim_on(battle, tables, number, unit.side) - own * (unit.objectives >> number & 1)
        theirs = claim_on(battle, tables, number, 1 - unit.side)
        return need * weights.outnumbered if ours + own < theirs else 1.0 if ours <= theirs else need
    if is_occupied:
        return need * weights.contested
    return need * weights.secure if settings.sticky and objective.holder == unit.side and not rivals else need


@inline
def _survey_objectives(battle: Battle, tables: Tables, unit: Unit, reach: float, worth: float) -> None:
    """One is worth nothing to a unit that cannot get there by the end, or that has no `control`."""
    counts = worth > 0 and (unit.shaken != 0 or control_of(battle, tables, unit) > 0)
    can_go = battle.settings.objective_radius + reach + rounds_after(battle) * unit.role.pace
    for number in range(battle.settings.objective_count):
        objective = battle.objectives[unsigned(number)]
        matters = counts and is_within(unit, objective.x, objective.y, can_go)
        battle.plan.needs[unsigned(number)] = worth * _need(battle, tables, unit, number) if matters else 0.0


@kernel
def survey(battle: Battle, tables: Tables, unit: Unit, reach: float) -> None:
    """Start the plan of a unit that may move as far as `reach`, which is INF for a reserve."""
    plan, weights = battle.plan, weights_of(battle, unit.side)
    objective = objective_worth(battle, weights)
    plan.length = plan.enemies = plan.may_charge = plan.near_units = plan.occupied = 0
    plan.favourite = plan.nearest = NOBODY
    enemies, most, least, decay = enemies_of(battle, unit), 0.0, INF, distance_decay(weights, unit)
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy, prospect = unit_at(battle, number), plan.prospects[unsigned(plan.enemies)]
        prospect.number, prospect.x, prospect.y, prospect.radii = number, enemy.x, enemy.y, unit.radius + enemy.radius
        distance, worth = gap(unit, enemy), wound_worth(battle, weights, enemy, objective)
        _survey_attacks(battle, tables, unit, enemy, prospect, worth, distance - reach)
        _survey_threats(battle, tables, unit, enemy, prospect, distance - reach)
        shoots = prospect.near_value > 0 or (prospect.near_threat > 0 and distance - reach < prospect.threat_far)
        prospect.screens = _screens(battle, unit, enemy, max(distance + prospect.radii, EPSILON), reach) * shoots
        shot = prospect.near_value / (1 + decay * max(distance - prospect.near, 0.0))
        appeal = max(shot, prospect.charge_value / (1 + decay * max(distance - unit.role.charge_reach, 0.0)))
        if appeal > most:
            plan.favourite, most = plan.enemies, appeal
        if distance < least:
            plan.nearest, least = plan.enemies, distance
        plan.near_units |= int(distance <= reach + battle.settings.spacing) << number
        plan.enemies, plan.occupied = plan.enemies + 1, plan.occupied | enemy.objectives
    friends = friends_of(battle, unit)
    while friends:
        number, friends = pop_lowest(friends)
        plan.near_units |= int(is_within(unit_at(battle, number), unit.x, unit.y, unit.radius + reach)) << number
        plan.occupied |= unit_at(battle, number).objectives
    _survey_objectives(battle, tables, unit, max(reach, unit.role.charge_reach), objective)
