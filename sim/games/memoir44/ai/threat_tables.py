"""The heuristic player's tables of the dice that a unit could roll from each hex, and of the threat that it poses.

They know the lasting terrain and nothing else: no other units, no sandbags and no cards. A unit has all its
bonuses, and it is day. So the dice are never fewer than it really has, apart from a card's bonus.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import Arm, Level
from sim.games.memoir44.rules import hexes
from sim.games.memoir44.rules.hexes import DISTANCES, FARTHEST, ON_BOARD, POSITIONS, STEPS, cell
from sim.games.memoir44.scenario.piece_schema import Unit

EIGHTHS = 8  # threat is counted in eighths of a die
_NO_SHOT = -1  # dice that no card's bonus makes good


def dice_table(board: NDArray[Any], unit: Unit, defender: int) -> NDArray[np.int16]:
    """The dice, by the target's cell and the attacker's. `board` holds the `Hex` records, and `defender` is a side."""
    arm = Arm[unit.arm.upper()]
    by_range, is_close = np.array([0, *unit.dice, *[0] * FARTHEST], np.int16)[DISTANCES], DISTANCES == 1
    is_other_range = (board["level"] == Level.MOUNTAIN) & (board["hill_group"][:, np.newaxis] != board["hill_group"])
    levels = np.where(is_other_range, Level.HILL, board["level"])
    cover = np.take_along_axis(board["protection"]["cover"][:, defender], 3 * levels + arm, axis=1)
    cover = np.minimum(cover, np.where(is_close, *np.array(unit.cover_limits, np.int16)))
    bonus = is_close * np.int16(unit.full_strength_dice) + unit.ranging_dice
    dice = (by_range + bonus - board["penalty"][:, arm] - cover).clip(min=_NO_SHOT)
    dice[(by_range == 0) | (board["battle_after"][:, arm] < 0)] = _NO_SHOT
    dice[_blocked_lines(board, unit, arm)] = _NO_SHOT
    return np.asarray(dice, np.int16)


def threat_table(
    board: NDArray[Any], unit: Unit, defender: int, dice: NDArray[np.int16], weights: Weights
) -> NDArray[np.int16]:
    """What a unit could roll in its next turn, by its cell and the target's."""
    arm, in_place = Arm[unit.arm.upper()], EIGHTHS * dice.T.clip(min=0)
    entering = in_place * ((board["battle_after"][:, arm] > 0) | unit.battles_on_entry)[:, np.newaxis]
    costs, onward = board["edges"]["cost"][ON_BOARD, arm, :, np.newaxis], np.zeros_like(in_place)
    move_costs = round(EIGHTHS * weights.threat_move) * costs
    for _ in range(unit.attack_move):
        arrived = np.maximum(entering, onward * (board["stop"][:, arm, np.newaxis] == 0))
        onward[ON_BOARD] = ((arrived[ON_BOARD[:, np.newaxis] + STEPS] - move_costs) * (costs > 0)).max(axis=1)
    factors = 1 + weights.threat_cornered * board["is_cornered"][:, defender]
    return np.asarray(np.maximum(in_place, onward) * factors, np.int16)


def _blocked_lines(board: NDArray[Any], unit: Unit, arm: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The two ends of each line of fire that the terrain blocks."""
    start, end, *passed = _lines(len(unit.dice))
    hill_group = board["hill_group"][start] * (board["hill_group"][start] == board["hill_group"][end])
    is_blocked = np.ones(len(start), bool)
    for cells in passed:
        hides = board["blocks_sight"][cells] | board["hill_blocks_sight"][cells] & (
            board["hill_group"][cells] != hill_group
        )
        is_blocked &= hides & unit.needs_sight | (board["blocks_fire"][cells, arm] > 0)
    return end[is_blocked], start[is_blocked]


@functools.cache
def _lines(max_range: int) -> NDArray[np.int64]:
    """For every segment of every line of sight: its two ends, and the two cells that must both block it."""
    segments = [
        (cell(start), cell(end), cell(start) + hexes.offset(*one), cell(start) + hexes.offset(*other))
        for start in POSITIONS
        for end in POSITIONS
        if hexes.distance(start, end) <= max_range
        for one, other in hexes.between(end[0] - start[0], end[1] - start[1])
    ]
    return np.array(segments, np.int64).reshape(-1, 4).T
