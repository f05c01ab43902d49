"""Gaussian process regression of noisy scores on the shares of a whole, such as those of an army's points."""

import numpy as np

from sim.studies.stats.intervals import Floats

_LEVEL, _LINEAR, _LOCAL = 0.3, 0.5, 0.15  # the prior standard deviations of the three smooth terms
_LENGTH = 0.35  # the distance over which the local term changes
_NUGGETS = (0.015, 0.04, 0.08, 0.15)  # the standard deviation of what is peculiar to one point; the likeliest is used


class GaussianProcess:
    """It pools what similar points scored, and so shrinks a lucky score towards those of its neighbours."""

    def __init__(self, points: Floats, scores: Floats, variances: Floats) -> None:
        from scipy.linalg import cho_solve, cholesky

        smooth, fits = _covariance(points, points), []
        for nugget in _NUGGETS:
            factor = cholesky(smooth + np.diag(variances + nugget**2), lower=True, check_finite=False)
            weights = cho_solve((factor, True), scores - 0.5, check_finite=False)
            fits.append(((scores - 0.5) @ weights / 2 + np.log(factor.diagonal()).sum(), factor, weights))
        _, self._factor, self._weights = min(fits, key=lambda fit: fit[0])
        self._points = points
        self.fitted: Floats = scores - variances * self._weights  # the posterior mean at the points themselves

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of the smooth terms, at new points."""
        from scipy.linalg import solve_triangular

        across = _covariance(self._points, points)
        explained = (solve_triangular(self._factor, across, lower=True, check_finite=False) ** 2).sum(axis=0)
        prior = _LEVEL**2 + _LINEAR**2 * (points**2).sum(axis=1) + _LOCAL**2
        return 0.5 + self._weights @ across, np.sqrt((prior - explained).clip(min=0))


def _covariance(one: Floats, other: Floats) -> Floats:
    products = one @ other.T
    squared_distances = (one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * products
    return np.asarray(_LEVEL**2 + _LINEAR**2 * products + _LOCAL**2 * np.exp(-squared_distances / (2 * _LENGTH**2)))
