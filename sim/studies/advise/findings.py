"""What `sim advise` finds: the keys of its JSON."""

from typing import Any

from sim.studies.common.records import Record


class RankedOption(Record):
    text: str
    score: float
    low: float
    high: float
    wins: float  # the shares of its rollouts
    draws: float
    difference: float  # from the best
    difference_low: float
    difference_high: float
    tied: bool  # with the best, as far as the rollouts can tell
    heuristic: bool  # whether it is the heuristic player's own choice
    brief: str  # the text, or how it differs from the best option's


class Findings(Record):
    turn: int
    trial: int | None
    step: int | None
    standing: list[str]  # each side's medals or points, in a game that counts them
    dealt: list[str]  # what of `known` the scenario left to chance
    known: dict[str, list[str]]
    considered: int
    trials: int
    options: list[RankedOption]
    reasons: list[str]
    pictures: list[dict[str, Any]]  # of the position, and the first few options. Only the stored findings have them
