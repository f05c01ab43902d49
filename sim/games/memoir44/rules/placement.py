"""Putting a unit on a hex, and taking it off the board."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import Ending
from sim.games.memoir44.rules.hexes import OFF_BOARD
from sim.games.memoir44.rules.objectives import update_held, update_objectives
from sim.games.memoir44.rules.victory import gain_medals, win
from sim.games.memoir44.rules.wire_and_sandbags import abandon_sandbags
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def remove_from_hex(battle: Battle, unit: Unit) -> None:
    hex_at(battle, unit.hex).unit = NOBODY
    update_held(battle, unit, unit.hex, -1)


@kernel
def place_on_hex(battle: Battle, unit: Unit, cell: int) -> None:
    unit.hex, unit.is_ranged_in = cell, False
    hex_at(battle, cell).unit = unit.number
    update_held(battle, unit, cell, 1)


@kernel
def step(battle: Battle, tables: Tables, unit: Unit, cell: int) -> None:
    """Objectives are tested after every step."""
    has_objective = hex_at(battle, unit.hex).objectives | hex_at(battle, cell).objectives
    remove_from_hex(battle, unit)
    place_on_hex(battle, unit, cell)
    if has_objective:
        update_objectives(battle, tables, NOBODY)


@kernel
def leave_board(battle: Battle, tables: Tables, unit: Unit, scorer: int, medals: int) -> None:
    """Take a unit off. It gives up its objective before anyone gains the medals for it."""
    ours, has_objective = battle.sides[unit.side], hex_at(battle, unit.hex).objectives
    abandon_sandbags(battle, unit)
    remove_from_hex(battle, unit)
    unit.hex = OFF_BOARD
    left = 0
    for place in range(ours.units_left):
        ours.on_board[left] = ours.on_board[place]
        left += ours.on_board[place] != unit.number
    ours.units_left = left
    if has_objective:
        update_objectives(battle, tables, NOBODY)
    gain_medals(battle, scorer, medals)
    if left == 0:
        win(battle, 1 - unit.side, Ending.NO_UNITS_LEFT)
