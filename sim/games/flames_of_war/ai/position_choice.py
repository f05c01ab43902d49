"""Where a platoon ends its move: where the heuristic planned, or where it would trade fire on better terms.

Every value is in points. A place is worth the best volley from it, less the losses to be expected there, and less a
cost for each turn of marching that would still lie ahead.
"""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import (
    is_at_stake,
    is_fair_fight,
    is_only_guard,
    spare_turns,
    turns_to_reach,
)
from sim.games.flames_of_war.ai.fire_trades import survey_enemies, trade_at
from sim.games.flames_of_war.ai.steering import is_clear
from sim.games.flames_of_war.enums import Action, Duty
from sim.games.flames_of_war.player_state import Moves
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE
from sim.games.flames_of_war.rules.movement import KEEP_AWAY_AT_THE_DOUBLE
from sim.games.flames_of_war.rules.victory import can_take
from sim.games.flames_of_war.state import Battle, platoon_at, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel, unsigned
from sim.simd import LANES, Vector, broadcast, load_vector, maximum, reduce_max, select, sqrt
from sim.tabletop.geometry import INF, direction
from sim.tabletop.rays import Rays, areas_near_rays, lesser, runs_to_area
from sim.tabletop.steering import detour, detours
from sim.tabletop.terrain_index import areas_around, areas_in_bounds

# The directions that are tried, in degrees to either side of the way to the objective.
_TURNS = detours([35, 80, 150])


@kernel
def _marching_cost(battle: Battle, platoon: Platoon) -> float:
    """Of each inch that is left to go. It rises as time runs out for taking the objective, or the enemy nears it."""
    weights, objective = battle.weights[platoon.side], battle.objectives[platoon.task]
    cost = weights.position_tank_pull if platoon.is_armoured else weights.position_gun_pull
    cost = weights.position_infantry_pull if platoon.duty == Duty.INFANTRY else cost
    if can_take(objective, platoon.side):
        cost *= 1 + weights.position_hurry / (1 + max(spare_turns(battle, platoon, objective), 0.0))
        early = max(battle.settings.win_from - battle.core.turn - turns_to_reach(platoon, objective), 0.0)
        cost *= 1 + weights.position_race * is_fair_fight(battle) / (1 + early)
    else:
        share = objective.pressure[1 - platoon.side] / (
            objective.pressure[0] + objective.pressure[1] + weights.danger_base
        )
        cost *= weights.position_guard_pull + weights.position_guard_hurry * share
    return cost * platoon.strength / platoon.min_move


@kernel
def _seize_value(battle: Battle, platoon: Platoon) -> float:
    """Of ending on its objective. It is nothing if a friend is there."""
    weights, objective, enemy = battle.weights[platoon.side], battle.objectives[platoon.task], 1 - platoon.side
    may_win, must_take = battle.core.turn + 1 >= battle.settings.win_from, can_take(objective, platoon.side)
    prize = weights.position_seize * (may_win and must_take and not objective.is_occupied[enemy])
    contest = weights.position_contest * (may_win and can_take(objective, enemy)) / (1 + objective.nearest[enemy] ** 2)
    return is_only_guard(battle, platoon, objective) * (weights.position_hold + prize + contest)


@kernel
def _begin_plan(battle: Battle, platoon: Platoon, gap: float) -> None:
    weights, plan, objective = battle.weights[platoon.side], battle.ai.plan, battle.objectives[platoon.task]
    plan.is_on_objective = gap <= HOLDING_DISTANCE
    plan.must_stay_on = plan.is_on_objective and is_at_stake(battle, platoon.side, objective)
    plan.marching_cost = _marching_cost(battle, platoon)
    guard_stand_off = weights.position_guard_stand_off + weights.position_guard_moves * platoon.min_move
    plan.stand_off = weights.position_stand_off if can_take(objective, platoon.side) else guard_stand_off
    plan.stand_off += weights.position_gun_stand_off * platoon.reach * (platoon.duty == Duty.SUPPORT)


