"""The paradrop. Each figure starts over the hex aimed at, and drifts four times."""

from sim.dice.streams import derive, pick
from sim.engine.players import pick_any, plays_at_random
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44.hexes import OFF_BOARD, ON_BOARD, SECTIONS, STEPS
from sim.games.memoir44.movement import put
from sim.games.memoir44.rolls import Purpose, key_for
from sim.games.memoir44.scenario import DRIFTS
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.games.memoir44.terms import Counter, Happening
from sim.jit import Array, kernel, scratch


@kernel
def drift(cell: int, key: int) -> int:
    """Each time it stays, or goes to a neighbour on the board, all being equally likely."""
    options = scratch(7)
    for gust in range(DRIFTS):
        options[0], found = cell, 1
        for direction in range(6):
            options[found] = cell + STEPS[direction]
            found += SECTIONS[cell + STEPS[direction]] != 0
        cell = options[pick(derive(key, gust), found)]
    return cell


@kernel
def is_dropping(unit: Unit, side: int) -> bool:
    return unit.side == side and unit.hex == OFF_BOARD


@kernel
def drop(battle: Battle, tables: Tables, side: int) -> None:
    ours, landings = battle.sides[side], scratch(128)
    aim, dropped = ours.drop_zone, 0
    if aim == OFF_BOARD:
        return
    if plays_at_random(battle.core, side) and not ours.is_drop_zone_fixed:
        aim = ON_BOARD[pick_any(battle.core, len(ON_BOARD))]
    for index in range(battle.rules.unit_count):
        landings[index] = OFF_BOARD
        if is_dropping(battle.units[index], side):
            landings[index] = drift(aim, key_for(battle, Purpose.PARADROP, side, dropped))
            dropped += 1
    land(battle, tables, landings)


@kernel
def land(battle: Battle, tables: Tables, landings: Array[int]) -> None:
    """A figure is lost, for no medal, on a unit, on terrain closed to it, or in the same hex as another."""
    for index in range(battle.rules.unit_count):
        unit, cell = battle.units[index], landings[index]
        if cell == OFF_BOARD:
            continue
        ours, ground, figures = battle.sides[unit.side], hex_at(battle, cell), 0
        for other in range(battle.rules.unit_count):
            figures += landings[other] == cell
        is_safe = figures == 1 and ground.unit == NOBODY and not ground.closed[unit.arm]
        note(battle.core, tables, Happening.PARADROP, unit.side, index, NOBODY, (cell, int(is_safe), 0, 0))
        if is_safe:
            put(battle, unit, cell)
            ours.line[ours.standing] = index
            ours.standing += 1
            ours.survivors += unit.figures
            count(battle.core, tables, Counter.UNITS_LANDED, unit.side, 1)
        else:
            unit.fate = Fate.WITHDRAWN
