"""A sweep's varied paths as the factors of a sensitivity analysis."""

import numpy as np
from numpy.typing import NDArray

from sim.studies.common.cells import Cells, value_text
from sim.studies.stats.sensitivity import Factor

_MAX_BINS = 12
_CELLS_PER_BIN = 8


def factor_of(
    cells: Cells, axis: int, played: NDArray[np.intp], most_levels: int | None = None, few: int = 0
) -> Factor:
    """Sampled numbers are gathered into bins that hold equally many cells, unless they have only a `few` values."""
    name, values, indices = cells.names[axis], cells.vary[axis].values, cells.indices[axis][played]
    if not all(type(value) in (int, float) for value in values):
        texts = list(map(value_text, values))
        order = {text: level for level, text in enumerate(dict.fromkeys(texts if cells.is_grid else sorted(texts)))}
        used, of_cell = np.unique(np.array([order[text] for text in texts])[indices], return_inverse=True)
        names = list(order)
        return Factor(name, [names[level] for level in used], of_cell, of_cell)
    numbers = np.array(values, float)[indices]
    levels, of_cell = np.unique(numbers, return_inverse=True)
    bins = most_levels or max(2, min(_MAX_BINS, len(played) // _CELLS_PER_BIN))
    if not cells.is_grid and len(levels) > max(bins, few):
        edges = np.quantile(numbers, np.arange(1, bins) / bins)
        _, of_cell = np.unique(edges.searchsorted(numbers), return_inverse=True)
        levels = np.bincount(of_cell, numbers) / np.bincount(of_cell)
    return Factor(name, levels.tolist(), of_cell, numbers)
