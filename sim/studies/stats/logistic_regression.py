"""Binomial logistic regression, with a jackknife covariance over clusters of observations."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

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


def fit_sparse(rows: "csr_array", trials: NDArray[Any], successes: Floats) -> tuple[Floats, Floats]:
    """For hundreds of predictors, most of them 0 in any row, and for clusters of two rows with opposite signs.

    `rows` has the two rows of each cluster in turn. In place of a jackknife, the covariance is scaled by the dispersion
    of the clusters' residuals (quasi-likelihood).
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    counts, wins, ridge = trials.ravel(), successes.ravel(), _RIDGE * np.eye(rows.shape[1])

    def loss(effects: Floats) -> tuple[float, Floats]:
        odds = rows @ effects
        value = (counts * np.logaddexp(0, odds) - wins * odds).sum() + _RIDGE * effects @ effects / 2
        return value, rows.T @ (counts * expit(odds) - wins) + _RIDGE * effects

    def variances(effects: Floats) -> Floats:
        chance = expit(rows @ effects)
        return np.asarray(counts * chance * (1 - chance))

    def hessian(effects: Floats) -> Floats:
        return np.asarray((rows.T @ (rows * variances(effects)[:, None])).toarray() + ridge)

    effects = minimize(loss, np.zeros(rows.shape[1]), jac=True, hess=hessian, method="trust-exact").x
    residuals = (wins - counts * expit(rows @ effects)).reshape(-1, 2) @ [1, -1]
    dispersion = residuals @ residuals / variances(effects).sum() * len(trials) / (len(trials) - len(effects))
    return effects, dispersion * np.linalg.inv(hessian(effects))
