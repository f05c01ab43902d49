"""What `[lists]` makes possible, found exactly by integer programming: which armies exist, and what they cost."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.engine.scenario import MAX_UNITS, Army, Unit
from sim.errors import InputError, shown
from sim.loading.army_lists import Prices, Quota, cost_of
from sim.studies.common.unit_limits import UnitLimits
from sim.words import listed

Constraint = tuple[Sequence[float], float, float]
"""A weight for each unit's count, and the bounds of the weighted sum."""


def factions_of(units: Mapping[str, Unit], names: Collection[str]) -> list[list[str]]:
    """The units open to each faction. One that has no faction is open to all."""
    factions = dict.fromkeys(filter(None, (units[name].faction for name in names))) or {"": None}
    return [[name for name in names if (units[name].faction or own) == own] for own in factions]


@dataclass(frozen=True)
class LegalArmies:
    """Those that obey the lists, the limits and the factions at one list of prices. The game may refuse some."""

    quotas: Sequence[Quota]
    limits: UnitLimits
    prices: Prices
    factions: Sequence[Sequence[str]]

    def find(self, budget: float = math.inf, holding: str | None = None) -> Army | None:
        return next(self._one_of_each_faction(budget, holding, is_cheapest=False), None)

    def left_out(self, budget: float = math.inf) -> list[str]:
        """The units that the lists keep out of every army within this budget."""
        seen = set[str]()
        for name in self.prices if self.quotas else ():
            if name not in seen:
                seen.update(self.find(budget, name) or ())
        return [name for name in self.prices if self.quotas and name not in seen]

    def constant_counts(self) -> Iterator[Quota]:
        """The entries of whose units every army has the same number, which is not 0."""
        for quota in self.quotas:
            if not quota.allowance.is_share and quota.allowance.least > quota.kept_held:
                one_more = replace(quota, allowance=quota.allowance._replace(least=quota.allowance.least + 1))
                if one_more.allowance.least > quota.allowance.most or not self._under([*self.quotas, one_more]).find():
                    yield quota

    def refuse_conflicts(self, label: str) -> None:
        """Each unit must fit into some army, however large."""
        if not (names := self.left_out()):
            return
        holding = names[0] if self.find() else None
        conflict = list(self.quotas)
        for quota in self.quotas:
            if not self._under(others := [other for other in conflict if other is not quota]).find(holding=holding):
                conflict = others
        entries = listed(list(dict.fromkeys(map(str, conflict)))) + " together" * (len(conflict) > 1)
        army = f"no army that holds {shown(holding)}" if holding else "no army"
        bounds = f"with at most {MAX_UNITS} units, of one faction and within their limits"
        remedy = "change [lists]" + ", or leave the unit out with limit = 0" * bool(holding)
        raise InputError(f"{label}: lists: {army} can obey {entries}, {bounds}; {remedy}")

    def refuse_a_small_budget(self, budget: float) -> None:
        if costs := {name: self._least_cost(name) for name in self.left_out(budget)}:
            name = max(costs, key=costs.__getitem__)
            found = f"the cheapest army that holds {shown(name)} and obeys [lists] costs {costs[name]:,.10g}"
            raise InputError(f"--budget: it is {budget:g}, but {found}; raise it, or leave the unit out with limit = 0")

    def _under(self, quotas: Sequence[Quota]) -> "LegalArmies":
        return replace(self, quotas=quotas)

    def _least_cost(self, holding: str) -> float:
        armies = self._one_of_each_faction(math.inf, holding, is_cheapest=True)
        return min(cost_of(army, self.prices) for army in armies)

    def _one_of_each_faction(self, budget: float, holding: str | None, is_cheapest: bool) -> Iterator[Army]:
        from scipy.optimize import Bounds, LinearConstraint, milp

        for names in (faction for faction in self.factions if holding is None or holding in faction):
            prices = np.array([self.prices[name] for name in names])
            rows, lowest, highest = zip((prices, 0, budget), *self._constraints(names), strict=True)
            found = milp(
                prices * is_cheapest,
                integrality=np.ones(len(names)),
                bounds=Bounds([name == holding for name in names], MAX_UNITS),
                constraints=LinearConstraint(np.array(rows, np.float64), lowest, highest),
            )
            if found.success:
                yield {name: round(count) for name, count in zip(names, found.x, strict=True) if round(count)}

    def _constraints(self, names: Sequence[str]) -> Iterator[Constraint]:
        yield [1] * len(names), 1, MAX_UNITS
        for name in names:
            if self.limits.most[name] < MAX_UNITS:
                yield [other in self.limits.shared_with[name] for other in names], 0, self.limits.most[name]
        for quota in self.quotas:
            (least, most, is_share), held = quota.allowance, [quota.held_in(name, self.prices) for name in names]
            if not is_share:
                yield held, least - quota.kept_held, most - quota.kept_held
                continue
            if least and not quota.kept_held:
                yield [each > 0 for each in held], 1, math.inf  # an army that costs nothing has no share
            for share, sign in ((least, 1), (min(most, 1), -1)):
                beyond = [sign * (each - share * self.prices[name]) for name, each in zip(names, held, strict=True)]
                yield beyond, sign * (share * quota.kept_points - quota.kept_held), math.inf
