"""What search needs: the options that it tries, each one change to the heuristic's turn, and how a battle stands."""

from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.appraisal import deadlines, strength_of, weigh_objectives
from sim.games.flames_of_war.platoons import is_present, platoons_destroyed, platoons_on_table
from sim.games.flames_of_war.state import MOST_IDEAS, Battle, Change, platoon_at
from sim.games.flames_of_war.tasks import chance_to_take
from sim.games.flames_of_war.terms import Status
from sim.games.flames_of_war.victory import can_take, holds
from sim.games.flames_of_war.withdrawal import may_remove
from sim.jit import kernel


@kernel
def _consider(battle: Battle, change: Change, choice: int) -> None:
    if battle.idea_count < MOST_IDEAS:
        idea = battle.ideas[battle.idea_count]
        idea.change, idea.choice = change, choice
        battle.idea_count += 1


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    rules, side = battle.rules, battle.core.side
    ours, turn = battle.sides[side], battle.core.turn + int(side == battle.first_side)
    battle.idea_count = 0
    _consider(battle, Change.NOTHING, NOBODY)
    if side == rules.defender and turn == rules.last_turn:
        return 1
    _consider(battle, Change.BOLD, NOBODY)
    _consider(battle, Change.CAREFUL, NOBODY)
    is_removing = False
    for index in range(rules.removal_count if side == rules.defender else 0):
        is_removing |= rules.removals[index] == turn
    for index in range(NOBODY, rules.objective_count):
        may_focus = side != rules.defender and index != ours.focus
        if may_focus and (index == NOBODY or battle.objectives[index].is_present):
            _consider(battle, Change.FOCUS, index)
        if index != NOBODY and is_removing and may_remove(battle.objectives[index]):
            _consider(battle, Change.GIVE_UP, index)
    is_withdrawing = side == rules.defender and turn >= rules.withdraw_from
    is_withdrawing = is_withdrawing and platoons_on_table(battle, side) + battle.delay_counters >= rules.withdraw_at
    has_ambush = False
    for number in range(ours.first, ours.last):
        has_ambush |= platoon_at(battle, number).status == Status.IN_AMBUSH
        if is_withdrawing and is_present(platoon_at(battle, number)):
            _consider(battle, Change.WITHDRAW, number)
    if has_ambush:
        _consider(battle, Change.SPRING, NOBODY)
        _consider(battle, Change.WAIT, NOBODY)
    return battle.idea_count


@kernel
def _prospects(battle: Battle, side: int) -> float:
    """A guess at the chance that a side wins before time runs out: by an objective, or by breaking the enemy."""
    margin = platoons_on_table(battle, 1 - side) - platoons_destroyed(battle, 1 - side)
    fails = 0.4 if margin < 0 else 1 - 0.4 / (1 + margin)
    next_turn = battle.core.turn + int(side == battle.first_side or side != battle.core.side)
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if can_take(objective, side):
            if side == battle.core.side and next_turn >= battle.rules.win_from and holds(battle, side, objective):
                return 1.0
            turns_left = deadlines(battle, side, objective)[1] - next_turn + 1
            time = min(max(turns_left - objective.nearest[side] + 0.2, 0.0) / 3, 0.9)
            fails *= 1 - time * chance_to_take(objective.pressure[side], objective.pressure[1 - side])
    return 1 - fails


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    weigh_objectives(battle)
    ours, theirs = _prospects(battle, side), _prospects(battle, 1 - side)
    if side == battle.rules.defender:
        return 1 - theirs * (1 - ours / 2)
    if battle.rules.defender != NOBODY:
        return ours * (1 - theirs / 2)
    lead, total = 0.0, 1.0
    for number in range(battle.sides[1].last):
        platoon = platoon_at(battle, number)
        if platoon.status <= Status.IN_RESERVE:
            lead += strength_of(platoon) * (1 if platoon.side == side else -1)
            total += strength_of(platoon)
    return 0.5 + 0.35 * (ours - theirs) + 0.15 * lead / total


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Nothing is hidden: an ambush has no place until it is sprung."""
