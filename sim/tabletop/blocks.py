"""A rectangle on the table, and what Python needs to know about it before a battle."""

import math
from typing import NamedTuple

from sim.shapes import Point

HAIR = 1e-4
"""Lengths that differ by less are equal: blocks so close are touching, and neither overlap nor stand apart."""


class Block(NamedTuple):
    """A footprint: its centre, the unit vector that it faces along, and half its size. Its right is (dy, -dx).

    Every field is a float, even a whole one, or each kernel that takes a block is compiled again.
    """

    x: float
    y: float
    dx: float
    dy: float
    half_width: float
    half_depth: float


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


def spot(block: Block, right: float, ahead: float) -> Point:
    """The point so far to the right of a block's centre, and so far ahead of it."""
    return block.x + right * block.dy + ahead * block.dx, block.y - right * block.dx + ahead * block.dy


def corners(block: Block) -> tuple[Point, ...]:
    """Clockwise from the front left."""
    signs = (-1, 1), (1, 1), (1, -1), (-1, -1)
    return tuple(spot(block, right * block.half_width, ahead * block.half_depth) for right, ahead in signs)


def bounds(block: Block, viewer: Block) -> tuple[float, float, float, float]:
    """The left, right, back and front limits of a block, measured from another's centre along that one's axes."""
    offsets = [(x - viewer.x, y - viewer.y) for x, y in corners(block)]
    rights = [x * viewer.dy - y * viewer.dx for x, y in offsets]
    aheads = [x * viewer.dx + y * viewer.dy for x, y in offsets]
    return min(rights), max(rights), min(aheads), max(aheads)


def collide(one: Block, other: Block) -> bool:
    """`geometry.overlap`, for checks that run without Numba."""

    def reaches(block: Block, viewer: Block) -> bool:
        left, right, back, front = bounds(block, viewer)
        return max(left, -right) < viewer.half_width - HAIR and max(back, -front) < viewer.half_depth - HAIR

    return reaches(one, other) and reaches(other, one)
