"""Each keyword that no reference case covers. The means are worked by hand, as a product of the steps' chances."""

import pytest

from tests.combat.rule_sets.support import duel, odds
from tests.support import refusal

PLAIN = {  # an attacker, its weapon and a target
    "warhammer-40k": (
        {"models": 1},
        {"range": 24, "A": 6, "skill": "4+", "S": 4},
        {"models": 10, "T": 4, "Sv": "4+"},
    ),
    "age-of-sigmar": ({"models": 1}, {"Atk": 6, "hit": "4+", "Wnd": "4+"}, {"models": 10, "save": "4+"}),
    "one-page-rules": ({"models": 1, "Q": "4+"}, {"range": 24, "A": 6}, {"models": 10, "defense": "4+"}),
    "kings-of-war": ({"Me": "4+", "Ra": "4+", "Att": 13}, {"range": 24}, {"De": "4+", "Ne": "-/16"}),
    "warcry": ({}, {"range": 12, "A": 6, "S": 4, "damage": "1/3"}, {"T": 4, "W": 30}),
    "x-wing": ({"hull": 3}, {"Attack": 1}, {"agility": 0, "hull": 3}),
    "legion": ({"models": 1}, {"range": 3, "red": 1}, {"models": 10, "defense": "red"}),
}
MELEE = {"range": "Melee"}


def changed(stats, change):
    return stats | (change if isinstance(change, dict) else {"tags": change})


def units(rule_set, weapon="", attacker="", target=""):
    """Each change is a table of stats, or a text of keywords."""
    ours, gun, theirs = PLAIN[rule_set]
    ours, theirs = changed(ours, attacker), changed(theirs, target)
    return ours | {"weapons": {"w": changed(gun, weapon)}}, theirs


def mean(rule_set, weapon, attacker, target, situation, key="mean_damage"):
    distance, *conditions = situation.split()
    return odds(rule_set, *units(rule_set, weapon, attacker, target), float(distance), *conditions)[key]


def cases(*rows):
    return pytest.mark.parametrize(("weapon", "attacker", "target", "situation", "expected"), rows)


@cases(
    ("", "", "", "24", 6 / 2 / 2 / 2),
    ("", "", "", "0", 0),
    ({"skill": "N/A", "tags": "Torrent, Lethal Hits"}, "", "", "24", 6 / 2 / 2),
    ({"skill": "-", "BS": "2+", "WS": "6+"}, "", "", "24", 5 / 2 / 2),
    ({"skill": "-", "BS": "2+", "WS": "6+"} | MELEE, "", "", "0", 1 / 2 / 2),
    ({"AP": "-2"}, "", "", "24", 3 / 2 * 5 / 6),
    ({"AP": 2}, "", "", "24", 3 / 2 * 5 / 6),
    ("", "", {"Inv": 0, "FNP": 0}, "24", 3 / 2 / 2),
    ("AP-3", "", {"Inv": "5++"}, "24", 3 / 2 * 2 / 3),
    ("Anti-Infantry 2+", "", "Infantry", "24", 3 * 5 / 6 / 2),
    ("Anti-Infantry 2+", "", {"type": "Infantry"}, "24", 3 * 5 / 6 / 2),
    ("Anti-Infantry 2+", "", "Vehicle", "24", 3 / 2 / 2),
    ("Anti-Infantry 3+, Anti-Sea Serpent 2+", "", "Infantry, Sea Serpent", "24", 3 * 5 / 6 / 2),
    ("Anti-Fly 5+, Devastating Wounds", "", "Fly", "24", 3 * (2 / 6 + 1 / 6 / 2)),
    ("Blast", "", "", "24", 8 / 8),
    ("Blast", "", {"models": 9}, "24", 7 / 8),
    ("Rapid Fire 2", {"models": 3}, "", "12", 3 * 8 / 8),
    ("Rapid Fire 2", "", "", "12.5", 6 / 8),
    ("Rapid Fire D3", "", "", "12", 8 / 8),
    ("Melta 2", "", "", "12", 3 * 6 / 8),
    ("Melta 2", "", "", "13", 6 / 8),
    ("Heavy", "", "", "24", 4 / 4),
    ("Heavy", "", "", "24 moved", 3 / 4),
    ("Heavy, Hit Modifier(+1)", "", "", "24", 4 / 4),
    ("", "", "Stealth", "24", 2 / 4),
    (MELEE, "", "Stealth", "0 cover", 3 / 4),
    (MELEE | {"tags": "Lance"}, "", "", "0 charged", 3 * 4 / 6 / 2),
    (MELEE | {"tags": "Lance"}, "", "", "0", 3 / 4),
    ("", "", "", "24 cover", 3 / 2 / 3),
    ("Ignores Cover", "", "", "24 cover", 3 / 4),
    ("", "", {"Sv": "3+"}, "24 cover", 3 / 2 / 3),
    ("AP-1", "", {"Sv": "3+"}, "24 cover", 3 / 2 / 3),
    ("Damage 3", "", "Damage Reduction 1", "24", 2 * 3 / 4),
    ("", "", "Damage Reduction 1", "24", 3 / 4),
    ("Re-roll Hits", "", "", "24", 6 * 3 / 4 / 4),
    ("Re-roll 1s to Wound", "", "", "24", 3 * 7 / 12 / 2),
    ("Wound Modifier(-1)", "", "", "24", 3 / 3 / 2),
    ("Critical Hit 5+, Sustained Hits 1, Lethal Hits", "", "", "24", (2 + 3 / 2) / 2),
)
def test_warhammer_40k(weapon, attacker, target, situation, expected):
    assert mean("warhammer-40k", weapon, attacker, target, situation) == pytest.approx(expected)


