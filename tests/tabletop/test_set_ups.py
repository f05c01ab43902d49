import itertools
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.tabletop.blocks import collide
from sim.tabletop.scenario import Tabletop
from sim.tabletop.set_up_draw import draw_set_up, placed, set_up_table
from sim.tabletop.set_ups import Ground, Piece, Role, good_centres, good_set_ups, ground_of
from sim.tabletop.validation import fits_on_table

TABLE = Tabletop()
ZONE = TABLE.zone(0, 20)  # its front edge is at y = -30
FOOT = Role(on=(("wood", 20.0),), priority=2.0)
GUN = Role(wing=0.4, ahead=(("wood", -30.0),), reach=40.0, priority=3.0)
HORSE = Role(wing=1.0, masses=True)
STAFF = Role(back=1.0)
ARMY = [Piece((10, 4), role) for role in (HORSE, FOOT, STAFF, GUN, FOOT, HORSE)]


def wood(position, size, facing=0):
    return Ground("wood", TABLE.block(position, facing, size))


@settings(max_examples=40)
@given(st.lists(st.tuples(st.floats(1, 17), st.floats(1, 6), st.sampled_from([FOOT, GUN, HORSE, STAFF])), max_size=10))
def test_equal_armies_get_exactly_opposite_set_ups_inside_their_zones_and_clear_of_everything(units):
    pieces = [Piece((width, depth), role) for width, depth, role in units]
    rocks = TABLE.block((33.3, 17), 20, (6, 3)), TABLE.block((66.7, 83), 200, (6, 3))
    woods = wood((60.1, 20), (14, 9), 30), wood((39.9, 80), (14, 9), 210)
    ours, theirs = (good_set_ups(TABLE.zone(side, 30), pieces, rocks, woods, 2) for side in range(2))
    assert ours
    assert [tuple((-b.x, -b.y, -b.dx, -b.dy, *b[4:]) for b in blocks) for blocks in ours] == theirs
    for blocks in ours:
        assert not any(collide(*pair) for pair in itertools.combinations([*blocks, *rocks], 2))
        assert all(fits_on_table(TABLE, block) and block.y + block.half_depth < -19.999 for block in blocks)


def test_units_stand_by_their_roles_in_several_ways():
    set_ups = good_set_ups(ZONE, ARMY)
    assert len(set(set_ups)) == 4
    wings = Counter()
    for horse, foot, staff, gun, more_foot, more_horse in set_ups:
        assert [block.y for block in (horse, foot, gun, staff)] == [-32, -32, -32, -48]
        assert abs(foot.x - more_foot.x) == 11
        inner = [foot.x, more_foot.x, gun.x]
        wings[sum(block.x > max(inner) for block in (horse, more_horse))] += 1
        assert not any(min(inner) < block.x < max(inner) for block in (horse, more_horse))
    assert wings == {1: 2, 0: 1, 2: 1}


def test_the_order_of_the_pieces_changes_nothing():
    def by_role(pieces):
        found = good_set_ups(ZONE, pieces, ground=[wood((40, 30), (12, 8))])
        return [sorted(zip(pieces, blocks, strict=True)) for blocks in found]

    assert by_role(ARMY) == by_role(ARMY[::-1])


def test_a_unit_goes_into_terrain_that_it_likes_unless_that_is_too_far():
    def centre(x):
        table = Tabletop.model_validate({"areas": {"w": {"type": "wood", "position": [x, 14], "radius": 3}}})
        return good_set_ups(ZONE, [Piece((10, 4), FOOT._replace(priority=1.0))], ground=ground_of(table))[0][0][:2]

    x, y = centre(58)
    assert np.hypot(x - 8, y + 36) < 3
    assert centre(97) == (0, -32)


def test_a_gun_does_not_stand_behind_a_wood_within_its_reach():
    def offsets(y):
        return [abs(gun.x) for (gun,) in good_set_ups(ZONE, [Piece((4, 4), GUN)], ground=[wood((50, y), (12, 8))])]

    assert min(offsets(40)) == 6 + 2
    assert offsets(70) == [0]


def test_those_of_low_priority_form_the_second_line_when_the_first_is_full():
    pieces = [Piece((30, 4), role) for role in (HORSE, FOOT, FOOT, GUN)]
    for blocks in good_set_ups(ZONE, pieces):
        assert [block.y for block in blocks] == [-37, -32, -32, -32]


@pytest.mark.parametrize("role", [FOOT, STAFF])
def test_a_unit_stands_next_to_its_leader_or_behind_it(role):
    for *blocks, escort in good_set_ups(ZONE, [*ARMY[:2], *ARMY[3:], Piece((10, 4), role, leader=2)]):
        assert abs(escort.x - blocks[2].x) <= 11


def test_an_army_that_has_no_room_has_no_set_up():
    assert good_set_ups(ZONE, [Piece((10, 10), FOOT)] * 21) == []
    assert good_set_ups(ZONE, [Piece((10, 21), FOOT)]) == []


def test_each_side_draws_each_set_up_equally_often_whatever_the_other_draws():
    set_ups, drawn = good_set_ups(ZONE, ARMY), Counter()
    tables = SimpleNamespace(words=np.append([7, 7, 7], set_up_table(set_ups)))
    with np.errstate(over="ignore"):
        for key in range(1600):
            drawn[tuple(draw_set_up(SimpleNamespace(policy_key=key), tables, 3, side) for side in range(2))] += 1
    assert len(drawn) == 16
    assert all(abs(count - 100) < 39 for count in drawn.values())  # four standard errors
    starts = sorted({at for at, _ in drawn})
    assert [tuple(placed(tables, at, *unit) for unit in enumerate(set_ups[0])) for at in starts] == set_ups


def test_a_leader_changes_places_with_its_nearest_twin_and_a_tether_drops_set_ups():
    guns = [Piece((4, 4), GUN, kind=0)] * 3
    pieces = [*guns, Piece((6, 4), Role(back=1.0), leader=0)]

    def gaps(tether):
        centres = good_centres(ZONE, pieces, (), (), 1.0, 4, tether)
        apart = np.maximum(abs(centres[:, :3] - centres[:, 3:]) - (5, 4), 0)
        return np.hypot(apart[..., 0], apart[..., 1])

    found = gaps(np.inf)
    assert (found[:, 0] == found.min(axis=1)).all()
    assert len(gaps(found[:, 0].max())) == len(found) > 0
    assert len(gaps(found[:, 0].min() - 0.01)) == 0
