"""The matches of many pairs of armies from one roster, which share their troops, unit records and tables."""

from collections.abc import Sequence

from sim.engine.fielding import Pairing, Troops
from sim.engine.match import Match
from sim.games.napoleon.scenario.build_state import Builder
from sim.games.napoleon.scenario.deployment import Deployer, deployed_armies
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.scenario.troops import Troop
from sim.games.napoleon.scenario.validation import legal_armies
from sim.games.napoleon.state import Battle


class Pairings:
    def __init__(self, spec: Spec) -> None:
        self._troops, self._deployer, self._builder = Troops[Troop](), Deployer(), Builder(spec)

    def __call__(self, pairings: Sequence[Pairing[Spec]]) -> list[Match[Battle] | None]:
        """Each step is taken for all that have passed the last, so that its code stays in the processor's caches."""
        specs = [each.spec() for each in pairings]
        legal = {at: armies for at, spec in enumerate(specs) if (armies := legal_armies(spec, self._troops))}
        packed = {at: both for at in legal if (both := self._deployer.packed(specs[at], legal[at]))}
        deployed = {at: deployed_armies(specs[at], legal[at], packed[at]) for at in packed}
        matches = {at: self._builder.match(pairings[at].template, deployed[at]) for at in deployed}
        return list(map(matches.get, range(len(pairings))))
