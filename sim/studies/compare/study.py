"""`sim compare`: which choice is better, by how much, and whether that is noise."""

import math
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sim.batch.job import Goal
from sim.batch.manifest import Manifest
from sim.errors import InputError
from sim.loading.argument_checks import public
from sim.loading.scenario import ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import Vary, parse_axes
from sim.report.document import Axis, Chart, Column, Curve, Document, Plot, Table
from sim.report.numbers import difference_in_words
from sim.studies.common import cells
from sim.studies.common.cells import Cells, as_text
from sim.studies.common.runner import ExecutionOptions, Number, SamplingOptions, manifest_for, run_study
from sim.studies.common.stored import StoredResult
from sim.studies.common.summary_columns import intervals_table, score_columns, setting_columns
from sim.studies.common.wording import SideName, short_names
from sim.studies.compare.payoffs import Payoffs
from sim.studies.compare.ranking import Ranking
from sim.studies.stats.intervals import Estimate, plain
from sim.studies.stats.paired_differences import Paired, VariantGrid, vector_length

DEFAULT_TRIALS = 100_000
MOST_VARIANTS = 400
_MOST_IN_A_CHART = 40


def _stored_verdict(value: float, low: float, high: float) -> str:
    """The `verdict` of JSON and CSV. Programs may parse it, so its wording and rounding are fixed."""
    if not (low > 0 or high < 0):
        return "no difference found"
    near, far = sorted((abs(low), abs(high)))
    decimals = min(max(1, -math.floor(math.log10(100 * min(near, (far - near) / 2)))), 6)
    size, near_end, far_end = (f"{100 * abs(number):.{decimals}f}" for number in (value, near, far))
    return f"{'better' if value > 0 else 'worse'} by {size} points, {near_end} to {far_end}"


