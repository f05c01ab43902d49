"""The deployment zones, the `listed` set-up, which also shows that an army fits, and who commands each unit."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.engine.identity_cache import by_identity
from sim.engine.scenario import Fielded
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.games.fire_and_sword.scenario.troops import Armies, Troop, armies_of
from sim.tabletop.blocks import Block
from sim.tabletop.deployment import deploy, packing_orders, zone_depths
from sim.tabletop.scenario import Tabletop

GAP = 3.0  # room to wheel
_DEPTH_STEP = 5.0
_NO_MANS_LAND = 10.0
_FROM_THE_MIDDLE = "foot", "gun", "horse", "wagon"

impassable_areas = by_identity(Tabletop.impassable_areas)


class Deployment(NamedTuple):
    blocks: dict[str, Block]  # of all of a side's units, by id
    zone: Block  # the one that its army needed


def hand_placed(spec: Spec, troops: list[Troop]) -> dict[str, Block]:
    """The blocks of those that are, by id."""
    placed = (troop for troop in troops if troop.fielded.placed)
    return {each.id: spec.table.place(spec.as_placed(each.fielded), each.fielded.side, each.size) for each in placed}


def _zones(spec: Spec, side: int) -> Iterator[Block]:
    """An army that is too large for the usual zone gets a deeper one."""
    if zone := spec.sides[spec.side_names[side]].zone:
        yield spec.table.block(zone.position, 180 * side, zone.size)
        return
    for depth in zone_depths(spec.rules.deployment_depth, (spec.table.depth - _NO_MANS_LAND) / 2, _DEPTH_STEP):
        yield spec.table.zone(side, depth)


def _packed(spec: Spec, zone: Block, army: Sequence[Troop], taken: Sequence[Block]) -> dict[str, Block] | None:
    """Foot in the middle, then guns, and horse on the wings. Officers and wagons stand at the back if there is room."""
    ranked = sorted(army, key=lambda troop: _FROM_THE_MIDDLE.index(troop.arm))
    line, rear = ([troop for troop in ranked if troop.fights == wanted] for wanted in (True, False))
    if (front := deploy(zone, [troop.size for troop in line], taken, GAP)) is None:
        return None
    half = min(spec.rules.base_size * 0.75, zone.half_depth)
    for room in zone._replace(y=zone.y - zone.dy * (zone.half_depth - half), half_depth=half), zone:
        if (back := deploy(room, [troop.size for troop in rear], [*taken, *front], GAP / 2)) is not None:
            return {troop.id: block for troop, block in zip(line + rear, front + back, strict=True)}
    return None


def _deployed(
    spec: Spec, side: int, troops: list[Troop], placed: dict[str, Block], taken: Sequence[Block]
) -> Deployment | None:
    given, army = spec.sides[spec.side_names[side]], [troop for troop in troops if not troop.fielded.placed]
    kinds, widths = [troop.fielded.type for troop in army], [troop.size[0] for troop in army]
    orders = packing_orders(kinds, widths, given.army, given.tactics.deployment == "listed")
    for zone, order in itertools.product(_zones(spec, side), orders):
        if (blocks := _packed(spec, zone, [army[index] for index in order], taken)) is not None:
            return Deployment(blocks | placed, zone)
    return None


@by_identity  # validation and set-up both ask
def deployment(spec: Spec) -> list[Deployment | None]:
    return packed_armies(spec, armies_of(spec))


def packed_armies(spec: Spec, armies: Armies) -> list[Deployment | None]:
    """Each side's, or None for a side whose army does not fit."""
    placed = [hand_placed(spec, troops) for troops in armies]
    taken = [*placed[0].values(), *placed[1].values(), *impassable_areas(spec.table, spec.terrain).values()]
    sides = []
    for side in range(2):
        sides.append(found := _deployed(spec, side, armies[side], placed[side], taken))
        taken += [block for name, block in found.blocks.items() if name not in placed[side]] if found else []
    return sides


def colonel_of(spec: Spec, unit: Fielded, colonels: Sequence[str], blocks: dict[str, Block]) -> str | None:
    """The id of a unit's colonel, if it has one."""
    if named := spec.as_placed(unit).commander:
        return named if named in colonels else None
    if spec.units[unit.type].rank:
        return None
    return min(colonels, key=lambda colonel: math.dist(blocks[colonel][:2], blocks[unit.id][:2]), default=None)
