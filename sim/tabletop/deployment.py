"""Automatic deployment: packs an army's blocks into a rectangular zone.

It works in the zone's local coordinates, so equal armies in opposite zones stand exactly opposite each other.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block, bounds, to_world


class Box(NamedTuple):
    """An occupied rectangle, measured sideways from the zone's middle and backwards from its front edge."""

    left: float
    right: float
    front: float
    back: float


def box_of(zone: Block, block: Block) -> Box:
    """The box round a block. Rounding gives opposite blocks in opposite zones the same box."""
    left, right, back, front = bounds(block, zone)
    return Box(*(round(limit, 9) for limit in (left, right, zone.half_depth - front, zone.half_depth - back)))


def zone_depths(depth: float, deepest: float, step: float, growth: float = 0.0) -> Iterator[float]:
    """The depths to try for a zone that may be too small for its army: `depth`, then deeper ones up to `deepest`.

    Each is deeper than the last by `step`, or by the fraction `growth` if that is more.
    """
    yield depth
    while depth < deepest:
        depth = min(depth + max(step, depth * growth), deepest)
        yield depth


def packing_orders(
    kinds: Sequence[str], widths: Sequence[float], army: Iterable[str], is_listed: bool
) -> list[list[int]]:
    """The orders in which to try packing some units, as indices: as they come, widest first, and as `army` names them.

    Whether they fit can depend on the order. An army that is deployed as listed has only the first.
    """
    given, rank = list(range(len(kinds))), {kind: place for place, kind in enumerate(army)}
    if is_listed:
        return [given]
    return [given, sorted(given, key=lambda i: -widths[i]), sorted(given, key=lambda i: rank.get(kinds[i], len(rank)))]


def deploy(zone: Block, sizes: Sequence[Point], taken: Iterable[Block] = (), gap: float = 1.0) -> list[Block] | None:
    """Place blocks of these widths and depths in the zone, facing the way it does. None if they do not fit.

    Each in turn goes as far forward as it can, and then as near the middle as it can. They stay `gap` away from each
    other and from the `taken` blocks. If they do not fit that way, the gap is halved and then dropped.
    """
    boxes = [box_of(zone, block) for block in taken]
    for spacing, anchor in (gap, 0.0), (gap / 2, 0.0), (0.0, 0.0), (0.0, -zone.half_width):
        if (blocks := _fill(zone, sizes, list(boxes), spacing, anchor)) is not None:
            return blocks
    return None


def _fill(zone: Block, sizes: Sequence[Point], boxes: list[Box], gap: float, anchor: float) -> list[Block] | None:
    blocks = []
    for width, depth in sizes:
        rows = sorted({0.0, *(box.back + gap for box in boxes if box.back + gap > 0)})
        for front in (row for row in rows if row + depth <= 2 * zone.half_depth + EPSILON):
            beside = [
                box for box in boxes if box.front - gap + EPSILON < front + depth and front < box.back + gap - EPSILON
            ]
            if spans := free_spans(zone, sorted(beside), width, gap):
                break
        else:
            return None
        middle = nearest_place(spans, anchor)
        boxes.append(Box(middle - width / 2, middle + width / 2, front, front + depth))
        centre = to_world(zone, middle, zone.half_depth - front - depth / 2)
        blocks.append(Block(*centre, zone.dx, zone.dy, width / 2, depth / 2))
    return blocks


def free_spans(zone: Block, row: Iterable[Box], width: float, gap: float) -> list[Point]:
    """From where to where a block's centre may be, in each opening of a row. `row` is sorted from the left."""
    spans, start, limit = [], -zone.half_width, zone.half_width
    for left, right, _, _ in row:
        if (end := left - gap if left - gap < limit else limit) - start >= width - EPSILON / 2:
            spans.append((start + width / 2, end - width / 2))
        if right + gap > start:
            start = right + gap
    if limit - start >= width - EPSILON / 2:
        spans.append((start + width / 2, limit - width / 2))
    return spans


def nearest_place(spans: Iterable[Point], anchor: float) -> float:
    """The place in any of the spans that is nearest to `anchor`. Of two that are as near, it is the first."""
    nearest, distance = anchor, math.inf
    for first, last in spans:
        place = last if anchor > last or first > last else first if anchor < first else anchor
        if abs(place - anchor) < distance:
            nearest, distance = place, abs(place - anchor)
    return nearest
