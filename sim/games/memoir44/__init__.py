"""`memoir44`: the base game of Memoir '44, on its standard board."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from sim.engine.standard_layout import StandardLayoutGame
from sim.games.memoir44.rules import odds
from sim.games.memoir44.scenario import deployment
from sim.games.memoir44.scenario.editor import reader
from sim.games.memoir44.scenario.schema import DATA, Spec, defaults
from sim.games.memoir44.view import render, summary


class Memoir44(StandardLayoutGame[Spec]):
    name = "memoir44"
    title = "Memoir '44"
    rules_version = 1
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
    set_up_picture = staticmethod(render.set_up_picture)

    def tactics_to_try(self, spec: Spec, side: int) -> Mapping[str, Sequence[Any]]:
        return {} if spec.objectives else {"objectives": ()}


GAME = Memoir44()
