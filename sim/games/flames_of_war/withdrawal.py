"""Strategic Withdrawal: the defender's clock."""

from sim.engine.state import Tables
from sim.games.flames_of_war.casualties import leave
from sim.games.flames_of_war.platoons import is_near_enemy, is_on_table, platoons_on_table
from sim.games.flames_of_war.reports import report, report_side, tally
from sim.games.flames_of_war.rolls import is_below_half, passes
from sim.games.flames_of_war.state import Battle, Objective, Platoon
from sim.games.flames_of_war.terms import Counter, Happening, Status
from sim.games.flames_of_war.victory import holds
from sim.jit import kernel


@kernel
def must_withdraw(battle: Battle) -> bool:
    """Delay counters count as platoons, so even a thin rearguard has to leave in the end."""
    present = platoons_on_table(battle, battle.rules.defender)
    return present > 0 and present + battle.delay_counters >= battle.rules.withdraw_at


@kernel
def may_rout(battle: Battle, platoon: Platoon) -> bool:
    is_battered = is_below_half(platoon.destroyed, platoon.fighting)
    return is_battered and is_on_table(platoon) and is_near_enemy(battle, platoon, battle.rules.rout_distance)


@kernel
def withdraw(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """A platoon that fails its test leaves all the same, but counts as destroyed."""
    must_test = may_rout(battle, platoon)
    routs = must_test and not passes(battle, platoon, platoon.skill)
    tally(battle, tables, Counter.WITHDRAWAL_TESTS, platoon.side, int(must_test))
    teams, counters = platoon.last - platoon.first, battle.delay_counters
    report(battle, tables, Happening.WITHDRAW, platoon, platoon, (teams, int(must_test), int(routs), counters))
    leave(battle, platoon, Status.ROUTED if routs else Status.WITHDRAWN)
    battle.delay_counters = 0


@kernel
def delay(battle: Battle, tables: Tables) -> None:
    side = battle.rules.defender
    battle.delay_counters += 1
    report_side(battle, tables, Happening.DELAY, side, (battle.delay_counters, platoons_on_table(battle, side), 0, 0))


@kernel
def may_remove(objective: Objective) -> bool:
    return objective.is_present and objective.is_removable


@kernel
def removals_due(battle: Battle) -> int:
    """How many objectives go in this turn."""
    due = left = 0
    for index in range(battle.rules.removal_count):
        due += battle.rules.removals[index] == battle.core.turn
    for index in range(battle.rules.objective_count):
        left += may_remove(battle.objectives[index])
    return min(due, left)


@kernel
def remove_objective(battle: Battle, tables: Tables, index: int) -> None:
    objective, side = battle.objectives[index], battle.rules.defender
    objective.is_present, objective.was_held = False, holds(battle, 1 - side, objective)
    report_side(battle, tables, Happening.REMOVE_OBJECTIVE, side, (index, int(objective.was_held), 0, 0))
