"""Binomial logistic regression, with a jackknife covariance over clusters of observations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

_RIDGE = 1e-3  # keeps the fit finite when the outcomes are perfectly separated, and is too weak to move it otherwise
_BATCH_SIZE = 500


def coefficients(rows: Floats, trials: NDArray[Any], successes: Floats) -> Floats:
    """In log-odds. `trials` and `successes` are by cluster and observation, and `rows` has the predictors of each."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(effects: Floats) -> tuple[float, Floats]:
        odds = rows @ effects
        value = (trials * np.logaddexp(0, odds) - successes * odds).sum() + _RIDGE * effects @ effects / 2
        return value, np.einsum("pw,pwi->i", trials * expit(odds) - successes, rows) + _RIDGE * effects

    def hessian(effects: Floats) -> Floats:
        return _hessian(_weighted(rows, trials, effects), rows)

    return np.asarray(minimize(loss, np.zeros(rows.shape[2]), jac=True, hess=hessian, method="trust-exact").x)


def _weighted(rows: Floats, trials: NDArray[Any], effects: Floats) -> Floats:
    from scipy.special import expit

    chance = expit(rows @ effects)
    return np.asarray(rows * (trials * chance * (1 - chance))[..., None])


def _hessian(weights: Floats, rows: Floats) -> Floats:
    return np.asarray(np.einsum("pwi,pwj->ij", weights, rows) + _RIDGE * np.eye(rows.shape[2]))


def fit(rows: Floats, trials: NDArray[Any], successes: Floats) -> tuple[Floats, Floats]:
    """The `coefficients` and their covariance.

    The jackknife leaves out one cluster at a time, so the observations within a cluster need not be independent.
    """
    from scipy.special import expit

    effects = coefficients(rows, trials, successes)
    weights = _weighted(rows, trials, effects)
    whole = _hessian(weights, rows)
    gradients = np.einsum("pw,pwi->pi", successes - trials * expit(rows @ effects), rows)
    inverse = np.linalg.inv(whole)
    covariance = _RIDGE * inverse @ inverse  # huge for any coefficient that the data do not identify
    for some in (slice(start, start + _BATCH_SIZE) for start in range(0, len(rows), _BATCH_SIZE)):
        without = whole - np.einsum("pwi,pwj->pij", weights[some], rows[some])
        shifts = np.linalg.solve(without, gradients[some, :, None])[..., 0]
        covariance += np.einsum("pi,pj->ij", shifts, shifts)
    return effects, covariance
