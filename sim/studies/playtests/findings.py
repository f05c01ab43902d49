"""The records of a playtests study's JSON."""

from typing import Any, Literal

from sim.studies.common.records import Record

Kind = Literal["side", "favourite", "faction", "unit"]


class Game(Record):
    """A row of the log. `predicted` is the reported side's score in the model's battles."""

    row: int | str
    armies: dict[str, dict[str, int]]
    points: dict[str, float | None]
    settings: dict[str, Any]
    predicted: float
    low: float
    high: float
    winner: str


class Effect(Record):
    """The mean score, in the games that have one, of a side that is picked by some fact about it."""

    kind: Kind
    name: str
    same_games: list[str]  # other facts that pick sides in just the same games, and so cannot be told from it
    games: int
    expected: float
    actual: float
    low: float
    high: float
    p_value: float
    more_games: int | None


class Findings(Record):
    expected: float
    actual: float
    low: float
    high: float
    p_value: float
    brier: float
    expected_brier: float
    drawn: float
    expected_drawn: float
    detectable: float
    more_games: int | None
    trials: int
    effects: list[Effect]
    games: list[Game]
