"""Picking the units of a random army so that it obeys `[lists]`. With no lists, nothing here draws a random number."""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from sim.engine.scenario import MAX_UNITS, Army
from sim.loading.army_lists import Prices, Quota, cost_of
from sim.studies.common.unit_limits import UnitLimits

PickWeights = Mapping[str, float]
"""The relative chance that each unit is picked next."""

ROUNDING_MARGIN = 1 + 1e-9  # fractional prices must not lose their last unit to rounding


def _draw(rng: Random, running_totals: Sequence[float]) -> int:
    """An index by its weight: the one that `rng.choices` would give, in a fifth of the time."""
    return bisect.bisect(running_totals, rng.random() * running_totals[-1], 0, len(running_totals) - 1)


@dataclass
class ArmyFiller:
    """Fills one army in place. Until it is full, a share is taken of the budget, since its own total is not known."""

    army: Counter[str]
    quotas: Sequence[Quota]
    limits: UnitLimits
    prices: Prices
    budget: float
    weights: PickWeights
    rng: Random

    def add_minimums(self) -> None:
        """Each pick leaves enough points for the other minimums, as far as it can."""
        unmet = [quota for quota in self.quotas if self._lacking(quota)]
        while unmet:
            quota = self.rng.choice(unmet)
            if choices := self._open([name for name in self.weights if self._adds(quota, name)], self._points_left()):
                cheapest = min(choices, key=self.prices.__getitem__)
                self._pick([name for name in choices if self._leaves_enough(name, unmet)] or [cheapest])
            unmet = [other for other in unmet if self._lacking(other) and (choices or other is not quota)]

    def spend_the_rest(self) -> None:
        left, choices = self._points_left(), list(filter(self.prices.__getitem__, self.weights))
        army, prices, limited, places = self.army, self.prices, self.limits.limited, MAX_UNITS - self.army.total()
        while choices := self._open(choices, left):
            totals, dearest = self._running_totals(choices), max(map(prices.__getitem__, choices))
            while True:  # for as long as the choices are sure to stay the same
                name = choices[_draw(self.rng, totals)]
                army[name], left, places = army.get(name, 0) + 1, left - prices[name], places - 1
                if dearest > left or not places or self.quotas or name in limited:
                    break

    def correct_shares(self, kept: Army) -> None:
        """An army that falls short of the budget may miss a share. It drops the units to blame, and takes others."""
        shares, has_dropped = [quota for quota in self.quotas if quota.allowance.is_share], False
        while shares and (broken := next((quota for quota in shares if quota.excess(self.army, self.prices)), None)):
            is_over = broken.excess(self.army, self.prices) > 0
            to_blame = (name for name in self.army - Counter(kept) if (name in broken.units) == is_over)
            if not (choices := [name for name in to_blame if self.prices[name] and self._can_spare(name)]):
                return
            self.army[self.rng.choice(choices)] -= 1
            has_dropped = True
        while has_dropped and (choices := list(filter(self._keeps_it_legal, self._affordable()))):
            self._pick(choices)

    def _pick(self, choices: Sequence[str]) -> None:
        self.army[choices[_draw(self.rng, self._running_totals(choices))]] += 1

    def _running_totals(self, choices: Sequence[str]) -> list[float]:
        return list(itertools.accumulate(map(self.weights.__getitem__, choices)))

    def _points_left(self) -> float:
        return self.budget * ROUNDING_MARGIN - round(cost_of(self.army, self.prices), 6)

    def _affordable(self) -> list[str]:
        return self._open([name for name in self.weights if self.prices[name]], self._points_left())

    def _open(self, names: Sequence[str], left: float) -> list[str]:
        """Those of which one more fits the points, its limit and every maximum."""
        if self.army.total() >= MAX_UNITS:
            return []
        prices = self.prices
        choices = [name for name in names if prices[name] <= left]
        if self.limits.limited and (full := self.limits.used_up(self.army)):
            choices = [name for name in choices if name not in full]
        for quota in self.quotas:
            room = quota.allowance.most * self._whole(quota) * ROUNDING_MARGIN - quota.held(self.army, self.prices)
            if room < (left if quota.allowance.is_share else 1):  # or else all have room
                choices = [name for name in choices if self._adds(quota, name) <= room]
        return choices

    def _whole(self, quota: Quota) -> float:
        return self.budget + quota.kept_points if quota.allowance.is_share else 1

    def _adds(self, quota: Quota, name: str) -> float:
        return quota.held_in(name, self.prices)

    def _lacking(self, quota: Quota) -> float:
        wanted = quota.allowance.least * self._whole(quota)
        return max(wanted - quota.held(self.army, self.prices) * ROUNDING_MARGIN, 0.0)

    def _leaves_enough(self, name: str, unmet: Sequence[Quota]) -> bool:
        """Whether, after this unit, the cheapest way to meet each minimum can still be paid for."""
        needed = self.prices[name]
        for quota in unmet:
            if (lacking := self._lacking(quota) - self._adds(quota, name)) > 0:
                helpful = (other for other in self.weights if self._adds(quota, other))
                costs = (math.ceil(lacking / self._adds(quota, other)) * self.prices[other] for other in helpful)
                needed += min(costs, default=0.0)
        return needed <= self._points_left()

    def _can_spare(self, name: str) -> bool:
        counting = (quota for quota in self.quotas if name in quota.units and not quota.allowance.is_share)
        return all(quota.held(self.army, self.prices) > quota.allowance.least for quota in counting)

    def _keeps_it_legal(self, name: str) -> bool:
        larger = self.army + Counter([name])
        return not any(quota.excess(larger, self.prices) for quota in self.quotas)
