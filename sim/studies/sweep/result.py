"""The result object of `sim sweep`."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from sim.batch.digests import Digests, digest_length
from sim.batch.job import Goal
from sim.batch.manifest import Manifest
from sim.report.document import Document
from sim.studies.common.cells import Cells
from sim.studies.common.stored import TalliedResult
from sim.studies.stats import intervals
from sim.studies.stats.intervals import to_python
from sim.studies.sweep.cell_sampling import OWN_CELLS
from sim.studies.sweep.design_report import DesignReport
from sim.studies.sweep.report import SweepReport

if TYPE_CHECKING:
    import pandas as pd


class SweepResult(TalliedResult):
    """The result of `sim.sweep`.

    Attributes
    ----------
    side : str
        The side whose score is reported. A score is wins plus half the draws, as a share of the battles.
    complete : bool
        False for one shard of a study, for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        A row for each cell: its values, its `score`, `low` and `high`, and its rates and means.
    intervals : DataFrame
        The 95% interval of each rate and mean in `summary`, in the same rows.
    ranking : DataFrame
        A row for each path: the share of the variance that it explains, and how far it moves the score.
    design : DataFrame
        Only for your own table of cells: those cells, as they were read.
    """

    summary: "pd.DataFrame"
    intervals: "pd.DataFrame"
    ranking: "pd.DataFrame"
    design: "pd.DataFrame"

    _measure = "digest"

    @classmethod
    def _goal(cls, manifest: Manifest) -> Goal:
        cells, width, chosen = len(Cells(manifest.design)), digest_length(manifest.layout), manifest.options
        return Goal(cells, width, chosen.trials, chosen.precision, lambda rows: intervals.score_half_width(rows[:, :3]))

    @cached_property
    def _report(self) -> SweepReport:
        design, digests = self._manifest.design, Digests(self._schema, self._accumulator.vectors)
        if design.sample == OWN_CELLS:
            return DesignReport(Cells(design), digests, self._side, self._manifest.about.cell_names)
        return SweepReport(Cells(design), digests, self._side)

    def _json_fields(self) -> dict[str, Any]:
        report, keys = self._report, ("trials", "score", "low", "high")
        cells = report.cells.records(keys, *map(to_python, (self._accumulator.trials, *report.scores)))
        return {"sample": self._manifest.design.sample, "cells": cells, "ranking": report.ranking}

    def _findings_document(self) -> Document:
        return self._report.document(self._sample_note(" a cell, on the same dice"))
