"""The example files, against figures from a Markov chain that shares no code with the product."""

import pytest

import sim
from tests.support import BOARDING, FIREFIGHT, MISPRICED, assert_rate

OUTCOMES = {
    FIREFIGHT: {"red": 0.642426, "blue": 0.311514, "draw": 0.046059},
    BOARDING: {"boarders": 0.680125, "crew": 0.245523, "draw": 0.074352},
}
CASUALTIES = {
    FIREFIGHT: {
        "red": [2.4000, 4.2239, 5.5831, 6.5471, 7.1789, 7.5637],
        "blue": [2.8800, 5.1834, 7.0195, 8.3792, 9.2657, 9.7871],
    },
    BOARDING: {
        "boarders": [1.6753, 2.9895, 3.9450, 4.6056, 5.0275, 5.2777, 5.4189, 5.4964],
        "crew": [0.4891, 1.1672, 1.6932, 2.0446, 2.2492, 2.3591, 2.4158, 2.4446],
    },
}
both = pytest.mark.parametrize("file", OUTCOMES, ids=["firefight", "boarding"])


@both
def test_the_exact_solution(file):
    found = sim.run(file, exact=True).to_dict()
    assert {name: row["rate"] for name, row in found["outcomes"].items()} == pytest.approx(OUTCOMES[file], abs=5e-7)
    for side, curve in CASUALTIES[file].items():
        assert found["casualties"][side] == pytest.approx(curve, abs=5e-5)
    assert [row["count"] for row in found["outcomes"].values()] == [None] * 3


@both
def test_a_million_battles(file):
    for name, row in sim.run(file, trials=1e6).to_dict()["outcomes"].items():
        assert_rate(row["count"], 1e6, OUTCOMES[file][name])


@pytest.mark.parametrize(
    ("file", "attacker", "target", "conditions", "damage", "losses"),
    [
        (FIREFIGHT, "musketeers", "dragoons", [], 2.88, 2.88),
        (FIREFIGHT, "dragoons", "musketeers", [], 2.4, 2.4),
        (BOARDING, "troopers", "brutes", ["cover"], 2.592593, 0.528988),
        (BOARDING, "brutes", "troopers", [], 5.333333, 1.938368),
    ],
)
def test_odds(file, attacker, target, conditions, damage, losses):
    found = sim.odds(file, attacker, target, conditions=conditions)
    assert (found.mean_damage, found.mean_losses) == pytest.approx((damage, losses), abs=5e-7)


@pytest.mark.filterwarnings("error::sim.InputWarning")
@pytest.mark.parametrize("name", [MISPRICED, "custom/skirmish", "custom/hit-wound-save", "custom/symbol-dice"])
def test_shipped_scenarios_are_contests_and_give_no_warning(name):
    assert 0.25 < sim.run(name, trials=5000).score < 0.75
