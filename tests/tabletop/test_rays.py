"""Eight rays at once give what `terrain` gives for each alone."""

import numpy as np
import pytest

from sim.jit import new
from sim.simd import ALL_LANES, LANES, Vector
from sim.tabletop import terrain as exact
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF
from sim.tabletop.rays import areas_near_rays, crossing_and_blocked, rays_in_sight, rays_to, runs_to_area
from sim.tabletop.scenario import Tabletop

DEPTH = 6.0
AREAS = [
    {"position": [30, 30], "radius": 10},
    {"position": [70, 60], "radius": 3},
    {"position": [60, 30], "size": [20, 10]},
    {"position": [30, 70], "size": [30, 2], "facing": 35},
]


def terrain_map():
    areas = {f"area_{number}": {"type": "wood"} | area for number, area in enumerate(AREAS)}
    table, terrain = Tabletop(width=100, depth=100, areas=areas), new(exact.TerrainMap)
    terrain.view(np.uint8)[:] = np.frombuffer(exact.packed_terrain(table, {"wood": Opaque()}), np.uint8)
    return terrain[0]


class Opaque:
    cover, blocks_sight, impassable = False, True, False

    def flags(self):
        return self


@pytest.mark.parametrize("step", [5.0, 0.001], ids=["along edges and axes", "anywhere"])
def test_each_lane_is_a_single_ray(step):
    terrain, rng, answers = terrain_map(), np.random.default_rng(0), set()
    among = terrain.blocks_sight
    for _ in range(30):
        points = np.round(rng.uniform(-30, 30, (1 + LANES, 2)) / step) * step
        (x, y), ends = points[0], points[1:]
        rays = rays_to(x, y, Vector(ends[:, 0]), Vector(ends[:, 1]))
        seen, near = rays_in_sight(terrain, rays, ALL_LANES, DEPTH), areas_near_rays(terrain, among, rays, ALL_LANES)
        for number, area in enumerate(terrain.areas[: len(AREAS)]):
            crossing, runs = crossing_and_blocked(area, rays, DEPTH)[0], runs_to_area(area, rays)
            for lane, end in enumerate(ends):
                crossed = exact.areas_crossed(terrain, 1 << number, x, y, *end)
                assert crossed == (crossing >> lane & 1) << number == crossed & near
                enter, leave = exact.ray_interval(area, x, y, rays.ux[lane], rays.uy[lane])
                assert min(runs[lane], INF) == (max(enter, 0.0) if leave > max(enter, 0.0) + EPSILON else INF)
                answers.add((seen >> lane & 1, crossed != 0))
        sights = [exact.line_of_sight(terrain, among, x, y, *end, DEPTH) for end in ends]
        assert [seen >> lane & 1 for lane in range(LANES)] == sights
    assert len(answers) == 4
