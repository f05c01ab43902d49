"""The result object of `sim run`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sim import games
from sim.batch.folder import Folder
from sim.batch.job import Goal
from sim.batch.manifest import Manifest
from sim.engine.tallies import Tallies
from sim.report import playback
from sim.report.document import Document
from sim.studies.common.stored import StoredResult
from sim.studies.run import report
from sim.studies.run.statistics import RunStatistics
from sim.studies.run.typical_wins import stored_playbacks, typical_wins
from sim.studies.stats import intervals


class RunResult(StoredResult):
    """Its tables: summary, outcomes, endings, turns, timeline, casualties, series, survivors, points_lost, units,
    counters.
    """

    _measure = "full"
    _playbacks: Sequence[playback.Playback] | None = None  # read from a folder, since its game may have changed

    @classmethod
    def _from_folder(cls, manifest: Manifest, folder: Folder) -> Self:
        result = super()._from_folder(manifest, folder)
        result._playbacks = stored_playbacks(folder)
        return result

    @classmethod
    def _goal(cls, manifest: Manifest) -> Goal:
        schema, options = manifest.layout, manifest.options

        def half_width(vectors: Any) -> Any:
            return intervals.score_half_width(np.array([Tallies(schema, v).outcomes for v in vectors]).reshape(-1, 3))

        return Goal(1, schema.length, options.trials, options.precision, half_width)

    @cached_property
    def _statistics(self) -> RunStatistics:
        tallies, manifest = Tallies(self._schema, self._accumulator.vectors[0]), self._manifest
        return RunStatistics(tallies, self._side, manifest.design.exact, manifest.points_per_model)

    @property
    def trials(self) -> int | None:
        """None for an exact solution."""
        return self._statistics.trials

    @property
    def score(self) -> float:
        return float(self._statistics.score.value)

    def _json_fields(self) -> dict[str, Any]:
        return self._statistics.as_json()

    def _findings_document(self) -> Document:
        exact = "Solved exactly, without sampling. A score is wins plus half the draws."
        labels = games.find(game).counter_labels if games.exists(game := self._manifest.game) else {}
        document = report.document(self._statistics, labels, exact if self.trials is None else self._sample_note())
        return document if self.trials is None else replace(document, playbacks=self._typical_wins)

    def _typical_wins(self) -> Sequence[playback.Playback]:
        if self._playbacks is None:
            self._playbacks = typical_wins(self._manifest, self._manifest.options.trials or self.trials or 0)
        return self._playbacks
