"""Where a platoon's teams are, and what state they are in."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.enums import Kind, Role, Status
from sim.games.flames_of_war.rules.platoon_index import enemies_near, enemy_at, index_of, index_position, size_of
from sim.games.flames_of_war.rules.rolls import passes
from sim.games.flames_of_war.state import Battle, Objective, platoon_at, profile_of, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import inline, kernel
from sim.tabletop.aabb import boxes_within, squared_distance
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, length, store_block
from sim.tabletop.terrain import areas_at
from sim.tabletop.terrain_index import areas_in_bounds


@inline
def is_working(team: Team) -> bool:
    return not (team.is_bailed_out | team.is_bogged | team.is_destroyed)


@inline
def is_on_table(platoon: Platoon) -> bool:
    return platoon.status == Status.ON_TABLE


@kernel
def is_present(platoon: Platoon) -> bool:
    """Whether it counts as a platoon on the table, as one in ambush does."""
    return (platoon.role == Role.PLATOON) & (platoon.status <= Status.IN_AMBUSH)


@kernel
def platoons_on_table(battle: Battle, side: int) -> int:
    index = index_of(battle, side)
    return size_of(index.platoons & index.present)


@kernel
def platoons_destroyed(battle: Battle, side: int) -> int:
    """Those routed while withdrawing are among them, and those that got away are not."""
    index = index_of(battle, side)
    return battle.sides[side].lost_before + size_of(index.platoons & index.lost)


@kernel
def morale_margin(battle: Battle, side: int) -> int:
    """Platoons on the table, less those destroyed. Below 0, the company is below half strength."""
    return platoons_on_table(battle, side) - platoons_destroyed(battle, side)


@inline
def team_distance(team: Team, other: Team) -> float:
    return length(team.x - other.x, team.y - other.y)


@kernel
def nearest_team(battle: Battle, platoon: Platoon, x: float, y: float, only_working: bool) -> tuple[int, float]:
    """The platoon's team that is nearest to a point, and how far off it is."""
    nearest, least = NOBODY, INF * INF
    for index in team_range(platoon):
        team = team_at(battle, index)
        square = (team.x - x) * (team.x - x) + (team.y - y) * (team.y - y)
        if (square < least) & (is_working(team) | (not only_working)):
            nearest, least = index, square
    return nearest, math.sqrt(least)


@kernel
def is_within(battle: Battle, platoon: Platoon, other: Platoon, distance: float, only_working: bool) -> bool:
    """Whether a team of one is within `distance` of a team of the other. The limit itself counts."""
    if boxes_within(platoon.box, other.box, distance):
        for index in team_range(platoon):
            team = team_at(battle, index)
            if only_working and not is_working(team):
                continue
            if nearest_team(battle, other, team.x, team.y, only_working)[1] <= distance + EPSILON:
                return True
    return False


@kernel
def is_near_enemy(battle: Battle, platoon: Platoon, distance: float) -> bool:
    enemies = enemies_near(battle, platoon, distance)
    while enemies:
        place, enemies = pop_lowest(enemies)
        if is_within(battle, platoon, enemy_at(battle, platoon, place), distance, False):
            return True
    return False


@kernel
def objective_distance(battle: Battle, platoon: Platoon, objective: Objective) -> float:
    """From the marker's edge to the nearest team that could take or contest it."""
    at, least = objective.at, INF * INF
    if is_on_table(platoon) and platoon.role != Role.OBSERVER:
        for index in team_range(platoon):
            team = team_at(battle, index)
            if is_working(team):
                least = min(least, squared_distance(at, team.x, team.y))
    return math.sqrt(least)


@kernel
def update_platoon(battle: Battle, platoon: Platoon) -> None:
    """Recompute its counts, centre and bounding box, after any of its teams has moved or been hit."""
    left, right, back, front, x, y = INF, -INF, INF, -INF, 0.0, 0.0
    working, fighting, main_teams, anti_tank_teams, typical = 0, 0, 0, 0, max(platoon.end - 1, platoon.first)
    for index in team_range(platoon):
        team = team_at(battle, index)
        left, right, back, front = min(left, team.x), max(right, team.x), min(back, team.y), max(front, team.y)
        fighting += not team.is_bailed_out
        if is_working(team):
            working, typical, x, y = working + 1, index, x + team.x, y + team.y
            main_teams += team.profile == platoon.main_profile
            anti_tank_teams += team.profile == platoon.anti_tank_profile
    platoon.working, platoon.fighting, platoon.typical = working, fighting, typical
    platoon.main_teams, platoon.anti_tank_teams, platoon.is_evaluated = main_teams, anti_tank_teams, False
    if platoon.end > platoon.first:
        box = Block((left + right) / 2, (back + front) / 2, 0.0, 1.0, (right - left) / 2, (front - back) / 2)
        store_block(platoon.box, box)
        platoon.x, platoon.y = (x / working, y / working) if working else (box.x, box.y)
        index_position(battle, platoon)


@kernel
def place_team(battle: Battle, team: Team, x: float, y: float) -> None:
    """Put a team on a point of the table."""
    terrain, settings = battle.terrain, battle.settings
    team.x = x = min(max(x, -terrain.half_width), terrain.half_width)
    team.y = y = min(max(y, -terrain.half_depth), terrain.half_depth)
    among = areas_in_bounds(terrain.index, x, x, y, y) & (settings.concealing | terrain.cover)
    areas = among and areas_at(terrain, among, x, y)
    team.in_concealment, team.in_cover = areas & settings.concealing != 0, areas & terrain.cover != 0


@kernel
def place_platoon(battle: Battle, platoon: Platoon, x: float, y: float) -> None:
    """Place a platoon's teams round a point, in their formation."""
    for index in team_range(platoon):
        team = team_at(battle, index)
        place_team(battle, team, x + team.slot_x, y + team.slot_y)
    update_platoon(battle, platoon)


@inline
def kind_of(battle: Battle, team: Team) -> Kind:
    return profile_of(battle, team).kind


@kernel
def is_with_commander(battle: Battle, platoon: Platoon) -> bool:
    """Whether the company commander has joined it, by being within command distance of one of its teams."""
    number = battle.sides[platoon.side].headquarters
    if number == NOBODY or not (is_on_table(platoon) and is_on_table(platoon_at(battle, number))):
        return False
    commander = team_at(battle, platoon_at(battle, number).first)
    if commander.is_bailed_out or platoon.role == Role.OBSERVER:
        return False
    return nearest_team(battle, platoon, commander.x, commander.y, False)[1] <= platoon.command_distance + EPSILON


@kernel
def passes_commander_reroll(battle: Battle, platoon: Platoon) -> bool:
    """The re-roll of a failed test in which the commander risks nothing."""
    return is_with_commander(battle, platoon) and passes(battle, platoon, platoon.motivation)


@kernel
def is_motivated(battle: Battle, platoon: Platoon) -> bool:
    return passes(battle, platoon, platoon.motivation) or passes_commander_reroll(battle, platoon)


@kernel
def is_below_half(platoon: Platoon) -> bool:
    """Exactly half is not below half."""
    return platoon.destroyed > platoon.fighting
