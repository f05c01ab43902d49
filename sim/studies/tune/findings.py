"""The records of a tune study's JSON."""

from typing import Any

from sim.studies.common.records import Record, Scored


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
