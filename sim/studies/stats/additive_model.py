"""An additive regression model of sampled cells. The paths are fitted jointly, to separate their effects."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

_MAX_KNOTS = 9
_CELLS_PER_KNOT = 4
_SIGNIFICANCE_LEVEL = 0.01  # for all the paths together


class Effect(NamedTuple):
    share: float  # of the variance between cells
    swing: float


def fit(paths: list[NDArray[Any]], scores: Floats) -> list[Effect | None]:
    """Fit the scores as a sum of one curve per path, by least squares. None is an effect that chance could explain.

    A path's values are floats, which get a piecewise linear curve, or integer codes of categories.
    """
    from scipy import sparse, special

    knots = int(np.clip(len(scores) // (_CELLS_PER_KNOT * len(paths)), 2, _MAX_KNOTS))
    bases = [_basis(values, knots) for values in paths]
    owner = np.repeat(np.arange(len(paths)), [basis.shape[1] for basis in bases])
    design, centred = sparse.hstack(bases, format="csr"), scores - scores.mean()
    gram, moments = (design.T @ design).toarray(), design.T @ centred

    def solved(used: NDArray[np.bool_]) -> tuple[Floats, float, int]:
        """The weights, the sum of squares that they explain, and the rank. Each basis holds a constant."""
        if not used.any():
            return np.zeros(0), 0.0, 1
        weights, _, rank, _ = np.linalg.lstsq(gram[np.ix_(used, used)], moments[used], rcond=1e-10)
        return weights, float(weights @ moments[used]), int(rank)

    weights, explained, rank = solved(owner >= 0)
    total, residual_df = float(centred @ centred), len(scores) - rank
    residual_variance = max(total - explained, 1e-9 * total) / max(residual_df, 1)
    effects: list[Effect | None] = []
    for index, basis in enumerate(bases):
        _, without, rank_without = solved(owner != index)
        gain, path_df = explained - without, rank - rank_without
        # The F test of leaving this path out.
        p_value = (
            special.fdtrc(path_df, residual_df, gain / path_df / residual_variance) if residual_df and path_df else 1
        )
        is_significant = p_value < _SIGNIFICANCE_LEVEL / len(paths)
        curve = basis @ weights[owner == index]
        share = (curve.var() * len(scores) - path_df * residual_variance) / total
        effects.append(Effect(float(np.clip(share, 0, 1)), float(np.ptp(curve))) if is_significant else None)
    return effects


def _basis(values: NDArray[Any], most_knots: int) -> Any:
    """A sparse matrix with a row per cell, and a column for each category or knot."""
    from scipy import interpolate, sparse

    knots, categories = np.unique(values, return_inverse=True)
    if values.dtype.kind != "f" or len(knots) <= most_knots:
        return sparse.csr_array((np.ones(len(values)), (np.arange(len(values)), categories)))
    knots = np.quantile(knots, np.linspace(0, 1, most_knots))
    return interpolate.BSpline.design_matrix(values, np.pad(knots, 1, mode="edge"), 1)
