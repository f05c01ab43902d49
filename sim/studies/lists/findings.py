"""The records of what good players bring, in the JSON of `meta` and of `price`."""

from typing import Literal

from sim.studies.common.records import Record, Scored

Use = Literal["never", "rarely", "sometimes", "always"]


class MixedList(Record):
    army: dict[str, int]
    faction: str | None
    points: float
    share: float  # of the players


class ScoredList(Scored):
    """With its score against the mix."""

    army: dict[str, int]
    faction: str | None
    points: float


class UnitUse(Record):
    name: str
    faction: str | None
    points: float
    share: float  # of the points of the near-best lists
    random_share: float  # of the points of random lists
    faction_share: float | None  # of the points of its own faction's good lists, however weak that faction is
    taken: Use
    alternative: ScoredList | None  # the best list with it if it is never taken, or without it if always


class FactionScore(Scored):
    faction: str
    against: str


class Metagame(Record):
    lists: list[MixedList]  # the equilibrium, or the enemy's lists if those were given
    units: list[UnitUse]
    reply: ScoredList
    factions: list[FactionScore]
    best_lists: list[ScoredList]  # of each faction
    near_best: list[ScoredList]
    matchups: list[list[float]]  # among the first of `lists`: the score of the row
    budget: float
    enemy_given: bool
    settled: bool
    rounds: int
    lists_tried: int
    battles: int
    drawn: float  # the share of those battles
    refused: int  # pairs of lists

    @property
    def unused(self) -> list[UnitUse]:
        return [unit for unit in self.units if unit.taken in ("never", "rarely")]