@cases(
    ("Crit (Auto-wound)", "", "", "0", (1 + 2 / 2) / 2),
    ("Crit (Mortal), Dmg 2", "", "", "0", 2 * (1 + 2 / 2 / 2)),
    ("Crit (Mortal)", "", "Ward (5+)", "0", (1 + 2 / 2 / 2) * 2 / 3),
    ({"Rnd": -1}, "", "", "0", 3 / 2 * 4 / 6),
    ({"Rnd": "-"}, "", {"save": "-"}, "0", 3 / 2),
    ("Anti-Monster (+1 Rend)", "", "Monster", "0", 3 / 2 * 4 / 6),
    ("Anti-Monster (+1 Rend)", "", "Hero", "0", 3 / 2 / 2),
    ("Anti-Monster (+1 Rend), Anti-Hero (+1 Rend)", "", "Hero, Monster", "0", 3 / 2 * 5 / 6),
    ("Charge (+1 Damage)", "", "", "0 charged", 2 * 3 / 4),
    ("Charge (+1 Damage)", "", "", "0", 3 / 4),
    ("", "", "", "0 cover", 2 / 4),
    ("Hit Modifier(+2), Wound Modifier(+1)", "", "", "0", 4 * 4 / 6 / 2),
    ('Range 12"', "", "", "0", 0),
    ('Range 12", Shoot in Combat', "", "", "0", 3 / 4),
)
def test_age_of_sigmar(weapon, attacker, target, situation, expected):
    assert mean("age-of-sigmar", weapon, attacker, target, situation) == pytest.approx(expected)


