"""Motivation tests: of platoons, of lone survivors and of the company; and recovering in the Starting step."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.ai import reactions
from sim.games.flames_of_war.enums import Counter, EventKind, Kind, Role, Status
from sim.games.flames_of_war.rules.casualties import crew_passes, destroy, remove_losses, remove_platoon
from sim.games.flames_of_war.rules.events import log_platoon, log_side, tally
from sim.games.flames_of_war.rules.platoons import (
    is_below_half,
    is_motivated,
    is_on_table,
    is_with_commander,
    kind_of,
    morale_margin,
    update_platoon,
)
from sim.games.flames_of_war.rules.rolls import Purpose, company_roll, passes
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_at, team_count, team_range
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel


@kernel
def _test_motivation(battle: Battle, tables: Tables, platoon: Platoon, kind: EventKind) -> None:
    """Test, or be destroyed. A commander who lends his re-roll and still fails is lost as well."""
    holds = passes(battle, platoon, platoon.motivation)
    is_helped = not holds and is_with_commander(battle, platoon) and reactions.risks_commander(battle, platoon)
    holds = holds or (is_helped and passes(battle, platoon, platoon.motivation))
    log_platoon(battle, tables, kind, platoon, int(holds), int(is_helped))
    if not holds:
        remove_platoon(battle, platoon, Status.FLED)
        tally(battle, tables, Counter.PLATOONS_BROKEN, platoon.side, 1)
        if is_helped:
            headquarters = platoon_at(battle, battle.sides[platoon.side].headquarters)
            destroy(headquarters, team_at(battle, headquarters.first))
            remove_losses(battle, tables, platoon.side)


@kernel
def check_platoons(battle: Battle, tables: Tables) -> None:
    """At the end of a step, for those that lost a team in it or had one bail out."""
    for number in range(battle.sides[1].end):
        platoon = platoon_at(battle, number)
        if platoon.must_test:
            platoon.must_test = False
            if is_below_half(platoon) and platoon.role == Role.PLATOON and is_on_table(platoon):
                _test_motivation(battle, tables, platoon, EventKind.MORALE)


@kernel
def check_lone_survivors(battle: Battle, tables: Tables, side: int) -> None:
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        is_reduced = platoon.role == Role.PLATOON and platoon.destroyed > 0 and team_count(platoon) == 1
        if is_reduced and is_on_table(platoon) and kind_of(battle, team_at(battle, platoon.first)) == Kind.INFANTRY:
            _test_motivation(battle, tables, platoon, EventKind.LONE_SURVIVOR)


@kernel
def company_holds(battle: Battle, tables: Tables, side: int) -> bool:
    """Withdrawn platoons count as neither on the table nor destroyed. Without a commander the test fails."""
    if morale_margin(battle, side) >= 0:
        return True
    headquarters = battle.sides[side].headquarters
    is_commanded, holds = headquarters != NOBODY, False
    if is_commanded:
        holds = company_roll(battle, Purpose.COMPANY_MORALE, 0) >= platoon_at(battle, headquarters).motivation
    tally(battle, tables, Counter.COMPANY_MORALE_TESTS, side, 1)
    log_side(battle, tables, EventKind.COMPANY_MORALE, side, (int(holds), int(is_commanded), 0, 0))
    return holds


@kernel
def _remount(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    bailed = remounted = 0
    for index in team_range(platoon):
        team = team_at(battle, index)
        if team.is_bailed_out:
            team.is_bailed_out = not crew_passes(battle, platoon, team)
            bailed, remounted = bailed + 1, remounted + (not team.is_bailed_out)
    if bailed:
        log_platoon(battle, tables, EventKind.REMOUNT, platoon, remounted, bailed)


@kernel
def _free_bogged(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    bogged = freed = 0
    for index in team_range(platoon):
        team = team_at(battle, index)
        if team.is_bogged and not team.is_bailed_out:
            team.is_bogged = not passes(battle, platoon, platoon.skill)
            bogged, freed = bogged + 1, freed + (not team.is_bogged)
    if bogged:
        log_platoon(battle, tables, EventKind.FREE, platoon, freed, bogged)


@kernel
def recover(battle: Battle, tables: Tables, side: int) -> None:
    """Pinned platoons rally. Then bailed-out crews remount, and bogged-down teams get free."""
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if platoon.is_pinned and is_on_table(platoon):
            platoon.is_pinned = not is_motivated(battle, platoon)
            log_platoon(battle, tables, EventKind.RALLY, platoon, int(not platoon.is_pinned), 0)
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if platoon.working < team_count(platoon) and is_on_table(platoon):
            _remount(battle, tables, platoon)
            _free_bogged(battle, tables, platoon)
            update_platoon(battle, platoon)
