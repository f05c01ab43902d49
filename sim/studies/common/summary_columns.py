"""The columns that `summary.csv` has in every study."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim.batch.digests import Digests
from sim.report.document import Column, Table, estimate_columns
from sim.studies.common.cells import Cells, value_text
from sim.studies.stats import intervals
from sim.studies.stats.intervals import mean_of, to_python


def score_columns(digests: Digests, side: int, exact: bool = False) -> list[Column]:
    """The score and its interval, then the rate of each outcome, and the mean per battle of every other tally."""
    trials = digests.outcomes.sum(axis=1)
    score, low, high = map(to_python, intervals.score(digests.outcomes, side))
    sums = digests.counts() | digests.sums()
    return [
        Column("trials", [None] if exact else to_python(trials), style="count"),
        *estimate_columns("percent", [score] * 3 if exact else [score, low, high], "Score"),
        *(Column(key, to_python(mean_of(total, trials)), style="number") for key, total in sums.items()),
    ]


def intervals_table(cells: Cells, digests: Digests) -> Table:
    """The ends of the interval of each rate and mean of the summary. It is stored and returned, but not printed."""
    trials, squares = digests.outcomes.sum(axis=1), digests.squares()
    estimates = {key: intervals.rate(count, trials) for key, count in digests.counts().items()}
    for key, total in digests.sums().items():
        estimates[key] = intervals.count_mean(total, squares[key], trials, digests.squared_battles)
    columns = [replace(column, heading=None) for column in setting_columns(cells)]
    for key, estimate in estimates.items():
        for end in ("low", "high"):
            columns.append(Column(f"{key}.{end}", to_python(getattr(estimate, end)), style="number"))
    return Table("intervals", "Intervals of the rates and means", columns, on_terminal=False)


def setting_columns(cells: Cells) -> list[Column]:
    """A column for each varied path. It holds numbers or flags if all its values are such, and otherwise text."""
    columns = []
    for varied, values in zip(cells.vary, cells.columns, strict=True):
        kinds = set(map(type, varied.values))
        if kinds <= {int, float} or kinds == {bool}:
            columns.append(Column(varied.path, values, varied.path, "count", value_text))
        else:
            columns.append(Column(varied.path, list(map(value_text, values)), varied.path))
    return columns


def percentile_columns(low: Sequence[Any], high: Sequence[Any], suffix: str = "") -> list[Column]:
    """The 10th and 90th percentiles of a whole number."""
    return [Column(f"p10{suffix}", low, "10%", "count"), Column(f"p90{suffix}", high, "90%", "count")]
