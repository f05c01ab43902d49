import numpy as np
from scipy.special import expit

from sim.studies.stats import logistic_regression


def test_a_fit_of_pairs_is_that_of_their_rows_and_its_covariance_that_of_leaving_out_each_in_turn(monkeypatch):
    monkeypatch.setattr(logistic_regression, "_BLOCK", 64)
    rng = np.random.default_rng(3)
    opposed, shared = rng.integers(-2, 3, (150, 3)).astype(float), np.eye(2)[rng.integers(2, size=150)]
    rows, trials = np.stack([np.hstack([sign * opposed, shared]) for sign in (1, -1)], axis=1), np.full((150, 2), 20)
    chances = expit(rows @ [0.3, -0.2, 0.0, 0.8, -0.4] + rng.normal(0, 0.5, (150, 1)))
    successes = rng.binomial(trials, chances).astype(float)

    def without(pairs):
        kept = (np.concatenate(np.delete(each, pairs, 0)) for each in (rows, trials, successes))
        return logistic_regression.coefficients(*kept)

    effects, covariance = logistic_regression.fit_pairs(opposed, shared, trials, successes)
    shifts = np.array([without([pair]) - effects for pair in range(150)])
    assert np.allclose(effects, without([]))
    assert np.allclose(covariance, shifts.T @ shifts, atol=0.01 * covariance.max())
