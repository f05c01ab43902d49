"""What each candidate is worth: its attacks, dangers, objective and friends. SIMD weighs eight at a time."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.evaluation import (
    danger_cost,
    distance_decay,
    rounds_after,
    scores_now,
    weights_of,
    worth_left,
)
from sim.games.custom_table.ai.move_estimate import move_ends
from sim.games.custom_table.ai.weights import Weights
from sim.games.custom_table.rules.auras import can_shield
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import Battle, Prospect, Unit, friends_of, side_at, unit_at
from sim.jit import inline, kernel, unsigned
from sim.simd import ALL_LANES, LANES, Vector, load_vector, maximum, select, sqrt
from sim.tabletop.geometry import INF, block_of, to_local
from sim.tabletop.terrain import lines_blocked

_LEAST_MOVE = 0.25  # a move that is blocked sooner than this is no candidate
_TIE = 1e-5  # a unit does not move for less than this
_MARGIN = 0.002  # more than single precision can be out by, so that a place judged to be in reach is


@inline
def _distances(x: Vector, y: Vector, to_x: float, to_y: float) -> Vector:
    across, along = x - to_x, y - to_y
    return sqrt(across * across + along * along)


@inline
def _greater(one: Vector, other: Vector) -> Vector:
    return select(one > other, one, other)


@inline
def _in_cover(battle: Battle, x: Vector, y: Vector) -> int:
    areas, lanes = battle.terrain.cover, 0
    while areas:
        number, areas = pop_lowest(areas)
        area = area_at(battle, number)
        if area.radius:
            across, along = x - area.at.x, y - area.at.y
            lanes |= across * across + along * along < area.radius * area.radius
        else:
            right, ahead = to_local(block_of(area.at), x, y)
            lanes |= (abs(right) < area.at.half_width) & (abs(ahead) < area.at.half_depth)
    return lanes


@inline
def _among_friends(battle: Battle, unit: Unit, x: Vector, y: Vector) -> tuple[Vector, int]:
    """The worth of auras, of an escort and of screening; and the lanes in which the unit is shielded."""
    weights, settings, ours = weights_of(battle, unit.side), battle.settings, side_at(battle, unit.side)
    friends, zero, shielded, in_aura = friends_of(battle, unit), x * 0.0, 0, 0
    value, friends = zero, friends if unit.gives or unit.may_be_shielded else friends & ours.bearers
    while friends:
        number, friends = pop_lowest(friends)
        friend = unit_at(battle, number)
        gaps = _distances(x, y, friend.x, friend.y) - (unit.radius + friend.radius - _MARGIN)
        near = gaps <= settings.aura_range
        in_aura |= near * (friend.gives != 0)
        value = select(near * (unit.gives != 0), value + weights.aura_given * worth_left(friend), value)
        shielded |= (gaps <= settings.shield_range) * (unit.may_be_shielded != 0 and can_shield(friend))
    value = select(in_aura, value + weights.aura_received * worth_left(unit), value)
    value = select(shielded, value + weights.escort * worth_left(unit), value)
    if ours.screen.worth and ours.screen.gun != unit.number:
        value = select(_distances(x, y, ours.screen.x, ours.screen.y) < unit.radius, value + ours.screen.worth, value)
    return value * min(rounds_after(battle), 1), shielded


@inline
def _shots(
    unit: Unit, enemy: Prospect, weights: Weights, gaps: Vector, hidden: int, moves: int
) -> tuple[Vector, Vector]:
    """What shooting at an enemy is worth now, and in the next round."""
    zero = gaps * 0.0
    now = select(gaps <= enemy.near, zero + enemy.near_value, enemy.far_value)
    now = select(moves, now * enemy.moved_share, now)
    now = select(hidden, now * enemy.unseen_share, now)
    later = select(hidden, zero + enemy.next_shot * max(weights.next_unseen, enemy.unseen_share), enemy.next_shot)
    beyond = maximum(gaps - (enemy.near + weights.own_advance * unit.role.advance), 0.0) * distance_decay(weights, unit)
    return select((gaps <= enemy.far) & (gaps >= enemy.least), now, 0.0), later / (1.0 + beyond)


@inline
def _shots_taken(enemy: Prospect, gaps: Vector, hidden: int, in_cover: int) -> Vector:
    threat = select(gaps <= enemy.threat_near, gaps * 0.0 + enemy.near_threat, enemy.far_threat)
    threat = select(in_cover, threat * enemy.threat_in_cover, threat)
    return select(gaps <= enemy.threat_far, select(hidden, threat * enemy.threat_unseen, threat), 0.0)


@inline
def _against_enemies(
    battle: Battle, unit: Unit, first: int, x: Vector, y: Vector, lanes: tuple[int, int, int]
) -> Vector:
    """Its best attack now and its best in the next round, less what all the enemies threaten."""
    plan, weights, (moves, in_cover, shielded) = battle.plan, weights_of(battle, unit.side), lanes
    shot = charge = later = shots_taken = charges_taken = zero = x * 0.0
    for place in range(plan.enemies):
        enemy = plan.prospects[unsigned(place)]
        gaps = _distances(x, y, enemy.x, enemy.y) - enemy.radii
        hidden = lines_blocked(battle.terrain, enemy.screens, enemy.x, enemy.y, x, y)
        shot_now, shot_later = _shots(unit, enemy, weights, gaps, hidden, moves)
        closing = (zero + weights.closing) / (1.0 + maximum(gaps, 0.0) * distance_decay(weights, unit))
        charge_later = (
            select(gaps <= unit.role.charge_reach, closing + weights.next_charge, closing) * enemy.next_charge
        )
        shot, later = _greater(shot, shot_now), _greater(later, _greater(shot_later, charge_later))
        if plan.may_charge:
            longest = load_vector(plan.longest_charge, first)
            chance = maximum(longest - gaps, 0.0) / (longest - load_vector(plan.shortest_charge, first) + _MARGIN)
            charge = _greater(charge, select(chance < 1.0, chance, 1.0) * enemy.charge_value)
        shots_taken = shots_taken + _shots_taken(enemy, gaps, hidden, in_cover)
        charges_taken = select(gaps <= enemy.charge_reach, charges_taken + enemy.charge_threat, charges_taken)
    threats = select(shielded, shots_taken * weights.shielded_threat, shots_taken) + charges_taken
    at_stake = worth_left(unit)
    return shot * load_vector(plan.shoots, first) + charge + later - threats * at_stake / (threats + at_stake)


@inline
def _for_objectives(battle: Battle, unit: Unit, x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """The worth of the objective that each place serves best, and its number."""
    weights, settings, rounds = weights_of(battle, unit.side), battle.settings, rounds_after(battle)
    now, can_go = 1.0 if scores_now(battle) else weights.early_objective, rounds * unit.role.pace + _MARGIN
    best = x * 0.0
    goals = best + NOBODY
    for number in range(settings.objective_count):
        objective = battle.objectives[unsigned(number)]
        beyond = maximum(
            _distances(x, y, objective.x, objective.y) - (settings.objective_radius + unit.radius - _MARGIN), 0.0
        )
        value = select(
            (beyond < can_go) * (rounds > 0), weights.in_time + weights.approach * (1.0 - beyond / can_go), 0.0
        )
        value = select((beyond < rounds * unit.role.advance + _MARGIN) * (rounds > 0), value + weights.at_ease, value)
        value = select(beyond <= 0.0, value + now, value) * battle.plan.needs[unsigned(number)]
        goals, best = select(value <= best, goals, float(number)), _greater(best, value)
    return best, goals


@kernel
def weigh_candidates(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Give each order of the plan its value and its goal. Returns the place of the best, the first among equals."""
    plan, best, most = battle.plan, 0, -INF
    for first in range(0, plan.length, LANES):
        x, y, is_dangerous = move_ends(battle, unit, first)
        goes, is_move = _distances(x, y, unit.x, unit.y) > _LEAST_MOVE, load_vector(plan.allowed, first) > 0.0
        moves = goes | ALL_LANES * (unit.moved != 0)
        in_cover, (support, shielded) = _in_cover(battle, x, y), _among_friends(battle, unit, x, y)
        objectives, goals = _for_objectives(battle, unit, x, y)
        values = load_vector(plan.bonus, first) + support + objectives
        values = values + _against_enemies(battle, unit, first, x, y, (moves, in_cover, shielded))
        values = select(in_cover, values + weights_of(battle, unit.side).cover * worth_left(unit), values)
        values = select(is_dangerous, values - danger_cost(battle, tables, unit), values)
        values = select(ALL_LANES & ~is_move, values, select(goes, values - _TIE, -INF))
        for lane in range(min(LANES, plan.length - first)):
            order = plan.orders[unsigned(first + lane)]
            order.value, order.goal = values[lane], int(goals[lane])
            best, most = first + lane if order.value > most else best, max(most, order.value)
    return best
