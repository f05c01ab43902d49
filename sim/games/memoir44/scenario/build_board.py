"""The board as the kernels hold it. Making it is slow, so the variants of a study share it where they can."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import cachetools
import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.engine.state import NOBODY
from sim.games.memoir44 import state
from sim.games.memoir44.ai.precomputed import route_table, terrain_value
from sim.games.memoir44.ai.reachability import LONGEST_TABLED_MOVE, move_table
from sim.games.memoir44.ai.threat_tables import dice_table, threat_table
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import Arm
from sim.games.memoir44.rules.adjacency import are_joined, edge
from sim.games.memoir44.rules.hexes import CELLS, ON_BOARD, cell, neighbours
from sim.games.memoir44.rules.terrain import (
    ARMS,
    SANDBAGS,
    WIRE,
    Site,
    Sites,
    board_key,
    hill_groups,
    retreat_direction,
)
from sim.games.memoir44.scenario.schema import MAX_MOVE, Spec, Unit
from sim.jit import as_numpy, new


class UnitTables(NamedTuple):
    """The heuristic player's tables for one side's kind of unit."""

    dice: Words  # in bytes; see `ai.threat_tables`
    threat: Words  # likewise
    moves: Words | None  # see `ai.reachability`; None if the unit moves too far for such a table


class BoardTables(NamedTuple):
    hexes: NDArray[Any]  # with no units, objectives or spotters
    routes: dict[Weights, Words]  # in bytes, by arm, goal and cell
    unit_tables: Callable[[Unit, int], UnitTables]


def protection_of(site: Site, side: str) -> tuple[Any, ...]:
    """A `Protection` record."""
    from_below, from_hill = ([site.cover(side, arm, from_hill) for arm in ARMS] for from_hill in (False, True))
    return from_below, from_hill, site.ignores_flag(side)


def _board_identity(spec: Spec, sites: Sites) -> Any:
    garrisons = tuple(site.garrison for site in sites.values())
    return board_key(spec), spec.side_names, garrisons, *(side.weights.packed for side in spec.sides.values())


def _unit_identity(unit: Unit, side: int) -> Any:
    return unit.arm, tuple(unit.dice), unit.move, unit.move_and_battle, unit.needs_sight, unit.battles_on_entry, side


def _in_bytes(table: NDArray[Any]) -> Words:
    return np.pad(table.astype(np.int8).ravel(), (0, -table.size % 8)).view(np.int64)


def _unit_tables(hexes: NDArray[Any], weights: list[Weights], unit: Unit, side: int) -> UnitTables:
    dice = dice_table(hexes, unit, 1 - side)
    threat = threat_table(hexes, unit, 1 - side, dice, weights[1 - side])
    moves = move_table(hexes, unit) if unit.move <= LONGEST_TABLED_MOVE else None
    return UnitTables(_in_bytes(dice), _in_bytes(threat), moves)


@cachetools.cached(cachetools.LRUCache(32), _board_identity, threading.Lock())
def build_board(spec: Spec, sites: Sites) -> BoardTables:
    hexes = as_numpy(new(state.Hex, CELLS))
    hexes["unit"], hexes["blocks_sight"], hexes["longest_move"] = NOBODY, True, MAX_MOVE  # the rim blocks sight
    for position, site in sites.items():
        _describe(hexes[cell(position)], site, spec.side_names)
    for position, number in hill_groups(sites).items():
        hexes["hill_group"][cell(position)] = number
    for name in (SANDBAGS, WIRE):
        hexes[name][[cell(position) for position in spec.board.hexes.get(name, [])]] = True
    _connect(hexes["edges"], spec, sites)
    weights = [side.weights for side in spec.sides.values()]
    for index, side in enumerate(spec.side_names):
        back = retreat_direction(spec, side)
        is_cornered = hexes["is_cornered"][:, index]
        is_cornered[:] = ~hexes["edges"]["retreat"][:, Arm.INFANTRY, back : back + 2].any(axis=1)
        values = [terrain_value(site, side, is_cornered[cell(at)], weights[index]) for at, site in sites.items()]
        hexes["terrain_value"][ON_BOARD, index] = values
    remembered = cachetools.cached(cachetools.LRUCache(32), _unit_identity, threading.Lock())
    routes = {each: _in_bytes(np.array([route_table(hexes, arm, each) for arm in Arm])) for each in set(weights)}
    return BoardTables(hexes, routes, remembered(lambda unit, side: _unit_tables(hexes, weights, unit, side)))


def _describe(record: Any, site: Site, sides: tuple[str, str]) -> None:
    for key in ("stop", "first_step_only", "slow_exit"):
        record[key] = site.any(key)
    for key in ("battle", "battle_on_entry"):
        record[key] = site.all(key)
    record["closed"] = [arm in site.closed_to for arm in ARMS]
    record["longest_move"] = min(layer.longest_move or MAX_MOVE for layer in site.layers)
    record["blocks_sight"] = any(layer.blocks_sight and not layer.hill for layer in site.layers)
    record["hill_blocks_sight"] = any(layer.blocks_sight and layer.hill for layer in site.layers)
    record["blocks_fire"] = [any(arm in layer.blocks_fire for layer in site.layers) for arm in ARMS]
    record["penalty"] = [min(site.penalty(arm), 99) for arm in ARMS]
    record["protection"] = [protection_of(site, side) for side in sides]


def _connect(edges: NDArray[Any], spec: Spec, sites: Sites) -> None:
    for position, site in sites.items():
        for direction, beside in neighbours(position):
            if are_joined(sites, spec.board.spans, position, beside):
                for index, arm in enumerate(ARMS):
                    at = cell(position), index, direction
                    edges["cost"][at], edges["retreat"][at], edges["advance"][at] = edge(site, sites[beside], arm)
