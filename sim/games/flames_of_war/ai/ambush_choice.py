"""When an ambush is sprung, and where."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import danger_to, evaluate_objectives, nearest_enemy
from sim.games.flames_of_war.ai.target_choice import best_scored, expected_volley, has_line_to
from sim.games.flames_of_war.enums import Role
from sim.games.flames_of_war.rules.ambush import may_ambush_at
from sim.games.flames_of_war.rules.platoons import enemies_near, enemy_at, is_on_table, place_platoon
from sim.games.flames_of_war.rules.victory import can_take
from sim.games.flames_of_war.state import Battle, Change, Objective, Platoon, platoon_at, platoon_range, team_at
from sim.jit import kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF, length

_FILES, _RANKS = 5, 3  # the size of the grid of places that are tried


@kernel
def _most_endangered(battle: Battle, side: int) -> tuple[int, float]:
    """The objective in most danger, and how near the enemy is to any objective."""
    choice, best, least = 0, -INF, INF
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if objective.is_present:
            danger = danger_to(battle, side, objective) + int(can_take(objective, 1 - side))
            if danger > best:
                choice, best = index, danger
            for number in platoon_range(battle, 1 - side):
                enemy = platoon_at(battle, number)
                if is_on_table(enemy) and enemy.role == Role.PLATOON:
                    least = min(least, box_gap(enemy.box, objective.at))
    return choice, least


@kernel
def _shot_value(battle: Battle, platoon: Platoon) -> float:
    """The points that its best volley would destroy, from where it stands."""
    waiting = enemies = enemies_near(battle, platoon, platoon.reach)
    while waiting:
        place, waiting = pop_lowest(waiting)
        target = enemy_at(battle, platoon, place)
        gap = box_gap(platoon.box, target.box) + battle.weights[platoon.side].fire_range_margin
        kills = expected_volley(battle, platoon, target, gap, False, False, False)[1]
        target.score = kills * target.team_value[platoon.side] * (target.role == Role.PLATOON)
    choice = best_scored(battle, platoon, enemies, 0.0)
    while choice != NOBODY:
        target = platoon_at(battle, choice)
        if has_line_to(battle, platoon, target):
            return target.score
        enemies ^= 1 << target.place
        choice = best_scored(battle, platoon, enemies, 0.0)
    return 0.0


@kernel
def _place_value(battle: Battle, platoon: Platoon, objective: Objective) -> float:
    """Of where it stands: for its shot, for cover, and for being on the objective and not too near the enemy."""
    side, weights = platoon.side, battle.weights[platoon.side]
    gap, team = box_gap(platoon.box, objective.at), team_at(battle, platoon.typical)
    value = _shot_value(battle, platoon) + weights.ambush_concealment * team.in_concealment
    value = value + weights.ambush_cover * team.in_cover - weights.ambush_distance * gap
    value -= weights.ambush_too_near * max(weights.ambush_safe_distance - nearest_enemy(battle, platoon)[1], 0.0)
    is_needed = not objective.is_occupied[side] and objective.nearest[1 - side] <= 1
    return value + weights.ambush_contest * (is_needed and gap < weights.ambush_contest_distance)


@kernel
def choose_ambush(battle: Battle, platoon: Platoon) -> tuple[bool, float, float]:
    """Whether to spring it in this turn, and where: in an area of terrain, or on a grid round the objective."""
    side, weights, change = battle.sides[platoon.side], battle.weights[platoon.side], battle.ai.change
    evaluate_objectives(battle, platoon.side)
    platoon.task, enemy_gap = _most_endangered(battle, platoon.side)
    if change == Change.WAIT or not (change == Change.SPRING or enemy_gap <= side.tactics.ambush_at):
        return False, 0.0, 0.0
    objective, best, best_x, best_y, areas = battle.objectives[platoon.task], -INF, 0.0, 0.0, 0
    while battle.settings.concealing >> areas:
        areas += 1
    for place in range(_FILES * _RANKS + areas):
        if place < areas:
            x, y = battle.terrain.areas[place].at.x, battle.terrain.areas[place].at.y
        else:
            rank, file = divmod(place - areas, _FILES)
            x = objective.at.x + side.forward * weights.ambush_spacing * (file - _FILES // 2)
            y = objective.at.y + side.forward * weights.ambush_spacing * (weights.ambush_ahead - rank)
        is_near = length(x - objective.at.x, y - objective.at.y) <= weights.ambush_radius
        if is_near and side.forward * y <= side.deployment_line:
            place_platoon(battle, platoon, x, y)
            value = _place_value(battle, platoon, objective)
            if value > best and may_ambush_at(battle, platoon, x, y):
                best, best_x, best_y = value, x, y
    return best > -INF, best_x, best_y
