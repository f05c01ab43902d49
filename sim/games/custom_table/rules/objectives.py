"""Who holds each objective at the end of a round, and the points for them."""

from sim.engine.bits import pop_lowest
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import Counter, EventKind
from sim.games.custom_table.rules.lookup import word
from sim.games.custom_table.state import Battle, Unit, side_at, unit_at
from sim.jit import inline, kernel


@inline
def steady_control(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Its `control` if it is not shaken."""
    if not battle.settings.has_control:
        return 1
    return word(tables, unit, word(tables, unit, at.CONTROL_AT) + unit.models_left)


@kernel
def claim_on(battle: Battle, tables: Tables, objective: int, side: int) -> int:
    """The sum of `control` in reach; or without that rule, 1 if any unit is in reach."""
    units, total = side_at(battle, side).standing, 0
    while units:
        number, units = pop_lowest(units)
        unit = unit_at(battle, number)
        total += steady_control(battle, tables, unit) * (unit.objectives >> objective & 1) * (unit.shaken == 0)
    return total if battle.settings.has_control else min(total, 1)


@inline
def holder_after(battle: Battle, objective: int, first: int, second: int) -> int:
    """Given the sides' claims. Equal claims leave it to nobody, even if it is sticky."""
    if first != second:
        return int(second > first)
    return battle.objectives[objective].holder if battle.settings.sticky and not first else NOBODY


@inline
def held_by(battle: Battle, side: int) -> int:
    held = 0
    for number in range(battle.settings.objective_count):
        held += battle.objectives[number].holder == side
    return held


@kernel
def score_objectives(battle: Battle, tables: Tables) -> None:
    core, settings = battle.core, battle.settings
    for number in range(settings.objective_count):
        first, second = claim_on(battle, tables, number, 0), claim_on(battle, tables, number, 1)
        holder, is_contested = holder_after(battle, number, first, second), first > 0 and second > 0
        is_new, battle.objectives[number].holder = holder != battle.objectives[number].holder, holder
        for side in range(2):
            count(core, tables, Counter.OBJECTIVES_CONTESTED, side, int(is_contested))
            count(core, tables, Counter.OBJECTIVES_SEIZED, side, int(is_new and holder == side))
        if is_new or is_contested:
            note(
                core,
                tables,
                EventKind.OBJECTIVE,
                max(holder, 0),
                NOBODY,
                NOBODY,
                (number, holder, int(is_contested), 0),
            )
    for side in range(2 if settings.objective_count and core.turn >= settings.first_scoring_round else 0):
        ours, gained = side_at(battle, side), held_by(battle, side)
        ours.points += gained
        note(core, tables, EventKind.SCORE, side, NOBODY, NOBODY, (gained, ours.points, 0, 0))