@kernel
def _add_move(moves: Moves, ux: float, uy: float, run: float, bonus: float) -> None:
    at, moves.length = unsigned(moves.length), moves.length + 1
    moves.ux[at], moves.uy[at], moves.run[at], moves.bonus[at] = ux, uy, run, bonus


@inline
def _list_moves(battle: Battle, platoon: Platoon, move: float, double: float) -> None:
    """Its order, staying, and a move towards each area of concealing terrain in reach and in each of some directions.

    `double` is how far it may go at the double, or 0.
    """
    weights, moves, order = battle.weights[platoon.side], battle.ai.plan.moves, platoon.order
    bonus, is_staying = weights.position_plan * platoon.strength, order.action == Action.STAY
    moves.length, moves.double = 0, NOBODY
    if not is_staying:
        ux, uy, distance = direction(order.x - platoon.x, order.y - platoon.y)
        _add_move(moves, ux, uy, min(move, distance), bonus)
        if double:
            moves.double = moves.length
            _add_move(moves, ux, uy, min(double, distance), bonus)
    foxholes = weights.position_foxholes * platoon.strength * team_at(battle, platoon.typical).is_dug_in
    moves.stay = moves.length
    _add_move(moves, 0.0, 0.0, 0.0, bonus * is_staying + foxholes)
    hides = areas_around(battle.terrain.index, platoon.box, move) & battle.settings.concealing
    while hides:
        index, hides = pop_lowest(hides)
        area = battle.terrain.areas[unsigned(index)].at
        ux, uy, distance = direction(area.x - platoon.x, area.y - platoon.y)
        _add_move(moves, ux, uy, min(move, distance), 0.0)
    at = battle.objectives[platoon.task].at
    ahead_x, ahead_y, distance = direction(at.x - platoon.x, at.y - platoon.y)
    is_going_straight = not is_staying and order.x == at.x and order.y == at.y
    for turn in range(int(is_going_straight), len(_TURNS)):
        ux, uy = detour(ahead_x, ahead_y, _TURNS, turn)
        _add_move(moves, ux, uy, move if turn else min(move, distance), 0.0)


@inline
def _runs_in_terrain(battle: Battle, platoon: Platoon, paths: Rays, lanes: int) -> tuple[Vector, int]:
    """Rough going shortens a move. Gives the runs, and the mask of those that may bog the platoon down.

    A move towards the point where the platoon already stands has no direction, and meets only the areas there.
    """
    profile, settings, terrain = battle.profiles[platoon.main_profile], battle.settings, battle.terrain
    lanes &= paths.length > profile.rough_move * profile.is_on_foot
    areas = settings.rough & areas_around(terrain.index, platoon.box, reduce_max(select(lanes, paths.length, 0.0)))
    areas = areas_near_rays(terrain, areas * (lanes != 0), paths, lanes)
    elsewhere = ~areas_in_bounds(terrain.index, paths.x, paths.x, paths.y, paths.y)
    aimless = paths.ux * paths.ux + paths.uy * paths.uy < 0.5
    to_rough = to_difficult = broadcast(INF)
    while areas:
        index, areas = pop_lowest(areas)
        to_area = runs_to_area(terrain.areas[unsigned(index)], paths)
        to_area = select(~(aimless * (elsewhere >> index & 1)), to_area, INF)
        to_rough = lesser(to_rough, to_area)
        if settings.difficult >> index & 1:
            to_difficult = lesser(to_difficult, to_area)
    runs = lesser(paths.length, maximum(to_rough, profile.rough_move))
    return runs, (to_difficult < runs) * (not profile.is_on_foot)


