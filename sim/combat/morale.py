"""The exact chance that a unit fails its morale test."""

import functools
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from sim.combat.expressions import exact_number
from sim.combat.matchups import names_of, value_of
from sim.combat.procedure import passes, target_number
from sim.combat.schema import Morale, RollTest, Spec
from sim.combat.simplify import Bindings


def flight_chances(spec: Spec, name: str) -> NDArray[np.float64] | None:
    """Entry [left, lost] is the chance that a unit flees with so many models left, having just lost so many.

    It is NaN where there is no test. The whole is None in a game without morale.
    """
    morale, unit = spec.rules.morale, spec.units[name]
    if morale is None:
        return None
    read = morale.threshold.names
    values = ((full, value_of(unit, name, full.removeprefix("unit."))) for full in sorted(read) if "." in full)
    bindings: Bindings = tuple((full, value, type(value)) for full, value in values if value is not None)
    return _flight_chances(morale, unit.models, bindings)


def can_flee(spec: Spec, name: str) -> bool:
    chances = flight_chances(spec, name)
    return chances is not None and bool((chances > 0).any())


@functools.lru_cache(maxsize=4096)
def chance_to_fail(test: RollTest, number: Fraction) -> float:
    failing = sum(chance for face, chance in test.die.faces if not passes(test, face, number))
    return failing / sum(chance for _, chance in test.die.faces)


@functools.lru_cache(maxsize=4096)
def _flight_chances(morale: Morale, models: int, bindings: Bindings) -> NDArray[np.float64]:
    chances, names = np.full((models + 1, models + 1), np.nan), names_of(bindings)
    for left in range(1, models):
        if left < exact_number(morale.below) * models:
            for lost in range(1, models - left + 1):
                situation = names | {"lost": lost, "unit.models_left": left}
                chances[left, lost] = chance_to_fail(morale, target_number(morale, ("rules", "morale"), situation))
    return chances
