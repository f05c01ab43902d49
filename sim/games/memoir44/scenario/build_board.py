"""The board as the kernels hold it. Making it is slow, so the variants of a study share it where they can."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, Literal, NamedTuple, TypeVar, cast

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
from sim.games.memoir44.enums import Arm, Level
from sim.games.memoir44.rules.adjacency import Edge, are_joined, edge, is_listed
from sim.games.memoir44.rules.hexes import CELLS, ON_BOARD, POSITIONS, cell, neighbours, sections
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
from sim.games.memoir44.scenario.piece_schema import MAX_MOVE, Unit
from sim.games.memoir44.scenario.schema import Spec
from sim.jit import as_numpy, new

T = TypeVar("T")
_MAX_TABLES = 192  # that a board remembers
_IN_TWO_SECTIONS = [sections(position).bit_count() == 2 for position in POSITIONS]


class UnitTables(NamedTuple):
    """The heuristic player's tables for one side's kind of unit."""

    dice: Words  # in bytes; see `ai.threat_tables`
    threat: Words  # likewise
    reach: Words  # its threat as its own side sees it, by the target's cell and then its own
    moves: Words | None  # see `ai.reachability`; None if the unit moves too far for such a table


def protection_of(site: Site, side: str) -> tuple[Any, ...]:
    """A `Protection` record."""
    cover = [site.cover(side, arm, level) for level in Level for arm in ARMS]
    return cover, [site.flags_ignored(side, arm) for arm in ARMS]


class BoardTables:
    """A board's `Hex` records, with no units, objectives, spotters or terrain values; and the player's tables for it.

    Each table is made once for whatever it depends on, so units and weights that agree on that share it.
    """

    def __init__(self, spec: Spec, sites: Sites) -> None:
        self._sites, self.hexes = sites, _hexes(spec, sites)
        self._made: cachetools.LRUCache[Hashable, Any] = cachetools.LRUCache(_MAX_TABLES)
        self._lock = threading.RLock()

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._made:
                self._made[key] = make()
            return cast(T, self._made[key])

    def routes(self, weights: Weights) -> Words:
        """In bytes, by arm, goal and cell."""
        key = "routes", int(weights.stop_hexes), int(weights.no_route_hexes)
        return self._once(key, lambda: _in_bytes(np.array([route_table(self.hexes, arm, weights) for arm in Arm])))

    def terrain_values(self, name: str, side: int, weights: Weights) -> list[int]:
        """To one side, for each hex of the board."""

        def make() -> list[int]:
            value = functools.cache(
                lambda site, is_cornered, in_two: terrain_value(site, name, is_cornered, in_two, weights)
            )
            cornered = self.hexes["is_cornered"][ON_BOARD, side].tolist()
            return list(map(value, self._sites.values(), cornered, _IN_TWO_SECTIONS))

        return self._once(("terrain", side, weights.packed), make)

    def unit_tables(self, unit: Unit, side: int, weights: Weights, enemy_weights: Weights) -> UnitTables:
        hexes, enemy = self.hexes, 1 - side
        fire = (
            unit.arm,
            tuple(unit.dice),
            unit.needs_sight,
            *unit.cover_limits,
            unit.full_strength_dice,
            unit.ranging_dice,
            side,
        )
        movement = unit.arm, unit.move, unit.move_and_battle, unit.attack_move, unit.battles_on_entry
        dice = self._once(("dice", fire), lambda: dice_table(hexes, unit, enemy))

        def threat(view: Weights, order: Literal["C", "F"]) -> Words:
            key = "threat", fire, movement, view.threat_move, view.threat_cornered
            table = self._once(key, lambda: threat_table(hexes, unit, enemy, dice, view))
            return self._once((key, order), lambda: _in_bytes(table.ravel(order)))

        return UnitTables(
            self._once(("dice in bytes", fire), lambda: _in_bytes(dice)),
            threat(enemy_weights, "C"),
            threat(weights, "F"),
            self._once(
                ("moves", movement), lambda: move_table(hexes, unit) if unit.move <= LONGEST_TABLED_MOVE else None
            ),
        )


def _board_identity(spec: Spec, sites: Sites) -> Any:
    return board_key(spec), spec.side_names, tuple(site.garrison for site in sites.values())


@cachetools.cached(cachetools.LRUCache(32), _board_identity, threading.Lock())
def build_board(spec: Spec, sites: Sites) -> BoardTables:
    return BoardTables(spec, sites)


def _in_bytes(table: NDArray[Any]) -> Words:
    return np.pad(table.astype(np.int8).ravel(), (0, -table.size % 8)).view(np.int64)


def _hexes(spec: Spec, sites: Sites) -> NDArray[Any]:
    hexes = as_numpy(new(state.Hex, CELLS))
    hexes["unit"], hexes["blocks_sight"], hexes["longest_move"] = NOBODY, True, MAX_MOVE  # the rim blocks sight
    hexes["battle_after"], hexes["headquarters"], hexes["mines"] = -1, NOBODY, state.HIDDEN
    for site in set(sites.values()):
        alike = [cell(position) for position in sites if sites[position] is site]
        _describe(hexes[alike[0]], site, spec.side_names)
        hexes[alike] = hexes[alike[0]]
    for position, number in hill_groups(sites).items():
        hexes["hill_group"][cell(position)] = number
    for name in (SANDBAGS, WIRE):
        hexes[name][[cell(position) for position in spec.board.hexes.get(name, [])]] = True
    _connect(hexes["edges"], spec, sites)
    _add_roads_and_mines(hexes, spec, sites)
    for index, side in enumerate(spec.side_names):
        back = retreat_direction(spec, side)
        hexes["is_cornered"][:, index] = ~hexes["edges"]["retreat"][:, Arm.INFANTRY, back : back + 2].any(axis=1)
    return hexes


def _describe(record: Any, site: Site, sides: tuple[str, str]) -> None:
    for key in ("first_step_only", "slow_exit", "stops_climbers", "half_blocks_sight"):
        record[key] = site.any(key)
    record["stop"] = [site.any("stop") or site.lists("stops", arm) for arm in ARMS]
    record["advance_after_stop"] = all(layer.advance_after_stop for layer in site.layers if layer.stop or layer.stops)
    record["battle_after"] = [_battle_after(site, arm) for arm in ARMS]
    record["bogs"] = [site.lists("bogs", arm) for arm in ARMS]
    record["may_dig_in"] = site.all("battle") and site.all("dig_in")  # where no unit can fight, as at sea, none can dig
    record["level"], record["hazard_dice"] = site.level, max(layer.hazard_dice for layer in site.layers)
    record["headquarters"] = next((sides.index(x.headquarters) for x in site.layers if x.headquarters), NOBODY)
    record["closed"] = [arm in site.closed_to for arm in ARMS]
    record["longest_move"] = min(layer.longest_move or MAX_MOVE for layer in site.layers)
    record["blocks_sight"] = any(layer.blocks_sight and not layer.hill for layer in site.layers)
    record["hill_blocks_sight"] = any(layer.blocks_sight and layer.hill for layer in site.layers)
    record["blocks_fire"] = [site.lists("blocks_fire", arm) for arm in ARMS]
    record["penalty"] = [min(site.penalty(arm), 99) for arm in ARMS]
    record["protection"] = [protection_of(site, side) for side in sides]


def _battle_after(site: Site, arm: str) -> int:
    if not site.allows_battle(arm):
        return -1
    limits = (int(layer.battle_after_step) for layer in site.layers if not layer.battle_on_entry)
    return 0 if site.lists("bogs", arm) else min(limits, default=state.ANY_NUMBER)


def _add_roads_and_mines(hexes: NDArray[Any], spec: Spec, sites: Sites) -> None:
    roads = {position for position, site in sites.items() if site.any("road")}
    for position in roads:
        onward = ((direction, beside) for direction, beside in neighbours(position) if beside in roads)
        joined = (direction for direction, beside in onward if not is_listed(spec.board.road_gaps, position, beside))
        hexes["roads"][cell(position)] = sum(1 << direction for direction in joined)
    for side, positions in spec.board.minefields.items():
        cells = [cell(position) for position in positions]
        hexes["has_mines"][cells] = True
        hexes["mined_by"][cells] = NOBODY if side == "neutral" else spec.side_names.index(side)


def _connect(edges: NDArray[Any], spec: Spec, sites: Sites) -> None:
    steps = [
        (cell(position), direction, [edge(site, sites[beside], arm) for arm in ARMS])
        for position, site in sites.items()
        for direction, beside in neighbours(position)
        if are_joined(sites, spec.board, position, beside)
    ]
    cells, directions, by_arm = zip(*steps, strict=True)
    for name in Edge._fields:
        edges[name][cells, :, directions] = [[getattr(each, name) for each in arms] for arms in by_arm]
