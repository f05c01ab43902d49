"""The matches of many pairs of armies from one roster, which share their troops and unit records."""

from collections.abc import Sequence

from sim.engine.fielding import Pairing, Troops
from sim.engine.match import Match
from sim.games.fire_and_sword.ai.set_ups import set_ups_from
from sim.games.fire_and_sword.scenario.build_state import Builder
from sim.games.fire_and_sword.scenario.deployment import packed_armies
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.games.fire_and_sword.scenario.troops import Troop, fielded_armies
from sim.games.fire_and_sword.scenario.validation import can_be_fielded
from sim.games.fire_and_sword.state import Battle


class Pairings:
    def __init__(self, spec: Spec) -> None:
        self._troops, self._builder = Troops[Troop](), Builder(spec)

    def __call__(self, pairings: Sequence[Pairing[Spec]]) -> list[Match[Battle] | None]:
        """Each step is taken for all that have passed the last, so that its code stays in the processor's caches."""
        specs = dict(enumerate(map(Pairing.spec, pairings)))
        armies = {at: fielded_armies(specs[at], self._troops) for at in specs}
        packed = {at: packed_armies(specs[at], armies[at]) for at in specs}
        legal = [at for at in specs if can_be_fielded(specs[at], armies[at], packed[at])]
        set_ups = {at: set_ups_from(specs[at], armies[at], packed[at]) for at in legal}
        matches = {at: self._builder.match(specs[at], armies[at], set_ups[at]) for at in legal}
        return list(map(matches.get, specs))
