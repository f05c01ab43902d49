"""Saves, and taking teams and platoons off the table."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.platoons import is_led, is_on_table, kind_of, nearest_team, stand, take_stock
from sim.games.flames_of_war.reports import report_deed, tally
from sim.games.flames_of_war.rolls import armour_effect, passes, roll, score_to_save
from sim.games.flames_of_war.sight import is_gone_to_ground
from sim.games.flames_of_war.state import Battle, Platoon, Team, platoon_at, profile_of, team_at
from sim.games.flames_of_war.terms import Counter, Effect, Happening, Kind, Role, Status
from sim.jit import kernel
from sim.tabletop.blocks import EPSILON

_WARRIOR_KILLED = 4
_TAKE_OVER_DISTANCE = 4.0


@kernel
def destroy(platoon: Platoon, team: Team) -> None:
    """It keeps its place until `remove_losses`, since a volley's hits are all shared out before any save."""
    team.is_destroyed, platoon.has_losses, platoon.is_shaken = True, True, True


@kernel
def crew_passes(battle: Battle, platoon: Platoon, team: Team) -> bool:
    """The motivation test of a tank's crew, to remount or to stay by it. No die is re-rolled twice."""
    if passes(battle, platoon, platoon.motivation):
        return True
    has_second_try = profile_of(battle, team).protected_ammo or team.is_commander or is_led(battle, platoon)
    return has_second_try and passes(battle, platoon, platoon.motivation)


@kernel
def suffer(battle: Battle, tables: Tables, platoon: Platoon, team: Team, effect: Effect) -> None:
    if effect == Effect.DESTROYED:
        destroy(platoon, team)
    elif effect == Effect.BAILED_OUT and not team.is_destroyed:
        if not team.is_bailed_out:
            team.is_bailed_out, platoon.has_losses, platoon.is_shaken = True, True, True
            tally(battle, tables, Counter.BAIL_OUTS, platoon.side, 1)
        elif not crew_passes(battle, platoon, team):
            destroy(platoon, team)


@kernel
def armour_save(battle: Battle, platoon: Platoon, armour: int, anti_tank: int, firepower: int) -> Effect:
    total = roll(battle, platoon) + armour
    return armour_effect(total, anti_tank, total <= anti_tank and passes(battle, platoon, firepower))


@kernel
def soft_save(
    battle: Battle, platoon: Platoon, team: Team, has_cover: bool, firepower: int, breakthrough: bool
) -> Effect:
    needed = score_to_save(kind_of(battle, team) == Kind.GUN, is_gone_to_ground(team), breakthrough)
    if passes(battle, platoon, needed) or (has_cover and not passes(battle, platoon, firepower)):
        return Effect.NONE
    return Effect.DESTROYED


@kernel
def _take_over(battle: Battle, warriors: Platoon, warrior: Team) -> None:
    """A Warrior whose death is not confirmed joins a nearby team of his kind, and it is that team that is lost."""
    side, kind = battle.sides[warriors.side], kind_of(battle, warrior)
    for number in range(side.first, side.last):
        host = platoon_at(battle, number)
        if host.role == Role.PLATOON and is_on_table(host):
            index, distance = nearest_team(battle, host, warrior.x, warrior.y, True)
            if distance <= _TAKE_OVER_DISTANCE + EPSILON and kind_of(battle, team_at(battle, index)) == kind:
                team = team_at(battle, index)
                destroy(host, team)
                stand(battle, warrior, team.x, team.y)
                warrior.is_destroyed, warrior.is_bailed_out, warrior.is_bogged = False, False, False
                warrior.is_dug_in = team.is_dug_in
                return


@kernel
def count_losses(battle: Battle, side: int) -> int:
    """Settle the fate of Warriors who were hit, and count the teams that `remove_losses` will take off."""
    ours, lost = battle.sides[side], 0
    for number in range(ours.last - 1, ours.first - 1, -1):  # the headquarters come last, and may pass a loss on
        platoon = platoon_at(battle, number)
        if platoon.has_losses:
            for index in range(platoon.first, platoon.last):
                team = team_at(battle, index)
                is_warrior = platoon.role == Role.HEADQUARTERS
                if is_warrior and team.is_destroyed and not passes(battle, platoon, _WARRIOR_KILLED):
                    _take_over(battle, platoon, team)
                lost += team.is_destroyed
    return lost


@kernel
def remove_losses(battle: Battle, tables: Tables, side: int) -> None:
    ours = battle.sides[side]
    for number in range(ours.first, ours.last):
        platoon = platoon_at(battle, number)
        if not platoon.has_losses:
            continue
        kept = platoon.first
        for index in range(platoon.first, platoon.last):
            if not team_at(battle, index).is_destroyed:
                if kept != index:
                    battle.teams[kept] = team_at(battle, index)
                kept += 1
            elif team_at(battle, index).is_commander:
                ours.headquarters = NOBODY
                report_deed(battle, tables, Happening.COMMANDER_LOST, platoon, 0, 0)
        platoon.destroyed += platoon.last - kept
        platoon.last, platoon.has_losses = kept, False
        take_stock(battle, platoon)
        if kept == platoon.first and is_on_table(platoon):
            report_deed(battle, tables, Happening.WIPED_OUT, platoon, 0, 0)
            leave(battle, platoon, Status.WIPED_OUT)


@kernel
def leave(battle: Battle, platoon: Platoon, status: Status) -> None:
    """Take a platoon off the table, and its observers with it."""
    platoon.status, platoon.is_engaged, platoon.is_weighed = status, False, False
    if platoon.role != Role.OBSERVER:
        for number in range(platoon.number + 1, battle.sides[platoon.side].last):
            observer = platoon_at(battle, number)
            if observer.unit == platoon.unit:
                observer.status, observer.is_engaged, observer.is_weighed = status, False, False
