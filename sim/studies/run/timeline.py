"""The course of an average battle: a game's series side by side, and the chance that each side has won by then."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.engine.tallies import CASUALTIES, SURVIVORS
from sim.report.document import Axis, Chart, Column, Curve, Plot, Table, estimate_columns
from sim.shapes import SIDE_COLOURS
from sim.studies.run.statistics import RunStatistics
from sim.studies.stats.intervals import Floats, to_python

_HEADING_WIDTH = 9


def curves_by_side(sides: Sequence[str], band: Sequence[Floats], turns: slice) -> list[Curve]:
    """`band` holds the values and their two edges, each by side and turn."""
    rows = zip(sides, *(to_python(values[:, turns]) for values in band), SIDE_COLOURS, strict=True)
    return [Curve(*row) for row in rows]


class _Line(NamedTuple):
    series: int
    side: int
    means: Floats  # by turn from 0, which is before the battle


@dataclass(frozen=True)
class Timeline:
    """A battle that has ended keeps its last levels, so every turn's means are over all battles."""

    run: RunStatistics

    @cached_property
    def _lines(self) -> list[_Line]:
        every = range(len(self.run.tallies.schema.series))
        return [_Line(at, side, means) for at in every for side, means in enumerate(self.run.series[at].mean)]

    def _is_informative(self, line: _Line) -> bool:
        """False for losses, and for a score that is awarded only at the end, since both have their own tables."""
        tallies = self.run.tallies
        if line.series in (CASUALTIES, SURVIVORS) or not np.nan_to_num(line.means).any():
            return False
        if line.series != tallies.schema.score_series:
            return True
        scoring = tallies.levels(line.series)[line.side, :, 1:].sum(axis=1)
        return not np.array_equal(scoring, np.cumsum(tallies.results.sum(axis=(0, 1))))

    def table(self, turns_shown: Sequence[int]) -> Table:
        schema = self.run.tallies.schema
        columns = [Column("turn", range(schema.last_turn + 1), "End of\nturn", "count")]
        for line in self._lines:
            series, side = schema.series[line.series], schema.sides[line.side]
            label = textwrap.fill(series.label, _HEADING_WIDTH, break_long_words=False)
            heading = f"{label}:\n{side}" if self._is_informative(line) else None
            means = map(to_python, self.run.series[line.series].estimate.at(line.side))
            columns += estimate_columns("number", means, heading, [f"{series.name}.{side}"] * 3)[:1]
        for side, *chances in zip(schema.sides, *map(to_python, self.run.won_by_turn), strict=True):
            columns += estimate_columns("percent", chances, f"Has won:\n{side}", [f"won.{side}"] * 3)[:1]
        title = "Timeline: means over all battles, of which a finished one keeps its last values"
        rows = [schema.first_turn - 1, *turns_shown]
        return Table("timeline", title, columns, on_terminal=any(map(self._is_informative, self._lines)), rows=rows)

    def charts(self, turns: range) -> Iterator[Chart]:
        schema, shown = self.run.tallies.schema, slice(turns.start - 1, turns.stop)
        x = Axis("End of turn", range(shown.start, shown.stop))
        curves = curves_by_side(schema.sides, self.run.won_by_turn, shown)
        title = "The chance that a side has won by then" + ("" if self.run.exact else ", with 95% intervals")
        yield Plot("won_by_turn", title, "lines", x, Axis("Share of battles", is_share=True), curves)
        for index, side in enumerate(schema.sides):
            lines = [line for line in self._lines if line.side == index and self._is_informative(line)]
            if len(lines) > 1:  # a single series is better seen in its own chart, beside the other side's
                curves = [Curve(schema.series[line.series].label, to_python(line.means[shown])) for line in lines]
                yield Plot(f"timeline_{index + 1}", f"Timeline for {side}", "lines", x, Axis("Mean"), curves)
