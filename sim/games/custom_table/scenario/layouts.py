"""The table's layouts: what the file places by hand, and what `table.random` adds to it.

What is added is fair in every layout: each piece has a twin that a half turn of the table puts in its place. An odd
piece lies in the centre. If several kinds of terrain have one, they lie along the centre line, and twins are mirror
images in it.
"""

import functools
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.dice.tables import Words
from sim.engine.identity_cache import by_identity
from sim.games.custom_table.profile_layout import POSITION_SCALE
from sim.games.custom_table.scenario.schema import OBJECTIVES, Objective, Spec, Table, Terrain
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON
from sim.tabletop.scenario import MIN_LENGTH, Area

_EFFECTS = "cover", "blocks_sight", "impassable", "difficult", "dangerous"
_SIZES = 0.85, 1.15  # of an area, as a share of its kind's `across`
_TRIES = 12  # for each piece, at each gap
_GAPS = 1.0, 0.6, 0.3, 0.0  # the shares of the gap wanted between pieces that are tried in turn
_AREA_GAP, _OBJECTIVE_GAP = 1 / 16, 1 / 4  # as shares of the table's shorter side
_OBJECTIVE_MARGIN = 1 / 8  # from the table's ends, as a share of its width


class NoRoomError(Exception):
    """A layout has no place for a piece. It holds the key of `table.random`."""


class _Piece(NamedTuple):
    x: float
    y: float
    radius: float
    is_impassable: bool = False


class _Kind(NamedTuple):
    name: str
    number: int
    terrain: Terrain


def layouts_of(spec: Spec) -> tuple[Table, ...]:
    """Each is the table with all its areas and objectives written out. Battle number n plays on layout n modulo all."""
    return _layouts(*_key(spec.table, spec.terrain))


def layout_words(spec: Spec) -> Words:
    """A row for each layout, as `rules.terrain.lay_out_table` reads it."""
    return _words(*_key(spec.table, spec.terrain))


@by_identity
def _key(table: Table, terrain: dict[str, Terrain]) -> tuple[str, tuple[_Kind, ...]]:
    kinds = (_Kind(name, table.random.get(name, 0), kind) for name, kind in terrain.items())
    return table.model_dump_json(), tuple(sorted(kinds, key=lambda kind: (-kind.terrain.across, kind.name)))


@functools.lru_cache(maxsize=128)
def _words(written: str, kinds: tuple[_Kind, ...]) -> Words:
    terrain, rows = {kind.name: kind.terrain for kind in kinds}, []
    for table in _layouts(written, kinds):
        areas = table.areas.values()
        sets = [sum(getattr(terrain[area.type], key) << n for n, area in enumerate(areas)) for key in _EFFECTS]
        markers = [length for each in table.objectives.values() for length in table.centred(each.position)]
        shapes = [length for area in areas for length in (area.radius or 0.0, *table.footprint(area))]
        rows.append([*sets, *map(_fixed, markers), len(areas), *map(_fixed, shapes)])
    return np.array(rows, np.int64)


def _fixed(length: float) -> int:
    return round(length * POSITION_SCALE)


@functools.lru_cache(maxsize=128)
def _layouts(written: str, kinds: tuple[_Kind, ...]) -> tuple[Table, ...]:
    table = Table.model_validate_json(written)
    if not any(table.random.values()):
        return (table,)
    return tuple(_layout(table, kinds, random.Random(f"{table.seed} {number}")) for number in range(table.layouts))


def _layout(table: Table, kinds: tuple[_Kind, ...], rng: random.Random) -> Table:
    impassable = {kind.name for kind in kinds if kind.terrain.impassable}
    pieces = [_bounding_circle(table, area, area.type in impassable) for area in table.areas.values()]
    markers = [_Piece(*table.centred(each.position), 0.0) for each in table.objectives.values()]
    areas, objectives = dict(table.areas), dict(table.objectives)
    odd = [kind for kind in kinds if kind.number % 2]
    mirrors = len(odd) > 1 or bool(odd and odd[0].terrain.impassable)  # the centre may be wanted for an objective
    shorter, no_mans_land = min(table.width, table.depth), table.depth / 2 - table.deployment_depth

    def add_areas(kind: _Kind, count: int) -> None:
        radius = max(kind.terrain.across / 2 * rng.uniform(*_SIZES), MIN_LENGTH)
        limits = table.width / 2 - radius, (no_mans_land if kind.terrain.impassable else table.depth / 2) - radius
        avoided = pieces + markers * kind.terrain.impassable
        places = _places(rng, count, mirrors, radius, limits, avoided, _AREA_GAP * shorter)
        if places is None and kind.terrain.impassable:
            raise NoRoomError(kind.name)
        for x, y in places or _places(rng, count, mirrors, 0.0, (table.width / 2, table.depth / 2), [], 0.0) or ():
            pieces.append(_Piece(x, y, radius, kind.terrain.impassable))
            areas[next(_free_names(kind.name, areas))] = Area.model_construct(
                type=kind.name, position=table.position(x, y), radius=radius
            )

    for kind in odd:
        add_areas(kind, 1)
    for kind in kinds:
        for _ in range(kind.number // 2):
            add_areas(kind, 2)

    wanted = table.random.get(OBJECTIVES, 0)
    for count in [1] * (wanted % 2) + [2] * (wanted // 2):
        limits = table.width * (0.5 - _OBJECTIVE_MARGIN), 0.75 * no_mans_land
        avoided = markers + [piece for piece in pieces if piece.is_impassable]
        if (places := _places(rng, count, mirrors, EPSILON, limits, avoided, _OBJECTIVE_GAP * shorter)) is None:
            raise NoRoomError(OBJECTIVES)
        for x, y in places:
            markers.append(_Piece(x, y, 0.0))
            name = next(_free_names("objective", objectives))
            objectives[name] = Objective.model_construct(position=table.position(x, y))
    return table.model_copy(update={"areas": areas, "objectives": objectives, "random": {}})


def _places(
    rng: random.Random, count: int, mirrors: bool, radius: float, limits: Point, others: list[_Piece], gap: float
) -> list[Point] | None:
    """For an odd piece or for twins, within `limits` of the centre and clear of the others."""
    for share in _GAPS if min(limits) >= 0 else ():
        for _ in range(_TRIES):
            x, y = (round(rng.uniform(-limit, limit), 2) for limit in limits)
            places = [(x if mirrors else 0.0, 0.0)] if count == 1 else [(x, y), (x if mirrors else -x, -y)]
            near = [*others, *(_Piece(*twin, radius) for twin in places[1:])]
            clearances = (math.dist(places[0], other[:2]) - other.radius for other in near)
            of_twin = (math.dist(places[-1], other[:2]) - other.radius for other in others)
            if min([*clearances, *of_twin], default=math.inf) >= radius + share * gap:
                return places
    return None


def _bounding_circle(table: Table, area: Area, is_impassable: bool) -> _Piece:
    at = table.footprint(area)
    return _Piece(at.x, at.y, area.radius or math.hypot(at.half_width, at.half_depth), is_impassable)


def _free_names(stem: str, taken: dict[str, Area] | dict[str, Objective]) -> Iterator[str]:
    return (name for number in range(1, len(taken) + 2) if (name := f"{stem}_{number}") not in taken)
