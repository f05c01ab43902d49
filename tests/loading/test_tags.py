import warnings

import pytest

import sim
from sim.loading.expansion import expand
from tests.support import custom, refusal, unit

DEFAULTS = {"unit": {"stealth": False, "impact": 0}, "weapon": {"blast": 1, "crit_2_hits": False}}
GLOSSARY = {
    "as_printed": True,
    "aliases": {"Tough": "wounds", "deadly": "damage"},
    "pairs": {"damage": ["damage", "crit_damage"]},
    "weapons": {"impact": {"range": 0, "attacks": "attacker.impact"}},
}


def expanded(units, keywords=GLOSSARY):
    data, problems = expand({"game": "custom", "rules": {"defaults": DEFAULTS}, "keywords": keywords, "units": units})
    return [str(problem) for problem in problems] or data["units"]


def test_keywords_become_keys():
    units = expanded({"a": {"tags": "Stealth, Tough(3)", "weapons": {"gun": {"tags": ["Deadly(3)", "Crit (2 Hits)"]}}}})
    gun = {"damage": 3, "crit_2_hits": True, "tags": "Deadly(3), Crit (2 Hits)"}
    assert units == {"a": {"stealth": True, "wounds": 3, "tags": "Stealth, Tough(3)", "weapons": {"gun": gun}}}


def test_a_variant_adds_to_the_keywords_of_its_base():
    units = expanded(
        {
            "a": {"tags": "Stealth, Fear(1), Tough(3), Aura(Furious)", "weapons": {"gun": {"tags": "Blast(3)"}}},
            "b": {"base": "a", "tags": "Fear(2), Tough(+3), Aura(+1 to hit)", "weapons": {"gun": {"tags": "Bane"}}},
            "c": {"base": "b", "stealth": False, "tags": "Hero"},
        }
    )
    assert [units["b"][key] for key in ("stealth", "fear", "wounds", "aura")] == [True, 2, 6, "Furious, +1 to hit"]
    assert units["c"]["weapons"]["gun"] == {"blast": 3, "bane": True, "tags": "Blast(3), Bane"}
    assert units["c"]["stealth"] is False
    assert units["c"]["tags"] == "Tough(3), Aura(Furious), Fear(2), Tough(+3), Aura(+1 to hit), Hero"


def test_a_keyword_can_bring_a_weapon():
    units = expanded({"a": {"tags": "Impact(3)"}, "b": {"base": "a", "impact": 0}})
    assert units["a"]["weapons"] == GLOSSARY["weapons"]
    assert "weapons" not in units["b"]


def test_stats_as_printed():
    gun = {"skill": "3+", "range": "Melee", "ap": "\u22121", "damage": "3/4", "blast": "-", "hit": "N/A"}
    units = expanded({"a": {"TOUGH": "2", "move": '6"', "notes": "3+", "weapons": {"gun": gun}}})
    gun = {"skill": 3, "range": 0, "ap": -1, "damage": 3, "crit_damage": 4, "blast": 1}
    assert units == {"a": {"wounds": 2, "move": 6, "notes": "3+", "weapons": {"gun": gun}}}


def test_text_stays_text_unless_the_file_asks():
    assert expanded({"a": {"skill": "3+", "impact": True}}, {}) == {"a": {"skill": "3+", "impact": True}}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"weapons": {"gun": {"tags": "Blast"}}}, 'units.a.weapons.gun.tags: "Blast" needs a number, as in Blast(3)'),
        ({"weapons": {"gun": {"tags": "Deadly"}}}, '"Deadly" needs a number'),
        ({"weapons": {"gun": {"tags": "Deadly(X)"}}}, '"Deadly(X)" needs a number'),
        ({"tags": "Impact(X)"}, '"Impact(X)" needs a number, as in Impact(3)'),
        ({"tags": "Tough"}, '"Tough" needs a number'),
        ({"tags": "Stealth(2)"}, '"Stealth(2)" takes no value'),
        ({"tags": "Fear(1), Fear(2)"}, '"Fear(2)" is given twice'),
        ({"tags": "Fear(1"}, "units.a.tags: the brackets"),
        ({"impact": True}, "units.a.impact: found true, but it must be a number"),
        ({"stealth": 2}, "units.a.stealth: found 2, but it must be true or false"),
        ({"wounds": 2, "tough": 3}, "units.a.tough: found 3, but wounds is the same stat, and is 2"),
    ],
)
def test_what_is_refused(values, message):
    (problem,) = expanded({"a": values})
    assert message in problem


def test_a_fault_in_the_keywords_table():
    assert expanded({}, {"alias": {}}) == ['keywords.alias: unknown key; did you mean "aliases"?']


@pytest.fixture
def raiders():
    hit = {"name": "hit", "die": 6, "at_least": "4 + target.stealth - attacker.drill"}
    units = {"a": unit(6, {}, tags="Drill(1), Aura(Furious)"), "b": unit(tags="Stealth")}
    return custom(units, attack=[hit], defaults={"unit": {"stealth": False, "drill": 0}})


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
@pytest.mark.parametrize(
    ("changes", "hits"),
    [({}, 3), ({"units.b.stealth": False}, 4), ({"units.a.drill": 2}, 4), ({"units.a.tags": "Hero"}, 2)],
)
def test_rules_read_keywords_and_set_changes_them(raiders, changes, hits):
    assert sim.odds(raiders, "a", "b", set=changes).to_dict()["mean_damage"] == pytest.approx(hits)


def test_a_key_that_hides_a_keyword_is_warned_of(tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        'format = 1\ngame = "custom"\ninclude = ["one-page-rules"]\n'
        'units.a = { models = 1, points = 9, quality = 4, defense = 4, Tough = 1, tags = "Tough(3)", weapons.b = {} }\n'
        "sides = { red.army.a = 1, blue.army.a = 1 }\n"
    )
    with pytest.warns(sim.InputWarning, match=r'units.a.tags: "Tough\(3\)" has no effect, since wounds is given as 1'):
        assert sim.load(file, set={"units.a.tough": 2}).spec.units["a"].wounds == 2


def test_in_a_game_with_rules_of_its_own():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sim.InputWarning)
        assert sim.load("memoir44", set={"units.infantry.tags": "Points(7)"}).spec.units["infantry"].points == 7
    assert "units.infantry.stealth: unknown key" in refusal(
        sim.load, "memoir44", set={"units.infantry.tags": "Stealth"}
    )
