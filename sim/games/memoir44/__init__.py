"""`memoir44`: Memoir '44 and its expansions, on its standard board."""

import random
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, cast

from sim.engine.game import Data
from sim.engine.standard_layout import StandardLayoutGame
from sim.engine.stat_cards import HEADING, StatCard, plain_traits
from sim.games.memoir44.rules import odds
from sim.games.memoir44.scenario import deployment
from sim.games.memoir44.scenario.editor import reader
from sim.games.memoir44.scenario.schema import DATA, Spec, defaults
from sim.games.memoir44.view import render, summary


class Memoir44(StandardLayoutGame[Spec]):
    name = "memoir44"
    title = "Memoir '44"
    rules_version = 4
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "crossroads"
    readers = MappingProxyType({".m44": reader.read})
    counter_labels = summary.COUNTER_LABELS
    defaults = staticmethod(defaults)
    commentary = staticmethod(reader.commentary)
    house_rules = staticmethod(summary.house_rules)
    conditions = staticmethod(odds.conditions)
    muster = staticmethod(deployment.muster)
    placed_sides = staticmethod(deployment.placed_sides)
    set_up_picture = staticmethod(render.set_up_picture)

    def _prepare_many_pairings(self, spec: Spec) -> Any:
        return self._part("scenario.pairings").Pairings(spec)

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        has_effect = {"objectives": spec.objectives, "deployment": any(spec.sides[spec.side_names[side]].army.values())}
        return {tactic: () for tactic, matters in has_effect.items() if not matters}

    def stat_cards(self, spec: Spec, written: Mapping[str, Data]) -> Mapping[str, StatCard]:
        """`stars_after_move` means nothing for a unit whose stars do not hit."""
        return {
            name: StatCard(plain_traits(unit, HEADING if unit.stars_hit else (*HEADING, "stars_after_move")))
            for name, unit in spec.units.items()
        }

    def training_scenario(self, rng: random.Random) -> Data:
        return cast(Data, self._part("ai.training_scenarios").draw(rng))


GAME = Memoir44()
