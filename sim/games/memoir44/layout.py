"""The board as the kernels hold it. Making it is slow, so the variants of a study share it where they can."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import cachetools
import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.engine.state import NOBODY
from sim.games.memoir44 import lore, state, threats, walks
from sim.games.memoir44.hexes import CELLS, STEPS, cell, neighbours
from sim.games.memoir44.scenario import MOST_MOVE, Spec, Unit
from sim.games.memoir44.terrain import ARMS, SANDBAGS, WIRE, Site, Sites, board_key, homeward, plateaus
from sim.games.memoir44.ways import are_joined, way
from sim.jit import as_numpy, new


class Charts(NamedTuple):
    """The heuristic player's tables for one side's kind of unit."""

    shots: Words  # in bytes; see `threats`
    menace: Words  # likewise
    moves: Words | None  # or None if it moves too far for such a chart


class Layout(NamedTuple):
    hexes: NDArray[Any]  # with no units, objectives or spotters
    routes: Words  # in bytes, by arm, goal and cell
    charts: Callable[[Unit, int], Charts]


def shelter(site: Site, side: str) -> tuple[Any, ...]:
    from_below, from_hill = ([site.cover(side, arm, from_hill) for arm in ARMS] for from_hill in (False, True))
    return from_below, from_hill, site.ignores_flag(side)


def _identity(spec: Spec, sites: Sites) -> Any:
    garrisons = tuple(site.garrison for site in sites.values())
    return board_key(spec), spec.side_names, garrisons


def _abilities(unit: Unit, side: int) -> Any:
    return unit.arm, tuple(unit.dice), unit.move, unit.move_and_battle, unit.needs_sight, unit.battles_on_entry, side


def _in_bytes(table: NDArray[Any]) -> Words:
    return np.pad(table.astype(np.int8).ravel(), (0, -table.size % 8)).view(np.int64)


def _charts(hexes: NDArray[Any], unit: Unit, side: int) -> Charts:
    shots = threats.shot_table(hexes, unit, 1 - side)
    moves = walks.walk_table(hexes, unit) if unit.move <= walks.LONGEST_WALK else None
    return Charts(_in_bytes(shots), _in_bytes(threats.menace_table(hexes, unit, 1 - side, shots)), moves)


@cachetools.cached(cachetools.LRUCache(32), _identity, threading.Lock())
def lay_out(spec: Spec, sites: Sites) -> Layout:
    hexes = as_numpy(new(state.Hex, CELLS))
    hexes["unit"], hexes["blocks_sight"], hexes["longest_move"] = NOBODY, True, MOST_MOVE  # the rim blocks sight
    for position, site in sites.items():
        _describe(hexes[cell(position)], site, spec.side_names)
    for position, number in plateaus(sites).items():
        hexes["plateau"][cell(position)] = number
    for name in (SANDBAGS, WIRE):
        hexes[name][[cell(position) for position in spec.board.hexes.get(name, [])]] = True
    _connect(hexes["ways"], spec, sites)
    for index, side in enumerate(spec.side_names):
        back = homeward(spec, side)
        can_retreat = hexes["ways"]["retreat"][:, 0, back] | hexes["ways"]["retreat"][:, 0, back + 1]
        hexes["is_cornered"][:, index] = can_retreat == 0
        for position, site in sites.items():
            hexes["footing"][cell(position), index] = lore.footing(site, side, not can_retreat[cell(position)])
    remembered = cachetools.cached(cachetools.LRUCache(32), _abilities, threading.Lock())
    routes = np.concatenate([_routes(hexes, arm) for arm in range(len(ARMS))])
    return Layout(hexes, _in_bytes(routes), remembered(lambda unit, side: _charts(hexes, unit, side)))


def _describe(record: Any, site: Site, sides: tuple[str, str]) -> None:
    for quality in ("stop", "first_step_only", "slow_exit"):
        record[quality] = site.any(quality)
    for quality in ("battle", "battle_on_entry"):
        record[quality] = site.all(quality)
    record["closed"] = [arm in site.closed_to for arm in ARMS]
    record["longest_move"] = min(layer.longest_move or MOST_MOVE for layer in site.layers)
    record["blocks_sight"] = any(layer.blocks_sight and not layer.hill for layer in site.layers)
    record["hill_blocks_sight"] = any(layer.blocks_sight and layer.hill for layer in site.layers)
    record["blocks_fire"] = [any(arm in layer.blocks_fire for layer in site.layers) for arm in ARMS]
    record["penalty"] = [min(site.penalty(arm), 99) for arm in ARMS]
    record["shelter"] = [shelter(site, side) for side in sides]


def _connect(ways: NDArray[Any], spec: Spec, sites: Sites) -> None:
    for position, site in sites.items():
        for direction, beside in neighbours(position):
            if are_joined(sites, spec.board.spans, position, beside):
                for index, arm in enumerate(ARMS):
                    at = cell(position), index, direction
                    ways["cost"][at], ways["retreat"][at], ways["advance"][at] = way(site, sites[beside], arm)


def _routes(hexes: NDArray[Any], arm: int) -> Words:
    """Having to stop counts as one hex more."""
    costs = hexes["ways"]["cost"][:, arm].astype(np.int64)
    stops = (hexes["stop"] | hexes["wire"])[(np.arange(CELLS)[:, np.newaxis] + STEPS) % CELLS]
    return lore.routes(np.where(costs > 0, costs + stops, 0), STEPS)
