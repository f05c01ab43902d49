"""Kernels that measure between blocks. There is no trigonometry: a direction is a unit vector (ux, uy)."""

import math
from enum import IntEnum

from sim.jit import Float, Record, inline, kernel, pack
from sim.tabletop.blocks import HAIR, Block
from sim.vectors import N

NEVER = 1e9  # the distance to something that is not in the way
_PARALLEL = 1e-8


class Quarter(IntEnum):
    """The ground round a block, divided by lines at 45 degrees from its corners. Clockwise."""

    FRONT = 0
    RIGHT = 1
    REAR = 2
    LEFT = 3


class Footprint(Record):
    """A `Block` as a state keeps it. Python can assign a block to such a field; kernels use `put`."""

    x: Float
    y: Float
    dx: Float
    dy: Float
    half_width: Float
    half_depth: Float


def packed_footprint(block: Block) -> bytes:
    """A `Footprint`, as `jit.pack` takes it."""
    return pack(Footprint, **block._asdict())


@inline
def block_of(at: Footprint) -> Block:
    return Block(at.x, at.y, at.dx, at.dy, at.half_width, at.half_depth)


@inline
def put(at: Footprint, block: Block) -> None:
    at.x, at.y, at.dx, at.dy, at.half_width, at.half_depth = block


@inline
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inline
def direction(x: float, y: float) -> tuple[float, float, float]:
    """A vector's direction and length. A vector of no length has the direction (0, 0)."""
    size = length(x, y)
    scale = 1.0 / max(size, 1e-12)
    return x * scale, y * scale, size


@inline
def moved(block: Block, ux: float, uy: float, distance: float) -> Block:
    x, y = block.x + ux * distance, block.y + uy * distance
    return Block(x, y, block.dx, block.dy, block.half_width, block.half_depth)


@inline
def faced(block: Block, dx: float, dy: float) -> Block:
    """Turned about its centre."""
    return Block(block.x, block.y, dx, dy, block.half_width, block.half_depth)


@inline
def local(block: Block, x: N, y: N) -> tuple[N, N]:
    """How far a point is to the right of a block's centre, and how far ahead of it."""
    x, y = x - block.x, y - block.y
    return x * block.dy - y * block.dx, x * block.dx + y * block.dy


@inline
def extent(block: Block, ux: N, uy: N) -> N:
    """How far a block reaches from its centre in a direction."""
    return block.half_width * abs(ux * block.dy - uy * block.dx) + block.half_depth * abs(ux * block.dx + uy * block.dy)


@inline
def _outside(block: Block, right: float, ahead: float) -> float:
    """The square of the distance to a point that is given in the block's own frame."""
    across, along = max(abs(right) - block.half_width, 0.0), max(abs(ahead) - block.half_depth, 0.0)
    return across * across + along * along


@inline
def distance_to(block: Block, x: float, y: float) -> float:
    """From a block's edge to a point; 0 inside it."""
    right, ahead = local(block, x, y)
    return math.sqrt(_outside(block, right, ahead))


@inline
def _daylight(viewer: Block, block: Block) -> float:
    right, ahead = local(viewer, block.x, block.y)
    across = abs(right) - viewer.half_width - extent(block, viewer.dy, -viewer.dx)
    return max(across, abs(ahead) - viewer.half_depth - extent(block, viewer.dx, viewer.dy))


@kernel
def separation(one: Block, other: Block) -> float:
    """The widest daylight along any of the four axes. It is cheap, never above `gap`, and below 0 in an overlap."""
    return max(_daylight(one, other), _daylight(other, one))


@inline
def overlap(one: Block, other: Block) -> bool:
    return separation(one, other) < -HAIR


@inline
def touch(one: Block, other: Block) -> bool:
    """Whether they are in contact, or overlap."""
    return separation(one, other) <= HAIR


@inline
def _nearest_corner(viewer: Block, block: Block) -> float:
    right, ahead = local(viewer, block.x, block.y)
    cos, sin = block.dx * viewer.dx + block.dy * viewer.dy, block.dx * viewer.dy - block.dy * viewer.dx
    wide_x, wide_y = block.half_width * cos, -block.half_width * sin
    front_x, front_y = right + block.half_depth * sin, ahead + block.half_depth * cos
    back_x, back_y = right - block.half_depth * sin, ahead - block.half_depth * cos
    return min(
        min(_outside(viewer, front_x + wide_x, front_y + wide_y), _outside(viewer, front_x - wide_x, front_y - wide_y)),
        min(_outside(viewer, back_x + wide_x, back_y + wide_y), _outside(viewer, back_x - wide_x, back_y - wide_y)),
    )


@kernel
def gap(one: Block, other: Block) -> float:
    """The distance from edge to edge; 0 if they touch. Compare it with a range as `gap <= reach + HAIR`."""
    if max(_daylight(one, other), _daylight(other, one)) <= HAIR:
        return 0.0
    return math.sqrt(min(_nearest_corner(one, other), _nearest_corner(other, one)))


