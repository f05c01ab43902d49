"""Where units stand before any player has chosen: packed into their zone, or where the file places them.

`listed` leaves them so. With `best`, `ai/deployment_choice.py` then moves each to a place that suits its role.
"""

import functools
import importlib
from collections.abc import Mapping
from typing import cast

from sim.engine.game import Data
from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Army
from sim.games.custom_table.enums import MAX_AURAS, MAX_UNITS
from sim.games.custom_table.scenario.forces import Forces
from sim.games.custom_table.scenario.profiles import profile_of, rulebook_of
from sim.games.custom_table.scenario.schema import Spec
from sim.shapes import Point
from sim.tabletop.blocks import Block
from sim.tabletop.deployment import deploy


def square(position: Point, radius: float) -> Block:
    return Block(*position, 0.0, 1.0, radius, radius)


def deployment_zone(spec: Spec, side: int) -> Block:
    """It stops short of the centre line by enough for enemies to keep their distance."""
    table = spec.table
    return table.zone(side, max(min(table.deployment_depth, (table.depth - spec.rules.spacing) / 2), 0.0))


def starting_places(forces: Forces, side: int) -> list[Point] | None:
    """For each unit of a side, from the table's centre. Reserves have (0, 0). None if they do not fit."""
    spec, army = forces.spec, forces.armies[side]
    zone, taken = _zone_and_obstacles(spec, side)
    for troop in forces.troops:
        if troop.position:
            taken += (square(troop.position, troop.profile.radius + spec.rules.spacing * (troop.side != side)),)
    radii = tuple([troop.profile.radius for troop in army if not (troop.position or troop.is_reserve)])
    if (packed := _packed(zone, radii, taken)) is None:
        return None
    places = iter(packed)
    return [troop.position or ((0.0, 0.0) if troop.is_reserve else next(places)) for troop in army]


@by_tables("rules", "table", "terrain")
def _zone_and_obstacles(spec: Spec, side: int) -> tuple[Block, tuple[Block, ...]]:
    return deployment_zone(spec, side), tuple(spec.table.impassable_areas(spec.terrain).values())


@functools.lru_cache(maxsize=4096)
def _packed(zone: Block, radii: tuple[float, ...], taken: tuple[Block, ...]) -> list[Point] | None:
    """In the order given, or failing that the largest first."""
    given = list(range(len(radii)))
    for order in given, sorted(given, key=radii.__getitem__, reverse=True):
        if (blocks := deploy(zone, [(2 * radii[index],) * 2 for index in order], taken)) is not None:
            return [block[:2] for _, block in sorted(zip(order, blocks, strict=True))]
    return None


def muster(spec: Spec, side: int, army: Army) -> Data | None:
    if sum(army.values()) > MAX_UNITS:
        return None
    if sum("aura" in spec.units[name].__pydantic_extra__ for name in army) > 1:
        rulebook = rulebook_of(spec)
        profiles = (profile_of(rulebook, name, spec.units[name], frozenset()) for name in army)
        if len({keyword for profile in profiles for keyword in profile.auras}) > MAX_AURAS:
            return None
    return {"army": army, "units": {}}


def placed_sides(spec: Spec) -> Mapping[str, Data]:
    """The players deploy in kernels, so this imports Numba."""
    return cast(Mapping[str, Data], importlib.import_module("sim.games.custom_table.placed_odds").placed_sides(spec))