class CompareResult(StoredResult):
    """Its tables: summary, with a row a variant; and if both sides were varied, payoffs and choices."""

    _measure = "paired"

    @classmethod
    def _goal(cls, manifest: Manifest) -> Goal:
        schema, options, variants = manifest.layout, manifest.options, Cells(manifest.design)
        # Which variants are compared depends on the side; the trials played must not, or they could not be shared.
        grids = [VariantGrid.of(variants, schema.sides, side) for side in range(2)]

        def half_width(vectors: Any) -> Any:
            runs = (Paired(schema, len(variants), vector, 0) for vector in vectors)
            return np.array([max(grid.differences(run).half_width.max() for grid in grids) for run in runs])

        return Goal(1, vector_length(schema, len(variants)), options.trials, options.precision, half_width)

    @cached_property
    def _cells(self) -> Cells:
        return Cells(self._manifest.design)

    @cached_property
    def _grid(self) -> VariantGrid:
        return VariantGrid.of(self._cells, self._schema.sides, self._side)

    @cached_property
    def _paired(self) -> Paired:
        return Paired(self._schema, len(self._cells), self._accumulator.vectors[0], self._side)

    @cached_property
    def _differences(self) -> Estimate:
        return self._grid.differences(self._paired)

    @cached_property
    def _payoffs(self) -> Payoffs | None:
        is_game = self._grid.is_two_sided and self._paired.trials
        return Payoffs(self._cells, self._grid, self._paired, self._schema.sides) if is_game else None

    @property
    def trials(self) -> int:
        """Of each variant."""
        return self._paired.trials

    def _verdicts(self) -> list[str]:
        firsts = set(self._grid.table[0].tolist())
        return [
            "" if cell in firsts else _stored_verdict(*row)
            for cell, row in enumerate(zip(*self._differences, strict=True))
        ]

    def _figures(self) -> dict[str, Any]:
        keys = "score", "low", "high", "difference", "difference_low", "difference_high", "verdict"
        rows = zip(*map(plain, (*self._paired.scores, *self._differences)), self._verdicts(), strict=True)
        variants = [
            {"settings": self._cells.settings(i)} | dict(zip(keys, row, strict=True)) for i, row in enumerate(rows)
        ]
        if not self._payoffs:
            return {"trials": self.trials, "variants": variants}
        for group, mean in zip(self._grid.table, plain(self._payoffs.means[0].value), strict=True):
            for cell in group:
                variants[cell]["mean"] = mean
        return {"trials": self.trials, "variants": variants} | self._payoffs.as_json()

    def _findings(self) -> Document:
        payoffs, (value, low, high) = self._payoffs, map(plain, self._differences)
        scores, verdicts = score_columns(self._paired.digests, self._side), self._verdicts()

        def verdict(row: int) -> str:
            if low[row] == high[row]:
                return verdicts[row] and "the same settings"
            return difference_in_words(value[row], low[row], high[row], unit="")

        baseline = "the first choice against the same enemy" if payoffs else "the first"
        columns = [
            *setting_columns(self._cells),
            *scores[:4],
            Column("difference", value, style="number"),
            Column("difference_low", low, style="number"),
            Column("difference_high", high, style="number"),
            Column("verdict", verdicts, f"Compared with {baseline},\nin percentage points", row_text=verdict),
            *scores[4:],
        ]
        tables = [
            *(payoffs.tables() if payoffs else ()),
            Table("summary", f"Score of {SideName(self.side)}", columns, rows_shown=60),
            intervals_table(self._cells, self._paired.digests),
        ]
        notes = [self._sample_note(" of each variant, on the same dice")]
        if (compared := int((self._differences.half_width > 0).sum())) > 1:
            notes.append(f"The intervals of the {compared} differences are widened, so that all hold together at 95%.")
        charts = [*([payoffs.chart()] if payoffs else ()), *self._charts(baseline)]
        headline = payoffs.headline() if payoffs else Ranking(self._cells, self._grid, self._paired).headline()
        return Document("", headline, (), tables, charts, notes)

    def _charts(self, baseline: str) -> list[Chart]:
        shown = sorted(np.argsort(-self._paired.scores.value, kind="stable")[:_MOST_IN_A_CHART].tolist())
        choices = [", ".join(map(as_text, self._cells.settings(cell).values())) for cell in shown]
        names = Axis(", ".join(short_names(self._cells.names).values()), choices)
        some = f" (the {len(shown)} highest scores)" * (len(shown) < len(self._cells))

        def dots(name: str, title: str, estimate: Estimate, axis: Axis, mark: float | None) -> Plot:
            curve = Curve("", *(plain(values[shown]) for values in estimate))
            return Plot(name, f"{title}{some}, with 95% intervals", "dots", names, axis, [curve], mark)

        score, scaled = f"Score of {SideName(self.side)}", Estimate(*(100 * values for values in self._differences))
        change = f"{score}, compared with {baseline}"
        return [
            dots("differences", change, scaled, Axis("Difference in score, in percentage points"), 0.0),
            dots("scores", score, self._paired.scores, Axis("Score", is_share=True), None),
        ]


@public
def compare(
    scenario: ScenarioLike,
    vary: Vary,
    *,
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
) -> CompareResult:
    """Play every variant on the same dice, 100,000 times or until the differences are within `precision`.

    `vary` is `{"sides.red.rerolls": [0, 1, 2]}`, `{"rules.turns": "4..8"}` or `["rules.turns=4..8"]`.
    """
    loaded, axes = load(scenario, set=set), parse_axes(vary)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    execution.refuse_sharded_precision(sampling)
    design = cells.grid(loaded, axes, MOST_VARIANTS, "variants (use sweep for more)")
    if len(variants := Cells(design)) < 2:
        raise InputError("--vary: a comparison needs two values or more")
    cells.check_all(loaded, variants)
    schema = loaded.game_definition.prepare(loaded.spec).schema
    manifest = manifest_for("compare", loaded, schema, sampling, design, cells.arguments_for(axes), question)
    all_variants = [variants.variant(cell) for cell in range(len(variants))]
    return run_study(CompareResult, loaded, manifest, execution, lambda _: all_variants)
