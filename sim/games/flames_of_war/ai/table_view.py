"""The table as a side sees it before the battle: x runs to its right, and y ahead.

So equal armies on a symmetric table stand exactly opposite.
"""

import functools
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.scenario.schema import Spec
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block

_INNER = 0.6  # of an area's width and depth

Bounds = tuple[float, float, float, float]  # its left, right, back and front
Boxes = tuple[Bounds, ...]


class Piece(NamedTuple):
    """Of wire, or a minefield."""

    side: int
    type: str
    at: Block
    is_fixed: bool  # by the scenario, whoever plays


class TableView(NamedTuple):
    side: int
    weights: Weights  # by which it deploys
    varies: bool  # whether it has more than one set-up
    objectives: list[Point]
    obstacles: Boxes
    mines: Boxes
    rough: Boxes  # difficult going, or worse
    opaque: Boxes
    screens: Boxes  # the `inner` part of each of those
    concealing: Boxes
    bulletproof: Boxes


def deployment_weights(spec: Spec, side: int) -> Weights:
    """A `listed` army deploys by the first release's weights, apart from any that its scenario changes."""
    weights = spec.side(side).weights
    if spec.side(side).tactics.deployment == "listed":
        return Weights.built_in("v1").model_copy(update=weights.changes)
    return weights


def view_of(spec: Spec, side: int, pieces: Sequence[Piece]) -> TableView:
    table, weights = spec.table, deployment_weights(spec, side)
    areas = [
        (bounds_seen_by(table.footprint(area), side), spec.terrain[area.type]) for area in spec.ground().areas.values()
    ]
    variety = weights.deploy_vary_places, weights.deploy_vary_shares, weights.deploy_attack_doubt
    return TableView(
        side,
        weights,
        varies=spec.side(side).tactics.deployment == "best" and any(variety),
        objectives=[spec.seen_by(side, objective) for objective in spec.objectives.values()],
        obstacles=tuple(bounds_seen_by(piece.at, side) for piece in pieces),
        mines=tuple(bounds_seen_by(piece.at, side) for piece in pieces if piece.type == "minefield"),
        rough=tuple(box for box, terrain in areas if terrain.going in ("difficult", "very_difficult")),
        opaque=tuple(box for box, terrain in areas if terrain.blocks_sight),
        screens=tuple(inner(box) for box, terrain in areas if terrain.blocks_sight),
        concealing=tuple(box for box, terrain in areas if terrain.conceals),
        bulletproof=tuple(box for box, terrain in areas if terrain.bulletproof),
    )


def bounds_seen_by(block: Block, side: int) -> Bounds:
    x, y = (1 - 2 * side) * block.x, (1 - 2 * side) * block.y
    across = abs(block.half_width * block.dy) + abs(block.half_depth * block.dx)
    along = abs(block.half_width * block.dx) + abs(block.half_depth * block.dy)
    return round(x - across, 9), round(x + across, 9), round(y - along, 9), round(y + along, 9)


@functools.lru_cache(maxsize=256)
def share_covered(boxes: Boxes, region: Bounds) -> float:
    left, right, back, front = region
    widths = (max(min(right, box[1]) - max(left, box[0]), 0.0) for box in boxes)
    depths = (max(min(front, box[3]) - max(back, box[2]), 0.0) for box in boxes)
    covered = sum(width * depth for width, depth in zip(widths, depths, strict=True))
    return covered and min(covered / ((right - left) * (front - back)), 1.0)


def crosses_any(boxes: Boxes, start: Point, end: Point) -> bool:
    """Whether any part of a line is inside one of them."""
    (x, y), dx, dy = start, end[0] - start[0] or EPSILON, end[1] - start[1] or EPSILON
    for left, right, back, front in boxes:
        across, along = sorted(((left - x) / dx, (right - x) / dx)), sorted(((back - y) / dy, (front - y) / dy))
        if max(across[0], along[0], 0.0) < min(across[1], along[1], 1.0):
            return True
    return False


def inner(box: Bounds) -> Bounds:
    """Its middle part. A group whose centre is there is mostly inside the area, and a line through it is blocked."""
    left, right, back, front = box
    across, along = (1 - _INNER) * (right - left) / 2, (1 - _INNER) * (front - back) / 2
    return left + across, right - across, back + along, front - along


def variation(plan: int, subject: object) -> float:
    """How set-up number `plan` departs from the first in some matter, from -1 to 1. Plans 1 and 2 are opposites."""
    size = zlib.crc32(f"{subject} {(plan + 1) // 2}".encode()) ** 2 % 2001 / 1000 - 1
    return (-size if plan % 2 else size) * (plan > 0)
