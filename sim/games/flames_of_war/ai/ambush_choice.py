"""When an ambush is sprung, and where."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import danger_to, evaluate_objectives, stance_of
from sim.games.flames_of_war.ai.fire_trades import survey_enemies, trade_at
from sim.games.flames_of_war.ai.target_choice import best_scored, has_line_to, posture_of, volley_at
from sim.games.flames_of_war.enums import Action, Change, Role
from sim.games.flames_of_war.rules.ambush import may_ambush_at
from sim.games.flames_of_war.rules.platoon_index import enemies_near, enemy_at, index_of, nearest_enemy
from sim.games.flames_of_war.rules.platoons import is_on_table, place_platoon
from sim.games.flames_of_war.rules.victory import can_take
from sim.games.flames_of_war.state import Battle, Objective, platoon_at, platoon_range, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF, length
from sim.tabletop.terrain import areas_at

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
    weights = battle.weights[platoon.side]
    waiting = enemies = enemies_near(battle, platoon, platoon.reach) & index_of(battle, 1 - platoon.side).platoons
    while waiting:
        place, waiting = pop_lowest(waiting)
        target = enemy_at(battle, platoon, place)
        gap = box_gap(platoon.box, target.box) + weights.fire_range_margin
        kills = volley_at(battle, weights, platoon, target, gap, False, False, posture_of(battle, target))[1]
        target.score = kills * target.team_value[platoon.side]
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
    """Of where it stands: for its shot, for the terrain, and for being on the objective and not too near the enemy."""
    side, weights = platoon.side, battle.weights[platoon.side]
    gap, team = box_gap(platoon.box, objective.at), team_at(battle, platoon.typical)
    value = _shot_value(battle, platoon) + weights.ambush_concealment * team.in_concealment
    value = value + weights.ambush_cover * team.in_cover - weights.ambush_distance * gap
    value -= weights.ambush_too_near * max(weights.ambush_safe_distance - nearest_enemy(battle, platoon)[1], 0.0)
    if weights.ambush_bog and not battle.profiles[platoon.main_profile].is_on_foot:
        is_rough = areas_at(battle.terrain, battle.settings.difficult, platoon.x, platoon.y) != 0
        value -= weights.ambush_bog * platoon.strength * is_rough
    is_needed = not objective.is_occupied[side] and objective.nearest[1 - side] <= 1
    return value + weights.ambush_contest * (is_needed and gap < weights.ambush_contest_distance)


@kernel
def _expected_loss(battle: Battle, platoon: Platoon, most: float) -> float:
    return trade_at(battle, platoon, platoon.x, platoon.y, Action.STAY, most)[1]


@kernel
def _is_worth_springing(battle: Battle, platoon: Platoon, objective: Objective) -> bool:
    """Where it stands. The nearer the enemy is to the objective, the less its first volley has to be worth."""
    weights = battle.weights[platoon.side]
    last_turns = weights.ambush_tank_last_turns if platoon.is_armoured else weights.ambush_last_turns
    leisure = min(max(objective.nearest[1 - platoon.side] - last_turns, 0.0), 1.0)
    needed = weights.ambush_patience * platoon.strength + weights.ambush_exposure * _expected_loss(battle, platoon, INF)
    return _shot_value(battle, platoon) >= leisure * needed


@kernel
def _best_place(battle: Battle, platoon: Platoon, objective: Objective, scale: float) -> tuple[bool, float, float]:
    """Whether any place is allowed, and the best: in an area of terrain, or on a grid round the objective."""
    side, weights = battle.sides[platoon.side], battle.weights[platoon.side]
    best, best_x, best_y, areas, spacing = -INF, 0.0, 0.0, 0, scale * weights.ambush_spacing
    middle_y = objective.at.y
    if weights.ambush_in_zone:
        foremost = side.deployment_line - platoon.box.half_depth - spacing * weights.ambush_ahead
        middle_y = side.forward * min(side.forward * middle_y, foremost)
    while battle.settings.concealing >> areas:
        areas += 1
    for place in range(_FILES * _RANKS + areas):
        if place < areas:
            x, y = battle.terrain.areas[place].at.x, battle.terrain.areas[place].at.y
        else:
            rank, file = divmod(place - areas, _FILES)
            x = objective.at.x + side.forward * spacing * (file - _FILES // 2)
            y = middle_y + side.forward * spacing * (weights.ambush_ahead - rank)
        is_near = length(x - objective.at.x, y - middle_y) <= scale * weights.ambush_radius
        if is_near and side.forward * y <= side.deployment_line:
            place_platoon(battle, platoon, x, y)
            value = _place_value(battle, platoon, objective)
            if value > best and weights.ambush_risk:
                value -= weights.ambush_risk * _expected_loss(battle, platoon, (value - best) / weights.ambush_risk)
            if value > best and may_ambush_at(battle, platoon, x, y):
                best, best_x, best_y = value, x, y
    return best > -INF, best_x, best_y


@kernel
def _must_march(battle: Battle, platoon: Platoon) -> bool:
    """Whether it is time to set out for an objective that its side has to take."""
    turns, has_aim = battle.weights[platoon.side].ambush_march, platoon.side != battle.settings.defender
    return has_aim and turns > 0 and battle.core.turn + turns >= battle.settings.win_from


@kernel
def choose_ambush(battle: Battle, platoon: Platoon) -> tuple[bool, float, float]:
    """Whether to spring it in this turn, and where. One that has to march keeps the objective that it was given."""
    weights, change, given = battle.weights[platoon.side], stance_of(battle, platoon), platoon.task
    evaluate_objectives(battle, platoon.side)
    (endangered, enemy_gap), must_march = _most_endangered(battle, platoon.side), _must_march(battle, platoon)
    is_due = must_march or change == Change.SPRING
    if change == Change.WAIT or not (is_due or enemy_gap <= battle.sides[platoon.side].tactics.ambush_at):
        return False, 0.0, 0.0
    platoon.task = given if must_march and battle.objectives[given].is_present else endangered
    if change == Change.SPRING and battle.ai.objective != NOBODY:
        platoon.task = battle.ai.objective
    objective = battle.objectives[platoon.task]
    survey_enemies(battle, platoon, INF)
    found, x, y = _best_place(battle, platoon, objective, 1.0)
    if not found and weights.ambush_fallback:
        found, x, y = _best_place(battle, platoon, objective, weights.ambush_fallback)
    if found:
        place_platoon(battle, platoon, x, y)
    if found and (is_due or _is_worth_springing(battle, platoon, objective)):
        return True, x, y
    platoon.task = given
    return False, 0.0, 0.0
