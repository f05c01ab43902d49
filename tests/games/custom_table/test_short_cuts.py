"""Each cache and each pruning, against the slow and obvious way, in the positions of whole battles."""

import itertools

import numpy as np
import pytest

from sim.engine.continuation import copied
from sim.games.custom_table import GAME
from sim.games.custom_table.ai import roster
from sim.games.custom_table.rules import charges, terrain
from sim.tabletop.geometry import direction
from tests.games.custom_table.battles import UNITS, battle


@pytest.fixture(scope="module", params=list(UNITS))
def match(request):
    """Of 24 units, which is more than one vector holds."""
    return GAME.prepare(battle(request.param, army=dict.fromkeys(UNITS[request.param], 2), more={"table.layouts": 3}))


def positions(match, battles, step=1):
    return [each for trial in range(battles) for each in match.replay(0, trial).snapshots[:-1:step]]


def standing(state, side):
    return [state.units[number] for number in range(24) if state.sides[side].standing >> number & 1]


def test_battles_that_share_a_deployment_are_those_played_alone(match):
    together, alone, tallies = np.zeros(20, np.int8), np.zeros(20, np.int8), match.no_tallies()
    for trial in range(20):
        match.play(0, 5 + trial, 6 + trial, tallies, alone[trial : trial + 1])
    assert match.play(0, 5, 25, winners=together).flat.tolist() == tallies.flat.tolist()
    assert together.tolist() == alone.tolist()


def test_noting_the_changed_units_is_noting_them_all(match):
    tables, partial = match.tables(), 0
    for state in positions(match, 8):
        quick, slow = copied(state), copied(state)
        roster.note_changes(quick, tables)
        roster.note_units(slow, tables)
        assert quick.roster.tobytes() == slow.roster.tobytes()
        partial += state.changed > 0
    assert partial > 200


def test_the_terrain_that_is_passed_over_makes_no_difference(match, monkeypatch):
    def facts(state):
        for unit, other in zip(standing(state, 0), standing(state, 1), strict=False):
            ux, uy, distance = direction(other.x - unit.x, other.y - unit.y)
            run = terrain.distance_to_enter(state, state.difficult, unit, ux, uy, distance)
            seen, covered = terrain.can_see(state, unit, other), terrain.has_cover(state, other, unit)
            yield seen, covered, terrain.is_in_cover(state, unit.x, unit.y), run < distance, run

    states = positions(match, 3, 6)
    quick = [each for state in states for each in facts(state)]
    for name in ("near_path", "near_point"):
        monkeypatch.setattr(terrain, name, lambda _, among, *__: among)
    assert quick == [each for state in states for each in facts(state)]
    assert all(0 < sum(column) < len(quick) for column in list(zip(*quick, strict=True))[:4])


def test_the_points_of_contact_that_are_passed_over_make_no_difference(match, monkeypatch):
    pairs = [
        (state, *pair)
        for state in positions(match, 2, 20)
        for pair in itertools.product(standing(state, 0)[::2], standing(state, 1)[::2])
    ]
    quick = [charges.charge_path(*each) for each in pairs]
    assert (
        sum(charges.surely_blocked(*each, each[0].sides[1].standing & ~(1 << each[2].number)) > 0 for each in pairs)
        > 20
    )
    monkeypatch.setattr(charges, "surely_blocked", lambda *_: 0)
    assert quick == [charges.charge_path(*each) for each in pairs]
