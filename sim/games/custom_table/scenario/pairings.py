"""The matches of many pairs of armies from one roster, which share a shelf of tables."""

from sim.dice.tables import MAX_BYTES
from sim.engine.growing_shelf import GrowingShelf
from sim.engine.match import Match
from sim.games.custom_table.scenario.build_state import build_match
from sim.games.custom_table.scenario.forces import Forces
from sim.games.custom_table.scenario.schema import Spec
from sim.games.custom_table.scenario.validation import can_be_fielded
from sim.games.custom_table.state import Battle
from sim.tabletop.placing_runner import compiled_deployment


class Pairings:
    def __init__(self, _: Spec) -> None:
        self._shelf = GrowingShelf()

    @compiled_deployment()
    def __call__(self, spec: Spec) -> Match[Battle] | None:
        if self._shelf.words().nbytes > MAX_BYTES // 4:
            self._shelf = GrowingShelf()
        forces = Forces(spec)
        return build_match(forces, self._shelf) if can_be_fielded(forces) else None
