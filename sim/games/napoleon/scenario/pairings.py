"""The matches of many pairs of armies from one roster, which share their unit records and their tables."""

from sim.engine.growing_shelf import GrowingShelf
from sim.engine.match import Match
from sim.games.napoleon.scenario.build_state import Builder
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.scenario.validation import deployed_armies
from sim.games.napoleon.state import Battle
from sim.tabletop.placing_runner import compiled_deployment

_MAX_BYTES = 16 << 20  # each pairing adds its set-ups
_MAX_DEPLOYMENTS = 4096


class Pairings:
    def __init__(self, _: Spec) -> None:
        self._builder = Builder(GrowingShelf())

    @compiled_deployment()
    def __call__(self, spec: Spec) -> Match[Battle] | None:
        if self._builder.shelf.words().nbytes > _MAX_BYTES or len(self._builder.deployer) > _MAX_DEPLOYMENTS:
            self._builder = Builder(GrowingShelf())
        found = deployed_armies(spec, self._builder.deployer)
        return self._builder.match(spec, *found) if found else None
