"""The result object of `sim compare`."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.batch.job import Goal
from sim.batch.manifest import Manifest
from sim.report.document import Document
from sim.studies.common.cells import Cells
from sim.studies.common.manifests import VARIED
from sim.studies.common.stored import TalliedResult
from sim.studies.compare.report import CompareReport
from sim.studies.compare.variant_grid import VariantGrid
from sim.studies.stats.paired_differences import PairedScores, vector_length

if TYPE_CHECKING:
    import pandas as pd


class CompareResult(TalliedResult):
    """The result of `sim.compare`.

    Attributes
    ----------
    trials : int
        The number of battles of each variant.
    side : str
        The side whose score is reported. A score is wins plus half the draws, as a share of the battles.
    complete : bool
        False for one shard of a study, for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        A row for each variant: its values or its `scenario`, its `score`, `low` and `high`, its `difference` from the
        first, and a `verdict`.
    intervals : DataFrame
        The 95% interval of each rate and mean in `summary`, in the same rows.
    payoffs : DataFrame
        If both sides were varied: the score for each pair of choices.
    choices : DataFrame
        If both sides were varied: each choice's mean score, and its share in the equilibrium.
    """

    summary: "pd.DataFrame"
    intervals: "pd.DataFrame"
    payoffs: "pd.DataFrame"
    choices: "pd.DataFrame"

    _measure = "paired"

    @classmethod
    def _goal(cls, manifest: Manifest) -> Goal:
        schema, options, variants = manifest.layout, manifest.options, Cells(manifest.design)
        # Which variants are compared depends on the side; the trials played must not, or they could not be shared.
        grids = [VariantGrid.of(variants, schema.sides, side) for side in range(2)]

        def half_width(vectors: Any) -> Any:
            runs = (PairedScores(schema, len(variants), vector, 0) for vector in vectors)
            return np.array([max(grid.differences(run).half_width.max() for grid in grids) for run in runs])

        return Goal(1, vector_length(schema, len(variants)), options.trials, options.precision, half_width)

    @property
    def trials(self) -> int:
        return int(self._accumulator.trials[0])

    @cached_property
    def _report(self) -> CompareReport:
        cells = Cells(self._manifest.design)
        return CompareReport(cells, PairedScores(self._schema, len(cells), self._accumulator.vectors[0], self._side))

    def _json_fields(self) -> dict[str, Any]:
        return self._report.as_json()

    def to_dict(self) -> dict[str, Any]:
        whole, others = super().to_dict(), self._manifest.design.others
        for side, player in whole["players"].items():
            if any(other["sides"][side]["player"] != player for other in others):
                whole["players"][side] = VARIED
        return whole

    def _findings_document(self) -> Document:
        return self._report.document(self._sample_note(" of each variant, on the same dice"))
