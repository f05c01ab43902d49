"""Dice that interact give the same results in `odds`, in sampled battles and in `--exact`."""

import numpy as np
import pytest
from scipy.stats import binom

import sim
from tests.combat.published import CASES, under
from tests.games.custom.test_agreement import assert_sampled_battles_agree_with_the_exact_solution
from tests.support import ALWAYS, HIT_ON_4, assert_rate, custom, unit

TRIALS = 200_000
GUN = {"attacks": 2, "skill": 3, "strength": 5, "ap": 1}
MORTAL = GUN | {"damage": "d3", "mortal_hit": True, "devastating": True, "sustained": "d3"}
REGIMENT = {"models": 1, "wounds": 30, "rout": 12, "weapons": {"w": {"attacks": 10}}}
CLOSING = [
    HIT_ON_4 | {"critical": 6, "reroll": "face < 2 + moved"},
    {"name": "wound", "die": 6, "at_least": 4, "dice": "hit.passed + hit.critical * 2 * (range > 9)"},
]
BATTLES = {
    "mortal wounds": lambda: under(
        "40k",
        {"models": 3, "wounds": 3, "armour": 3, "weapons": {"w": MORTAL}},
        {"models": 5, "wounds": 2, "armour": 4, "pain": 5, "damage_taken": 3, "weapons": {"w": GUN | {"damage": 2}}},
    ),
    "a unit's pool": lambda: under(
        "legion",
        {"models": 4, "aim": 1, "weapons": {"rifle": {"white": 1}, "cannon": {"red": 2, "pierce": 1, "count": 1}}},
        {"models": 5, "weapons": {"rifle": {"black": 1}}},
        strikes="initiative",
    ),
    "nerve": lambda: under("kow-nerve", REGIMENT | {"damage_taken": 2}, REGIMENT | {"inspired": True}),
    "a duel that starts hurt": lambda: custom(
        {"a": unit(4, {}, wounds=3, damage_taken=4), "b": unit(3, {"attacks": 2}, wounds=2, damage_taken=1)},
        attack=[HIT_ON_4],
        at_limit="losses",
    ),
    "range and damage taken": lambda: custom(
        {
            "a": unit(3, {"range": 18, "damage": "1 + target.damage_taken // 3"}, move=4, wounds=3),
            "b": unit(4, {"range": 12, "damage": "3 if range < 6 else 1"}, move=5, wounds=2),
        },
        attack=CLOSING,
        damage=[{"each": "roll(weapon.damage) + (target.damage_taken == 1)"}],
        distance=22,
        spill=False,
    ),
}


@pytest.mark.parametrize("name", BATTLES)
def test_sampled_battles_agree_with_the_exact_solution(name):
    assert_sampled_battles_agree_with_the_exact_solution(BATTLES[name]())


@pytest.mark.parametrize("case", {case["procedure"]: case for case in CASES}.values(), ids=lambda c: c["procedure"])
def test_one_turn_of_a_battle_is_the_odds(case):
    blue = {"conditions": case["conditions"]}
    scenario = under(case["procedure"], case["attacker"], case["target"], blue=blue, turns=1)
    losses = np.array(sim.odds(scenario, "a", "b", conditions=case["conditions"]).to_dict()["losses"])
    sampled = scenario.game_definition.prepare(scenario.spec).play(1, 0, TRIALS).levels(0)[1, 1, : len(losses)]
    low, high = binom.interval(1 - 1e-7, TRIALS, losses.clip(0, 1))
    assert np.all((low <= sampled) & (sampled <= high))
    assert sim.run(scenario, exact=True).to_dict()["casualties"]["blue"][0] == pytest.approx(case["mean_losses"])


def test_the_damage_taken_grows_from_turn_to_turn():
    """Each blow is one more than all before it: 1, 2, 4 and 8."""
    units = {"a": unit(1, {"damage": "1 + target.damage_taken"}), "b": unit(10, wounds=3)}
    for exact in (False, True):
        result = sim.run(custom(units, attack=[ALWAYS], turns=4), exact=exact, **({} if exact else {"trials": 10}))
        assert result.to_dict()["counters"]["wounds_dealt"] == 15


def test_the_second_attacker_sees_the_damage_of_the_first():
    target = {"models": 1, "wounds": 40, "rout": 14, "damage_taken": 3}
    scenario = under("kow-nerve", REGIMENT, target, red={"army": {"a": 2}}, turns=1)
    harm, reaches = binom(10, 1 / 4).pmf(range(11)), np.convolve(np.ones(6), np.ones(6))[::-1].cumsum()[::-1] / 36

    def routs(before, dealt):
        return reaches[max(14 - before - dealt, 3) - 2] * (dealt > 0)

    chance = 1 - sum(harm[a] * harm[b] * (1 - routs(3, a)) * (1 - routs(3 + a, b)) for a, b in np.ndindex(11, 11))
    assert sim.odds(scenario, "a+a", "b").destroy_chance == pytest.approx(chance, abs=1e-12)
    assert_rate(sim.run(scenario, trials=TRIALS, jobs=1).to_dict()["outcomes"]["red"]["rate"] * TRIALS, TRIALS, chance)


def test_the_range_changes_a_rule_that_reads_counts_at_the_exact_length():
    units = {"a": unit(6, {}, move=1), "b": unit(100)}
    for distance in (10, 10.01):  # it has moved an inch, and re-rolls 1s and 2s
        scenario = custom(units, {"tactics": {"stance": "advance"}}, attack=CLOSING, distance=distance, turns=1)
        hits, criticals = 6 * (1 / 2) * (4 / 3), 6 * (1 / 6) * (4 / 3)
        mean = (hits + 2 * criticals * (distance > 10)) / 2
        assert sim.run(scenario, exact=True).to_dict()["counters"]["wounds_dealt"] == pytest.approx(mean)
