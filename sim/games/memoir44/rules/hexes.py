"""The board's geometry and its three sections.

A hex is (row, column) as in the editor: row 0 is at the top, and columns are doubled.
Kernels know a hex by its cell number. A rim of cells lies round the board, so a neighbour always has a number.
"""

import functools
from collections.abc import Callable

import numpy as np

Position = tuple[int, int]

ROWS, COLUMNS = 9, 25
POSITIONS = tuple((row, column) for row in range(ROWS) for column in range(row % 2, COLUMNS, 2))
CELLS = 149
OFF_BOARD = 0  # a cell of the rim
FARTHEST = 16

DIRECTIONS = ((-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1))
UPWARDS, DOWNWARDS = 0, 4  # the first of the two directions that lead that way

# The sections as the bottom player sees them. Each is a bit, since a hex may lie in two.
LEFT, CENTRE, RIGHT = 1, 2, 4
ANYWHERE = LEFT | CENTRE | RIGHT


def offset(rows: int, columns: int) -> int:
    """What a move by so many rows and columns adds to a cell number."""
    return ((COLUMNS + 2) * rows + columns) // 2


def cell(position: Position) -> int:
    return offset(position[0] + 1, position[1] + 1)


POSITION_OF = {cell(position): position for position in POSITIONS}


def named(position: Position) -> str:
    return f"{position[0]},{position[1]}"


def is_on_board(position: Position) -> bool:
    row, column = position
    return 0 <= row < ROWS and 0 <= column < COLUMNS and (row + column) % 2 == 0


@functools.cache
def neighbours(position: Position) -> tuple[tuple[int, Position], ...]:
    """Those on the board, each with its direction."""
    around = ((position[0] + rows, position[1] + columns) for rows, columns in DIRECTIONS)
    return tuple((direction, beside) for direction, beside in enumerate(around) if is_on_board(beside))


def connected_groups(are_linked: Callable[[Position, Position], bool]) -> dict[Position, frozenset[Position]]:
    """For each hex, all that a chain of linked neighbours joins it to."""
    groups: dict[Position, frozenset[Position]] = {}
    for first in POSITIONS:
        if first not in groups:
            group, pending = {first}, [first]
            for here in pending:
                found = [there for _, there in neighbours(here) if there not in group and are_linked(here, there)]
                group.update(found)
                pending += found
            groups |= dict.fromkeys(pending, frozenset(group))
    return groups


def distance(start: Position, end: Position) -> int:
    rows, columns = abs(start[0] - end[0]), abs(start[1] - end[1])
    return max(rows, (rows + columns) // 2)


def sections(position: Position) -> int:
    column = position[1]
    return LEFT * (column <= 7) | CENTRE * (7 <= column <= 17) | RIGHT * (column >= 17)


@functools.cache
def between(rows: int, columns: int) -> tuple[tuple[Position, Position], ...]:
    """What the line from (0, 0) to a hex passes: the two hexes of an edge that it follows, or one hex twice."""
    segments: dict[tuple[float, float], list[Position]] = {}
    for row in range(min(rows, 0), max(rows, 0) + 1):
        for column in range(min(columns, 0) - 1, max(columns, 0) + 2):
            if (row + column) % 2 == 0 and (row, column) not in ((0, 0), (rows, columns)):
                enters, leaves = _segment((row, column), (rows, columns))
                if enters < leaves:
                    segments.setdefault((enters, leaves), []).append((row, column))
    return tuple((passed[0], passed[-1]) for _, passed in sorted(segments.items()))


def _segment(centre: Position, end: Position) -> tuple[float, float]:
    """The part of the line, from 0 to 1, that is no nearer to any neighbour than to `centre`.

    Each end is a single division of small whole numbers, so ends that are equal compare as equal.
    """
    enters, leaves = 0.0, 1.0
    for rows, columns in DIRECTIONS:
        slope, limit = 3 * rows * end[0] + columns * end[1], 3 * rows * centre[0] + columns * centre[1] + 2
        if slope > 0:
            leaves = min(leaves, limit / slope)
        elif slope < 0:
            enters = max(enters, limit / slope)
        elif limit < 0:
            return 0.0, 0.0
    return enters, leaves


def _by_cell(values: list[int]) -> np.ndarray[tuple[int], np.dtype[np.int64]]:
    table = np.zeros(CELLS, np.int64)
    table[list(POSITION_OF)] = values
    return table


STEPS = np.array([offset(*direction) for direction in DIRECTIONS])
ROW, COLUMN = (_by_cell([position[axis] for position in POSITIONS]) for axis in range(2))
SECTIONS = _by_cell([sections(position) for position in POSITIONS])
PLACE = _by_cell(list(range(len(POSITIONS))))  # its place in POSITIONS
ON_BOARD = np.array(list(POSITION_OF))

_ROWS_APART, _COLUMNS_APART = abs(ROW[:, np.newaxis] - ROW), abs(COLUMN[:, np.newaxis] - COLUMN)
DISTANCES = np.maximum(_ROWS_APART, (_ROWS_APART + _COLUMNS_APART) // 2).astype(np.int8)
