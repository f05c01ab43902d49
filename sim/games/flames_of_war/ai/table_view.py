"""The table as a side sees it before the battle: x runs to its right, and y ahead.

So equal armies on a symmetric table stand exactly opposite.
"""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.scenario.schema import Spec
from sim.shapes import Point
from sim.tabletop.blocks import Block, bounds

Bounds = tuple[float, float, float, float]  # its left, right, back and front


class TableView(NamedTuple):
    side: int
    weights: Weights  # by which it deploys
    varies: bool  # whether it has more than one set-up
    objectives: list[Point]
    obstacles: list[Bounds]
    mines: list[Bounds]
    rough: list[Bounds]  # difficult going, or worse
    opaque: list[Bounds]
    concealing: list[Bounds]
    bulletproof: list[Bounds]


def deployment_weights(spec: Spec, side: int) -> Weights:
    """A `listed` army deploys by the first release's weights, apart from any that its scenario changes."""
    weights = spec.side(side).weights
    if spec.side(side).tactics.deployment == "listed":
        return Weights.built_in("v1").model_copy(update=weights.changes)
    return weights


def view_of(spec: Spec, side: int, obstacles: Sequence[tuple[Block, bool]]) -> TableView:
    """Each obstacle comes with whether it is a minefield."""
    table, weights = spec.table, deployment_weights(spec, side)
    areas = [
        (bounds_seen_by(table.footprint(area), side), spec.terrain[area.type]) for area in spec.ground().areas.values()
    ]
    variety = weights.deploy_vary_places, weights.deploy_vary_shares, weights.deploy_attack_margin
    return TableView(
        side,
        weights,
        varies=spec.side(side).tactics.deployment == "best" and any(variety),
        objectives=[spec.seen_by(side, objective) for objective in spec.objectives.values()],
        obstacles=[bounds_seen_by(at, side) for at, _ in obstacles],
        mines=[bounds_seen_by(at, side) for at, is_minefield in obstacles if is_minefield],
        rough=[box for box, terrain in areas if terrain.going in ("difficult", "very_difficult")],
        opaque=[box for box, terrain in areas if terrain.blocks_sight],
        concealing=[box for box, terrain in areas if terrain.conceals],
        bulletproof=[box for box, terrain in areas if terrain.bulletproof],
    )


def bounds_seen_by(block: Block, side: int) -> Bounds:
    left, right, back, front = bounds(block, Block(0.0, 0.0, 0.0, 1.0 - 2 * side, 0.0, 0.0))
    return round(left, 9), round(right, 9), round(back, 9), round(front, 9)


def share_covered(boxes: Sequence[Bounds], region: Bounds) -> float:
    left, right, back, front = region
    widths = (max(min(right, box[1]) - max(left, box[0]), 0.0) for box in boxes)
    depths = (max(min(front, box[3]) - max(back, box[2]), 0.0) for box in boxes)
    covered = sum(width * depth for width, depth in zip(widths, depths, strict=True))
    return covered and min(covered / ((right - left) * (front - back)), 1.0)


def crosses_any(boxes: Sequence[Bounds], start: Point, end: Point) -> bool:
    """Whether a line does, as far as a point on each inch of it shows."""
    steps = math.ceil(math.dist(start, end))
    points = ([a + (b - a) * step / steps for a, b in zip(start, end, strict=True)] for step in range(1, steps + 1))
    return any(left < x < right and back < y < front for x, y in points for left, right, back, front in boxes)


def variation(plan: int, subject: object) -> float:
    """How set-up number `plan` departs from the first in some matter, from -1 to 1. Plans 1 and 2 are opposites."""
    size = zlib.crc32(f"{subject} {(plan + 1) // 2}".encode()) ** 2 % 2001 / 1000 - 1
    return (-size if plan % 2 else size) * (plan > 0)
