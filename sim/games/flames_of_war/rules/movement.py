"""Moving team by team: terrain, bogging down, keeping away from the enemy, and digging in."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.enums import IN_PLACE, Action, Counter, EventKind
from sim.games.flames_of_war.rules.casualties import count_losses, remove_losses
from sim.games.flames_of_war.rules.events import log_event, log_platoon, tally, tenths
from sim.games.flames_of_war.rules.line_of_sight import is_in_sight
from sim.games.flames_of_war.rules.pinning import pin
from sim.games.flames_of_war.rules.platoon_index import enemies_near, enemy_at
from sim.games.flames_of_war.rules.platoons import (
    is_near_enemy,
    is_on_table,
    is_working,
    place_team,
    team_distance,
    update_platoon,
)
from sim.games.flames_of_war.rules.rolls import passes
from sim.games.flames_of_war.rules.wire_and_mines import ADJACENT, bogs_down, clear, crosses, first_obstacle, may_clear
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, profile_of, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import kernel, unsigned
from sim.simd import LANES, load_vector, reduce_min, select, sqrt
from sim.tabletop.aabb import boxes_within, squared_distance
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, direction, length
from sim.tabletop.terrain import areas_at, ray_interval
from sim.tabletop.terrain_index import areas_along, areas_around

KEEP_AWAY, KEEP_AWAY_AT_THE_DOUBLE = 2.0, 8.0
_BOG_CHECK = 2
_MARGIN = 0.05  # how far a move goes into an edge, or stops short of it
_MAX_LEGS = 8  # the straight stretches of one move


@kernel
def may_double(battle: Battle, platoon: Platoon) -> bool:
    is_free = not (platoon.is_pinned or battle.is_dark)
    return is_free and not is_near_enemy(battle, platoon, KEEP_AWAY_AT_THE_DOUBLE - 2 * EPSILON)


@kernel
def begin_move(battle: Battle, platoon: Platoon, reach: float, keep_away: float) -> None:
    """Gather what a move of up to `reach` could meet, so that each team need not look at the whole table."""
    move, box, settings = battle.move, platoon.box, battle.settings
    move.areas = areas_around(battle.terrain.index, box, reach + _MARGIN) & settings.rough
    move.obstacles, move.keep_away = 0, keep_away
    move.stopped, move.bogged, move.mine_hits, move.has_tested_for_mines = 0, 0, 0, False
    for index in range(settings.obstacle_count):
        move.obstacles |= int(boxes_within(box, battle.obstacles[index].at, reach)) << index
    enemies, limit, count = enemies_near(battle, platoon, reach + keep_away), reach + keep_away + _MARGIN, 0
    while enemies:
        place, enemies = pop_lowest(enemies)
        other = enemy_at(battle, platoon, place)
        for index in team_range(other):
            enemy = team_at(battle, index)
            move.enemy_x[unsigned(count)], move.enemy_y[unsigned(count)] = enemy.x, enemy.y
            count += squared_distance(box, enemy.x, enemy.y) <= limit * limit
    move.enemy_count = count


@kernel
def end_move(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """Count those that were stopped, and resolve any hits from mines. Call `update_platoon` first."""
    move = battle.move
    tally(battle, tables, Counter.TEAMS_STOPPED_BY_OBSTACLES, platoon.side, move.stopped)
    if move.mine_hits:
        tally(battle, tables, Counter.MINE_HITS, platoon.side, move.mine_hits)
        log_platoon(battle, tables, EventKind.MINES, platoon, move.mine_hits, count_losses(battle, platoon.side))
        remove_losses(battle, tables, platoon.side)
        pin(battle, tables, platoon)


@kernel
def distance_to_enemy(battle: Battle, x: float, y: float, ux: float, uy: float) -> float:
    """How far a team can go before it is too near an enemy. One that is already too near can only move away."""
    move, run = battle.move, INF
    for first in range(0, move.enemy_count, LANES):
        to_x, to_y = load_vector(move.enemy_x, first) - x, load_vector(move.enemy_y, first) - y
        along, aside = to_x * ux + to_y * uy, to_x * uy - to_y * ux
        met = (along > EPSILON) & (abs(aside) < move.keep_away) & (1 << min(move.enemy_count - first, LANES)) - 1
        if met:
            short = sqrt(abs(move.keep_away * move.keep_away - aside * aside))
            run = min(run, max(reduce_min(select(met, along - short, INF)), 0.0))
    return run


@kernel
def distance_to_terrain(battle: Battle, among: int, x: float, y: float, ux: float, uy: float, limit: float) -> float:
    """How far a team can go before it is in one of the areas: 0 if it starts in one. It looks as far as `limit`."""
    run, among = INF, among and among & areas_along(battle.terrain.index, x, y, x + ux * limit, y + uy * limit)
    while among:
        index, among = pop_lowest(among)
        enter, leave = ray_interval(battle.terrain.areas[unsigned(index)], x, y, ux, uy)
        if leave > max(enter, 0.0) + EPSILON:
            run = min(run, max(enter, 0.0))
    return run


@kernel
def allowance_of(battle: Battle, team: Team, x: float, y: float, at_the_double: bool) -> float:
    """How far a team may go towards a point. It may use its better speed as far as the edge of what would slow it."""
    profile, move = profile_of(battle, team), battle.move
    allowance = profile.move
    if at_the_double or (move.areas and profile.rough_move < profile.move):
        ux, uy, _ = direction(x - team.x, y - team.y)
        most = (profile.double_move if at_the_double else profile.move) + _MARGIN
        open_run = distance_to_terrain(battle, move.areas, team.x, team.y, ux, uy, most) - _MARGIN
        allowance = max(profile.rough_move, min(profile.move, open_run))
        if at_the_double:
            to_obstacle = first_obstacle(battle, move.obstacles, team.x, team.y, ux, uy, profile.double_move)[1]
            allowance = max(allowance, min(profile.double_move, open_run, to_obstacle - _MARGIN))
    return min(allowance, battle.settings.night_move) if battle.is_dark else allowance


@kernel
def move_team(
    battle: Battle, tables: Tables, platoon: Platoon, team: Team, x: float, y: float, allowance: float
) -> None:
    """Move a team straight towards a point, but by way of a gap if there is one in reach. It takes one bog check."""
    move, settings = battle.move, battle.settings
    bog_areas = 0 if profile_of(battle, team).is_on_foot else move.areas & settings.difficult
    for _ in range(_MAX_LEGS):
        ux, uy, wanted = direction(x - team.x, y - team.y)
        run = min(wanted, allowance, distance_to_enemy(battle, team.x, team.y, ux, uy))
        if run < _MARGIN:
            return
        piece, entry = first_obstacle(battle, move.obstacles, team.x, team.y, ux, uy, run)
        to_bog = distance_to_terrain(battle, bog_areas, team.x, team.y, ux, uy, run) if bog_areas else INF
        if to_bog < min(run, entry):
            run = min(run, entry, to_bog + _MARGIN)
            bog_areas &= settings.very_difficult  # worse ground further on takes a check of its own
            is_worst = areas_at(battle.terrain, bog_areas, team.x + ux * run, team.y + uy * run) != 0
            bog_areas = 0 if is_worst else bog_areas
            if bogs_down(battle, tables, platoon, team, platoon.skill if is_worst else _BOG_CHECK):
                allowance = run
        elif piece != NOBODY:
            obstacle = battle.obstacles[piece]
            if obstacle.has_gap and length(obstacle.gap_x - team.x, obstacle.at.y - team.y) <= allowance:
                ux, uy, run = direction(obstacle.gap_x - team.x, obstacle.at.y - team.y)
                run = min(run, distance_to_enemy(battle, team.x, team.y, ux, uy))
            elif crosses(battle, tables, platoon, team, obstacle, team.x + ux * entry):
                run = min(run, entry + _MARGIN)
            else:
                move.stopped += 1
                allowance = run = max(entry - _MARGIN, 0.0)
        place_team(battle, team, team.x + ux * run, team.y + uy * run)
        team.has_moved, team.is_dug_in, allowance = True, False, allowance - run
        if min(allowance, 2 * (abs(x - team.x) + abs(y - team.y))) < _MARGIN:  # no move is left, or it has arrived
            return


@kernel
def _nears_visible_enemy(battle: Battle, platoon: Platoon, team: Team, x: float, y: float) -> bool:
    """Whether the first step towards a point does. If it does not, no later step can."""
    for number in platoon_range(battle, 1 - platoon.side):
        other = platoon_at(battle, number)
        for index in range(other.first, other.end if is_on_table(other) else other.first):
            seen = team_at(battle, index)
            closes = (seen.x - team.x) * (x - team.x) + (seen.y - team.y) * (y - team.y) > EPSILON * team_distance(
                team, seen
            )
            if closes and is_in_sight(battle, team.x, team.y, seen.x, seen.y):
                return True
    return False


@kernel
def _face(team: Team, x: float, y: float) -> None:
    dx, dy, distance = direction(x - team.x, y - team.y)
    if distance > EPSILON:
        team.dx, team.dy, team.turret_x, team.turret_y = dx, dy, dx, dy


@kernel
def move_platoon(battle: Battle, tables: Tables, platoon: Platoon, limit: float, at_the_double: bool) -> None:
    """Move up to `limit` towards the order's point. The formation is round its centre, so stragglers catch up."""
    order, slot_x, slot_y, reach = platoon.order, 0.0, 0.0, 0.0
    for index in team_range(platoon):
        team = team_at(battle, index)
        if is_working(team):
            profile = profile_of(battle, team)
            slot_x, slot_y = slot_x + team.slot_x / platoon.working, slot_y + team.slot_y / platoon.working
            reach = max(reach, min(max(profile.double_move * at_the_double, profile.move), limit))
    begin_move(battle, platoon, reach, KEEP_AWAY_AT_THE_DOUBLE if at_the_double else KEEP_AWAY)
    ux, uy, distance = direction(order.x - platoon.x, order.y - platoon.y)
    step = min(distance, reach if at_the_double else min(reach, platoon.min_move))
    from_x, from_y, move = platoon.x, platoon.y, battle.move
    for index in team_range(platoon):
        team = team_at(battle, index)
        x = from_x + ux * step + (team.slot_x - slot_x) * order.spread
        y = from_y + uy * step + (team.slot_y - slot_y) * order.spread
        if not is_working(team) or (platoon.is_pinned and _nears_visible_enemy(battle, platoon, team, x, y)):
            continue
        if order.clears and move.obstacles:
            piece = first_obstacle(battle, move.obstacles, team.x, team.y, ux, uy, ADJACENT)[0]
            if piece != NOBODY and may_clear(battle, platoon, team, battle.obstacles[piece]):
                clear(battle, tables, platoon, team, battle.obstacles[piece])
                continue
        move_team(battle, tables, platoon, team, x, y, min(allowance_of(battle, team, x, y, at_the_double), limit))
        if team.has_moved and is_working(team):
            _face(team, order.face_x, order.face_y)
    update_platoon(battle, platoon)
    if len(tables.log):
        has_moved = length(platoon.x - from_x, platoon.y - from_y) >= _MARGIN
        at_x, at_y, held_up = tenths(platoon.x), tenths(platoon.y), move.stopped + (move.bogged << 8)
        if has_moved or held_up:
            how = int(at_the_double) + IN_PLACE * (not has_moved)
            log_event(battle, tables, EventKind.MOVE, platoon, platoon, (at_x, at_y, how, held_up))
    end_move(battle, tables, platoon)


