"""The deployment zones, the `listed` set-up, which also shows that an army fits, and who commands each unit."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.engine.identity_cache import by_identity
from sim.engine.scenario import Fielded
from sim.games.fire_and_sword.enums import Rank
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.shapes import Point
from sim.tabletop.blocks import Block
from sim.tabletop.deployment import deploy, packing_orders, zone_depths

GAP = 3.0  # room to wheel
_DEPTH_STEP = 5.0
_NO_MANS_LAND = 10.0
_FROM_THE_MIDDLE = "foot", "gun", "horse", "wagon"


class Deployment(NamedTuple):
    blocks: dict[str, Block]  # of all of a side's units, by id
    zone: Block  # the one that its army needed


def size_of(spec: Spec, unit: Fielded) -> Point:
    frontage = spec.frontage_at_start(unit)
    return frontage * spec.rules.base_size, math.ceil(spec.bases_at_start(unit) / frontage) * spec.rules.base_size


def hand_placed(spec: Spec, unit: Fielded) -> Block:
    return spec.table.place(spec.as_placed(unit), unit.side, size_of(spec, unit))


def _zones(spec: Spec, side: int) -> Iterator[Block]:
    """An army that is too large for the usual zone gets a deeper one."""
    if zone := spec.sides[spec.side_names[side]].zone:
        yield spec.table.block(zone.position, 180 * side, zone.size)
        return
    for depth in zone_depths(spec.rules.deployment_depth, (spec.table.depth - _NO_MANS_LAND) / 2, _DEPTH_STEP):
        yield spec.table.zone(side, depth)


def _packed(spec: Spec, zone: Block, army: Sequence[Fielded], taken: Sequence[Block]) -> dict[str, Block] | None:
    """Foot in the middle, then guns, and horse on the wings. Officers and wagons stand at the back if there is room."""
    ranked = sorted(army, key=lambda unit: _FROM_THE_MIDDLE.index(spec.arm_of(spec.units[unit.type])))
    line, rear = ([unit for unit in ranked if spec.fights(spec.units[unit.type]) == wanted] for wanted in (True, False))
    if (front := deploy(zone, [size_of(spec, unit) for unit in line], taken, GAP)) is None:
        return None
    half = min(spec.rules.base_size * 0.75, zone.half_depth)
    for room in zone._replace(y=zone.y - zone.dy * (zone.half_depth - half), half_depth=half), zone:
        if (back := deploy(room, [size_of(spec, unit) for unit in rear], [*taken, *front], GAP / 2)) is not None:
            return {unit.id: block for unit, block in zip(line + rear, front + back, strict=True)}
    return None


def _deployed(spec: Spec, side: int, placed: dict[str, Block], taken: Sequence[Block]) -> Deployment | None:
    given, army = spec.sides[spec.side_names[side]], [u for u in spec.fielded() if u.side == side and not u.placed]
    kinds, widths = [unit.type for unit in army], [size_of(spec, unit)[0] for unit in army]
    orders = packing_orders(kinds, widths, given.army, given.tactics.deployment == "listed")
    for zone, order in itertools.product(_zones(spec, side), orders):
        if (blocks := _packed(spec, zone, [army[index] for index in order], taken)) is not None:
            return Deployment(blocks | placed, zone)
    return None


@by_identity  # validation and set-up both ask
def deployment(spec: Spec) -> list[Deployment | None]:
    """Each side's, or None for a side whose army does not fit."""
    units = list(spec.fielded())
    placed = [{u.id: hand_placed(spec, u) for u in units if u.side == side and u.placed} for side in range(2)]
    taken = [*placed[0].values(), *placed[1].values(), *spec.table.impassable_areas(spec.terrain).values()]
    sides = []
    for side in range(2):
        sides.append(found := _deployed(spec, side, placed[side], taken))
        taken += [block for name, block in found.blocks.items() if name not in placed[side]] if found else []
    return sides


def officers_of(spec: Spec, side: int) -> list[Fielded]:
    """A side's officers, by rank and then by order points. The first is the commander-in-chief."""

    def seniority(officer: Fielded) -> tuple[int, int]:
        unit = spec.units[officer.type]
        return Rank[(unit.rank or "").upper()], -unit.order_points

    return sorted((unit for unit in spec.fielded() if unit.side == side and spec.units[unit.type].rank), key=seniority)


def colonel_of(spec: Spec, unit: Fielded, colonels: Sequence[str], blocks: dict[str, Block]) -> str | None:
    """The id of a unit's colonel, if it has one."""
    if named := spec.as_placed(unit).commander:
        return named if named in colonels else None
    if spec.units[unit.type].rank:
        return None
    return min(colonels, key=lambda colonel: math.dist(blocks[colonel][:2], blocks[unit.id][:2]), default=None)
