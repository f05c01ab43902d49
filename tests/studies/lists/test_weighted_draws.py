from random import Random

import numpy as np
import pytest

from sim.studies.lists.weighted_draws import dirichlet, draw_index, running_totals


@pytest.mark.parametrize("count", [5, 200])
def test_weights_and_picks_are_those_of_the_random_module(count):
    ours, theirs, wanted = Random(1), Random(1), np.arange(count) % 3 > 0
    for _ in range(20):
        weights, expected = dirichlet(ours, count), np.array([theirs.gammavariate(1, 1) for _ in range(count)])
        assert list(weights) == pytest.approx(expected + 1e-12, rel=1e-14, abs=0)
        picked = draw_index(ours, running_totals(weights, wanted))
        assert [picked] == theirs.choices(range(wanted.sum()), expected[wanted])
    assert ours.getstate() == theirs.getstate()