@inline
def span(offset: float, speed: float, reach: float) -> tuple[float, float]:
    """The values of t between which `offset + t * speed` is within `reach` of 0."""
    if abs(speed) < _PARALLEL:
        return (-NEVER, NEVER) if abs(offset) < reach - HAIR else (NEVER, -NEVER)
    middle, half = -offset / speed, reach / abs(speed)
    return middle - half, middle + half


@inline
def _spans(viewer: Block, block: Block, ux: float, uy: float) -> tuple[float, float]:
    right, ahead = local(viewer, block.x, block.y)
    across = span(right, ux * viewer.dy - uy * viewer.dx, viewer.half_width + extent(block, viewer.dy, -viewer.dx))
    along = span(ahead, ux * viewer.dx + uy * viewer.dy, viewer.half_depth + extent(block, viewer.dx, viewer.dy))
    return max(across[0], along[0]), min(across[1], along[1])


@inline
def passage(mover: Block, ux: float, uy: float, other: Block) -> tuple[float, float]:
    """How far a block slides before it runs into another, and before it is clear again. Both are `NEVER` if it misses.

    Brushing past is a miss, and so is leaving a block that it touches.
    """
    aside = (other.x - mover.x) * uy - (other.y - mover.y) * ux
    if abs(aside) >= extent(mover, uy, -ux) + extent(other, uy, -ux) - HAIR:
        return NEVER, NEVER
    theirs, ours = _spans(other, mover, ux, uy), _spans(mover, other, -ux, -uy)
    enter, leave = max(theirs[0], ours[0], 0.0), min(theirs[1], ours[1])
    return (enter, leave) if leave - enter > HAIR else (NEVER, NEVER)


@kernel
def free_run(mover: Block, ux: float, uy: float, other: Block) -> float:
    """How far a block can slide before it touches another; `NEVER` if that is not in its way."""
    return passage(mover, ux, uy, other)[0]


@inline
def lines_crossing(block: Block, x: float, y: float, to_x: N, to_y: N) -> int:
    """The set of the lines from a point that run through a block. One that only grazes it does not."""
    right, ahead = local(block, (x + to_x) / 2, (y + to_y) / 2)
    half_x, half_y, wide, deep = (to_x - x) / 2, (to_y - y) / 2, block.half_width - HAIR, block.half_depth - HAIR
    across, along = half_x * block.dy - half_y * block.dx, half_x * block.dx + half_y * block.dy
    is_in_line = abs(right * along - ahead * across) < wide * abs(along) + deep * abs(across)
    return is_in_line & (abs(right) < wide + abs(across)) & (abs(ahead) < deep + abs(along))


@inline
def crosses(block: Block, x: float, y: float, to_x: float, to_y: float) -> bool:
    return lines_crossing(block, x, y, to_x, to_y) != 0


@inline
def quarter(block: Block, x: float, y: float) -> Quarter:
    """Where a point lies. One on a dividing line is to the front or the rear."""
    right, ahead = local(block, x, y)
    if abs(ahead) - block.half_depth >= abs(right) - block.half_width - HAIR:
        return Quarter.FRONT if ahead >= 0 else Quarter.REAR
    return Quarter.RIGHT if right > 0 else Quarter.LEFT


@inline
def turned(block: Block, towards: Quarter) -> Block:
    """The same ground, with another of its edges as the front."""
    if towards == Quarter.FRONT:
        return block
    if towards == Quarter.REAR:
        return faced(block, -block.dx, -block.dy)
    sign = 1.0 if towards == Quarter.RIGHT else -1.0
    return Block(block.x, block.y, sign * block.dy, -sign * block.dx, block.half_depth, block.half_width)


@kernel
def in_arc(block: Block, other: Block) -> bool:
    """Whether any part of another block is in the front arc, which opens at 45 degrees from each front corner."""
    right, ahead = local(block, other.x, other.y)
    ahead -= block.half_depth
    if ahead >= max(abs(right) - block.half_width, 0.0):
        return True
    side = 1.0 if right > 0 else -1.0
    inwards = extent(other, block.dx - side * block.dy, block.dy + side * block.dx)
    if ahead + inwards < abs(right) - block.half_width - HAIR or ahead + extent(other, block.dx, block.dy) <= HAIR:
        return False
    for across in (-other.half_width, other.half_width):
        for along in (-other.half_depth, other.half_depth):
            x, y = other.x + across * other.dy + along * other.dx, other.y - across * other.dx + along * other.dy
            right, ahead = local(block, x, y)
            if ahead - block.half_depth >= max(abs(right) - block.half_width - HAIR, HAIR):
                return True
    return free_run(block, block.dx, block.dy, other) < NEVER  # it may lie across the whole arc
