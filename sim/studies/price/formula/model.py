"""The formula itself, and its value and gradient for many units at once.

    points = unit factors * (constant + a * offence + b * defence + c * sqrt(offence * defence)) + added points

Offence is a sum over the weapons, each a product of factors. Defence is a product of factors. The weights let the
formula pass between the two classical laws of combat: worth is a sum of offence and defence if fire falls at random,
and nearer to their geometric mean if it is aimed. A game of platoons has only the constant and the sum over teams, and
any other game has only the constant.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from sim.studies.common.records import Record
from sim.studies.price.formula.keys import MODELS, Key, Place
from sim.studies.price.formula.profiles import WEAPONS, Profile, Value
from sim.studies.stats.intervals import Floats

Weight = Literal["constant", "offence", "defence", "both"]
WEIGHTS: tuple[Weight, ...] = get_args(Weight)
_TINY = 1e-3  # stands for a value at or past a pivot, which a keyword of a rule set might add up to


class Form(Record):
    """How a key enters the formula, as 1 or as this for a coefficient b:

    | A flag, or one word of a choice | exp(b), if the unit has it                     |
    | A number with no pivot          | exp(b * (value - reference))                   |
    | A number with a pivot           | ((value - pivot) / (reference - pivot)) ** b   |

    With a pivot of 7, a roll's `7 - value` is the number of faces that pass. A weapon's factor may read its unit's
    stat, and a unit's factor may read `range`, which is then the longest that it has. In the place "strikes", a number
    adds b * models * value to offence.
    """

    key: str | None  # None for a factor that always applies
    place: Place
    word: str | None = None
    pivot: float | None = None
    reference: float | None = None
    when: str | None = None  # a keyword, without which the factor is 1
    unless: str | None = None  # one with which it is 1

    @property
    def is_multiplier(self) -> bool:
        """Whether a reader is given exp(b), and not b itself."""
        return self.pivot is None and self.place not in ("points", "strikes")


class Factor(Form):
    value: float  # a multiplier, an exponent, or points to add


class Formula(Record):
    parts: str | None  # what a unit's parts are called: "weapons", "teams" or nothing
    keys: list[Key]
    weights: dict[Weight, float]
    factors: list[Factor]

    @property
    def parameters(self) -> Floats:
        coefficients = (math.log(each.value) if each.is_multiplier else each.value for each in self.factors)
        return np.array([*self.weights.values(), *coefficients])

    @property
    def has_both_kinds(self) -> bool:
        """Whether it tells melee weapons from ranged ones."""
        return bool(self.factors_in("melee"))

    def factors_in(self, place: Place) -> list[Factor]:
        return [factor for factor in self.factors if factor.place == place]

    def costs(self, profiles: Sequence[Profile]) -> Floats:
        return Units(self.parts, self.keys, profiles).evaluate(self.factors, self.parameters).costs.clip(min=0)


def weights_for(parts: str | None) -> Sequence[Weight]:
    return WEIGHTS if parts == WEAPONS else WEIGHTS[: 2 if parts else 1]


class Units:
    """Profiles as arrays. Parameters are the weights, and then a coefficient for each form."""

    def __init__(self, parts: str | None, keys: Sequence[Key], profiles: Sequence[Profile]) -> None:
        self.parts_name, self.keys, self.profiles = parts, {key.name: key for key in keys}, profiles
        self.weights = weights_for(parts)
        self._parts = [part for profile in profiles for part in profile.parts]
        self.owners = np.repeat(np.arange(len(profiles)), [len(profile.parts) for profile in profiles])
        self.is_melee = np.array([part.is_melee for part in self._parts], bool)
        self._numbers = np.array([part.number for part in self._parts], np.float64)
        self._predictors: dict[Form, Floats] = {}

    def predictor(self, form: Form) -> Floats:
        """What its coefficient multiplies, by part or by unit."""
        if form not in self._predictors:
            values = self._predictor(form)
            for keyword, wanted in ((form.when, 1), (form.unless, 0)):
                if keyword is not None:
                    values = values * (self.predictor(Form(key=keyword, place=form.place)) == wanted)
            self._predictors[form] = values
        return self._predictors[form]

    def _predictor(self, form: Form) -> Floats:
        if form.key is None:
            return np.ones(len(self.profiles))
        key = self.keys[form.key]
        values = self._values(key, form.place == "part")
        if form.place == "strikes":
            models = self._values(self.keys[MODELS], False) if MODELS in self.keys else 1
            return np.array(values, np.float64) * np.array(models, np.float64)
        if form.reference is None:
            return np.array([value == (True if form.word is None else form.word) for value in values], np.float64)
        numbers = np.array(values, np.float64)
        if key.is_range and form.place == "part":
            numbers[self.is_melee] = form.reference
        if form.pivot is None:
            return numbers - form.reference
        ratios = (numbers - form.pivot) / (form.reference - form.pivot)
        return np.asarray(np.log(ratios.clip(min=_TINY)))

    def _values(self, key: Key, by_part: bool) -> list[Value]:
        if not key.of_parts:
            values = [key.value_in(profile) for profile in self.profiles]
            return [values[owner] for owner in self.owners] if by_part else values
        if by_part:
            return [key.value_in(part) for part in self._parts]
        return [max((float(key.value_in(each)) for each in key.holders(p)), default=0.0) for p in self.profiles]

    def by_unit(self, of_parts: Floats) -> Floats:
        return np.bincount(self.owners, of_parts, len(self.profiles)).astype(np.float64)

    def evaluate(self, forms: Sequence[Form], parameters: Floats) -> "Evaluation":
        count, weights = len(self.profiles), np.zeros(len(WEIGHTS))
        weights[: len(self.weights)] = parameters[: len(self.weights)]
        sums = {place: np.zeros(len(self._parts) if place == "part" else count) for place in get_args(Place)}
        for form, coefficient in zip(forms, parameters[len(self.weights) :], strict=True):
            sums[form.place] += coefficient * self.predictor(form)

        of_its_kind = np.where(self.is_melee, sums["melee"][self.owners], sums["ranged"][self.owners])
        parts = self._numbers * np.exp(sums["part"] + of_its_kind + sums["offence"][self.owners])
        offence = self.by_unit(parts) + sums["strikes"].clip(min=0)
        defence, whole = np.exp(sums["defence"]), np.exp(sums["unit"])
        by_weight = whole * np.array([np.ones(count), offence, defence, np.sqrt(offence * defence)])
        _, of_offence, of_defence, of_both = terms = weights[:, None] * by_weight

        by_offence = (of_offence + of_both / 2) / np.where(offence > 0, offence, 1)
        of_parts = by_offence[self.owners] * parts
        slopes: dict[Place, Floats] = {
            "part": of_parts,
            "melee": self.by_unit(of_parts * self.is_melee),
            "ranged": self.by_unit(of_parts * ~self.is_melee),
            "offence": self.by_unit(of_parts),
            "strikes": by_offence,
            "defence": of_defence + of_both / 2,
            "unit": terms.sum(axis=0),
            "points": np.ones(count),
        }
        return Evaluation(self, slopes["unit"] + sums["points"], by_weight[: len(self.weights)], slopes)


@dataclass(frozen=True)
class Evaluation:
    units: Units
    costs: Floats
    by_weight: Floats  # the derivatives of the costs, by weight and unit
    slopes: dict[Place, Floats]  # their derivatives by the sum of the terms in each place

    def derivative(self, form: Form) -> Floats:
        """Of each unit's cost, by the form's coefficient. The form need not be in the formula yet."""
        product = self.slopes[form.place] * self.units.predictor(form)
        return self.units.by_unit(product) if form.place == "part" else product

    def jacobian(self, forms: Sequence[Form]) -> Floats:
        return np.column_stack([*self.by_weight, *map(self.derivative, forms)])
