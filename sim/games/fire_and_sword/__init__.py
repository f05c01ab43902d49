"""`fire-and-sword`: By Fire and Sword, seventeenth-century skirmishes on a measured table."""

import collections
import random
from collections.abc import Mapping, Sequence
from typing import Any

from sim.engine.game import Data
from sim.engine.scenario import Army
from sim.games.fire_and_sword.ai import set_ups, training_scenarios
from sim.games.fire_and_sword.scenario.schema import DATA, Spec, defaults
from sim.games.fire_and_sword.scenario.troops import officers_of
from sim.games.fire_and_sword.view import stat_cards, summary
from sim.tabletop.game import TabletopGame
from sim.tabletop.placing_runner import with_compiled_deployment


class FireAndSword(TabletopGame[Spec]):
    name = "fire-and-sword"
    title = "By Fire and Sword"
    rules_version = 5
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "take-and-hold"
    lengths = "cm"
    _speed = 4
    counter_labels = summary.COUNTER_LABELS
    defaults = staticmethod(defaults)
    stat_cards = staticmethod(stat_cards.stat_cards)

    def _prepare_many_pairings(self, spec: Spec) -> Any:
        return with_compiled_deployment(self._part("scenario.pairings").Pairings(spec))

    def muster(self, spec: Spec, side: int, army: Army) -> Data | None:
        """A side keeps its officers, who deploy with the new army."""
        if not any(spec.fights(spec.units[kind]) for kind in army):
            return None
        officers = collections.Counter(officer.type for officer in officers_of(spec, side))
        return {"army": army | dict(officers), "units": {}}

    def unit_kinds(self, spec: Spec, name: str) -> Sequence[str]:
        """The arm of its speed. An officer has none."""
        unit = spec.units[name]
        return [spec.speeds[unit.speed].arm] if unit.speed in spec.speeds and not unit.rank else []

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        return {"bid": range(4), "reserve": range(3), "charge_margin": (-4.0, -1.5, 0.5, 2.0, 4.0)}

    def placed_sides(self, spec: Spec) -> Mapping[str, Data]:
        return set_ups.placed_sides(spec)

    def training_scenario(self, rng: random.Random) -> Data:
        return training_scenarios.draw(rng)


GAME = FireAndSword()
