"""Medals, objectives and the end of the battle."""

from sim.engine.recording import end_battle, note
from sim.engine.state import NOBODY, UNDECIDED, Tables
from sim.games.memoir44.state import Battle, Objective, Unit, hex_at
from sim.games.memoir44.terms import Award, Ending, Happening
from sim.jit import inline, kernel


@inline
def is_over(battle: Battle) -> bool:
    return battle.core.winner != UNDECIDED


@kernel
def win(battle: Battle, winner: int, ending: int) -> None:
    if not is_over(battle):
        end_battle(battle.core, winner, ending)


@kernel
def gain_medals(battle: Battle, side: int, medals: int) -> None:
    """The game ends the moment that a side has enough, and the score stops there."""
    ours = battle.sides[side]
    if not is_over(battle):
        ours.medals = min(ours.medals + medals, ours.medals_needed)
        if ours.medals == ours.medals_needed:
            win(battle, side, Ending.MEDALS)


@kernel
def stand_on(battle: Battle, unit: Unit, cell: int, change: int) -> None:
    """Count a unit on to (1) or off (-1) the objectives of a hex."""
    parts = hex_at(battle, cell).objectives
    if parts:
        for index in range(battle.rules.objective_count):
            battle.objectives[index].held[unit.side] += change * (parts >> index & 1)


@kernel
def earns(objective: Objective, side: int) -> bool:
    """Whether a side has an objective's medals, as things stand."""
    ours, theirs, has_it = objective.held[side], objective.held[1 - side], objective.is_won[side]
    enough = ours >= objective.hold
    if objective.kind == Award.PERMANENT:
        return has_it or (enough and not objective.is_won[1 - side])
    if objective.kind == Award.MAJORITY:
        return enough and ours > theirs
    if objective.kind == Award.SOLE_CONTROL:
        return enough and theirs == 0
    if objective.kind == Award.LAST_TO_OCCUPY:
        return has_it if enough == (theirs >= objective.hold) else enough
    return enough and objective.kind == Award.TEMPORARY


@kernel
def review_objectives(battle: Battle, tables: Tables, starting_side: int) -> None:
    """`starting_side` is the one whose turn is beginning, or NOBODY. Losses count before gains."""
    for gaining in range(2):
        for index in range(battle.rules.objective_count):
            objective = battle.objectives[index]
            for side in range(2):
                is_due = objective.is_for[side] and (side == starting_side or not objective.turn_start)
                if is_due and objective.is_won[side] != gaining and earns(objective, side) == gaining:
                    _change_hands(battle, tables, index, side)


@kernel
def _change_hands(battle: Battle, tables: Tables, index: int, side: int) -> None:
    if not is_over(battle):
        objective, ours = battle.objectives[index], battle.sides[side]
        objective.is_won[side] = not objective.is_won[side]
        change = objective.medals if objective.is_won[side] else -objective.medals
        ours.objective_medals += change
        gain_medals(battle, side, change)
        note(battle.core, tables, Happening.OBJECTIVE, side, NOBODY, NOBODY, (index, change, ours.medals, 0))


@kernel
def exit_medals(battle: Battle, side: int, cell: int) -> int:
    medals, parts = 0, hex_at(battle, cell).objectives
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if parts >> index & 1 and objective.kind == Award.EXIT and objective.is_for[side]:
            medals = max(medals, objective.medals)
    return medals


@kernel
def check_sudden_death(battle: Battle, side: int) -> None:
    """At the end of a side's turn."""
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if objective.kind == Award.SUDDEN_DEATH and objective.is_for[side] and objective.held[side] >= objective.hold:
            win(battle, side, Ending.SUDDEN_DEATH)
