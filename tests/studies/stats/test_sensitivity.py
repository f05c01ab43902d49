"""Sobol indices and the additive model, on known functions."""

import numpy as np
import pytest

from sim.batch.manifest import Design, Varied
from sim.studies.common.cells import Cells
from sim.studies.stats import additive_model, sensitivity
from sim.studies.sweep.factors import factor_of


def test_the_shares_of_a_known_function():
    """For a + 2b + 2ac, with each -1 or 1, the variance of 9 is 1 from a, 4 from b, and 4 from a and c together."""
    cells = Cells(Design(vary=[Varied(path=name, values=[-1, 1]) for name in "abc"]))
    a, b, c = np.array(cells.columns, float)
    factors = [factor_of(cells, axis, np.arange(8)) for axis in range(3)]
    rows = sensitivity.ranking(factors, a + 2 * b + 2 * a * c, cells.shape)
    assert [(row["path"], round(9 * row["share"]), round(9 * row["total"])) for row in rows] == [
        ("a", 1, 5),
        ("b", 4, 4),
        ("c", 0, 4),
    ]


def test_scattered_cells_give_no_credit_to_an_idle_path():
    """For 3a + |b| with both even from -1 to 1, the variances are 3 and 1/12, and the swings 6 and 1."""
    false_alarms = 0
    for seed in range(50):
        random = np.random.default_rng(seed)
        a, b, idle = random.uniform(-1, 1, (3, 256))
        *effects, third = additive_model.fit([a, b, idle], 3 * a + abs(b) + random.normal(0, 0.02, 256))
        assert [effect.swing for effect in effects] == pytest.approx([6, 1], rel=0.1)
        assert [effect.share for effect in effects] == pytest.approx([36 / 37, 1 / 37], rel=0.35)
        false_alarms += third is not None
    assert false_alarms <= 1
