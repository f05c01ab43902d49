"""`custom-table`: a designer's own units and dice on a measured table, with terrain, objectives and activations."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.combat import roster
from sim.combat.stat_cards import stat_cards
from sim.engine.game import Data
from sim.games.custom_table.ai import training_scenarios
from sim.games.custom_table.rules import odds
from sim.games.custom_table.scenario import deployment
from sim.games.custom_table.scenario.schema import TERRAIN, Spec
from sim.games.custom_table.view import summary
from sim.tabletop.game import TabletopGame
from sim.tabletop.placing_runner import with_compiled_deployment


class CustomTable(TabletopGame[Spec]):
    name = "custom-table"
    title = "A game written as data, on a table"
    rules_version = 2
    spec = Spec
    scenarios = Path(__file__).parent / "data" / "scenarios"
    default_scenario = "crossroads"
    _speed = 2
    counter_labels = summary.COUNTER_LABELS
    roster_paths = staticmethod(roster.roster_paths)
    stat_cards = staticmethod(stat_cards)
    muster = staticmethod(deployment.muster)
    placed_sides = staticmethod(deployment.placed_sides)
    training_scenario = staticmethod(training_scenarios.draw)

    def defaults(self) -> Data:
        return {"terrain": TERRAIN}

    def _prepare_many_pairings(self, spec: Spec) -> Any:
        return with_compiled_deployment(self._part("scenario.pairings").Pairings(spec))

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.conditions(spec)


GAME = CustomTable()
