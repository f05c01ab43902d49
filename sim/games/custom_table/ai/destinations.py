"""The points that a unit considers moving towards: objectives, enemies, cover and friends."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.custom_table.ai.candidate_list import INSIDE, WORTH_MOVING, Move, add_point, give_move
from sim.games.custom_table.ai.evaluation import is_support, rounds_after, worth_left
from sim.games.custom_table.ai.roster import entry_of
from sim.games.custom_table.rules.auras import can_shield
from sim.games.custom_table.rules.proximity import near_point
from sim.games.custom_table.rules.terrain import area_at, can_see
from sim.games.custom_table.state import Battle, Unit, friends_of, gap, is_within, side_at, unit_at
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import heading
from sim.tabletop.geometry import INF, direction, rotated

_DETOUR = heading(45)  # round an obstacle
_SIDESTEP = heading(70)  # to see round terrain


@inline
def head_for(battle: Battle, unit: Unit, move: Move, x: float, y: float, is_wanted: bool) -> None:
    """The order names the point itself, so that a move that is rolled goes as far as it can."""
    add_point(battle, x, y, is_wanted & (not is_within(unit, x, y, move.beaten_within - unit.radius)))


@inline
def _head_aside(
    battle: Battle, unit: Unit, move: Move, x: float, y: float, turn: tuple[float, float], is_wanted: bool
) -> None:
    """To the right and to the left of a point."""
    for sign in (1.0, -1.0):
        across, along = rotated(x - unit.x, y - unit.y, sign * turn[0], turn[1])
        head_for(battle, unit, move, unit.x + across, unit.y + along, is_wanted)


@inline
def _head_for_cover(battle: Battle, unit: Unit, move: Move) -> None:
    """The centres of the two nearest areas that it can get into."""
    areas = near_point(battle.area_discs, battle.terrain.cover, unit.x, unit.y, move.allowance[0])
    nearest, second, least, next_least = 0, 0, INF, INF
    while areas:
        number, areas = pop_lowest(areas)
        area = area_at(battle, number).at
        across, along = area.x - unit.x, area.y - unit.y
        reach = move.allowance[0] + min(area.half_width, area.half_depth)
        square = across * across + along * along
        square = square if square < reach * reach else INF
        second = nearest if square < least else number if square < next_least else second
        nearest = number if square < least else nearest
        least, next_least = min(least, square), min(next_least, max(least, square))
    head_for(battle, unit, move, area_at(battle, nearest).at.x, area_at(battle, nearest).at.y, least < INF)
    head_for(battle, unit, move, area_at(battle, second).at.x, area_at(battle, second).at.y, next_least < INF)


@kernel
def best_escort(battle: Battle, unit: Unit, friends: int) -> Unit:
    """The friend that it would best support; or itself, if none will do."""
    best, most = unit.number, 0.0
    while friends:
        number, friends = pop_lowest(friends)
        friend = unit_at(battle, number)
        out_of_reach = max(gap(unit, friend) - (unit.role.advance or unit.role.pace), 0.0)
        appeal = worth_left(friend) * (1 + friend.role.assault * unit.role.assault) / (1 + out_of_reach)
        appeal *= can_shield(friend) | (unit.may_be_shielded == 0)
        best, most = number if appeal > most else best, max(appeal, most)
    return unit_at(battle, best)


@inline
def beside(unit: Unit, friend: Unit, ux: float, uy: float) -> tuple[float, float]:
    """The place next to a friend, in that direction from it."""
    apart = friend.radius + unit.radius + INSIDE
    return friend.x + ux * apart, friend.y + uy * apart


@inline
def _head_for_objectives(battle: Battle, unit: Unit, move: Move) -> None:
    """In a round that scores, if others stand at one, it also tries each side of the marker."""
    plan, radius = battle.plan, battle.settings.objective_radius
    can_go = move.allowance[0] + radius + rounds_after(battle) * unit.role.pace
    for number in range(battle.settings.objective_count):
        x, y = battle.objectives[unsigned(number)].x, battle.objectives[unsigned(number)].y
        now, later = plan.needs_now[unsigned(number)], plan.needs_later[unsigned(number)]
        is_wanted = (now + later > 0) & is_within(unit, x, y, can_go)
        head_for(battle, unit, move, x, y, is_wanted)
        if (now > 0) & is_within(unit, x, y, move.allowance[0] + radius) & (unit.objectives >> number & 1 == 0):
            is_occupied = near_point(battle.discs, plan.near_units, x, y, radius + unit.radius) != 0
            ux, uy, _ = direction(unit.x - x, unit.y - y)
            edge = radius + unit.radius - INSIDE
            for sign in (1.0, -1.0):
                across, along = rotated(ux, uy, sign * _SIDESTEP[0], _SIDESTEP[1])
                head_for(battle, unit, move, x + across * edge, y + along * edge, is_occupied)
        if battle.terrain.impassable and not unit.ignores_terrain:
            _head_aside(battle, unit, move, x, y, _DETOUR, is_wanted)


@inline
def _head_for_favourite(battle: Battle, unit: Unit, move: Move, is_main: bool) -> None:
    """To contact or to its best range; and if it has no view for a shot, to each side."""
    prospects, number = battle.plan.prospects, battle.plan.favourite
    enemy, charge_value = unit_at(battle, number), entry_of(prospects.charge_value, number)
    charges = unit.role.charge_reach > 0 and charge_value > entry_of(prospects.near_value, number)
    ux, uy, distance = direction(enemy.x - unit.x, enemy.y - unit.y)
    run = distance - unit.radius - enemy.radius - (0.0 if charges else entry_of(prospects.near, number) - INSIDE)
    head_for(battle, unit, move, unit.x + ux * run, unit.y + uy * run, (run > 0) | is_main)
    is_blind = is_main and move.shoots > 0 and not can_see(battle, unit, enemy)
    _head_aside(battle, unit, move, enemy.x, enemy.y, _SIDESTEP, is_blind)
    if battle.terrain.impassable and not unit.ignores_terrain:
        _head_aside(battle, unit, move, enemy.x, enemy.y, _DETOUR, run > 0)


@inline
def _keep_away(battle: Battle, unit: Unit, move: Move) -> None:
    """To just beyond the reach of the enemy that it fears; or out of a melee, as far as it can."""
    prospects, number = battle.plan.prospects, battle.plan.feared
    enemy = unit_at(battle, number)
    charges = entry_of(prospects.charge_threat, number) > entry_of(prospects.near_threat, number)
    ux, uy, distance = direction(unit.x - enemy.x, unit.y - enemy.y)
    reach = enemy.role.charge_reach if charges else entry_of(prospects.threat_near, number)
    run = 2 * move.allowance[0] if unit.engaged else reach + INSIDE + unit.radius + enemy.radius - distance
    head_for(battle, unit, move, unit.x + ux * run, unit.y + uy * run, True)
    if unit.engaged:
        _head_aside(battle, unit, move, unit.x + ux * run, unit.y + uy * run, _DETOUR, True)


@kernel
def add_moves(battle: Battle, unit: Unit, move: Move) -> None:
    """A later action that only goes further is not tried for cover, sidesteps or keeping away."""
    plan, screen, start = battle.plan, side_at(battle, unit.side).screen, battle.plan.length
    is_main = move.beaten_within <= WORTH_MOVING
    _head_for_objectives(battle, unit, move)
    if plan.favourite != NOBODY:
        _head_for_favourite(battle, unit, move, is_main)
    if is_main:
        _head_for_cover(battle, unit, move)
        if plan.feared != NOBODY:
            _keep_away(battle, unit, move)
    if is_support(unit):
        friend = best_escort(battle, unit, friends_of(battle, unit))
        ux, uy, _ = direction(unit.x - friend.x, unit.y - friend.y)
        x, y = beside(unit, friend, ux, uy)
        head_for(battle, unit, move, x, y, True)
    else:
        can_screen = (
            (screen.worth > 0) & (screen.gun != unit.number) & is_within(unit, screen.x, screen.y, move.allowance[0])
        )
        head_for(battle, unit, move, screen.x, screen.y, can_screen)
    give_move(battle, move, start)
