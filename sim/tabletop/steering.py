"""Steering round an obstacle: the directions to try, in order, when the straight path is blocked.

The caller chooses the angles, and decides which direction is good enough.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from sim.jit import inline
from sim.shapes import Point
from sim.tabletop.blocks import heading
from sim.tabletop.geometry import rotated

Detours = NDArray[np.float64]  # a row for each turn: its sine and its cosine


def detours(angles: Iterable[float], sin_cos: Callable[[float], Point] = heading) -> Detours:
    """A table of turns: none at all, and then each angle followed by its negative. Angles are degrees clockwise.

    `sin_cos` converts an angle. Two ways of doing so can differ in the last bit, which is enough to change a battle.
    """
    return np.array([sin_cos(0.0), *(sin_cos(sign * angle) for angle in angles for sign in (1, -1))])


@inline
def detour(ux: float, uy: float, turns: Detours, attempt: int) -> tuple[float, float]:
    """The direction to try at some attempt. Attempt 0 is (ux, uy) itself."""
    return rotated(ux, uy, turns[attempt, 0], turns[attempt, 1])
