"""The few orders that the heuristic weighs for a unit: staying, charging, and moving towards what matters to it."""

import numpy as np

from sim.combat.range_bands import TICKS
from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.ai.candidate_list import INSIDE, WORTH_MOVING, Move, add_place, add_point, give_move
from sim.games.custom_table.ai.destinations import add_moves
from sim.games.custom_table.ai.evaluation import danger_cost, scores_now
from sim.games.custom_table.ai.roster import best_of, entry_of
from sim.games.custom_table.ai.target_choice import charge_chance
from sim.games.custom_table.enums import NO_ACTION
from sim.games.custom_table.rules.charges import charge_path
from sim.games.custom_table.rules.lookup import length_at, may_take, of_action
from sim.games.custom_table.rules.movement import is_dangerous, may_arrive_at, may_move
from sim.games.custom_table.rules.proximity import near_point
from sim.games.custom_table.state import Battle, Unit, enemies_of, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF
from sim.tabletop.steering import detour, detours

_AROUND = detours((60, 120, 180))[:-1]
_CHARGES = 2  # it lists so many of the best, and besides those any that bring it to an objective that scores


@inline
def _add_charges(battle: Battle, tables: Tables, unit: Unit, move: Move, distances: int) -> None:
    """For an action that only charges."""
    plan, settings, enemies = battle.plan, battle.settings, side_at(battle, 1 - unit.side)
    plain, listed = Move(move.action, move.allowance, move.shoots, (0.0, 0.0), move.beaten_within), 0
    in_reach = near_point(battle.discs, enemies.standing, unit.x, unit.y, unit.radius + move.charges[1])
    while in_reach:
        number, value = best_of(enemies, plan.prospects.charge_value, in_reach)
        enemy, in_reach = unit_at(battle, number), in_reach & ~(1 << number)
        if (value > 0 and listed < _CHARGES) or (scores_now(battle) and enemy.objectives & ~unit.objectives):
            path = charge_path(battle, unit, enemy)
            chance = charge_chance(tables, unit, distances, path)
            if chance > 0:
                run = chance * max(path.distance - (0.0 if settings.locks else settings.spacing), 0.0)
                danger = danger_cost(battle, tables, unit) * is_dangerous(battle, unit, path.ux, path.uy, path.distance)
                place, listed = add_place(battle, plain, unit.x + path.ux * run, unit.y + path.uy * run), listed + 1
                plan.target[place], plan.bonus[place] = number, chance * (value - danger)
                plan.risk[place] = chance * entry_of(plan.prospects.charge_risk, number)


@inline
def _two_lengths(tables: Tables, unit: Unit, distances: int, first: int) -> tuple[float, float]:
    """From the summary of a move or a charge; zeros if the action has none."""
    if not distances:
        return 0.0, 0.0
    return length_at(tables, unit, distances + first), length_at(tables, unit, distances + first + 1)


@kernel
def add_actions(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Staying put is listed once, and a move only where it goes further than an earlier action that allows as much.

    A short move that allows no attack is left out.
    """
    plan, idle = battle.plan, Move(NO_ACTION, (0.0, 0.0), 0.0, (0.0, 0.0), INF)
    still, earlier = idle, idle
    for action in range(battle.settings.actions):
        if not may_take(tables, unit, action):
            continue
        moves, charges = of_action(tables, unit, action, at.MOVE_AT), of_action(tables, unit, action, at.CHARGE_AT)
        shoots = of_action(tables, unit, action, at.WEAPON_SHARE) / TICKS
        bounds = _two_lengths(tables, unit, charges, at.SHORTEST)
        allowance = _two_lengths(tables, unit, moves * may_move(battle, unit), at.MEAN_OPEN)
        is_beaten = earlier.action != NO_ACTION and earlier.shoots >= shoots and earlier.charges[1] >= bounds[1]
        move = Move(action, allowance, shoots, bounds, earlier.allowance[1] * is_beaten + WORTH_MOVING)
        if charges and not (moves or shoots):
            _add_charges(battle, tables, unit, move, charges)
            continue
        plan.may_charge |= charges != 0
        if not unit.engaged and (still.action == NO_ACTION or (shoots, bounds[1]) > (still.shoots, still.charges[1])):
            still = move
        is_needless = not (shoots or charges or unit.engaged) and allowance[0] < unit.role.pace - WORTH_MOVING
        if allowance[0] and not is_needless:
            add_moves(battle, unit, move)
            earlier = earlier if is_beaten else move
    place = add_place(battle, still, unit.x, unit.y)
    if unit.engaged:
        plan.bonus[place] = best_of(side_at(battle, 1 - unit.side), plan.prospects.charge_value, unit.engaged)[1]


@inline
def _add_arrival(battle: Battle, unit: Unit, x: float, y: float) -> None:
    """It tests the point as the plan will hold it, in single precision."""
    x, y = np.float64(np.float32(x)), np.float64(np.float32(y))
    add_point(battle, x, y, may_arrive_at(battle, unit, x, y))


@kernel
def _add_arrivals_round(battle: Battle, unit: Unit, x: float, y: float, distance: float) -> None:
    for attempt in range(len(_AROUND)):
        ux, uy = detour(0.0, 2.0 * unit.side - 1, _AROUND, attempt)
        _add_arrival(battle, unit, x + ux * distance, y + uy * distance)


@kernel
def add_arrivals(battle: Battle, unit: Unit) -> None:
    """Round the objectives; round the enemies, as near as is allowed; and failing those, along its own edge."""
    plan, settings, terrain, enemies = battle.plan, battle.settings, battle.terrain, enemies_of(battle, unit)
    for number in range(settings.objective_count):
        objective = battle.objectives[number]
        _add_arrivals_round(battle, unit, objective.x, objective.y, settings.objective_radius)
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy, apart = unit_at(battle, number), max(settings.reserve_distance, settings.spacing) + INSIDE
        _add_arrivals_round(battle, unit, enemy.x, enemy.y, unit.radius + enemy.radius + apart)
    forward, x = 1 - 2 * unit.side, unit.radius + INSIDE - terrain.half_width
    while x < terrain.half_width and not plan.length:
        _add_arrival(battle, unit, forward * x, forward * (unit.radius + INSIDE - terrain.half_depth))
        x += unit.radius
    plan.may_charge, reach = True, unit.role.charge_reach
    give_move(battle, Move(NO_ACTION, (0.0, 0.0), 1.0, (reach / 2, reach), INF), 0)
