"""Automatic deployment: packs an army's blocks into a rectangular zone.

It works in the zone's local coordinates, so equal armies in opposite zones stand exactly opposite each other.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence

from sim.shapes import Point
from sim.tabletop.blocks import Block, block_from
from sim.tabletop.placing import Box, Size
from sim.tabletop.placing_runner import Runner, runner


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
) -> Iterator[list[int]]:
    """The orders in which to try packing some units, as indices: as they come, widest first, and as `army` names them.

    Whether they fit can depend on the order. An army that is deployed as listed has only the first.
    """
    yield (given := list(range(len(kinds))))
    if not is_listed:
        yield sorted(given, key=lambda index: -widths[index])
        rank = {kind: place for place, kind in enumerate(army)}
        yield sorted(given, key=lambda index: rank.get(kinds[index], len(rank)))


def deploy(zone: Block, sizes: Sequence[Point], taken: Iterable[Block] = (), gap: float = 1.0) -> list[Block] | None:
    """Place blocks of these widths and depths in the zone, facing the way it does. None if they do not fit.

    Each in turn goes as far forward as it can, and then as near the middle as it can. They stay `gap` away from each
    other and from the `taken` blocks. If they do not fit that way, the gap is halved and then dropped.
    """
    packed = _packed(runner(), zone, tuple(sizes), tuple(taken), gap)
    return None if packed is None else list(packed)


@functools.lru_cache(maxsize=1024)
def _packed(
    run: Runner, zone: Block, sizes: tuple[Point, ...], taken: tuple[Block, ...], gap: float
) -> list[Block] | None:
    frame, count, centres = block_from(map(float, zone)), len(taken) + len(sizes), run.blanks(float, 2 * len(sizes))
    room = run.blanks(Box, count), run.blanks(int, count)
    if not run.pack_blocks(frame, run.records(Block, taken), run.records(Size, sizes), float(gap), *room, centres):
        return None
    numbers, dx, dy = run.as_list(centres), zone.dx, zone.dy
    places = zip(numbers[::2], numbers[1::2], sizes, strict=True)
    return [block_from((x, y, dx, dy, width / 2, depth / 2)) for x, y, (width, depth) in places]
