"""Sampling tables: a distribution packed into integers, so that a kernel draws from it in one step.

A table with n results holds, in order:

- n, and the mean;
- a guide: for each equal slice of the random numbers, the lowest result in it, in 16 bits to spare the cache;
- n limits: the result is the first whose limit is above the random number;
- n capped means: entry k is the mean of min(result, k).

A higher random number never gives a lower result, which is what lets two variants share their dice.
"""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.dice.exact import Chances

Words = NDArray[np.int64]

CERTAIN = 1 << 62
MEAN_SCALE = float(1 << 40)
GUIDE_BITS = 8
GUIDE_SHIFT = 62 - GUIDE_BITS

LENGTH, MEAN, GUIDE = 0, 1, 2
LIMITS = GUIDE + (1 << GUIDE_BITS) // 4

MAX_BYTES = 256 * 1024 * 1024

_SLICES = np.arange(1 << GUIDE_BITS, dtype=np.int64) << GUIDE_SHIFT


def threshold(chance: float) -> int:
    """A chance, as `streams.happens` takes it."""
    return min(round(chance * CERTAIN), CERTAIN)


def table_bytes(results: int) -> int:
    return 8 * (LIMITS + 2 * results)


def sampling_table(chances: Chances, mean: float) -> Words:
    """The mean is given separately, since `chances` may have been capped."""
    below = np.cumsum(chances)
    below /= below[-1]  # the last limit must be exactly CERTAIN, or a draw could run off the table
    limits = (below[: np.searchsorted(below, 1.0) + 1] * CERTAIN).astype(np.int64)
    count = len(limits)
    table = np.empty(LIMITS + 2 * count, np.int64)
    table[LENGTH], table[MEAN] = count, round(mean * MEAN_SCALE)
    table[GUIDE:LIMITS].view(np.uint16)[:] = np.minimum(limits.searchsorted(_SLICES, side="right"), 0xFFFF)
    table[LIMITS : LIMITS + count] = limits
    table[LIMITS + count] = 0
    table[LIMITS + count + 1 :] = np.rint(np.cumsum(1.0 - below[: count - 1]) * MEAN_SCALE)
    return table


class Shelf:
    """A buffer builder: it joins arrays of integers into one, and gives each one's offset. Equal ones are shared."""

    def __init__(self) -> None:
        self._places: dict[Hashable, int] = {}
        self._arrays: list[Words] = []
        self._length = 0

    def put(self, numbers: ArrayLike, identity: Hashable = None) -> int:
        """`identity` stands for the content, where the caller knows a quicker way to tell equals."""
        array = np.asarray(numbers, np.int64)
        place = self._places.setdefault(array.tobytes() if identity is None else identity, self._length)
        if place == self._length:
            self._append(array)
            self._length += len(array)
        return place

    def find(self, identity: Hashable) -> int | None:
        """Where the array with this `identity` was put, if it was."""
        return self._places.get(identity)

    def _append(self, array: Words) -> None:
        self._arrays.append(array)

    def words(self) -> Words:
        return np.concatenate(self._arrays) if self._arrays else np.zeros(0, np.int64)
