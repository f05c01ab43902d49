"""`napoleon`: a musket-era miniatures game, with its published rules for command."""

from typing import Any

from sim.engine.game import Data
from sim.games.napoleon.ai import training_scenarios
from sim.games.napoleon.rules import army_requirements
from sim.games.napoleon.scenario import deployment
from sim.games.napoleon.scenario.schema import BASE, DATA, Spec
from sim.games.napoleon.view import summary
from sim.tabletop.game import TabletopGame
from sim.tabletop.placing_runner import with_compiled_deployment


class Napoleon(TabletopGame[Spec]):
    name = "napoleon"
    title = "Napoleon"
    rules_version = 3
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "meeting"
    lengths = "cm"
    _speed = 4
    counter_labels = summary.COUNTER_LABELS
    muster = staticmethod(army_requirements.muster)
    placed_sides = staticmethod(deployment.placed_sides)
    training_scenario = staticmethod(training_scenarios.draw)

    def _prepare_many_pairings(self, spec: Spec) -> Any:
        return with_compiled_deployment(self._part("scenario.pairings").Pairings(spec))

    def defaults(self) -> Data:
        return {key: BASE[key] for key in ("terrain", "units")}


GAME = Napoleon()
