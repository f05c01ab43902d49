"""Short lists that are taken best first."""

import numpy as np
import pytest

from sim.engine.priority_queue import figure_of, number_of, ranked, take_lowest


def test_they_come_out_by_figure_and_then_by_number():
    rng = np.random.default_rng(0)
    entries = list(zip(rng.integers(-9, 9, 60) / 3, rng.permutation(256), strict=False))
    rankings = np.array([ranked(*entry) for entry in entries])
    taken = [take_lowest(rankings, left) for left in range(len(entries), 0, -1)]
    figures, numbers = zip(*sorted(entries), strict=True)
    assert tuple(map(number_of, taken)) == numbers
    assert tuple(map(figure_of, taken)) == pytest.approx(figures, abs=0.001)
