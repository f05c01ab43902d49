"""`custom`: two armies on a line, with a dice procedure that the scenario file spells out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from sim.engine.game import Data
from sim.engine.modular import ModularGame
from sim.engine.tallies import Tallies
from sim.errors import KeyPath
from sim.games.custom import exact
from sim.games.custom.scenario import roster
from sim.games.custom.scenario.schema import Spec


class Custom(ModularGame[Spec]):
    name = "custom"
    title = "A game written as data"
    rules_version = 1
    spec = Spec
    scenarios = Path(__file__).parent / "data" / "scenarios"
    default_scenario = "skirmish"
    counter_labels: ClassVar[Mapping[str, str]] = {
        "attacks": "Attacks made",
        "wounds_dealt": "Wounds inflicted",
        "morale_tests": "Morale tests taken",
        "units_fled": "Own units that fled",
        "initiative_won": "Initiative rolls won",
        "rerolls_spent": "Re-rolls spent",
    }

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        declared = dict.fromkeys(spec.rules.conditions, "Declared in rules.conditions")
        return {"moved": "The attacker moved this turn"} | declared

    def roster_paths(self, data: Data, row: Mapping[KeyPath, str]) -> Mapping[KeyPath, Sequence[KeyPath]]:
        return roster.roster_paths(data, row)

    def solve(self, spec: Spec) -> Tallies:
        return exact.solve(spec)


GAME = Custom()
