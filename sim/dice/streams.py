"""Keyed random streams.

There is no generator with a state. A key is 64 random bits, and `derive` makes a new one from a key
and a label that says what the roll is for. So a roll does not depend on the rolls made before it,
and two variants of a scenario keep sharing their dice after their battles have diverged.
"""

import numpy as np

from sim.jit import inline

# SplitMix64 (Steele, Lea and Flood, 2014): an odd increment, then a bijective mix.
_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@inline
def derive(key: int, label: int) -> int:
    """Key splitting: a new key, independent of `key` and of those derived from it with other labels."""
    z = np.uint64(np.int64(key)) + (np.uint64(np.int64(label)) + np.uint64(1)) * _INCREMENT
    z = (z ^ (z >> np.uint64(30))) * _FIRST
    z = (z ^ (z >> np.uint64(27))) * _SECOND
    return int(np.int64(z ^ (z >> np.uint64(31))))


@inline
def trial_key(seed: int, trial: int) -> int:
    """The seed is hashed first, so that neighbouring seeds have no battle in common."""
    return derive(derive(seed, 0), trial)


@inline
def uniform(key: int) -> int:
    """A whole number from 0 up to, but not including, `tables.CERTAIN`."""
    return key & 0x3FFFFFFFFFFFFFFF


@inline
def happens(key: int, threshold: int) -> bool:
    """Whether an event happens, its chance having been turned into a `tables.threshold`."""
    return uniform(key) < threshold


@inline
def pick(key: int, count: int) -> int:
    """One of 0 to `count - 1`, evenly, for a count of up to 32,768. The bias is below 2**-48."""
    return ((key & 0xFFFFFFFFFFFF) * count) >> 48


@inline
def die(key: int, sides: int) -> int:
    return 1 + pick(key, sides)
