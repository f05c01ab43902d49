"""The short cuts against the exact measures, on scattered terrain."""

import random

import numpy as np
import pytest

from sim.jit import dtype_of, new
from sim.tabletop import atlas, terrain
from sim.tabletop.blocks import Block
from sim.tabletop.boxes import apart, are_close, square_to
from sim.tabletop.geometry import NEVER, Footprint, block_of, distance_to, gap, put
from sim.tabletop.scenario import Table

AREAS = 10
ALL = (1 << AREAS) - 1


def scattered(rng):
    areas = {}
    for number in range(AREAS):
        shape = {"size": [rng.uniform(0.2, 25), rng.uniform(0.2, 12)], "facing": rng.uniform(0, 180)}
        where = {"type": "woods", "position": [rng.uniform(0, 100), rng.uniform(0, 60)]}
        areas[f"a{number}"] = where | (shape if number % 2 else {"radius": rng.uniform(1, 9)})
    table = Table.model_validate({"depth": 60, "areas": areas})
    index = np.frombuffer(atlas.packed_atlas(table), dtype_of(atlas.Atlas))[0]
    return index, np.frombuffer(terrain.packed_surface(table), dtype_of(terrain.Surface))[0]


def box(rng):
    """It may reach over the table's edge."""
    at = new(Footprint)[0]
    put(at, Block(rng.uniform(-55, 55), rng.uniform(-35, 35), 0.0, 1.0, rng.uniform(0, 8), rng.uniform(0, 4)))
    return at


def corner(rng, at):
    return at.x + rng.choice((-1, 1)) * at.half_width, at.y + rng.choice((-1, 1)) * at.half_depth


def test_boxes_are_measured_as_any_blocks_are():
    rng = random.Random(1)
    for _ in range(100):
        one, other = box(rng), box(rng)
        distance = gap(block_of(one), block_of(other))
        assert apart(one, other) == pytest.approx(distance)
        assert square_to(one, other.x, other.y) == pytest.approx(distance_to(block_of(one), other.x, other.y) ** 2)
        assert are_close(one, other, distance)
        assert distance == 0 or not are_close(one, other, 0.99 * distance)


@pytest.mark.parametrize("seed", range(3))
def test_a_search_misses_no_area_and_rules_out_most(seed):
    rng, kept = random.Random(seed), []
    index, surface = scattered(rng)
    for _ in range(60):
        one, other = box(rng), box(rng)
        line = *corner(rng, one), *corner(rng, other)
        crossed = terrain.areas_crossed(surface, ALL, *line)
        for exact, found in (
            (crossed, atlas.areas_along(index, *line)),
            (crossed, atlas.areas_between(index, ALL, one, other)),
            (terrain.areas_under(surface, ALL, block_of(one)), atlas.areas_round(index, one, 0.0)),
        ):
            assert exact & ~found == 0
            kept.append(int(found).bit_count())
    assert 0 < np.mean(kept) < AREAS / 3


def test_what_a_disc_is_sure_of_is_so():
    rng, answers = random.Random(1), set()
    index, surface = scattered(rng)
    for _ in range(100):
        x, y, to_x, to_y = line = *corner(rng, box(rng)), *corner(rng, box(rng))
        for area in range(AREAS):
            misses, runs_through = atlas.passing(index.discs[area], x, y, to_x - x, to_y - y)
            assert not (misses and terrain.areas_crossed(surface, 1 << area, *line))
            assert not (runs_through and terrain.sees(surface, 1 << area, *line, NEVER))
            answers.add((misses, runs_through))
    assert answers == {(True, False), (False, True), (False, False)}
