"""The matches of many pairs of armies from one roster, which share their groups, records and places."""

from collections.abc import Sequence

from sim.engine.fielding import Pairing, Troops
from sim.engine.identity_cache import by_identity
from sim.engine.match import Match
from sim.games.flames_of_war.scenario.build_state import Builder
from sim.games.flames_of_war.scenario.deployment import fielded_armies
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import Spec
from sim.games.flames_of_war.scenario.validation import can_be_fielded
from sim.games.flames_of_war.state import Battle


def _no_troops(template: Spec) -> Troops[list[Group]]:
    return Troops()


class Pairings:
    """A group's value and its place depend on the sides' weights and tactics, so each template has its own."""

    def __init__(self) -> None:
        self._troops, self._builder = by_identity(_no_troops), by_identity(Builder)

    def __call__(self, pairings: Sequence[Pairing[Spec]]) -> list[Match[Battle] | None]:
        return list(map(self._match, pairings))

    def _match(self, pairing: Pairing[Spec]) -> Match[Battle] | None:
        armies = fielded_armies(spec := pairing.spec(), self._troops(pairing.template))
        return self._builder(pairing.template).match(armies) if can_be_fielded(spec, armies) else None
