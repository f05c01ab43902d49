"""Paired statistics of variants that were played on the same dice (common random numbers)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.batch.digests import Digests, digest_length, sums_length
from sim.engine.tallies import DRAWN, Schema
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Estimate, Floats, mean_of


def vector_length(schema: Schema, variants: int) -> int:
    return variants * (digest_length(schema) + variants)


class PairedScores:
    """Scores and their covariance. The vector holds each variant's sums, products of doubled scores, and squares."""

    def __init__(self, schema: Schema, variants: int, vector: NDArray[Any], side: int) -> None:
        parts = np.split(vector, np.cumsum([variants * sums_length(schema), variants * variants]))
        sums, score_products, squares = (part.reshape(variants, -1) for part in parts)
        self.digests = Digests(schema, np.hstack([sums, squares]))
        outcomes, self.side = self.digests.outcomes, side
        self.trials = int(outcomes[0].sum())
        self.scores = intervals.score(outcomes, side)
        self._doubled_scores = 2 * outcomes[:, side] + outcomes[:, DRAWN]
        first_sides = mean_of(outcomes[:, 0] + outcomes[:, DRAWN] / 2, self.trials)
        products = mean_of(score_products, 4 * self.trials)
        self._covariance = products - np.outer(first_sides, first_sides)  # the same for both sides

    def _variance(self, weights: Floats) -> Floats:
        return np.asarray(np.einsum("ki,ij,kj->k", weights, self._covariance, weights, optimize=len(weights) > 30))

    def mean(self, weights: Floats, together: bool = False) -> Estimate:
        """For each row of weights that add up to 1, the weighted mean of the variants' scores."""
        means = (weights * self.scores.value).sum(axis=1).clip(0, 1)
        z = intervals.critical_value(len(weights) if together else 1)
        return intervals.bounded_mean(means, self._variance(weights), self.trials, z)

    def contrast(self, weights: Floats, comparisons: int | None = None) -> Estimate:
        """For each row, which is the difference of two such sets of weights, the difference of the means.

        The intervals are simultaneous: over the rows, or over `comparisons` if the rows were picked from that many.
        """
        z = intervals.critical_value(comparisons or len(weights))
        return intervals.difference(weights @ self.scores.value, self._variance(weights), self.trials, z)

    def difference(self, of: NDArray[np.bool_], against: NDArray[np.bool_]) -> Estimate:
        """Row by row, the mean score of some variants minus that of as many others, with simultaneous intervals."""
        signs, size = of.astype(np.int64) - against, of.sum(axis=1)
        compared = signs.any(axis=1)
        z = intervals.critical_value(int(compared.sum()))
        means = mean_of(signs @ self._doubled_scores, 2 * size * self.trials)  # whole numbers, so equals give exactly 0
        value, low, high = intervals.difference(means, self._variance(signs / size[:, None]), self.trials, z)
        return Estimate(value, np.where(compared, low, value), np.where(compared, high, value))
