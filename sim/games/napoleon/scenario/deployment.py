"""Where the units stand at the start, and which unit each guard protects."""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.game import Data
from sim.engine.identity_cache import by_identity, by_tables
from sim.errors import InputError
from sim.games.napoleon.ai.roles import BATTERY, role_of
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.scenario.troops import Troop, armies_of
from sim.tabletop.blocks import Block, block_from
from sim.tabletop.deployment import deploy, packing_orders, zone_depths
from sim.tabletop.placing import NO_KIND
from sim.tabletop.scenario import Tabletop
from sim.tabletop.set_ups import Centres, Piece, good_centres, ground_of

_SPACING = 2.0  # between neighbours, where there is room
_GUARD_SPREAD = 8.0  # how far to either side of its ward a guard looks for room
_SET_UPS = 10  # that a battle draws from
_GROWTH_LENGTH, _GROWTH_SHARE = 5.0, 0.25  # a zone that is too small grows by the larger of these
_MAX_KEPT = 1024  # packed armies

_impassable_areas = by_identity(Tabletop.impassable_areas)


class Deployment(NamedTuple):
    blocks: list[Block]  # one for each of the side's troops
    wards: dict[int, int]  # by a guard's place among them
    depth: float  # of the zone that they needed


class DeployedArmy(NamedTuple):
    troops: list[Troop]
    wards: dict[int, int]
    set_ups: Centres


def placed_troops(armies: Sequence[list[Troop]]) -> list[Troop]:
    return [troop for army in armies for troop in army if troop.placed]


def placed_block(spec: Spec, troop: Troop) -> Block | None:
    return spec.table.place(troop.placed, troop.fielded.side, troop.footprint) if troop.placed else None


def deployment(spec: Spec, armies: Sequence[list[Troop]], side: int) -> Deployment | None:
    """The army packed in the order listed, which also shows how deep a zone it needs.

    An army too large for its zone deploys deeper, but never as far as the middle. None if it still has no room.
    """
    table, own, troops, taken = spec.table, spec.side(side), armies[side], _taken(spec, armies)
    fixed = {i: block for i, troop in enumerate(troops) if troop.placed and (block := placed_block(spec, troop))}
    kinds, widths = [troop.fielded.type for troop in troops], [troop.footprint[0] for troop in troops]
    for depth in zone_depths(float(spec.rules.deployment_depth), table.depth / 2 - 1, _GROWTH_LENGTH, _GROWTH_SHARE):
        for order in packing_orders(kinds, widths, own.army, own.tactics.deployment == "listed"):
            for spacing in _SPACING, 0.0:
                if found := _arrange(table.zone(side, depth), troops, order, dict(fixed), taken, spacing):
                    return Deployment(*found, depth)
    return None


def set_ups(spec: Spec, armies: Sequence[list[Troop]], side: int, packed: Deployment) -> Centres:
    """Those that a battle draws from, the best first. A guard whose ward was placed by hand stays as it was packed."""
    troops, wards = armies[side], packed.wards
    fixed = {index for index, troop in enumerate(troops) if troop.placed}
    left_behind = [guard for guard, ward in wards.items() if ward in fixed and guard not in fixed]
    free = [index for index in range(len(troops)) if index not in fixed and index not in left_behind]
    if spec.side(side).tactics.deployment == "listed" or not free:
        return _as_packed(packed)
    faces_battery = [troop.arm for troop in armies[1 - side]].count(Arm.ARTILLERY) >= BATTERY
    pieces = list(map(_piece_maker(spec, faces_battery), map(troops.__getitem__, free)))
    for guard, ward in wards.items():
        if guard in free:
            size, role, *_ = pieces[at := free.index(guard)]
            pieces[at] = Piece(size, role, free.index(ward))
        elif ward in free:  # no other ward may take its place
            pieces[free.index(ward)] = pieces[free.index(ward)]._replace(kind=NO_KIND)
    zone, taken = spec.table.zone(side, packed.depth), [*_taken(spec, armies), *(packed.blocks[i] for i in left_behind)]
    centres = good_centres(zone, pieces, taken, ground_of(spec.table), _SPACING, _SET_UPS, spec.rules.tether)
    if not len(centres):
        return _as_packed(packed)
    if not fixed:
        return centres
    found = _as_packed(packed).repeat(len(centres), axis=0)
    found[:, free] = centres
    return found


def deployed_armies(spec: Spec, armies: Sequence[list[Troop]], packed: Sequence[Deployment]) -> list[DeployedArmy]:
    sides = enumerate(zip(armies, packed, strict=True))
    return [DeployedArmy(troops, each.wards, set_ups(spec, armies, side, each)) for side, (troops, each) in sides]


