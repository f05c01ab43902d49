"""The kernels against slow methods that share nothing with them: points spread along the edges, and small steps."""

import math

import numpy as np
import pytest

from sim.jit import dtype_of, entry
from sim.tabletop import geometry, terrain
from sim.tabletop.blocks import HAIR, Block, bearing, collide, corners, heading
from sim.tabletop.geometry import NEVER, Quarter, free_run, gap, in_arc, moved, overlap, passage, quarter, touch, turned
from sim.tabletop.review import stands_in
from sim.tabletop.scenario import Table
from sim.vectors import EIGHT, vector

SQUARE = Block(0.0, 0.0, 0.0, 1.0, 2.0, 2.0)
TABLE = Table.model_validate(
    {
        "areas": {
            "pond": {"type": "water", "position": [50, 50], "radius": 5},
            "wood": {"type": "woods", "position": [20, 50], "size": [10, 20], "facing": 90},
        }
    }
)
POND, WOOD = 1, 2
SURFACE = np.frombuffer(terrain.packed_surface(TABLE), dtype_of(terrain.Surface))[0]


def pairs(count):
    rng = np.random.default_rng(1)
    for _ in range(count):
        yield [Block(*rng.uniform(-9, 9, 2), *heading(rng.uniform(0, 360)), *rng.uniform(0.5, 6, 2)) for _ in "ab"]


def rim(block, each=60):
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
            least = np.linalg.norm(rim(one)[:, None] - rim(other), axis=2).min()
            assert least - 12 / 59 <= gap(one, other) <= least + HAIR
            assert geometry.separation(one, other) <= gap(one, other) + HAIR


def test_a_slide_ends_in_contact_and_a_passage_ends_clear():
    hits = 0
    for one, other in pairs(300):
        enter, leave = passage(one, 0.6, 0.8, other)
        for step in np.arange(0.01, 40, 0.7):
            assert collide(moved(one, 0.6, 0.8, step), other) == (enter < step < leave)
        if 0 < enter < NEVER:
            hits += 1
            there = moved(one, 0.6, 0.8, enter)
            assert touch(there, other)
            assert not overlap(there, other)
            assert free_run(there, -0.6, -0.8, other) == NEVER
    assert hits > 20


def test_blocks_side_by_side_slide_past_each_other():
    assert free_run(SQUARE, 0.0, 1.0, SQUARE._replace(x=4.0)) == NEVER
    assert free_run(SQUARE, 1.0, 0.0, SQUARE._replace(x=4.0)) == 0


def test_the_arc_opens_from_the_front_corners():
    places = [(11.9, 12), (12.1, 12), (0, -5), (-5, 0)]
    assert [quarter(SQUARE, *place) for place in places] == [Quarter.FRONT, Quarter.RIGHT, Quarter.REAR, Quarter.LEFT]
    assert in_arc(SQUARE, Block(20.0, 4.0, 0.0, 1.0, 40.0, 1.0))  # neither its centre nor a corner is in it
    assert not in_arc(SQUARE, SQUARE._replace(x=4.0))
    assert turned(SQUARE._replace(half_width=6.0), Quarter.LEFT) == (0, 0, -1, 0, 2, 6)
    for one, other in pairs(400):
        if not overlap(one, other):
            right, ahead = geometry.local(one, *rim(other, 400).T)
            inside = (ahead - one.half_depth - np.maximum(abs(right) - one.half_width, 0)).max()
            assert abs(inside) < 0.05 or in_arc(one, other) == (inside > 0)


def test_the_other_side_measures_exactly_the_same():
    for one, other in pairs(100):
        assert gap(one, other) == gap(opposite(one), opposite(other)) == gap(other, one)
        assert passage(one, 0.6, 0.8, other) == passage(opposite(one), -0.6, -0.8, opposite(other))


