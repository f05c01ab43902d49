"""Vectors against NumPy, as plain Python and compiled."""

import numpy as np
import pytest

from sim.jit import entry
from sim.simd import (
    LANES,
    WIDE,
    broadcast,
    load_vector,
    load_wide,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
    reduce_sum,
    select,
    splat,
    splat_wide,
    sqrt,
    store_vector,
)


def work(numbers, first, single, results, copy):
    one, other = load_vector(numbers, first), load_vector(numbers, 0)
    sums = (single - one * other) / (abs(other) + 2) + single * sqrt(maximum(one, 0.25)) - 1
    chosen = select(one < other, sums, select(0b1010, other, single))
    for place in range(LANES):
        results[place] = chosen[place]
    store_vector(copy, 1, minimum(one, 1 / other) * (single > 0))
    totals = reduce_min(sums), reduce_max(sums), reduce_sum(one)
    return totals, one <= other, one > single, single >= one, broadcast(single)[7], splat(single)[7]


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
        pairs, copy = one[:4] + one[4:], np.zeros(LANES + 1, kind)
        totals = sums.min(), sums.max(), (pairs[0] + pairs[2]) + (pairs[1] + pairs[3])
        expected = totals, bits(one <= other), bits(one > rounded), bits(rounded >= one), single, np.float32(single)
        assert run(numbers, first, single, results, copy) == expected
        assert copy.tolist() == [0, *(np.minimum(one, 1 / other) * (single > 0))]
        rest = np.where(np.isin(range(LANES), (1, 3)), other, rounded)
        assert results.tolist() == np.where(one < other, sums, rest).tolist()


def wide_work(numbers, copy):
    one, other = load_wide(numbers, 0), load_wide(numbers, 1)
    store_vector(copy, 1, select(one < other, sqrt(abs(one)), splat_wide(2.0) * other))
    return one < other, reduce_max(one), reduce_sum(one), one[WIDE - 1]


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_wide_vector_has_sixteen_lanes(is_compiled):
    run = entry(wide_work) if is_compiled else wide_work
    numbers, copy = np.random.default_rng(0).integers(-99, 99, 17).astype(np.float32), np.zeros(17, np.float32)
    one, other = numbers[:16], numbers[1:]
    assert run(numbers, copy) == (bits(one < other), one.max(), one.sum(), one[15])
    assert copy.tolist() == [0, *np.where(one < other, np.sqrt(abs(one)), 2 * other)]
    with pytest.raises(IndexError):
        run(numbers[:16], copy)


@pytest.mark.parametrize("is_compiled", [False, True])
def test_bounds_checks_catch_a_vector_that_runs_off_its_array(is_compiled):
    with pytest.raises(IndexError):
        (entry(work) if is_compiled else work)(np.ones(13), 6, 1.0, np.zeros(LANES), np.zeros(LANES + 1))
