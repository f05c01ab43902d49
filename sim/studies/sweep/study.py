"""`sim sweep`: how the result changes over a grid, or over a sample of many settings."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from sim.batch.digests import Digests, digest_length
from sim.batch.job import Goal
from sim.batch.manifest import Manifest
from sim.errors import InputError, hint, shown
from sim.loading import option_values
from sim.loading.argument_checks import public
from sim.loading.scenario import ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import MOST_CELLS, Vary, parse_axes
from sim.report.document import Document
from sim.studies.common.cells import GRID, SAMPLES, Cells, arguments_for, check_all, grid
from sim.studies.common.cells import sample as sampled
from sim.studies.common.runner import ExecutionOptions, Number, SamplingOptions, manifest_for, run_study
from sim.studies.common.stored import StoredResult
from sim.studies.stats import intervals
from sim.studies.stats.intervals import plain
from sim.studies.sweep.report import SweepReport

DEFAULT_TRIALS = 10_000
DEFAULT_CELLS = 256


class SweepResult(StoredResult):
    """Its tables: summary, with a row a cell; and ranking, of the paths that matter most."""

    _measure = "digest"

    @classmethod
    def _goal(cls, manifest: Manifest) -> Goal:
        cells, width, chosen = len(Cells(manifest.design)), digest_length(manifest.layout), manifest.options
        return Goal(cells, width, chosen.trials, chosen.precision, lambda rows: intervals.score_half_width(rows[:, :3]))

    @cached_property
    def _report(self) -> SweepReport:
        return SweepReport(Cells(self._manifest.design), Digests(self._schema, self._accumulator.vectors), self._side)

    def _figures(self) -> dict[str, Any]:
        report, keys = self._report, ("trials", "score", "low", "high")
        rows = zip(*map(plain, (self._accumulator.trials, *report.scores)), strict=True)
        cells = [
            {"settings": report.cells.settings(i)} | dict(zip(keys, row, strict=True)) for i, row in enumerate(rows)
        ]
        return {"sample": self._manifest.design.sample, "cells": cells, "ranking": report.ranking}

    def _findings(self) -> Document:
        return self._report.document(self._sample_note(" a cell, on the same dice"))


@public
def sweep(
    scenario: ScenarioLike,
    vary: Vary,
    *,
    sample: str = GRID,
    cells: Number | None = None,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    side: str | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: Mapping[str, Any] | Sequence[str] | None = None,
    shard: str | tuple[int, int] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> SweepResult:
    """Play each cell 10,000 times, or `trials` times, or until its own score is known to within `precision`.

    The cells are the whole grid of `vary`; or with `sample` as "lhs" or "sobol", so many `cells` spread over it.
    """
    loaded, axes = load(scenario, set=set), parse_axes(vary)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    arguments = arguments_for(axes)
    if sample not in SAMPLES:
        raise InputError(f"--sample: found {shown(sample)}; {hint(str(sample), SAMPLES)}")
    if sample == GRID:
        if cells is not None:
            raise InputError("--cells needs --sample lhs or --sample sobol, since a grid has all its cells")
        design = grid(loaded, axes, MOST_CELLS, "cells (--sample lhs takes a part of them)")
    else:
        count = option_values.whole(DEFAULT_CELLS if cells is None else cells, "--cells", 1, MOST_CELLS)
        design = sampled(loaded, axes, sample, count, sampling.seed)
        arguments += ["--sample", sample, "--cells", str(count)]
    chosen, schema = Cells(design), loaded.game_definition.prepare(loaded.spec).schema
    manifest = manifest_for("sweep", loaded, schema, sampling, design, arguments, question)
    stored = execution.folder and execution.folder.check(manifest)
    if not (stored and stored.versions == manifest.versions) or dry_run:  # or else this very check has been passed
        check_all(loaded, chosen)
    return run_study(SweepResult, loaded, manifest, execution, lambda cell: [chosen.variant(cell)])
