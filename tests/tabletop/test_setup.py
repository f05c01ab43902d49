import itertools
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sim.scenes.compose import compose
from sim.scenes.scene import Key
from sim.tabletop import render
from sim.tabletop.blocks import collide
from sim.tabletop.deployment import deploy, zone_depths
from sim.tabletop.scenario import PlacedUnit, Tabletop, Terrain
from sim.tabletop.validation import fits_on_table, validate_areas, validate_placements, validate_zone

TABLE = Tabletop.model_validate({"areas": {"pond": {"type": "water", "position": [50, 50], "radius": 5}}})


@given(st.lists(st.tuples(st.floats(1, 17), st.floats(1, 9)), max_size=10))
def test_equal_armies_stand_exactly_opposite_and_clear_of_everything(sizes):
    rocks = TABLE.block((33.3, 17), 20, (6, 3)), TABLE.block((66.7, 83), 200, (6, 3))
    ours, theirs = (deploy(TABLE.zone(side, 30), sizes, rocks, 2) for side in range(2))
    assert [(-b.x, -b.y, -b.dx, -b.dy, *b[4:]) for b in ours] == theirs
    assert not any(collide(*pair) for pair in itertools.combinations([*ours, *rocks], 2))
    assert all(fits_on_table(TABLE, block) and block.y + block.half_depth < -19.999 for block in ours)


def test_the_first_stands_in_the_middle_of_the_front_and_a_full_zone_closes_up():
    zone = TABLE.zone(0, 20)
    assert [block[:2] for block in deploy(zone, [(10, 4)] * 3, gap=2)] == [(0, -32), (-12, -32), (12, -32)]
    assert len(deploy(zone, [(10, 10)] * 20, gap=2)) == 20
    assert deploy(zone, [(10, 10)] * 21) is None


def test_misplaced_units_are_all_reported():
    places = {"a": (1, 50), "b": (56, 50), "c": (20, 20), "d": (23, 20), "touching": (27, 20)}
    placed = {(name,): TABLE.block(place, 0, (4, 4)) for name, place in places.items()}
    off, wet, crowded = map(str, validate_placements(TABLE, placed, ["pond"]))
    assert off.startswith("a.position: the unit, which is 4 by 4, is not wholly on the table")
    assert 'stands in "pond"' in wet
    assert crowded.startswith("d.position: the unit, which is 4 by 4, overlaps c")


def test_a_unit_placed_by_hand_faces_away_from_its_own_edge_unless_told_otherwise():
    unit = PlacedUnit(type="foot", position=(60, 20))
    assert [TABLE.place(unit, side, (8, 4)) for side in range(2)] == [(10, -30, 0, 1, 4, 2), (10, -30, 0, -1, 4, 2)]
    assert TABLE.place(unit.model_copy(update={"facing": 90}), 1, (8, 4)) == (10, -30, 1, 0, 4, 2)


def test_a_zone_grows_by_a_step_or_a_fraction_up_to_its_limit():
    assert list(zone_depths(20, 32, 5)) == [20, 25, 30, 32]
    assert list(zone_depths(16, 40, 5, 0.25)) == [16, 21, 26.25, 32.8125, 40]
    assert list(zone_depths(50, 45, 5)) == [50]


def test_a_zone_may_reach_the_centre_line_but_not_cross_it():
    assert not list(validate_zone(TABLE, ("depth",), 50))
    (problem,) = validate_zone(TABLE, ("depth",), 51)
    assert str(problem).startswith("depth: found 51, but the centre line is 50")


def test_bad_areas_are_all_reported():
    table = Tabletop.model_validate({"areas": {"x": {"type": "wods", "position": [101, 5]}}})
    kind, shape, place = map(str, validate_areas(table, ["woods"]))
    assert 'did you mean "woods"' in kind
    assert "either size" in shape
    assert "off the table" in place


@pytest.mark.parametrize("position", [[1], [1, True], [1, float("nan")], [-1, 1], "1, 2"])
def test_a_position_is_two_numbers(position):
    with pytest.raises(ValidationError, match=r"a position is \[x, y\]"):
        Tabletop.model_validate({"areas": {"x": {"type": "woods", "position": position, "radius": 1}}})


def test_the_first_side_is_drawn_at_the_bottom_facing_up():
    body, front = render.unit_shapes(TABLE, TABLE.block((10, 5), 0, (8, 4)), 0)
    assert body.corners == ((6, 93), (14, 93), (14, 97), (6, 97))
    assert front.corners[:2] == body.corners[:2]
    scene = render.table_scene(TABLE, {"water": Terrain()}, [], Key(("red", "blue"), "note"))
    assert compose(scene).height > 100


def test_setting_up_needs_no_numba():
    imports = (
        "import sys; from sim.tabletop import deployment, render, set_ups, validation; sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", imports], check=False).returncode == 0
