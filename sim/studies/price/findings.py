"""What a price study finds."""

from typing import Literal

from sim.studies.staged import Record, Scored

Verdict = Literal["fair", "too cheap", "too dear", "worth nothing", "first price", "anchor", "unsure"]


class Priced(Record):
    """`fair` and its interval are None if the battles showed no scale."""

    name: str
    points: float | None
    fair: float | None
    low: float | None
    high: float | None
    new: float
    verdict: Verdict
    fixed: bool


class Exploit(Scored):
    """The best list found, and its score against random armies."""

    army: dict[str, int]
    points: float


class Proof(Record):
    imbalance: float
    low: float
    high: float
    pairings: int
    spent: float  # the share of the budget, in the mean
    exploit: Exploit | None


class Upgrade(Record):
    """What a variant costs, and is worth, over its base."""

    name: str
    base: str
    points: float | None
    fair: float
    low: float
    high: float


class Matchup(Scored):
    """So many of one unit against so many of another, at as nearly equal points as their prices allow."""

    unit: str
    against: str
    counts: tuple[int, int]
    points: tuple[float, float]
    hard_counter: bool


class Setting(Record):
    """One scenario with one kind of player."""

    name: str
    first_side: str
    first_side_score: Scored | None
    fair: dict[str, float] | None


class Move(Record):
    name: str
    was: float | None
    fair: float | None
    beyond_noise: bool


class Findings(Record):
    units: list[Priced]
    before: Proof | None
    after: Proof | None
    budget: float
    scale: str
    settled: bool
    rounds: list[dict[str, float]]  # the prices at which each was played
    trials: int
    pairings: int
    refused: int
    unpriced: list[str]
    upgrades: list[Upgrade]
    matchups: list[Matchup]
    settings: list[Setting]
    moved: list[Move] | None
