"""Sensitivity analysis: Sobol indices of the varied paths, and which paths matter most."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats import additive_model
from sim.studies.stats.intervals import Estimate, Floats, critical_value, mean_of


@dataclass(frozen=True)
class Factor:
    """A varied path, as levels in their order on a chart, and the level of each cell."""

    name: str
    levels: list[float] | list[str]
    of_cell: NDArray[np.intp]
    values: Floats | NDArray[np.intp]  # of each cell: its number, or for other kinds of value its level

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.of_cell)

    def means(self, scores: Floats) -> Floats:
        return mean_of(np.bincount(self.of_cell, scores), self.sizes)

    def percentiles(self, scores: Floats, share: float) -> Floats:
        """Of the scores of the cells at each level."""
        in_order = scores[np.lexsort((scores, self.of_cell))]
        starts = np.cumsum(self.sizes) - self.sizes
        return np.asarray(np.interp(starts + share * (self.sizes - 1), np.arange(len(scores)), in_order))


def pair_means(rows: Factor, columns: Factor, values: Floats) -> Floats:
    """The mean over the cells at each pair of levels. NaN where there are none."""
    shape = len(rows.levels), len(columns.levels)
    place, size = np.ravel_multi_index((rows.of_cell, columns.of_cell), shape), shape[0] * shape[1]
    return mean_of(np.bincount(place, values, size), np.bincount(place, minlength=size)).reshape(shape)


def ranking(factors: list[Factor], scores: Floats, grid_shape: tuple[int, ...] | None) -> list[dict[str, Any]]:
    """For each path: the share of the variance between cells that it explains, and how far it moves the mean.

    `share` is what it explains alone (the first-order Sobol index). A whole grid also gives `total`, which
    adds what it explains together with other paths, and then decides the order.
    """
    effects: list[tuple[float | None, float | None, float | None]]
    if not np.ptp(scores):
        effects = [(None, None, 0.0)] * len(factors)
    elif grid_shape and len(scores) == math.prod(grid_shape):
        effects = [_on_a_grid(factor, scores, grid_shape, axis) for axis, factor in enumerate(factors)]
    else:
        fits = additive_model.fit([factor.values for factor in factors], scores)
        effects = [(fit.share, None, fit.swing) if fit else (None, None, None) for fit in fits]
    rows: list[dict[str, Any]] = [
        {"path": factor.name, "share": share, "total": total, "swing": swing}
        for factor, (share, total, swing) in zip(factors, effects, strict=True)
    ]
    return sorted(rows, key=lambda row: -round(row["total"] or row["share"] or 0.0, 12))


def most_important(rows: list[dict[str, Any]], scores: Estimate) -> list[str]:
    """The top path of a ranking, and any that it is not shown to beat.

    An effect's standard deviation is the length of a projection of the scores. So however the cells' errors are
    correlated, the gap between two effects has a standard error of at most √2 times that of a cell. A fit to
    scattered cells adds the error that comes from which cells were drawn.
    """
    variance = float(scores.value.var())
    sizes = [math.sqrt(variance * (row["total"] or row["share"] or 0)) for row in rows]
    squared_error = float(np.mean(((scores.high - scores.low) / 2) ** 2))
    if rows[0]["total"] is None:
        unexplained = variance * max(1 - sum(row["share"] or 0 for row in rows), 0)
        squared_error += critical_value() ** 2 * unexplained / len(scores.value)
    margin = math.sqrt(2 * squared_error)
    return [row["path"] for row, size in zip(rows, sizes, strict=True) if sizes[0] - size <= margin]


def _on_a_grid(factor: Factor, scores: Floats, shape: tuple[int, ...], axis: int) -> tuple[float, float, float]:
    means, variance = factor.means(scores), scores.var()
    alone = np.average((means - scores.mean()) ** 2, weights=factor.sizes)
    with_others = scores.reshape(shape).var(axis=axis).mean()
    return float(alone / variance), float(with_others / variance), float(np.ptp(means))
