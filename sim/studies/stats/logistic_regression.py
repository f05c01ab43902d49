"""Binomial logistic regression, with a jackknife covariance over clusters of observations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

_RIDGE = 1e-3  # keeps the fit finite when the outcomes are perfectly separated, and is too weak to move it otherwise


def coefficients(rows: Floats, trials: NDArray[Any], successes: Floats) -> Floats:
    """In log-odds. `trials` and `successes` are by cluster and observation, and `rows` has the predictors of each."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(effects: Floats) -> tuple[float, Floats]:
        odds = rows @ effects
        value = (trials * np.logaddexp(0, odds) - successes * odds).sum() + _RIDGE * effects @ effects / 2
        return value, np.einsum("pw,pwi->i", trials * expit(odds) - successes, rows) + _RIDGE * effects

    def hessian(effects: Floats) -> Floats:
        return _hessian(rows, _variances(rows, trials, effects))

    return np.asarray(minimize(loss, np.zeros(rows.shape[2]), jac=True, hess=hessian, method="trust-exact").x)


def _variances(rows: Floats, trials: NDArray[Any], effects: Floats) -> Floats:
    """Of the successes, by cluster and observation."""
    from scipy.special import expit

    chance = expit(rows @ effects)
    return np.asarray(trials * chance * (1 - chance))


def _hessian(rows: Floats, variances: Floats) -> Floats:
    scaled = (rows * np.sqrt(variances)[..., None]).reshape(-1, rows.shape[2])
    return np.asarray(scaled.T @ scaled + _RIDGE * np.eye(rows.shape[2]))


def fit(rows: Floats, trials: NDArray[Any], successes: Floats) -> tuple[Floats, Floats]:
    """The `coefficients` and their covariance.

    The jackknife leaves out one cluster at a time, so the observations within a cluster need not be independent.
    """
    from scipy.special import expit

    effects = coefficients(rows, trials, successes)
    variances, residuals = _variances(rows, trials, effects), successes - trials * expit(rows @ effects)
    inverse = np.linalg.inv(_hessian(rows, variances))
    # By the Woodbury identity, leaving out a cluster takes a system with the size of the cluster, not of the model.
    influences = (rows.reshape(-1, rows.shape[2]) @ inverse).reshape(rows.shape)
    leverages = variances[..., None] * np.einsum("pwi,pvi->pwv", influences, rows)
    inflated = np.linalg.solve(np.eye(rows.shape[1]) - leverages, residuals[..., None])[..., 0]
    shifts = np.einsum("pw,pwi->pi", inflated, influences)
    unidentified = _RIDGE * inverse @ inverse  # huge for any coefficient that the data do not identify
    return effects, unidentified + shifts.T @ shifts
