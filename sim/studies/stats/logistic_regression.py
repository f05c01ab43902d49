"""Binomial logistic regression, with a jackknife covariance over clusters of observations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

_RIDGE = 1e-3  # keeps the fit finite when the outcomes are perfectly separated, and is too weak to move it otherwise
_BATCH_SIZE = 500


def fit(rows: Floats, trials: NDArray[Any], successes: Floats) -> tuple[Floats, Floats]:
    """The coefficients, in log-odds, and their covariance.

    `trials` and `successes` are by cluster and observation, and `rows` has the predictors of each. The jackknife
    leaves out one cluster at a time, so the observations within a cluster need not be independent.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    ridge = _RIDGE * np.eye(rows.shape[2])

    def loss(effects: Floats) -> tuple[float, Floats]:
        odds = rows @ effects
        value = (trials * np.logaddexp(0, odds) - successes * odds).sum() + effects @ ridge @ effects / 2
        return value, np.einsum("pw,pwi->i", trials * expit(odds) - successes, rows) + ridge @ effects

    def weighted(effects: Floats) -> Floats:
        chance = expit(rows @ effects)
        return np.asarray(rows * (trials * chance * (1 - chance))[..., None])

    def hessian(effects: Floats) -> Floats:
        return np.asarray(np.einsum("pwi,pwj->ij", weighted(effects), rows) + ridge)

    effects = minimize(loss, np.zeros(len(ridge)), jac=True, hess=hessian, method="trust-exact").x
    whole, weights = hessian(effects), weighted(effects)
    gradients = np.einsum("pw,pwi->pi", successes - trials * expit(rows @ effects), rows)
    inverse = np.linalg.inv(whole)
    covariance = inverse @ ridge @ inverse  # huge for any coefficient that the data do not identify
    for some in (slice(start, start + _BATCH_SIZE) for start in range(0, len(rows), _BATCH_SIZE)):
        without = whole - np.einsum("pwi,pwj->pij", weights[some], rows[some])
        shifts = np.linalg.solve(without, gradients[some, :, None])[..., 0]
        covariance += np.einsum("pi,pj->ij", shifts, shifts)
    return effects, covariance
