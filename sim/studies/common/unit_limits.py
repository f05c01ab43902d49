"""The limits on copies of each unit, for the armies that a study generates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sim.engine.scenario import MAX_UNITS
from sim.loading.scenario import Scenario


@dataclass(frozen=True)
class UnitLimits:
    """A variant counts towards the `limit` of its nearest base that states one, unless it states its own."""

    most: Mapping[str, int]  # by unit
    shared_with: Mapping[str, Sequence[str]]  # by unit: all that count towards the same limit, itself included

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        units, written = scenario.spec.units, scenario.data["units"]  # only the latter shows who states a limit
        most, shared_with, groups = {}, {}, defaultdict[str, list[str]](list)
        for name, unit in units.items():
            owner = name
            while unit.limit is not None and "limit" not in written[owner] and (base := units[owner].base):
                owner = base
            groups[owner].append(name)
            most[name], shared_with[name] = MAX_UNITS if unit.limit is None else unit.limit, groups[owner]
        return cls(most, shared_with)

    @cached_property
    def limited(self) -> frozenset[str]:
        """The units that count towards a limit below the size of the largest army."""
        return frozenset[str]().union(*(self.shared_with[name] for name, most in self.most.items() if most < MAX_UNITS))

    @cached_property
    def _banned(self) -> frozenset[str]:
        return frozenset(name for name, most in self.most.items() if not most)

    def used_up(self, army: Mapping[str, int]) -> frozenset[str]:
        """The limited units for which an army has no more room."""
        held: dict[str, int] = {}  # by the first of those that share a limit
        for name in self.limited.intersection(army):
            first = self.shared_with[name][0]
            held[first] = held.get(first, 0) + army[name]
        full = [name for first, count in held.items() for name in self.shared_with[first] if self.most[name] <= count]
        return self._banned.union(full)

    def room(self, army: Mapping[str, int], name: str) -> int:
        """How many more of a unit its limit lets an army take."""
        held = sum([army.get(other, 0) for other in self.shared_with[name]])
        return min(max(self.most[name] - held, 0), MAX_UNITS)
