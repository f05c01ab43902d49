"""What each candidate is worth: its attacks, dangers, objective and friends. SIMD weighs eight at a time."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.custom_table.ai.evaluation import rounds_after, scores_now, weights_of, worth_left
from sim.games.custom_table.rules.auras import can_shield
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import Battle, Unit, friends_of, side_at, unit_at
from sim.jit import inline, kernel, unsigned
from sim.simd import LANES, Vector, load_vector, maximum, select, sqrt
from sim.tabletop.geometry import block_of, to_local
from sim.tabletop.terrain import lines_blocked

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
def _against_enemies(battle: Battle, unit: Unit, first: int, in_cover: int, shielded: int) -> Vector:
    """Its best attack now and its best in the next round, less what all the enemies threaten."""
    plan, weights = battle.plan, weights_of(battle, unit.side)
    x, y, moves = load_vector(plan.x, first), load_vector(plan.y, first), load_vector(plan.moves, first)
    shot = charge = later = shots_taken = charges_taken = zero = x * 0.0
    decay = weights.distance_decay / max(unit.role.pace, 1.0)
    for place in range(plan.enemies):
        enemy = plan.prospects[unsigned(place)]
        gaps = _distances(x, y, enemy.x, enemy.y) - enemy.radii
        hidden = lines_blocked(battle.terrain, enemy.screens, enemy.x, enemy.y, x, y)
        if enemy.near_value:
            value = select(gaps <= enemy.near, zero + enemy.near_value, enemy.far_value) * (
                1.0 - moves * enemy.moved_loss
            )
            value = select(hidden, value * enemy.unseen_share, value)
            shot = _greater(shot, select((gaps <= enemy.far) & (gaps >= enemy.least), value, 0.0))
            value = select(
                hidden, zero + enemy.next_shot * max(weights.next_unseen, enemy.unseen_share), enemy.next_shot
            )
            later = _greater(later, value / (1.0 + maximum(gaps - enemy.near, 0.0) * decay))
        if enemy.next_charge:
            value = (zero + weights.closing * enemy.next_charge) / (1.0 + gaps * decay)
            later = _greater(
                later, select(gaps <= unit.role.charge_reach, value + weights.next_charge * enemy.next_charge, value)
            )
        if plan.may_charge:
            longest = load_vector(plan.longest_charge, first)
            chance = maximum(longest - gaps, 0.0) / (longest - load_vector(plan.shortest_charge, first) + _MARGIN)
            charge = _greater(charge, select(chance < 1.0, chance, 1.0) * enemy.charge_value)
        threat = select(
            gaps <= enemy.threat_far, select(gaps <= enemy.threat_near, zero + enemy.near_threat, enemy.far_threat), 0.0
        )
        threat = select(in_cover, threat * enemy.threat_in_cover, threat)
        shots_taken = shots_taken + select(hidden, threat * enemy.threat_unseen, threat)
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
        value = select(beyond < can_go, weights.in_time + weights.approach * (1.0 - beyond * (1 / can_go)), 0.0) * int(
            rounds > 0
        )
        value = select(beyond <= 0.0, value + now, value) * battle.plan.needs[unsigned(number)]
        goals, best = select(value <= best, goals, float(number)), _greater(best, value)
    return best, goals


@kernel
def weigh_candidates(battle: Battle, unit: Unit) -> int:
    """Give each order of the plan its value and its goal. Returns the place of the best, the first among equals."""
    plan, best = battle.plan, 0
    for first in range(0, plan.length, LANES):
        x, y = load_vector(plan.x, first), load_vector(plan.y, first)
        in_cover, (support, shielded) = _in_cover(battle, x, y), _among_friends(battle, unit, x, y)
        objectives, goals = _for_objectives(battle, unit, x, y)
        values = (
            load_vector(plan.bonus, first)
            + support
            + objectives
            + _against_enemies(battle, unit, first, in_cover, shielded)
        )
        values = select(in_cover, values + weights_of(battle, unit.side).cover * worth_left(unit), values)
        for lane in range(min(LANES, plan.length - first)):
            order = plan.orders[unsigned(first + lane)]
            order.value, order.goal = values[lane], int(goals[lane])
            best = first + lane if order.value > plan.orders[unsigned(best)].value else best
    return best
