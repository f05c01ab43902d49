"""The records of a formula in a price study's JSON."""

from pydantic import Field

from sim.studies.common.records import Record
from sim.studies.price.formula.model import Formula
from sim.studies.price.formula.profiles import Profile


class Step(Record):
    """What a change is worth, in points and as a share of the cost before it."""

    step: str
    effect: float
    low: float
    high: float
    share: float
    share_low: float
    share_high: float


class Term(Step):
    key: str
    steps: list[Step]  # for a number: the step from each value that the roster has


class FormulaUnit(Record):
    name: str
    formula: float
    held_out: float | None  # its price by a formula that was fitted without its family
    error: float | None  # of that, as a share of its fair price
    profile: Profile


class FormulaFindings(Record):
    """If the battles did not show what a point buys, it has no terms and no model."""

    terms: list[Term] = Field(default_factory=list)
    median_error: float | None = None  # of the units' held-out prices
    text: list[str] = Field(default_factory=list)
    families: int = 0  # the units that are not variants of another
    variants: int = 0
    trials: int = 0
    left_out: list[str] = Field(default_factory=list)  # keys that differ between the units, and that it does not read
    model: Formula | None = None
    units: list[FormulaUnit] = Field(default_factory=list)
