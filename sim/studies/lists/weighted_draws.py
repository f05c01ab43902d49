"""Random weights, and picks by them. Each uses a generator's numbers just as the `random` module would, but is faster.

Many weights are an array, and a few are a list, for which NumPy would be slower.
"""

import bisect
import functools
import itertools
import math
from collections.abc import Sequence
from random import Random
from typing import cast

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

Weights = list[float] | Floats
Flags = NDArray[np.bool_]

_MANY = 64
_LEAST = 1e-12  # so that any unit can be picked
_PLACE_VALUES = np.array([2.0**-27, 2.0**-53])


def dirichlet(rng: Random, count: int, concentration: float = 1.0) -> Weights:
    """As from `gammavariate`, so they need not add up to 1."""
    if concentration != 1:
        return [rng.gammavariate(concentration, 1) + _LEAST for _ in range(count)]
    if count >= _MANY:
        return _LEAST - np.log(1.0 - _uniform(rng, count))
    log, uniform = math.log, rng.random
    return [_LEAST - log(1.0 - uniform()) for _ in range(count)]


def _uniform(rng: Random, count: int) -> Floats:
    """So many of `rng.random()`, each of which joins the top 27 bits of one word to the top 26 of the next."""
    top_bits = np.frombuffer(rng.randbytes(8 * count), "<u4") >> _unused_bits(count)
    return np.asarray(top_bits.reshape(count, 2).dot(_PLACE_VALUES))


@functools.lru_cache(maxsize=64)
def _unused_bits(count: int) -> NDArray[np.uint32]:
    return np.array([32 - 27, 32 - 26] * count, np.uint32)


def running_totals(weights: Weights, wanted: Flags) -> Sequence[float]:
    if isinstance(weights, list):
        return list(itertools.accumulate(itertools.compress(weights, wanted.data)))
    return cast("Sequence[float]", np.add.accumulate(weights[wanted]).data)


def draw_index(rng: Random, totals: Sequence[float]) -> int:
    """As `rng.choices` would pick it, given the running totals of the weights."""
    return bisect.bisect(totals, rng.random() * totals[-1], 0, len(totals) - 1)
