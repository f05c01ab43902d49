"""Assaults: the charge, defensive fire, rounds of close combat, and breaking off."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.ai import reactions
from sim.games.flames_of_war.enums import Counter, Effect, EventKind, Kind, Role
from sim.games.flames_of_war.rules.casualties import apply_effect, count_losses, destroy, remove_losses
from sim.games.flames_of_war.rules.distances import CHARGE, DEFENCE_DISTANCE
from sim.games.flames_of_war.rules.events import log_event, log_platoon, tally
from sim.games.flames_of_war.rules.line_of_sight import find_valid_targets
from sim.games.flames_of_war.rules.movement import (
    KEEP_AWAY,
    allowance_of,
    begin_move,
    distance_to_enemy,
    end_move,
    move_platoon,
    move_team,
)
from sim.games.flames_of_war.rules.pinning import hits_to_pin, pin
from sim.games.flames_of_war.rules.platoons import (
    is_motivated,
    is_on_table,
    is_within,
    is_working,
    kind_of,
    nearest_team,
    passes_commander_reroll,
    place_team,
    update_platoon,
)
from sim.games.flames_of_war.rules.rolls import passes, roll
from sim.games.flames_of_war.rules.shooting import shoot
from sim.games.flames_of_war.rules.target_numbers import TANKS_TO_STOP
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, profile_of, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, direction

_CONTACT = 0.5  # teams are points, so they stop this short of each other


@kernel
def may_charge(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    """It must have fired, if at all, on the move and at those whom it charges."""
    is_free = not (platoon.is_pinned or platoon.has_doubled or platoon.has_dug or platoon.fired_in_full)
    kind = battle.profiles[platoon.main_profile].kind
    is_able = is_on_table(platoon) and platoon.role != Role.OBSERVER and kind != Kind.GUN
    is_target = is_on_table(target) and (platoon.fired_at == NOBODY or platoon.fired_at == target.number)
    return is_free and is_able and is_target and is_within(battle, platoon, target, CHARGE, True)


@kernel
def _nearest_opponent(battle: Battle, side: int, team: Team) -> tuple[int, int, float]:
    """The nearest working enemy in the assault: its platoon, the team, and how far off it is."""
    platoon, nearest, least = NOBODY, NOBODY, INF
    for number in platoon_range(battle, 1 - side):
        if platoon_at(battle, number).is_engaged:
            index, distance = nearest_team(battle, platoon_at(battle, number), team.x, team.y, True)
            if distance < least:
                platoon, nearest, least = number, index, distance
    return platoon, nearest, least


@kernel
def _opponent_distance(battle: Battle, platoon: Platoon) -> float:
    least = INF
    for index in range(platoon.first, platoon.end if platoon.is_engaged else platoon.first):
        if is_working(team_at(battle, index)):
            least = min(least, _nearest_opponent(battle, platoon.side, team_at(battle, index))[2])
    return least


@kernel
def _charge(battle: Battle, tables: Tables, kind: EventKind, platoon: Platoon, target: Platoon, stop_at: float) -> None:
    """Each team but a gun moves towards the nearest enemy, unless it is within `stop_at` or stays dug in."""
    begin_move(battle, platoon, CHARGE, _CONTACT)
    for index in team_range(platoon):
        team = team_at(battle, index)
        team.from_x, team.from_y = team.x, team.y
        _, nearest, distance = _nearest_opponent(battle, platoon.side, team)
        stays = distance <= stop_at + EPSILON or reactions.stays_dug_in(battle, team, distance)
        if nearest != NOBODY and not stays and is_working(team) and kind_of(battle, team) != Kind.GUN:
            move_team(battle, tables, platoon, team, team_at(battle, nearest).x, team_at(battle, nearest).y, CHARGE)
    update_platoon(battle, platoon)
    log_event(battle, tables, kind, platoon, target, (0, 0, 0, 0))
    end_move(battle, tables, platoon)


@kernel
def _fall_back(battle: Battle, platoon: Platoon) -> bool:
    """Back along the line of the charge, until 2 inches from the enemy. Gives whether any team had to move."""
    begin_move(battle, platoon, CHARGE, KEEP_AWAY)
    has_moved = False
    for index in team_range(platoon):
        team = team_at(battle, index)
        if is_working(team):
            ux, uy, charged = direction(team.x - team.from_x, team.y - team.from_y)
            run = min(charged, distance_to_enemy(battle, team.from_x, team.from_y, ux, uy))
            place_team(battle, team, team.from_x + ux * run, team.from_y + uy * run)
            has_moved |= run < charged - EPSILON
    update_platoon(battle, platoon)
    return has_moved


@kernel
def _passes_defensive_fire(battle: Battle, tables: Tables, platoon: Platoon) -> bool:
    """Every enemy platoon with a team within 8 inches joins the assault, and those teams fire."""
    fighting, needed = platoon.fighting, hits_to_pin(battle, platoon)
    for number in platoon_range(battle, 1 - platoon.side):
        other = platoon_at(battle, number)
        other.is_engaged = is_on_table(other) and is_within(battle, other, platoon, DEFENCE_DISTANCE, False)
        other.hits = 0
    for number in platoon_range(battle, 1 - platoon.side):
        other = platoon_at(battle, number)
        if other.is_engaged and is_on_table(platoon):
            valid = find_valid_targets(battle, other, platoon, DEFENCE_DISTANCE, INF)
            if valid:
                shoot(battle, tables, other, platoon, valid, False, reactions.fires_main_guns(battle, other, platoon))
    if platoon.is_armoured:
        return platoon.working > 0 and fighting - platoon.fighting < TANKS_TO_STOP
    return is_on_table(platoon) and platoon.hits < needed


@kernel
def _effect_on_tank(total: int, tank_assault: int) -> Effect:
    """`total` is the die plus the top armour."""
    if total < tank_assault:
        return Effect.DESTROYED
    return Effect.BAILED_OUT if total == tank_assault else Effect.NONE


@kernel
def _strike(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """Each team within reach of an enemy takes a skill test. A hit goes to the nearest that is still working."""
    strikes, hits, target = 0, 0, platoon
    for index in team_range(platoon):
        team = team_at(battle, index)
        number, nearest, distance = _nearest_opponent(battle, platoon.side, team)
        if is_working(team) and distance <= battle.settings.assault_reach + EPSILON:
            strikes, target = strikes + 1, platoon_at(battle, number)
            if passes(battle, platoon, platoon.skill):
                victim, effect = team_at(battle, nearest), Effect.DESTROYED
                if target.is_armoured:
                    total = roll(battle, target) + profile_of(battle, victim).top
                    effect = _effect_on_tank(total, profile_of(battle, team).tank_assault)
                hits, target.hits = hits + 1, target.hits + 1
                apply_effect(battle, tables, target, victim, effect)
    if strikes:
        kills = count_losses(battle, target.side)
        log_event(battle, tables, EventKind.STRIKE, platoon, target, (strikes, hits, kills, 0))
        tally(battle, tables, Counter.HITS, platoon.side, hits)
        platoon.kills += kills
        remove_losses(battle, tables, target.side)


@kernel
def _break_off(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """Teams within 4 inches of the enemy move away, and those that are still that near are lost."""
    begin_move(battle, platoon, platoon.max_move, _CONTACT)
    captured_by, is_too_near, escaped = NOBODY, False, 0
    for index in team_range(platoon):
        team = team_at(battle, index)
        number, _, distance = _nearest_opponent(battle, platoon.side, team)
        if distance <= CHARGE + EPSILON:
            is_too_near = True
            if is_working(team):
                ux, uy, farthest = reactions.choose_break_off(battle, platoon.side, team)
                x, y = team.x + ux * platoon.max_move, team.y + uy * platoon.max_move
                move_team(battle, tables, platoon, team, x, y, min(allowance_of(battle, team, x, y, False), farthest))
            if _nearest_opponent(battle, platoon.side, team)[2] <= CHARGE + EPSILON:
                captured_by = number
                destroy(platoon, team)
            else:
                escaped += 1
    platoon.is_engaged = False
    if is_too_near:
        update_platoon(battle, platoon)
        end_move(battle, tables, platoon)
        lost = count_losses(battle, platoon.side)
        log_platoon(battle, tables, EventKind.BREAK_OFF, platoon, lost, escaped)
        if captured_by != NOBODY:
            platoon_at(battle, captured_by).kills += lost
        remove_losses(battle, tables, platoon.side)


@kernel
def _counterattack_or_break_off(battle: Battle, tables: Tables, side: int) -> bool:
    """Whether a side that has been struck counterattacks. It rolls one die, which each platoon compares for itself."""
    is_in_reach, fights_on, shared = False, False, 0
    for number in platoon_range(battle, side):
        is_in_reach |= _opponent_distance(battle, platoon_at(battle, number)) <= CHARGE + EPSILON
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if not platoon.is_engaged:
            continue
        distance, has_passed = _opponent_distance(battle, platoon), False
        if is_in_reach and platoon.role != Role.OBSERVER:
            shared = shared or roll(battle, platoon)
            has_passed = shared >= platoon.motivation or passes_commander_reroll(battle, platoon)
        if has_passed and distance < INF and reactions.counterattacks(battle, platoon, distance):
            fights_on = True
            _charge(battle, tables, EventKind.COUNTERATTACK, platoon, platoon, battle.settings.assault_reach)
        else:
            _break_off(battle, tables, platoon)
    return fights_on


@kernel
def _fight(battle: Battle, tables: Tables, side: int) -> int:
    """Rounds of combat, until one side is gone. Gives the winner."""
    while True:
        for number in platoon_range(battle, side):
            if platoon_at(battle, number).is_engaged:
                _strike(battle, tables, platoon_at(battle, number))
        if not _counterattack_or_break_off(battle, tables, 1 - side):
            return side
        side = 1 - side


@kernel
def assault(battle: Battle, tables: Tables, platoon: Platoon, target: Platoon) -> None:
    settings = battle.settings
    if settings.tank_terror and target.is_armoured and not (platoon.is_armoured or is_motivated(battle, platoon)):
        log_event(battle, tables, EventKind.TANK_TERROR, platoon, target, (0, 0, 0, 0))
        return
    tally(battle, tables, Counter.ASSAULTS, platoon.side, 1)
    platoon.is_engaged, target.is_engaged, platoon.hits, winner = True, True, 0, NOBODY
    _charge(battle, tables, EventKind.CHARGE, platoon, target, _CONTACT)
    in_contact = not platoon.is_pinned and _opponent_distance(battle, platoon) <= settings.assault_reach + EPSILON
    if in_contact and _passes_defensive_fire(battle, tables, platoon):
        platoon.hits = 0  # defensive fire that fails to stop a charge does not pin it afterwards
        winner = _fight(battle, tables, platoon.side)
        tally(battle, tables, Counter.ASSAULTS_WON, platoon.side, int(winner == platoon.side))
    else:
        tally(battle, tables, Counter.ASSAULTS_THROWN_BACK, platoon.side, 1)
        if is_on_table(platoon):
            has_moved = _fall_back(battle, platoon)
            log_platoon(battle, tables, EventKind.THROWN_BACK, platoon, int(in_contact), int(has_moved))
    for number in range(battle.sides[1].end):
        other = platoon_at(battle, number)
        if other.is_engaged and other.side == winner:
            log_platoon(battle, tables, EventKind.WIN_ASSAULT, other, 0, 0)
            if other.working and reactions.consolidates(battle, other):
                move_platoon(battle, tables, other, CHARGE, False)
        if other.hits:
            pin(battle, tables, other)
        other.is_engaged, other.hits = False, 0
