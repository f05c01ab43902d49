"""Objectives, victory points, and the end of a battle."""

from sim.engine.recording import end_battle, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import DRAWN, Fate
from sim.games.fire_and_sword.enums import Ending, EventKind, MoraleState
from sim.games.fire_and_sword.rules.casualties import remove_unit
from sim.games.fire_and_sword.state import ALL_UNITS, Battle, Objective, Unit, is_active, unit_at
from sim.jit import inline, kernel, scratch
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, distance_to, to_local
from sim.tabletop.unit_index import units_near


@inline
def distance_from(unit: Unit, objective: Objective) -> float:
    """From a unit's edge to an objective's; 0 on it."""
    return max(distance_to(block_of(unit.at), objective.x, objective.y) - objective.radius - EPSILON, 0.0)


@inline
def is_on(unit: Unit, objective: Objective) -> bool:
    right, ahead = to_local(block_of(unit.at), objective.x, objective.y)
    across, along = max(abs(right) - unit.at.half_width, 0.0), max(abs(ahead) - unit.at.half_depth, 0.0)
    return across * across + along * along <= (objective.radius + EPSILON) ** 2


@kernel
def held_points(battle: Battle) -> tuple[int, int]:
    """Each side's victory points from the objectives that it alone is on."""
    first, second, near = 0, 0, scratch(ALL_UNITS)
    for place in range(battle.settings.objective_count):
        objective, present = battle.objectives[place], 0
        for index in range(
            units_near(battle.unit_index, objective.x, objective.y, objective.radius, (NOBODY, NOBODY), near)
        ):
            unit = unit_at(battle, near[index])
            present |= (unit.fights & is_active(unit) & is_on(unit, objective)) << unit.side
        first += objective.victory_points * (present == 1)
        second += objective.victory_points * (present == 2)
    return first, second


@inline
def loss_points(battle: Battle, side: int) -> int:
    """A side's victory points for the share of the enemy's army that is destroyed or fleeing, to the nearest point."""
    theirs, share = battle.sides[1 - side], 0.0
    for number in range(theirs.first, theirs.end):
        unit = unit_at(battle, number)
        share += unit.share * (unit.start_bases - unit.bases_left * is_active(unit))
    return int(battle.settings.loss_points * share + 0.5 + EPSILON)


@inline
def update_victory_points(battle: Battle) -> None:
    """Score the battle as if it ended at this moment."""
    first, second = held_points(battle) if battle.settings.objective_count else (0, 0)
    battle.sides[0].victory_points = first + loss_points(battle, 0) + battle.sides[0].starting_points
    battle.sides[1].victory_points = second + loss_points(battle, 1) + battle.sides[1].starting_points


@inline
def is_decided(battle: Battle) -> bool:
    return battle.core.turn == battle.settings.last_turn or not (battle.sides[0].fighters and battle.sides[1].fighters)


@kernel
def declare_result(battle: Battle, tables: Tables) -> None:
    """A side that alone has fighting units left wins, whatever the score. Those still in flight count as fled."""
    first, second = battle.sides[0], battle.sides[1]
    if first.fighters and second.fighters:
        lead, ending = first.victory_points - second.victory_points, Ending.TURN_LIMIT
    else:
        lead, ending = first.fighters - second.fighters, Ending.NO_UNITS_LEFT
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        if unit.is_present and unit.morale_state == MoraleState.FLEEING:
            remove_unit(battle, tables, unit, Fate.FLED)
    values = first.victory_points, second.victory_points, 0, 0
    note(battle.core, tables, EventKind.SCORE.value, 0, NOBODY, NOBODY, values)
    end_battle(battle.core, 0 if lead > 0 else 1 if lead < 0 else DRAWN, ending.value)
