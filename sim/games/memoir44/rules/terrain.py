"""The terrain on each hex, and the cover that its layers give together. The values are in `data/pieces.toml`."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Fielded
from sim.games.memoir44.rules.hexes import DOWNWARDS, POSITIONS, UPWARDS, Position, connected_groups
from sim.games.memoir44.scenario.schema import SIDES, ArmName, Spec, Terrain

ARMS: tuple[ArmName, ...] = get_args(ArmName)
SANDBAGS, WIRE = "sandbags", "wire"
MOVABLE = {SANDBAGS: ("cover", "ignore_flag"), WIRE: ("stop", "penalty")}
"""What comes and goes during a battle, and the values of each that the rules read."""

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
    def closed_to(self) -> frozenset[str]:
        return frozenset(arm for layer in self.layers for arm in layer.closed_to)

    @functools.cached_property
    def is_bridge(self) -> bool:
        return any(layer.layer == "bridge" for layer in self.layers)

    def any(self, key: str) -> bool:
        return any(getattr(layer, key) for layer in self.layers)

    def all(self, key: str) -> bool:
        return all(getattr(layer, key) for layer in self.layers)

    def may_start(self, arm: str) -> bool:
        return all(arm not in layer.closed_to or (arm == "artillery" and layer.emplacement) for layer in self.layers)

    def _protecting(self, side: str) -> list[Terrain]:
        owners = ("both", side, "garrison") if self.garrison in (None, side) else ("both", side)
        return [layer for layer in self.layers if layer.protects in owners]

    def cover(self, side: str, attacker: str, from_hill: bool) -> int:
        """The largest single reduction, never a sum. A hill gives none against another hill."""
        layers = [layer for layer in self._protecting(side) if not (layer.hill and from_hill)]
        return max((getattr(layer.cover, attacker) for layer in layers), default=0)

    def ignores_flag(self, side: str) -> bool:
        return any(layer.ignore_flag for layer in self._protecting(side))

    def penalty(self, arm: str) -> int:
        return sum(getattr(layer.penalty, arm) for layer in self.layers)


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
    """The connected groups of hills, numbered from 1."""
    groups = connected_groups(lambda one, other: bool(sites[one].hill and sites[other].hill))
    return {position: 1 + POSITIONS.index(min(group)) for position, group in groups.items() if sites[position].hill}


def retreat_direction(spec: Spec, side: str) -> int:
    """The first of the two directions in which a side retreats."""
    return UPWARDS if side == spec.board.top else DOWNWARDS


@by_tables("board", "terrain")
def board_key(spec: Spec) -> str:
    """The same for any two scenarios with the same board and terrain, so it is the key of cached results."""
    return spec.model_dump_json(include={"board", "terrain"})
