"""Picking the units of a random army so that it obeys `[lists]`. With no lists, nothing here draws a random number."""

import bisect
import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from sim.engine.scenario import MAX_UNITS, Army
from sim.loading.army_lists import Prices, Quota, cost_of
from sim.studies.common.unit_limits import UnitLimits
from sim.studies.lists.weighted_draws import Flags, Weights, draw_index, running_totals

PickWeights = Mapping[str, float]
"""The relative chance that each unit is picked next."""

ROUNDING_MARGIN = 1 + 1e-9  # fractional prices must not lose their last unit to rounding


class Candidates:
    """The units that an army is picked from, and their prices and limits. A set of them has a bit for each."""

    def __init__(self, names: tuple[str, ...], prices: Prices, quotas: Sequence[Quota], limits: UnitLimits) -> None:
        self.names, self.prices, self.quotas, self.limits = names, prices, quotas, limits
        self.places = {name: place for place, name in enumerate(names)}
        self.free = [name for name in names if not prices[name]]
        self.priced = self.set_of(filter(prices.__getitem__, names))
        self.in_quotas = [self.set_of(quota.units) for quota in quotas]
        self.restricted = limits.limited.union(*(quota.units for quota in quotas))
        by_price = sorted(names, key=prices.__getitem__)
        self._price_steps = [prices[name] for name in by_price]
        self._cheapest = [0, *itertools.accumulate(1 << self.places[name] for name in by_price)]
        self.members = functools.lru_cache(maxsize=4096)(functools.partial(_members, names))

    def set_of(self, names: Iterable[str]) -> int:
        return sum([1 << self.places[name] for name in names if name in self.places])

    def costing_at_most(self, points: float) -> int:
        return self._cheapest[bisect.bisect(self._price_steps, points)]


def _members(names: tuple[str, ...], bits: int) -> tuple[list[str], Flags]:
    """Those in a set, and for each of all the names whether it is one."""
    flags = [bits >> place & 1 for place in range(len(names))]
    return list(itertools.compress(names, flags)), np.array(flags, np.bool_)


@dataclass(slots=True)
class ArmyFiller:
    """Fills one army in place. Until it is full, a share is taken of the budget, since its own total is not known."""

    army: Army
    candidates: Candidates
    weights: Weights  # for each of them
    budget: float
    rng: Random

    @property
    def prices(self) -> Prices:
        return self.candidates.prices

    @property
    def quotas(self) -> Sequence[Quota]:
        return self.candidates.quotas

    def fill(self, kept: Army) -> None:
        """Those that are `kept` are already in the army, and stay in it."""
        if self.quotas:
            self._add_minimums()
        self._spend_the_rest()
        if self.quotas:
            self._correct_shares(kept)

    def _add_minimums(self) -> None:
        """Each pick leaves enough points for the other minimums, as far as it can."""
        unmet = [quota for quota in self.quotas if self._lacking(quota)]
        while unmet:
            quota = self.rng.choice(unmet)
            if choices := [name for name in self._affordable() if self._adds(quota, name)]:
                cheapest = min(choices, key=self.prices.__getitem__)
                self._pick([name for name in choices if self._leaves_enough(name, unmet)] or [cheapest])
            unmet = [other for other in unmet if self._lacking(other) and (choices or other is not quota)]

    def _spend_the_rest(self) -> None:
        army, candidates, prices, left = self.army, self.candidates, self.prices, self._points_left()
        choices, totalled = candidates.priced & self._allowed(), 0
        for _ in range(MAX_UNITS - sum(army.values())):
            if not (choices := choices & candidates.costing_at_most(left)):
                break
            if choices != totalled:
                (names, flags), totalled = candidates.members(choices), choices
                totals = running_totals(self.weights, flags)
            name = names[draw_index(self.rng, totals)]
            army[name], left = army.get(name, 0) + 1, left - prices[name]
            if name in candidates.restricted:
                choices &= self._allowed()

    def _correct_shares(self, kept: Army) -> None:
        """An army that falls short of the budget may miss a share. It drops the units to blame, and takes others."""
        shares, has_dropped = [quota for quota in self.quotas if quota.allowance.is_share], False
        while shares and (broken := next((quota for quota in shares if quota.excess(self.army, self.prices)), None)):
            is_over = broken.excess(self.army, self.prices) > 0
            to_blame = (name for name in Counter(self.army) - Counter(kept) if (name in broken.units) == is_over)
            if not (choices := [name for name in to_blame if self.prices[name] and self._can_spare(name)]):
                return
            self.army[self.rng.choice(choices)] -= 1
            has_dropped = True
        while has_dropped and (choices := list(filter(self._keeps_it_legal, self._affordable(self.candidates.priced)))):
            self._pick(choices)

    def _pick(self, choices: Sequence[str]) -> None:
        totals = list(itertools.accumulate([self.weights[self.candidates.places[name]] for name in choices]))
        name = choices[draw_index(self.rng, totals)]
        self.army[name] = self.army.get(name, 0) + 1

    def _points_left(self) -> float:
        return self.budget * ROUNDING_MARGIN - (round(cost_of(self.army, self.prices), 6) if self.army else 0)

    def _affordable(self, among: int = -1) -> list[str]:
        """Those of which one more fits the points, its limit and every maximum."""
        if sum(self.army.values()) >= MAX_UNITS:
            return []
        choices = among & self._allowed() & self.candidates.costing_at_most(self._points_left())
        return self.candidates.members(choices)[0]

    def _allowed(self) -> int:
        """The set of those of which one more fits its limit and every maximum."""
        candidates, limits = self.candidates, self.candidates.limits
        allowed = ~candidates.set_of(limits.used_up(self.army)) if limits.limited else -1
        for quota, members in zip(self.quotas, candidates.in_quotas, strict=True):
            room = quota.allowance.most * self._whole(quota) * ROUNDING_MARGIN - quota.held(self.army, self.prices)
            if room < 0:
                return 0
            if quota.allowance.is_share:
                allowed &= ~members | candidates.costing_at_most(room)
            elif room < 1:
                allowed &= ~members
        return allowed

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
                helpful = (other for other in self.candidates.names if self._adds(quota, other))
                costs = (math.ceil(lacking / self._adds(quota, other)) * self.prices[other] for other in helpful)
                needed += min(costs, default=0.0)
        return needed <= self._points_left()

    def _can_spare(self, name: str) -> bool:
        counting = (quota for quota in self.quotas if name in quota.units and not quota.allowance.is_share)
        return all(quota.held(self.army, self.prices) > quota.allowance.least for quota in counting)

    def _keeps_it_legal(self, name: str) -> bool:
        larger = Counter(self.army) + Counter([name])
        return not any(quota.excess(larger, self.prices) for quota in self.quotas)
