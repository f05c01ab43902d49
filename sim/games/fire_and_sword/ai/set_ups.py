"""Where the player sets up its army: each unit's role, and the set-ups that a battle draws from."""

import itertools
from collections.abc import Sequence

from sim.engine.game import Data
from sim.engine.scenario import Fielded
from sim.games.fire_and_sword.ai.unit_power import power_of
from sim.games.fire_and_sword.scenario.deployment import GAP, Deployment, deployment, size_of
from sim.games.fire_and_sword.scenario.schema import Spec, Unit
from sim.tabletop.blocks import Block
from sim.tabletop.set_ups import Ground, Piece, Role, good_set_ups, ground_of, likes

SetUp = dict[str, Block]
"""The footprints of all of a side's units, by id."""

_OBJECTIVE = "an objective"  # as a kind of ground
_LIGHT_HORSE = 0.9  # the strength below which horse are best spared for an outlying objective
_FRONT = 64.0  # about the longest line that one officer commands at 1 point an order
_LEAST_GAP = 0.5
_REACH = 40.0  # how far ahead terrain matters


def _role(spec: Spec, unit: Unit) -> Role:
    """Slow foot take the middle, and light horse the ends. An officer stands close behind, to reach most of them."""
    arm, terrain = spec.arm_of(unit), spec.terrain
    if unit.rank:
        return Role(back=0.7, scatter=0.0)
    if arm == "wagon":
        return Role(back=1.0)
    if arm == "gun":
        is_direct = not unit.weapon or spec.weapons[unit.weapon].kind != "mortar"
        on = likes(terrain, lambda kind: 4.0 * (kind.cover != "none") + 4.0 * (kind.height > 0))
        ahead = likes(terrain, lambda kind: -8.0 * (kind.height > 0 and is_direct))
        return Role(wing=0.7, back=0.0 if is_direct else 0.9, priority=0.5, on=on, ahead=ahead, reach=_REACH)
    ahead = likes(terrain, lambda kind: -15.0 * kind.impassable)
    if arm == "horse":
        is_light = power_of(spec, unit) * unit.models < _LIGHT_HORSE
        wing, ahead = (1.0, (*ahead, (_OBJECTIVE, 12.0))) if is_light else (0.65, ahead)
        return Role(wing=wing, masses=not spec.objectives, priority=2.0, ahead=ahead, reach=_REACH)
    on = likes(terrain, lambda kind: 2.0 * (kind.cover != "none"))
    return Role(wing=0.0 if unit.weapon else 0.3, priority=3.0, on=on, ahead=ahead, reach=_REACH)


def _pieces(spec: Spec, army: Sequence[Fielded]) -> list[Piece]:
    """If there are several colonels, they stand by the foot and the horse in turn."""
    units = [spec.units[each.type] for each in army]
    by_arm = ([i for i, u in enumerate(units) if spec.fights(u) and spec.arm_of(u) == arm] for arm in ("foot", "horse"))
    leaders = [index for pair in itertools.zip_longest(*by_arm) for index in pair if index is not None]
    colonels = [index for index, unit in enumerate(units) if unit.rank == "colonel"]
    leader_of = dict(zip(colonels, leaders, strict=False)) if len(colonels) > 1 else {}
    return [Piece(size_of(spec, army[i]), _role(spec, unit), leader_of.get(i)) for i, unit in enumerate(units)]


def _gap(spec: Spec, army: Sequence[Fielded], pieces: Sequence[Piece], zone: Block) -> float:
    """A long line closes up. Otherwise one more unit would push the wings out of reach, and do more harm than good."""
    widths = [piece.size[0] for piece in pieces if piece.role.back == 0]
    colonels = sum(spec.units[unit.type].rank == "colonel" for unit in army)
    spare = min(_FRONT * max(colonels, 1), 2 * zone.half_width) - sum(widths)
    return min(max(spare / max(len(widths) - 1, 1), _LEAST_GAP), GAP)


def _good_set_ups(spec: Spec, side: int, packed: Deployment, taken: Sequence[Block]) -> list[SetUp]:
    army = [unit for unit in spec.fielded() if unit.side == side and not unit.placed]
    if not army or spec.sides[spec.side_names[side]].tactics.deployment == "listed":
        return []
    ids, pieces = [unit.id for unit in army], _pieces(spec, army)
    taken = [*taken, *(block for name, block in packed.blocks.items() if name not in ids)]
    circles = (spec.table.block(each.position, 0, (2 * each.radius,) * 2) for each in spec.objectives.values())
    ground = [*ground_of(spec.table), *(Ground(_OBJECTIVE, circle, is_round=True) for circle in circles)]
    found = good_set_ups(packed.zone, pieces, taken, ground, _gap(spec, army, pieces, packed.zone))
    return [packed.blocks | dict(zip(ids, blocks, strict=True)) for blocks in found]


def set_ups(spec: Spec) -> list[list[SetUp]]:
    """Each side's set-ups, the best first. Any two of opposite sides fit together. The scenario must be valid."""
    packed = [found for found in deployment(spec) if found]
    sides = [[found.blocks] for found in packed]
    closed = spec.table.impassable_areas(spec.terrain).values()
    for side in range(2):
        taken = [*closed, *(block for set_up in sides[1 - side] for block in set_up.values())]
        sides[side] = _good_set_ups(spec, side, packed[side], taken) or sides[side]
    return sides


def blocks_at_start(spec: Spec) -> list[tuple[Fielded, Block]]:
    """Every unit with its footprint in its side's best set-up."""
    sides = set_ups(spec)
    return [(unit, sides[unit.side][0][unit.id]) for unit in spec.fielded()]


def placed_sides(spec: Spec) -> dict[str, Data]:
    """Each side's keys for its best set-up, with every unit placed by hand."""
    sides: dict[str, Data] = {name: {"army": {}, "units": {}} for name in spec.side_names}
    for unit, block in blocks_at_start(spec):
        if unit.placed:
            keys = unit.placed.model_dump(mode="json", exclude_defaults=True)
        else:
            keys = {"type": unit.type, "position": [round(at, 6) for at in spec.table.position(block.x, block.y)]}
        sides[spec.side_names[unit.side]]["units"][unit.id] = keys
    return sides
