"""Objectives and exits: who holds each kind, and the medals that it gives."""

from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import Arm, EventKind, ObjectiveKind
from sim.games.memoir44.rules.victory import gain_medals, is_over
from sim.games.memoir44.state import Battle, Objective, Unit, hex_at
from sim.jit import kernel


@kernel
def update_held(battle: Battle, unit: Unit, cell: int, change: int) -> None:
    """Count a unit on to (1) or off (-1) the objectives of a hex."""
    bits = hex_at(battle, cell).objectives
    if bits:
        for index in range(battle.settings.objective_count):
            battle.objectives[index].held[unit.side] += change * (bits >> index & 1)


@kernel
def holds_objective(objective: Objective, side: int) -> bool:
    """Whether a side has an objective's medals, as things stand."""
    ours, theirs, has_it = objective.held[side], objective.held[1 - side], objective.is_won[side]
    enough = ours >= objective.hold
    if objective.kind == ObjectiveKind.PERMANENT:
        return has_it or (enough and not objective.is_won[1 - side])
    if objective.kind == ObjectiveKind.MAJORITY:
        return enough and ours > theirs
    if objective.kind == ObjectiveKind.SOLE_CONTROL:
        return enough and theirs == 0
    if objective.kind == ObjectiveKind.LAST_TO_OCCUPY:
        return has_it if enough == (theirs >= objective.hold) else enough
    if objective.kind == ObjectiveKind.DENIAL:
        return theirs < objective.hold
    return enough and objective.kind == ObjectiveKind.TEMPORARY


@kernel
def update_objectives(battle: Battle, tables: Tables, starting_side: int) -> None:
    """`starting_side` is the one whose turn is beginning, or NOBODY. Losses count before gains."""
    for gaining in range(2):
        for index in range(battle.settings.objective_count):
            objective = battle.objectives[index]
            for side in range(2):
                is_due = objective.is_for[side] and (side == starting_side or not objective.turn_start)
                if is_due and objective.is_won[side] != gaining and holds_objective(objective, side) == gaining:
                    _flip_objective(battle, tables, index, side)


@kernel
def _flip_objective(battle: Battle, tables: Tables, index: int, side: int) -> None:
    if not is_over(battle):
        objective, ours = battle.objectives[index], battle.sides[side]
        objective.is_won[side] = not objective.is_won[side]
        change = objective.medals if objective.is_won[side] else -objective.medals
        ours.objective_medals += change
        gain_medals(battle, side, change)
        note(battle.core, tables, EventKind.OBJECTIVE, side, NOBODY, NOBODY, (index, change, ours.medals, 0))


@kernel
def exit_medals(battle: Battle, unit: Unit, cell: int) -> int:
    medals, bits = 0, hex_at(battle, cell).objectives
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if bits >> index & 1 and objective.kind == ObjectiveKind.EXIT and objective.is_for[unit.side]:
            medals = max(medals, objective.infantry_medals if unit.arm == Arm.INFANTRY else objective.medals)
    return medals
