"""The report of `sim sweep`: its headline, tables, charts and notes."""

import math
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np

from sim.batch.digests import Digests
from sim.report.document import Axis, Chart, Column, Curve, Document, HeatMap, Plot, Table
from sim.report.numbers import EVEN, ROUGH, Rounded, rough_percent, rounded
from sim.studies.common import drawn_battles
from sim.studies.common.cells import Cells, value_text
from sim.studies.common.changes_in_battle import changes_in_battle
from sim.studies.common.summary_columns import intervals_table, score_columns, setting_columns
from sim.studies.common.wording import SideName, paths_in_words, settings_in_words, short_names
from sim.studies.stats import intervals, sensitivity
from sim.studies.stats.intervals import to_python
from sim.studies.stats.sensitivity import Factor
from sim.studies.sweep.factors import factor_of
from sim.words import counted, listed

_MAX_LINE_CHARTS = 6
_MAX_CURVES = 7
_ROWS_SHOWN = 25
_RANKING_TITLE = "How much each setting matters, over the range played"


class SweepReport:
    """Cells that have no battles yet keep their rows in the table, and are left out of the analysis."""

    _UNBINNED = 0  # a sampled setting with so few values keeps them all

    def __init__(self, cells: Cells, digests: Digests, side: int) -> None:
        self.cells, self._digests, self._side = cells, digests, side
        self.scores = intervals.score(digests.outcomes, side)
        self._played = np.flatnonzero(digests.outcomes.any(axis=1))
        self._value, self._low, self._high = self.scores.at(self._played)
        self._side_name = SideName(digests.schema.sides[side])
        self._score_axis = Axis(f"Score of {self._side_name}", is_share=True)
        self._names = short_names(cells.names)
        self._in_words = paths_in_words(cells.names, self._side_name.key)

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        factors = (
            factor_of(self.cells, axis, self._played, few=self._UNBINNED) for axis in range(len(self.cells.names))
        )
        return {factor.name: factor for factor in factors}

    @cached_property
    def ranking(self) -> list[dict[str, Any]]:
        shape = self.cells.shape if self.cells.is_grid else None
        return sensitivity.ranking(list(self._factors.values()), self._value, shape) if len(self._played) else []

    @property
    def _is_close(self) -> bool:
        """Whether one score lies within the interval of every cell. On shared dice, that does not make them equal."""
        return bool(self._low.max() <= self._high.min())

    @property
    def _interval_width(self) -> float:
        """The widest of any cell."""
        return float((self._high - self._low).max())

    def _score(self, played: SupportsIndex) -> Rounded:
        return rounded("percent", *self.scores.at(self._played[played]), width=self._interval_width)

    def document(self, sample_note: str) -> Document:
        columns = [*setting_columns(self.cells), *score_columns(self._digests, self._side)]
        title = f"{self._score_axis.label} in each cell"
        summary = Table("summary", title, columns, rows_shown=_ROWS_SHOWN, stored_as_parquet=True)
        ranked = {key: [row[key] for row in self.ranking] for key in self.ranking[0]}

        def swing(value: float) -> str:
            return rounded("number", 100 * value, width=100 * self._interval_width).value

        with_others = "Alone or with\nother settings" if any(ranked["total"]) else None
        ranking = [
            Column("path", ranked["path"], "Setting"),
            Column("share", ranked["share"], "Variance\nexplained alone", "percent", rough_percent),
            Column("total", ranked["total"], with_others, "percent", rough_percent),
            Column("swing", ranked["swing"], "Moves the mean score by\n(percentage points)", "percent", swing),
        ]
        is_ranked = len(self.ranking) > 1 and any(ranked["total"] + ranked["share"]) and not self._is_close
        notes = [sample_note]
        if unseen := [row["path"] for row in self.ranking if row["swing"] is None]:
            notes.append(f"These cells are too few to tell the effect of {listed(unseen, 'or')}. More cells might.")
        tables = [Table("ranking", _RANKING_TITLE, ranking, rows=None if is_ranked else []), summary]
        tables.append(intervals_table(self.cells, self._digests))
        lines = [self._headline(is_ranked), *drawn_battles.sentences_for_rows(self._digests.outcomes, "cell")]
        return Document("", "\n".join(lines), (), tables, self._charts(is_ranked), notes, reasons=self._reasons())

    def _reasons(self) -> list[str]:
        if self._is_close:
            return []
        best, worst = int(self._value.argmax()), int(self._value.argmin())
        ends = f"is highest with {self._settings(best)}, and lowest with {self._settings(worst)}"
        rows = int(self._played[best]), int(self._played[worst])
        changes = changes_in_battle(self._digests, *rows, "at the highest", "at the lowest")
        return [f"In these battles, the score of {self._side_name} {ends}.", *changes]

    def _headline(self, is_ranked: bool) -> str:
        value, scores = self._value, self._side_name.does("score")
        if len(value) == 1:
            even = ": too close to call" * bool(self._low[0] <= EVEN <= self._high[0])
            return f"With {self._settings(0)}, {scores} {self._score(0)}{even}."
        names = list(self._in_words.values())
        noun = "value" if len(names) == 1 else "combination"
        tried = f"Over {counted(len(value), noun)} of {listed(names) if len(names) <= 2 else f'{len(names)} settings'}"
        if not np.ptp(value):
            return f"{tried}, {scores} {self._score(0)} every time."
        span = f"{tried}, {scores} from {self._score(value.argmin()).value} to {self._score(value.argmax()).value}."
        if self._is_close:
            return f"{span}\nThe differences are too close to call here; `sim compare` can tell smaller ones apart."
        return "\n".join([span, *([self._what_matters()] if is_ranked else ()), *self._nearest_to_even(noun)])

    def _what_matters(self) -> str:
        paths = sensitivity.most_important(self.ranking, self.scores.at(self._played))
        names = listed([self._in_words[path] for path in paths], "or")
        if len(paths) > 1:
            return f"Which setting matters most is too close to call: {names}."
        return f"Over these ranges, what matters most is {names}."

    def _nearest_to_even(self, noun: str) -> list[str]:
        even = int(((self._low <= EVEN) & (self._high >= EVEN)).sum())
        nearest = int(np.abs(self._value - EVEN).argmin())
        found = f"Nearest to even in these battles: {self._score(nearest)}, with {self._settings(nearest)}."
        if even:
            close = f"Who is favoured is too close to call in {even:,} of the {len(self._value):,} {noun}s."
            return [found, f"{close} The nearest may owe its place to luck, so confirm it on another --seed."]
        sides = self._digests.schema.sides
        favoured = {sides[self._side if score > EVEN else 1 - self._side] for score in self._value}
        whom = "one side or the other" if len(favoured) > 1 else SideName(*favoured)
        return [found, f"Every {noun} played favours {whom}."]

    def _settings(self, played: int) -> str:
        return settings_in_words(self.cells.settings(int(self._played[played])), self._side_name.key)

    def _charts(self, is_ranked: bool) -> list[Chart]:
        factors = [self._factors[row["path"]] for row in self.ranking]
        factors = [factor for factor in factors if len(factor.levels) > 1] or factors[:1]
        charts: list[Chart] = [self._heat_map(factors)] if len(factors) > 1 else []
        for factor in factors[:_MAX_LINE_CHARTS]:
            charts.append(self._lines(factor, [other for other in factors if other is not factor]))
        if is_ranked:  # it comes first if the heat map cannot show every setting
            charts.insert(0 if len(factors) > 2 else len(charts), self._bars())
        return charts

    def _axis(self, factor: Factor) -> Axis:
        return Axis(self._names[factor.name], factor.levels)

    def _bars(self) -> Plot:
        key, how = ("share", "alone") if self.ranking[0]["total"] is None else ("total", "alone or with others")
        shares = [math.nan if row[key] is None else row[key] for row in self.ranking]
        names = Axis("", [self._names[row["path"]] for row in self.ranking])
        explained = Axis(f"Variance explained, {how}", is_share=True)
        return Plot("ranking", _RANKING_TITLE, "bars", names, explained, [Curve("", shares)], interval_width=ROUGH)

    def _heat_map(self, factors: list[Factor]) -> HeatMap:
        axes = sorted(self.cells.names.index(factor.name) for factor in factors[:2])
        bins = max(2, min(20, math.isqrt(len(self._played) // 6)))
        x, y = (factor_of(self.cells, axis, self._played, bins, self._UNBINNED) for axis in axes)
        title = self._score_axis.label
        if len(factors) > 2:
            title += ", averaged over the other settings"
        elif not self.cells.is_grid:
            title += ", averaged over the cells in each box"
        scores = sensitivity.pair_means(y, x, self._value).tolist()
        return HeatMap("heat_map", title, self._axis(x), self._axis(y), scores, "Score", self._interval_width)

    def _lines(self, factor: Factor, others: list[Factor]) -> Plot:
        estimates = self._value, self._low, self._high
        if self.cells.is_grid and len(others) == 1 and len(others[0].levels) <= _MAX_CURVES:
            band = f"a line for each value of {self._names[others[0].name]}, with 95% intervals"
            labels = [level if isinstance(level, str) else f"{level:g}" for level in others[0].levels]
            tables = (sensitivity.pair_means(others[0], factor, values).tolist() for values in estimates)
            curves = [Curve(value_text(label), *rows) for label, *rows in zip(labels, *tables, strict=True)]
        elif not others and factor.sizes.max() == 1:
            band, curves = "with 95% intervals", [Curve("", *(to_python(factor.means(values)) for values in estimates))]
        else:
            band = "as a mean, with the band that holds 80% of the cells"
            low, high = (to_python(factor.percentiles(self._value, share)) for share in (0.1, 0.9))
            curves = [Curve("", to_python(factor.means(self._value)), low, high)]
        name, x = f"lines_{self.cells.names.index(factor.name) + 1}", self._axis(factor)
        return Plot(name, f"Score by {x.label}, {band}", "lines", x, self._score_axis, curves, mark=EVEN)
