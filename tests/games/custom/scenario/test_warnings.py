"""A key that can do nothing, or a unit that cannot attack, gets a warning; and nothing else does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, MISPRICED, custom, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")
HOLD = {"tactics": {"stance": "hold"}}
NEVER = HIT_ON_4 | {"at_least": 7}


def warnings_of(scenario):
    return [warning.removeprefix(f"{scenario.label}: ").removeprefix("--set ") for warning in scenario.warnings]


@pytest.mark.parametrize(
    "name",
    [BOARDING, FIREFIGHT, MISPRICED, "custom", "custom/firefight", "custom/hit-wound-save", "custom/symbol-dice"],
)
@pytest.mark.parametrize("player", ["heuristic", "random", "search"])
def test_no_shipped_scenario_gets_a_warning(name, player):
    assert sim.load(name, set={f"sides.{side}.player": player for side in sim.load(name).sides}).warnings == ()


@pytest.mark.parametrize(
    ("weapon", "rules", "reason"),
    [
        (None, {}, "no weapon"),
        ({"count": 0}, {}, "no weapon"),
        ({"attacks": 0}, {}, "no attacks"),
        ({"range": 5}, {"distance": 9}, "no weapon that can come into range of an enemy"),
        ({"min_range": 5}, {}, "no weapon that can come into range of an enemy"),
        ({"damage": 0}, {}, "no weapon that can hurt any enemy"),
        ({"attacks": "target.models - 10"}, {}, "no weapon that can hurt any enemy"),
        ({}, {"attack": [NEVER]}, "no weapon that can hurt any enemy"),
        (
            {},
            {"attack": [HIT_ON_4 | {"at_least": 1, "save": True, "per_damage": True}]},
            "no weapon that can hurt any enemy",
        ),
    ],
)
def test_units_that_cannot_attack_are_named(weapon, rules, reason):
    scenario = custom({"a": unit(10, weapon), "b": unit(10, weapon)}, **rules)
    assert warnings_of(scenario) == [f'units: "a" and "b" cannot attack, having {reason}']
    assert sim.run(scenario, exact=True).to_dict()["counters"]["wounds_dealt"] == 0


@pytest.mark.parametrize(("turns", "warned"), [(4, False), (3, True)])
def test_a_side_must_be_able_to_close_the_range_in_time(turns, warned):
    units = {"a": unit(1, {"range": 2}, move=6, wounds=9), "b": unit(1, {}, move=1)}
    scenario = custom(units, {}, {"tactics": {"stance": "advance"}}, distance=30, turns=turns)
    warning = 'units: "a" cannot attack, having too few turns to come into range of an enemy'
    assert warnings_of(scenario) == [warning] * warned
    assert (sim.run(scenario, exact=True).to_dict()["counters_by_side"]["red"]["attacks"] == 0) == warned


@pytest.mark.parametrize(("enemy_range", "warned"), [(30, False), (29, True)])
def test_holding_out_of_range_is_a_fault_only_if_nobody_can_attack(enemy_range, warned):
    units = {"a": unit(1, {"range": 2}, move=6), "b": unit(1, {"range": enemy_range})}
    warning = 'units: "a" and "b" cannot attack, having no weapon that can come into range of an enemy'
    assert warnings_of(custom(units, HOLD, distance=30)) == [warning] * warned


def test_a_friend_that_moves_does_not_bring_a_unit_into_range():
    units = {"a": unit(1, {"range": 2}), "scout": unit(1, {}, move=6), "b": unit(1, {})}
    (warning,) = warnings_of(custom(units, {"army": {"a": 1, "scout": 1}}, distance=30))
    assert warning == 'units: "a" cannot attack, having no weapon that can come into range of an enemy'


def test_a_critical_that_skips_an_impossible_step_can_hurt():
    steps = [HIT_ON_4 | {"critical": 6, "critical_skips": 1}, NEVER | {"name": "wound"}]
    assert warnings_of(custom({"a": unit(1, {})}, attack=steps)) == []


def test_one_enemy_that_can_be_hurt_is_enough():
    units = {"a": unit(1, {}, armour=4), "tank": unit(1, {}, armour=7), "b": unit(1, {}, armour=4)}
    step = HIT_ON_4 | {"at_least": "target.armour"}
    assert warnings_of(custom(units, blue={"army": {"tank": 1, "b": 1}}, attack=[step])) == []
    assert '"a" cannot attack' in warnings_of(custom(units, blue={"army": {"tank": 1}}, attack=[step]))[0]


def test_unfielded_units_are_named_too_but_not_bases():
    units = {"a": unit(1, {}), "template": unit(), "b": unit(1, {}, base="template")}
    units |= {f"u{number}": unit() for number in range(23)}
    (warning,) = warnings_of(custom(units, blue={"army": {"b": 1}}))
    assert warning.startswith('units: "u0", "u1"')
    assert warning.endswith('"u19" and 3 more cannot attack, having no weapon')


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"save": True, "reroll_face": 6}, "reroll_face: has no effect, since it re-rolls only a failure"),
        ({"reroll_face": "6 if target.models > 1 else false"}, "reroll_face: has no effect, since it re-rolls only"),
        ({"at_least": "target.models - 6", "reroll_face": 5}, "reroll_face: has no effect, since it re-rolls only"),
        ({"reroll_face": 1, "reroll_failed": True}, "reroll_face: has no effect, since reroll_failed already"),
        ({"reroll_face": "3 + 4"}, "reroll_face: has no effect, since d6 cannot show 7"),
        ({"at_least": 1, "reroll_failed": True}, "reroll_failed: has no effect, since every face passes"),
        ({"always_pass": 6}, "always_pass: has no effect, since 6 passes anyway"),
        ({"always_fail": 1}, "always_fail: has no effect, since 1 fails anyway"),
        ({"always_pass": 1, "always_fail": 1}, "always_pass: has no effect, since always_fail names the same face"),
        ({"critical": 6}, "critical: has no effect, since those faces pass anyway"),
        ({"critical_extra": 1}, "critical_extra: has no effect, since the step has no critical"),
        ({"critical": 6, "critical_skips": 1}, "critical_skips: has no effect, since no step follows"),
    ],
)
def test_keys_of_a_step(keys, warning):
    (found,) = warnings_of(custom({"a": unit(10, {})}, attack=[HIT_ON_4 | keys]))
    assert found.startswith(f"rules.attack.hit.{warning}")


faces = st.integers(0, 5)


@settings(max_examples=300)
@given(
    st.sampled_from(["at_least", "at_most"]),
    st.integers(1, 4),
    st.fixed_dictionaries(
        {},
        optional=dict.fromkeys(["always_pass", "always_fail", "reroll_face"], faces)
        | {"critical": st.integers(1, 4), "reroll_failed": st.just(True)}
        | dict.fromkeys(["critical_extra", "critical_skips"], st.just(1)),
    ),
)
def test_a_key_said_to_have_no_effect_has_none(threshold_key, number, keys):
    def scenario(keys):
        steps = [{"name": "hit", "die": 4, threshold_key: number} | keys, HIT_ON_4 | {"name": "wound"}]
        return custom({"a": unit(1, {})}, attack=steps)

    whole = scenario(keys)
    for key in keys:
        if any(f".{key}: has no effect" in warning for warning in whole.warnings):
            without = scenario({other: value for other, value in keys.items() if other != key})
            assert sim.odds(without, "a", "a").mean_damage == pytest.approx(sim.odds(whole, "a", "a").mean_damage)


@pytest.mark.parametrize(
    ("name", "setting", "warning"),
    [
        ("custom/hit-wound-save", "rules.attack.save.reroll_face=6", "reroll_face: has no effect"),
        ("custom/hit-wound-save", "rules.attack.save.reroll_face=3", None),
        ("custom/hit-wound-save", "rules.attack.save.always_pass=6", None),
        (FIREFIGHT, "rules.spill=false", "no weapon deals more than 1 damage"),
        (FIREFIGHT, "rules.morale={die=6,at_least=4,below=0}", "no unit can both take the test and fail it"),
        (FIREFIGHT, "rules.morale={die=6,at_least=1}", "no unit can both take the test and fail it"),
        (FIREFIGHT, "rules.morale={die=6,at_least=2}", None),
        (FIREFIGHT, "rules.initiative_die=8", "has no effect unless rules.strikes"),
        (FIREFIGHT, "units.dragoons.move=6", 'rules.distance: is 0, so move has no effect for "dragoons"'),
        (FIREFIGHT, "sides.red.tactics.target=weakest", "the enemy has only one unit"),
        (FIREFIGHT, "sides.red.tactics.stance=advance", "rules.distance = 0"),
        (BOARDING, "sides.crew.tactics.stance=advance", "none of the side's units has a move"),
        (BOARDING, "sides.crew.initiative=5", "one side wins every roll"),
        (BOARDING, "sides.crew.initiative=4", None),
    ],
)
def test_other_keys(name, setting, warning):
    assert [warning in found for found in sim.load(name, set=[setting]).warnings] == [True] * bool(warning)


def test_a_misspelt_group_is_a_group_of_one():
    found = warnings_of(sim.load("custom", set=["units.dragoons.weapons.sabre.group=hand"]))
    assert 'units.dragoons.weapons.sabre.group: has no effect, since no other weapon of the unit is in "hand"' in found
