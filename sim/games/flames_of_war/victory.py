"""Holding objectives, the end of the battle, and victory points."""

from sim.engine.recording import end_battle
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import DRAWN
from sim.games.flames_of_war.platoons import from_objective, platoons_destroyed
from sim.games.flames_of_war.reports import report_side, tally
from sim.games.flames_of_war.rolls import losers_points
from sim.games.flames_of_war.rulings import HOLDING_DISTANCE
from sim.games.flames_of_war.state import Battle, Objective, Platoon, platoon_at
from sim.games.flames_of_war.terms import Counter, Ending, Happening
from sim.jit import inline, kernel
from sim.tabletop.aabb import boxes_within
from sim.tabletop.blocks import EPSILON

_POINTS_IN_ALL = 7


@inline
def can_take(objective: Objective, side: int) -> bool:
    return objective.is_present & (objective.takers >> side & 1 != 0)


@inline
def stands_on(battle: Battle, platoon: Platoon, objective: Objective) -> bool:
    is_near = boxes_within(platoon.box, objective.at, HOLDING_DISTANCE)
    return is_near and from_objective(battle, platoon, objective) <= HOLDING_DISTANCE + EPSILON


@kernel
def is_there(battle: Battle, side: int, objective: Objective) -> bool:
    for number in range(battle.sides[side].first, battle.sides[side].last):
        if stands_on(battle, platoon_at(battle, number), objective):
            return True
    return False


@kernel
def holds(battle: Battle, side: int, objective: Objective) -> bool:
    return is_there(battle, side, objective) and not is_there(battle, 1 - side, objective)


@kernel
def win(battle: Battle, tables: Tables, winner: int, ending: Ending) -> None:
    """In a draw each side scores as a loser."""
    end_battle(battle.core, winner, ending.value)
    for side in range(2):
        losses, platoons = platoons_destroyed(battle, 1 - side), battle.sides[1 - side].platoon_count
        battle.sides[side].victory_points = losers_points(losses, platoons)
    if winner != DRAWN:
        battle.sides[winner].victory_points = _POINTS_IN_ALL - battle.sides[1 - winner].victory_points
        is_for_good = battle.was_snatched and winner == battle.rules.defender
        tally(battle, tables, Counter.WINS_SNATCHED_FOR_GOOD, winner, int(is_for_good))


@kernel
def check_objectives(battle: Battle, tables: Tables, side: int) -> bool:
    """Whether the side that begins its turn has won.

    A win was snatched if it held an objective as that was removed, would hold it still, and holds no other.
    """
    snatched = NOBODY
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if battle.core.turn >= battle.rules.win_from and objective.takers >> side & 1:
            if objective.is_present and holds(battle, side, objective):
                report_side(battle, tables, Happening.TAKE_OBJECTIVE, side, (index, 0, 0, 0))
                win(battle, tables, side, Ending.OBJECTIVE)
                return True
            if objective.was_held and holds(battle, side, objective):
                snatched = index
        objective.was_held = False
    if snatched != NOBODY:
        report_side(battle, tables, Happening.SNATCH, side, (snatched, 0, 0, 0))
        tally(battle, tables, Counter.WINS_SNATCHED, 1 - side, int(not battle.was_snatched))
        battle.was_snatched = True
    return False
