"""The stat cards of `sim check`, and the one warning for what no rule reads."""

import json
import re
import tomllib

import pytest

import sim
from sim import games
from sim.cli import execute
from sim.combat.roll_stats import roll_stats
from sim.combat.schema import Rules
from sim.engine.scenario import Model, Unit
from sim.engine.stat_cards import Traits, WeaponLine, plain_card
from tests.support import HIT_ON_4, ROOT, custom, refusal, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

RULES = {
    "attack": [
        {"name": "hit", "die": 6, "at_least": "attacker.quality + target.stealth"},
        {"name": "wound", "die": 6, "at_least": "3 if weapon.strength > target.toughness else 4"},
        {"name": "block", "die": 6, "at_least": "min(6, target.defense + weapon.ap)", "save": True},
    ],
    "defaults": {"unit": {"stealth": False, "toughness": 3, "scout": False}, "weapon": {"ap": 0, "strength": 4}},
}
RIFLE = {"range": 24, "attacks": 2, "strength": 5, "tags": "AP(2)"}


def squad(weapon=RIFLE, **values):
    return unit(5, weapon, quality=4, defense=5, **values)


def checked(**units):
    return sim.check(custom(units, **RULES))


def unread_warnings(result):
    return [warning for warning in result.to_dict()["warnings"] if "no rule reads" in warning]


def test_a_card():
    variant = {
        "base": "line",
        "points": 120,
        "limit": 2,
        "tags": "Stealth",
        "weapons": {"knife": {"range": 0, "count": 1}},
    }
    result = checked(line=squad(faction="North", toughness=4), scouts=variant)
    gun = {"range": "24", "attacks": "2", "strength": "5"}
    assert result.to_dict()["cards"]["scouts"] == {
        **{"base": "line", "faction": "North", "models": 5, "points": 120, "limit": 2},
        "stats": {"quality": "4+", "defense": "5+", "toughness": "4", "wounds": "1"},
        **{"keywords": ["Stealth"], "unread": []},
        "weapons": [
            {"name": "gun", "count": 5, "stats": gun, "keywords": ["AP(2)"], "unread": []},
            {"name": "knife", "count": 1, "stats": {"range": "melee", "attacks": "1"}, "keywords": [], "unread": []},
        ],
    }
    assert result.profiles["profile"][1].splitlines() == [
        "5 models, 120 points, limit 2, faction North, a variant of line",
        "  quality 4+, defense 5+, toughness 4, wounds 1; Stealth",
        "  5x gun: range 24, attacks 2, strength 5; AP(2)",
        "  1x knife: melee, attacks 1",
    ]
    assert "Unless its card says otherwise, a weapon has strength 4." in str(result)
    assert result.to_dict()["warnings"] == []


def test_a_designers_workbook():
    result = sim.check(ROOT / "examples" / "ashfall" / "on-a-line.toml")
    cards = result.profiles.set_index("name")["profile"]
    assert cards["Bikers (Melta)"].splitlines() == [
        "3 models, 155 points, faction Reavers, a variant of Bikers",
        "  type Cavalry, quality 4+, defense 4+, wounds 3, move 12; Impact(1)",
        "  2x Twin SMG: range 12, attacks 3",
        "  3x Chain: melee, attacks 2",
        "  1x Melta: range 12, attacks 1, damage 3; AP(4)",
    ]
    (warning,) = result.to_dict()["warnings"]
    of_the_table = {"Hero", "Fear", "Fearless", "Scout", "Flying", "Ambush", "Immobile"}
    assert set(re.findall(r'"(\w+)"', warning)) == {"Transport", "Suppressive", "Aura", *of_the_table}


@pytest.mark.parametrize(
    ("name", "rolls"),
    [
        ("warhammer-40k", {"bs", "ws", "skill", "save", "invulnerable", "feel_no_pain"}),
        ("age-of-sigmar", {"hit", "wound", "save", "ward"}),
        ("kings-of-war", {"melee", "ranged", "defence"}),
        ("x-wing", set()),
    ],
)
def test_the_stats_that_a_rule_set_rolls_against(name, rolls):
    rules = tomllib.loads((ROOT / "sim" / "combat" / "rule_sets" / f"{name}.toml").read_text("utf-8"))["rules"]
    assert {key for _, key in roll_stats(Rules.model_validate(rules))} == rolls


def test_a_modifier_that_has_no_default_is_not_a_roll():
    units = {"bows": unit(5, {"pierce": 0}, armour=5), "guns": unit(5, {"pierce": 2}, armour=4)}
    loaded = custom(units, attack=[HIT_ON_4 | {"at_least": "target.armour + weapon.pierce", "save": True}])
    card = sim.check(loaded).to_dict()["cards"]["guns"]
    assert (card["stats"]["armour"], card["weapons"][0]["stats"]["pierce"]) == ("4+", "2")


