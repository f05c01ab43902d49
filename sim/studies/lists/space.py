"""The legal lists at one set of prices, and ways to propose new ones to a search."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from sim.engine.scenario import MAX_UNITS, Army
from sim.studies.lists.armies import ArmySampler
from sim.studies.lists.filling import ROUNDING_MARGIN, PickWeights
from sim.studies.stats.intervals import Floats

ArmyList = tuple[tuple[str, int], ...]
"""Units with their counts, in the roster's order, which is also the order in which they are fielded."""
Mix = Mapping[ArmyList, float]
"""The share of players who bring each list."""

_SKEWED = 0.3  # a Dirichlet concentration at which a few units get most of the weight
_RANDOM_ARMIES_PER_UNIT = 40
_TRIES = 3  # for each list that is asked for
_REPAIRS, _MAX_PAIRS = 6, 1000
_LEAST_SIZE = 0.3  # of the median price. Even a free unit makes two lists differ


class ListSpace:
    def __init__(self, sampler: ArmySampler, rng: Random) -> None:
        self.sampler, self.rng, self.budget = sampler, rng, sampler.config.budget
        self.names = list(sampler.prices)
        self.prices = np.array([sampler.prices[name] for name in self.names], np.float64)
        self.factions = sampler.config.faction_names(self.names)
        self._roster = list(sampler.config.settings[0].scenario.spec.units)
        self._columns = {name: column for column, name in enumerate(self.names)}
        self._legal: dict[ArmyList, bool] = {}
        pairs = list(dict.fromkeys(pair for units in sampler.factions for pair in itertools.combinations(units, 2)))
        self._pairs = rng.sample(pairs, len(pairs))

    def list_of(self, army: Army) -> ArmyList:
        return tuple([(name, army[name]) for name in self._roster if army.get(name)])

    def faction_of(self, army: ArmyList) -> str | None:
        return self.sampler.config.faction_of(dict(army))

    def by_faction(self, lists: Sequence[ArmyList]) -> NDArray[np.bool_]:
        """A row for each faction that has some of these lists. With fewer than two, one row holds them all."""
        own = list(map(self.faction_of, lists))
        rows = [[each == faction for each in own] for faction in self.factions if faction in own]
        return np.array(rows if len(rows) > 1 else [[True] * len(lists)])

    def counts(self, lists: Sequence[ArmyList]) -> Floats:
        """By list and unit."""
        counts = np.zeros((len(lists), len(self.names)))
        for row, army in zip(counts, lists, strict=True):
            for name, count in army:
                row[self._columns[name]] = count
        return counts

    def shares(self, lists: Sequence[ArmyList]) -> Floats:
        """Of the budget, by list and unit."""
        return self.counts(lists) * self.prices / self.budget

    def coordinates(self, lists: Sequence[ArmyList]) -> Floats:
        """Points that lie close together for lists that are alike."""
        sizes = self.prices.clip(min=_LEAST_SIZE * self.sampler.config.median_price)
        return np.asarray(self.counts(lists) * sizes / self.budget)

    @cached_property
    def random_lists(self) -> list[ArmyList]:
        """What is brought by players who know nothing of the units. Every faction is drawn equally often."""
        factions, count = itertools.cycle(self.sampler.factions), _RANDOM_ARMIES_PER_UNIT * len(self.names)
        armies = (self._filled({}, {name: self.rng.expovariate(1) for name in next(factions)}) for _ in range(count))
        return list(filter(self.is_legal, armies))

    def is_legal(self, army: ArmyList) -> bool:
        if army not in self._legal:
            self._legal[army] = not self._too_many(units := dict(army)) and self.sampler.is_legal(units)
        return self._legal[army]

    def one_unit_lists(self) -> list[ArmyList]:
        """For each unit, a list with as many of it as are allowed."""
        return list(dict.fromkeys(filter(self.is_legal, (self._built_on({name: 1.0}) for name in self.names))))

    def two_unit_lists(self) -> list[ArmyList]:
        """For each two units, a list that spends half on each, so that a combination is not left to luck."""
        pairs = self._pairs[:_MAX_PAIRS]
        return list(dict.fromkeys(filter(self.is_legal, (self._built_on(dict.fromkeys(each, 0.5)) for each in pairs))))

    def fresh_lists(self, count: int, seen: Mapping[ArmyList, object]) -> list[ArmyList]:
        """Half are built on two units, and half at random."""

        def propose() -> ArmyList:
            if self._pairs and self.rng.random() < 0.5:
                share = self.rng.uniform(0.15, 0.85)
                return self._built_on(dict(zip(self.rng.choice(self._pairs), (share, 1 - share), strict=True)))
            return self._filled({}, self.sampler.random_weights(self.rng, concentration=_SKEWED))

        return self._distinct(propose, count, seen)

    def mutations(self, parents: Sequence[ArmyList], count: int, seen: Mapping[ArmyList, object]) -> list[ArmyList]:
        in_turn = itertools.cycle(parents)
        return self._distinct(lambda: self._mutated(dict(next(in_turn))), count, seen)

    def repaired(self, army: ArmyList) -> ArmyList | None:
        """A list that was made at other prices, changed little, so that it is legal and spends the budget."""
        tries = (self._refilled(self._trimmed(dict(army))) for _ in range(_REPAIRS))
        if not (legal := list(filter(self.is_legal, tries))):
            return None
        shares = self.shares(legal)
        return legal[int(np.argmax(2 * shares.sum(axis=1) - abs(shares - self.shares([army])).sum(axis=1)))]

    def _distinct(self, propose: Callable[[], ArmyList], count: int, seen: Mapping[ArmyList, object]) -> list[ArmyList]:
        found: dict[ArmyList, None] = {}
        for _ in range(_TRIES * count):
            if (army := propose()) not in seen and self.is_legal(army):
                found[army] = None
            if len(found) == count:
                break
        return list(found)

    def _filled(self, army: Army, weights: PickWeights) -> ArmyList:
        return self.list_of(self.sampler.fill(self.rng, weights, self.budget, army))

    def _built_on(self, core: PickWeights) -> ArmyList:
        """`core` has a share of the budget for each of its units. Others get only what those cannot spend."""
        counts = {
            name: share * self.budget // (self.sampler.prices[name] or self.budget) for name, share in core.items()
        }
        start = self._trimmed({name: min(max(int(count), 1), MAX_UNITS) for name, count in counts.items()})
        others = self.sampler.random_weights(self.rng, dict.fromkeys(core, 1))
        return self._filled(start, {name: core.get(name, 1e-9 * weight) for name, weight in others.items()})

    def _mutated(self, army: Army) -> ArmyList:
        """Copies of one unit go in and others make room, or copies of one go out and others take their place."""
        rng = self.rng
        copies = 1 if rng.random() < 0.6 else rng.randint(1, max(sum(army.values()) // 2, 1))
        if rng.random() < 0.6:
            name = rng.choice(self.sampler.faction_of(rng, army) if rng.random() < 0.7 else list(army))
            return self._refilled(self._trimmed(_changed(army, name, copies), name))
        name = rng.choice(list(army))
        return self._refilled(_changed(army, name, -army[name] if rng.random() < 0.3 else -copies), without=name)

    def _refilled(self, army: Army, without: str | None = None) -> ArmyList:
        weights = self.sampler.random_weights(self.rng, army, _SKEWED)
        return self._filled(army, {name: w + (name in army) / 2 for name, w in weights.items() if name != without})

    def _trimmed(self, army: Army, kept: str | None = None) -> Army:
        while over := self._too_many(army):
            army = _changed(army, self.rng.choice([name for name in over if name != kept] or over), -1)
        return army

    def _too_many(self, army: Army) -> list[str]:
        """The units of the first limit, maximum number or budget that an army exceeds."""
        rules, prices, is_too_large = self.sampler.config, self.sampler.prices, sum(army.values()) > MAX_UNITS
        for name in army if is_too_large else filter(rules.limits.limited.__contains__, army):
            sharing = [other for other in rules.limits.shared_with[name] if other in army]
            if sum([army[other] for other in sharing]) > rules.limits.most[name]:
                return sharing
        for quota in rules.quotas:
            if not quota.allowance.is_share and quota.held(army, prices) > quota.allowance.most:
                return [name for name in army if name in quota.units]
        return list(army) if is_too_large or self.sampler.cost(army) > self.budget * ROUNDING_MARGIN else []


def _changed(army: Army, name: str, copies: int) -> Army:
    """With so many more of a unit, or fewer."""
    changed = {**army, name: army.get(name, 0) + copies}
    if changed[name] <= 0:
        del changed[name]
    return changed
