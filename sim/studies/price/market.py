"""A roster at one list of prices: drawing legal armies from it, and setting them against each other."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from sim.batch.job import Counts, Variant
from sim.batch.stages import Stages
from sim.engine.scenario import MOST_UNITS, Army
from sim.errors import InputError, shown
from sim.loading.scenario import overridden, spec_of
from sim.studies.price.terms import Prices, Terms

Tastes = Mapping[str, float]
"""How readily each unit is picked."""

FULL_SPEND = 0.97
_MOST_FREE_COPIES = 2
_TRIES_TO_SPEND, _TRIES_TO_BE_LEGAL = 50, 2000
_SLACK = 1 + 1e-9  # fractional prices must not lose their last unit to rounding
_TOKEN_SHARE = 0.01


class Bout(NamedTuple):
    arena: int
    first: Army  # takes the scenario's first side
    second: Army


def both_ways(bouts: Sequence[Bout]) -> list[Bout]:
    return [way for bout in bouts for way in (bout, Bout(bout.arena, bout.second, bout.first))]


class Market:
    """Units that have no price in it cannot be bought. Those that cost 0 come as up to two free extras."""

    def __init__(self, terms: Terms, prices: Prices) -> None:
        self.terms, self.prices = terms, prices
        self._game = terms.arenas[0].scenario.rules
        self.limits = {name: min(terms.units[name].limit or MOST_UNITS, MOST_UNITS) for name in prices}
        factions = dict.fromkeys(filter(None, (terms.units[name].faction for name in prices))) or {"": None}
        self.factions = [[name for name in prices if (terms.units[name].faction or own) == own] for own in factions]
        # Players pick targets, and games name winners, by points. An army of free units must still have some.
        token = _TOKEN_SHARE * terms.usual_price
        priced = [(("units", name, "points"), points or token) for name, points in prices.items()]
        self.data = [overridden(self._game, arena.scenario.data, priced) for arena in terms.arenas]
        self._specs = [spec_of(self._game, data, (), {}) for data in self.data]

    def cost(self, army: Army) -> float:
        return round(sum(self.prices[name] * count for name, count in army.items()), 6)

    def is_legal(self, army: Army) -> bool:
        """On either side, in every scenario."""
        musters = (self._game.muster(spec, side, army) for spec in self._specs for side in range(2))
        return bool(army) and None not in musters

    def faction_of(self, rng: Random, army: Army) -> list[str]:
        """The units that may join an army. A faction's chance goes by its size, so that all units are met alike."""
        open_to_it = [faction for faction in self.factions if all(name in faction for name in army)]
        return rng.choices(open_to_it, list(map(len, open_to_it)))[0]

    def fill(self, rng: Random, tastes: Tastes, budget: float, start: Army | None = None) -> Army:
        """Add units until no more can be afforded."""
        army = Counter(start)
        for name in tastes:
            if not self.prices[name]:
                army[name] = rng.randint(0, min(self.limits[name], _MOST_FREE_COPIES))
        left, choices = budget * _SLACK - self.cost(army), [name for name in tastes if self.prices[name]]
        for _ in range(MOST_UNITS - army.total()):
            if not (choices := [n for n in choices if self.prices[n] <= left and army[n] < self.limits[n]]):
                break
            (name,) = rng.choices(choices, [tastes[name] for name in choices])
            army[name] += 1
            left -= self.prices[name]
        names = list(+army)
        rng.shuffle(names)  # the order of an army is the order in which it deploys and acts
        return {name: army[name] for name in names}

    def tastes(self, rng: Random, army: Army | None = None, evenness: float = 1.0) -> dict[str, float]:
        """Dirichlet preferences within a faction, which are flat at an evenness of 1."""
        return {name: rng.gammavariate(evenness, 1) + 1e-12 for name in self.faction_of(rng, army or {})}

    def draw(self, rng: Random, budget: float, least_share: float = FULL_SPEND) -> Army:
        """A random legal army that spends this share of the budget, or the nearest to it that turns up."""
        legal = []
        for _ in range(_TRIES_TO_BE_LEGAL):
            if self.is_legal(army := self.fill(rng, self.tastes(rng), budget)):
                legal.append(army)
                if self.cost(army) * _SLACK >= least_share * budget or len(legal) == _TRIES_TO_SPEND:
                    break
        if not legal:
            raise InputError(f"--budget: no legal army of {self.terms.budget:g} points was found; raise the budget")
        return max(legal, key=self.cost)

    def check_all_can_be_fielded(self) -> None:
        rng = Random(0)
        for name in self.prices:
            armies = (self.fill(rng, self.tastes(rng, {name: 1}), self.terms.budget, {name: 1}) for _ in range(500))
            if not any(map(self.is_legal, armies)):
                remedy = "raise the budget, or leave the unit out with limit = 0"
                raise InputError(
                    f"--budget: no legal army of {self.terms.budget:g} points holds {shown(name)}; {remedy}"
                )

    def pairings(self, count: int, armies: Callable[[], tuple[Army, Army]]) -> list[Bout]:
        """The scenarios take turns."""
        return [Bout(number % len(self.data), *armies()) for number in range(count)]

    def variant(self, bout: Bout) -> Variant:
        spec = self._specs[bout.arena]
        return [
            (("sides", spec.side_names[side], key), value)
            for side, army in enumerate((bout.first, bout.second))
            for key, value in (self._game.muster(spec, side, army) or {}).items()
        ]

    def play(self, stages: Stages, dice: str, bouts: Sequence[Bout], battles: int) -> Counts:
        """Each bout's outcomes, on dice of its own. They are all 0 for one that the game refuses."""
        outcomes = np.zeros((len(bouts), 3), np.int64)
        for arena, data in enumerate(self.data):
            places = [place for place, bout in enumerate(bouts) if bout.arena == arena]
            variants = [self.variant(bouts[place]) for place in places]
            outcomes[places] = stages.outcomes(f"{dice} in {arena}", data, variants, battles, shared=False)
        return outcomes
