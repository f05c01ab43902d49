"""Binomial logistic regression, with a jackknife covariance over pairs of observations."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_RIDGE = 1e-3  # keeps the fit finite when the outcomes are perfectly separated, and is too weak to move it otherwise
_BLOCK = 512  # rows
_SIGNS = np.array([1.0, -1.0])


def _maximum_likelihood(
    predictors: int,
    trials: NDArray[Any],
    successes: Floats,
    log_odds: Callable[[Floats], Floats],
    sum_of_rows: Callable[[Floats], Floats],
    sum_of_squares: Callable[[Floats], Floats],
) -> Floats:
    """The last three stand for the design matrix X. They give X b from coefficients, and X'w and X'WX from weights."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(effects: Floats) -> tuple[float, Floats]:
        odds = log_odds(effects)
        value = (trials * np.logaddexp(0, odds) - successes * odds).sum() + _RIDGE * effects @ effects / 2
        return value, sum_of_rows(trials * expit(odds) - successes) + _RIDGE * effects

    def hessian(effects: Floats) -> Floats:
        return sum_of_squares(_variances(trials, log_odds(effects))) + _RIDGE * np.eye(predictors)

    return np.asarray(minimize(loss, np.zeros(predictors), jac=True, hess=hessian, method="trust-exact").x)


def _variances(trials: NDArray[Any], log_odds: Floats) -> Floats:
    """Of the successes."""
    from scipy.special import expit

    chance = expit(log_odds)
    return np.asarray(trials * chance * (1 - chance))


def _sum_of_squares(rows: Floats, weights: Floats) -> Floats:
    """X'WX, in blocks of rows that fit the processor's cache."""
    total, roots = np.zeros((rows.shape[1], rows.shape[1])), np.sqrt(weights)[:, None]
    for start in range(0, len(rows), _BLOCK):
        scaled = rows[start : start + _BLOCK] * roots[start : start + _BLOCK]
        total += scaled.T @ scaled
    return total


def coefficients(rows: Floats, trials: NDArray[Any], successes: Floats) -> Floats:
    """In log-odds. `rows` has the predictors of each observation."""
    return _maximum_likelihood(rows.shape[1], trials, successes, rows.dot, rows.T.dot, partial(_sum_of_squares, rows))


def fit_pairs(opposed: Floats, shared: Floats, trials: NDArray[Any], successes: Floats) -> tuple[Floats, Floats]:
    """The coefficients and their covariance, for pairs of observations. All the arguments are by pair.

    The first of a pair has the predictors `[opposed, shared]`, and the second `[-opposed, shared]`.
    The jackknife leaves out one pair at a time, so the observations within a pair need not be independent.
    """
    from scipy.special import expit

    split, predictors = opposed.shape[1], opposed.shape[1] + shared.shape[1]

    def log_odds(effects: Floats) -> Floats:
        return np.outer(opposed @ effects[:split], _SIGNS) + (shared @ effects[split:])[:, None]

    def sum_of_rows(weights: Floats) -> Floats:
        return np.concatenate([weights @ _SIGNS @ opposed, weights.sum(axis=1) @ shared])

    def sum_of_squares(weights: Floats) -> Floats:
        both, mixed = weights.sum(axis=1), (shared.T * (weights @ _SIGNS)) @ opposed
        return np.block([[_sum_of_squares(opposed, both), mixed.T], [mixed, _sum_of_squares(shared, both)]])

    effects = _maximum_likelihood(predictors, trials, successes, log_odds, sum_of_rows, sum_of_squares)
    odds = log_odds(effects)
    variances, residuals = _variances(trials, odds), successes - trials * expit(odds)
    inverse = np.asarray(np.linalg.inv(sum_of_squares(variances) + _RIDGE * np.eye(predictors)), np.float64)
    covariance = _RIDGE * inverse @ inverse  # huge for any coefficient that the data do not identify
    for start in range(0, len(trials), _BLOCK):
        block = slice(start, start + _BLOCK)
        shifts = _shifts(opposed[block], shared[block], variances[block], residuals[block], inverse)
        covariance += shifts.T @ shifts
    return effects, covariance


def _shifts(opposed: Floats, shared: Floats, variances: Floats, residuals: Floats, inverse: Floats) -> Floats:
    """By pair, how far leaving it out moves the coefficients. `inverse` is that of the Hessian.

    By the Woodbury identity, this takes a system with the size of the pair, not of the model.
    """
    split = opposed.shape[1]
    of_opposed, of_shared = opposed @ inverse[:split], shared @ inverse[split:]
    products = (
        np.einsum("pi,pi->p", of_opposed[:, :split], opposed)[:, None, None] * np.outer(_SIGNS, _SIGNS)
        + np.einsum("pi,pi->p", of_opposed[:, split:], shared)[:, None, None] * np.add.outer(_SIGNS, _SIGNS)
        + np.einsum("pi,pi->p", of_shared[:, split:], shared)[:, None, None]
    )
    inflated = np.linalg.solve(np.eye(2) - variances[..., None] * products, residuals[..., None])[..., 0]
    return np.asarray((inflated @ _SIGNS)[:, None] * of_opposed + inflated.sum(axis=1)[:, None] * of_shared)


def fit_sparse(rows: "csr_array", trials: NDArray[Any], successes: Floats) -> tuple[Floats, Floats]:
    """For hundreds of predictors, most of them 0 in any row, and for clusters of two rows with opposite signs.

    `rows` has the two rows of each cluster in turn. In place of a jackknife, the covariance is scaled by the dispersion
    of the clusters' residuals (quasi-likelihood).
    """
    from scipy.special import expit

    def sum_of_squares(weights: Floats) -> Floats:
        return np.asarray((rows.T @ (rows * weights[:, None])).toarray())

    counts, wins = trials.ravel(), successes.ravel()
    effects = _maximum_likelihood(rows.shape[1], counts, wins, rows.dot, rows.T.dot, sum_of_squares)
    odds = rows @ effects
    variances, residuals = _variances(counts, odds), (wins - counts * expit(odds)).reshape(-1, 2) @ _SIGNS
    dispersion = residuals @ residuals / variances.sum() * len(trials) / (len(trials) - len(effects))
    return effects, dispersion * np.linalg.inv(sum_of_squares(variances) + _RIDGE * np.eye(len(effects)))
