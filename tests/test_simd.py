"""Vectors against NumPy, as plain Python and compiled."""

import numpy as np
import pytest

from sim.jit import entry
from sim.simd import LANES, broadcast, load_vector, maximum, reduce_min, select, sqrt


def work(numbers, first, single, results):
    one, other = load_vector(numbers, first), load_vector(numbers, 0)
    sums = (single - one * other) / (abs(other) + 2) + single * sqrt(maximum(one, 0.25)) - 1
    chosen = select(one < other, sums, select(0b1010, other, single))
    for place in range(LANES):
        results[place] = chosen[place]
    return reduce_min(sums), one <= other, one > single, single >= one, broadcast(single)[7]


def bits(holds):
    return sum(1 << place for place in np.flatnonzero(holds))


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_it_is_numpys_arithmetic_to_the_last_bit(kind, is_compiled):
    run, rng = entry(work) if is_compiled else work, np.random.default_rng(0)
    for first in list(range(6)) * 10:
        numbers, single, results = rng.normal(size=13).astype(kind), np.float64(rng.normal()), np.zeros(LANES)
        one, other, rounded = numbers[first : first + LANES], numbers[:LANES], kind(single)
        sums = (rounded - one * other) / (abs(other) + 2) + rounded * np.sqrt(np.maximum(one, 0.25)) - 1
        expected = sums.min(), bits(one <= other), bits(one > rounded), bits(rounded >= one), single
        assert run(numbers, first, single, results) == expected
        rest = np.where(np.isin(range(LANES), (1, 3)), other, rounded)
        assert results.tolist() == np.where(one < other, sums, rest).tolist()


@pytest.mark.parametrize("is_compiled", [False, True])
def test_bounds_checks_catch_a_vector_that_runs_off_its_array(is_compiled):
    with pytest.raises(IndexError):
        (entry(work) if is_compiled else work)(np.ones(13), 6, 1.0, np.zeros(LANES))
