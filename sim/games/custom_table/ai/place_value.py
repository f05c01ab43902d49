"""What each candidate is worth: its attacks, dangers, objective and friends. SIMD weighs 16 at a time."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.candidate_list import best_candidate
from sim.games.custom_table.ai.evaluation import (
    MARGIN,
    TINY,
    danger_cost,
    distance_decay,
    is_head_start,
    is_waiting,
    objectives_decide,
    rounds_after,
    weights_of,
    worth_left,
)
from sim.games.custom_table.ai.move_estimate import move_ends
from sim.games.custom_table.ai.roster import distances, entry_of
from sim.games.custom_table.ai.sight_estimate import hidden_from, in_cover
from sim.games.custom_table.rules.proximity import near_point
from sim.games.custom_table.state import Battle, Order, Unit, enemies_of, friends_of, side_at, unit_at
from sim.jit import inline, kernel, unsigned
from sim.simd import ALL_WIDE_LANES, WIDE, Vector, load_wide, maximum, minimum, select, splat_wide, store_vector
from sim.tabletop.geometry import INF

_LEAST_MOVE = 0.25  # a move that is blocked sooner than this is no candidate
_TIE = 1e-5  # a unit does not move for less than this


@inline
def _lanes_beside(unit: Unit, friend: Unit, x: Vector, y: Vector, distance: float) -> int:
    across, along, reach = x - friend.x, y - friend.y, unit.radius + friend.radius + distance - MARGIN
    return across * across + along * along <= reach * reach


@inline
def _for_auras(battle: Battle, unit: Unit, x: Vector, y: Vector) -> Vector:
    weights, value, in_aura = weights_of(battle, unit.side), splat_wide(0.0), 0
    friends = friends_of(battle, unit) & (-1 if unit.gives else side_at(battle, unit.side).bearers)
    while friends:
        number, friends = pop_lowest(friends)
        friend = unit_at(battle, number)
        near = _lanes_beside(unit, friend, x, y, battle.settings.aura_range)
        given = weights.aura_given * worth_left(friend) * friend.role.aura_gain * (unit.gives != 0)
        value, in_aura = select(near, value + given, value), in_aura | near * (friend.gives & ~unit.gives != 0)
    return select(in_aura, value + weights.aura_received * worth_left(unit) * unit.role.aura_gain, value)


@inline
def _for_shields(battle: Battle, unit: Unit, x: Vector, y: Vector) -> tuple[Vector, int]:
    """The worth of having a shield or of being one; and the lanes in which the unit is shielded.

    A friend that is still to act can follow its shield. One that has acted cannot, nor can any in a head start.
    """
    weights, roster, reach = weights_of(battle, unit.side), battle.roster, battle.settings.shield_range
    shields, value, shielded = friends_of(battle, unit) & roster.shields, splat_wide(0.0), 0
    friends = shields * (unit.may_be_shielded != 0)
    while friends:
        number, friends = pop_lowest(friends)
        shielded |= _lanes_beside(unit, unit_at(battle, number), x, y, reach)
    friends = friends_of(battle, unit) & roster.need_shields * (roster.shields >> unit.number & 1)
    while friends:
        number, friends = pop_lowest(friends)
        friend = unit_at(battle, number)
        is_alone = near_point(battle.discs, shields, friend.x, friend.y, friend.radius + reach) == 0
        share = weights.guard if is_waiting(battle, friend) else weights.escort
        value = select(_lanes_beside(unit, friend, x, y, reach) * is_alone, value + share * worth_left(friend), value)
    return select(shielded, value + weights.escort * worth_left(unit), value), shielded


@inline
def _among_friends(battle: Battle, unit: Unit, x: Vector, y: Vector) -> tuple[Vector, int]:
    screen, (value, shielded) = side_at(battle, unit.side).screen, _for_shields(battle, unit, x, y)
    value = value + _for_auras(battle, unit, x, y)
    screens = (distances(x, y, screen.x, screen.y) < unit.radius) * (screen.gun != unit.number)
    return select(screens, value + screen.worth, value) * min(rounds_after(battle), 1), shielded


@inline
def _shot(battle: Battle, enemy: int, gaps: Vector, hidden: int, moves: int) -> Vector:
    prospects = battle.plan.prospects
    value = select(gaps <= prospects.near[enemy], splat_wide(prospects.near_value[enemy]), prospects.far_value[enemy])
    value = select(moves, value * prospects.moved_share[enemy], value)
    value = select(hidden, value * prospects.unseen_share[enemy], value)
    return select((gaps <= prospects.far[enemy]) & (gaps >= prospects.least[enemy]), value, 0.0)


@inline
def _next_attack(battle: Battle, unit: Unit, enemy: int, gaps: Vector, hidden: int) -> Vector:
    prospects, weights = battle.plan.prospects, weights_of(battle, unit.side)
    decay, shot = distance_decay(weights, unit), splat_wide(prospects.near_value[enemy]) * weights.next_shot
    shot = select(hidden, shot * maximum(splat_wide(prospects.unseen_share[enemy]), weights.next_unseen), shot)
    beyond = maximum(gaps - prospects.near[enemy] - weights.own_advance * unit.role.advance, 0.0)
    closing_worth = weights.closing if objectives_decide(battle) else weights.closing_for_losses
    closing = closing_worth / (1.0 + maximum(gaps, 0.0) * decay)
    charge = select(gaps <= unit.role.charge_reach, closing + weights.next_charge, closing)
    return maximum(shot / (1.0 + beyond * decay), charge * prospects.charge_value[enemy] * (unit.role.charge_reach > 0))


@inline
def _shot_taken(battle: Battle, enemy: int, gaps: Vector, hidden: int, covered: int) -> Vector:
    prospects = battle.plan.prospects
    threat = select(
        gaps <= prospects.threat_near[enemy], splat_wide(prospects.near_threat[enemy]), prospects.far_threat[enemy]
    )
    threat = select(covered, threat * prospects.threat_in_cover[enemy], threat)
    threat = select(hidden, threat * prospects.threat_unseen[enemy], threat)
    return select(gaps <= prospects.threat_far[enemy], threat, 0.0)


@inline
def _against_enemies(
    battle: Battle, unit: Unit, first: int, x: Vector, y: Vector, lanes: tuple[int, int, int]
) -> tuple[Vector, Vector]:
    """Its best attack now and its best in the next round; and what all the enemies threaten."""
    plan, discs, prospects, (moves, covered, shielded) = battle.plan, battle.discs, battle.plan.prospects, lanes
    shot = charge = later = shots_taken = charges_taken = splat_wide(0.0)
    longest, targets = load_wide(plan.longest_charge, first), load_wide(plan.target, first)
    per_length = 1.0 / (longest - load_wide(plan.shortest_charge, first) + MARGIN)
    enemies = enemies_of(battle, unit)
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy = unsigned(number)
        gaps = distances(x, y, discs.x[enemy], discs.y[enemy]) - discs.radius[enemy] - unit.radius
        hidden = 0
        if (prospects.near_value[enemy] > 0) | (prospects.near_threat[enemy] > 0):
            hidden = hidden_from(battle, discs.x[enemy], discs.y[enemy], x, y)
        shot = maximum(shot, _shot(battle, enemy, gaps, hidden, moves))
        later = maximum(later, _next_attack(battle, unit, enemy, gaps, hidden))
        if plan.may_charge:
            chance = minimum(maximum(longest - gaps, 0.0) * per_length, 1.0)
            charge = maximum(charge, chance * prospects.charge_value[enemy])
        left = select(abs(targets - number) < 0.5, splat_wide(weights_of(battle, unit.side).charged_threat), 1.0)
        shots_taken = shots_taken + _shot_taken(battle, enemy, gaps, hidden, covered) * left
        in_reach = gaps <= battle.roster.charge_reach[enemy]
        charges_taken = select(in_reach, charges_taken + left * prospects.charge_threat[enemy], charges_taken)
    shots_taken = select(shielded, shots_taken * weights_of(battle, unit.side).shielded_threat, shots_taken)
    attacks = shot * load_wide(plan.shoots, first) + charge + later * (rounds_after(battle) > 0)
    return attacks, shots_taken + charges_taken


@inline
def _for_objectives(battle: Battle, unit: Unit, x: Vector, y: Vector, steady: Vector) -> tuple[Vector, Vector]:
    """The worth of the objective that each place serves best, and its number. `steady` is the chance that it counts."""
    weights, settings, plan, rounds = weights_of(battle, unit.side), battle.settings, battle.plan, rounds_after(battle)
    can_go, best, goals = rounds * unit.role.pace + MARGIN, splat_wide(0.0), splat_wide(NOBODY)
    next_scoring = (
        weights.next_scoring * (rounds > 1 and battle.core.turn + 1 >= settings.first_scoring_round) / max(rounds, 1)
    )
    for number in range(settings.objective_count):
        objective = battle.objectives[unsigned(number)]
        reach = settings.objective_radius + unit.radius - MARGIN
        beyond = maximum(distances(x, y, objective.x, objective.y) - reach, 0.0)
        spare = maximum(1.0 - beyond * (1 / can_go), 0.0)
        share = weights.in_time * minimum(spare * (1 / (weights.time_to_spare + TINY)), 1.0) + weights.approach * spare
        share = select(beyond <= rounds * unit.role.advance, share + weights.at_ease, share)
        share = select(beyond <= unit.role.pace, share + next_scoring, share)
        later = plan.needs_later[unsigned(number)]
        seized = weights.early_objective * later * settings.sticky * (objective.holder != unit.side)
        value = share * later + select(beyond <= 0.0, steady * (plan.needs_now[unsigned(number)] + seized), 0.0)
        goals, best = select(value <= best, goals, number), maximum(best, value)
    return best, goals


@kernel
def weigh_candidates(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Give each candidate of the plan its value and its goal. Returns the place of the best, the first among equals."""
    plan, weights = battle.plan, weights_of(battle, unit.side)
    danger = 0.0 if is_head_start(battle) else danger_cost(battle, tables, unit)
    for first in range(0, plan.length, WIDE):
        x, y, is_dangerous = move_ends(battle, unit, first)
        goes, is_move = distances(x, y, unit.x, unit.y) > _LEAST_MOVE, load_wide(plan.allowed, first) > 0.0
        moves = goes | ALL_WIDE_LANES * (unit.moved != 0)
        covered, (support, shielded) = in_cover(battle, x, y), _among_friends(battle, unit, x, y)
        objectives, goals = _for_objectives(battle, unit, x, y, 1.0 - load_wide(plan.risk, first))
        attacks, threats = _against_enemies(battle, unit, first, x, y, (moves, covered, shielded))
        lost = threats / (threats + plan.at_stake)
        values = load_wide(plan.bonus, first) + support + attacks - lost * plan.at_stake
        values = values + objectives / (1.0 + weights.exposure * lost)
        values = select(covered, values + weights.cover * plan.at_stake, values)
        values = select(is_dangerous, values - danger, values)
        values = select(ALL_WIDE_LANES & ~is_move, values, select(goes, values - _TIE, -INF))
        store_vector(plan.value, first, values)
        store_vector(plan.goal, first, goals)
    return best_candidate(battle)


@inline
def write_order(battle: Battle, unit: Unit, place: int, order: Order) -> None:
    """That of a candidate which has been weighed."""
    plan = battle.plan
    order.unit = unit.number
    order.action, order.target = int(entry_of(plan.action, place)), int(entry_of(plan.target, place))
    order.x, order.y = entry_of(plan.x, place), entry_of(plan.y, place)
    order.goal, order.value = int(entry_of(plan.goal, place)), entry_of(plan.value, place)
