"""What a balance study finds."""

from typing import Any

from sim.studies.staged import Record, Scored


class Point(Scored):
    """A value that the search tried. Solved exactly, it has no trials."""

    value: Any
    trials: int | None


class Amount(Record):
    """Points, with their interval. None means that no amount was found to be enough."""

    points: float | None
    low: float | None
    high: float | None


class Purchase(Amount):
    """What is needed, if all of it is spent on one unit."""

    unit: str
    price: float


class Advantage(Amount):
    """What a side needs, spent on more of the units that it has, to bring the scenario as written to the target."""

    side: str
    needed_by: str
    purchases: list[Purchase]


class Findings(Scored):
    """The score is that of the value, on fresh trials; or with nothing varied, that of the scenario as written."""

    path: str | None
    value: Any
    target: float
    reached: bool
    trials: int | None
    curve: list[Point]
    written: Scored
    advantage: Advantage | None
