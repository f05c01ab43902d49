"""Strategic Withdrawal: platoons leaving the table, delay counters, and the removal of objectives."""

from sim.engine.state import Tables
from sim.games.flames_of_war.enums import Counter, EventKind, Status
from sim.games.flames_of_war.rules.casualties import remove_platoon
from sim.games.flames_of_war.rules.events import log_event, log_side, tally
from sim.games.flames_of_war.rules.platoons import is_below_half, is_near_enemy, is_on_table, platoons_on_table
from sim.games.flames_of_war.rules.rolls import passes
from sim.games.flames_of_war.rules.victory import holds
from sim.games.flames_of_war.state import Battle, Objective, team_count
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel


@kernel
def must_withdraw(battle: Battle) -> bool:
    """Delay counters count as platoons, so even a thin rearguard has to leave in the end."""
    present = platoons_on_table(battle, battle.settings.defender)
    return present > 0 and present + battle.delay_counters >= battle.settings.withdraw_at


@kernel
def may_rout(battle: Battle, platoon: Platoon) -> bool:
    is_depleted = is_on_table(platoon) and is_below_half(platoon)
    return is_depleted and is_near_enemy(battle, platoon, battle.settings.rout_distance)


@kernel
def withdraw(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """A platoon that fails its test leaves all the same, but counts as destroyed."""
    must_test = may_rout(battle, platoon)
    routs = must_test and not passes(battle, platoon, platoon.skill)
    tally(battle, tables, Counter.WITHDRAWAL_TESTS, platoon.side, int(must_test))
    teams, counters = team_count(platoon), battle.delay_counters
    log_event(battle, tables, EventKind.WITHDRAW, platoon, platoon, (teams, int(must_test), int(routs), counters))
    remove_platoon(battle, platoon, Status.ROUTED if routs else Status.WITHDRAWN)
    battle.delay_counters = 0


@kernel
def delay(battle: Battle, tables: Tables) -> None:
    side = battle.settings.defender
    battle.delay_counters += 1
    log_side(battle, tables, EventKind.DELAY, side, (battle.delay_counters, platoons_on_table(battle, side), 0, 0))


@kernel
def may_remove(objective: Objective) -> bool:
    return objective.is_present and objective.is_removable


@kernel
def removals_due(battle: Battle, turn: int) -> int:
    """How many objectives the defender removes in a turn."""
    due = left = 0
    for index in range(battle.settings.removal_count):
        due += battle.settings.removals[index] == turn
    for index in range(battle.settings.objective_count):
        left += may_remove(battle.objectives[index])
    return min(due, left)


@kernel
def remove_objective(battle: Battle, tables: Tables, index: int) -> None:
    objective, side = battle.objectives[index], battle.settings.defender
    objective.is_present, objective.was_held = False, holds(battle, 1 - side, objective)
    log_side(battle, tables, EventKind.REMOVE_OBJECTIVE, side, (index, int(objective.was_held), 0, 0))
