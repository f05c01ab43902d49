"""The geometry kernels against slow, independent methods: sampling the edges, and moving in small steps."""

import math

import numpy as np
import pytest

from sim.jit import dtype_of, entry
from sim.simd import LANES, load_vector
from sim.tabletop import geometry, terrain
from sim.tabletop.blocks import EPSILON, Block, bearing, collide, corners, heading
from sim.tabletop.geometry import (
    INF,
    Quadrant,
    gap,
    in_arc,
    moved,
    overlap,
    quadrant,
    sweep_distance,
    sweep_interval,
    touch,
    turned,
)
from sim.tabletop.scenario import Tabletop, Terrain
from sim.tabletop.steering import detour, detours
from sim.tabletop.validation import overlaps_area

SQUARE = Block(0.0, 0.0, 0.0, 1.0, 2.0, 2.0)
TABLE = Tabletop.model_validate(
    {
        "areas": {
            "pond": {"type": "water", "position": [50, 50], "radius": 5},
            "wood": {"type": "woods", "position": [20, 50], "size": [10, 20], "facing": 90},
        }
    }
)
POND, WOOD = 1, 2
TERRAIN = np.frombuffer(
    terrain.packed_terrain(TABLE, {"water": Terrain(), "woods": Terrain()}), dtype_of(terrain.TerrainMap)
)[0]


def pairs(count):
    rng = np.random.default_rng(1)
    for _ in range(count):
        yield [Block(*rng.uniform(-9, 9, 2), *heading(rng.uniform(0, 360)), *rng.uniform(0.5, 6, 2)) for _ in "ab"]


def edge_points(block, each=60):
    points = np.array(corners(block))
    return np.concatenate([np.linspace(a, b, each) for a, b in zip(points, np.roll(points, 1, 0), strict=True)])


def opposite(block):
    return Block(-block.x, -block.y, -block.dx, -block.dy, block.half_width, block.half_depth)


def test_bearings_run_clockwise_from_straight_up():
    assert [heading(degrees) for degrees in (0, 90, 180, -90)] == [(0, 1), (1, 0), (0, -1), (-1, 0)]
    assert heading(213.3) == tuple(-part for part in heading(33.3))
    assert bearing(*heading(250)) == 250


def test_the_gap_is_the_least_distance_between_the_edges():
    for one, other in pairs(200):
        assert overlap(one, other) == collide(one, other)
        if not overlap(one, other):
            least = np.linalg.norm(edge_points(one)[:, None] - edge_points(other), axis=2).min()
            assert least - 12 / 59 <= gap(one, other) <= least + EPSILON
            assert geometry.separation(one, other) <= gap(one, other) + EPSILON


def test_a_sweep_interval_starts_in_contact_and_ends_clear():
    hits = 0
    for one, other in pairs(300):
        enter, leave = sweep_interval(one, 0.6, 0.8, other)
        for step in np.arange(0.01, 40, 0.7):
            assert collide(moved(one, 0.6, 0.8, step), other) == (enter < step < leave)
        if 0 < enter < INF:
            hits += 1
            there = moved(one, 0.6, 0.8, enter)
            assert touch(there, other)
            assert not overlap(there, other)
            assert sweep_distance(there, -0.6, -0.8, other) == INF
    assert hits > 20


def test_blocks_side_by_side_slide_past_each_other():
    assert sweep_distance(SQUARE, 0.0, 1.0, SQUARE._replace(x=4.0)) == INF
    assert sweep_distance(SQUARE, 1.0, 0.0, SQUARE._replace(x=4.0)) == 0


def test_the_arc_opens_from_the_front_corners():
    places = [(11.9, 12), (12.1, 12), (0, -5), (-5, 0)]
    assert [quadrant(SQUARE, *place) for place in places] == [
        Quadrant.FRONT,
        Quadrant.RIGHT,
        Quadrant.REAR,
        Quadrant.LEFT,
    ]
    assert in_arc(SQUARE, Block(20.0, 4.0, 0.0, 1.0, 40.0, 1.0))  # neither its centre nor a corner is in it
    assert not in_arc(SQUARE, SQUARE._replace(x=4.0))
    assert turned(SQUARE._replace(half_width=6.0), Quadrant.LEFT) == (0, 0, -1, 0, 2, 6)
    for one, other in pairs(400):
        if not overlap(one, other):
            right, ahead = geometry.to_local(one, *edge_points(other, 400).T)
            inside = (ahead - one.half_depth - np.maximum(abs(right) - one.half_width, 0)).max()
            assert abs(inside) < 0.05 or in_arc(one, other) == (inside > 0)


def test_resizing_keeps_the_middle_of_the_front_edge():
    assert geometry.resized_from_front(Block(10.0, 0.0, 1.0, 0.0, 4.0, 1.0), 2.0, 3.0) == (8, 0, 1, 0, 2, 3)


