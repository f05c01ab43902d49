"""The records of a tune study's JSON."""

from collections.abc import Sequence
from typing import Any, Literal

from sim.studies.common.records import Record, Scored

Stop = Literal["settled", "cycle", "limit"]
Verdict = Literal["stands", "changes", "depends", "unclear"]


class Candidate(Record):
    """How far a set of changes got in the search, and its score in that round, which overrates the winners."""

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
    reasons: Sequence[str] = ()  # folders of earlier versions have none


class Shifted(Scored):
    """A score, and its difference from the score as written, on the same dice."""

    difference: float
    difference_low: float
    difference_high: float


class Reply(Shifted):
    """One side's search. The gain is that side's own, and the score is the reported side's after the reply."""

    side: str
    changes: dict[str, Any]
    gain: float | None
    gain_low: float | None
    gain_high: float | None
    adopted: bool


class BothFindings(Record):
    """Of `--both`. Every score comes from one last set of battles, which had no part in choosing the tactics."""

    verdict: Verdict
    written: Scored
    tuned: Scored
    difference: float
    difference_low: float
    difference_high: float
    range: tuple[float, float]
    tactics: dict[str, dict[str, Any]]
    changes: dict[str, Any]
    written_drawn: float
    tuned_drawn: float
    trials: int
    stopped: Stop
    replies: list[Reply]
