"""Paired statistics of variants that were played on the same dice (common random numbers)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.batch.digests import Digests, digest_length, sums_length
from sim.engine.tallies import DRAWN, Schema
from sim.studies.common.cells import Cells
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Estimate, Floats, mean_of


def vector_length(schema: Schema, variants: int) -> int:
    return variants * (digest_length(schema) + variants)


class Paired:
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
        """For rows that are each one such set of weights less another.

        The intervals are simultaneous: over the rows, or over so many `comparisons` if the rows were picked from more.
        """
        z = intervals.critical_value(comparisons or len(weights))
        return intervals.difference(weights @ self.scores.value, self._variance(weights), self.trials, z)

    def difference(self, of: NDArray[np.bool_], against: NDArray[np.bool_]) -> Estimate:
        """Row by row, the mean score of some variants less that of as many others. The intervals are simultaneous."""
        signs, size = of.astype(np.int64) - against, of.sum(axis=1)
        compared = signs.any(axis=1)
        z = intervals.critical_value(int(compared.sum()))
        means = mean_of(signs @ self._doubled_scores, 2 * size * self.trials)  # whole numbers, so equals give exactly 0
        value, low, high = intervals.difference(means, self._variance(signs / size[:, None]), self.trials, z)
        return Estimate(value, np.where(compared, low, value), np.where(compared, high, value))


@dataclass(frozen=True)
class VariantGrid:
    """Which variants are compared with which. `table[r, c]` is the variant for our choice r and their choice c.

    Unless both sides are varied, and nothing else is, there is one column.
    """

    table: NDArray[np.intp]
    our_paths: list[str]
    their_paths: list[str]
    originals: NDArray[np.intp]  # for each variant, the first with the same settings

    @classmethod
    def of(cls, cells: Cells, sides: tuple[str, str], side: int) -> "VariantGrid":
        ours, theirs = (
            [i for i, p in enumerate(cells.paths) if p[:2] == ("sides", sides[s])] for s in (side, 1 - side)
        )
        if not (ours and theirs) or len(ours) + len(theirs) < len(cells.paths):
            ours, theirs = list(range(len(cells.paths))), []
        columns = int(np.prod([cells.shape[axis] for axis in theirs]))
        table = np.arange(len(cells)).reshape(cells.shape).transpose(ours + theirs).reshape(-1, columns)
        keys = [repr(cells.settings(cell)) for cell in range(len(cells))]
        originals = np.array([keys.index(key) for key in keys])
        return cls(table, [cells.names[axis] for axis in ours], [cells.names[axis] for axis in theirs], originals)

    @property
    def is_two_sided(self) -> bool:
        return bool(self.their_paths)

    def members(self, groups: NDArray[np.intp]) -> NDArray[np.bool_]:
        """For each row of variants, a mask over all the variants."""
        masks = np.zeros((len(groups), self.table.size), np.bool_)
        np.put_along_axis(masks, groups, True, axis=1)
        return masks

    def differences(self, paired: Paired) -> Estimate:
        """Each variant against our first choice, facing the same opponent."""
        baselines = np.empty(self.table.size, np.intp)
        baselines[self.table] = self.table[0]
        return paired.difference(
            self.members(self.originals[:, None]), self.members(self.originals[baselines][:, None])
        )


def equilibrium(payoffs: Floats) -> tuple[Floats, Floats]:
    """Of a zero-sum game: the mixed strategy over rows that guarantees most, and over columns that concedes least."""
    return _maximin_strategy(payoffs), _maximin_strategy(1 - payoffs.T)


def game_value(payoffs: Floats) -> float:
    return float((_maximin_strategy(payoffs) @ payoffs).min())


def _maximin_strategy(payoffs: Floats) -> Floats:
    from scipy.optimize import linprog

    rows, columns = payoffs.shape
    solution = linprog(  # the unknowns are the mix, and what it guarantees
        c=[*np.zeros(rows), -1],
        A_ub=np.column_stack([-payoffs.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[*np.ones(rows), 0]],
        b_eq=[1],
    )
    mix: Floats = solution.x[:rows].clip(min=0).round(12) + 0.0
    return mix / float(mix.sum())
