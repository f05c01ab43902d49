"""Whom a platoon charges and at what odds, whether it counterattacks, and how it breaks off or consolidates."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import deadlines, spare_turns, stance_of
from sim.games.flames_of_war.ai.target_choice import Posture, volley_at
from sim.games.flames_of_war.enums import Change, Role
from sim.games.flames_of_war.rules.distances import CHARGE
from sim.games.flames_of_war.rules.pinning import HITS_TO_PIN
from sim.games.flames_of_war.rules.platoon_index import enemies_near, enemy_at, index_of, platoon_in, platoons_near
from sim.games.flames_of_war.rules.platoons import is_within
from sim.games.flames_of_war.rules.target_numbers import TANKS_TO_STOP
from sim.games.flames_of_war.rules.victory import can_take, stands_on
from sim.games.flames_of_war.state import Battle, Objective, platoon_at, platoon_range, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF, block_of

_LOGISTIC_SCALE = 1.7  # makes the logistic function approximate the normal distribution


@kernel
def chance_to_close(battle: Battle, platoon: Platoon, target: Platoon, expects_pin: bool) -> float:
    """The chance of getting through the defensive fire, by a normal approximation with a continuity correction."""
    weights, hits, kills = battle.weights[platoon.side], 0.0, 0.0
    posture = Posture(battle.is_dark, False, False, True, platoon.has_doubled)
    defenders = platoons_near(battle, target.side, block_of(target.box), weights.defence_radius)
    while defenders:
        place, defenders = pop_lowest(defenders)
        other, is_target = platoon_in(battle, target.side, place), place == target.place
        if box_gap(other.box, target.box) <= weights.defence_radius:
            is_pinned = other.is_pinned or (is_target and expects_pin and not other.is_armoured)
            volley = volley_at(battle, weights, other, platoon, weights.defence_range, False, is_pinned, posture)
            share = weights.defence_target_share if is_target else weights.defence_other_share
            hits, kills = hits + share * volley[0], kills + share * volley[1]
    if platoon.is_armoured:
        margin = min(platoon.working, TANKS_TO_STOP) - 0.5 - weights.defence_tank_losses * kills
        margin /= math.sqrt(weights.defence_kill_base + weights.defence_kill_variance * kills)
    else:
        margin = (HITS_TO_PIN - 0.5 - hits) / math.sqrt(weights.defence_hit_base + weights.defence_hit_variance * hits)
    return 1 / (1 + math.exp(-_LOGISTIC_SCALE * margin))


@kernel
def chance_needed(battle: Battle, platoon: Platoon, target: Platoon) -> float:
    """The least `chance_to_close` at which it charges; INF for never. On the last useful turn any will do.

    Otherwise it is the tactic `assault_at`, to a power that grows with the platoon's daring.
    """
    objective, change, side = battle.objectives[platoon.task], stance_of(battle, platoon), platoon.side
    sure, possible = deadlines(battle, side, objective)
    if can_take(objective, side) and (battle.core.turn == sure or battle.core.turn >= possible):
        return 0.0
    if target.is_armoured and (platoon.is_armoured or not platoon.anti_tank_teams):
        return INF
    weights = battle.weights[side]
    daring = weights.assault_tank_daring if platoon.is_armoured else weights.assault_infantry_daring
    daring += weights.assault_numbers * (platoon.working - target.working) / (platoon.working + target.working + 1)
    if can_take(objective, side):
        daring += weights.assault_hurry / (1 + max(spare_turns(battle, platoon, objective), 0.0))
    else:
        daring += weights.assault_guard_daring
    least = weights.careful_assault * (change == Change.CAREFUL)
    return (
        0.0 if change == Change.BOLD else max(math.pow(battle.sides[side].tactics.assault_at, math.exp(daring)), least)
    )


@kernel
def choose_charge_target(battle: Battle, platoon: Platoon, objective: Objective) -> int:
    """An enemy that it could charge in this turn: one on the objective, or else one in the way to it."""
    weights, choice, best = battle.weights[platoon.side], NOBODY, 0.0
    must_take, longest = can_take(objective, platoon.side), box_gap(platoon.box, objective.at) + weights.assault_detour
    reach = platoon.min_move + CHARGE - weights.assault_margin
    enemies = enemies_near(battle, platoon, reach) & ~index_of(battle, 1 - platoon.side).observers
    while enemies:
        place, enemies = pop_lowest(enemies)
        target = enemy_at(battle, platoon, place)
        gap, contests = box_gap(platoon.box, target.box), stands_on(battle, target, objective)
        is_in_the_way = contests or (must_take and gap + box_gap(target.box, objective.at) <= longest)
        needed = chance_needed(battle, platoon, target) if is_in_the_way and target.working and gap <= reach else INF
        if needed <= 1:
            chance = chance_to_close(battle, platoon, target, True)
            score = chance + weights.assault_on_objective * contests
            if chance >= needed and score > best:
                choice, best = target.number, score
    return choice


@kernel
def confirm_charge(battle: Battle, platoon: Platoon) -> None:
    """After moving: keep a target that is within reach, and make it more important, so that others pin it."""
    number = platoon.order.charge_target
    if number != NOBODY and is_within(battle, platoon, platoon_at(battle, number), CHARGE, True):
        platoon_at(battle, number).importance += battle.weights[platoon.side].target_of_charge
    else:
        platoon.order.charge_target = NOBODY


@kernel
def is_on_own_objective(battle: Battle, platoon: Platoon) -> bool:
    objective = battle.objectives[platoon.task]
    return objective.is_present and stands_on(battle, platoon, objective)


@kernel
def prefers_counterattack(battle: Battle, platoon: Platoon, distance: float) -> bool:
    """Troops who can hardly hurt tanks get away from them, unless there is an objective to lose."""
    if distance > CHARGE + battle.settings.assault_reach * battle.profiles[platoon.main_profile].is_on_foot:
        return False
    faces_tanks, can_fight_tanks = False, platoon.anti_tank_teams > 0 and not platoon.is_armoured
    for number in platoon_range(battle, 1 - platoon.side):
        faces_tanks |= platoon_at(battle, number).is_engaged and platoon_at(battle, number).is_armoured
    return not faces_tanks or platoon.min_move < CHARGE or can_fight_tanks or is_on_own_objective(battle, platoon)


@kernel
def order_consolidation(battle: Battle, platoon: Platoon) -> bool:
    """Point the order of an assault's winner at its objective, and say whether it is to move."""
    order, objective = platoon.order, battle.objectives[platoon.task]
    order.x, order.y, order.clears = objective.at.x, objective.at.y, False
    order.spread = battle.weights[platoon.side].assault_frontage
    is_placed = team_at(battle, platoon.typical).is_dug_in or stands_on(battle, platoon, objective)
    return platoon.role == Role.PLATOON and not is_placed and platoon.battery.reach == 0
