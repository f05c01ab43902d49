"""Automatic deployment. It works in the zone's own frame, so equal armies in opposite zones stand exactly opposite."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sim.shapes import Point
from sim.tabletop.blocks import HAIR, Block, bounds, spot


class _Box(NamedTuple):
    """Ground that is taken: across from the zone's middle, and back from its front edge."""

    left: float
    right: float
    front: float
    back: float


def deploy(zone: Block, sizes: Sequence[Point], taken: Iterable[Block] = (), gap: float = 1.0) -> list[Block] | None:
    """Blocks of these widths and depths, facing as the zone does; None if they do not fit.

    Each in turn stands as far forward as it can, and then as near the middle. They keep `gap` from each other and from
    what is `taken`, and close up if they must.
    """
    limits = (bounds(block, zone) for block in taken)
    boxes = [
        _Box(*(round(limit, 9) for limit in (left, right, zone.half_depth - front, zone.half_depth - back)))
        for left, right, back, front in limits
    ]
    for spacing, anchor in (gap, 0.0), (gap / 2, 0.0), (0.0, 0.0), (0.0, -zone.half_width):
        if (blocks := _fill(zone, sizes, list(boxes), spacing, anchor)) is not None:
            return blocks
    return None


def _fill(zone: Block, sizes: Sequence[Point], boxes: list[_Box], gap: float, anchor: float) -> list[Block] | None:
    blocks = []
    for width, depth in sizes:
        rows = sorted({0.0, *(box.back + gap for box in boxes if box.back + gap > 0)})
        for front in (row for row in rows if row + depth <= 2 * zone.half_depth + HAIR):
            beside = [box for box in boxes if box.front - gap + HAIR < front + depth and front < box.back + gap - HAIR]
            if (middle := _nearest_room(zone, sorted(beside), width, gap, anchor)) is not None:
                break
        else:
            return None
        boxes.append(_Box(middle - width / 2, middle + width / 2, front, front + depth))
        centre = spot(zone, middle, zone.half_depth - front - depth / 2)
        blocks.append(Block(*centre, zone.dx, zone.dy, width / 2, depth / 2))
    return blocks


def _nearest_room(zone: Block, row: Sequence[_Box], width: float, gap: float, anchor: float) -> float | None:
    """Where along a row, sorted from the left, a block's middle comes nearest to `anchor`."""
    places, start = [], -zone.half_width
    for left, right in (*((box.left - gap, box.right + gap) for box in row), (zone.half_width, zone.half_width)):
        end = min(left, zone.half_width)
        if end - start >= width - HAIR / 2:
            places.append(min(max(anchor, start + width / 2), end - width / 2))
        start = max(start, right)
    return min(places, key=lambda place: abs(place - anchor), default=None)
