"""The report of a sweep over the user's own table of cells, whose columns need not vary independently."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.batch.digests import Digests
from sim.report.document import Axis, Chart, Column, Curve, Document, Plot, Table
from sim.report.numbers import EVEN
from sim.studies.common.cells import Cells
from sim.studies.common.summary_columns import setting_columns
from sim.studies.sweep.cell_sampling import OWN_CELLS
from sim.studies.sweep.report import SweepReport

_MAX_DOTS = 40
_MAX_CORRELATION = 0.1


class DesignReport(SweepReport):
    _UNBINNED = 12

    def __init__(self, cells: Cells, digests: Digests, side: int, names: Sequence[str]) -> None:
        super().__init__(cells, digests, side)
        self._row_names = names

    def document(self, sample_note: str) -> Document:
        document = super().document(sample_note)
        names = [Column("name", self._row_names, "Name")] * bool(self._row_names)
        tables = [replace(t, columns=[*names, *t.columns]) if t.name == "summary" else t for t in document.tables]
        as_read = [replace(column, heading=None) for column in (*names, *setting_columns(self.cells))]
        return replace(document, tables=[*tables, Table(OWN_CELLS, "The cells", as_read, on_terminal=False)])

    def _name(self, row: int) -> str:
        return self._row_names[row] if self._row_names else ""

    def _settings(self, played: int) -> str:
        name = self._name(int(self._played[played]))
        return super()._settings(played) + f" ({name})" * bool(name)

    def _charts(self, is_ranked: bool) -> list[Chart]:
        """Where two settings go together, the mean score by one of them would show the effect of both."""
        varied = [factor.of_cell for factor in self._factors.values() if len(factor.levels) > 1]
        is_balanced = len(varied) < 2 or np.abs(np.triu(np.corrcoef(varied), 1)).max() <= _MAX_CORRELATION
        others = super()._charts(is_ranked) if is_balanced else [self._bars()] if is_ranked else []
        return [self._scores_by_row(), *others]

    def _scores_by_row(self) -> Plot:
        curve = Curve("", self._value.tolist(), self._low.tolist(), self._high.tolist())
        title, rows = "Score in each row, with 95% intervals", self._played.tolist()
        if len(rows) > _MAX_DOTS:
            numbers = Axis("Row", [row + 1 for row in rows])
            return Plot("scores", title, "lines", numbers, self._score_axis, [curve], mark=EVEN)
        labels = [self._name(row) or f"Row {row + 1}" for row in rows]
        return Plot("scores", title, "dots", Axis("", labels), self._score_axis, [curve], mark=EVEN)