def _as_packed(packed: Deployment) -> Centres:
    return np.array([[block[:2] for block in packed.blocks]], np.float64)


@by_tables("units", "terrain")
def _piece_maker(spec: Spec, faces_battery: bool) -> Callable[[Troop], Piece]:
    kinds, terrain = list(spec.units), spec.terrain

    @functools.lru_cache(maxsize=256)
    def piece_of(troop: Troop) -> Piece:
        role = role_of(troop.profile, terrain, faces_battery)
        return Piece(troop.footprint, role, kind=kinds.index(troop.fielded.type))

    return piece_of


class Deployer:
    """`deployment` for scenarios that differ only in their sides. An army plays on both, and may meet many others."""

    def __init__(self) -> None:
        self._packed: dict[tuple[object, ...], list[Deployment | None]] = {}  # for each side

    def packed(self, spec: Spec, armies: Sequence[list[Troop]]) -> list[Deployment] | None:
        """None unless both have room."""
        if len(self._packed) > _MAX_KEPT:
            self._packed.clear()
        pack = deployment if _taken(spec, armies) else self._on_open_table
        first, second = pack(spec, armies, 0), pack(spec, armies, 1)
        return [first, second] if first and second else None

    def _on_open_table(self, spec: Spec, armies: Sequence[list[Troop]], side: int) -> Deployment | None:
        own = spec.side(side)
        troops = [(each.fielded.type, each.men, each.profile.guard) for each in armies[side]]
        if (both := self._packed.get(key := (own.tactics.deployment, *own.army, *troops))) is None:
            found = deployment(spec, armies, side)
            both = self._packed[key] = [found, found and _opposite(found)][:: -1 if side else 1]
        return both[side]


def _opposite(packed: Deployment) -> Deployment:
    """The same for the other side. Subtracting keeps a zero positive."""
    blocks = [block_from((0 - x, 0 - y, 0 - dx, 0 - dy, width, depth)) for x, y, dx, dy, width, depth in packed.blocks]
    return Deployment(blocks, packed.wards, packed.depth)


def first_set_up(spec: Spec, armies: Sequence[list[Troop]], side: int) -> list[Block]:
    """The one to show. It is empty if the army has no room."""
    if (packed := deployment(spec, armies, side)) is None:
        return []
    centres = set_ups(spec, armies, side, packed)[0].tolist()
    return [block._replace(x=x, y=y) for block, (x, y) in zip(packed.blocks, centres, strict=True)]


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
    placed = [placed_block(spec, troop) for troop in placed_troops(armies)]
    return *filter(None, placed), *_impassable_areas(spec.table, spec.terrain).values()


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

    unplaced: dict[Arm | None, list[int]] = defaultdict(list)  # by arm, and the guards under None
    for index in order:
        if index not in blocks:
            unplaced[None if troops[index].profile.guard else troops[index].arm].append(index)
    infantry, guns = unplaced[Arm.INFANTRY], unplaced[Arm.ARTILLERY]
    # One to each side of the middle
    pairs = itertools.zip_longest(guns[::2], guns[1::2], infantry[1::2], infantry[2::2])
    line = [*infantry[:1], *(index for pair in pairs for index in pair if index is not None), *unplaced[Arm.CAVALRY]]
    if not (place(zone._replace(dy=-zone.dy), unplaced[Arm.COMMAND]) and place(zone, line)):
        return None
    wards = _wards(troops, blocks)
    for guard in unplaced[None]:
        ward, room = blocks[wards[guard]], troops[guard].footprint[0] / 2 + _GUARD_SPREAD
        left, right = max(ward.x - room, -zone.half_width), min(ward.x + room, zone.half_width)
        beside = Block((left + right) / 2, zone.y, zone.dx, zone.dy, (right - left) / 2, zone.half_depth)
        if not (place(beside, [guard]) or place(zone, [guard])):
            return None
    return [blocks[index] for index in range(len(troops))], wards


def _wards(troops: list[Troop], blocks: dict[int, Block]) -> dict[int, int]:
    """A guard placed by hand takes the nearest. The others take the command unit, and then the guns in order."""
    guards, wards = [index for index, troop in enumerate(troops) if troop.profile.guard], {}
    arms = (Arm.COMMAND, Arm.ARTILLERY) if guards else ()
    free = [index for arm in arms for index, troop in enumerate(troops) if troop.arm == arm]
    for guard in sorted(guards, key=lambda index: index not in blocks):
        gaps = [math.dist(blocks[guard][:2], blocks[index][:2]) for index in free] if guard in blocks else [0.0]
        wards[guard] = free.pop(gaps.index(min(gaps)))
    return wards
