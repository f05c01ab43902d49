"""The records of a price study's JSON. A field with a default is missing from folders of earlier versions."""

from typing import Any, Literal, get_args

from sim.studies.common.records import Record, Scored
from sim.studies.lists.findings import FactionScore, Metagame
from sim.studies.price.formula.findings import FormulaFindings

Verdict = Literal["fair", "too cheap", "too dear", "worth nothing", "first price", "anchor", "unsure"]
StopReason = Literal["converged", "round limit", "no scale"]
PriceSet = Literal["old", "random", "limits", "new"]
"""The listed prices; those fair between random armies; the same with limits on copies; and those for good lists."""
PRICE_SETS: tuple[PriceSet, ...] = get_args(PriceSet)


class UnitPrice(Record):
    """`fair` and its interval are None if the battles showed no scale."""

    name: str
    points: float | None
    fair: float | None
    low: float | None
    high: float | None
    new: float
    verdict: Verdict
    fixed: bool
    judged_against: str | None = None  # its base or variant, if the verdict rests on the difference between them
    formula: float | None = None  # its price by the formula

    @property
    def judged_price(self) -> float | None:
        """The price that the verdict is about."""
        return self.new if self.fixed else self.points

    @property
    def change(self) -> float | None:
        """From the listed price to the new, as a share of the listed."""
        return self.new / self.points - 1 if self.points else None


class BestList(Scored):
    """The best army list found, and its score against random armies."""

    army: dict[str, int]
    points: float


class PriceCheck(Record):
    """How balanced fresh random armies are at one list of prices."""

    imbalance: float
    low: float
    high: float
    pairings: int
    spent: float  # the mean share of the budget
    unequal: float | None = None  # the share of pairings whose armies were over 3% apart in points
    exploit: BestList | None
    drawn: float | None = None  # the share of its battles
    factions: list[FactionScore] | None = None


class Copies(Scored):
    """Armies with so many copies of a unit, and otherwise random, against random armies."""

    copies: int


class InNumbers(Record):
    name: str
    curve: list[Copies]
    limit: int  # the most copies that gained little


class Proof(Record):
    """One set of prices, under both measures. Either is None if it allows no army. Limits get no `best`."""

    prices: PriceSet
    points: dict[str, float]
    random: PriceCheck | None
    best: Metagame | None


class AgainstBest(Record):
    rounds: list[dict[str, float]]
    settled: bool
    proofs: list[Proof]
    in_numbers: list[InNumbers]

    def proof(self, prices: PriceSet) -> Proof | None:
        return next((each for each in self.proofs if each.prices == prices), None)


class Upgrade(Record):
    """How much more a variant costs, and is worth, than its base."""

    name: str
    base: str
    points: float | None
    fair: float
    low: float
    high: float
    new: float | None = None


class Duel(Scored):
    """An army of one unit against an army of another, at as nearly equal points as their prices allow."""

    unit: str
    against: str
    counts: tuple[int, int]
    points: tuple[float, float]
    hard_counter: bool


class SettingResult(Record):
    """The figures of one scenario with one choice of players."""

    name: str
    first_side: str
    first_side_score: Scored | None
    fair: dict[str, float] | None


class PriceChange(Record):
    name: str
    was: float | None
    fair: float | None
    beyond_noise: bool


class ArmyCards(Record):
    rules: str  # the budget and the lists, in words
    units: dict[str, dict[str, Any]]  # the cards of `sim check`, at the new prices


class Findings(Record):
    units: list[UnitPrice]
    before: PriceCheck | None
    after: PriceCheck | None
    budget: float
    scale: str
    settled: bool
    stopped: StopReason | None = None  # why the rounds of repricing ended
    rounds: list[dict[str, float]]  # the prices of each round, and then of the final measurement
    trials: int
    drawn: float | None = None  # the share of those battles
    pairings: int
    refused: int
    unpriced: list[str]
    upgrades: list[Upgrade]
    matchups: list[Duel]
    no_grid: bool = False  # whether the duels were skipped
    settings: list[SettingResult]
    moved: list[PriceChange] | None
    cards: ArmyCards | None = None
    formula: FormulaFindings | None = None
    against_best: AgainstBest | None = None

    @property
    def is_relative(self) -> bool:
        """Whether no unit has listed points."""
        return all(unit.points is None for unit in self.units)
