"""The parts of a board between which an arm cannot move."""

import functools
import threading

import cachetools

from sim.games.memoir44.rules.adjacency import are_joined, edge
from sim.games.memoir44.rules.hexes import Position, connected_groups
from sim.games.memoir44.rules.terrain import ARMS, Sites, board_key
from sim.games.memoir44.scenario.schema import Spec

Area = frozenset[Position]
Areas = dict[str, dict[Position, Area]]


@cachetools.cached(cachetools.LRUCache(32), lambda spec, _: board_key(spec), threading.Lock())
def areas_of(spec: Spec, sites: Sites) -> Areas:
    """By arm and hex: everywhere that a unit could get to from there."""

    def can_step(arm: str, one: Position, other: Position) -> bool:
        return edge(sites[one], sites[other], arm).cost > 0 and are_joined(sites, spec.board, one, other)

    return {arm: connected_groups(functools.partial(can_step, arm)) for arm in ARMS}
