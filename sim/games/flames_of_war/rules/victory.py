"""Holding objectives, the end of the battle, and victory points."""

from sim.engine.bits import pop_lowest
from sim.engine.recording import end_battle
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import DRAWN
from sim.games.flames_of_war.enums import Counter, Ending, EventKind
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE
from sim.games.flames_of_war.rules.events import log_side, tally
from sim.games.flames_of_war.rules.platoon_index import index_of, platoon_in, platoons_near
from sim.games.flames_of_war.rules.platoons import objective_distance, platoons_destroyed
from sim.games.flames_of_war.state import Battle, Objective
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel
from sim.tabletop.aabb import boxes_within
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of

_TOTAL_POINTS = 7


@inline
def can_take(objective: Objective, side: int) -> bool:
    return objective.is_present & (objective.takers >> side & 1 != 0)


@inline
def stands_on(battle: Battle, platoon: Platoon, objective: Objective) -> bool:
    is_near = boxes_within(platoon.box, objective.at, HOLDING_DISTANCE)
    return is_near and objective_distance(battle, platoon, objective) <= HOLDING_DISTANCE + EPSILON


@kernel
def any_stands_on(battle: Battle, side: int, among: int, objective: Objective) -> bool:
    """Whether one of a set of a side's groups does."""
    among &= platoons_near(battle, side, block_of(objective.at), HOLDING_DISTANCE)
    while among:
        place, among = pop_lowest(among)
        if objective_distance(battle, platoon_in(battle, side, place), objective) <= HOLDING_DISTANCE + EPSILON:
            return True
    return False


@inline
def side_stands_on(battle: Battle, side: int, objective: Objective) -> bool:
    return any_stands_on(battle, side, index_of(battle, side).on_table, objective)


@kernel
def holds(battle: Battle, side: int, objective: Objective) -> bool:
    return side_stands_on(battle, side, objective) and not side_stands_on(battle, 1 - side, objective)


@kernel
def win(battle: Battle, tables: Tables, winner: int, ending: Ending) -> None:
    """In a draw each side scores as a loser."""
    end_battle(battle.core, winner, ending.value)
    for side in range(2):
        losses, platoons = platoons_destroyed(battle, 1 - side), battle.sides[1 - side].platoon_count
        battle.sides[side].victory_points = losers_points(losses, platoons)
    if winner != DRAWN:
        battle.sides[winner].victory_points = _TOTAL_POINTS - battle.sides[1 - winner].victory_points
        went_on_to_win = battle.win_was_prevented and winner == battle.settings.defender
        tally(battle, tables, Counter.WINS_SNATCHED_FOR_GOOD, winner, int(went_on_to_win))


@kernel
def check_objectives(battle: Battle, tables: Tables, side: int) -> bool:
    """Whether the side that begins its turn has won.

    Its win was prevented if it held an objective as that was removed, would hold it still, and holds no other.
    """
    removed = NOBODY
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if battle.core.turn >= battle.settings.win_from and objective.takers >> side & 1:
            if objective.is_present and holds(battle, side, objective):
                log_side(battle, tables, EventKind.TAKE_OBJECTIVE, side, (index, 0, 0, 0))
                win(battle, tables, side, Ending.OBJECTIVE)
                return True
            if objective.was_held and holds(battle, side, objective):
                removed = index
        objective.was_held = False
    if removed != NOBODY:
        log_side(battle, tables, EventKind.SNATCH, side, (removed, 0, 0, 0))
        tally(battle, tables, Counter.WINS_SNATCHED, 1 - side, int(not battle.win_was_prevented))
        battle.win_was_prevented = True
    return False


@kernel
def losers_points(winners_losses: int, winners_platoons: int) -> int:
    """From 1 to 3; the winner has the rest of 7. A large force ignores its first loss."""
    return 1 + min(max(winners_losses - int(winners_platoons >= 9), 0), 2)
