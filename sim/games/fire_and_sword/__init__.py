"""`fire-and-sword`: By Fire and Sword, seventeenth-century skirmishes on a measured table."""

import collections
from collections.abc import Mapping, Sequence
from typing import Any

from sim.engine.game import Attack, Data, Odds
from sim.engine.modular import ModularGame
from sim.engine.scenario import Army
from sim.games.fire_and_sword.rules import odds
from sim.games.fire_and_sword.scenario.deployment import officers_of
from sim.games.fire_and_sword.scenario.schema import DATA, Spec, defaults
from sim.games.fire_and_sword.view import render, summary
from sim.shapes import Picture
from sim.tabletop.shots import has_position


class FireAndSword(ModularGame[Spec]):
    name = "fire-and-sword"
    title = "By Fire and Sword"
    rules_version = 3
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "take-and-hold"
    lengths = "cm"
    counter_labels = summary.COUNTER_LABELS

    def defaults(self) -> Data:
        return defaults()

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return summary.house_rules(spec)

    def muster(self, spec: Spec, side: int, army: Army) -> Data | None:
        """A side keeps its officers, who deploy with the new army."""
        if not any(spec.fights(spec.units[kind]) for kind in army):
            return None
        officers = collections.Counter(officer.type for officer in officers_of(spec, side))
        return {"army": army | dict(officers), "units": {}}

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        return {"bid": range(4), "reserve": range(3), "charge_margin": (-4.0, -1.5, 0.5, 2.0, 4.0)}

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.CONDITIONS

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        if not has_position(attack.target):
            return odds.odds(spec, attack)
        from sim.games.fire_and_sword import placed_odds  # it imports Numba

        return odds.odds(spec, attack, placed_odds.shots(spec, attack))

    def set_up_picture(self, spec: Spec) -> Picture:
        return render.set_up_picture(spec)


GAME = FireAndSword()
