"""The report of `sim compare`: each variant's score, and its difference from the first."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from sim.report.document import Axis, Chart, Column, Curve, Document, Plot, Table
from sim.report.numbers import difference_in_words
from sim.studies.common import drawn_battles
from sim.studies.common.cells import Cells, value_text
from sim.studies.common.summary_columns import intervals_table, score_columns, setting_columns
from sim.studies.common.wording import SideName, short_names
from sim.studies.compare.payoffs import Payoffs
from sim.studies.compare.ranking import Ranking, for_whom
from sim.studies.compare.variant_grid import VariantGrid
from sim.studies.stats.intervals import Estimate, to_python
from sim.studies.stats.paired_differences import PairedScores

_MAX_IN_A_CHART = 40


def _stored_verdict(value: float, low: float, high: float) -> str:
    """The `verdict` of JSON and CSV. Programs may parse it, so its wording and rounding are fixed."""
    if not (low > 0 or high < 0):
        return "no difference found"
    near, far = sorted((abs(low), abs(high)))
    decimals = min(max(1, -math.floor(math.log10(100 * min(near, (far - near) / 2)))), 6)
    size, near_end, far_end = (f"{100 * abs(number):.{decimals}f}" for number in (value, near, far))
    return f"{'better' if value > 0 else 'worse'} by {size} points, {near_end} to {far_end}"


class CompareReport:
    def __init__(self, cells: Cells, paired: PairedScores) -> None:
        self._cells, self._paired, self._sides = cells, paired, paired.digests.schema.sides
        self._side_name = SideName(self._sides[paired.side])
        self._grid = VariantGrid.of(cells, self._sides, paired.side)

    @cached_property
    def _differences(self) -> Estimate:
        return self._grid.differences(self._paired)

    @cached_property
    def _payoffs(self) -> Payoffs | None:
        is_game = self._grid.is_two_sided and self._paired.trials
        return Payoffs(self._cells, self._grid, self._paired, self._sides) if is_game else None

    def _verdicts(self) -> list[str]:
        firsts = set(self._grid.table[0].tolist())
        rows = enumerate(zip(*self._differences, strict=True))
        return ["" if cell in firsts else _stored_verdict(*row) for cell, row in rows]

    def as_json(self) -> dict[str, Any]:
        keys = "score", "low", "high", "difference", "difference_low", "difference_high", "verdict"
        figures = map(to_python, (*self._paired.scores, *self._differences))
        variants = self._cells.records(keys, *figures, self._verdicts())
        fields = {"trials": self._paired.trials, "variants": variants}
        if not self._payoffs:
            return fields
        for group, mean in zip(self._grid.table, to_python(self._payoffs.means[0].value), strict=True):
            for cell in group:
                variants[cell]["mean"] = mean
        return fields | self._payoffs.as_json()

    def document(self, sample_note: str) -> Document:
        payoffs, (value, low, high) = self._payoffs, map(to_python, self._differences)
        scores, verdicts = score_columns(self._paired.digests, self._paired.side), self._verdicts()

        def verdict(row: int) -> str:
            if low[row] == high[row]:
                return verdicts[row] and "the same settings"
            return difference_in_words(value[row], low[row], high[row], unit="")

        baseline = "the first choice against the same enemy" if payoffs else "the first"
        heading = f"Compared with {baseline},\nin percentage points{for_whom(self._cells, self._side_name)}"
        columns = [
            *setting_columns(self._cells),
            *scores[:4],
            Column("difference", value, style="number"),
            Column("difference_low", low, style="number"),
            Column("difference_high", high, style="number"),
            Column("verdict", verdicts, heading, row_formatter=verdict),
            *scores[4:],
        ]
        tables = [
            *(payoffs.tables() if payoffs else ()),
            Table("summary", f"Score of {self._side_name}", columns, rows_shown=60),
            intervals_table(self._cells, self._paired.digests),
        ]
        notes = [sample_note]
        if (compared := int((self._differences.half_width > 0).sum())) > 1:
            notes.append(f"The intervals of the {compared} differences are widened, so that all hold together at 95%.")
        charts = [*([payoffs.chart()] if payoffs else ()), *self._charts(baseline)]
        analysis = payoffs or Ranking(self._cells, self._grid, self._paired)
        lines = [*analysis.sentences(), *drawn_battles.sentences_for_rows(self._paired.digests.outcomes, "variant")]
        reasons = list(analysis.reasons()) if isinstance(analysis, Ranking) else []
        return Document("", "\n".join(lines), (), tables, charts, notes, reasons=reasons)

    def _charts(self, baseline: str) -> list[Chart]:
        shown = sorted(np.argsort(-self._paired.scores.value, kind="stable")[:_MAX_IN_A_CHART].tolist())
        choices = [", ".join(map(value_text, self._cells.settings(cell).values())) for cell in shown]
        names = Axis(", ".join(short_names(self._cells.names).values()), choices)
        some = f" (the {len(shown)} highest scores)" * (len(shown) < len(self._cells))

        def dots(name: str, title: str, estimate: Estimate, axis: Axis, mark: float | None) -> Plot:
            curve = Curve("", *map(to_python, estimate.at(shown)))
            return Plot(name, f"{title}{some}, with 95% intervals", "dots", names, axis, [curve], mark)

        score, scaled = f"Score of {self._side_name}", Estimate(*(100 * values for values in self._differences))
        change = f"{score}, compared with {baseline}"
        return [
            dots("differences", change, scaled, Axis("Difference in score, in percentage points"), 0.0),
            dots("scores", score, self._paired.scores, Axis("Score", is_share=True), None),
        ]