@cases(
    ("", "", "", "0", 0),
    ("AP(2)", "", "", "12", 3 * 5 / 6),
    ("Deadly(3)", "", "Tough(3)", "12", 3 * 3 / 2),
    ("Reliable", "", "", "12", 5 / 2),
    ("Sniper", "", "Stealth", "12", 4 / 2),
    ("", "", "Stealth", "9", 3 / 2),
    ("", "Relentless", "", "10", 4 / 2),
    ("", "Relentless", "", "9", 3 / 2),
    (MELEE, "Furious", "", "0 charged", 4 / 2),
    (MELEE, "Furious", "", "0 cover", 3 / 2),
    ("", "Furious", "", "12 charged", 3 / 2),
    ("Indirect", "", "", "12 moved", 2 / 2),
    ("Indirect", "", "", "12", 3 / 2),
    ("", {"models": 2, "tags": "Impact(3), Furious"}, "", "0 charged", 2 * 3 * 5 / 6 / 2),
    ("", "Impact(3)", "", "0", 0),
    ("Surge", "", "", "12", 4 / 2),
    ("Bane", "", "Regeneration", "12", 3 * (1 / 2 + 1 / 6 / 2)),
    ("Poison", "", "", "12", 3 * (1 / 2 + 1 / 6 / 2)),
    ("Rending", "", "Regeneration", "12", 2 / 2 + 5 / 6),
    ("Shred", "", "", "12", 3 * (1 / 2 + 1 / 6)),
    (MELEE | {"tags": "Thrust"}, "", "", "0 charged", 4 * 4 / 6),
    ("", "", "", "12 cover", 3 / 3),
    ("Ignores Cover", "", "", "12 cover", 3 / 2),
    ("Blast(3)", "", "", "12 cover", 9 / 2),
)
def test_one_page_rules(weapon, attacker, target, situation, expected):
    assert mean("one-page-rules", weapon, attacker, target, situation) == pytest.approx(expected)


def test_a_deadly_wound_stays_on_one_model():
    removed = mean("one-page-rules", "Deadly(3)", "", "Tough(2)", "12", "mean_wounds_removed")
    assert removed == pytest.approx(2 * 3 / 2)


@cases(
    ("", "", "", "0", 13 / 4),
    ("", "", "", "0 flank", 26 / 4),
    ("", "", "", "0 rear", 39 / 4),
    ("", "", "", "12 rear", 13 / 4),
    ("", {"Me": "6+"}, "", "0 hindered", 6 / 6 / 2),
    ("", "", "Stealthy", "12 cover moved", 6 / 6 / 2),
    ("", "Steady Aim", "", "12 moved", 13 / 4),
    ("Steady Aim", "", "", "12 moved cover", 13 / 3 / 2),
    ("", "Crushing Strength (1), Thunderous Charge (1)", "", "0 charged", 13 / 2 * 5 / 6),
    ("", "Thunderous Charge (2)", "", "0 charged hindered", 13 / 3 * 4 / 6),
    ("", "CS(4), TC(2)", "", "0", 13 / 2 * 5 / 6),
    ("Piercing (1)", "Crushing Strength (2)", "", "12", 13 / 2 * 4 / 6),
    ("", "Elite, Vicious", "", "12", 13 * 7 / 12 * 7 / 12),
    ("", "Elite (Melee), Vicious (Melee)", "", "12", 13 / 4),
    ("", "Elite (Melee), Vicious (Melee)", "", "0", 13 * 7 / 12 * 7 / 12),
    ("A2, Blast (D6+1)", "", "", "12", 1 * 4.5 / 2),
    ("A2, Blast (D3+1)", "", "", "12", 1 * 3 / 2),
    ("A2, Blast (D6+3)", "", "", "12", 1 * 6.5 / 2),
    ("A2, Blast (3)", "", "", "12", 1 * 3 / 2),
)
def test_kings_of_war(weapon, attacker, target, situation, expected):
    assert mean("kings-of-war", weapon, attacker, target, situation) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("nerve", "words", "routs"), [(9, "", 15 / 36), (9, "Inspiring", (15 / 36) ** 2), (2, "", 35 / 36)]
)
def test_nerve_after_one_point_of_damage(nerve, words, routs):
    chance = mean("kings-of-war", "", {"Att": 1}, {"Ne": nerve, "tags": words}, "0", "destroy_chance")
    assert chance == pytest.approx(routs / 4)


@cases(("", "", "", "6", 2 + 3), ("", "", "", "6 cover", 1 + 3), ({"range": 1}, "", "", "1 cover onslaught", 7 * 5 / 6))
def test_warcry(weapon, attacker, target, situation, expected):
    assert mean("warcry", weapon, attacker, target, situation) == pytest.approx(expected)


