"""On a symmetric table neither side gains, whatever the armies are made of."""

import warnings

import pytest

import sim
from sim import games
from tests.support import assert_rate

TRIALS = {"custom-table": 2000, "fire-and-sword": 3000, "flames-of-war": 1000, "napoleon": 3000}


def mirrored_armies(name):
    """Three of one unit a side, for every unit that can make an army."""
    game, mirror = games.find(name), sim.load(f"{name}/mirror")
    for kind, unit in mirror.spec.units.items():
        sides = [game.muster(mirror.spec, side, {kind: 3}) for side in range(2)]
        if unit.limit is None and all(sides):
            keys = zip(mirror.sides, sides, strict=True)
            yield kind, {f"sides.{side}.{key}": value for side, table in keys for key, value in table.items()}


@pytest.mark.parametrize("name", TRIALS)
def test_equal_armies_of_any_one_unit_are_even(name):
    armies = dict(mirrored_armies(name))
    assert len(armies) >= min(7, len(sim.load(f"{name}/mirror").spec.units))
    for changes in armies.values():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", sim.InputWarning)
            spec = sim.load(f"{name}/mirror", set=changes).spec
        first, second, _ = games.find(name).prepare(spec).play(0, 0, TRIALS[name]).outcomes
        assert_rate(first, first + second, 0.5)
