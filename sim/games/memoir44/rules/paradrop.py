"""The paradrop. Each figure starts over the hex aimed at, and drifts four times."""

from sim.dice.streams import derive, pick
from sim.engine.recording import count, note
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44.enums import Counter, EventKind
from sim.games.memoir44.rules.hexes import OFF_BOARD, SECTIONS, STEPS
from sim.games.memoir44.rules.placement import place_on_hex
from sim.games.memoir44.rules.rolls import Purpose, roll_key
from sim.games.memoir44.scenario.schema import DRIFTS
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import Array, kernel, scratch

_ALL_UNITS = 2 * MAX_UNITS


@kernel
def drift(cell: int, key: int) -> int:
    """Each time it stays, or goes to a neighbour on the board, all being equally likely."""
    options = scratch(7)
    for nth in range(DRIFTS):
        options[0], found = cell, 1
        for direction in range(6):
            options[found] = cell + STEPS[direction]
            found += SECTIONS[cell + STEPS[direction]] != 0
        cell = options[pick(derive(key, nth), found)]
    return cell


@kernel
def is_dropping(unit: Unit, side: int) -> bool:
    return unit.side == side and unit.hex == OFF_BOARD


@kernel
def drop(battle: Battle, tables: Tables, side: int, aim: int) -> None:
    landings, dropped = scratch(_ALL_UNITS), 0
    for index in range(battle.settings.unit_count):
        landings[index] = OFF_BOARD
        if is_dropping(battle.units[index], side):
            landings[index] = drift(aim, roll_key(battle, Purpose.SET_UP, side, dropped))
            dropped += 1
    land(battle, tables, landings)


@kernel
def land(battle: Battle, tables: Tables, landings: Array[int]) -> None:
    """A figure is lost, for no medal, on a unit, on terrain closed to it, or in the same hex as another."""
    for index in range(battle.settings.unit_count):
        unit, cell = battle.units[index], landings[index]
        if cell == OFF_BOARD:
            continue
        ours, ground, figures = battle.sides[unit.side], hex_at(battle, cell), 0
        for other in range(battle.settings.unit_count):
            figures += landings[other] == cell
        is_safe = figures == 1 and ground.unit == NOBODY and not ground.closed[unit.arm]
        note(battle.core, tables, EventKind.PARADROP, unit.side, index, NOBODY, (cell, int(is_safe), 0, 0))
        if is_safe:
            place_on_hex(battle, unit, cell)
            ours.on_board[ours.units_left] = index
            ours.units_left += 1
            ours.survivors += unit.figures
            count(battle.core, tables, Counter.UNITS_LANDED, unit.side, 1)
        else:
            unit.fate = Fate.WITHDRAWN
