"""The matches of many pairs of armies from one roster, which share their unit records and tables."""

import functools
from collections.abc import Sequence

from sim.engine.fielding import Pairing
from sim.engine.match import Match
from sim.games.memoir44.rules.terrain import sites_of
from sim.games.memoir44.scenario.build_state import Builder, board_of
from sim.games.memoir44.scenario.schema import Spec
from sim.games.memoir44.scenario.validation import legal_deployment
from sim.games.memoir44.state import Battle

_MAX_BOARDS = 16


class Pairings:
    def __init__(self, spec: Spec) -> None:
        self._sites, self._builder = sites_of(spec), functools.lru_cache(_MAX_BOARDS)(functools.partial(Builder, spec))

    def __call__(self, pairings: Sequence[Pairing[Spec]]) -> list[Match[Battle] | None]:
        return [self._match(each.spec()) for each in pairings]

    def _match(self, spec: Spec) -> Match[Battle] | None:
        units = legal_deployment(spec, self._sites)
        return None if units is None else self._builder(board_of(spec, units)).match(spec, self._sites, units)
