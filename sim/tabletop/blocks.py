"""`Block`, the oriented rectangle that a unit or an area covers, and geometry for it that needs no Numba."""

import functools
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sim.shapes import Point

EPSILON = 1e-4
"""The tolerance of lengths. Blocks that overlap or are apart by less than this count as touching."""


class Block(NamedTuple):
    """An oriented rectangle: its centre, the unit vector that it faces along, and half its size.

    Its right-hand direction is (dy, -dx). Give every field as a float: an int would make Numba compile another version
    of each kernel that takes a block.
    """

    x: float
    y: float
    dx: float
    dy: float
    half_width: float
    half_depth: float


block_from: Callable[[Iterable[float]], Block] = functools.partial(tuple.__new__, Block)
"""As `Block._make`, but several times as fast."""


def read_block(footprint: object) -> Block:
    """A `geometry.Footprint` of a battle's state as a block of Python floats."""
    return Block(*(float(getattr(footprint, field)) for field in Block._fields))


def heading(degrees: float) -> Point:
    """The unit vector of a compass bearing. Opposite bearings give exactly opposite vectors."""
    quarters, rest = divmod(degrees, 90)
    angle = math.radians(round(rest, 9))
    dx, dy = math.sin(angle), math.cos(angle)
    for _ in range(int(quarters) % 4):
        dx, dy = dy, -dx
    return dx, dy


def bearing(dx: float, dy: float) -> int:
    """The compass bearing of a vector, to the nearest degree."""
    return round(math.degrees(math.atan2(dx, dy))) % 360


def to_world(block: Block, right: float, ahead: float) -> Point:
    """The table coordinates of a point that is given as distances to the right of a block's centre and ahead of it."""
    return block.x + right * block.dy + ahead * block.dx, block.y - right * block.dx + ahead * block.dy


def corners(block: Block) -> tuple[Point, ...]:
    """The four corners, clockwise from the front left."""
    signs = (-1, 1), (1, 1), (1, -1), (-1, -1)
    return tuple(to_world(block, right * block.half_width, ahead * block.half_depth) for right, ahead in signs)


def bounds(block: Block, viewer: Block) -> tuple[float, float, float, float]:
    """The left, right, back and front limits of a block, in the local coordinates of `viewer`."""
    offsets = [(x - viewer.x, y - viewer.y) for x, y in corners(block)]
    rights = [x * viewer.dy - y * viewer.dx for x, y in offsets]
    aheads = [x * viewer.dx + y * viewer.dy for x, y in offsets]
    return min(rights), max(rights), min(aheads), max(aheads)


def collide(one: Block, other: Block) -> bool:
    """Whether two blocks overlap. The same test as `geometry.overlap`, for code that runs without Numba."""

    def reaches(block: Block, viewer: Block) -> bool:
        left, right, back, front = bounds(block, viewer)
        return max(left, -right) < viewer.half_width - EPSILON and max(back, -front) < viewer.half_depth - EPSILON

    radii = math.hypot(one.half_width, one.half_depth) + math.hypot(other.half_width, other.half_depth)
    may_meet = math.hypot(one.x - other.x, one.y - other.y) <= radii  # their bounding circles: a quick test
    return may_meet and reaches(one, other) and reaches(other, one)
