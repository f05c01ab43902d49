"""What search needs: its options, each of which is one change to the heuristic's turn, and the value of a position."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.ai.evaluation import chance_to_take, deadlines, evaluate_objectives
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.enums import Status
from sim.games.flames_of_war.rules.platoons import is_present, morale_margin
from sim.games.flames_of_war.rules.victory import can_take, holds
from sim.games.flames_of_war.rules.withdrawal import may_remove, must_withdraw, removals_due
from sim.games.flames_of_war.state import MAX_CANDIDATES, Battle, Change, platoon_at, platoon_range
from sim.jit import kernel


@kernel
def _add_candidate(battle: Battle, change: Change, choice: int) -> None:
    if battle.ai.candidate_count < MAX_CANDIDATES:
        candidate = battle.ai.candidates[battle.ai.candidate_count]
        candidate.change, candidate.choice = change, choice
        battle.ai.candidate_count += 1


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    settings, side = battle.settings, battle.core.side
    is_defender, turn = side == settings.defender, battle.core.turn + int(side == battle.first_side)
    battle.ai.candidate_count = 0
    _add_candidate(battle, Change.NOTHING, NOBODY)
    if is_defender and turn == settings.last_turn:
        return 1
    _add_candidate(battle, Change.BOLD, NOBODY)
    _add_candidate(battle, Change.CAREFUL, NOBODY)
    is_removing, has_ambush = is_defender and removals_due(battle, turn) > 0, False
    for index in range(NOBODY, settings.objective_count):
        may_focus = not is_defender and index != battle.sides[side].focus
        if may_focus and (index == NOBODY or battle.objectives[index].is_present):
            _add_candidate(battle, Change.FOCUS, index)
        if index != NOBODY and is_removing and may_remove(battle.objectives[index]):
            _add_candidate(battle, Change.GIVE_UP, index)
    is_withdrawing = is_defender and turn >= settings.withdraw_from and must_withdraw(battle)
    for number in platoon_range(battle, side):
        has_ambush |= platoon_at(battle, number).status == Status.IN_AMBUSH
        if is_withdrawing and is_present(platoon_at(battle, number)):
            _add_candidate(battle, Change.WITHDRAW, number)
    if has_ambush:
        _add_candidate(battle, Change.SPRING, NOBODY)
        _add_candidate(battle, Change.WAIT, NOBODY)
    return battle.ai.candidate_count


@kernel
def _win_chance(battle: Battle, weights: Weights, side: int) -> float:
    """An estimate of the chance that a side wins before time runs out: by an objective, or by breaking the enemy."""
    margin = morale_margin(battle, 1 - side)
    fails = weights.value_morale_holds if margin < 0 else 1 - weights.value_morale_risk / (1 + margin)
    next_turn = battle.core.turn + int(side == battle.first_side or side != battle.core.side)
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if can_take(objective, side):
            if side == battle.core.side and next_turn >= battle.settings.win_from and holds(battle, side, objective):
                return 1.0
            spare = deadlines(battle, side, objective)[1] - next_turn + 1 - objective.nearest[side]
            time = min(max(spare + weights.value_time_margin, 0.0) / weights.value_time_turns, weights.value_time_limit)
            fails *= 1 - time * chance_to_take(weights, objective.pressure[side], objective.pressure[1 - side])
    return 1 - fails


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    evaluate_objectives(battle, side)
    weights, lead, total = battle.weights[side], 0.0, 1.0
    ours, theirs = _win_chance(battle, weights, side), _win_chance(battle, weights, 1 - side)
    if side == battle.settings.defender:
        return 1 - theirs * (1 - ours * weights.value_defender_chance)
    if battle.settings.defender != NOBODY:
        return ours * (1 - theirs * weights.value_defender_chance)
    for number in range(battle.sides[1].end):
        platoon = platoon_at(battle, number)
        if platoon.status <= Status.IN_RESERVE:
            lead, total = lead + platoon.strength * (1 if platoon.side == side else -1), total + platoon.strength
    return min(max(0.5 + weights.value_chances * (ours - theirs) + weights.value_strength * lead / total, 0.0), 1.0)


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Determinization. Nothing is hidden in this game: an ambush has no place until it is sprung."""
