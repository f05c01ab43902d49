"""Exact means for published games. Most cases agree with the public calculator that they name."""

import pytest

import sim
from tests.combat.published import CASES, under


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["procedure"])
def test_a_reference_case(case):
    scenario = under(case["procedure"], case["attacker"], case["target"])
    found = sim.odds(scenario, "a", "b", conditions=case["conditions"])
    assert found.mean_damage == pytest.approx(case["mean_damage"], abs=1e-9)
    assert found.mean_losses == pytest.approx(case["mean_losses"], abs=1e-9)


def test_a_nerve_test_counts_the_damage_already_taken():
    attacker = {"models": 1, "weapons": {"w": {"attacks": 16, "melee": 3, "crushing": 2}}}
    target = {"models": 1, "wounds": 100, "defence": 5, "rout": 17, "inspired": True, "damage_taken": 3}
    found = sim.odds(under("kow-nerve", attacker, target), "a", "b")
    assert found.destroy_chance == pytest.approx(0.3900383521, abs=1e-10)
