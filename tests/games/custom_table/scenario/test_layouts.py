"""Random layouts hold what was asked for, and are the same for both sides."""

import itertools
import math
from collections import Counter

import pytest

from sim.games.custom_table import GAME
from sim.games.custom_table.scenario.layouts import layouts_of
from sim.loading import pipeline
from tests.games.custom_table.measuring import outside
from tests.games.custom_table.position import area, at, scenario

MIXES = [
    {"woods": 4, "ruins": 4, "objectives": 3},
    {"woods": 3, "objectives": 4},
    {"woods": 3, "ruins": 1, "mud": 5, "objectives": 5},
    {"rock": 3, "objectives": 1},
    {"ruins": 4, "woods": 44, "objectives": 12},
]
each_mix = pytest.mark.parametrize("mix", MIXES, ids=str)


def layouts(mix, **table):
    data = scenario({"a": at(24, 2)}, {"z": at(24, 46)}, {"table": {"width": 60, "random": mix} | table})
    return layouts_of(pipeline.check(GAME, data)[0])


def pieces(layout, across=1, along=1):
    every = [(each.type, each.radius, each.position) for each in layout.areas.values()]
    every += [("objectives", 0, each.position) for each in layout.objectives.values()]
    return Counter(
        (kind, size, round(across * (x - 30), 6), round(along * (y - 24), 6)) for kind, size, (x, y) in every
    )


@each_mix
def test_each_layout_has_its_pieces_and_looks_the_same_from_both_edges(mix):
    every = layouts(mix)
    assert len({frozenset(pieces(layout)) for layout in every}) == 32
    for layout in every:
        assert Counter(kind for kind, *_ in pieces(layout).elements()) == mix
        assert pieces(layout) in (pieces(layout, -1, -1), pieces(layout, 1, -1))
        assert all(abs(x) <= 30 and abs(y) <= 24 for *_, x, y in pieces(layout))


@each_mix
def test_objectives_and_impassable_areas_lie_apart_and_between_the_zones(mix):
    for layout in layouts(mix):
        markers = [each.position for each in layout.objectives.values()]
        assert all(12 < y < 36 for _, y in markers)
        assert all(math.dist(*pair) > 0 for pair in itertools.combinations(markers, 2))
        for rock in (each for each in layout.areas.values() if each.type == "rock"):
            assert abs(rock.position[1] - 24) + rock.radius <= 12.01
            assert all(outside(rock, marker) >= 0 for marker in markers)


def test_the_usual_mix_has_areas_of_about_their_size_that_do_not_overlap():
    for layout in layouts(MIXES[0]):
        assert all(0.8 < each.radius / {"woods": 4, "ruins": 3}[each.type] < 1.2 for each in layout.areas.values())
        for one, other in itertools.combinations(layout.areas.values(), 2):
            assert outside(one, other.position) >= other.radius


def test_layouts_depend_on_their_seed_and_not_on_how_many_there_are():
    few, many, others = (list(map(pieces, layouts(MIXES[0], **keys))) for keys in ({"layouts": 3}, {}, {"seed": 1}))
    assert few == many[:3]
    assert not any(layout in many for layout in others)


def test_what_is_placed_by_hand_is_in_every_layout():
    given = {"areas": {"woods_1": area("mud", 5, 5, 2)}, "objectives": {"objective_1": {"position": [9, 9]}}}
    for layout in layouts({"woods": 2, "objectives": 2}, **given):
        assert (layout.areas["woods_1"].type, layout.objectives["objective_1"].position) == ("mud", (9, 9))
        assert (len(layout.areas), len(layout.objectives)) == (3, 3)
