"""The unit index's queries against the exact geometry, applied to each unit in turn."""

import numpy as np
import pytest

from sim.engine.scenario import MAX_UNITS
from sim.engine.state import NOBODY
from sim.jit import dtype_of, entry
from sim.tabletop.blocks import EPSILON, Block, heading, to_world
from sim.tabletop.geometry import distance_to, gap, sweep_distance, touch
from sim.tabletop.scenario import MAX_LENGTH
from sim.tabletop.unit_index import (
    UnitIndex,
    index_unit,
    packed_unit_index,
    unindex_unit,
    units_along,
    units_in_path,
    units_near,
    units_touching,
)

EVERYONE = 2 * MAX_UNITS + 2
NEITHER = NOBODY, NOBODY
SQUARE = Block(0.0, 0.0, 0.0, 1.0, 2.0, 2.0)


def any_block(rng, spread=40):
    return Block(*rng.uniform(-spread, spread, 2), *heading(rng.uniform(0, 360)), *rng.uniform(0.5, 6, 2))


def indexed(blocks):
    index = np.zeros(1, dtype_of(UnitIndex)).view(np.recarray)[0]
    for number, block in enumerate(blocks):
        index_unit(index, number, block)
    return index


def listed(search, index, *query, exclude=NEITHER):
    found = np.zeros(EVERYONE, np.int64)
    return found[: search(index, *query, exclude, found)].tolist()


def on(rng):
    ground = any_block(rng)
    return units_touching, (ground,), lambda other: touch(ground, other)


def near(rng):
    x, y, reach = rng.uniform(0, 15, 3)
    return units_near, (x, y, reach), lambda other: distance_to(other, x, y) <= reach


def along(rng):
    (x, y, ux, uy, reach, _), run = any_block(rng), rng.uniform(0, 50)
    line = Block(x + ux * run / 2, y + uy * run / 2, ux, uy, 0.0, run / 2)
    return units_along, ((x, y, ux, uy, run), reach), lambda other: gap(line, other) <= reach


def in_path(rng):
    block, way, run = any_block(rng), heading(rng.uniform(0, 360)), rng.uniform(0, 50)
    return units_in_path, (block, *way, run), lambda other: sweep_distance(block, *way, other) <= run


@pytest.mark.parametrize("make_query", [on, near, along, in_path])
def test_a_search_lists_in_order_all_that_the_geometry_finds_and_few_more(make_query):
    rng, needed, given = np.random.default_rng(1), 0, 0
    blocks = [any_block(rng) for _ in range(EVERYONE)]
    index = indexed(blocks)
    for _ in range(30):
        search, query, holds = make_query(rng)
        found, exact = listed(search, index, *query), {n for n, block in enumerate(blocks) if holds(block)}
        assert found == sorted(set(found))
        assert exact <= set(found)
        needed, given = needed + len(exact), given + len(found)
    assert 100 < needed <= given < 1.4 * needed


def test_rounding_loses_no_unit_that_only_touches_even_on_the_largest_table():
    rng = np.random.default_rng(2)
    for _ in range(200):
        block = any_block(rng, MAX_LENGTH / 2)
        x, y = to_world(block, 2 * block.half_width + EPSILON, rng.uniform(-1, 1) * block.half_depth)
        index, run = indexed([block._replace(x=x, y=y)]), rng.uniform(0, 1.5 * MAX_LENGTH)
        assert (
            listed(units_touching, index, block) == listed(units_in_path, index, block, block.dx, block.dy, run) == [0]
        )


def test_units_that_have_gone_or_moved_or_are_left_out_are_not_found():
    assert listed(units_touching, indexed([]), SQUARE) == []
    index = indexed([SQUARE] * EVERYONE)
    unindex_unit(index, 31)
    unindex_unit(index, 64)
    index_unit(index, 100, SQUARE._replace(x=5.0))
    assert set(range(EVERYONE)) - set(listed(units_touching, index, SQUARE, exclude=(0, 129))) == {0, 31, 64, 100, 129}
    index_unit(index, 31, SQUARE)
    assert 31 in listed(units_touching, index, SQUARE)


def test_a_packed_index_equals_one_built_unit_by_unit():
    blocks = [any_block(np.random.default_rng(seed)) for seed in range(11)]
    assert packed_unit_index(blocks) == indexed(blocks).tobytes()


def test_compiled_code_finds_the_same():
    @entry
    def compiled(index, block, ux, uy, run, exclude, found):
        return units_in_path(index, block, ux, uy, run, exclude, found)

    rng = np.random.default_rng(3)
    index = indexed([any_block(rng) for _ in range(EVERYONE)])
    for number in range(30):
        search, query, _ = in_path(rng)
        exclude = number, 4 * number
        assert listed(compiled, index, *query, exclude=exclude) == listed(search, index, *query, exclude=exclude)
