"""What the weaker side can buy: more of the units that it already has."""

import math
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from sim.batch.job import Variant
from sim.engine.scenario import MAX_UNITS
from sim.loading.army_lists import Prices, Quota, army_of, listed_prices, quotas_of
from sim.loading.scenario import Scenario
from sim.studies.common.unit_limits import UnitLimits

_LARGEST_STEP = 2.5  # in log-odds. A whole unit that moves the score by more is bought by the model

Bracket = tuple[int, int]
"""Numbers of models: one that falls short of the target, and one that passes it."""

Search = Generator[int, float, Bracket | None]
"""Yields the models to try, and is sent the side's log-odds with them: NaN if the game refuses that army."""


@dataclass(frozen=True)
class Reinforcement:
    """More of one unit, counted in models. In a game without `models`, a whole unit counts as one."""

    scenario: Scenario
    side: int
    unit: str
    price: float
    models: int  # in a whole unit
    room: int  # how many more units the side may take
    share: float  # this unit's share of the side's points

    def cost(self, models: int) -> float:
        return self.price * models / self.models

    def variant(self, models: int) -> Variant:
        """Adds whole units, and the remaining models as a separate smaller unit."""
        spec, (whole, remainder) = self.scenario.spec, divmod(models, self.models)
        name = spec.side_names[self.side]
        army, units = Counter(spec.sides[name].army), {}
        army[self.unit] += whole
        if remainder:
            smaller = f"{self.unit}_part"
            while smaller in spec.units:
                smaller += "_"
            army[smaller] = 1
            units[smaller] = {"base": self.unit, "models": remainder, "points": self.cost(remainder)}
        return [*((("units", key), unit) for key, unit in units.items()), (("sides", name, "army"), dict(army))]

    def bracket(self, start: float, goal: float) -> Search:
        """Doubling and bisection over whole units, and then over models while the gap in score is wide."""
        low, high, top, odds = 0, 0, self.room, {0: start}
        while (high or top + 1) - low > 1:
            units = (low + high) // 2 if high else min(max(2 * low, 1), top)
            odds[units * self.models] = found = yield units * self.models
            if math.isnan(found):
                top, high = units - 1, 0
            else:
                low, high = (low, units) if found >= goal else (units, high)
        if not high:
            return None
        low, high = low * self.models, high * self.models
        while high - low > 1 and odds[high] - odds[low] > _LARGEST_STEP / (1 if high - low == self.models else 2):
            middle = (low + high) // 2
            odds[middle] = found = yield middle
            if math.isnan(found):
                break
            low, high = (low, middle) if found >= goal else (middle, high)
        return low, high


def narrowed(bracket: Bracket | None, goal: float) -> Search:
    """Bisection of a bracket, down to a gap of one model."""
    if bracket is None:
        return None
    low, high = bracket
    while high - low > 1 and not math.isnan(found := (yield (middle := (low + high) // 2))):
        low, high = (low, middle) if found >= goal else (middle, high)
    return low, high


def reinforcements(scenario: Scenario, side: int) -> list[Reinforcement]:
    """One for each of the side's units that has points, if its limit and the lists allow another."""
    units, counts = scenario.spec.units, army_of(scenario.spec, side)
    limits = UnitLimits.of(scenario)
    rooms = {name: min(limits.room(counts, name), MAX_UNITS - counts.total()) for name in counts}
    for quota in quotas_of(scenario.game_definition, scenario.spec):
        rooms = {name: _room(quota, counts, listed_prices(scenario.spec), name, most) for name, most in rooms.items()}
    prices = {name: points for name in counts if (points := units[name].points) and rooms[name] > 0}
    total = sum(counts[name] * points for name, points in prices.items())
    return [
        Reinforcement(scenario, side, name, price, _models(units[name]), rooms[name], counts[name] * price / total)
        for name, price in prices.items()
    ]


def _room(quota: Quota, army: Counter[str], prices: Prices, name: str, most: int) -> int:
    """How many of a unit can be added before the army breaks an entry, or breaks it further than it does as written."""
    low, high = sorted((quota.excess(army, prices), 0.0))
    return next(
        (n for n in range(most) if not low <= quota.excess(army + Counter({name: n + 1}), prices) <= high), most
    )


def _models(unit: Any) -> int:
    return unit.models if "models" in type(unit).model_fields and isinstance(unit.models, int) else 1
