"""The keys by which dice interact: their meaning, their errors, and files that use their names for something else."""

import re
import warnings

import pytest

import sim
from sim.combat.expressions import parse
from sim.combat.simplify import simplified
from tests.combat.published import under
from tests.support import ALWAYS, FIREFIGHT, HIT_ON_4, ROOT, custom, refusal, unit

UNITS = {"a": unit(6, {}), "b": unit(20)}
WOUND = HIT_ON_4 | {"name": "wound"}
WARD = HIT_ON_4 | {"name": "ward", "save": True, "per_damage": True}
SUM = {"name": "sum", "die": 6, "score": {"total": "face"}}


def mean_damage(units=UNITS, conditions=(), **rules):
    return sim.odds(custom(units, **rules), "a", "b", conditions=conditions).mean_damage


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"attack": [HIT_ON_4 | {"dice": "wound.passed"}, WOUND]}, "hit.dice: reads wound.passed before it is counted"),
        ({"attack": [HIT_ON_4 | {"at_least": "hit.passed"}]}, "reads hit.passed before it is counted"),
        ({"attack": [HIT_ON_4 | {"dice": "hit.dice"}]}, "reads hit.dice before it is counted"),
        ({"attack": [{"name": "n", "score": {"a": "n.b", "b": 1}}]}, "n.score.a: reads n.b before it is counted"),
        ({"attack": [HIT_ON_4, WOUND | {"dice": "hit.pased"}]}, 'no count "pased"; did you mean "hit.passed"'),
        ({"attack": [HIT_ON_4, WOUND | {"dice": "hitt.passed"}]}, 'did you mean "hit.passed"'),
        ({"attack": [{"name": "n", "score": {"a": 1}}, WOUND | {"dice": "n.passed"}]}, '"n" has no die'),
        ({"attack": [HIT_ON_4 | {"score": {"passed": "face"}}]}, 'every step counts "passed" already'),
        ({"attack": [HIT_ON_4 | {"score": {"a b": "face"}}]}, "one word"),
        ({"attack": [SUM | {"name": "the sum"}]}, "one word"),
        ({"attack": [SUM | {"name": "target"}]}, "target.X is a value of the target"),
        ({"attack": [SUM | {"score": {"total": "face * d3"}}]}, "roll in an earlier step with no die"),
        ({"attack": [SUM | {"score": {"total": "face / 2"}}]}, "sum.score.total: gives 0.5"),
        ({"attack": [SUM | {"critical": 6}]}, "critical: needs at_least or at_most"),
        ({"attack": [{"name": "n", "die": 6}]}, "needs either at_least or at_most"),
        ({"attack": [{"name": "n", "at_least": 4}]}, "n.die: is missing"),
        ({"attack": [{"name": "n", "at_least": 4, "score": {"a": 1}}]}, "at_least: needs a die"),
        ({"attack": [HIT_ON_4 | {"at_least": "face"}]}, '"face" has a value only in the reroll and the scores'),
        ({"attack": [{"name": "n", "score": {"a": "face"}}]}, '"face" has a value only'),
        ({"attack": [SUM], "conditions": ["face"]}, "give the condition another name"),
        ({"attack": [HIT_ON_4, WARD | {"dice": 2}]}, "rolls one die for each point of damage"),
        ({"attack": [HIT_ON_4, WARD | {"at_least": "hit.passed"}]}, "can read no count"),
        ({"attack": [HIT_ON_4, WARD], "damage": [{"times": "ward.failed"}]}, "comes after the damage"),
        ({"damage": [{"each": "hit.passed"}]}, "damage.1.each: reads hit.passed, but each can read no count"),
        ({"damage": [{"name": "x"}, {"name": "x"}]}, "two lines have this name"),
        ({"damage": [{"times": 5000}]}, "the limit is 2,000"),
        ({"damage": [{"each": "'d3'"}]}, "write roll(...)"),
        ({"damage": [{"each": "roll(attacker.name)"}]}, 'rolls "a", but it can roll only a number, or dice'),
        ({"attacks": "hit.passed"}, "the attacks come before every step"),
        ({"damage": [{"times": "weapons.attacks"}]}, 'needs rules.pool = "unit"'),
        ({"damage": [{"times": "weapon.attacks"}], "pool": "unit"}, "weapons.attacks is the total"),
        ({"damage": [{"times": "weapons.red"}], "pool": "unit"}, 'weapons.gun: has no value "red"'),
        ({"damage": [{"times": "weapons.name"}], "pool": "unit"}, "can add up only numbers"),
        ({"damage": [{"times": "attacker.damage_taken"}]}, "only as target.damage_taken"),
        ({"damage": [{"times": "weapon.turn"}]}, '"turn" is reserved'),
        ({"pool": "model"}, "choose from attack, weapon, unit"),
        ({"attack": [HIT_ON_4 | {"critical": 6, "critical_extra": 1}, WOUND | {"dice": 1}]}, "would be ignored"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused(rules, message):
    assert message in refusal(custom, UNITS, **rules)


@pytest.mark.parametrize(
    ("changes", "rules", "message"),
    [
        ({"damage_taken": 6}, {}, "a whole number from 0 to 5"),
        ({"damage_taken": True}, {}, "a whole number from 0 to 5"),
        ({"weapons": {"x": {}, "y": {"damage": 2}}}, {"pool": "unit"}, 'y.damage: differs from that of "x"'),
        ({"weapons": {"x": {"damage": "roll(weapon.damage)"}}}, {"pool": "weapon"}, "it can roll only a number"),
        ({"move": 5}, {"distance": 20, "damage": [{"times": "hit.passed * 9 > range"}]}, "Compare or round the range"),
    ],
)
def test_refused_for_a_unit(changes, rules, message):
    assert message in refusal(custom, UNITS | {"a": UNITS["a"] | changes}, **rules)


def test_a_pool_with_too_many_states_is_refused_with_advice():
    faces = {f"n{face}": f"face == {face}" for face in range(1, 6)}
    rules = {"attack": [SUM | {"score": faces}], "damage": [{"times": " * ".join(f"sum.{name}" for name in faces)}]}
    message = refusal(custom, UNITS | {"a": unit(200, {})}, pool="weapon", **rules)
    assert "rules.attack.sum: its pool has too many states" in message
    assert "add counts up as you go" in message


def test_a_step_or_a_score_that_nothing_reads_gets_a_warning():
    steps = [HIT_ON_4 | {"score": {"ones": "face == 1"}}, WOUND | {"name": "lost"}, WOUND | {"dice": "hit.passed"}]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sim.load(FIREFIGHT, set={"rules.attack": steps})
    text = " ".join(str(warning.message) for warning in caught)
    assert "hit.score.ones: has no effect" in text
    assert "attack.lost: has no effect" in text
    assert "attack.wound" not in text


def test_older_files_keep_their_own_meaning_of_the_new_names():
    step = HIT_ON_4 | {"name": "target", "at_least": "target.passed + face + roll + attacker.dice"}
    scenario = custom({"a": unit(6, {}, dice=1), "b": unit(9, passed=2)}, attack=[step], conditions=["face", "roll"])
    means = [sim.odds(scenario, "a", "b", conditions=held).mean_damage for held in ([], ["face"], ["face", "roll"])]
    assert means == pytest.approx([4, 3, 2])


def test_a_scenario_is_stored_without_the_keys_that_it_does_not_use():
    rules = sim.load(FIREFIGHT).spec.model_dump(mode="json")["rules"]
    assert not {"pool", "attacks", "damage", "dice", "reroll", "score"} & {*rules, *rules["attack"][0]}


def test_a_stored_procedure_reads_back_the_same():
    spec = under("killteam", {"models": 1, "weapons": {"w": {"crit_damage": 2}}}, {"models": 1}).spec
    assert type(spec).model_validate(spec.model_dump(mode="json")) == spec


@pytest.mark.parametrize("declared", [[], ["charged"]])
def test_charged_is_a_condition(declared):
    scenario = custom(UNITS, blue={"conditions": ["charged"]}, attacks="1 + charged", conditions=declared)
    asked = [("b", []), ("b", ["charged"]), ("b_1", [])]
    assert [sim.odds(scenario, "a", name, conditions=held).mean_damage for name, held in asked] == [6, 12, 12]


@pytest.mark.parametrize(("pool", "mean"), [("attack", 15), ("weapon", 2), ("unit", 1)])
def test_the_pool_is_what_goes_through_the_steps_together(pool, mean):
    units = UNITS | {"a": unit(6, weapons={"x": {"attacks": 2}, "y": {"count": 3}})}
    assert mean_damage(units, pool=pool, damage=[{"times": "min(hit.passed, 1)"}]) == mean


def test_a_total_is_over_the_weapons_that_fire():
    weapons = {"x": {"attacks": 2, "red": 1, "group": 1}, "y": {"red": 2, "group": 1}, "z": {"red": 5, "count": 2}}
    units = UNITS | {"a": unit(6, weapons=weapons | {"far": {"red": 100, "min_range": 9}})}
    assert mean_damage(units, pool="unit", damage=[{"times": "weapons.red"}]) == 6 * 2 + 2 * 5
    assert mean_damage(units, pool="unit", damage=[{"times": "weapons.attacks + weapons.count"}]) == 14 + 8


def test_dice_in_an_expression_are_rolled_once_for_a_pool():
    scenario = custom(UNITS, pool="weapon", damage=[{"times": "hit.passed * d2"}])
    assert sim.odds(scenario, "a", "b").to_dict()["damage"] == [0] * 6 + [0.5] + [0] * 5 + [0.5]
    assert mean_damage(pool="weapon", attack=[ALWAYS, SUM], damage=[{"times": "sum.total"}]) == pytest.approx(21)


def test_a_step_with_no_dice_evaluates_nothing():
    assert mean_damage(attack=[ALWAYS, WOUND | {"dice": "hit.failed", "at_least": "target.missing"}]) == 0


def test_the_new_keys_can_be_set():
    scenario = custom({"a": unit(6, {}), "b": unit(20, {})}, attack=[ALWAYS, WOUND])
    changes = ["rules.attack.wound.score.six=face == 6", "rules.damage=[{times=wound.six}]", "rules.damage.1.each=3"]
    found = sim.odds(scenario, "a", "b", set=[*changes, "rules.attack.wound.dice=2 * hit.passed"])
    assert found.mean_damage == pytest.approx(6)


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_the_new_keys_can_be_varied():
    """With one die for each attack only red is destroyed, and with two both are."""
    scenario = custom({"a": unit(3, {}), "b": unit(3, {})}, turns=1)
    swept = sim.sweep(scenario, ["rules.attack.hit.dice=0..2"], set={"units.b.wounds": 2}, trials=10, jobs=1)
    assert [cell["score"] for cell in swept.to_dict()["cells"]] == [0.5, 0, 0.5]


def test_the_workings_give_each_step_s_means():
    weapon = {"attacks": 6, "skill": 3, "strength": 4, "lethal": True, "damage": "d3", "twin": True}
    scenario = under("40k", {"models": 6, "weapons": {"gun": weapon}}, {"models": 9, "armour": 4, "pain": 5})
    assert sim.odds(scenario, "a", "b").to_dict()["workings"] == [
        "a, gun: 36 attacks. On average:",
        "- hit: 36 dice of d6, needing 3 or more; 24 pass (6 of them critical) and 12 fail",
        "- wound: 18 dice of d6, needing 4 or more, with re-rolls; 13.50 pass (4.50 of them critical) and 4.50 fail",
        "- save: 19.50 dice of d6, needing 4 or more; 9.75 save and 9.75 fail",
        "- damage: 9.75 times 1 to 3 damage, each on one model; pain on d6 stops 33.3% of the points",
    ]


@pytest.mark.parametrize(
    ("text", "still_read"),
    [
        ("x * (a // 5) + b", {"b"}),
        ("x and a or b", {"b"}),
        ("a if x else b", {"b"}),
        ("a > 9 and x", set()),
        ("a + x", {"a"}),
        ("1 / x + a", {"a"}),
    ],
)
def test_a_rule_that_is_off_reads_nothing(text, still_read):
    assert simplified(parse(text), (("x", False, bool),)).names == still_read


def test_the_example_of_the_manual(tmp_path):
    page = (ROOT / "docs" / "dice.md").read_text("utf-8")
    scenario, shown = (re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1] for language in ("toml", "text"))
    (tmp_path / "duel.toml").write_text(scenario, "utf-8")
    workings = sim.odds(tmp_path / "duel.toml", "duellist", "duellist").to_dict()["workings"]
    assert workings == [line.strip() for line in shown.splitlines() if line.startswith("  ")]
