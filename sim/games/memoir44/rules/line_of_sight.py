"""Line of sight."""

import numpy as np
from numpy.typing import NDArray

from sim.engine.state import NOBODY
from sim.games.memoir44.rules import hexes
from sim.games.memoir44.rules.hexes import COLUMN, COLUMNS, ROW, ROWS
from sim.games.memoir44.scenario.piece_schema import MAX_RANGE
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import inline, kernel, unsigned


def _lines() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By rows and columns apart, a line's part of a list of pairs; and that list, as offsets from its start."""
    parts = np.zeros((2 * ROWS, 2 * COLUMNS, 2), np.int64)
    pairs: list[list[int]] = []
    for rows in range(1 - ROWS, ROWS):
        for columns in range(1 - COLUMNS, COLUMNS):
            if (rows + columns) % 2 == 0 and hexes.distance((0, 0), (rows, columns)) <= MAX_RANGE:
                down, right = (-1 if rows < 0 else 1), (-1 if columns < 0 else 1)
                line = hexes.between(abs(rows), abs(columns))
                parts[ROWS + rows, COLUMNS + columns] = len(pairs), len(pairs) + len(line)
                pairs += [[hexes.offset(down * row, right * column) for row, column in pair] for pair in line]
    return parts, np.array(pairs)


_LINES, _PAIRS = _lines()


@inline
def _blocks(battle: Battle, unit: Unit, cell: int, hill_group: int) -> bool:
    ground = hex_at(battle, cell)
    in_the_way = (ground.unit != NOBODY) & (ground.unit != unit.number) | ground.blocks_sight
    in_the_way |= ground.hill_blocks_sight & (ground.hill_group != hill_group)
    return in_the_way & unit.needs_sight | ground.blocks_fire[unsigned(unit.arm)]


@kernel
def has_line_of_sight(battle: Battle, unit: Unit, start: int, end: int) -> bool:
    """For a unit that stands on `start`, or would. A line along an edge is blocked only if both sides block.

    Hills do not block between two units on the same group of hills. A lake blocks only with its second hex.
    """
    if not (unit.needs_sight or battle.settings.has_fire_blockers):
        return True
    here, there = hex_at(battle, start).hill_group, hex_at(battle, end).hill_group
    hill_group = here * (here == there)
    rows = unsigned(ROWS + ROW[unsigned(end)] - ROW[unsigned(start)])
    columns = unsigned(COLUMNS + COLUMN[unsigned(end)] - COLUMN[unsigned(start)])
    halves = 0
    for pair in range(_LINES[rows, columns, 0], _LINES[rows, columns, 1]):
        one, other = start + _PAIRS[unsigned(pair), 0], start + _PAIRS[unsigned(pair), 1]
        if _blocks(battle, unit, one, hill_group) & _blocks(battle, unit, other, hill_group):
            return False
        if battle.settings.has_half_blockers:
            halves += hex_at(battle, one).half_blocks_sight and hex_at(battle, other).half_blocks_sight
    return halves < 2 or not unit.needs_sight
