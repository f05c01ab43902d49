"""Which steps between neighbouring hexes the terrain allows, and their cost: rivers, bridges, hills and cliffs."""

import functools
import itertools
from typing import NamedTuple

from sim.games.memoir44.rules.hexes import Position
from sim.games.memoir44.rules.terrain import Site
from sim.games.memoir44.scenario.schema import Board


class Edge(NamedTuple):
    cost: int  # in hexes of movement, or 0 if it is barred
    retreat: bool
    advance: bool  # by taking ground


BARRED = Edge(0, False, False)


@functools.lru_cache(maxsize=4096)
def edge(here: Site, there: Site, arm: str) -> Edge:
    """A unit on terrain that is closed to it, as artillery in a bunker is, never leaves."""
    if arm in here.closed_to or arm in there.closed_to:
        return BARRED
    if "mountain" in (here.hill, there.hill) and not (here.hill and there.hill):
        return BARRED
    climbs = there.hill is not None and here.hill is None
    is_sheer = any(top.hill in ("bluff", "cliff") and foot.any("shore") for top, foot in ((here, there), (there, here)))
    cost = 2 if is_sheer or (climbs and there.hill == "steep") else 1
    if is_sheer and arm != "infantry":
        cost = 0
    return Edge(cost, there.all("retreat"), cost > 0 and not (is_sheer and there.hill == "cliff"))


def is_listed(pairs: list[list[Position]], one: Position, other: Position) -> bool:
    return [one, other] in pairs or [other, one] in pairs


def are_joined(sites: dict[Position, Site], board: Board, one: Position, other: Position) -> bool:
    """A long bridge is crossed only along its length, and other bridges that touch are not joined."""
    if is_listed(board.walls, one, other):
        return False
    spanning = [span for span in board.spans if one in span[1:-1] or other in span[1:-1]]
    if spanning:
        return any({one, other} == set(pair) for span in spanning for pair in itertools.pairwise(span))
    return not (sites[one].is_bridge and sites[other].is_bridge)
