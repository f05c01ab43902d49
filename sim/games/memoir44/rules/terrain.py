"""The terrain on each hex, and the cover that its layers give together. The values are in `data/pieces.toml`."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Fielded
from sim.games.memoir44.enums import Level
from sim.games.memoir44.rules.hexes import DOWNWARDS, POSITIONS, UPWARDS, Position, connected_groups
from sim.games.memoir44.scenario.piece_schema import ArmName, Terrain
from sim.games.memoir44.scenario.schema import SIDES, Spec

ARMS: tuple[ArmName, ...] = get_args(ArmName)
SANDBAGS, WIRE = "sandbags", "wire"
MOVABLE = {SANDBAGS: ("cover", "ignore_flag"), WIRE: ("stop", "penalty")}
"""What comes and goes during a battle, and the values of each that the rules read."""

ALL_FLAGS = 99

_BEACH_FACE = ("open",) * 4 + ("beach",) * 3 + ("ocean",) * 2


@dataclass(frozen=True, eq=False)
class Site:
    """The terrain of one hex. `garrison` is the side whose unit starts there."""

    layers: tuple[Terrain, ...]
    garrison: str | None = None

    @functools.cached_property
    def hill(self) -> str | None:
        return next((layer.hill for layer in self.layers if layer.hill), None)

    @functools.cached_property
    def level(self) -> Level:
        if self.hill:
            return Level.MOUNTAIN if self.hill == "mountain" else Level.HILL
        return Level.SUNKEN if self.any("sunken") else Level.FLAT

    @functools.cached_property
    def closed_to(self) -> frozenset[str]:
        return frozenset(arm for layer in self.layers for arm in layer.closed_to)

    @functools.cached_property
    def is_bridge(self) -> bool:
        return any(layer.layer == "bridge" for layer in self.layers)

    def any(self, key: str) -> bool:
        return any(getattr(layer, key) for layer in self.layers)

    def all(self, key: str) -> bool:
        return all(getattr(layer, key) for layer in self.layers)

    def lists(self, key: str, arm: str) -> bool:
        return any(arm in getattr(layer, key) for layer in self.layers)

    def allows_battle(self, arm: str) -> bool:
        return self.all("battle") and not self.lists("no_battle", arm)

    def may_start(self, arm: str) -> bool:
        return all(arm not in layer.closed_to or (arm == "artillery" and layer.emplacement) for layer in self.layers)

    def _protecting(self, side: str) -> list[Terrain]:
        owners = ("both", side, "garrison") if self.garrison in (None, side) else ("both", side)
        return [layer for layer in self.layers if layer.protects in owners]

    def cover(self, side: str, attacker: str, level: Level = Level.FLAT) -> int:
        """The largest single reduction, never a sum. `level` is that of the attacker's hex."""
        layers = [layer for layer in self._protecting(side) if _covers_against(layer, level)]
        return max((getattr(layer.cover, attacker) for layer in layers), default=0)

    def flags_ignored(self, side: str, arm: str = "infantry") -> int:
        layers = [layer for layer in self._protecting(side) if arm not in layer.no_flag_for]
        return max((ALL_FLAGS if layer.ignore_all_flags else int(layer.ignore_flag) for layer in layers), default=0)

    def penalty(self, arm: str) -> int:
        return sum(getattr(layer.penalty, arm) for layer in self.layers)


def _covers_against(layer: Terrain, level: Level) -> bool:
    """High ground gives no cover against a unit that stands as high, nor sunken ground against one inside it."""
    if layer.hill:
        return level != Level.MOUNTAIN and (level != Level.HILL or layer.hill == "mountain")
    return not (layer.sunken and level == Level.SUNKEN)


Sites = dict[Position, Site]


def names_by_hex(spec: Spec) -> dict[Position, list[str]]:
    """Each hex's ground, which is the printed face's unless a tile covers it, and then what lies on that."""
    is_beach = spec.board.face == "beach"
    names = {position: [_BEACH_FACE[position[0]] if is_beach else "open"] for position in POSITIONS}
    for name, positions in spec.board.hexes.items():
        for position in positions:
            if spec.terrain[name].layer == "ground":
                names[position][0] = name
            else:
                names[position].append(name)
    return names


def lasting_names(spec: Spec, names: list[str]) -> tuple[str, ...]:
    """Of a hex's terrain, what counts for the whole battle."""
    is_bridged = any(spec.terrain[name].layer == "bridge" for name in names[1:])
    return tuple(name for name in names[is_bridged:] if name not in MOVABLE)


def sites_of(spec: Spec, deployed: Iterable[tuple[Fielded, Position | None]] = ()) -> Sites:
    """Without sandbags and wire, and with the deployed units as garrisons. Hexes that are alike share one site."""
    sites, garrisoned = _sites(spec)
    taken = {at: garrisoned[at][spec.side_names[unit.side]] for unit, at in deployed if at and at in garrisoned}
    return sites | taken


@by_tables("board", "terrain")
def _sites(spec: Spec) -> tuple[Sites, dict[Position, dict[str, Site]]]:
    """With no garrisons; and for each hex that can have one, by side."""

    @functools.cache
    def site(names: tuple[str, ...], garrison: str | None) -> Site:
        return Site(tuple(spec.terrain[name] for name in names), garrison)

    sites, garrisoned = {}, dict[Position, dict[str, Site]]()
    for position, names in names_by_hex(spec).items():
        sites[position] = site(lasting := lasting_names(spec, names), None)
        if any(spec.terrain[name].protects == "garrison" for name in names):
            garrisoned[position] = {side: site(lasting, side) for side in SIDES}
    return sites, garrisoned


def hill_groups(sites: Sites) -> dict[Position, int]:
    """The connected groups of hills, and of mountains, numbered from 1."""
    groups = connected_groups(lambda one, other: bool(sites[one].hill) and sites[one].level == sites[other].level)
    return {position: 1 + POSITIONS.index(min(group)) for position, group in groups.items() if sites[position].hill}


def retreat_direction(spec: Spec, side: str) -> int:
    """The first of the two directions in which a side retreats."""
    return UPWARDS if side == spec.board.top else DOWNWARDS


@by_tables("board", "terrain")
def board_key(spec: Spec) -> str:
    """The same for any two scenarios with the same board and terrain, so it is the key of cached results."""
    return spec.model_dump_json(include={"board", "terrain"})