@cases(
    ("", "", "", "1", 2 / 2),
    ("Ordnance", "", "", "1", 1 / 2),
    ("", "", "", "3", 1 / 2 * 5 / 8),
    ("Ordnance", "", "", "3", 1 / 2),
    ("", "", "", "2 obstructed", 1 / 2 * 5 / 8),
    ("", "", "", "2 evade", 1 / 2),
    ("", "", {"agility": 1}, "2 evade", 0),
    ("", "", "", "2 lock focus", 15 / 16),
)
def test_x_wing(weapon, attacker, target, situation, expected):
    assert mean("x-wing", weapon, attacker, target, situation) == pytest.approx(expected)


@cases(
    ("", "", "", "0", 0),
    ("", {"models": 3}, {"defense": "White"}, "2", 3 * 6 / 8 * 5 / 6),
    ("", "Surge: Hit", "Surge: Block", "2", 7 / 8 / 3),
    ("", "", "", "2 dodge", 1 / 8 / 2),
    ("Critical 1", "", "", "2 dodge", 2 / 8 / 2),
    ("", "", "", "2 light_cover", (1 + 5 * 5 / 6) / 8 / 2),
    ("", "", "", "2 heavy_cover", (1 + 5 * 4 / 6) / 8 / 2),
    ("", "Sharpshooter 1", "", "2 heavy_cover", (1 + 5 * 5 / 6) / 8 / 2),
    ("Blast", "", "", "2 heavy_cover", 6 / 8 / 2),
    (MELEE, "", "", "0 heavy_cover", 6 / 8 / 2),
    ("", "", "Armor 1", "2", 1 / 8 / 2),
    ("Impact 1", "", "Armor 1", "2", 6 / 8 / 2),
    ("Pierce 1", "", "Immune: Pierce", "2", 6 / 8 / 2),
    ({"red": 0, "white": 3}, "Precise 1", "", "2 aim", 3 * (2 / 8 + 5 / 8 * 2 / 8) / 2),
)
def test_legion(weapon, attacker, target, situation, expected):
    assert mean("legion", weapon, attacker, target, situation) == pytest.approx(expected)


def test_a_legion_pool_holds_only_the_weapons_in_use():
    weapons = {"rifle": {"range": 3, "red": 1, "pierce": 1}, "fist": {"white": 1}}
    scenario = {"models": 2, "weapons": weapons}, {"models": 5, "defense": "red"}
    means = [odds("legion", *scenario, distance)["mean_damage"] for distance in (2, 0)]
    assert means == pytest.approx([2 * 6 / 8, 2 * 2 / 8 / 2])


@pytest.mark.parametrize(
    ("rule_set", "change", "message"),
    [
        ("one-page-rules", {"weapon": "Blast"}, '"Blast" needs a number'),
        ("warhammer-40k", {"weapon": "Blast(3)"}, "takes no value"),
        ("warhammer-40k", {"weapon": "Sustained Hits"}, "needs a number"),
        ("warhammer-40k", {"weapon": "Anti-Infantry"}, "in the form Anti-Infantry 4+"),
        ("warhammer-40k", {"weapon": {"skill": "N/A"}}, 'has no value "skill"'),
        ("warhammer-40k", {"weapon": {"skill": "-", "WS": "3+"}}, 'has no value "skill"'),
        ("warhammer-40k", {"target": "Feel No Pain"}, "needs a number"),
        ("warhammer-40k", {"weapon": {"S": "User"}}, 'weapons.w.strength: found "User", but it must be a number'),
        ("age-of-sigmar", {"weapon": "Anti-Monster 4+"}, "in the form Anti-Monster (+1 Rend)"),
        ("age-of-sigmar", {"weapon": "Anti-Monster (+1 Damage)"}, "in the form Anti-Monster (+1 Rend)"),
        ("kings-of-war", {"weapon": "Blast (2D6)"}, '"2d6"'),
        ("legion", {"target": {"defense": "black"}}, 'must be "red" or "white"'),
        ("legion", {"attacker": "Surge: Critical"}, 'must be "none", "hit" or "crit"'),
    ],
)
def test_what_would_be_misread_is_refused(rule_set, change, message):
    assert message in refusal(duel, rule_set, *units(rule_set, **change))
