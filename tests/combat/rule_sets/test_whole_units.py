"""Rules that concern more than one weapon or one attacker. The means are worked by hand."""

import itertools
import math

import pytest

import sim
from tests.combat.rule_sets.support import duel, odds
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

UNARMOURED = {"models": 50, "T": 4, "Sv": 7}
RIFLE, PISTOL = {"range": 24, "A": 2}, {"range": 12, "tags": "Pistol"}


@pytest.mark.parametrize(
    ("weapons", "unit", "distance", "attacks"),
    [
        ([RIFLE, PISTOL], {}, 10, 20),
        ([RIFLE, PISTOL | {"A": 3}], {}, 10, 30),
        ([RIFLE, PISTOL | {"A": 3}], {}, 20, 20),
        ([RIFLE, RIFLE, PISTOL | {"A": 3}], {}, 10, 40),
        ([RIFLE, PISTOL, PISTOL, PISTOL], {}, 10, 30),
        ([RIFLE | {"count": 9}, PISTOL | {"count": 1}], {}, 10, 18 + 1),
        ([RIFLE, PISTOL | {"count": 9}, PISTOL | {"count": 1, "A": 5}], {}, 10, 18 + 5),
        ([RIFLE, PISTOL], {"tags": "Vehicle"}, 10, 30),
        ([RIFLE, PISTOL], {"type": "Monster"}, 10, 30),
        ([RIFLE, PISTOL, {"A": 1}, {"A": 3}], {}, 0, 30),
        ([{"A": 2}, PISTOL | {"count": 3}, {"A": 5, "count": 1}], {}, 0, 18 + 5),
        ([{"A": 2}, {"A": 3}, {"A": 1, "tags": "Extra Attacks"}], {}, 0, 40),
    ],
)
def test_a_model_of_40k_chooses_among_its_weapons(weapons, unit, distance, attacks):
    armed = {f"w{place}": weapon | {"skill": 4, "S": 4} for place, weapon in enumerate(weapons)}
    answer = odds("warhammer-40k", {"models": 10, "weapons": armed} | unit, UNARMOURED, distance)
    assert answer["mean_damage"] == pytest.approx(attacks / 4)


@pytest.mark.parametrize(("arsenal", "red", "black", "white"), [(1, 2, 3, 0), (2, 2, 4, 3), (3, 2, 4, 4)])
def test_a_miniature_of_legion_adds_its_best_weapons(arsenal, red, black, white):
    weapons = {"grenade": {"white": 1}, "rifle": {"black": 1}, "cannon": {"red": 2, "count": 1}}
    unit = {"models": 4, "arsenal": arsenal, "weapons": {name: each | {"range": 3} for name, each in weapons.items()}}
    answer = odds("legion", unit, {"models": 20, "defense": "red"}, 2)
    assert answer["mean_damage"] == pytest.approx((6 * red + 4 * black + 2 * white) / 8 / 2)


def test_deadly_weapons_strike_first():
    """If both wound, the second model is hurt too."""
    weapons = {"knife": {}, "axe": {"tags": "Deadly(3)"}}
    unit, target = {"models": 1, "Q": 4, "weapons": weapons}, {"models": 2, "Tough": 3, "defense": 4}
    assert odds("one-page-rules", unit, target, 0)["mean_wounds_removed"] == pytest.approx(1 / 4 + 3 / 4)


@pytest.mark.parametrize("taken", [0, 3])
def test_units_that_attack_together_cause_one_nerve_test(taken):
    target = {"De": "4+", "Ne": "-/12", "damage_taken": taken}
    scenario = duel("kings-of-war", {"Me": "4+", "Att": 4}, target)
    rolls = [a + b for a, b in itertools.product(range(1, 7), repeat=2) if a + b > 2]
    routs = sum(
        math.comb(12, damage) * 3 ** (12 - damage) / 4**12 * sum(roll + damage + taken >= 12 for roll in rolls) / 36
        for damage in range(1, 13)
    )
    assert sim.odds(scenario, "a+a+a", "b", range=0).to_dict()["destroy_chance"] == pytest.approx(routs)


@pytest.mark.parametrize(
    ("rule_set", "unit", "warns"),
    [
        ("kings-of-war", {"Me": 4, "Ra": "5+"}, True),
        ("kings-of-war", {"Ra": "5+"}, True),
        ("kings-of-war", {"Me": 4, "Ra": "-"}, False),
        ("kings-of-war", {"Me": 4, "Ra": "5+", "weapons": {"bows": {"range": 24}}}, False),
        ("kill-team", {"weapons": {"gun": {}, "axe": {}}}, True),
        ("kill-team", {"weapons": {"gun": {}, "axe": {"range": "Melee"}}}, False),
        ("kill-team", {"weapons": {"gun": {"type": "Ranged"}}}, False),
    ],
)
def test_a_unit_that_may_be_misread_gets_a_warning(rule_set, unit, warns):
    stats = {"De": 4, "Ne": 14, "Att": 5} if rule_set == "kings-of-war" else {"save": 4, "wounds": 8}
    profile = {} if rule_set == "kings-of-war" else {"hit": 4, "damage": "2/3"}
    weapons = {name: weapon | profile for name, weapon in unit.get("weapons", {}).items()}
    scenario = duel(rule_set, unit | stats | {"weapons": weapons}, stats)
    assert any("units.a: has " in warning for warning in scenario.warnings) == warns


@pytest.mark.parametrize(
    "weapon",
    ["Weapon;WS;S\nAxe;3+;+1", "Weapons\nAxe (WS3, S+1)", "Weapons\nAxe (WS3, S: +1)", "Weapons\nAxe (WS3, S4, A+1)"],
)
def test_a_bonus_in_place_of_a_stat_is_refused(weapon, tmp_path):
    (tmp_path / "units.csv").write_text("Unit;Size;T;Sv;{}\nA;5;4;3+;{}".format(*weapon.split("\n")))
    (file := tmp_path / "mine.toml").write_text(
        'format = 1\ngame = "custom"\ninclude = ["warhammer-40k"]\nroster = "units.csv"\n'
        "sides = { red.army.A = 1, blue.army.A = 1 }"
    )
    said = refusal(sim.load, file)
    assert "units.csv: cell" in said
    assert "looks like a bonus" in said


@pytest.mark.parametrize("strength", [{"S": "+1"}, {"tags": "Strength +1"}])
def test_a_bonus_is_refused_under_units_too(strength):
    unit = {"models": 1, "weapons": {"axe": {"WS": 3} | strength}}
    assert "looks like a bonus" in refusal(duel, "warhammer-40k", unit, UNARMOURED)


@pytest.mark.parametrize(
    ("key", "formula", "message"),
    [
        ("choice", "weapon.range", 'must give text or false, for "axe" of "a"'),
        ("choices", "attacker.hands", "reads attacker.hands, which has no value"),
        ("first", "target.stealth", 'there is no name "target.stealth" here'),
    ],
)
def test_a_fault_in_the_use_of_weapons(key, formula, message):
    scenario = duel("warhammer-40k", {"models": 1, "weapons": {"axe": {"WS": 3, "S": 4}}}, UNARMOURED)
    assert message in refusal(sim.load, scenario, set={f"rules.weapon_use.{key}": formula})


def test_a_keyword_given_as_a_weapons_type_is_named():
    unit = {"models": 1, "T": 4, "Sv": 3, "weapons": {"gun": RIFLE | {"BS": 3, "S": 4, "type": "Rapid Fire 1"}}}
    assert '"Rapid Fire 1" counts only as a keyword' in "".join(duel("warhammer-40k", unit, UNARMOURED).warnings)
