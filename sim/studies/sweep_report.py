"""A sweep as a document."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from sim.batch.digests import Digests
from sim.report.document import Axis, Chart, Column, Curve, Document, HeatMap, Plot, Table
from sim.report.numbers import percent
from sim.studies import influence, intervals
from sim.studies.cells import Cells, as_text
from sim.studies.influence import Factor
from sim.studies.intervals import plain
from sim.studies.summary import score_columns, setting_columns
from sim.studies.wording import phrase, short_names
from sim.words import counted, listed

_MOST_LINE_CHARTS = 6
_MOST_CURVES = 7
_ROWS_SHOWN = 25


class Survey:
    """Cells that have no battles yet keep their rows in the table, and are left out of all else."""

    def __init__(self, cells: Cells, digests: Digests, side: int) -> None:
        self.cells, self._digests, self._side = cells, digests, side
        self.scores = intervals.score(digests.outcomes, side)
        self._played = np.flatnonzero(digests.outcomes.any(axis=1))
        self._value, self._low, self._high = (values[self._played] for values in self.scores)
        self._score_axis = Axis(f"Score of {digests.schema.sides[side]}", is_share=True)
        self._names = short_names(cells.names)

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        return {name: Factor.of(self.cells, axis, self._played) for axis, name in enumerate(self.cells.names)}

    @cached_property
    def ranking(self) -> list[dict[str, Any]]:
        return influence.ranking(self.cells, list(self._factors.values()), self._value) if len(self._played) else []

    @property
    def _is_close(self) -> bool:
        """Whether one score lies within the interval of every cell. On shared dice, that does not make them equal."""
        return bool(self._low.max() <= self._high.min())

    def document(self, sample_note: str) -> Document:
        columns = [*setting_columns(self.cells), *score_columns(self._digests, self._side)]
        summary = Table("summary", "Cells", columns, rows_shown=_ROWS_SHOWN, stored_as_parquet=True)
        ranked = {key: [row[key] for row in self.ranking] for key in self.ranking[0]}
        ranking = [
            Column("path", ranked["path"], "Path"),
            Column("share", ranked["share"], "Variance explained alone", "percent"),
            Column("total", ranked["total"], "With others" if any(ranked["total"]) else None, "percent"),
            Column("swing", ranked["swing"], "Moves the mean by", "percent", lambda swing: f"{100 * swing:.2f} points"),
        ]
        is_ranked, notes = len(self.ranking) > 1 and any(ranked["total"] + ranked["share"]), [sample_note]
        if unseen := [row["path"] for row in self.ranking if row["swing"] is None]:
            notes.append(f"These cells are too few to show any effect of {listed(unseen)}.")
        tables = [Table("ranking", "Which settings matter most", ranking, on_terminal=is_ranked), summary]
        return Document("", self._headline(), tables=tables, charts=self._charts(is_ranked), notes=notes)

    def _headline(self) -> str:
        value, side = self._value, self._digests.schema.sides[self._side]
        span = f"from {percent(value.min())} to {percent(value.max())}"
        tried = counted(len(value), "value" if len(self._names) == 1 else "combination")
        varied = listed(list(self._names.values())) if len(self._names) <= 2 else "settings"
        lines = [f"Over {tried} of {varied}, {side} scores {span}."]
        if not np.ptp(value):
            return lines[0] + (" No setting made any difference." if len(value) > 1 else "")
        if self._is_close:
            return lines[0] + " The intervals of them all overlap; `sim compare` can tell smaller differences apart."
        if len(self.ranking) > 1 and (self.ranking[0]["total"] or self.ranking[0]["share"]):
            lines[0] += f" What matters most is {self._names[self.ranking[0]['path']]}."
        fairest = int(np.abs(value - 0.5).argmin())
        settings = phrase(self.cells.settings(int(self._played[fairest])))
        interval = f"{percent(self._low[fairest])} to {percent(self._high[fairest])}"
        return "\n".join(
            [*lines, f"Nearest to even in these battles: {settings}, at {percent(value[fairest])} ({interval})."]
        )

    def _charts(self, is_ranked: bool) -> list[Chart]:
        factors = [self._factors[row["path"]] for row in self.ranking]
        factors = [factor for factor in factors if len(factor.levels) > 1] or factors[:1]
        charts: list[Chart] = [self._heat_map(factors)] if len(factors) > 1 else []
        for factor in factors[:_MOST_LINE_CHARTS]:
            charts.append(self._lines(factor, [other for other in factors if other is not factor]))
        if is_ranked:  # it leads where the heat map cannot show every setting
            charts.insert(0 if len(factors) > 2 else len(charts), self._bars())
        return charts

    def _axis(self, factor: Factor) -> Axis:
        return Axis(self._names[factor.name], factor.levels)

    def _bars(self) -> Plot:
        key, how = ("share", "alone") if self.ranking[0]["total"] is None else ("total", "alone or with others")
        shares = [math.nan if row[key] is None else row[key] for row in self.ranking]
        names = Axis("", [self._names[row["path"]] for row in self.ranking])
        explained = Axis(f"Variance explained, {how}", is_share=True)
        return Plot("ranking", "Which settings matter most", "bars", names, explained, [Curve("", shares)])

    def _heat_map(self, factors: list[Factor]) -> HeatMap:
        axes = sorted(self.cells.names.index(factor.name) for factor in factors[:2])
        bins = max(2, min(20, math.isqrt(len(self._played) // 6)))
        x, y = (Factor.of(self.cells, axis, self._played, bins) for axis in axes)
        title = self._score_axis.label + (", averaged over the other settings" if len(factors) > 2 else "")
        scores = influence.table_of(y, x, self._value).tolist()
        return HeatMap("heat_map", title, self._axis(x), self._axis(y), scores, "Score")

    def _lines(self, factor: Factor, others: list[Factor]) -> Plot:
        estimates = self._value, self._low, self._high
        if self.cells.is_grid and len(others) == 1 and len(others[0].levels) <= _MOST_CURVES:
            band = f"a line for each {self._names[others[0].name]}, with 95% intervals"
            labels = [level if isinstance(level, str) else f"{level:g}" for level in others[0].levels]
            tables = (influence.table_of(others[0], factor, values).tolist() for values in estimates)
            curves = [Curve(as_text(label), *rows) for label, *rows in zip(labels, *tables, strict=True)]
        elif not others and factor.sizes.max() == 1:
            band, curves = "with 95% intervals", [Curve("", *(plain(factor.means(values)) for values in estimates))]
        else:
            band = "with the band that holds 80% of the cells"
            low, high = (plain(factor.percentiles(self._value, share)) for share in (0.1, 0.9))
            curves = [Curve("", plain(factor.means(self._value)), low, high)]
        name, x = f"lines_{self.cells.names.index(factor.name) + 1}", self._axis(factor)
        return Plot(name, f"Score by {x.label}, {band}", "lines", x, self._score_axis, curves, mark=0.5)
