"""Distances, overlaps, sweeps and arcs between blocks. A direction is a unit vector (ux, uy), never an angle."""

import math
from enum import IntEnum

from sim.jit import Float, Record, inline, kernel, pack
from sim.simd import N
from sim.tabletop import blocks
from sim.tabletop.blocks import EPSILON, Block

INF = 1e9  # the distance to something that is never reached; finite, so that arithmetic on it cannot give NaN
_PARALLEL = 1e-8


class Quadrant(IntEnum):
    """The four regions round a block, clockwise. Lines at 45 degrees from its corners divide them."""

    FRONT = 0
    RIGHT = 1
    REAR = 2
    LEFT = 3


class Footprint(Record):
    """A `Block` as a field of a record. Python can assign a block to it; kernels use `store_block`."""

    x: Float
    y: Float
    dx: Float
    dy: Float
    half_width: Float
    half_depth: Float


def packed_footprint(block: Block) -> bytes:
    """The bytes of a `Footprint`, for `jit.pack`."""
    return pack(Footprint, **block._asdict())


@inline
def block_of(at: Footprint) -> Block:
    return Block(at.x, at.y, at.dx, at.dy, at.half_width, at.half_depth)


@inline
def store_block(at: Footprint, block: Block) -> None:
    at.x, at.y, at.dx, at.dy, at.half_width, at.half_depth = block


@inline
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inline
def direction(x: float, y: float) -> tuple[float, float, float]:
    """A vector's unit direction, and its length. The zero vector has the direction (0, 0)."""
    size = length(x, y)
    scale = 1.0 / max(size, 1e-12)
    return x * scale, y * scale, size


@inline
def moved(block: Block, ux: float, uy: float, distance: float) -> Block:
    x, y = block.x + ux * distance, block.y + uy * distance
    return Block(x, y, block.dx, block.dy, block.half_width, block.half_depth)


@inline
def faced(block: Block, dx: float, dy: float) -> Block:
    """The block turned about its centre to face along (dx, dy)."""
    return Block(block.x, block.y, dx, dy, block.half_width, block.half_depth)


@inline
def resized_from_front(block: Block, half_width: float, half_depth: float) -> Block:
    """The block with another size. The middle of its front edge stays where it is."""
    at = moved(block, block.dx, block.dy, block.half_depth - half_depth)
    return Block(at.x, at.y, at.dx, at.dy, half_width, half_depth)


@inline
def rotated(ux: float, uy: float, sin: float, cos: float) -> tuple[float, float]:
    """A direction turned clockwise by the angle with this sine and cosine."""
    return ux * cos + uy * sin, uy * cos - ux * sin


to_world = inline(blocks.to_world)


@inline
def to_local(block: Block, x: N, y: N) -> tuple[N, N]:
    """A point in a block's local coordinates: how far it is to the right of the centre, and how far ahead."""
    x, y = x - block.x, y - block.y
    return x * block.dy - y * block.dx, x * block.dx + y * block.dy


@inline
def extent(block: Block, ux: N, uy: N) -> N:
    """How far a block reaches from its centre along a direction: half the length of its projection."""
    return block.half_width * abs(ux * block.dy - uy * block.dx) + block.half_depth * abs(ux * block.dx + uy * block.dy)


@inline
def _squared_distance(block: Block, right: float, ahead: float) -> float:
    """The squared distance from a block to a point that is given in its local coordinates."""
    across, along = max(abs(right) - block.half_width, 0.0), max(abs(ahead) - block.half_depth, 0.0)
    return across * across + along * along


@inline
def distance_to(block: Block, x: float, y: float) -> float:
    """The distance from a block's edge to a point; 0 if the point is inside."""
    right, ahead = to_local(block, x, y)
    return math.sqrt(_squared_distance(block, right, ahead))


@inline
def _axis_gap(viewer: Block, block: Block) -> float:
    """The larger of the gaps between two blocks along the two axes of `viewer`."""
    right, ahead = to_local(viewer, block.x, block.y)
    across = abs(right) - viewer.half_width - extent(block, viewer.dy, -viewer.dx)
    return max(across, abs(ahead) - viewer.half_depth - extent(block, viewer.dx, viewer.dy))


@kernel
def separation(one: Block, other: Block) -> float:
    """The separating-axis test: the largest gap along the blocks' four axes. At most `gap`; negative in an overlap."""
    return max(_axis_gap(one, other), _axis_gap(other, one))


@inline
def overlap(one: Block, other: Block) -> bool:
    """Whether two blocks overlap by more than `EPSILON`."""
    return separation(one, other) < -EPSILON


@inline
def touch(one: Block, other: Block) -> bool:
    """Whether two blocks are in contact or overlap."""
    return separation(one, other) <= EPSILON


@inline
def _nearest_corner(viewer: Block, block: Block) -> float:
    """The squared distance from `viewer` to the nearest corner of `block`."""
    right, ahead = to_local(viewer, block.x, block.y)
    cos, sin = block.dx * viewer.dx + block.dy * viewer.dy, block.dx * viewer.dy - block.dy * viewer.dx
    wide_x, wide_y = block.half_width * cos, -block.half_width * sin
    front_x, front_y = right + block.half_depth * sin, ahead + block.half_depth * cos
    back_x, back_y = right - block.half_depth * sin, ahead - block.half_depth * cos
    return min(
        min(
            _squared_distance(viewer, front_x + wide_x, front_y + wide_y),
            _squared_distance(viewer, front_x - wide_x, front_y - wide_y),
        ),
        min(
            _squared_distance(viewer, back_x + wide_x, back_y + wide_y),
            _squared_distance(viewer, back_x - wide_x, back_y - wide_y),
        ),
    )


