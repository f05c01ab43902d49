"""Drawing random legal armies at one list of prices, and playing them against each other."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from sim.batch.job import Counts, Variant
from sim.batch.stages import Stages
from sim.engine.scenario import Army
from sim.errors import InputError, shown
from sim.loading.army_lists import Prices
from sim.loading.pipeline import overridden, spec_of
from sim.studies.lists.filling import ROUNDING_MARGIN, ArmyFiller, Candidates, PickWeights
from sim.studies.lists.rules import ListRules
from sim.studies.lists.weighted_draws import Weights, dirichlet, draw_index
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Floats
from sim.words import listed

FULL_SPEND = 0.97
_MAX_FREE_COPIES = 2
_TRIES_TO_MATCH, _TRIES_TO_SPEND, _TRIES_TO_BE_LEGAL = 4, 50, 2000
_NOMINAL_PRICE_SHARE = 0.01


class Pairing(NamedTuple):
    setting: int
    first: Army  # takes the scenario's first side
    second: Army


def army_in_words(army: Army) -> str:
    return listed([f"{count} {name}" for name, count in army.items()])


def with_sides_swapped(pairings: Sequence[Pairing]) -> list[Pairing]:
    return [each for pairing in pairings for each in (pairing, Pairing(pairing.setting, pairing.second, pairing.first))]


class ArmySampler:
    """Units that have no price cannot be bought. Those that cost 0 come as up to two free extras."""

    def __init__(self, config: ListRules, prices: Prices) -> None:
        self.config, self.prices = config, prices
        self._game = config.settings[0].scenario.game_definition
        self.legal_armies = config.legal_armies(prices)
        self.factions = self.legal_armies.factions
        candidates = functools.partial(Candidates, prices=prices, quotas=config.quotas, limits=config.limits)
        self._candidates = functools.lru_cache(maxsize=256)(candidates)
        self._of_factions = [candidates(tuple(faction)) for faction in self.factions]
        # Players pick targets, and games name winners, by points. An army of free units must still have some.
        nominal = _NOMINAL_PRICE_SHARE * config.median_price
        priced = [(("units", name, "points"), points or nominal) for name, points in prices.items()]
        self.data = [overridden(self._game, setting.scenario.data, priced) for setting in config.settings]
        self._specs = [spec_of(self._game, data, (), {}) for data in self.data]

    def cost(self, army: Army) -> float:
        return round(sum([self.prices[name] * count for name, count in army.items()]), 6)

    def is_legal(self, army: Army) -> bool:
        for quota in self.config.quotas:
            if quota.excess(army, self.prices):
                return False
        return self.can_be_mustered(army)

    def can_be_mustered(self, army: Army) -> bool:
        """On either side, in every scenario."""
        muster = self._game.muster
        return bool(army) and None not in [muster(spec, side, army) for spec in self._specs for side in (0, 1)]

    def room(self, army: Army, name: str) -> int:
        """How many more of a unit its limit, and the numbers of units in the lists, let an army take."""
        counting = (quota for quota in self.config.quotas if name in quota.units and not quota.allowance.is_share)
        rooms = (max(quota.allowance.most - quota.held(army, self.prices), 0) for quota in counting)
        return int(min([self.config.limits.room(army, name), *rooms]))

    def faction_of(self, rng: Random, army: Army) -> Sequence[str]:
        """The units that may join an army."""
        return self._faction_for(rng, army).names

    def _faction_for(self, rng: Random, army: Army | None) -> Candidates:
        """Factions are drawn by size, so that all units appear about as often."""
        open_to_it = [each for each in self._of_factions if not army or army.keys() <= each.places.keys()]
        return open_to_it[draw_index(rng, list(itertools.accumulate([len(each.names) for each in open_to_it])))]

    def fill(self, rng: Random, weights: PickWeights, budget: float, start: Army | None = None) -> Army:
        """Add units until no more can be afforded."""
        return self._filled(rng, self._candidates(tuple(weights)), list(weights.values()), budget, start or {})

    def _filled(self, rng: Random, candidates: Candidates, weights: Weights, budget: float, start: Army) -> Army:
        army = dict(start)
        for name in candidates.free:
            army[name] = rng.randint(0, min(army.get(name, 0) + self.room(army, name), _MAX_FREE_COPIES))
        ArmyFiller(army, candidates, weights, budget, rng).fill(start)
        held = [each for each in army.items() if each[1] > 0]
        rng.shuffle(held)  # the order of an army is the order in which it deploys and acts
        return dict(held)

    def random_weights(self, rng: Random, army: Army | None = None, concentration: float = 1.0) -> dict[str, float]:
        """Dirichlet weights within a faction, which are uniform at a concentration of 1."""
        names = self._faction_for(rng, army).names
        return dict(zip(names, map(float, dirichlet(rng, len(names), concentration)), strict=True))

    def draw(self, rng: Random, budget: float, least_share: float = FULL_SPEND, ally: Army | None = None) -> Army:
        """A random legal army that spends this share of the budget, or the nearest to it that is found.

        With an `ally`, it is of that army's faction.
        """
        legal = []
        for _ in range(_TRIES_TO_BE_LEGAL):
            faction = self._faction_for(rng, ally)
            if self.is_legal(army := self._filled(rng, faction, dirichlet(rng, len(faction.names)), budget, {})):
                if not least_share or self.cost(army) * ROUNDING_MARGIN >= least_share * budget:
                    return army
                legal.append(army)
                if len(legal) == _TRIES_TO_SPEND:
                    break
        if not legal:
            raise InputError(f"--budget: no legal army of {self.config.budget:g} points was found; raise the budget")
        return max(legal, key=self.cost)

    def draw_equal(self, rng: Random, budget: float) -> tuple[Army, Army]:
        """Two random armies of nearly equal points. If one cannot spend the budget, the other gets only as much."""
        armies = [self.draw(rng, budget), self.draw(rng, budget)]
        with contextlib.suppress(InputError):  # a smaller budget may buy no legal army
            for _ in range(_TRIES_TO_MATCH):
                if self.are_equal(*armies):
                    break
                armies[armies.index(max(armies, key=self.cost))] = self.draw(rng, min(map(self.cost, armies)))
        return armies[0], armies[1]

    def are_equal(self, one: Army, other: Army) -> bool:
        cheaper, dearer = sorted((self.cost(one), self.cost(other)))
        return cheaper * ROUNDING_MARGIN >= FULL_SPEND * dearer

    def check_all_can_be_fielded(self) -> None:
        rng, budget = Random(0), self.config.budget
        self.legal_armies.refuse_a_small_budget(budget)
        for name in self.prices:
            armies = (self.fill(rng, self.random_weights(rng, {name: 1}), budget, {name: 1}) for _ in range(500))
            if not any(map(self.is_legal, armies)):
                remedy = "raise the budget, or leave the unit out with limit = 0"
                raise InputError(f"--budget: no legal army of {budget:g} points holds {shown(name)}; {remedy}")

    def make_pairings(self, count: int, armies: Callable[[], tuple[Army, Army]]) -> list[Pairing]:
        """The pairings cycle through the settings."""
        return [Pairing(number % len(self.data), *armies()) for number in range(count)]

    def variant(self, pairing: Pairing) -> Variant:
        spec, muster = self._specs[pairing.setting], self._game.muster
        return [
            (("sides", name, key), value)
            for side, name in enumerate(spec.sides)
            for key, value in (muster(spec, side, (pairing.first, pairing.second)[side]) or {}).items()
        ]

    def explain_refusal(self, pairings: Iterable[Pairing], heading: str | None = None) -> None:
        """Raise the game's own error for the first of these that it refuses."""
        heading = (
            heading
            or f"most armies of {self.config.budget:g} points cannot be played; try another --budget. One gives:"
        )
        try:
            for pairing in pairings:
                self.config.settings[pairing.setting].scenario.varied(self.variant(pairing), "the generated")
        except InputError as error:
            raise InputError(f"{heading}\n{error}") from None

    def mirror_matches(self, army: Army) -> list[Pairing]:
        return [Pairing(setting, army, army) for setting in range(len(self.data))]

    def play(self, stages: Stages, dice: str, pairings: Sequence[Pairing], battles: int) -> Counts:
        """Each pairing's outcomes, on dice of its own. They are all 0 for one that the game refuses."""
        outcomes = np.zeros((len(pairings), 3), np.int64)
        for setting, data in enumerate(self.data):
            indices = [index for index, pairing in enumerate(pairings) if pairing.setting == setting]
            variants = [self.variant(pairings[index]) for index in indices]
            outcomes[indices] = stages.outcomes(f"{dice} in {setting}", data, variants, battles, shared=False)
        return outcomes

    def scores(self, stages: Stages, dice: str, pairings: Sequence[Pairing], each_way: int) -> Floats:
        """The first army's, over both sides. NaN if the game refuses the pairing."""
        first_sides = intervals.score(self.play(stages, dice, with_sides_swapped(pairings), each_way), 0).value
        return (first_sides[::2] + 1 - first_sides[1::2]) / 2
