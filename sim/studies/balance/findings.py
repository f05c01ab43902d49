"""The records of a balance study's JSON. A field with a default is missing from folders of earlier versions."""

from typing import Any

from sim.studies.common.records import Record, Scored

TOLERANCE = 0.01
"""A score reaches the target if its interval comes this near to it."""


class Evaluation(Scored):
    """A value that the search tried. If it was solved exactly, it has no trials."""

    value: Any
    trials: int | None
    drawn: float | None = None  # the share of its battles


class Amount(Record):
    """Army points, with their interval. None means that no amount was found to be enough."""

    points: float | None
    low: float | None
    high: float | None


class Purchase(Scored):
    """Extra whole `units`, and one smaller unit of `models` models. The score is the reported side's."""

    unit: str
    units: int
    models: int
    points: float
    trials: int
    drawn: float | None = None


class UnitAmount(Amount):
    """The points that are needed if all are spent on one unit, interpolated between two purchases."""

    unit: str
    price: float
    nearest: Purchase | None = None  # of those that were played, the one that came nearest to the target


class Advantage(Amount):
    """What the weaker side needs, in more of its own units, to bring the scenario as written to the target.

    Its own amount is a weighted harmonic mean of the units' amounts. It matches no real army, so no report shows it.
    """

    side: str
    needed_by: str
    purchases: list[UnitAmount]
    confirmed: Purchase | None = None


class Findings(Scored):
    """The score is that of the value on fresh trials or, with nothing varied, that of the scenario as written."""

    path: str | None
    value: Any
    target: float
    reached: bool
    trials: int | None
    curve: list[Evaluation]
    written: Scored
    drawn: float | None = None  # the share of the battles behind the score
    written_drawn: float | None = None
    advantage: Advantage | None


def reaches(score: Scored, target: float) -> bool:
    return score.low - TOLERANCE <= target <= score.high + TOLERANCE
