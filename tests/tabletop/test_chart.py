"""The chart's searches against the plain geometry, asked of each unit in turn."""

import numpy as np
import pytest

from sim.engine.scenario import MOST_UNITS
from sim.engine.state import NOBODY
from sim.jit import dtype_of, entry
from sim.tabletop.blocks import HAIR, Block, heading, spot
from sim.tabletop.chart import Chart, erase, mark, packed_chart, units_along, units_in_lane, units_near, units_on
from sim.tabletop.geometry import distance_to, free_run, gap, touch
from sim.tabletop.scenario import LONGEST

EVERYONE = 2 * MOST_UNITS + 2
NEITHER = NOBODY, NOBODY
SQUARE = Block(0.0, 0.0, 0.0, 1.0, 2.0, 2.0)


def any_block(rng, spread=40):
    return Block(*rng.uniform(-spread, spread, 2), *heading(rng.uniform(0, 360)), *rng.uniform(0.5, 6, 2))


def charted(blocks):
    chart = np.zeros(1, dtype_of(Chart)).view(np.recarray)[0]
    for number, block in enumerate(blocks):
        mark(chart, number, block)
    return chart


def listed(search, chart, *question, but=NEITHER):
    found = np.zeros(EVERYONE, np.int64)
    return found[: search(chart, *question, but, found)].tolist()


def on(rng):
    ground = any_block(rng)
    return units_on, (ground,), lambda other: touch(ground, other)


def near(rng):
    x, y, reach = rng.uniform(0, 15, 3)
    return units_near, (x, y, reach), lambda other: distance_to(other, x, y) <= reach


def along(rng):
    (x, y, ux, uy, reach, _), run = any_block(rng), rng.uniform(0, 50)
    line = Block(x + ux * run / 2, y + uy * run / 2, ux, uy, 0.0, run / 2)
    return units_along, ((x, y, ux, uy, run), reach), lambda other: gap(line, other) <= reach


def in_lane(rng):
    block, way, run = any_block(rng), heading(rng.uniform(0, 360)), rng.uniform(0, 50)
    return units_in_lane, (block, *way, run), lambda other: free_run(block, *way, other) <= run


@pytest.mark.parametrize("ask", [on, near, along, in_lane])
def test_a_search_lists_in_order_all_that_the_geometry_finds_and_few_more(ask):
    rng, needed, given = np.random.default_rng(1), 0, 0
    blocks = [any_block(rng) for _ in range(EVERYONE)]
    chart = charted(blocks)
    for _ in range(30):
        search, question, holds = ask(rng)
        found, exact = listed(search, chart, *question), {n for n, block in enumerate(blocks) if holds(block)}
        assert found == sorted(set(found))
        assert exact <= set(found)
        needed, given = needed + len(exact), given + len(found)
    assert 100 < needed <= given < 1.4 * needed


def test_rounding_loses_no_unit_that_only_touches_even_on_the_largest_table():
    rng = np.random.default_rng(2)
    for _ in range(200):
        block = any_block(rng, LONGEST / 2)
        x, y = spot(block, 2 * block.half_width + HAIR, rng.uniform(-1, 1) * block.half_depth)
        chart, run = charted([block._replace(x=x, y=y)]), rng.uniform(0, 1.5 * LONGEST)
        assert listed(units_on, chart, block) == listed(units_in_lane, chart, block, block.dx, block.dy, run) == [0]


def test_units_that_have_gone_or_moved_or_are_left_out_are_not_found():
    assert listed(units_on, charted([]), SQUARE) == []
    chart = charted([SQUARE] * EVERYONE)
    erase(chart, 31)
    erase(chart, 64)
    mark(chart, 100, SQUARE._replace(x=5.0))
    assert set(range(EVERYONE)) - set(listed(units_on, chart, SQUARE, but=(0, 129))) == {0, 31, 64, 100, 129}
    mark(chart, 31, SQUARE)
    assert 31 in listed(units_on, chart, SQUARE)


def test_a_packed_chart_is_one_with_its_units_marked():
    blocks = [any_block(np.random.default_rng(seed)) for seed in range(11)]
    assert packed_chart(blocks) == charted(blocks).tobytes()


def test_compiled_code_finds_the_same():
    @entry
    def compiled(chart, block, ux, uy, run, but, found):
        return units_in_lane(chart, block, ux, uy, run, but, found)

    rng = np.random.default_rng(3)
    chart = charted([any_block(rng) for _ in range(EVERYONE)])
    for number in range(30):
        search, question, _ = in_lane(rng)
        but = number, 4 * number
        assert listed(compiled, chart, *question, but=but) == listed(search, chart, *question, but=but)
