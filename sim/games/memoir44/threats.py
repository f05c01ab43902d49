"""The heuristic player's tables of fire: the dice that a unit could roll from each hex, and the danger that it brings.

They know the lasting terrain and nothing else: no other units, no sandbags and no cards.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.games.memoir44 import hexes
from sim.games.memoir44.hexes import DISTANCES, FARTHEST, ON_BOARD, POSITIONS, STEPS, cell
from sim.games.memoir44.scenario import Unit
from sim.games.memoir44.terms import Arm

EIGHTHS = 8  # menace is counted in eighths of a die
_FOR_A_STEP = 4  # taken off for each hex that the unit must move first
_NO_SHOT = -1  # dice that no card's bonus makes good


def shot_table(board: NDArray[Any], unit: Unit, victim: int) -> NDArray[np.int16]:
    """The dice, by the target's cell and the attacker's. `board` holds the `Hex` records, and `victim` is a side."""
    arm = Arm[unit.arm.upper()]
    by_range = np.array([0, *unit.dice, *[0] * FARTHEST], np.int16)[DISTANCES]
    shelter, is_high = board["shelter"][:, victim, np.newaxis], board["plateau"] > 0
    cover = np.where(is_high, shelter["cover_from_hill"][..., arm], shelter["cover"][..., arm])
    dice = (by_range - board["penalty"][:, arm] - cover).clip(min=_NO_SHOT)
    dice[(by_range == 0) | ~board["battle"]] = _NO_SHOT
    dice[_hidden(board, unit, arm)] = _NO_SHOT
    return np.asarray(dice, np.int16)


def menace_table(board: NDArray[Any], unit: Unit, victim: int, shots: NDArray[np.int16]) -> NDArray[np.int16]:
    """What a unit could roll in its next turn, by its cell and the target's. Where flags kill, it is a quarter more."""
    arm, standing = Arm[unit.arm.upper()], EIGHTHS * shots.T.clip(min=0)
    entering = standing * (board["battle_on_entry"] | unit.battles_on_entry)[:, np.newaxis]
    costs, onward = board["ways"]["cost"][ON_BOARD, arm, :, np.newaxis], np.zeros_like(standing)
    for _ in range(min(unit.move, unit.move_and_battle)):
        arrived = np.maximum(entering, onward * ~board["stop"][:, np.newaxis])
        onward[ON_BOARD] = ((arrived[ON_BOARD[:, np.newaxis] + STEPS] - _FOR_A_STEP * costs) * (costs > 0)).max(axis=1)
    return np.asarray(np.maximum(standing, onward) * (4 + board["is_cornered"][:, victim]) // 4, np.int16)


def _hidden(board: NDArray[Any], unit: Unit, arm: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The two ends of each line of fire that the terrain blocks."""
    start, end, *passed = _lines(len(unit.dice))
    plateau = board["plateau"][start] * (board["plateau"][start] == board["plateau"][end])
    is_blocked = np.ones(len(start), bool)
    for cells in passed:
        hides = board["blocks_sight"][cells] | board["hill_blocks_sight"][cells] & (board["plateau"][cells] != plateau)
        is_blocked &= hides & unit.needs_sight | (board["blocks_fire"][cells, arm] > 0)
    return end[is_blocked], start[is_blocked]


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
