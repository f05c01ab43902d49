"""Sorted opposed dice pools, for volleys and close combat, with their exact chances. It imports no Numba.

Two pools are sorted from high to low and paired off, and spare dice are dropped. A die kills if it is higher than its
opposite once the pool's *modifier* is added: a modifier of 1 means that ties kill too.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from sim.dice import exact
from sim.dice.exact import Chances
from sim.games.napoleon.enums import FACES, RANK, Arm

_SIZE_STEP = 7  # tables are made for a few sizes only, so that most questions share one


def kills(ours: int, theirs: int, modifier: int) -> Chances:
    """The pairs that so many dice of ours win against so many of theirs."""
    table = _relative_chances(_SIZE_STEP * max(math.ceil(max(ours, theirs) / _SIZE_STEP), 2), modifier)
    chances = table[ours, theirs, max(ours - theirs, 0) : ours + 1]  # a spare die was counted as a win
    return exact.trimmed(chances / chances.sum())


@functools.cache
def _relative_chances(size: int, modifier: int) -> NDArray[np.float64]:
    """Entry [i, j, k] is in proportion to the chance that i dice against j have k winners or spare dice.

    The faces of both pools are dealt out from the strongest down. A die of ours wins exactly if it takes its place in
    the sorted row before its opposite does. Giving n equal faces the weight 1 / n! makes every i and j come out
    multinomial at once.
    """
    table = np.zeros((size + 1,) * 3)
    table[0, 0, 0] = 1.0
    ours, theirs = np.indices((size, size + 1, 1), sparse=True)[:2]
    leads = ours >= theirs
    faces = [(face + modifier - 0.5, True) for face in range(FACES)] + [(face, False) for face in range(FACES)]
    for _, is_ours in sorted(faces, reverse=True):
        dealt = table.copy()
        for count in range(1, size + 1):
            before, dealt = dealt / count, np.zeros_like(dealt)
            if is_ours:
                dealt[1:] = before[:-1] * ~leads
                dealt[1:, :, 1:] += before[:-1, :, :-1] * leads
            else:
                dealt[:, 1:] = before[:, :-1]
            table += dealt
    return table


@functools.cache
def fire(dice: int, ties_kill: bool, by_ranks: bool) -> Chances:
    """The dead from so many shooting dice, rolled as one pool or as a pool for each rank."""
    if by_ranks and dice > RANK:
        return exact.add(fire(RANK, ties_kill, False), fire(dice - RANK, ties_kill, True))
    return kills(dice, dice, int(ties_kill))


def volley(men: int, ranks_firing: tuple[int, ...], ties_kill: bool, by_ranks: bool) -> Chances:
    """The dead from infantry that has yet to roll for its ranks. Each of `ranks_firing` is as likely as the others."""
    rolls = (fire(min(men, RANK * ranks), ties_kill, by_ranks) for ranks in ranks_firing)
    return exact.mix(*((1 / len(ranks_firing), chances) for chances in rolls))


def combat_pool(arm: int, men: int, dice_per_man: int) -> int:
    """The close-combat dice of a front rank."""
    return dice_per_man * (min(men, RANK) if arm == Arm.INFANTRY else men)


def combat_modifier(bonus: int, claims_ties: bool, their_bonus: int, they_claim_ties: bool) -> int:
    """What a pool adds to its dice. Ties go to a side only if the other has no claim to them."""
    return bonus - their_bonus + int(claims_ties > they_claim_ties)
