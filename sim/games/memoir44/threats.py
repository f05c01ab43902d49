"""The heuristic player's tables of danger: the dice that a unit could roll at each hex in its next turn.

They know the lasting terrain and nothing else: no other units, no sandbags and no cards.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.games.memoir44 import hexes
from sim.games.memoir44.hexes import CELLS, DISTANCES, FARTHEST, ON_BOARD, POSITIONS, STEPS, cell
from sim.games.memoir44.scenario import Unit
from sim.games.memoir44.terms import Arm

QUARTERS = 4  # menace is counted in quarters of a die
_FOR_A_STEP = 2  # taken off for each hex that the unit must move first

# A word holds the menace to four cells, so that a whole board is summed in a few instructions.
LANES, LANE_BITS = 4, 16
ROW_WORDS = -(-CELLS // LANES)


def menace_table(board: NDArray[Any], unit: Unit, victim: int) -> Words:
    """A row for each cell that the unit may stand on. `board` holds the `Hex` records, and `victim` is a side."""
    arm = Arm[unit.arm.upper()]
    standing = QUARTERS * _dice(board, unit, arm, victim)
    entering = standing * (board["battle_on_entry"] | unit.battles_on_entry)[:, np.newaxis]
    costs, onward = board["ways"]["cost"][ON_BOARD, arm, :, np.newaxis], np.zeros_like(standing)
    for _ in range(min(unit.move, unit.move_and_battle)):
        arrived = np.maximum(entering, onward * ~board["stop"][:, np.newaxis])
        onward[ON_BOARD] = ((arrived[ON_BOARD[:, np.newaxis] + STEPS] - _FOR_A_STEP * costs) * (costs > 0)).max(axis=1)
    table = np.zeros((CELLS, ROW_WORDS * LANES), "<u2")
    table[:, :CELLS] = np.maximum(standing, onward)
    return table.view("<i8").astype(np.int64).ravel()


def _dice(board: NDArray[Any], unit: Unit, arm: int, victim: int) -> NDArray[np.int16]:
    """By the attacker's cell and the target's."""
    by_range = np.array([0, *unit.dice, *[0] * FARTHEST], np.int16)[DISTANCES]
    shelter, is_high = board["shelter"][:, victim], board["plateau"][:, np.newaxis] > 0
    cover = np.where(is_high, shelter["cover_from_hill"][:, arm], shelter["cover"][:, arm])
    dice = (by_range - board["penalty"][:, arm, np.newaxis] - cover).clip(min=0) * board["battle"][:, np.newaxis]
    if unit.needs_sight or board["blocks_fire"][:, arm].any():
        start, end, *passed = _lines(len(unit.dice))
        plateau = board["plateau"][start] * (board["plateau"][start] == board["plateau"][end])
        is_blocked = np.ones(len(start), bool)
        for cells in passed:
            hides = board["hill_blocks_sight"][cells] & (board["plateau"][cells] != plateau)
            is_blocked &= (hides | board["blocks_sight"][cells]) & unit.needs_sight | (
                board["blocks_fire"][cells, arm] > 0
            )
        dice[start[is_blocked], end[is_blocked]] = 0
    return np.asarray(dice, np.int16)


@functools.cache
def _lines(reach: int) -> NDArray[np.int64]:
    """For every stretch of every line of sight: its two ends, and the two cells that must both block it."""
    stretches = [
        (cell(start), cell(end), cell(start) + hexes.offset(*one), cell(start) + hexes.offset(*other))
        for start in POSITIONS
        for end in POSITIONS
        if hexes.distance(start, end) <= reach
        for one, other in hexes.between(end[0] - start[0], end[1] - start[1])
    ]
    return np.array(stretches, np.int64).reshape(-1, 4).T
