"""`sim odds` against Icepool."""

import itertools

import icepool
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sim
from tests.combat import icepool_reference as reference
from tests.support import ALWAYS, BOARDING, HIT_ON_4, custom, refusal, unit

d = icepool.d
AMOUNTS = {
    0: icepool.Die([0]),
    1: icepool.Die([1]),
    2: icepool.Die([2]),
    "d3": d(3),
    "d2+1": d(2) + 1,
    "d4-2": icepool.Die([0, 0, 1, 2]),
    "max(d2, d2)": icepool.highest(d(2), d(2)),
    "3 if d6 > 4 else 1": icepool.Die([1, 1, 3]),
}


def assert_equals_icepool(steps, weapons, models, targets, wounds, spill):
    units = {"a": unit(models, weapons={f"w{i}": w for i, w in enumerate(weapons)}), "b": unit(targets, wounds=wounds)}
    named = [step | {"name": f"step{index}"} for index, step in enumerate(steps)]
    found = sim.odds(custom(units, attack=named, spill=spill), "a", "b").to_dict()
    state = reference.fresh()
    for weapon in weapons:
        amounts = AMOUNTS[weapon["attacks"]], AMOUNTS[weapon["damage"]]
        state = reference.after_a_weapon(
            state, steps, *amounts, min(weapon.get("count", models), models), wounds, spill
        )
    losses = state.marginals[1].map(lambda removed: min(removed // wounds, targets))
    removed = state.marginals[1].map(lambda removed: min(removed, targets * wounds))
    for key, expected in (("damage", state.marginals[0]), ("losses", losses), ("wounds_removed", removed)):
        pairs = np.array(list(itertools.zip_longest(found[key], reference.as_list(expected), fillvalue=0.0)))
        assert pairs[:, 0] == pytest.approx(pairs[:, 1], abs=1e-9)
        assert found[f"mean_{key}"] == pytest.approx(float(expected.mean()), abs=1e-9)


@st.composite
def a_step(draw, per_damage):
    die = draw(st.sampled_from([2, 6, 10, "2d3", [0, 0, 1, 1, 2], [-1, 0, 3]]))
    faces = st.sampled_from(reference.die_of(die).outcomes())
    number = draw(faces) + draw(st.sampled_from([0, 0, 0, -1, 1, 0.5, 9]))
    options = {"always_pass": faces, "always_fail": faces, "reroll_face": faces, "reroll_failed": st.booleans()}
    options["when"] = st.sampled_from([True, True, False])
    step = {"die": die, draw(st.sampled_from(["at_least", "at_most"])): number, "per_damage": per_damage}
    step |= {"save": draw(st.booleans())} | draw(st.fixed_dictionaries({}, optional=options))
    if not (step["save"] or per_damage) and draw(st.booleans()):
        step |= {
            "critical": draw(faces),
            "critical_extra": draw(st.integers(0, 2)),
            "critical_skips": draw(st.integers(0, 3)),
        }
    return step


a_weapon = st.fixed_dictionaries(
    {"attacks": st.sampled_from(list(AMOUNTS)[::-1]), "damage": st.sampled_from(list(AMOUNTS)[::-1])},
    optional={"count": st.integers(1, 2)},
)


@settings(max_examples=150)
@given(
    st.lists(a_step(False), min_size=1, max_size=3),
    st.lists(a_step(True), max_size=2),
    st.lists(a_weapon, min_size=1, max_size=2),
    st.integers(1, 2),
    st.integers(1, 4),
    st.integers(1, 4),
    st.booleans(),
)
def test_generated_procedures(steps, damage_steps, weapons, models, targets, wounds, spill):
    assume(np.prod([1 + step.get("critical_extra", 0) for step in steps]) * models * len(weapons) <= 6)
    assert_equals_icepool(steps + damage_steps, weapons, models, targets, wounds, spill)


SPECIAL_RULES = {
    "always_pass": (0, {"always_pass": 1}),
    "always_fail": (0, {"always_fail": 6}),
    "reroll_failed": (0, {"reroll_failed": True}),
    "reroll_face": (0, {"reroll_face": 1}),
    "critical_extra": (0, {"critical": 5, "critical_extra": 1}),
    "critical_skips": (0, {"critical": 5, "critical_skips": 1}),
    "skips_past_the_end": (1, {"critical": 2, "critical_skips": 5}),
    "when": (1, {"when": False}),
    "rerolled_save": (2, {"reroll_failed": True}),
    "per_damage": (3, {"when": True}),
}


@pytest.mark.parametrize("pair", list(itertools.combinations(SPECIAL_RULES, 2)), ids="+".join)
def test_each_pair_of_special_rules(pair):
    steps = [{"die": 6, "at_least": 4}, {"die": 6, "at_most": 3}, {"die": 6, "at_least": 5, "save": True}]
    steps.append({"die": 6, "at_least": 5, "save": True, "per_damage": True, "when": False})
    for index, keys in map(SPECIAL_RULES.get, pair):
        steps[index] |= keys
    assert_equals_icepool(steps, [{"attacks": 1, "damage": "d3"}], 2, 3, 2, spill=False)


def odds_of(units, attacker="a", step=ALWAYS, rules=None, **options):
    return sim.odds(custom(units, attack=[step], **(rules or {})), attacker, "b", **options).to_dict()


@pytest.mark.parametrize(("needed", "mean"), [(1, 60), (7, 0), (2, 50)])
def test_certain_impossible_and_many_dice(needed, mean):
    found = odds_of({"a": unit(60, {}), "b": unit(200)}, step=HIT_ON_4 | {"at_least": needed})
    assert min(found["damage"]) >= 0
    assert sum(found["damage"]) == pytest.approx(1, abs=1e-12)
    assert found["mean_damage"] == pytest.approx(mean, abs=1e-9)


@pytest.mark.parametrize(("distance", "damage"), [(1.99, [1.0]), (2, [0.0, 1.0]), (12, [0.0, 1.0]), (12.01, [1.0])])
def test_both_ends_of_the_range_count(distance, damage):
    assert odds_of({"a": unit(1, {"min_range": 2, "range": 12}), "b": unit()}, range=distance)["damage"] == damage


def test_the_range_is_the_scenario_s_unless_given():
    assert odds_of({"a": unit(1, {"damage": "range"}), "b": unit()}, rules={"distance": 7})["mean_damage"] == 7


@pytest.mark.parametrize(("wounds", "damage"), [(1, 3), (5, 5)])
def test_only_the_best_weapon_of_a_group_is_used(wounds, damage):
    weapons = {"lance": {"damage": 5, "group": "gun"}, "spray": {"attacks": 3, "group": "gun"}}
    found = odds_of({"a": unit(1, weapons=weapons), "b": unit(wounds=wounds)}, rules={"spill": False})
    assert found["mean_damage"] == damage


def test_overkill_does_not_make_a_weapon_the_best():
    weapons = {"cannon": {"damage": 6, "group": "gun"}, "spray": {"attacks": 5, "group": "gun"}}
    found = odds_of({"a": unit(1, weapons=weapons), "b": unit(1)}, step=HIT_ON_4)
    assert found["mean_losses"] == pytest.approx(1 - 0.5**5)


def test_false_is_no_face_but_zero_is_one():
    step = {"name": "hit", "die": [0, 1], "at_least": 0, "always_fail": "weapon.jams"}
    means = [odds_of({"a": unit(1, {"jams": jams}), "b": unit()}, step=step)["mean_damage"] for jams in (False, 0)]
    assert means == [1, 0.5]


def test_a_step_that_is_not_rolled_evaluates_nothing():
    step = {"name": "ward", "die": 6, "at_least": "target.ward / 0", "when": "target.models > 10", "save": True}
    assert odds_of({"a": unit(2, {}), "b": unit()}, step=step)["mean_damage"] == 2


def test_units_attack_together_in_order():
    units = {"a": unit(1, {"damage": 3}), "c": unit(1, {"damage": 1}), "b": unit(2, wounds=2)}
    together = [odds_of(units, order, rules={"spill": False}) for order in ("a+c+c", "c + a+c")]
    assert [found["mean_damage"] for found in together] == [5, 5]
    assert [found["destroy_chance"] for found in together] == [1, 0]


@pytest.mark.parametrize("spill", [True, False])
def test_the_second_attacker_sees_the_losses_to_the_first(spill):
    units = {"a": unit(1, {"damage": "d4"}), "c": unit(1, {"attacks": "target.models_left"}), "b": unit(3, wounds=2)}
    removed = d(4) if spill else icepool.lowest(d(4), 2)
    found = odds_of(units, "a+c", rules={"spill": spill})
    damage = d(4).map(lambda roll: roll + 3 - (roll if spill else min(roll, 2)) // 2)
    assert found["damage"] == pytest.approx(reference.as_list(damage))
    assert found["losses"] == pytest.approx(reference.as_list(removed.map(lambda r: (r + 3 - r // 2) // 2)))
    assert found["wounds_removed"] == pytest.approx(reference.as_list(removed.map(lambda r: r + 3 - r // 2)))


def test_wasted_damage_is_told_apart_from_wounds_removed():
    """Of three hits of 10 on models of 11 wounds, the second removes only 1."""
    scenario = custom({"a": unit(1, {"attacks": 3, "damage": 10}), "b": unit(5, wounds=11)}, spill=False, turns=1)
    found = sim.odds(scenario, "a", "b")
    assert "inflicts 30.00 damage, which removes 21.00 wounds; the rest is wasted" in str(found)
    assert found.wounds_removed["chance"][21] == 1
    assert found.mean_wounds_removed == sim.run(scenario, exact=True).to_dict()["counters"]["wounds_dealt"] == 21


@pytest.mark.parametrize(
    ("dice", "targets", "needed", "phrases"),
    [
        (200, 1, 4, ["loses more than 0.99 of its 1 model", "destroy it is >99.99%"]),
        (200, 200, 4, ["destroy it is <0.01%"]),
        (1, 1, 1, ["loses 1.00 of its 1 model", "destroy it is 100.00%", "passes 100.0%"]),
        (1, 2, 1, ["destroy it is 0.00%"]),
    ],
)
def test_only_what_is_certain_is_shown_as_certain(dice, targets, needed, phrases):
    scenario = custom({"a": unit(dice, {}), "b": unit(targets)}, attack=[HIT_ON_4 | {"at_least": needed}])
    text = " ".join(str(sim.odds(scenario, "a", "b")).split())
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_a_long_shot_is_not_shown_as_impossible():
    steps = [{"name": "hit", "die": 10_000, "at_least": 10_000}, {"name": "wound", "die": 10_000, "at_least": 2}]
    text = " ".join(str(sim.odds(custom({"a": unit(1, {})}, attack=steps), "a", "a")).split())
    assert all(phrase in text for phrase in ("inflicts less than 0.01 damage", "passes <0.1%", "passes >99.9%"))


def test_the_workings_name_re_rolls_and_criticals():
    step = HIT_ON_4 | {"reroll_failed": True, "critical": 6, "critical_extra": 1}
    (line,) = odds_of({"a": unit(1, {}), "b": unit()}, step=step)["workings"]
    assert "4 or more (passes 75.0% with re-rolls; 25.0% are critical, and each adds 1)" in line


def test_a_placed_unit_brings_its_losses_and_conditions():
    placed = {"sides.boarders.units": {"few": {"type": "troopers", "models_left": 4}}}
    found = sim.odds(BOARDING, "few", "brutes_1", set=placed)
    assert found.mean_damage == pytest.approx(2.592593 * 4 / 10, abs=1e-6)
    assert len(sim.odds(BOARDING, "brutes", "few", set=placed).losses) == 5


def test_unknown_names_are_refused():
    assert 'did you mean "troopers"' in refusal(sim.odds, BOARDING, "trooper", "brutes")
    assert 'did you mean "cover"' in refusal(sim.odds, BOARDING, "troopers", "brutes", conditions=["covr"])
    assert "range: " in refusal(sim.odds, BOARDING, "troopers", "brutes", range=-1)
    mirror = {"sides.crew.army": {"troopers": 1}}
    assert "crew.troopers_1" in refusal(sim.odds, BOARDING, "troopers_1", "brutes", set=mirror)
