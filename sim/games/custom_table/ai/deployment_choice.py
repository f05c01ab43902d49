"""Deployment by role. Each unit takes an objective to make for, and then the best free place in its zone.

Assault units want only to be near. Shooters also want cover and a view, and heroes want to be beside their troops.
A side knows the terrain, but not where the enemy deploys.
"""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.custom_table.ai.candidates import place_beside_troops
from sim.games.custom_table.ai.evaluation import is_support, weights_of
from sim.games.custom_table.enums import MAX_UNITS, AtLimit
from sim.games.custom_table.profile_layout import POSITION_SCALE
from sim.games.custom_table.rules.movement import has_room
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import Battle, Unit, side_at, unit_at
from sim.jit import inline, kernel, scratch
from sim.tabletop.geometry import INF, length
from sim.tabletop.terrain import areas_at, line_of_sight

_FILES, _RANKS = 7, 3  # of the places that a unit tries in front of its objective
_COORDINATES = 2 * MAX_UNITS
_GAP = 0.25  # between those places


@inline
def _choose_goal(battle: Battle, unit: Unit, placed: int) -> tuple[float, float]:
    """With no objective to hold, it makes for the centre."""
    settings, weights, least = battle.settings, weights_of(battle, unit.side), INF
    front, x, y = (2 * unit.side - 1) * (battle.terrain.half_depth - settings.zone_depth), 0.0, 0.0
    for number in range(settings.objective_count if settings.at_limit == AtLimit.OBJECTIVES and unit.role.pace else 0):
        objective, friends, claims = battle.objectives[number], placed, 0
        while friends:
            other, friends = pop_lowest(friends)
            claims += unit_at(battle, other).goal == number
        cost = abs(objective.y - front) / unit.role.pace + weights.deploy_spread * claims
        cost += 1e-9 * objective.x * (1 - 2 * unit.side)  # so that both sides break a tie to their own left
        if cost < least:
            unit.goal, x, y, least = number, objective.x, objective.y, cost
    return x, y


@kernel
def _try_place(
    battle: Battle,
    unit: Unit,
    spot: tuple[float, float],
    goal: tuple[float, float],
    bonus: float,
    placed: int,
    most: float,
) -> float:
    """Put the unit on the spot, or as near as its zone allows, if that is free and better. Returns the best score."""
    terrain, weights, back = battle.terrain, weights_of(battle, unit.side), 2 * unit.side - 1
    x = min(max(spot[0], unit.radius - terrain.half_width), terrain.half_width - unit.radius)
    front = terrain.half_depth - battle.settings.zone_depth + unit.radius
    y = back * min(max(back * spot[1], front), terrain.half_depth - unit.radius)
    score = bonus - length(x - goal[0], y - goal[1]) / (unit.role.pace or terrain.half_depth * 2)
    shooter = (1 - unit.role.assault) * (unit.role.firepower > 0)
    cover, sight = shooter * weights.deploy_cover, shooter * weights.deploy_sight
    if score + cover + sight <= most or not has_room(battle, unit, x, y, placed, battle.settings.spacing):
        return most
    score += cover * (areas_at(terrain, terrain.cover, x, y) != 0)
    if score + sight > most:
        score += sight * line_of_sight(terrain, terrain.blocks_sight, x, y, 0.0, 0.0, INF)
    if score > most:
        unit.x, unit.y = x, y
    return max(score, most)


@inline
def _find_place(battle: Battle, unit: Unit, placed: int) -> bool:
    friends, back = placed & side_at(battle, unit.side).standing, 2 * unit.side - 1
    goal, most, step = _choose_goal(battle, unit, friends), -INF, 2 * unit.radius + _GAP
    front = back * (battle.terrain.half_depth - battle.settings.zone_depth + unit.radius)
    if is_support(unit) and friends:
        unit.x, unit.y = goal[0], front
        escort = weights_of(battle, unit.side).deploy_escort
        most = _try_place(battle, unit, place_beside_troops(battle, unit, friends), goal, escort, placed, most)
    areas = battle.terrain.cover
    while areas:
        number, areas = pop_lowest(areas)
        area = area_at(battle, number).at
        if back * area.y + area.half_depth > abs(front):
            most = _try_place(battle, unit, (area.x, area.y - back * area.half_depth / 2), goal, 0.0, placed, most)
    for rank in range(_RANKS):
        for file in range(_FILES if rank == 0 or most == -INF else 0):
            aside = back * step * ((file + 1) // 2) * (1 if file % 2 else -1)
            most = _try_place(battle, unit, (goal[0] + aside, front + back * rank * step), goal, 0.0, placed, most)
    return most > -INF


@kernel
def deploy_by_role(battle: Battle, tables: Tables, side: int) -> None:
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
        unit.x, unit.y = packed[2 * place] / POSITION_SCALE, packed[2 * place + 1] / POSITION_SCALE