@kernel
def gap(one: Block, other: Block) -> float:
    """The distance from edge to edge; 0 if they touch. Compare it with a range as `gap <= reach + EPSILON`."""
    if max(_axis_gap(one, other), _axis_gap(other, one)) <= EPSILON:
        return 0.0
    return math.sqrt(min(_nearest_corner(one, other), _nearest_corner(other, one)))


@inline
def slab_interval(offset: float, speed: float, reach: float) -> tuple[float, float]:
    """The interval of t in which `offset + t * speed` is within `reach` of 0. An empty one is (INF, -INF)."""
    if abs(speed) < _PARALLEL:
        return (-INF, INF) if abs(offset) < reach - EPSILON else (INF, -INF)
    middle, half = -offset / speed, reach / abs(speed)
    return middle - half, middle + half


@inline
def _slab_intervals(viewer: Block, block: Block, ux: float, uy: float) -> tuple[float, float]:
    right, ahead = to_local(viewer, block.x, block.y)
    across = slab_interval(
        right, ux * viewer.dy - uy * viewer.dx, viewer.half_width + extent(block, viewer.dy, -viewer.dx)
    )
    along = slab_interval(
        ahead, ux * viewer.dx + uy * viewer.dy, viewer.half_depth + extent(block, viewer.dx, viewer.dy)
    )
    return max(across[0], along[0]), min(across[1], along[1])


@inline
def sweep_interval(mover: Block, ux: float, uy: float, other: Block) -> tuple[float, float]:
    """The distances at which a sliding block starts and stops overlapping another. Both are `INF` if it misses.

    Sliding along the other block's edge is a miss, and so is moving away from a block that it touches.
    """
    aside = (other.x - mover.x) * uy - (other.y - mover.y) * ux
    if abs(aside) >= extent(mover, uy, -ux) + extent(other, uy, -ux) - EPSILON:
        return INF, INF
    theirs, ours = _slab_intervals(other, mover, ux, uy), _slab_intervals(mover, other, -ux, -uy)
    enter, leave = max(theirs[0], ours[0], 0.0), min(theirs[1], ours[1])
    return (enter, leave) if leave - enter > EPSILON else (INF, INF)


@kernel
def sweep_distance(mover: Block, ux: float, uy: float, other: Block) -> float:
    """How far a block can slide before it touches another; `INF` if it misses."""
    return sweep_interval(mover, ux, uy, other)[0]


@inline
def lines_crossing(block: Block, x: float, y: float, to_x: N, to_y: N) -> int:
    """The mask of the segments from (x, y) that cross a block. Grazing its edge does not count."""
    right, ahead = to_local(block, (x + to_x) / 2, (y + to_y) / 2)
    half_x, half_y, wide, deep = (to_x - x) / 2, (to_y - y) / 2, block.half_width - EPSILON, block.half_depth - EPSILON
    across, along = half_x * block.dy - half_y * block.dx, half_x * block.dx + half_y * block.dy
    is_in_line = abs(right * along - ahead * across) < wide * abs(along) + deep * abs(across)
    return is_in_line & (abs(right) < wide + abs(across)) & (abs(ahead) < deep + abs(along))


@inline
def crosses(block: Block, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether one segment crosses a block."""
    return lines_crossing(block, x, y, to_x, to_y) != 0


@inline
def quadrant(block: Block, x: float, y: float) -> Quadrant:
    """The quadrant of a block in which a point lies. A point on a dividing line counts as front or rear."""
    right, ahead = to_local(block, x, y)
    if abs(ahead) - block.half_depth >= abs(right) - block.half_width - EPSILON:
        return Quadrant.FRONT if ahead >= 0 else Quadrant.REAR
    return Quadrant.RIGHT if right > 0 else Quadrant.LEFT


@inline
def turned(block: Block, towards: Quadrant) -> Block:
    """The same rectangle, with the edge on the side `towards` as its front."""
    if towards == Quadrant.FRONT:
        return block
    if towards == Quadrant.REAR:
        return faced(block, -block.dx, -block.dy)
    sign = 1.0 if towards == Quadrant.RIGHT else -1.0
    return Block(block.x, block.y, sign * block.dy, -sign * block.dx, block.half_depth, block.half_width)


@kernel
def in_arc(block: Block, other: Block) -> bool:
    """Whether any part of another block is in the front arc, which opens at 45 degrees from each front corner."""
    right, ahead = to_local(block, other.x, other.y)
    ahead -= block.half_depth
    if ahead >= max(abs(right) - block.half_width, 0.0):
        return True
    side = 1.0 if right > 0 else -1.0
    inwards = extent(other, block.dx - side * block.dy, block.dy + side * block.dx)
    if (
        ahead + inwards < abs(right) - block.half_width - EPSILON
        or ahead + extent(other, block.dx, block.dy) <= EPSILON
    ):
        return False
    for across in (-other.half_width, other.half_width):
        for along in (-other.half_depth, other.half_depth):
            x, y = to_world(other, across, along)
            right, ahead = to_local(block, x, y)
            if ahead - block.half_depth >= max(abs(right) - block.half_width - EPSILON, EPSILON):
                return True
    return sweep_distance(block, block.dx, block.dy, other) < INF  # it may lie across the whole arc
