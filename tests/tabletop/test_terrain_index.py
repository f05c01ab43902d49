"""The terrain index and the axis-aligned boxes against the exact geometry, on random terrain."""

import random

import numpy as np
import pytest

from sim.jit import dtype_of, new
from sim.tabletop import terrain, terrain_index
from sim.tabletop.aabb import box_gap, boxes_within, squared_distance
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import INF, Footprint, block_of, distance_to, gap, store_block
from sim.tabletop.scenario import Tabletop, Terrain

AREAS = 10
ALL = (1 << AREAS) - 1


def scattered(rng):
    areas = {}
    for number in range(AREAS):
        shape = {"size": [rng.uniform(0.2, 25), rng.uniform(0.2, 12)], "facing": rng.uniform(0, 180)}
        where = {"type": "woods", "position": [rng.uniform(0, 100), rng.uniform(0, 60)]}
        areas[f"a{number}"] = where | (shape if number % 2 else {"radius": rng.uniform(1, 9)})
    table = Tabletop.model_validate({"depth": 60, "areas": areas})
    ground = np.frombuffer(terrain.packed_terrain(table, {"woods": Terrain()}), dtype_of(terrain.TerrainMap))[0]
    return ground.index, ground


def box(rng):
    """It may reach over the table's edge."""
    at = new(Footprint)[0]
    store_block(at, Block(rng.uniform(-55, 55), rng.uniform(-35, 35), 0.0, 1.0, rng.uniform(0, 8), rng.uniform(0, 4)))
    return at


def corner(rng, at):
    return at.x + rng.choice((-1, 1)) * at.half_width, at.y + rng.choice((-1, 1)) * at.half_depth


def test_axis_aligned_distances_agree_with_the_general_ones():
    rng = random.Random(1)
    for _ in range(100):
        one, other = box(rng), box(rng)
        distance = gap(block_of(one), block_of(other))
        assert box_gap(one, other) == pytest.approx(distance)
        assert squared_distance(one, other.x, other.y) == pytest.approx(
            distance_to(block_of(one), other.x, other.y) ** 2
        )
        assert boxes_within(one, other, distance)
        assert distance == 0 or not boxes_within(one, other, 0.99 * distance)


@pytest.mark.parametrize("seed", range(3))
def test_a_search_misses_no_area_and_rules_out_most(seed):
    rng, kept = random.Random(seed), []
    index, ground = scattered(rng)
    for _ in range(60):
        one, other = box(rng), box(rng)
        line = *corner(rng, one), *corner(rng, other)
        half_size = max(one.half_width, other.half_width), max(one.half_depth, other.half_depth)
        crossed = terrain.areas_crossed(ground, ALL, *line)
        for exact, found in (
            (crossed, terrain_index.areas_along(index, *line)),
            (crossed, terrain_index.areas_between(index, ALL, line[:2], line[2:], (0.0, 0.0))),
            (crossed, terrain_index.areas_between(index, ALL, (one.x, one.y), (other.x, other.y), half_size)),
            (terrain.areas_under(ground, ALL, block_of(one)), terrain_index.areas_around(index, one, 0.0)),
        ):
            assert exact & ~found == 0
            kept.append(int(found).bit_count())
    assert 0 < np.mean(kept) < AREAS / 3


def test_a_segment_that_is_classified_as_certain_agrees_with_the_exact_test():
    rng, answers = random.Random(1), set()
    index, ground = scattered(rng)
    for _ in range(100):
        x, y, to_x, to_y = line = *corner(rng, box(rng)), *corner(rng, box(rng))
        for area in range(AREAS):
            misses, runs_through = terrain_index.classify_segment(index.circles[area], x, y, to_x - x, to_y - y)
            assert not (misses and terrain.areas_crossed(ground, 1 << area, *line))
            assert not (runs_through and terrain.line_of_sight(ground, 1 << area, *line, INF))
            answers.add((misses, runs_through))
    assert answers == {(True, False), (False, True), (False, False)}
