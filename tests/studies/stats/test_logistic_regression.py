import numpy as np
from scipy.special import expit

from sim.studies.stats import logistic_regression


def test_the_covariance_is_that_of_leaving_out_each_cluster_in_turn():
    rng = np.random.default_rng(3)
    rows, trials = rng.integers(-2, 3, (150, 2, 4)).astype(float), np.full((150, 2), 20)
    successes = rng.binomial(trials, expit(rows @ [0.3, -0.2, 0.1, 0.0] + rng.normal(0, 0.5, (150, 1)))).astype(float)
    effects, covariance = logistic_regression.fit(rows, trials, successes)
    without = ([np.delete(each, cluster, 0) for each in (rows, trials, successes)] for cluster in range(150))
    shifts = np.array([logistic_regression.coefficients(*data) - effects for data in without])
    assert np.allclose(covariance, shifts.T @ shifts, atol=0.01 * covariance.max())
