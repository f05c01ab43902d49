"""The findings of `sim tune`, and how a reader sees them."""

import shlex
from typing import Any

from sim.errors import dotted
from sim.loading.overrides import parse_path, typed
from sim.report.document import Axis, Column, Curve, Document, Plot, Table
from sim.report.numbers import percent
from sim.studies.cells import as_text
from sim.studies.compare import IN_A_SENTENCE, in_words
from sim.studies.staged import Record, Scored, StagedResult, score_columns
from sim.words import counted

_MOST_SHOWN = 8


class Candidate(Record):
    """How far a set of changes got in the search, and its score in that round, which flatters the winners."""

    changes: dict[str, Any]
    round: int
    trials: int
    score: float


class Findings(Scored):
    """Of the search's winner, on fresh trials, against the side's own tactics on the same dice."""

    tactics: dict[str, Any]
    changes: dict[str, Any]
    baseline: float
    baseline_low: float
    baseline_high: float
    difference: float
    difference_low: float
    difference_high: float
    gain_found: bool
    trials: int
    candidates: list[Candidate]


class TuneResult(StagedResult[Findings]):
    """Its tables: summary, with the side's own tactics and the tuned ones; and search, with a row a candidate."""

    _record = Findings

    def _findings(self, found: Findings) -> Document:
        rows = [Scored(score=found.baseline, low=found.baseline_low, high=found.baseline_high), found]
        names, candidates = ["its own", _in_short(found.changes)], found.candidates
        summary = [Column("tactics", names, "Tactics"), Column("trials", [found.trials] * 2, style="count")]
        summary += score_columns(rows)
        for key in ("difference", "difference_low", "difference_high"):
            summary.append(Column(key, [0.0, getattr(found, key)], style="number"))
        search = [
            Column("changes", [_in_short(candidate.changes) for candidate in candidates], "Changes"),
            Column("round", [candidate.round for candidate in candidates], "Last round", "count"),
            Column("trials", [candidate.trials for candidate in candidates], "Battles", "count"),
            Column("score", [candidate.score for candidate in candidates], "Score there", "percent"),
        ]
        tables = [
            Table(
                "summary", f"The score of {self.side}, in fresh battles", summary, rows=None if found.changes else [0]
            ),
            Table("search", "The search", search, rows_shown=_MOST_SHOWN),
        ]
        drawn = rows if found.changes else rows[:1]
        score, low, high = ([getattr(row, key) for row in drawn] for key in ("score", "low", "high"))
        curve = Curve("", score, low, high)
        axes = Axis("", ["its own tactics", "the best found"][: len(drawn)]), Axis("Score", is_share=True)
        leaders = candidates[: 2 * _MOST_SHOWN]
        x = Axis("", [_in_short(candidate.changes) for candidate in leaders])
        their_scores = Curve("", [candidate.score for candidate in leaders])
        charts = [
            Plot("scores", f"Score of {self.side} in fresh battles, with 95% intervals", "dots", *axes, [curve]),
            Plot(
                "search",
                "The leaders, each in its last round. The line is the side's own tactics",
                "dots",
                x,
                axes[1],
                [their_scores],
                found.baseline,
            ),
        ]
        if not found.changes:  # a single score says less than the ones that failed to beat it
            charts.reverse()
        return Document("", self._headline(found), (), tables, charts, self._notes(found))

    def _headline(self, found: Findings) -> str:
        own = f"its own tactics, with which it scores {percent(found.baseline)}"
        if found.gain_found:
            gain = in_words(found.difference, found.difference_low, found.difference_high, IN_A_SENTENCE)
            scores = (
                f"{self.side} scores {percent(found.score)}, against {percent(found.baseline)} with its own tactics"
            )
            return f"With {_in_short(found.changes)}, {scores}: {gain}."
        if not found.changes:
            return f"No gain found: nothing that {self.side} tried did better than {own}."
        most = (
            f"gains {100 * found.difference_high:.2f} percentage points at most"
            if found.difference_high >= 0
            else "does worse"
        )
        best = f"In fresh battles the search's best ({_in_short(found.changes)}) {most}."
        return f"No gain found for {self.side} over {own}.\n{best}"

    def _notes(self, found: Findings) -> list[str]:
        searched = f"{counted(len(found.candidates), 'candidate')} in {counted(found.candidates[0].round, 'round')}"
        options = shlex.join(
            word for path, value in found.changes.items() for word in ("--set", f"{path}={typed(value)}")
        )
        return [
            *[f"To play by them: {options}"] * found.gain_found,
            f"The search tried {searched}. Its winner then played {counted(found.trials, 'fresh battle')} on the same "
            f"dice as the side's own tactics, with seed {self._manifest.seed}. A score is wins plus half the draws.",
            "The enemy keeps its tactics throughout, and may have an answer to these.",
        ]


def _in_short(changes: dict[str, Any]) -> str:
    """Each path from the side's own table, or from its tactics."""
    names = (dotted(parse_path(path, "--vary")[2:]).removeprefix("tactics.") for path in changes)
    return ", ".join(map("{} = {}".format, names, map(as_text, changes.values()))) or "no change"
