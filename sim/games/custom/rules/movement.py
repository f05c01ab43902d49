"""Step 2 of a turn: both sides move at once.

Every closing unit travels at the speed of its `move`, and stops when the nearest enemy is at the range
that it wants. So closing units share a gap in proportion to their moves, and nobody passes an enemy.
"""

import math

from sim.combat.range_bands import EPSILON
from sim.engine.recording import note
from sim.engine.state import Tables
from sim.games.custom.ai.reactions import range_to_stop_at
from sim.games.custom.enums import EventKind
from sim.games.custom.state import Battle, Unit, gap
from sim.jit import inline, kernel


@inline
def foremost(battle: Battle, side: int) -> int:
    """The unit of a side that is nearest to every enemy. Ties go to the file's order."""
    standing = battle.sides[side].standing_units
    first = standing[0]
    for place in range(1, battle.sides[side].standing):
        if battle.units[standing[place]].advance > battle.units[first].advance + EPSILON:
            first = standing[place]
    return first


@kernel
def _time_to_stop(battle: Battle, unit: Unit) -> float:
    """The share of a turn after which, at present speeds, an enemy is as near as the unit wants."""
    theirs, soonest = battle.sides[1 - unit.side], math.inf
    for place in range(theirs.standing):
        enemy = battle.units[theirs.standing_units[place]]
        to_close = battle.settings.distance - unit.advance - enemy.advance - unit.stops_at
        soonest = min(soonest, to_close / (unit.speed + enemy.speed))
    return max(soonest, 0.0)


@kernel
def _stop_those_in_place(battle: Battle) -> int:
    """Returns how many units are still closing."""
    closing = 0
    for side in range(2):
        nearest = battle.units[foremost(battle, 1 - side)]
        for place in range(battle.sides[side].standing):
            unit = battle.units[battle.sides[side].standing_units[place]]
            if battle.settings.distance - unit.advance - nearest.advance < unit.stops_at + 2 * EPSILON:
                unit.speed = 0.0
            closing += unit.speed > 0
    return closing


@kernel
def close_in(battle: Battle) -> None:
    """Move each unit that has a `speed` towards its `stops_at`, from one unit's stop to the next."""
    time_left = 1.0
    while time_left > 0 and _stop_those_in_place(battle):
        time = time_left
        for index in range(battle.settings.unit_count):
            if battle.units[index].speed:
                time = min(time, _time_to_stop(battle, battle.units[index]))
        for index in range(battle.settings.unit_count):
            unit = battle.units[index]
            unit.advance += unit.speed * time
            unit.moved |= unit.speed > 0
        time_left -= time


@kernel
def move(battle: Battle, tables: Tables) -> None:
    for index in range(battle.settings.unit_count):
        unit = battle.units[index]
        unit.moved, unit.speed, unit.advance_at_turn_start = 0, 0.0, unit.advance
    for side in range(2):
        nearest = battle.units[foremost(battle, 1 - side)]
        for place in range(battle.sides[side].standing):
            unit = battle.units[battle.sides[side].standing_units[place]]
            if unit.move:
                unit.speed, unit.stops_at = unit.move, range_to_stop_at(battle, tables, unit, nearest)
    close_in(battle)
    if len(tables.log):
        for index in range(battle.settings.unit_count):
            unit = battle.units[index]
            if unit.moved:
                enemy = foremost(battle, 1 - unit.side)
                values = round(unit.advance - unit.advance_at_turn_start), gap(battle, unit, battle.units[enemy]), 0, 0
                note(battle.core, tables, EventKind.MOVE, unit.side, index, enemy, values)