def test_detours_alternate_between_the_two_sides():
    turns = detours([30, 90])
    assert [bearing(*detour(*heading(100), turns, attempt)) for attempt in range(5)] == [100, 130, 70, 190, 10]


def test_the_other_side_measures_exactly_the_same():
    for one, other in pairs(100):
        assert gap(one, other) == gap(opposite(one), opposite(other)) == gap(other, one)
        assert sweep_interval(one, 0.6, 0.8, other) == sweep_interval(opposite(one), -0.6, -0.8, opposite(other))


def test_points_and_lines_find_their_areas():
    assert [terrain.areas_at(TERRAIN, 3, *at) for at in ((3, 4), (4, 4), (-39, 4), (-30, 6))] == [POND, 0, WOOD, 0]
    assert terrain.areas_crossed(TERRAIN, 3, -45.0, 0.0, 10.0, 0.0) == POND | WOOD
    assert terrain.areas_crossed(TERRAIN, POND, -45.0, 0.0, -6.0, 0.0) == 0
    assert terrain.area_set(TABLE, {"water": False, "woods": True}, bool) == WOOD


@pytest.mark.parametrize(("y", "depth", "seen"), [(-6, 0, True), (-2, 3, True), (-1, 3, False), (6, 50, False)])
def test_sight_goes_a_little_way_into_an_area_and_never_through(y, depth, seen):
    assert terrain.line_of_sight(TERRAIN, WOOD, -30, -20, -30, y, depth) == seen
    assert terrain.line_of_sight(TERRAIN, WOOD, -30, y, -30, -20, depth) == seen


def test_a_block_stops_at_a_circle_and_at_the_edge():
    for block, _ in pairs(150):
        run = terrain.sweep_to_areas(TERRAIN, POND, block, 0.6, 0.8)
        steps = np.arange(0, 25, 0.05)
        first = next((step for step in steps if overlaps_area(TABLE, moved(block, 0.6, 0.8, step), "pond")), INF)
        assert run == pytest.approx(first, abs=0.051)
        assert terrain.areas_under(TERRAIN, POND, block) == (first == 0)
        run = terrain.sweep_to_edge(TERRAIN, block, -0.6, 0.8)
        assert abs(np.array(corners(moved(block, -0.6, 0.8, run)))).max() == pytest.approx(50)
        assert not terrain.on_table(TERRAIN, moved(block, -0.6, 0.8, run + 0.01))


def test_the_kernels_compile_and_agree_with_python():
    def measure(ground, one, other):
        x, y = geometry.to_local(other, one.x, one.y)
        geometry.store_block(ground.areas[5].at, turned(one, quadrant(one, x, y)))
        one = geometry.block_of(ground.areas[5].at)
        sets = terrain.areas_at(ground, 3, x, y) + terrain.areas_under(ground, 3, one)
        sets += terrain.areas_crossed(ground, 3, x, y, one.x, one.y) + terrain.line_of_sight(
            ground, 3, x, y, 9.0, 9.0, 1.0
        )
        runs = min(terrain.sweep_to_areas(ground, 3, one, 0.6, 0.8), terrain.sweep_to_edge(ground, one, 0.6, 0.8))
        return gap(one, other) + in_arc(one, other) + touch(one, other) + terrain.on_table(ground, one) + sets + runs

    compiled, ground = entry(measure), np.array([TERRAIN])[0]
    for one, other in pairs(30):
        one, other = Block(*map(float, one)), Block(*map(float, other))
        assert math.isclose(compiled(ground, one, other), measure(ground, one, other))


def test_a_line_crosses_a_block_if_a_point_along_it_is_inside():
    crossed = 0
    for block, other in pairs(300):
        start, end = corners(other)[0], corners(other)[2]
        is_crossed = any(geometry.distance_to(block, *point) == 0 for point in np.linspace(start, end, 400))
        assert geometry.crosses(block, *start, *end) == is_crossed
        crossed += is_crossed
    assert 30 < crossed < 270


def test_lines_blocked_agrees_with_line_of_sight():
    screened = 0
    for xs, ys in np.random.default_rng(2).uniform(-45, 15, (300, 2, 1 + LANES)) * [[1], [0.4]]:
        hidden = terrain.lines_blocked(TERRAIN, POND | WOOD, xs[0], ys[0], load_vector(xs, 1), load_vector(ys, 1))
        for place, end in enumerate(zip(xs[1:], ys[1:], strict=True)):
            line = xs[0], ys[0], *end
            assert hidden >> place & 1 != terrain.line_of_sight(TERRAIN, POND | WOOD, *line, INF)
        screened += hidden.bit_count()
    assert screened > 100


def test_squares_collide_if_only_their_corners_overlap():
    """Their centres are then almost as far apart as their bounding circles allow."""
    assert collide(SQUARE, SQUARE._replace(x=3.999, y=3.999))
    assert not collide(SQUARE, SQUARE._replace(x=4.0, y=4.0))
