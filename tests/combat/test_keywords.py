import pytest

from sim.combat.keywords import KeywordError, parse


def read(tags):
    return {keyword.key: keyword.value for keyword in parse(tags)}


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("Stealth", "stealth", True),
        ("Twin-linked", "twin_linked", True),
        ("Twin\u2011Linked.", "twin_linked", True),
        ("Hunter\u2019s Eye", "hunters_eye", True),
        ("Impact(3)", "impact", 3),
        ("Impact ( 3 )", "impact", 3),
        ("Impact [3]", "impact", 3),
        ("Impact: 3", "impact", 3),
        ("Anti-Infantry 4+", "anti_infantry", 4),
        ("Anti-Infantry (+1 Rend)", "anti_infantry", "+1 Rend"),
        ("Sustained Hits D3", "sustained_hits", "d3"),
        ("Rapid\u00a0Fire D6 + 3", "rapid_fire", "d6+3"),
        ("Rapid Fire 1", "rapid_fire", 1),
        ("[MELTA 2]", "melta", 2),
        ("Crit (2 Hits)", "crit", "2 Hits"),
        ("Aura(+1 to hit)", "aura", "+1 to hit"),
        ("Aura(Impact(3), Furious)", "aura", "Impact(3), Furious"),
        ('Scouts 6"', "scouts", 6),
        ("Ward (6+)", "ward", 6),
        ("Ward6+", "ward", 6),
        ("Rend1", "rend", 1),
        ("5+ Ward", "ward", 5),
        ("A1", "a", 1),
        ("AD6", "a", "d6"),
        ("A2D6", "a", "2d6"),
        ("D2", "d", 2),
        ("Damage D6+1", "damage", "d6+1"),
        ("AP\u22121", "ap", -1),
        ("Damage 3/4", "damage", "3/4"),
        ("Zuřivost(2)", "zuřivost", 2),
    ],
)
def test_a_keyword(text, key, value):
    assert [(each.key, each.value, type(each.value)) for each in parse(text)] == [(key, value, type(value))]


@pytest.mark.parametrize(
    "tags",
    ["Hero, Fear(1)", "Hero;Fear(1),", "Hero\nFear(1)", ["Hero", "Fear(1)"], "[Hero] [Fear 1]", "[Hero, Fear 1]"],
)
def test_ways_to_list_them(tags):
    assert read(tags) == {"hero": True, "fear": 1}


@pytest.mark.parametrize("tags", ["", " ", "-", "\u2014", "N/A", "None", []])
def test_no_keywords(tags):
    assert read(tags) == {}


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ("Impact(3", "brackets"),
        ("Impact)3(", "brackets"),
        ("AP(1) Rending", "put a comma"),
        ("AP(1) Deadly(3)", "put a comma"),
        ("D6", "Damage 6 or Damage D6"),
        ("D6+1", "has no name"),
        ('24"', "has no name"),
        ("Melta-2", r"Melta\(2\) or Melta\(-2\)"),
        ("Rending Deadly 3 AP 1", "put a comma"),
        (3, "must be text"),
        (["Hero", 3], "must be text"),
    ],
)
def test_what_is_refused(tags, message):
    with pytest.raises(KeywordError, match=message):
        parse(tags)
