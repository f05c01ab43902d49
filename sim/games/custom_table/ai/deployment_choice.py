"""Deployment by role. Each unit takes an objective to make for, and then the best free place in its zone.

Assault units want only to be near. Shooters also want cover and a view, and heroes want to be beside their troops.
A side knows the terrain, but not where the enemy deploys.
"""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.custom_table.ai.candidate_list import add_point, best_candidate
from sim.games.custom_table.ai.destinations import beside, best_escort
from sim.games.custom_table.ai.evaluation import is_support, objectives_decide, weights_of
from sim.games.custom_table.ai.roster import distances, entry_of
from sim.games.custom_table.ai.sight_estimate import hidden_from, in_cover
from sim.games.custom_table.enums import MAX_UNITS
from sim.games.custom_table.profile_layout import POSITION_SCALE
from sim.games.custom_table.rules.movement import has_room
from sim.games.custom_table.rules.proximity import set_position
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import Battle, Unit, side_at, unit_at
from sim.jit import inline, kernel, scratch
from sim.simd import WIDE, Vector, load_wide, select, splat_wide, store_vector
from sim.tabletop.geometry import INF
from sim.tabletop.steering import detour, detours

_FILES, _RANKS = 7, 3  # of the places that a unit tries in front of its objective
_COORDINATES = 2 * MAX_UNITS
_GAP = 0.25  # between those places
_ROUND_THE_ESCORT = detours((30, 60, 90))


@inline
def _choose_goal(battle: Battle, unit: Unit, placed: int) -> tuple[float, float]:
    """With no objective to hold, it makes for the centre."""
    settings, weights, least = battle.settings, weights_of(battle, unit.side), INF
    front, x, y = (2 * unit.side - 1) * (battle.terrain.half_depth - settings.zone_depth), 0.0, 0.0
    for number in range(settings.objective_count if objectives_decide(battle) and unit.role.pace else 0):
        objective, friends, claims = battle.objectives[number], placed, 0
        while friends:
            other, friends = pop_lowest(friends)
            claims += unit_at(battle, other).goal == number
        cost = abs(objective.y - front) / unit.role.pace + weights.deploy_spread * claims
        cost += 1e-9 * objective.x * (1 - 2 * unit.side)  # so that both sides break a tie to their own left
        if cost < least:
            unit.goal, x, y, least = number, objective.x, objective.y, cost
    return x, y


