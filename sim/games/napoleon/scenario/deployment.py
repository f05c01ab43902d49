"""Where the units stand at the start, and which unit each guard protects."""

import itertools
import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.game import Data
from sim.engine.identity_cache import by_identity
from sim.errors import InputError
from sim.games.napoleon.ai.roles import role_of
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.scenario.troops import Troop, armies_of
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.deployment import deploy, packing_orders, zone_depths
from sim.tabletop.scenario import Tabletop
from sim.tabletop.set_ups import Piece, good_centres, ground_of

_SPACING = 2.0  # between neighbours, where there is room
_GUARD_SPREAD = 8.0  # how far to either side of its ward a guard looks for room
_SET_UPS = 10  # that a battle draws from
_GROWTH_LENGTH, _GROWTH_SHARE = 5.0, 0.25  # a zone that is too small grows by the larger of these

_impassable_areas = by_identity(Tabletop.impassable_areas)


class Deployment(NamedTuple):
    blocks: list[Block]  # one for each of the side's troops
    wards: dict[int, int]  # by a guard's place among them
    depth: float  # of the zone that they needed


def placed_block(spec: Spec, troop: Troop) -> Block | None:
    return spec.table.place(troop.placed, troop.fielded.side, troop.footprint) if troop.placed else None


def deployment(spec: Spec, armies: Sequence[list[Troop]], side: int) -> Deployment | None:
    """The army packed in the order listed, which also shows how deep a zone it needs.

    An army too large for its zone deploys deeper, but never as far as the middle. None if it still has no room.
    """
    table, troops, taken = spec.table, armies[side], _taken(spec, armies)
    fixed = {i: block for i, troop in enumerate(troops) if troop.placed and (block := placed_block(spec, troop))}
    kinds, widths = [troop.fielded.type for troop in troops], [troop.footprint[0] for troop in troops]
    orders = packing_orders(kinds, widths, spec.side(side).army, spec.side(side).tactics.deployment == "listed")
    for depth in zone_depths(float(spec.rules.deployment_depth), table.depth / 2 - 1, _GROWTH_LENGTH, _GROWTH_SHARE):
        for order, spacing in itertools.product(orders, (_SPACING, 0.0)):
            if found := _arrange(table.zone(side, depth), troops, order, dict(fixed), taken, spacing):
                return Deployment(*found, depth)
    return None


def set_ups(spec: Spec, armies: Sequence[list[Troop]], side: int, packed: Deployment) -> NDArray[np.float64]:
    """Those that a battle draws from, the best first, each with the numbers of a block for each troop.

    A guard whose ward was placed by hand stays as it was packed.
    """
    troops, wards, as_packed = armies[side], packed.wards, np.array([packed.blocks], np.float64)
    free = [index for index, troop in enumerate(troops) if not (troop.placed or troops[wards.get(index, index)].placed)]
    if spec.side(side).tactics.deployment == "listed" or not free:
        return as_packed
    leaders = {guard: free.index(ward) for guard, ward in wards.items() if guard in free}
    guns, terrain = _guns(armies[1 - side]), spec.terrain
    pieces = [Piece(troops[i].footprint, role_of(troops[i].profile, terrain, guns), leaders.get(i)) for i in free]
    taken = [*_taken(spec, armies), *(packed.blocks[i] for i in wards if not (i in free or troops[i].placed))]
    zone = spec.table.zone(side, packed.depth)
    centres = good_centres(zone, pieces, taken, ground_of(spec.table), _SPACING, _SET_UPS)
    found = as_packed.repeat(len(centres), axis=0)
    found[:, free, :2] = centres
    for guard in leaders:
        kind = troops[wards[guard]].fielded.type
        if twins := [index for index in free if troops[index].fielded.type == kind and index not in wards.values()]:
            _bring_ward_near(found, guard, np.array([wards[guard], *twins]))
    if leaders:
        gaps = _gaps(found.take(list(leaders), 1), found.take([wards[guard] for guard in leaders], 1))
        found = found[gaps.max(axis=1) <= spec.rules.tether + EPSILON]
    return found if len(found) else as_packed


class Deployer:
    """`deployment` and `set_ups` for scenarios that differ only in their sides. An army often meets many others."""

    def __init__(self) -> None:
        self._packed: dict[Hashable, Deployment | None] = {}
        self._set_ups: dict[tuple[int, int], tuple[NDArray[np.float64], Deployment]] = {}

    def packed(self, spec: Spec, armies: Sequence[list[Troop]], side: int) -> Deployment | None:
        if any(troop.placed for army in armies for troop in army):
            return deployment(spec, armies, side)
        own = spec.side(side)
        troops = [(each.fielded.type, each.footprint, each.profile.guard) for each in armies[side]]
        if (key := (side, own.tactics.deployment, *own.army, *troops)) not in self._packed:
            self._packed[key] = deployment(spec, armies, side)
        return self._packed[key]

    def set_ups(self, spec: Spec, armies: Sequence[list[Troop]], side: int, packed: Deployment) -> NDArray[np.float64]:
        if (key := (id(packed), _guns(armies[1 - side]))) not in self._set_ups:
            self._set_ups[key] = set_ups(spec, armies, side, packed), packed  # holding it keeps its id its own
        return self._set_ups[key][0]

    def __len__(self) -> int:
        return len(self._packed) + len(self._set_ups)


