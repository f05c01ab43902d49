"""Kernels that read a sampling table, which begins at `words[table]`. See `tables` for its layout."""

from sim.dice.streams import uniform
from sim.dice.tables import GUIDE, GUIDE_SHIFT, LENGTH, LIMITS, MEAN, MEAN_SCALE
from sim.jit import Array, inline, short_at, unsigned


@inline
def draw(words: Array[int], table: int, key: int) -> int:
    number = uniform(key)
    result = short_at(words, 4 * (table + GUIDE) + (number >> GUIDE_SHIFT))
    while number >= words[unsigned(table + LIMITS + result)]:
        result += 1
    return result


@inline
def draw_without_guide(words: Array[int], table: int, key: int) -> int:
    """The same result. It is quicker where there are too many tables for their guides to stay in the CPU's cache."""
    number, result = uniform(key), 0
    while number >= words[unsigned(table + LIMITS + result)]:
        result += 1
    return result


@inline
def mean(words: Array[int], table: int) -> float:
    return words[table + MEAN] / MEAN_SCALE


@inline
def capped_mean(words: Array[int], table: int, cap: float) -> float:
    """The mean of min(result, cap). It is linear between whole caps."""
    length = words[table + LENGTH]
    means = table + LIMITS + length
    if cap >= length - 1:
        return words[means + length - 1] / MEAN_SCALE
    whole = int(cap)
    low, high = words[means + whole], words[means + whole + 1]
    return (low + (high - low) * (cap - whole)) / MEAN_SCALE
