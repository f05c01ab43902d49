"""The heuristic player's table of where a unit could go with a plain order, if the board were empty.

A row for each cell lists the hexes in reach, the nearest first. Each is a word of three parts: its cell; the same
again if the unit could battle from there, or else OFF_BOARD; and a bit for each earlier hex that leads to it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.games.memoir44.enums import Arm
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD, ON_BOARD, STEPS
from sim.games.memoir44.scenario.piece_schema import Unit

LONGEST_TABLED_MOVE = 3  # which reaches 37 hexes
HEX_COUNT = 37  # the place in a row of the number of its hexes
ATTACK_HEX_COUNT = 38  # and of how many there are up to the last that allows a battle
ROW_LENGTH = 39
CELL_BITS, CELL_MASK = 8, 255


@dataclass(slots=True)
class _Visit:
    cell: int
    cost: int
    limit: int  # the longest move that the terrain on the way allows
    comes_from: int


def move_table(board: NDArray[Any], unit: Unit) -> Words:
    """`board` holds the `Hex` records."""
    arm = Arm[unit.arm.upper()]
    terrain = {name: board[name].tolist() for name in ("first_step_only", "slow_exit", "longest_move")}
    terrain["stop"], costs = board["stop"][:, arm].tolist(), board["edges"]["cost"][:, arm].tolist()
    edges = [list(zip(STEPS.tolist(), by_direction, strict=True)) for by_direction in costs]
    battle_after = board["battle_after"][:, arm].tolist()
    table = np.zeros((CELLS, ROW_LENGTH), np.int64)
    for start in ON_BOARD.tolist():
        visits = _visits(terrain, edges, start, min(unit.move, 1) if terrain["slow_exit"][start] else unit.move)
        for place, visit in enumerate(visits):
            is_allowed = visit.cost * (not unit.battles_on_entry) <= battle_after[visit.cell]
            may_battle = place == 0 or (visit.cost <= unit.move_and_battle and is_allowed)
            attack_from = visit.cell if may_battle else OFF_BOARD
            table[start, place] = visit.cell | attack_from << CELL_BITS | visit.comes_from << 2 * CELL_BITS
            if may_battle:
                table[start, ATTACK_HEX_COUNT] = place + 1
        table[start, HEX_COUNT] = len(visits)
    return table.ravel()


def _visits(terrain: dict[str, list[int]], edges: list[list[tuple[int, int]]], start: int, move: int) -> list[_Visit]:
    """The nearest first."""
    visits = {start: _Visit(start, 0, move, 0)}
    for total in range(1, move + 1):
        for place, visit in enumerate(list(visits.values())):
            for step, cost in [] if place and terrain["stop"][visit.cell] else edges[visit.cell]:
                if not cost or visit.cost + cost != total:
                    continue
                cell = visit.cell + step
                limit = min(visit.limit, terrain["longest_move"][cell])
                if total <= limit and not (place and terrain["first_step_only"][cell]):
                    known = visits.get(cell) or visits.setdefault(cell, _Visit(cell, total, limit, 0))
                    if known.cost == total and limit >= known.limit:
                        known.comes_from, known.limit = known.comes_from * (limit == known.limit) | 1 << place, limit
    return list(visits.values())