def _guns(army: list[Troop]) -> int:
    return [troop.arm for troop in army].count(Arm.ARTILLERY)


def first_set_up(spec: Spec, armies: Sequence[list[Troop]], side: int) -> list[Block]:
    """The one to show. It is empty if the army has no room."""
    packed = deployment(spec, armies, side)
    return list(map(Block._make, set_ups(spec, armies, side, packed)[0].tolist())) if packed else []


def placed_sides(spec: Spec) -> dict[str, Data]:
    armies, sides = armies_of(spec), dict[str, Data]()
    for index, (name, side) in enumerate(spec.sides.items()):
        if any(troop.size < troop.profile.models for troop in armies[index]):
            reason = f"{name} pays for its command with men from its army, and units placed by hand pay nothing"
            raise InputError(f"--placed: {reason}; set the command's price to 0, or leave this option out")
        units = {key: unit.model_dump(mode="json", exclude_defaults=True) for key, unit in side.units.items()}
        sides[name] = {"army": {}, "units": units}
        for troop, block in zip(armies[index], first_set_up(spec, armies, index), strict=True):
            position = [round(length, 6) for length in spec.table.position(block.x, block.y)]
            if troop.arm == Arm.COMMAND:
                sides[name]["command_position"] = position
            elif not troop.placed:
                units[troop.fielded.id] = {"type": troop.fielded.type, "position": position}
    return sides


def _taken(spec: Spec, armies: Sequence[list[Troop]]) -> tuple[Block, ...]:
    placed = (placed_block(spec, troop) for army in armies for troop in army if troop.placed)
    return *filter(None, placed), *_impassable_areas(spec.table, spec.terrain).values()


def _bring_ward_near(found: NDArray[np.float64], guard: int, twins: NDArray[np.intp]) -> None:
    """In each set-up the ward, the first of the `twins`, changes places with the one that is nearest to the guard."""
    each, nearest = np.arange(len(found)), twins[_gaps(found[:, guard, None], found.take(twins, 1)).round(6).argmin(1)]
    found[:, twins[0]], found[each, nearest] = found[each, nearest], found[:, twins[0]].copy()


def _gaps(ones: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """Between blocks that are square to the table."""
    apart = np.maximum(abs(ones[..., :2] - others[..., :2]) - ones[..., 4:] - others[..., 4:], 0.0)
    return np.asarray(np.hypot(apart[..., 0], apart[..., 1]))


def _arrange(
    zone: Block,
    troops: list[Troop],
    order: list[int],
    blocks: dict[int, Block],
    taken: tuple[Block, ...],
    spacing: float,
) -> tuple[list[Block], dict[int, int]] | None:
    """The command at the back, the line at the front, and then each guard as near to its ward as there is room."""

    def place(where: Block, members: list[int]) -> bool:
        if not members:
            return True
        sizes = [troops[index].footprint for index in members]
        found = deploy(where, sizes, (*taken, *blocks.values()), spacing)
        if found and where.dy != zone.dy:
            found = [block._replace(dy=zone.dy) for block in found]
        blocks.update(zip(members, found or (), strict=False))
        return found is not None

    kinds = [(troop.arm, troop.profile.guard) for troop in troops]

    def unplaced(arm: Arm, guard: bool = False) -> list[int]:
        return [i for i in order if kinds[i] == (arm, guard) and i not in blocks]

    infantry, guns = unplaced(Arm.INFANTRY), unplaced(Arm.ARTILLERY)
    # One to each side of the middle
    pairs = itertools.zip_longest(guns[::2], guns[1::2], infantry[1::2], infantry[2::2])
    line = [*infantry[:1], *(index for pair in pairs for index in pair if index is not None), *unplaced(Arm.CAVALRY)]
    if not (place(zone._replace(dy=-zone.dy), unplaced(Arm.COMMAND)) and place(zone, line)):
        return None
    wards = _wards(troops, blocks)
    for guard in unplaced(Arm.INFANTRY, guard=True):
        ward, room = blocks[wards[guard]], troops[guard].footprint[0] / 2 + _GUARD_SPREAD
        left, right = max(ward.x - room, -zone.half_width), min(ward.x + room, zone.half_width)
        beside = zone._replace(x=(left + right) / 2, half_width=(right - left) / 2)
        if not (place(beside, [guard]) or place(zone, [guard])):
            return None
    return [blocks[index] for index in range(len(troops))], wards


def _wards(troops: list[Troop], blocks: dict[int, Block]) -> dict[int, int]:
    """A guard placed by hand takes the nearest. The others take the command unit, and then the guns in order."""
    free = [index for arm in (Arm.COMMAND, Arm.ARTILLERY) for index, troop in enumerate(troops) if troop.arm == arm]
    guards, wards = [index for index, troop in enumerate(troops) if troop.profile.guard], {}
    for guard in sorted(guards, key=lambda index: index not in blocks):
        gaps = [math.dist(blocks[guard][:2], blocks[index][:2]) for index in free] if guard in blocks else [0.0]
        wards[guard] = free.pop(gaps.index(min(gaps)))
    return wards
