"""Which variants of a comparison are compared with which."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.studies.common.cells import Cells
from sim.studies.stats.intervals import Estimate
from sim.studies.stats.paired_differences import PairedScores


@dataclass(frozen=True)
class VariantGrid:
    """`table[r, c]` is the variant for our choice r and their choice c.

    Unless both sides are varied, and nothing else is, there is one column.
    """

    table: NDArray[np.intp]
    our_paths: list[str]
    their_paths: list[str]
    originals: NDArray[np.intp]  # for each variant, the first with the same settings

    @classmethod
    def of(cls, cells: Cells, sides: tuple[str, str], side: int) -> "VariantGrid":
        owners = [path[:2] for path in cells.paths]
        ours, theirs = ([i for i, owner in enumerate(owners) if owner == ("sides", sides[s])] for s in (side, 1 - side))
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

    def masks(self, groups: NDArray[np.intp]) -> NDArray[np.bool_]:
        """For each row of variants, a mask over all the variants."""
        masks = np.zeros((len(groups), self.table.size), np.bool_)
        np.put_along_axis(masks, groups, True, axis=1)
        return masks

    def differences(self, paired: PairedScores) -> Estimate:
        """Each variant against our first choice, facing the same opponent."""
        baselines = np.empty(self.table.size, np.intp)
        baselines[self.table] = self.table[0]
        return paired.difference(self.masks(self.originals[:, None]), self.masks(self.originals[baselines][:, None]))
