"""`memoir44`: the base game of Memoir '44, on its standard board."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from sim.engine.game import Data
from sim.engine.modular import ModularGame
from sim.engine.scenario import Army
from sim.games.memoir44.rules import odds
from sim.games.memoir44.scenario import deployment
from sim.games.memoir44.scenario.editor import reader
from sim.games.memoir44.scenario.schema import DATA, Spec, defaults
from sim.games.memoir44.view import render, summary
from sim.shapes import Picture


class Memoir44(ModularGame[Spec]):
    name = "memoir44"
    title = "Memoir '44"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "crossroads"
    readers = MappingProxyType({".m44": reader.read})
    counter_labels = MappingProxyType(
        {
            "orders": "Orders given",
            "attacks": "Attacks made",
            "hits": "Enemy figures removed by hits",
            "retreats_forced": "Enemy retreats forced",
            "flag_kills": "Enemy figures removed by flags",
            "units_destroyed": "Enemy units destroyed",
            "ground_taken": "Times that it took ground",
            "overruns": "Overrun attacks made",
            "ambushes": "Ambush cards played",
            "figures_restored": "Own figures restored",
            "objective_medals": "Medals won from objectives and exits",
            "units_landed": "Own paratroop units landed",
            "units_lost": "Own units lost",
        }
    )

    def defaults(self) -> Data:
        return defaults()

    def commentary(self, content: bytes) -> Sequence[str]:
        return reader.commentary(content)

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return summary.house_rules(spec)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.conditions(spec)

    def muster(self, spec: Spec, side: int, army: Army) -> Data:
        return deployment.muster(spec, side, army)

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        return {} if spec.objectives else {"objectives": ()}

    def set_up_picture(self, spec: Spec) -> Picture:
        return render.set_up_picture(spec)


GAME = Memoir44()
