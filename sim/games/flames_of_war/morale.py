"""Motivation tests: of platoons, of lone survivors and of the company; and recovering in the Starting step."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war import player
from sim.games.flames_of_war.casualties import crew_passes, destroy, leave, remove_losses
from sim.games.flames_of_war.platoons import (
    is_led,
    is_motivated,
    is_on_table,
    kind_of,
    platoons_destroyed,
    platoons_on_table,
    take_stock,
)
from sim.games.flames_of_war.reports import report_deed, report_side, tally
from sim.games.flames_of_war.rolls import Purpose, company_roll, is_below_half, passes
from sim.games.flames_of_war.state import Battle, Platoon, platoon_at, team_at
from sim.games.flames_of_war.terms import Counter, Happening, Kind, Role, Status
from sim.jit import kernel


@kernel
def _holds_together(battle: Battle, tables: Tables, platoon: Platoon, kind: Happening) -> None:
    """Test, or be destroyed. A commander who lends his re-roll and still fails is lost as well."""
    holds = passes(battle, platoon, platoon.motivation)
    is_helped = not holds and is_led(battle, platoon) and player.lends_reroll(battle, platoon)
    holds = holds or (is_helped and passes(battle, platoon, platoon.motivation))
    report_deed(battle, tables, kind, platoon, int(holds), int(is_helped))
    if not holds:
        leave(battle, platoon, Status.FLED)
        tally(battle, tables, Counter.PLATOONS_BROKEN, platoon.side, 1)
        if is_helped:
            headquarters = platoon_at(battle, battle.sides[platoon.side].headquarters)
            destroy(headquarters, team_at(battle, headquarters.first))
            remove_losses(battle, tables, platoon.side)


@kernel
def check_platoons(battle: Battle, tables: Tables) -> None:
    """At the end of a step, for those that lost a team in it or had one bail out."""
    for number in range(battle.sides[1].last):
        platoon = platoon_at(battle, number)
        if platoon.is_shaken:
            platoon.is_shaken = False
            is_battered = is_below_half(platoon.destroyed, platoon.fighting)
            if is_battered and platoon.role == Role.PLATOON and is_on_table(platoon):
                _holds_together(battle, tables, platoon, Happening.MORALE)


@kernel
def check_lone_survivors(battle: Battle, tables: Tables, side: int) -> None:
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        is_reduced = platoon.role == Role.PLATOON and platoon.destroyed > 0 and platoon.last - platoon.first == 1
        if is_reduced and is_on_table(platoon) and kind_of(battle, team_at(battle, platoon.first)) == Kind.INFANTRY:
            _holds_together(battle, tables, platoon, Happening.LONE_SURVIVOR)


@kernel
def company_holds(battle: Battle, tables: Tables, side: int) -> bool:
    """Withdrawn platoons count on neither side of the balance. Without a commander the test fails."""
    if not is_below_half(platoons_destroyed(battle, side), platoons_on_table(battle, side)):
        return True
    headquarters = battle.sides[side].headquarters
    is_commanded, holds = headquarters != NOBODY, False
    if is_commanded:
        holds = company_roll(battle, Purpose.COMPANY_MORALE, 0) >= platoon_at(battle, headquarters).motivation
    tally(battle, tables, Counter.COMPANY_MORALE_TESTS, side, 1)
    report_side(battle, tables, Happening.COMPANY_MORALE, side, (int(holds), int(is_commanded), 0, 0))
    return holds


@kernel
def _remount(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    bailed = remounted = 0
    for index in range(platoon.first, platoon.last):
        team = team_at(battle, index)
        if team.is_bailed_out:
            team.is_bailed_out = not crew_passes(battle, platoon, team)
            bailed, remounted = bailed + 1, remounted + (not team.is_bailed_out)
    if bailed:
        report_deed(battle, tables, Happening.REMOUNT, platoon, remounted, bailed)


@kernel
def _get_free(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    bogged = freed = 0
    for index in range(platoon.first, platoon.last):
        team = team_at(battle, index)
        if team.is_bogged and not team.is_bailed_out:
            team.is_bogged = not passes(battle, platoon, platoon.skill)
            bogged, freed = bogged + 1, freed + (not team.is_bogged)
    if bogged:
        report_deed(battle, tables, Happening.FREE, platoon, freed, bogged)


@kernel
def recover(battle: Battle, tables: Tables, side: int) -> None:
    """The pinned rally, and then each platoon's crews remount and get free."""
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        if platoon.is_pinned and is_on_table(platoon):
            platoon.is_pinned = not is_motivated(battle, platoon)
            report_deed(battle, tables, Happening.RALLY, platoon, int(not platoon.is_pinned), 0)
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        if platoon.working < platoon.last - platoon.first and is_on_table(platoon):
            _remount(battle, tables, platoon)
            _get_free(battle, tables, platoon)
            take_stock(battle, platoon)
