"""`memoir44`: the base game of Memoir '44, on its standard board."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from sim.engine.game import Data
from sim.engine.modular import ModularGame
from sim.engine.scenario import Army
from sim.games.memoir44 import briefing, deployment, editor, odds, picture
from sim.games.memoir44.scenario import DATA, Spec, defaults
from sim.shapes import Picture


class Memoir44(ModularGame[Spec]):
    name = "memoir44"
    title = "Memoir '44"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "crossroads"
    readers = MappingProxyType({".m44": editor.read})

    def defaults(self) -> Data:
        return defaults()

    def commentary(self, content: bytes) -> Sequence[str]:
        return editor.commentary(content)

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return briefing.house_rules(spec)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.conditions(spec)

    def muster(self, spec: Spec, side: int, army: Army) -> Data:
        return deployment.muster(spec, side, army)

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        return {} if spec.objectives else {"objectives": ()}

    def set_up_picture(self, spec: Spec) -> Picture:
        return picture.set_up_picture(spec)


GAME = Memoir44()
