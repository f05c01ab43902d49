"""The few orders that the heuristic weighs for a unit: staying, charging, and moving towards what matters to it."""

from typing import NamedTuple

from sim.combat.range_bands import TICKS
from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.ai.evaluation import danger_cost, is_support, rounds_after, scores_now, worth_left
from sim.games.custom_table.ai.target_choice import best_foe, charge_chance
from sim.games.custom_table.enums import NO_ACTION
from sim.games.custom_table.rules.auras import can_shield
from sim.games.custom_table.rules.charges import charge_path
from sim.games.custom_table.rules.lookup import length_at, may_take, of_action
from sim.games.custom_table.rules.movement import is_dangerous, may_arrive_at, may_move
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import (
    MAX_CANDIDATES,
    Battle,
    Order,
    Unit,
    friends_of,
    gap,
    is_within,
    side_at,
    unit_at,
)
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import heading
from sim.tabletop.geometry import INF, direction, rotated
from sim.tabletop.steering import detour, detours

_AROUND = detours((60, 120, 180))[:-1]
_DETOUR = heading(45)  # round an obstacle
_SIDESTEP = heading(70)  # to see round terrain
_INSIDE = 0.05  # how far within a range or a reach it aims to stop
WORTH_MOVING = 0.5  # no shorter move is tried
_MOST_AREAS = 2  # of cover, that it tries


class Move(NamedTuple):
    """An action, as far as the choice of a place depends on it."""

    action: int
    allowance: tuple[float, float]
    shoots: float  # the share of its weapons
    charges: tuple[float, float]  # the shortest and the longest charge after it
    beaten_within: float  # an earlier action that allows as much goes this far


@inline
def add_candidate(battle: Battle, unit: Unit, move: Move, x: float, y: float, bonus: float) -> Order:
    """When the plan is full, the last is replaced."""
    plan = battle.plan
    place = unsigned(min(plan.length, MAX_CANDIDATES - 1))
    plan.x[place], plan.y[place], plan.bonus[place], plan.shoots[place] = x, y, bonus, move.shoots
    plan.allowed[place] = 0.0
    plan.shortest_charge[place], plan.longest_charge[place] = move.charges
    plan.length, order = min(plan.length + 1, MAX_CANDIDATES), plan.orders[place]
    order.unit, order.action, order.x, order.y, order.target = unit.number, move.action, x, y, NOBODY
    return order


@kernel
def head_for(battle: Battle, unit: Unit, move: Move, x: float, y: float) -> None:
    """The order names the point itself, so that a move that is rolled goes as far as it can."""
    if not is_within(unit, x, y, move.beaten_within - unit.radius):
        add_candidate(battle, unit, move, x, y, 0.0)
        place = unsigned(battle.plan.length - 1)
        battle.plan.allowed[place], battle.plan.slowed[place] = move.allowance


@kernel
def _head_aside(battle: Battle, unit: Unit, move: Move, x: float, y: float, turn: tuple[float, float]) -> None:
    """To the right and to the left of a point."""
    for sign in (1.0, -1.0):
        across, along = rotated(x - unit.x, y - unit.y, sign * turn[0], turn[1])
        head_for(battle, unit, move, unit.x + across, unit.y + along)


@inline
def _head_for_cover(battle: Battle, unit: Unit, move: Move) -> None:
    areas, tried = battle.terrain.cover, 0
    while areas and tried < _MOST_AREAS:
        number, areas = pop_lowest(areas)
        area = area_at(battle, number).at
        reach = move.allowance[0] + min(area.half_width, area.half_depth) - unit.radius
        if is_within(unit, area.x, area.y, reach):
            head_for(battle, unit, move, area.x, area.y)
            tried += 1


@kernel
def place_beside_troops(battle: Battle, unit: Unit, friends: int) -> tuple[float, float]:
    """Behind the friend that it would best support; or where it stands, if it has none."""
    x, y, most = unit.x, unit.y, 0.0
    while friends:
        number, friends = pop_lowest(friends)
        friend = unit_at(battle, number)
        out_of_reach = max(gap(unit, friend) - unit.role.pace, 0.0)
        appeal = worth_left(friend) * (1 + friend.role.assault * unit.role.assault) / (1 + out_of_reach)
        if (can_shield(friend) or not unit.may_be_shielded) and appeal > most:
            x, y, most = friend.x, friend.y + (2 * unit.side - 1) * (friend.radius + unit.radius + _INSIDE), appeal
    return x, y


@inline
def _head_for_objectives(battle: Battle, unit: Unit, move: Move) -> None:
    """In a round that scores, if others stand at one, it also tries each side of the marker."""
    plan, radius = battle.plan, battle.settings.objective_radius
    can_go = move.allowance[0] + radius + rounds_after(battle) * unit.role.pace
    for number in range(battle.settings.objective_count):
        x, y = battle.objectives[unsigned(number)].x, battle.objectives[unsigned(number)].y
        if plan.needs[unsigned(number)] and is_within(unit, x, y, can_go):
            head_for(battle, unit, move, x, y)
            if (plan.occupied & ~unit.objectives) >> number & 1 and scores_now(battle):
                ux, uy, _ = direction(unit.x - x, unit.y - y)
                edge = radius + unit.radius - _INSIDE
                for sign in (1.0, -1.0):
                    across, along = rotated(ux, uy, sign * _SIDESTEP[0], _SIDESTEP[1])
                    head_for(battle, unit, move, x + across * edge, y + along * edge)
            elif battle.terrain.impassable and not unit.ignores_terrain:
                _head_aside(battle, unit, move, x, y, _DETOUR)