@kernel
def dig_in(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """Those already in foxholes stay as they are."""
    is_done, platoon.has_dug, platoon.is_evaluated = passes(battle, platoon, platoon.skill), True, False
    for index in team_range(platoon):
        team = team_at(battle, index)
        if not team.is_dug_in:
            team.has_moved, team.is_dug_in = True, is_done
    log_platoon(battle, tables, EventKind.DIG_IN, platoon, int(is_done), 0)


@kernel
def carry_out_order(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """A platoon's part in the Movement step. One that may not go at the double makes an ordinary move."""
    order = platoon.order
    if order.action == Action.DIG_IN and not platoon.is_armoured:
        dig_in(battle, tables, platoon)
    elif order.action == Action.TURN:
        for index in team_range(platoon):
            if is_working(team_at(battle, index)):
                team_at(battle, index).has_moved = True
                _face(team_at(battle, index), order.face_x, order.face_y)
        log_platoon(battle, tables, EventKind.PIVOT, platoon, tenths(order.face_x), tenths(order.face_y))
    elif order.action == Action.MOVE or order.action == Action.DOUBLE:
        platoon.has_doubled = order.action == Action.DOUBLE and may_double(battle, platoon)
        move_platoon(battle, tables, platoon, INF, platoon.has_doubled)
