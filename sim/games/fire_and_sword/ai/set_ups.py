"""Where the player sets up its army: each unit's role, and the set-ups that a battle draws from."""

import itertools
from collections.abc import Sequence

from sim.engine.game import Data
from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Fielded
from sim.games.fire_and_sword.ai.unit_power import power_of
from sim.games.fire_and_sword.scenario.deployment import GAP, Deployment, deployment, impassable_areas
from sim.games.fire_and_sword.scenario.schema import Spec, Unit
from sim.games.fire_and_sword.scenario.troops import Armies, Troop, armies_of
from sim.tabletop.blocks import Block
from sim.tabletop.set_ups import Piece, Role, good_set_ups, ground_of, likes

SetUp = dict[str, Block]
"""The footprints of all of a side's units, by id."""

_SET_UPS = 12  # much of a set-up's worth is chance, which only the mean of many evens out
_SCATTER = 0.35  # enough for the plans to differ in who stands next to whom
_LIGHT_HORSE = 0.9  # the strength below which horse are best spared for an outlying objective
_FRONT = 50.0  # a longer line puts its ends beyond an order for 1 point
_LEAST_GAP = 0.5
_LEEWAY = 10.0  # how far a line may stand to either side of its place, to suit the terrain
_REACH = 40.0  # how far ahead terrain matters


@by_tables("rules", "speeds", "weapons", "terrain")
def _role(spec: Spec, unit: Unit) -> Role:
    """Slow foot take the middle, and light horse the ends. An officer stands close behind, to reach most of them."""
    arm, terrain = spec.arm_of(unit), spec.terrain
    if unit.rank:
        return Role(back=0.45, scatter=0.0)
    if arm == "wagon":
        return Role(back=1.0)
    line = Role(scatter=_SCATTER, ahead=likes(terrain, lambda kind: -20.0 * kind.impassable), reach=_REACH)
    if arm == "gun":
        is_direct = not unit.weapon or spec.weapons[unit.weapon].kind != "mortar"
        on = likes(terrain, lambda kind: 4.0 * (kind.cover != "none") + 4.0 * (kind.height > 0))
        ahead = likes(terrain, lambda kind: -8.0 * (kind.height > 0 and is_direct))
        return line._replace(wing=0.7, back=0.0 if is_direct else 0.9, on=on, ahead=ahead)
    if arm == "horse":
        return line._replace(wing=1.0 if power_of(spec, unit) * unit.models < _LIGHT_HORSE else 0.65, priority=2.0)
    on = likes(terrain, lambda kind: 3.0 * (kind.cover != "none"))
    return line._replace(wing=0.0 if unit.weapon else 0.3, priority=3.0, on=on)


def _pieces(spec: Spec, army: Sequence[Troop]) -> list[Piece]:
    """If there are several colonels, they stand by the foot and the horse in turn."""
    by_arm = ([i for i, troop in enumerate(army) if troop.fights and troop.arm == arm] for arm in ("foot", "horse"))
    leaders = [index for pair in itertools.zip_longest(*by_arm) for index in pair if index is not None]
    colonels = [index for index, troop in enumerate(army) if troop.unit.rank == "colonel"]
    leader_of = dict(zip(colonels, leaders, strict=False)) if len(colonels) > 1 else {}
    return [Piece(troop.size, _role(spec, troop.unit), leader_of.get(i)) for i, troop in enumerate(army)]


def _gap(army: Sequence[Troop], pieces: Sequence[Piece], zone: Block) -> float:
    """A long line closes up. Otherwise one more unit would push the wings out of reach, and do more harm than good."""
    widths = [piece.size[0] for piece in pieces if piece.role.back == 0]
    colonels = sum(troop.unit.rank == "colonel" for troop in army)
    spare = min(_FRONT * max(colonels, 1), 2 * zone.half_width) - sum(widths)
    return min(max(spare / max(len(widths) - 1, 1), _LEAST_GAP), GAP)


def _facing_objectives(spec: Spec, zone: Block, width: float) -> Block:
    """The part of a zone that is so wide, and faces the objectives. The most valuable of them count for most."""
    half_width, objectives = min(width / 2, zone.half_width), spec.objectives.values()
    total = sum(each.victory_points**2 for each in objectives)
    aside = sum(each.victory_points**2 * (spec.table.centred(each.position)[0] - zone.x) for each in objectives)
    spare = zone.half_width - half_width
    return zone._replace(x=zone.x + min(max(aside / (total or 1), -spare), spare), half_width=half_width)


def _good_set_ups(
    spec: Spec, side: int, troops: list[Troop], packed: Deployment, taken: Sequence[Block]
) -> list[SetUp]:
    army = [troop for troop in troops if not troop.fielded.placed]
    if not army or spec.sides[spec.side_names[side]].tactics.deployment == "listed":
        return []
    ids, pieces, zone = [troop.id for troop in army], _pieces(spec, army), packed.zone
    gap, ground = _gap(army, pieces, zone), ground_of(spec.table)
    taken = [*taken, *(block for name, block in packed.blocks.items() if name not in ids)]
    taken = [each for each in taken if abs(each.y - zone.y) < zone.half_depth + gap + each.half_width + each.half_depth]
    width = sum(piece.size[0] + gap for piece in pieces if piece.role.back == 0) + 2 * _LEEWAY
    for room in _facing_objectives(spec, zone, width), zone:
        if found := good_set_ups(room, pieces, taken, ground, gap, _SET_UPS):
            return [packed.blocks | dict(zip(ids, blocks, strict=True)) for blocks in found]
    return []


def set_ups(spec: Spec) -> list[list[SetUp]]:
    """Each side's set-ups, the best first. Any two of opposite sides fit together. The scenario must be valid."""
    return set_ups_from(spec, armies_of(spec), deployment(spec))


def set_ups_from(spec: Spec, armies: Armies, deployments: Sequence[Deployment | None]) -> list[list[SetUp]]:
    packed = [found for found in deployments if found]
    sides = [[found.blocks] for found in packed]
    closed = impassable_areas(spec.table, spec.terrain).values()
    for side in range(2):
        taken = [*closed, *(block for set_up in sides[1 - side] for block in set_up.values())]
        sides[side] = _good_set_ups(spec, side, armies[side], packed[side], taken) or sides[side]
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
