"""Assaults: the charge, defensive fire, rounds of close combat, and breaking off."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war import player
from sim.games.flames_of_war.casualties import count_losses, destroy, remove_losses, suffer
from sim.games.flames_of_war.movement import KEEP_AWAY, advance, allowance_of, begin_move, end_move, march, run_to_enemy
from sim.games.flames_of_war.platoons import (
    between,
    is_motivated,
    is_on_table,
    is_rallied_by_commander,
    is_within,
    is_working,
    kind_of,
    nearest_team,
    stand,
    take_stock,
)
from sim.games.flames_of_war.reports import report, report_deed, tally
from sim.games.flames_of_war.rolls import assault_effect, passes, roll
from sim.games.flames_of_war.rulings import CHARGE, DEFENDING
from sim.games.flames_of_war.shooting import hits_to_pin, pin, shoot
from sim.games.flames_of_war.sight import survey
from sim.games.flames_of_war.state import Battle, Platoon, Team, platoon_at, profile_of, team_at
from sim.games.flames_of_war.terms import Counter, Effect, Happening, Kind, Role
from sim.jit import kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, direction

_CONTACT = 0.5  # teams are points, so they stop this short of each other
_TANKS_TO_STOP = 2
_FAR_ENOUGH = 8.0  # a tank that breaks off need not use all of its move


@kernel
def may_charge(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    """It must have fired, if at all, on the move and at those whom it charges."""
    is_free = not (platoon.is_pinned or platoon.has_doubled or platoon.has_dug or platoon.fired_in_full)
    is_able = is_on_table(platoon) and platoon.role != Role.OBSERVER and battle.profiles[platoon.main].kind != Kind.GUN
    is_target = is_on_table(target) and (platoon.fired_at == NOBODY or platoon.fired_at == target.number)
    return is_free and is_able and is_target and is_within(battle, platoon, target, CHARGE, True)


@kernel
def _nearest_foe(battle: Battle, side: int, team: Team) -> tuple[int, int, float]:
    """The nearest working enemy in the assault: its platoon, the team, and how far off it is."""
    enemy, platoon, nearest, least = battle.sides[1 - side], NOBODY, NOBODY, INF
    for number in range(enemy.first, enemy.last):
        if platoon_at(battle, number).is_engaged:
            index, distance = nearest_team(battle, platoon_at(battle, number), team.x, team.y, True)
            if distance < least:
                platoon, nearest, least = number, index, distance
    return platoon, nearest, least


@kernel
def _closest_to_foe(battle: Battle, platoon: Platoon) -> float:
    least = INF
    for index in range(platoon.first, platoon.last if platoon.is_engaged else platoon.first):
        if is_working(team_at(battle, index)):
            least = min(least, _nearest_foe(battle, platoon.side, team_at(battle, index))[2])
    return least


@kernel
def _charge(battle: Battle, tables: Tables, platoon: Platoon, stop_at: float) -> None:
    """Each team but a gun makes for the nearest enemy, unless it is within `stop_at`, or dug in and too far off."""
    begin_move(battle, platoon, CHARGE, _CONTACT)
    for index in range(platoon.first, platoon.last):
        team = team_at(battle, index)
        team.from_x, team.from_y = team.x, team.y
        _, nearest, distance = _nearest_foe(battle, platoon.side, team)
        stays = distance <= stop_at + EPSILON or (team.is_dug_in and distance > CHARGE + battle.rules.assault_reach)
        if nearest != NOBODY and not stays and is_working(team) and kind_of(battle, team) != Kind.GUN:
            advance(battle, tables, platoon, team, team_at(battle, nearest).x, team_at(battle, nearest).y, CHARGE)
    take_stock(battle, platoon)
    end_move(battle, tables, platoon)


@kernel
def _fall_back(battle: Battle, platoon: Platoon) -> None:
    """Back along the line of the charge, until 2 inches from the enemy."""
    begin_move(battle, platoon, CHARGE, KEEP_AWAY)
    for index in range(platoon.first, platoon.last):
        team = team_at(battle, index)
        if is_working(team):
            ux, uy, run = direction(team.x - team.from_x, team.y - team.from_y)
            run = min(run, run_to_enemy(battle, team.from_x, team.from_y, ux, uy))
            stand(battle, team, team.from_x + ux * run, team.from_y + uy * run)
    take_stock(battle, platoon)


@kernel
def _passes_defensive_fire(battle: Battle, tables: Tables, platoon: Platoon) -> bool:
    """Every enemy platoon with a team within 8 inches joins the assault, and those teams fire."""
    enemy, fighting, needed = battle.sides[1 - platoon.side], platoon.fighting, hits_to_pin(battle, platoon)
    for number in range(enemy.first, enemy.last):
        other = platoon_at(battle, number)
        other.is_engaged = is_on_table(other) and is_within(battle, other, platoon, DEFENDING, False)
        other.hits = 0
    for number in range(enemy.first, enemy.last):
        other = platoon_at(battle, number)
        if other.is_engaged and is_on_table(platoon):
            valid = survey(battle, other, platoon, DEFENDING, INF)
            if valid:
                shoot(battle, tables, other, platoon, valid, False, player.fires_main_guns(battle, other, platoon))
    if platoon.is_armoured:
        return platoon.working > 0 and fighting - platoon.fighting < _TANKS_TO_STOP
    return is_on_table(platoon) and platoon.hits < needed


@kernel
def _strike(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """Each team within reach of an enemy takes a skill test. A hit goes to the nearest that is still working."""
    strikes, hits, target = 0, 0, platoon
    for index in range(platoon.first, platoon.last):
        team = team_at(battle, index)
        number, nearest, distance = _nearest_foe(battle, platoon.side, team)
        if is_working(team) and distance <= battle.rules.assault_reach + EPSILON:
            strikes, target = strikes + 1, platoon_at(battle, number)
            if passes(battle, platoon, platoon.skill):
                victim, effect = team_at(battle, nearest), Effect.DESTROYED
                if target.is_armoured:
                    total = roll(battle, target) + profile_of(battle, victim).top
                    effect = assault_effect(total, profile_of(battle, team).tank_assault)
                hits, target.hits = hits + 1, target.hits + 1
                suffer(battle, tables, target, victim, effect)
    if strikes:
        kills = count_losses(battle, target.side)
        report(battle, tables, Happening.STRIKE, platoon, target, (strikes, hits, kills, 0))
        tally(battle, tables, Counter.HITS, platoon.side, hits)
        platoon.kills += kills
        remove_losses(battle, tables, target.side)


@kernel
def _way_out(battle: Battle, side: int, team: Team) -> tuple[float, float]:
    """The direction away from the enemies in the assault, of whom the nearest count the most."""
    enemy, x, y = battle.sides[1 - side], 0.0, 0.0
    for number in range(enemy.first, enemy.last):
        other = platoon_at(battle, number)
        for index in range(other.first, other.last if other.is_engaged else other.first):
            foe = team_at(battle, index)
            weight = is_working(foe) / (1 + between(team, foe) ** 2)
            x, y = x + weight * (team.x - foe.x), y + weight * (team.y - foe.y)
    ux, uy, size = direction(x, y)
    return (ux, uy) if size > EPSILON else (0.0, enemy.forward)


@kernel
def _break_off(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """Teams within 4 inches of the enemy move away, and those that are still so near are lost."""
    begin_move(battle, platoon, platoon.stride, _CONTACT)
    captor, is_caught_up = NOBODY, False
    for index in range(platoon.first, platoon.last):
        team = team_at(battle, index)
        number, _, distance = _nearest_foe(battle, platoon.side, team)
        if distance <= CHARGE + EPSILON:
            is_caught_up = True
            if is_working(team):
                ux, uy = _way_out(battle, platoon.side, team)
                x, y = team.x + ux * platoon.stride, team.y + uy * platoon.stride
                advance(battle, tables, platoon, team, x, y, min(allowance_of(battle, team, x, y, False), _FAR_ENOUGH))
            if _nearest_foe(battle, platoon.side, team)[2] <= CHARGE + EPSILON:
                captor = number
                destroy(platoon, team)
    platoon.is_engaged = False
    if is_caught_up:
        take_stock(battle, platoon)
        end_move(battle, tables, platoon)
        lost = count_losses(battle, platoon.side)
        report_deed(battle, tables, Happening.BREAK_OFF, platoon, lost, 0)
        if captor != NOBODY:
            platoon_at(battle, captor).kills += lost
        remove_losses(battle, tables, platoon.side)


@kernel
def _answers(battle: Battle, tables: Tables, side: int) -> bool:
    """Whether a side that has been struck counterattacks. It rolls one die, which each platoon compares for itself."""
    ours, is_in_reach, answers, shared = battle.sides[side], False, False, 0
    for number in range(ours.first, ours.last):
        is_in_reach |= _closest_to_foe(battle, platoon_at(battle, number)) <= CHARGE + EPSILON
    for number in range(ours.first, ours.last):
        platoon = platoon_at(battle, number)
        if not platoon.is_engaged:
            continue
        distance, dares = _closest_to_foe(battle, platoon), False
        if is_in_reach and platoon.role != Role.OBSERVER:
            shared = shared or roll(battle, platoon)
            dares = shared >= platoon.motivation or is_rallied_by_commander(battle, platoon)
        if dares and distance < INF and player.counterattacks(battle, platoon, distance):
            answers = True
            report_deed(battle, tables, Happening.COUNTERATTACK, platoon, 0, 0)
            _charge(battle, tables, platoon, battle.rules.assault_reach)
        else:
            _break_off(battle, tables, platoon)
    return answers


@kernel
def _fight(battle: Battle, tables: Tables, side: int) -> int:
    """Rounds of combat, until one side is gone. Gives the winner."""
    while True:
        for number in range(battle.sides[side].first, battle.sides[side].last):
            if platoon_at(battle, number).is_engaged:
                _strike(battle, tables, platoon_at(battle, number))
        if not _answers(battle, tables, 1 - side):
            return side
        side = 1 - side


@kernel
def assault(battle: Battle, tables: Tables, platoon: Platoon, target: Platoon) -> None:
    if battle.rules.tank_terror and target.is_armoured and not (platoon.is_armoured or is_motivated(battle, platoon)):
        report(battle, tables, Happening.TANK_TERROR, platoon, target, (0, 0, 0, 0))
        return
    tally(battle, tables, Counter.ASSAULTS, platoon.side, 1)
    report(battle, tables, Happening.CHARGE, platoon, target, (0, 0, 0, 0))
    platoon.is_engaged, target.is_engaged, platoon.hits, winner = True, True, 0, NOBODY
    _charge(battle, tables, platoon, _CONTACT)
    is_there = not platoon.is_pinned and _closest_to_foe(battle, platoon) <= battle.rules.assault_reach + EPSILON
    if is_there and _passes_defensive_fire(battle, tables, platoon):
        platoon.hits = 0  # defensive fire that fails to stop a charge does not pin it afterwards
        winner = _fight(battle, tables, platoon.side)
        tally(battle, tables, Counter.ASSAULTS_WON, platoon.side, int(winner == platoon.side))
    else:
        tally(battle, tables, Counter.ASSAULTS_THROWN_BACK, platoon.side, 1)
        if is_on_table(platoon):
            _fall_back(battle, platoon)
            report_deed(battle, tables, Happening.THROWN_BACK, platoon, int(is_there), 0)
    for number in range(battle.sides[1].last):
        other = platoon_at(battle, number)
        if other.is_engaged and other.side == winner:
            report_deed(battle, tables, Happening.WIN_ASSAULT, other, 0, 0)
            if other.working and player.consolidates(battle, other):
                march(battle, tables, other, CHARGE, False)
        if other.hits:
            pin(battle, tables, other)
        other.is_engaged, other.hits = False, 0
