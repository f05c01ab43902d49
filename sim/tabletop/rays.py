"""Eight rays from one point, tested against the terrain at once. `terrain` has the same tests for a single ray."""

from typing import NamedTuple

from sim.engine.bits import pop_lowest
from sim.jit import inline, unsigned
from sim.simd import Vector, broadcast, maximum, select, sqrt
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, block_of, to_local
from sim.tabletop.terrain import AreaShape, TerrainMap

_PARALLEL = 1e-8
_NO_SPEED = 1e-30  # stands for 0, so that a parallel ray enters and leaves very far away


class Rays(NamedTuple):
    """Their common start, and each one's unit direction and length."""

    x: float
    y: float
    ux: Vector
    uy: Vector
    length: Vector


@inline
def lesser(one: Vector, other: Vector) -> Vector:
    return select(one < other, one, other)


@inline
def rays_to(x: float, y: float, to_x: Vector, to_y: Vector) -> Rays:
    across, along = to_x - x, to_y - y
    length = sqrt(across * across + along * along)
    scale = broadcast(1.0) / maximum(length, 1e-12)
    return Rays(x, y, across * scale, along * scale, length)


@inline
def _along_and_aside(rays: Rays, x: float, y: float) -> tuple[Vector, Vector]:
    return (x - rays.x) * rays.ux + (y - rays.y) * rays.uy, (x - rays.x) * rays.uy - (y - rays.y) * rays.ux


@inline
def areas_near_rays(terrain: TerrainMap, among: int, rays: Rays, lanes: int) -> int:
    """The areas that a ray in the mask `lanes` may meet. Only their bounding circles are tested."""
    found = 0
    while among:
        number, among = pop_lowest(among)
        circles = terrain.index.circles[unsigned(number)]
        along, aside = _along_and_aside(rays, circles.x, circles.y)
        near = (abs(aside) <= circles.outer) & (along >= -circles.outer) & (along - rays.length <= circles.outer)
        found |= int(near & lanes != 0) << number
    return found


@inline
def _slab_intervals(offset: float, speeds: Vector, reach: float) -> tuple[Vector, Vector]:
    crossing = abs(speeds) >= _PARALLEL
    speeds = select(crossing, speeds, _NO_SPEED)
    middle, half = broadcast(-offset) / speeds, select(crossing, broadcast(reach), reach - EPSILON) / abs(speeds)
    return middle - half, middle + half


@inline
def ray_intervals(area: AreaShape, rays: Rays) -> tuple[Vector, Vector]:
    """How far along each ray it enters and leaves an area. If it misses, it leaves no later than it enters."""
    at = area.at
    if area.radius:
        along, aside = _along_and_aside(rays, at.x, at.y)
        half = sqrt(maximum(area.radius * area.radius - aside * aside, 0.0))
        return maximum(along - half, 0.0), along + half
    right, ahead = to_local(block_of(at), rays.x, rays.y)
    wide = _slab_intervals(right, rays.ux * at.dy - rays.uy * at.dx, at.half_width)
    deep = _slab_intervals(ahead, rays.ux * at.dx + rays.uy * at.dy, at.half_depth)
    return maximum(select(wide[0] > deep[0], wide[0], deep[0]), 0.0), lesser(wide[1], deep[1])


@inline
def runs_to_area(area: AreaShape, rays: Rays) -> Vector:
    """How far each ray goes to an area, whatever its length: 0 if it starts there, `INF` or more if it misses."""
    enter, leave = ray_intervals(area, rays)
    return select(leave > enter + EPSILON, enter, INF)


@inline
def crossing_and_blocked(area: AreaShape, rays: Rays, depth: float) -> tuple[int, int]:
    """The masks of the rays that meet an area, and of those whose sight it would block, as in `line_of_sight`."""
    enter, leave = ray_intervals(area, rays)
    inside = lesser(leave, rays.length) - enter
    crossing = inside > EPSILON
    return crossing, crossing & (enter > EPSILON) & (leave < rays.length - EPSILON) | (inside > depth + EPSILON)


@inline
def rays_in_sight(terrain: TerrainMap, rays: Rays, lanes: int, depth: float) -> int:
    """Those of the mask `lanes` whose ends can see each other."""
    among = areas_near_rays(terrain, terrain.blocks_sight, rays, lanes)
    while among:
        number, among = pop_lowest(among)
        lanes &= ~crossing_and_blocked(terrain.areas[unsigned(number)], rays, depth)[1]
    return lanes
