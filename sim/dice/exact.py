"""Exact distributions of whole numbers from 0: entry k of an array is the chance of k.

Functions with a `cap` count every result above it as the cap itself, which keeps the arrays short.
"""

import sys
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float64]

NO_CAP = sys.maxsize
_DIRECT_PRODUCTS = 20_000_000


def certainly(value: int) -> Chances:
    chances = np.zeros(value + 1)
    chances[value] = 1.0
    return chances


def from_pairs(pairs: Iterable[tuple[int, float]]) -> Chances:
    values, weights = zip(*pairs, strict=True)
    return trimmed(np.bincount(values, weights).astype(np.float64))


def trimmed(chances: Chances) -> Chances:
    """Without the impossible results at the top."""
    return chances if chances[-1] else chances[: np.flatnonzero(chances).max(initial=0) + 1]


def capped(chances: Chances, cap: int) -> Chances:
    if len(chances) - 1 <= cap:
        return chances
    return np.append(chances[:cap], chances[cap:].sum())


def mean(chances: Chances) -> float:
    return float((chances * np.arange(len(chances))).sum())


def mix(*parts: tuple[float, Chances]) -> Chances:
    """The result of following each distribution with its own chance."""
    mixed = np.zeros(max(len(chances) for _, chances in parts))
    for weight, chances in parts:
        mixed[: len(chances)] += weight * chances
    return trimmed(mixed)


def add(first: Chances, second: Chances, cap: int = NO_CAP) -> Chances:
    """The sum of two independent results."""
    if len(first) * len(second) <= _DIRECT_PRODUCTS:
        return capped(np.convolve(first, second), cap)
    # The Fourier transform is good to about 1e-16 in each entry, but may land just below 0.
    length = len(first) + len(second) - 1
    padded = 1 << length.bit_length()
    product = np.fft.irfft(np.fft.rfft(first, padded) * np.fft.rfft(second, padded), padded)
    return capped(np.maximum(product[:length], 0.0), cap)


def add_jointly(first: Chances, second: Chances) -> Chances:
    """`add`, for tuples of numbers: each array has an axis for each. It is quickest if `second` is sparse."""
    total = np.zeros([a + b - 1 for a, b in zip(first.shape, second.shape, strict=True)])
    for place in np.argwhere(second).tolist():
        shifted = tuple(slice(start, start + length) for start, length in zip(place, first.shape, strict=True))
        total[shifted] += second[tuple(place)] * first
    return total


def repeat(each: Chances, times: int, cap: int = NO_CAP) -> Chances:
    """The sum of so many independent results."""
    if times <= 1:
        return capped(each, cap) if times else certainly(0)
    half = repeat(each, times // 2, cap)
    doubled = add(half, half, cap)
    return add(doubled, each, cap) if times % 2 else doubled


def compound(count: Chances, each: Chances, cap: int = NO_CAP) -> Chances:
    """The sum of a random number of independent results.

    This evaluates the polynomial `count` at `each` by Estrin's scheme, pairing terms off.
    """
    terms = [np.array([chance]) for chance in count]
    power = capped(each, cap)
    while len(terms) > 1:
        pairs = zip(terms[::2], [*terms[1::2], np.zeros(1)], strict=False)
        terms = [mix((1.0, low), (1.0, add(high, power, cap))) if high.any() else low for low, high in pairs]
        if len(terms) > 1:
            power = add(power, power, cap)
    return terms[0]
