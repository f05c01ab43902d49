"""Dealing damage once to a unit whose models have several wounds.

A state has a row for each number of wounds that the unit's first model had lost before the volley.
"""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.dice import exact
from sim.dice.exact import Chances

Matrix = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Blow:
    damage: Chances
    spill: bool

    def on_a_unit(self, lost: Matrix) -> Matrix:
        """Each row holds the chances of the wounds that the unit has lost in all."""
        wounds, most = len(lost), lost.shape[1] - 1
        if self.spill:
            damage = exact.capped(self.damage, most)
            after = np.array([np.convolve(row, damage) for row in lost])
            after[:, most] = after[:, most:].sum(axis=1)
            return after[:, : most + 1]
        moved = (lost[:, :-1].reshape(-1, wounds) @ _on_a_model(self, wounds)).reshape(wounds, -1, wounds + 1)
        after = np.empty_like(lost)
        after[:, :-1], after[:, -1] = moved[:, :, :wounds].reshape(wounds, -1), lost[:, -1]
        after[:, wounds::wounds] += moved[:, :, wounds]
        return after

    def on_an_endless_unit(self, state: Matrix) -> Matrix:
        """Each row holds the chances of how hurt the first model now is, and then the mean wounds removed."""
        return state @ _endless_step(self, len(state))


@functools.lru_cache(maxsize=4096)
def _on_a_model(blow: Blow, wounds: int) -> Matrix:
    """Entry [a, b] is the chance that a blow takes a model from a wounds down to b."""
    matrix = np.zeros((wounds, wounds + 1))
    for hurt in range(wounds):
        taken = exact.capped(blow.damage, wounds - hurt)
        matrix[hurt, hurt : hurt + len(taken)] = taken
    return matrix


@functools.lru_cache(maxsize=4096)
def _endless_step(blow: Blow, wounds: int) -> Matrix:
    step, hurt = np.eye(wounds + 1), np.arange(wounds)
    if blow.spill:
        left_over = np.bincount(np.arange(len(blow.damage)) % wounds, blow.damage, wounds)
        step[:wounds, :wounds], step[:wounds, wounds] = left_over[hurt - hurt[:, None]], exact.mean(blow.damage)
    else:
        on_a_model = _on_a_model(blow, wounds)
        step[:wounds, :wounds], step[:wounds, wounds] = (
            on_a_model[:, :wounds],
            on_a_model @ np.arange(wounds + 1) - hurt,
        )
        step[:wounds, 0] += on_a_model[:, wounds]
    return step