@inline
def _in_zone(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """The nearest place to a point that a unit can take in its zone."""
    terrain, back = battle.terrain, 2 * unit.side - 1
    front = terrain.half_depth - battle.settings.zone_depth + unit.radius
    x = min(max(x, unit.radius - terrain.half_width), terrain.half_width - unit.radius)
    return x, back * min(max(back * y, front), terrain.half_depth - unit.radius)


@inline
def _add_spot(battle: Battle, unit: Unit, x: float, y: float, is_wanted: bool) -> None:
    x, y = _in_zone(battle, unit, x, y)
    add_point(battle, x, y, is_wanted)


@inline
def _add_rank(battle: Battle, unit: Unit, centre: float, rank: int) -> None:
    """A unit that cannot move tries the whole width of the table."""
    back, step = 2 * unit.side - 1, 2 * unit.radius + _GAP
    y = back * (battle.terrain.half_depth - battle.settings.zone_depth + unit.radius + rank * step)
    step = step if unit.role.pace else max(step, 2 * battle.terrain.half_width / (_FILES + 1))
    for file in range(_FILES):
        _add_spot(battle, unit, centre + back * step * ((file + 1) // 2) * (1 if file % 2 else -1), y, True)


@inline
def _view(battle: Battle, x: Vector, y: Vector) -> Vector:
    """The share of the objectives that each place sees. With none, it is whether it sees the table's centre."""
    count, seen = max(battle.settings.objective_count, 1), splat_wide(0.0)
    for number in range(count):
        objective = battle.objectives[number]  # one that is not in use lies at the centre
        seen = select(hidden_from(battle, objective.x, objective.y, x, y), seen, seen + 1 / count)
    return seen


@kernel
def _take_best_spot(battle: Battle, unit: Unit, goal: tuple[float, float], escort: float, placed: int) -> bool:
    """Of those in the plan that are free, if any is. The first has the bonus `escort`."""
    plan, weights = battle.plan, weights_of(battle, unit.side)
    shooter, pace = (1 - unit.role.assault) * (unit.role.firepower > 0), unit.role.pace or battle.terrain.half_depth * 2
    for first in range(0, plan.length, WIDE):
        x, y = load_wide(plan.x, first), load_wide(plan.y, first)
        scores = select(int(first == 0), splat_wide(escort), 0.0) - distances(x, y, goal[0], goal[1]) / pace
        if shooter:
            scores = select(in_cover(battle, x, y), scores + shooter * weights.deploy_cover, scores)
            scores = scores + shooter * weights.deploy_sight * _view(battle, x, y)
        store_vector(plan.value, first, scores)
    for _ in range(plan.length):
        best = best_candidate(battle)
        spot_x, spot_y = _in_zone(battle, unit, entry_of(plan.x, best), entry_of(plan.y, best))
        if has_room(battle, unit, spot_x, spot_y, placed, battle.settings.spacing):
            set_position(battle, unit, spot_x, spot_y)
            return True
        plan.value[best] = -INF
    return False


@inline
def _add_spot_by_troops(battle: Battle, unit: Unit, goal_x: float, friends: int, placed: int) -> bool:
    """Behind its escort, or as little to one side of that as gives it room. Returns whether there is such a spot."""
    back = 2 * unit.side - 1
    unit.x, unit.y = goal_x, back * 2 * battle.terrain.half_depth  # from so far off, all its friends are about as near
    friend = best_escort(battle, unit, friends)
    for attempt in range(len(_ROUND_THE_ESCORT) if friend.number != unit.number else 0):
        ux, uy = detour(0.0, float(back), _ROUND_THE_ESCORT, attempt)
        x, y = beside(unit, friend, ux, uy)
        x, y = _in_zone(battle, unit, x, y)
        if has_room(battle, unit, x, y, placed, battle.settings.spacing):
            add_point(battle, x, y, True)
            return True
    return False


@inline
def _find_place(battle: Battle, unit: Unit, placed: int) -> bool:
    friends, back = placed & side_at(battle, unit.side).standing, 2 * unit.side - 1
    goal, escort, battle.plan.length = _choose_goal(battle, unit, friends), 0.0, 0
    front = battle.terrain.half_depth - battle.settings.zone_depth + unit.radius
    if is_support(unit) and _add_spot_by_troops(battle, unit, goal[0], friends, placed):
        escort = weights_of(battle, unit.side).deploy_escort
    areas = battle.terrain.cover
    while areas:
        number, areas = pop_lowest(areas)
        area = area_at(battle, number).at
        _add_spot(battle, unit, area.x, area.y - back * area.half_depth / 2, back * area.y + area.half_depth > front)
    for rank in range(_RANKS):
        _add_rank(battle, unit, goal[0], rank)
        if _take_best_spot(battle, unit, goal, escort, placed):
            return True
        escort, battle.plan.length = 0.0, 0
    return False


@kernel
def _deploy_by_role(battle: Battle, tables: Tables, side: int) -> None:
    """If any unit finds no room, the whole army stays as it was packed."""
    first, free, packed = side_at(battle, side).deploys_at + 1, 0, scratch(_COORDINATES)
    count = tables.words[first - 1]
    for place in range(count):
        unit = unit_at(battle, tables.words[first + place])
        free |= 1 << unit.number
        packed[2 * place], packed[2 * place + 1] = round(unit.x * POSITION_SCALE), round(unit.y * POSITION_SCALE)
    placed = (battle.sides[0].standing | battle.sides[1].standing) & ~free
    for place in range(count):
        unit = unit_at(battle, tables.words[first + place])
        if _find_place(battle, unit, placed):
            placed |= 1 << unit.number
    for place in range(count if free & ~placed else 0):
        unit = unit_at(battle, tables.words[first + place])
        set_position(battle, unit, packed[2 * place] / POSITION_SCALE, packed[2 * place + 1] / POSITION_SCALE)


@inline
def deploy_side(battle: Battle, tables: Tables, side: int) -> None:
    """As the battle's `deployment` says. If that is not yet known, the side chooses, and its part is filled in."""
    is_known, army = battle.deployment.is_known, side_at(battle, side)
    if not is_known:
        _deploy_by_role(battle, tables, side)
    for number in range(army.first, army.end):
        unit, deployed = unit_at(battle, number), battle.deployment.units[number]
        if not is_known:
            deployed.x, deployed.y, deployed.goal = unit.x, unit.y, unit.goal
        unit.goal = deployed.goal
        set_position(battle, unit, deployed.x, deployed.y)