@inline
def _weigh_marches(battle: Battle, platoon: Platoon, first: int) -> tuple[Vector, Vector, Vector, int]:
    """For eight moves from `first` on: where they end, their values apart from fire, and the mask of those allowed."""
    weights, plan, at = battle.weights[platoon.side], battle.ai.plan, battle.objectives[platoon.task].at
    moves, allowed = plan.moves, (1 << min(plan.moves.length - first, LANES)) - 1
    ux, uy = load_vector(moves.ux, first), load_vector(moves.uy, first)
    paths = Rays(platoon.x, platoon.y, ux, uy, load_vector(moves.run, first))
    runs, bogging = _runs_in_terrain(battle, platoon, paths, allowed)
    x, y = platoon.x + ux * runs, platoon.y + uy * runs
    across, along = maximum(abs(x - at.x) - at.half_width, 0.0), maximum(abs(y - at.y) - at.half_depth, 0.0)
    gaps = maximum(sqrt(across * across + along * along) - platoon.box.half_depth, 0.0)
    staying = 1 << moves.stay >> first
    on_it = (gaps <= HOLDING_DISTANCE - weights.position_margin) & ~staying | staying * plan.is_on_objective
    allowed &= (abs(x) <= battle.terrain.half_width) & (abs(y) <= battle.terrain.half_depth)
    marching = plan.marching_cost * maximum(gaps - plan.stand_off, 0.0)
    seizing = _seize_value(battle, platoon) if on_it & allowed else 0.0
    values = load_vector(moves.bonus, first) + (select(on_it, broadcast(seizing), 0.0) - marching)
    values = values - select(bogging, broadcast(weights.position_bog * platoon.strength), 0.0)
    return x, y, values, allowed & on_it if plan.must_stay_on else allowed


@inline
def _action_of(moves: Moves, number: int) -> Action:
    return Action.STAY if number == moves.stay else Action.DOUBLE if number == moves.double else Action.MOVE


@kernel
def _best_move(battle: Battle, platoon: Platoon) -> tuple[int, int]:
    """The best of the listed moves, and the enemy that would hurt it most there. If none is allowed, it is the first.

    Fire is weighed only where the best of volleys could make up for the march. Obstacles bar all but its own order.
    """
    weights, moves, obstacles = battle.weights[platoon.side], battle.ai.plan.moves, 0
    for index in range(battle.settings.obstacle_count):
        obstacles |= int(not battle.obstacles[index].has_gap) << index
    choice, best, threat = 0, -INF, NOBODY
    for first in range(0, moves.length, LANES):
        x, y, values, left = _weigh_marches(battle, platoon, first)
        best_shots = select(1 << moves.stay >> first, broadcast(INF), weights.position_shot * battle.ai.plan.best_shot)
        bounds = values + best_shots
        while left & (bounds > best):
            lane, left = pop_lowest(left & (bounds > best))
            move = first + lane
            ux, uy, action = moves.ux[move], moves.uy[move], _action_of(moves, move)
            if obstacles and move > moves.stay and not is_clear(battle, platoon, 0, obstacles, ux, uy, moves.run[move]):
                continue
            shot, loss, worst = trade_at(battle, platoon, x[lane], y[lane], action, bounds[lane] - best)
            value = values[lane] + (weights.position_shot * shot - loss)
            if value > best:
                choice, best, threat = move, value, worst
    return choice, threat


@kernel
def improve_position(battle: Battle, platoon: Platoon, gap: float, enemy_gap: float) -> None:
    """Compare its order with staying and with other moves, and keep the best. It then faces the worst threat.

    `gap` is its distance from its objective.
    """
    moves, order = battle.ai.plan.moves, platoon.order
    move = min(platoon.min_move, battle.settings.night_move) if battle.is_dark else platoon.min_move
    double = min(battle.profiles[platoon.main_profile].double_move, enemy_gap - KEEP_AWAY_AT_THE_DOUBLE)
    may_double = order.action == Action.DOUBLE and double > move and not battle.is_dark
    survey_enemies(battle, platoon, double if may_double else move)
    if not battle.ai.plan.threats | battle.ai.plan.targets:
        return
    _begin_plan(battle, platoon, gap)
    _list_moves(battle, platoon, move, double * may_double)
    choice, threat = _best_move(battle, platoon)
    order.action = _action_of(moves, choice)
    if choice > moves.stay:
        run = moves.run[choice]
        order.x, order.y = platoon.x + moves.ux[choice] * run, platoon.y + moves.uy[choice] * run
    if threat != NOBODY:
        order.face_x, order.face_y = platoon_at(battle, threat).x, platoon_at(battle, threat).y
