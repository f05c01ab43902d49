"""Saves, and taking teams and platoons off the table."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.enums import Counter, Effect, EventKind, Kind, Role, Status
from sim.games.flames_of_war.rules.events import log_platoon, tally
from sim.games.flames_of_war.rules.line_of_sight import is_gone_to_ground
from sim.games.flames_of_war.rules.platoon_index import set_status
from sim.games.flames_of_war.rules.platoons import (
    is_on_table,
    is_with_commander,
    kind_of,
    nearest_team,
    place_team,
    update_platoon,
)
from sim.games.flames_of_war.rules.rolls import armour_effect, passes, roll, score_to_save
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, profile_of, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import kernel
from sim.tabletop.blocks import EPSILON

_WARRIOR_KILLED = 4
_TAKE_OVER_DISTANCE = 4.0


@kernel
def destroy(platoon: Platoon, team: Team) -> None:
    """It keeps its place until `remove_losses`, since a volley's hits are all shared out before any save."""
    team.is_destroyed, platoon.has_losses, platoon.must_test = True, True, True


@kernel
def crew_passes(battle: Battle, platoon: Platoon, team: Team) -> bool:
    """The motivation test of a tank's crew, to remount or to stay by it. No die is re-rolled twice."""
    if passes(battle, platoon, platoon.motivation):
        return True
    has_second_try = profile_of(battle, team).protected_ammo or team.is_commander or is_with_commander(battle, platoon)
    return has_second_try and passes(battle, platoon, platoon.motivation)


@kernel
def apply_effect(battle: Battle, tables: Tables, platoon: Platoon, team: Team, effect: Effect) -> None:
    if effect == Effect.DESTROYED:
        destroy(platoon, team)
    elif effect == Effect.BAILED_OUT and not team.is_destroyed:
        if not team.is_bailed_out:
            team.is_bailed_out, platoon.has_losses, platoon.must_test = True, True, True
            tally(battle, tables, Counter.BAIL_OUTS, platoon.side, 1)
        elif not crew_passes(battle, platoon, team):
            destroy(platoon, team)


@kernel
def armour_save(battle: Battle, platoon: Platoon, armour: int, anti_tank: int, firepower: int) -> Effect:
    total = roll(battle, platoon) + armour
    return armour_effect(total, anti_tank, total <= anti_tank and passes(battle, platoon, firepower))


@kernel
def unarmoured_save(
    battle: Battle, platoon: Platoon, team: Team, has_cover: bool, firepower: int, breakthrough: bool
) -> Effect:
    needed = score_to_save(kind_of(battle, team) == Kind.GUN, is_gone_to_ground(team), breakthrough)
    if passes(battle, platoon, needed) or (has_cover and not passes(battle, platoon, firepower)):
        return Effect.NONE
    return Effect.DESTROYED


@kernel
def _take_over(battle: Battle, warriors: Platoon, warrior: Team) -> None:
    """A Warrior whose death is not confirmed joins a nearby team of his kind, and it is that team that is lost."""
    kind = kind_of(battle, warrior)
    for number in platoon_range(battle, warriors.side):
        host = platoon_at(battle, number)
        if host.role == Role.PLATOON and is_on_table(host):
            index, distance = nearest_team(battle, host, warrior.x, warrior.y, True)
            if distance <= _TAKE_OVER_DISTANCE + EPSILON and kind_of(battle, team_at(battle, index)) == kind:
                team = team_at(battle, index)
                destroy(host, team)
                place_team(battle, warrior, team.x, team.y)
                warrior.is_destroyed, warrior.is_bailed_out, warrior.is_bogged = False, False, False
                warrior.is_dug_in = team.is_dug_in
                return


@kernel
def count_losses(battle: Battle, side: int) -> int:
    """Roll for the fate of Warriors who were hit, and count the teams that `remove_losses` will take off."""
    ours, lost = battle.sides[side], 0
    for number in range(ours.end - 1, ours.first - 1, -1):  # the headquarters come last, and may pass a loss on
        platoon = platoon_at(battle, number)
        if platoon.has_losses:
            for index in team_range(platoon):
                team = team_at(battle, index)
                is_warrior = platoon.role == Role.HEADQUARTERS
                if is_warrior and team.is_destroyed and not passes(battle, platoon, _WARRIOR_KILLED):
                    _take_over(battle, platoon, team)
                lost += team.is_destroyed
    return lost


@kernel
def remove_losses(battle: Battle, tables: Tables, side: int) -> None:
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if not platoon.has_losses:
            continue
        kept = platoon.first
        for index in team_range(platoon):
            if not team_at(battle, index).is_destroyed:
                if kept != index:
                    battle.teams[kept] = team_at(battle, index)
                kept += 1
            elif team_at(battle, index).is_commander:
                battle.sides[side].headquarters = NOBODY
                log_platoon(battle, tables, EventKind.COMMANDER_LOST, platoon, 0, 0)
        platoon.destroyed += platoon.end - kept
        platoon.end, platoon.has_losses = kept, False
        update_platoon(battle, platoon)
        if kept == platoon.first and is_on_table(platoon):
            log_platoon(battle, tables, EventKind.WIPED_OUT, platoon, 0, 0)
            remove_platoon(battle, platoon, Status.WIPED_OUT)


@kernel
def remove_platoon(battle: Battle, platoon: Platoon, status: Status) -> None:
    """Take a platoon off the table, and its observers with it."""
    last = platoon.number + 1 if platoon.role == Role.OBSERVER else battle.sides[platoon.side].end
    for number in range(platoon.number, last):
        group = platoon_at(battle, number)
        if group.unit == platoon.unit:
            set_status(battle, group, status)
            group.is_engaged = group.is_evaluated = False
