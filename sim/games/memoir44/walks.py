"""The heuristic player's chart of where a unit could go with a plain order, if the board were empty.

A row for each cell lists the hexes in reach, the nearest first. Each is a word of three parts: its cell; the same
again if the unit could battle from there, or else OFF_BOARD; and a bit for each earlier hex that leads to it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.games.memoir44.hexes import CELLS, OFF_BOARD, ON_BOARD, STEPS
from sim.games.memoir44.scenario import Unit
from sim.games.memoir44.terms import Arm

LONGEST_WALK = 3  # which reaches 37 hexes
HEXES, STANDS = 37, 38  # a row ends in their number, and in how many lead up to the last that allows a battle
WALK_ROW = 39
CELL_BITS, CELL_MASK = 8, 255


@dataclass
class _Visit:
    cell: int
    cost: int
    limit: int  # the longest move that the terrain on the way allows
    comes_from: int


def walk_table(board: NDArray[Any], unit: Unit) -> Words:
    """`board` holds the `Hex` records."""
    terrain = {name: board[name].tolist() for name in ("stop", "first_step_only", "slow_exit", "longest_move")}
    costs = board["ways"]["cost"][:, Arm[unit.arm.upper()]].tolist()
    ways = [list(zip(STEPS.tolist(), by_direction, strict=True)) for by_direction in costs]
    battles_on_entry = (board["battle_on_entry"] | unit.battles_on_entry).tolist()
    table = np.zeros((CELLS, WALK_ROW), np.int64)
    for start in ON_BOARD.tolist():
        visits = _visits(terrain, ways, start, min(unit.move, 1) if terrain["slow_exit"][start] else unit.move)
        for place, visit in enumerate(visits):
            may_battle = place == 0 or (visit.cost <= unit.move_and_battle and battles_on_entry[visit.cell])
            stand = visit.cell if may_battle else OFF_BOARD
            table[start, place] = visit.cell | stand << CELL_BITS | visit.comes_from << 2 * CELL_BITS
            if may_battle:
                table[start, STANDS] = place + 1
        table[start, HEXES] = len(visits)
    return table.ravel()


def _visits(terrain: dict[str, list[int]], ways: list[list[tuple[int, int]]], start: int, move: int) -> list[_Visit]:
    """The nearest first."""
    visits = {start: _Visit(start, 0, move, 0)}
    for total in range(1, move + 1):
        for place, visit in enumerate(list(visits.values())):
            for step, cost in [] if place and terrain["stop"][visit.cell] else ways[visit.cell]:
                cell = visit.cell + step
                limit = min(visit.limit, terrain["longest_move"][cell])
                if cost and visit.cost + cost == total <= limit and not (place and terrain["first_step_only"][cell]):
                    known = visits.setdefault(cell, _Visit(cell, total, limit, 0))
                    if known.cost == total and limit >= known.limit:
                        known.comes_from, known.limit = known.comes_from * (limit == known.limit) | 1 << place, limit
    return list(visits.values())
