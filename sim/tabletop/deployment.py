"""Automatic deployment: packs an army's blocks into a rectangular zone.

It works in the zone's local coordinates, so equal armies in opposite zones stand exactly opposite each other.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence

from sim.shapes import Point
from sim.tabletop.blocks import Block, to_world
from sim.tabletop.placing import Box
from sim.tabletop.placing_runner import Runner, runner


def box_of(zone: Block, block: Block) -> Box:
    """The box round a block. Rounding gives opposite blocks in opposite zones the same box."""
    (x, y, dx, dy, half_width, half_depth), (zone_x, zone_y, zone_dx, zone_dy, _, front) = block, zone
    x, y = x - zone_x, y - zone_y
    middle, back = x * zone_dy - y * zone_dx, front - (x * zone_dx + y * zone_dy)
    sine, cosine = abs(dx * zone_dy - dy * zone_dx), abs(dx * zone_dx + dy * zone_dy)
    across, along = cosine * half_width + sine * half_depth, sine * half_width + cosine * half_depth
    return Box(_rounded(middle - across), _rounded(middle + across), _rounded(back - along), _rounded(back + along))


def _rounded(length: float) -> float:
    """As `round(length, 9)`, but several times as fast."""
    return round(length * 1e9) / 1e9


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
    boxes = tuple([box_of(zone, block) for block in taken] if sizes else ())
    if (places := _packed(runner(), zone.half_width, zone.half_depth, tuple(sizes), boxes, gap)) is None:
        return None
    return [
        Block(*to_world(zone, middle, zone.half_depth - front - depth / 2), zone.dx, zone.dy, width / 2, depth / 2)
        for (width, depth), middle, front in zip(sizes, places[::2], places[1::2], strict=True)
    ]


@functools.lru_cache(maxsize=4096)
def _packed(
    run: Runner, half_width: float, half_depth: float, sizes: tuple[Point, ...], taken: tuple[Box, ...], gap: float
) -> list[float] | None:
    """Each block's middle and front edge. An army has the same on either side of the table."""
    boxes, lengths = run.records(Box, taken), run.numbers([length for size in sizes for length in size])
    places = run.blanks(float, len(lengths))
    for spacing, anchor in (gap, 0.0), (gap / 2, 0.0), (0.0, 0.0), (0.0, -float(half_width)):
        zone = run.zone(half_width, half_depth, spacing, len(taken) + len(sizes))
        if run.pack_rows(zone, boxes, lengths, anchor, places):
            return run.as_list(places)
    return None
