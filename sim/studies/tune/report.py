"""The report of `sim tune`: its headline, tables, charts and notes."""

import math
from typing import Any

import numpy as np

from sim.batch.manifest import Manifest
from sim.errors import dotted
from sim.loading.set_syntax import parse_path, typed
from sim.report.document import Axis, Column, Curve, Document, Plot, Table, estimate_columns
from sim.report.numbers import difference_in_words, rounded
from sim.studies.common.cells import value_text
from sim.studies.common.records import field, record_column, record_curve
from sim.studies.common.repeat_command import shell_join
from sim.studies.common.wording import SideName, settings_in_words
from sim.studies.stats.intervals import critical_value, rate, to_python
from sim.studies.tune.findings import Candidate, Findings
from sim.words import counted

_MAX_SHOWN = 8
AS_WRITTEN = "as written"


def document(found: Findings, side: SideName, seed: int) -> Document:
    estimate = [found.baseline, found.score], [found.baseline_low, found.low], [found.baseline_high, found.high]
    names, labels = ["its own", in_short(found.changes)], [AS_WRITTEN, in_short(found.changes)]
    summary = [
        Column("tactics", names, "Tactics", row_formatter=labels.__getitem__),
        Column("trials", [found.trials] * 2, style="count"),
        *estimate_columns("percent", estimate, "Score"),
    ]
    for key in ("difference", "difference_low", "difference_high"):
        summary.append(Column(key, [0.0, getattr(found, key)], style="number"))
    title, shown = f"Score of {side} in fresh battles", 2 if found.changes else 1
    tables = [Table("summary", title, summary, rows=range(shown)), _search_table(found.candidates)]

    value, low, high = (values[:shown] for values in estimate)
    score, curve = Axis("Score", is_share=True), Curve("", value, low, high)
    rows = Axis("", [AS_WRITTEN, "the search's winner"][:shown])
    charts = [Plot("scores", f"{title}, with 95% intervals", "dots", rows, score, [curve]), _search_chart(found, score)]
    if not found.changes:  # a single score says less than the ones that failed to beat it
        charts.reverse()
    return Document("", _headline(found, side), (), tables, charts, _notes(found, seed), reasons=found.reasons)


def _headline(found: Findings, side: SideName) -> str:
    candidates = counted(len(found.candidates), "candidate")
    width = max(found.high - found.low, found.baseline_high - found.baseline_low)
    baseline = rounded("percent", found.baseline, found.baseline_low, found.baseline_high, width=width)
    if not found.changes:
        return (
            f"No gain found: a search of {candidates} ended on the tactics as written, with which "
            f"{side.does('score')} {baseline} in fresh battles.\nThe search may have missed a small gain."
        )
    score = rounded("percent", found.score, found.low, found.high, width=width)
    gain = difference_in_words(found.difference, found.difference_low, found.difference_high)
    outcome = (
        f"With {settings_in_words(found.changes, side.key)}, {side.does('score')} {score.value} in fresh battles, "
        f"against {baseline.value} {AS_WRITTEN}: {gain}."
    )
    if not found.gain_found:
        return f"No gain found: the winner of a search of {candidates} was not confirmed.\n{outcome}"
    rivals = f"\nThat won a search of {candidates}, but its lead over the runners-up is not confirmed."
    return outcome + rivals * (len(found.candidates) > 2)


def scope_caution(manifest: Manifest) -> list[str]:
    """For a game whose player has no tactics but its deployment, if no other values were given to search."""
    tactics = {key for side in manifest.scenario["sides"].values() for key in side["tactics"]}
    if manifest.design.vary or tactics != {"deployment"}:
        return []
    return [
        "This game has no tactics to tune except its deployment, so this says little about better play. "
        "To search a side's army or its player's weights, give their values with --vary."
    ]


def _notes(found: Findings, seed: int) -> list[str]:
    searched = f"{counted(len(found.candidates), 'candidate')} in {counted(found.candidates[0].round, 'round')}"
    paired = f" on the same dice as the tactics {AS_WRITTEN}" * bool(found.changes)
    return [
        *[f"To use the changes: {set_options(found.changes)}"] * found.gain_found,
        f"The search tried {searched}. Its winner then played {counted(found.trials, 'fresh battle')}{paired}, "
        f"with seed {seed}. A score is wins plus half the draws.",
        "The enemy keeps its tactics throughout, and may have an answer to these.",
    ]


def _search_chart(found: Findings, score: Axis) -> Plot:
    leaders = found.candidates[: 2 * _MAX_SHOWN]
    title = "The leaders' unconfirmed scores in their last round. The line marks the tactics as written"
    names, width = Axis("", [in_short(each.changes) for each in leaders]), max(map(_interval_width, leaders))
    curve = record_curve("", leaders, "score")
    return Plot("search", title, "dots", names, score, [curve], found.baseline, interval_width=width)


def _search_table(candidates: list[Candidate]) -> Table:
    def score(row: int) -> str:
        return rounded("percent", candidates[row].score, width=_interval_width(candidates[row])).value

    scores, trials = np.array(field(candidates, "score")), np.array(field(candidates, "trials"))
    _, lows, highs = map(to_python, rate(scores * trials, trials))  # draws are not stored, and would only narrow it
    columns = [
        Column("changes", [in_short(candidate.changes) for candidate in candidates], "Changes"),
        record_column(candidates, "round", "Last round", "count"),
        record_column(candidates, "trials", "Battles", "count"),
        record_column(candidates, "score", "Score in it", "percent", row_formatter=score),
        Column("low", lows, style="percent"),
        Column("high", highs, style="percent"),
    ]
    return Table("search", "The search, whose leaders' scores are partly luck", columns, rows_shown=_MAX_SHOWN)


def _interval_width(candidate: Candidate) -> float:
    """The widest that an interval on so many trials can be."""
    return critical_value() / math.sqrt(candidate.trials)


def set_options(changes: dict[str, Any]) -> str:
    return shell_join(word for path, value in changes.items() for word in ("--set", f"{path}={typed(value)}"))


def in_short(changes: dict[str, Any]) -> str:
    """Each path from the side's own table, or from its tactics."""
    names = (dotted(parse_path(path, "--vary")[2:]).removeprefix("tactics.") for path in changes)
    return ", ".join(map("{} = {}".format, names, map(value_text, changes.values()))) or "no change"
