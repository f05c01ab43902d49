"""What the heuristic player knows before the battle: the worth of dice, the lie of the land, and where to jump."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.games.memoir44.hexes import CELLS, DISTANCES, ON_BOARD, POSITIONS, Position, cell, neighbours
from sim.games.memoir44.scenario import DRIFTS, Unit
from sim.games.memoir44.terms import DIE
from sim.games.memoir44.terrain import Site

HARM_DICE = 32  # a table of harm has a column for 0 to 31 dice
MEDAL = 1 << 20  # hexes and attacks are weighed in whole numbers, which are quicker, with so many to a medal
NO_ROUTE = 30  # added to the distance, where a unit cannot walk


def hit_chance(unit: Unit) -> float:
    return sum(face.name.lower() in unit.hit_by for face in DIE) / len(DIE)


def harm_table(unit: Unit, focus: float) -> Words:
    """By figures left and dice rolled at it: the mean share of a unit's worth that is lost.

    Part of the worth lies in its figures, and the rest is lost only with the last one. That is what focuses fire.
    """
    return _harm_table(unit.models, hit_chance(unit), unit.medals, focus)


@functools.lru_cache(maxsize=256)
def _harm_table(models: int, chance: float, medals: int, focus: float) -> Words:
    in_the_kill, worth = focus / (focus + 1.5), (1 + 2 * medals) / 3
    table = np.zeros((models + 1, HARM_DICE))
    for left in range(1, models + 1):
        for dice in range(HARM_DICE):
            for hits in range(dice + 1):
                lost = (1 - in_the_kill) * min(hits, left) / models + in_the_kill * (hits >= left)
                table[left, dice] += math.comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits) * lost
    return np.rint(table.ravel() * worth * MEDAL).astype(np.int64)


def best_range(unit: Unit) -> int:
    """How near it needs to be: the longest range that costs it no dice, or one die if it cannot move and fire."""
    enough = max(unit.dice, default=0) - (unit.move_and_battle == 0)
    return max((gap for gap, dice in enumerate(unit.dice, 1) if dice >= enough), default=1)


def routes(costs: NDArray[np.int64], steps: NDArray[np.int64]) -> Words:
    """From each step's cost by cell and direction, the walk to each goal (rows) from each cell (columns).

    A unit next to a goal has one hex to go even if it cannot enter, since it can fight from there.
    """
    walks = np.where(DISTANCES <= 1, DISTANCES, np.int16(1000))
    onward = np.where(costs > 0, costs, 1000).astype(np.int16)[ON_BOARD]
    from_cells = walks.T.copy()
    while True:
        shortest = (from_cells[ON_BOARD[:, np.newaxis] + steps] + onward[:, :, np.newaxis]).min(axis=1)
        if not (shortest < from_cells[ON_BOARD]).any():
            return np.asarray(np.minimum(from_cells.T, NO_ROUTE + DISTANCES), np.int64).ravel()
        from_cells[ON_BOARD] = np.minimum(from_cells[ON_BOARD], shortest)


@functools.cache
def landing_chances() -> NDArray[np.float64]:
    """By the cell aimed at, the chance that a figure lands on each cell."""
    gust = np.zeros((CELLS, CELLS))
    for position in POSITIONS:
        options = [cell(position), *(cell(beside) for _, beside in neighbours(position))]
        gust[cell(position), options] = 1 / len(options)
    return np.linalg.matrix_power(gust, DRIFTS)


def drop_zone(figures: int, lost_on: Sequence[Position], friends: Sequence[int], enemies: Sequence[int]) -> int:
    """The aim that lands the most units, counting for less those that land far from friends or next to enemies."""
    worth = 1 - 0.05 * DISTANCES[:, friends].min(axis=1) - 0.15 * (DISTANCES[:, enemies] <= 2).sum(axis=1)
    worth[[cell(position) for position in lost_on]] = 0
    chances = landing_chances()[ON_BOARD]
    alone = chances * (1 - chances) ** (figures - 1)
    return int(ON_BOARD[np.argmax((alone @ worth).round(9))])


def footing(site: Site, side: str, is_cornered: bool) -> int:
    """How good a hex is to stand on. This is what gets units off a beach."""
    shelter = 2 * min(site.cover(side, "infantry", from_hill=False), 2) + 2 * site.ignores_flag(side)
    return round(0.008 * MEDAL) * (shelter - 4 * site.any("shore") - 3 * is_cornered - 8 * (not site.all("battle")))
