"""Cells for a sweep of many settings: a Latin hypercube sample, a Sobol sequence, or the user's own."""

import warnings
from collections.abc import Sequence

import numpy as np

from sim.batch.manifest import Design, Varied
from sim.loading.scenario import Scenario
from sim.loading.vary_syntax import Axis

OWN_CELLS = "design"


def own_cells(scenario: Scenario, columns: Sequence[Axis]) -> Design:
    vary = [Varied(path=column.name, values=column.values()) for column in columns]
    return Design(sample=OWN_CELLS, vary=vary, written=scenario.data)


def sample_cells(scenario: Scenario, axes: Sequence[Axis], method: str, count: int, seed: int) -> Design:
    from scipy.stats import qmc

    sampler = {"lhs": qmc.LatinHypercube, "sobol": qmc.Sobol}[method](len(axes), rng=np.random.default_rng(seed))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties of Sobol")  # the manual advises a power of 2
        shares = sampler.random(count).T.tolist()
    vary = [Varied(path=a.name, values=list(map(a.sampled, along))) for a, along in zip(axes, shares, strict=True)]
    return Design(sample=method, vary=vary, written=scenario.data)
