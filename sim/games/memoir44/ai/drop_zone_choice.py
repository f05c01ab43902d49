"""Where the heuristic player aims a paradrop."""

import functools

import numpy as np
from numpy.typing import NDArray

from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.rules.hexes import CELLS, DISTANCES, ON_BOARD, POSITIONS, cell, neighbours
from sim.games.memoir44.scenario.schema import DRIFTS


@functools.cache
def landing_chances() -> NDArray[np.float64]:
    """By the cell aimed at, the chance that a figure lands on each cell."""
    one_drift = np.zeros((CELLS, CELLS))
    for position in POSITIONS:
        options = [cell(position), *(cell(beside) for _, beside in neighbours(position))]
        one_drift[cell(position), options] = 1 / len(options)
    return np.linalg.matrix_power(one_drift, DRIFTS)


def choose_drop_zone(figures: int, closed: list[int], friends: list[int], enemies: list[int], weights: Weights) -> int:
    """The aim that lands the most units, counting for less those that land far from friends or near to enemies."""
    nearby = (DISTANCES[:, enemies] <= weights.drop_enemy_range).sum(axis=1)
    values = 1 - weights.drop_friend_hex * DISTANCES[:, friends].min(axis=1) - weights.drop_near_enemy * nearby
    values[closed + friends + enemies] = 0
    chances = landing_chances()[ON_BOARD]
    alone = chances * (1 - chances) ** (figures - 1)
    return int(ON_BOARD[np.argmax((alone @ values).round(9))])
