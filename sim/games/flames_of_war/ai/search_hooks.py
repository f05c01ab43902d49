"""What search needs: its options, each of which is one change to the heuristic's turn, and the value of a position."""

from sim.engine.evaluation import win_probability
from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.ai.evaluation import strength_of
from sim.games.flames_of_war.ai.features import features
from sim.games.flames_of_war.enums import Change, Duty, Role, Status
from sim.games.flames_of_war.player_state import MAX_CANDIDATES
from sim.games.flames_of_war.rules.platoons import is_on_table, is_present
from sim.games.flames_of_war.rules.withdrawal import may_remove, must_withdraw, removals_due
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range
from sim.jit import kernel


@kernel
def _add_candidate(battle: Battle, change: Change, platoon: int, objective: int) -> None:
    if battle.ai.candidate_count < MAX_CANDIDATES:
        candidate = battle.ai.candidates[battle.ai.candidate_count]
        candidate.change, candidate.platoon, candidate.objective = change, platoon, objective
        battle.ai.candidate_count += 1


@kernel
def _add_ambushes(battle: Battle, side: int) -> None:
    """Springing them now, at the heuristic's objective or at each in turn; and waiting."""
    if battle.weights[side].search_ambushes:
        for index in range(battle.settings.objective_count):
            if battle.objectives[index].is_present:
                _add_candidate(battle, Change.SPRING, NOBODY, index)
    else:
        _add_candidate(battle, Change.SPRING, NOBODY, NOBODY)
    _add_candidate(battle, Change.WAIT, NOBODY, NOBODY)


@kernel
def _add_platoon_orders(battle: Battle, side: int) -> None:
    """For each of the strongest platoons: another stance, another objective, or a free choice of one again."""
    listed = 0
    for _ in range(int(battle.weights[side].search_platoons)):
        choice, best = NOBODY, 0.0
        for number in platoon_range(battle, side):
            platoon = platoon_at(battle, number)
            fights = is_on_table(platoon) and platoon.role == Role.PLATOON and platoon.duty != Duty.BATTERY
            if fights and not listed >> platoon.place & 1 and strength_of(battle, platoon, side) > best:
                choice, best = number, strength_of(battle, platoon, side)
        if choice == NOBODY:
            return
        platoon = platoon_at(battle, choice)
        listed |= 1 << platoon.place
        _add_candidate(battle, Change.BOLD, choice, NOBODY)
        _add_candidate(battle, Change.CAREFUL, choice, NOBODY)
        for index in range(battle.settings.objective_count):
            if battle.objectives[index].is_present and index != platoon.task:
                _add_candidate(battle, Change.SEND, choice, index)
        if platoon.sent_to != NOBODY:
            _add_candidate(battle, Change.SEND, choice, NOBODY)


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    settings, side = battle.settings, battle.core.side
    is_defender, turn = side == settings.defender, battle.core.turn + int(side == battle.first_side)
    battle.ai.candidate_count = 0
    _add_candidate(battle, Change.NOTHING, NOBODY, NOBODY)
    if is_defender and turn == settings.last_turn:
        return 1
    _add_candidate(battle, Change.BOLD, NOBODY, NOBODY)
    _add_candidate(battle, Change.CAREFUL, NOBODY, NOBODY)
    is_removing, has_ambush = is_defender and removals_due(battle, turn) > 0, False
    for index in range(NOBODY, settings.objective_count):
        may_focus = not is_defender and index != battle.sides[side].focus
        if may_focus and (index == NOBODY or battle.objectives[index].is_present):
            _add_candidate(battle, Change.FOCUS, NOBODY, index)
        if index != NOBODY and is_removing and may_remove(battle.objectives[index]):
            _add_candidate(battle, Change.GIVE_UP, NOBODY, index)
    is_withdrawing = is_defender and turn >= settings.withdraw_from and must_withdraw(battle)
    for number in platoon_range(battle, side):
        has_ambush |= platoon_at(battle, number).status == Status.IN_AMBUSH
        if is_withdrawing and is_present(platoon_at(battle, number)):
            _add_candidate(battle, Change.WITHDRAW, number, NOBODY)
    if has_ambush:
        _add_ambushes(battle, side)
    _add_platoon_orders(battle, side)
    return battle.ai.candidate_count


@kernel
def search_budget(battle: Battle, side: int) -> tuple[int, int]:
    return int(battle.weights[side].search_rollouts), int(battle.weights[side].search_horizon)


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    return win_probability(features(battle, tables, side), battle.weights[side].coefficients)


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Determinization. Nothing is hidden in this game: an ambush has no place until it is sprung."""
    return