@kernel
def add_moves(battle: Battle, unit: Unit, move: Move) -> None:
    """A later action that only goes further is not tried for cover, sidesteps or retreat. Scouts never retreat."""
    plan, screen = battle.plan, side_at(battle, unit.side).screen
    is_main = move.beaten_within <= WORTH_MOVING
    may_retreat = is_main and move.action != NO_ACTION
    _head_for_objectives(battle, unit, move)
    if plan.favourite != NOBODY:
        enemy = plan.prospects[unsigned(plan.favourite)]
        ux, uy, distance = direction(enemy.x - unit.x, enemy.y - unit.y)
        run = distance - enemy.radii - (0.0 if enemy.charge_value > enemy.near_value else enemy.near - _INSIDE)
        if run > 0 or may_retreat:
            head_for(battle, unit, move, unit.x + ux * run, unit.y + uy * run)
        if is_main and move.shoots and enemy.screens:
            _head_aside(battle, unit, move, enemy.x, enemy.y, _SIDESTEP)
        if run > 0 and battle.terrain.impassable and not unit.ignores_terrain:
            _head_aside(battle, unit, move, enemy.x, enemy.y, _DETOUR)
    if may_retreat and plan.nearest != NOBODY:
        enemy = plan.prospects[unsigned(plan.nearest)]
        ux, uy, _ = direction(unit.x - enemy.x, unit.y - enemy.y)
        x, y = unit.x + ux * 2 * move.allowance[0], unit.y + uy * 2 * move.allowance[0]
        head_for(battle, unit, move, x, y)
        if unit.engaged:
            _head_aside(battle, unit, move, x, y, _DETOUR)
    if is_main:
        _head_for_cover(battle, unit, move)
    if is_support(unit):
        x, y = place_beside_troops(battle, unit, friends_of(battle, unit))
        head_for(battle, unit, move, x, y)
    elif screen.worth and screen.gun != unit.number and is_within(unit, screen.x, screen.y, move.allowance[0]):
        head_for(battle, unit, move, screen.x, screen.y)


@inline
def _add_charges(battle: Battle, tables: Tables, unit: Unit, move: Move, distances: int) -> None:
    """For an action that only charges. A charge that would lose is listed if it brings the unit to an objective."""
    plan, settings = battle.plan, battle.settings
    plain = Move(move.action, move.allowance, move.shoots, (0.0, 0.0), move.beaten_within)
    for place in range(plan.enemies):
        prospect = plan.prospects[unsigned(place)]
        enemy = unit_at(battle, prospect.number)
        if gap(unit, enemy) <= move.charges[1] and (prospect.charge_value > 0 or enemy.objectives & ~unit.objectives):
            path = charge_path(battle, unit, enemy)
            chance = charge_chance(tables, unit, distances, path)
            if chance > 0:
                run = chance * max(path.distance - (0.0 if settings.locks else settings.spacing), 0.0)
                risk = danger_cost(battle, tables, unit) * is_dangerous(battle, unit, path.ux, path.uy, path.distance)
                bonus = chance * (prospect.charge_value - risk)
                order = add_candidate(battle, unit, plain, unit.x + path.ux * run, unit.y + path.uy * run, bonus)
                order.target = enemy.number


@inline
def _two_lengths(tables: Tables, unit: Unit, distances: int, first: int) -> tuple[float, float]:
    """From the summary of a move or a charge; zeros if the action has none."""
    if not distances:
        return 0.0, 0.0
    return length_at(tables, unit, distances + first), length_at(tables, unit, distances + first + 1)


@kernel
def add_actions(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Staying put is listed once, and a move only where it goes further than an earlier action that allows as much."""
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
        if allowance[0]:
            add_moves(battle, unit, move)
            earlier = earlier if is_beaten else move
    add_candidate(battle, unit, still, unit.x, unit.y, best_foe(battle, tables, unit)[1] if unit.engaged else 0.0)


@kernel
def add_arrivals(battle: Battle, unit: Unit) -> None:
    """Round the objectives; round the enemies, as near as is allowed; and failing those, along its own edge."""
    plan, settings, terrain = battle.plan, battle.settings, battle.terrain
    move = Move(NO_ACTION, (0.0, 0.0), 1.0, (unit.role.charge_reach / 2, unit.role.charge_reach), INF)
    plan.may_charge = True
    for centre in range(settings.objective_count + plan.enemies):
        if centre < settings.objective_count:
            x, y, distance = battle.objectives[centre].x, battle.objectives[centre].y, settings.objective_radius
        else:
            enemy = plan.prospects[centre - settings.objective_count]
            x, y, distance = enemy.x, enemy.y, enemy.radii + max(settings.reserve_distance, settings.spacing) + _INSIDE
        for attempt in range(len(_AROUND)):
            ux, uy = detour(0.0, 2.0 * unit.side - 1, _AROUND, attempt)
            if may_arrive_at(battle, unit, x + ux * distance, y + uy * distance):
                add_candidate(battle, unit, move, x + ux * distance, y + uy * distance, 0.0)
    forward, x = 1 - 2 * unit.side, unit.radius - terrain.half_width
    while x < terrain.half_width and not plan.length:
        if may_arrive_at(battle, unit, forward * x, forward * (unit.radius - terrain.half_depth)):
            add_candidate(battle, unit, move, forward * x, forward * (unit.radius - terrain.half_depth), 0.0)
        x += unit.radius