def test_a_stat_to_roll_under_has_no_plus():
    assert sim.check("custom/firefight").to_dict()["cards"]["dragoons"]["stats"]["skill"] == "5"


def test_keywords_that_add_up_show_their_sum():
    result = checked(line=squad(), heavy={"base": "line", "weapons": {"gun": {"tags": "AP(+1)"}}})
    assert result.to_dict()["cards"]["heavy"]["weapons"][0]["keywords"] == ["Ap(3)"]


def test_one_warning_names_all_that_is_unread_and_likely_mistakes_come_first():
    result = checked(
        truck=squad(tags="Transport(11), Scout", bulk=2, type="Vehicle", faction="North", notes="old"),
        bus=squad(RIFLE | {"tags": "Suppressive"}, tags="Transport(20), Stelth, AP(1)"),
    )
    assert unread_warnings(result) == [
        "--set units: no rule reads these, so they have no effect: "
        '"Stelth" (on bus, perhaps for "Stealth"); "AP" (on bus, but the rules read it on a weapon); '
        '"bulk" (on truck); "Transport" (on truck and bus); "Scout" (on truck); "Suppressive" (on a weapon of bus)'
    ]
    assert result.to_dict()["cards"]["truck"]["unread"] == ["bulk", "Transport(11)", "Scout"]
    assert "Transport(11)*, Scout*" in str(result)


def test_a_description_that_holds_a_keyword_of_the_rules_is_named():
    (warning,) = unread_warnings(checked(line=squad(role="Stealth")))
    assert '"role" (on line, but "Stealth" counts only as a keyword)' in warning


def test_an_unread_default_is_named_once_unless_it_is_nothing():
    loaded = custom({"line": unit(5, {})}, attack=[HIT_ON_4], defaults={"unit": {"bulk": 2, "fear": 0}})
    assert [line.partition("effect: ")[2] for line in loaded.warnings] == ['"bulk" (on rules.defaults)']


def test_a_misspelt_key_is_still_an_error():
    assert 'did you mean "stealth"?' in refusal(checked, line=squad(stelth=True))


def test_a_thousand_units_give_one_short_warning_and_a_short_report():
    result = checked(**{f"u{number}": squad(tags="Scout") for number in range(1000)})
    assert unread_warnings(result)[0].endswith('"Scout" (on u0, u1, u2 and 997 more)')
    assert len(result.to_dict()["cards"]) == 1000
    assert len(str(result).splitlines()) < 200


def test_other_studies_give_the_same_warning_once(capsys):
    arguments = ["--set", "units.dragoons.tags=Scout", "--set", "units.musketeers.tags=Scout, Fear(2)"]
    for command in (["check", "custom/firefight"], ["odds", "custom/firefight", "all", "all"]):
        assert execute([*command, *arguments]) == 0
        (line,) = capsys.readouterr().err.splitlines()
        assert line.endswith('"Scout" (on musketeers and dragoons); "Fear" (on musketeers)')


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_every_unit_has_a_card_and_nothing_built_in_is_unread(game):
    cards = json.loads(json.dumps(sim.check(game).to_dict()))["cards"]
    assert list(cards) == list(sim.load(game).spec.units)
    assert all(card["models"] and card["stats"] and not card["unread"] for card in cards.values())


@pytest.mark.parametrize(
    ("game", "name", "text"),
    [
        ("memoir44", "infantry", "dice 3/2/1"),
        ("napoleon", "grenadiers", "; Wins ties"),
        ("flames-of-war", "german_hmgs", "4x hmg: kind gun, move 6, range 24, rof 6, anti tank 2, firepower 6+"),
        ("fire-and-sword", "pancerni", "4x bow: range 10/20/30, attacks 1, effectiveness 0"),
    ],
)
def test_each_game_in_its_own_terms(game, name, text):
    assert text in sim.check(game).profiles.set_index("name")["profile"][name]


def test_a_game_from_outside_needs_no_code():
    class Gun(Model):
        reach: float

    class Ship(Unit):
        models: str = "hull"
        crew: int = 0
        fast: bool = False
        sinks: bool = True
        weapons: dict[str, Gun]

    card = plain_card(Ship(fast=True, sinks=False, weapons={"bow": Gun(reach=12.0)}))
    assert card.traits == Traits({"models": "hull", "sinks": "false"}, ["Fast"])
    assert card.weapons == [WeaponLine("bow", None, Traits({"reach": "12"}, []))]
