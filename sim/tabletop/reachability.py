"""Where units could get to, for warnings. Every estimate errs towards "can", so that no warning is a false alarm."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import Problem
from sim.shapes import Point
from sim.tabletop.blocks import Block
from sim.tabletop.scenario import Area, Tabletop

_MAX_CELLS = 400  # along an edge of the table


class Mover(NamedTuple):
    at: Block
    travel: float  # the farthest that it could go in the whole battle
    range: float

    def shortfall(self, point: Point) -> float:
        """How far from a point it must stay, however it moves and turns."""
        return math.dist(self.at[:2], point) - math.hypot(self.at.half_width, self.at.half_depth) - self.travel


def validate_contact(ours: Sequence[Mover], theirs: Sequence[Mover]) -> Iterator[Problem]:
    def may_meet(one: Mover, other: Mover) -> bool:
        apart = one.shortfall(other.at[:2]) + other.shortfall(one.at[:2]) - math.dist(one.at[:2], other.at[:2])
        return apart <= max(one.range, other.range)

    if not any(may_meet(one, other) for one in ours for other in theirs):
        message = "no unit can come within range of an enemy by the last turn; start them nearer, or raise rules.turns"
        yield Problem(("sides",), message, warning=True)


class OpenGround:
    """The parts into which impassable areas divide a table, for a square base of some size."""

    def __init__(self, table: Tabletop, impassable: Sequence[Area], base: float) -> None:
        self._base, self._cell = base, max(base / 4, max(table.width, table.depth) / _MAX_CELLS)
        shapes = tuple((table.footprint(area), area.radius) for area in impassable)
        self._xs, self._ys, self._parts = _parts(table.width, table.depth, shapes, base, self._cell)

    def parts_near(self, point: Point, distance: float) -> set[int]:
        """Those from which a base could come so near a point."""
        limit = distance + (self._base + self._cell) / math.sqrt(2)
        across, along = np.abs(self._xs - point[0]) <= limit, np.abs(self._ys - point[1]) <= limit
        is_near = np.hypot(self._xs[across, None] - point[0], self._ys[along] - point[1]) <= limit
        return set(self._parts[np.ix_(across, along)][is_near].tolist()) - {0}


@functools.lru_cache(maxsize=16)
def _parts(
    width: float, depth: float, shapes: tuple[tuple[Block, float | None], ...], base: float, cell: float
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.int32]]:
    """The cells' centres, and the number of the part that each is in: 0 where no base can have its centre."""
    from scipy import ndimage  # slow to import

    xs, ys = (np.arange(math.ceil(size / cell)) * cell + (cell - size) / 2 for size in (width, depth))
    is_open = np.ones((len(xs), len(ys)), bool)
    for at, radius in shapes:
        x, y = xs[:, None] - at.x, ys - at.y
        across, along = np.abs(x * at.dy - y * at.dx) - at.half_width, np.abs(x * at.dx + y * at.dy) - at.half_depth
        outside = np.hypot(across.clip(0), along.clip(0)) + np.maximum(across, along).clip(max=0)
        is_open &= (np.hypot(x, y) - radius if radius else outside) >= base / 2 - cell / math.sqrt(2)
    return xs, ys, ndimage.label(is_open, np.ones((3, 3)))[0]
