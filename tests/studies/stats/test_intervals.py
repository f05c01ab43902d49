"""Confidence intervals, against SciPy and known answers."""

import numpy as np
import pytest
from scipy.stats import binomtest

from sim.studies.stats import intervals


@pytest.mark.parametrize("count", [0, 1, 37, 100])
def test_rates_have_wilson_intervals(count):
    expected = binomtest(count, 100).proportion_ci(method="wilson")
    assert intervals.rate(count, 100)[1:] == pytest.approx(expected)
    assert intervals.score(np.array([count, 100 - count, 0]), 0)[1:] == pytest.approx(expected)


def test_a_sum_of_squares_that_has_wrapped_round_gives_the_right_variance():
    trials, low, high = 10**9, 1_000_000, 1_000_010
    total, squares = trials // 2 * (low + high), trials // 2 * (low**2 + high**2)
    assert squares > 2**64
    wrapped = np.array([squares % 2**64], np.uint64).astype(np.int64)
    assert intervals.sample_variance(np.array([total]), wrapped, trials, trials) == pytest.approx(25)
