"""`sim run`: who wins, how, when, and at what cost."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sim import games
from sim.batch.folder import Folder
from sim.batch.job import Goal, Rows
from sim.batch.manifest import Design, Manifest
from sim.batch.scheduler import Accumulator
from sim.engine.tallies import Tallies
from sim.errors import InputError
from sim.loading.argument_checks import public
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.report import playback
from sim.report.document import Document
from sim.studies.common import playbacks
from sim.studies.common.runner import ExecutionOptions, Number, SamplingOptions, manifest_for, run_study
from sim.studies.common.stored import StoredResult
from sim.studies.run import report
from sim.studies.run.statistics import Statistics
from sim.studies.stats import intervals

DEFAULT_TRIALS = 100_000


class RunResult(StoredResult):
    """Its tables: summary, outcomes, endings, turns, timeline, casualties, series, survivors, points_lost, units,
    counters.
    """

    _measure = "full"
    _kept: Sequence[playback.Playback] | None = None  # a folder's own, since its game may have changed or gone

    @classmethod
    def _opened(cls, manifest: Manifest, folder: Folder) -> Self:
        result = super()._opened(manifest, folder)
        result._kept = playbacks.kept_in(folder)
        return result

    @classmethod
    def _goal(cls, manifest: Manifest) -> Goal:
        schema, options = manifest.layout, manifest.options

        def half_width(vectors: Any) -> Any:
            return intervals.score_half_width(np.array([Tallies(schema, v).outcomes for v in vectors]).reshape(-1, 3))

        return Goal(1, schema.length, options.trials, options.precision, half_width)

    @cached_property
    def _statistics(self) -> Statistics:
        tallies, manifest = Tallies(self._schema, self._accumulator.vectors[0]), self._manifest
        return Statistics(tallies, self._side, manifest.design.exact, manifest.points_per_model)

    @property
    def trials(self) -> int | None:
        """None for an exact solution."""
        return self._statistics.trials

    @property
    def score(self) -> float:
        return float(self._statistics.score.value)

    def _figures(self) -> dict[str, Any]:
        return self._statistics.as_json()

    def _findings(self) -> Document:
        exact = "Solved exactly, without sampling. A score is wins plus half the draws."
        labels = games.find(game).counter_labels if games.exists(game := self._manifest.game) else {}
        document = report.document(self._statistics, labels, exact if self.trials is None else self._sample_note())
        return document if self.trials is None else replace(document, playbacks=self._typical_wins)

    def _typical_wins(self) -> Sequence[playback.Playback]:
        if self._kept is None:
            self._kept = playbacks.typical_wins(self._manifest, self._manifest.options.trials or self.trials or 0)
        return self._kept


@public
def run(
    scenario: ScenarioLike,
    *,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    exact: bool = False,
    seed: Number = 0,
    side: str | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: Mapping[str, Any] | Sequence[str] | None = None,
    shard: str | tuple[int, int] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> RunResult:
    """Play a scenario 100,000 times, or `trials` times, or until the score is known to within `precision`.

    `exact` solves it without sampling, where the game can. `question` heads the report.
    """
    loaded = load(scenario, set=set)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    if exact:
        given = {"-n": trials, "--precision": precision, "--shard": shard, "--scheduler": scheduler, "--slurm": slurm}
        if clashes := [name for name, value in given.items() if value is not None]:
            raise InputError(f"--exact plays no battles, so it cannot go with {clashes[0]}")
        return _solved(loaded, SamplingOptions.read(loaded, 1, None, None, 0, side), execution, question)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution.refuse_sharded_precision(sampling)
    schema = loaded.game_definition.prepare(loaded.spec).schema
    manifest = manifest_for("run", loaded, schema, sampling, Design(), [], question)
    result = run_study(RunResult, loaded, manifest, execution, lambda _: [()])
    if execution.folder and execution.shard and execution.shard.number == 0 and not (dry_run or result.complete):
        # Merging the shards plays no battles, so the page's battles must be waiting for it.
        execution.folder.write([(playback.FILE, playback.as_file(result._typical_wins()))])
    return result


def _solved(scenario: Scenario, sampling: SamplingOptions, execution: ExecutionOptions, question: str) -> RunResult:
    """The chances are kept as the tallies of a single trial."""
    tallies = scenario.game_definition.solve(scenario.spec)
    manifest = manifest_for("run", scenario, tallies.schema, sampling, Design(exact=True), ["--exact"], question)
    rows = Rows(np.array([[0, 0, 1]]), tallies.flat[np.newaxis])
    result = RunResult(manifest, Accumulator(rows.vectors, np.ones(1, np.int64), np.ones(1, np.bool_), [rows]))
    if execution.folder and not execution.dry_run:
        result.save(execution.folder.path)
    return result