def test_points_and_lines_find_their_areas():
    assert [terrain.areas_at(SURFACE, 3, *at) for at in ((3, 4), (4, 4), (-39, 4), (-30, 6))] == [POND, 0, WOOD, 0]
    assert terrain.areas_crossed(SURFACE, 3, -45.0, 0.0, 10.0, 0.0) == POND | WOOD
    assert terrain.areas_crossed(SURFACE, POND, -45.0, 0.0, -6.0, 0.0) == 0
    assert terrain.area_set(TABLE, {"water": False, "woods": True}, bool) == WOOD


@pytest.mark.parametrize(("y", "depth", "seen"), [(-6, 0, True), (-2, 3, True), (-1, 3, False), (6, 50, False)])
def test_sight_goes_a_little_way_into_an_area_and_never_through(y, depth, seen):
    assert terrain.sees(SURFACE, WOOD, -30, -20, -30, y, depth) == seen
    assert terrain.sees(SURFACE, WOOD, -30, y, -30, -20, depth) == seen


def test_a_block_stops_at_a_circle_and_at_the_edge():
    for block, _ in pairs(150):
        run = terrain.run_to_areas(SURFACE, POND, block, 0.6, 0.8)
        steps = np.arange(0, 25, 0.05)
        first = next((step for step in steps if stands_in(TABLE, moved(block, 0.6, 0.8, step), "pond")), NEVER)
        assert run == pytest.approx(first, abs=0.051)
        assert terrain.areas_under(SURFACE, POND, block) == (first == 0)
        run = terrain.run_to_edge(SURFACE, block, -0.6, 0.8)
        assert abs(np.array(corners(moved(block, -0.6, 0.8, run)))).max() == pytest.approx(50)
        assert not terrain.on_table(SURFACE, moved(block, -0.6, 0.8, run + 0.01))


def test_the_kernels_compile_and_agree_with_python():
    def measure(surface, one, other):
        x, y = geometry.local(other, one.x, one.y)
        geometry.put(surface.areas[5].at, turned(one, quarter(one, x, y)))
        one = geometry.block_of(surface.areas[5].at)
        sets = terrain.areas_at(surface, 3, x, y) + terrain.areas_under(surface, 3, one)
        sets += terrain.areas_crossed(surface, 3, x, y, one.x, one.y) + terrain.sees(surface, 3, x, y, 9.0, 9.0, 1.0)
        runs = min(terrain.run_to_areas(surface, 3, one, 0.6, 0.8), terrain.run_to_edge(surface, one, 0.6, 0.8))
        return gap(one, other) + in_arc(one, other) + touch(one, other) + terrain.on_table(surface, one) + sets + runs

    compiled, surface = entry(measure), np.array([SURFACE])[0]
    for one, other in pairs(30):
        one, other = Block(*map(float, one)), Block(*map(float, other))
        assert math.isclose(compiled(surface, one, other), measure(surface, one, other))


def test_a_line_crosses_a_block_if_a_point_along_it_is_inside():
    crossed = 0
    for block, other in pairs(300):
        start, end = corners(other)[0], corners(other)[2]
        is_crossed = any(geometry.distance_to(block, *point) == 0 for point in np.linspace(start, end, 400))
        assert geometry.crosses(block, *start, *end) == is_crossed
        crossed += is_crossed
    assert 30 < crossed < 270


def test_the_quick_test_for_screens_agrees_with_sight():
    screened = 0
    for xs, ys in np.random.default_rng(2).uniform(-45, 15, (300, 2, 1 + EIGHT)) * [[1], [0.4]]:
        hidden = terrain.lines_screened(SURFACE, POND | WOOD, xs[0], ys[0], vector(xs, 1), vector(ys, 1))
        for place, end in enumerate(zip(xs[1:], ys[1:], strict=True)):
            line = xs[0], ys[0], *end
            near = terrain.areas_near(SURFACE, POND | WOOD, *line, 0.0)
            assert terrain.areas_crossed(SURFACE, POND | WOOD, *line) & ~near == 0
            assert hidden >> place & 1 != terrain.sees(SURFACE, POND | WOOD, *line, NEVER)
        screened += hidden.bit_count()
    assert screened > 100
