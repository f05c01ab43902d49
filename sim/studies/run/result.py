"""The result object of `sim run`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sim.batch.folder import Folder
from sim.batch.job import Goal
from sim.batch.manifest import Manifest
from sim.engine.tallies import Tallies
from sim.report import playback
from sim.report.document import Document
from sim.studies.common.repeat_command import without_absolute_paths
from sim.studies.common.stored import TalliedResult
from sim.studies.run import report
from sim.studies.run.statistics import RunStatistics
from sim.studies.run.typical_wins import stored_playbacks, typical_wins
from sim.studies.stats import intervals

if TYPE_CHECKING:
    import pandas as pd


class RunResult(TalliedResult):
    """The result of `sim.run`.

    Attributes
    ----------
    score : float
        The score of `side`: its wins plus half the draws, as a share of the battles.
    low : float
        The lower end of the score's 95% interval. In an exact solution it equals `score`.
    high : float
        The upper end of that interval.
    trials : int or None
        The number of battles played, or None for an exact solution.
    side : str
        The side whose score is reported.
    complete : bool
        False for one shard of a study, for a dry run, and for a folder whose work was interrupted.
    summary : DataFrame
        One row: the score, the rate of each outcome and ending, and the means per battle.
    outcomes : DataFrame
        Each side's wins, and the draws.
    endings : DataFrame
        How the battles ended, and who won them.
    turns : DataFrame
        The turn in which the battles ended.
    timeline : DataFrame
        By turn: the mean of each series, and the chance that each side has won by then.
    casualties : DataFrame
        By turn: each side's losses.
    series : DataFrame
        Every series of the game, with a row for each side and turn.
    survivors : DataFrame
        What each side has left in the battles that it wins.
    points_lost : DataFrame
        The points that each side loses in an average battle.
    units : DataFrame
        Each unit's kills, losses and fate.
    counters : DataFrame
        How often each kind of event happens in an average battle.
    scores : DataFrame
        In a game that keeps score: how often each final score comes up.
    match : DataFrame
        In a game that keeps score: how a match of two battles with sides swapped ends.
    places : DataFrame
        In a game that counts events by place: their means per battle.
    """

    summary: "pd.DataFrame"
    outcomes: "pd.DataFrame"
    endings: "pd.DataFrame"
    turns: "pd.DataFrame"
    timeline: "pd.DataFrame"
    casualties: "pd.DataFrame"
    series: "pd.DataFrame"
    survivors: "pd.DataFrame"
    points_lost: "pd.DataFrame"
    units: "pd.DataFrame"
    counters: "pd.DataFrame"
    scores: "pd.DataFrame"
    match: "pd.DataFrame"
    places: "pd.DataFrame"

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
        return self._statistics.trials

    @property
    def score(self) -> float:
        return float(self._statistics.score.value)

    @property
    def low(self) -> float:
        return float(self._statistics.score.low)

    @property
    def high(self) -> float:
        return float(self._statistics.score.high)

    def _json_fields(self) -> dict[str, Any]:
        return self._statistics.as_json()

    def _findings_document(self) -> Document:
        exact = "Solved exactly, without sampling. A score is wins plus half the draws."
        labels = self._manifest.about.counter_labels
        document = report.document(self._statistics, labels, exact if self.trials is None else self._sample_note())
        tune_command = without_absolute_paths(self._manifest.about.tune_command)
        document = replace(document, follow_up=report.follow_up(tune_command))
        return document if self.trials is None else replace(document, playbacks=self._typical_wins)

    def _typical_wins(self) -> Sequence[playback.Playback]:
        if self._playbacks is None:
            self._playbacks = typical_wins(self._manifest, self._manifest.options.trials or self.trials or 0)
        return self._playbacks
