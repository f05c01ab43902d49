"""The reference cases of the bare procedures, restated as players write their units."""

import pytest

import sim
from tests.combat.published import CASES
from tests.combat.rule_sets.support import duel, odds

OLDER_EDITIONS = {"again_hit", "again_wound", "hit_adds", "wound_adds"}


def tags(values, **words):
    """The keywords for those of a case's values that have one. `{}` in a word takes the value."""
    return ", ".join(word.format(str(values[key]).upper()) for key, word in words.items() if values.get(key))


def weapons(case, restated):
    return {name: restated(weapon) for name, weapon in case["attacker"]["weapons"].items()}


def warhammer_40k(case):
    def weapon(w):
        again = {"fish": "Re-roll Non-critical Hits", "ones": "Re-roll 1s to Hit", None: ""}[w.get("again")]
        words = tags(
            w,
            sustained="Sustained Hits {}",
            lethal="Lethal Hits",
            twin="Twin-linked",
            devastating="Devastating Wounds",
            hit_bonus="Hit Modifier({})",
        )
        return {
            "range": '24"',
            "A": w.get("attacks", 1),
            "BS": f"{w['skill']}+" if "skill" in w else "N/A",
            "S": w.get("strength", "-"),
            "AP": -w.get("ap", 0),
            "D": w.get("damage", 1),
            "tags": [words, again, "Torrent" * ("skill" not in w), "Auto-wound" * ("strength" not in w)],
        }

    t = case["target"]
    target = {
        "models": t["models"],
        "T": t.get("toughness", 4),
        "Sv": f"{t.get('armour', 7)}+",
        "W": t.get("wounds", 1),
    }
    target["tags"] = tags(t, invulnerable="Invulnerable Save {}+", pain="Feel No Pain {}+")
    attacker = {"models": case["attacker"]["models"], "weapons": weapons(case, weapon)}
    return odds("warhammer-40k", attacker, target, 18)


def age_of_sigmar(case):
    def weapon(w):
        stats = {"Atk": w["attacks"], "hit": f"{w['hit']}+", "Wnd": f"{w['wound']}+", "Rnd": w["rend"]}
        return stats | {
            "Dmg": w.get("damage", 1),
            "count": w.get("count", "-"),
            "tags": tags(w, two_hits="Crit (2 Hits)"),
        }

    attacker = {"models": case["attacker"]["models"], "weapons": weapons(case, weapon)}
    return odds("age-of-sigmar", attacker, {"models": 10, "Health": 1, "save": f"{case['target']['armour']}+"}, 0)


def one_page_rules(case):
    w, t = case["attacker"]["weapons"]["w0"], case["target"]
    words = f"A{w.get('attacks', 1)}, " + tags(w, blast="Blast({})", rending="Rending")
    attacker = {"models": 1, "quality": f"{w.get('quality', 4)}+", "weapons": {"gun": {"range": 24, "tags": words}}}
    target = {"models": t["models"], "defense": f"{t.get('defense', 4)}+", "tags": tags(t, regenerates="Regeneration")}
    return odds("one-page-rules", attacker, target, 12)


def x_wing(case):
    w, t = case["attacker"]["weapons"]["w0"], case["target"]
    guns = {"Attack": w["attacks"], "tags": tags(w, change="Change to Hit({})", blanks="Add Blanks({})")}
    attacker = {"hull": 3, "tags": tags(w, daring="Heroic"), "weapons": {"primary": guns}}
    target = {"agility": t.get("agility", 0), "hull": 6, "shields": 4, "tags": tags(t, heroic="Heroic")}
    tokens = {"focus": w.get("focused"), "lock": w.get("lock"), "defender_focus": t.get("focus")}
    return odds("x-wing", attacker, target, 2, *filter(tokens.get, tokens))


def kill_team(case):
    w, t = case["attacker"]["weapons"]["w0"], case["target"]
    rules = tags(
        w,
        balanced="Balanced",
        lethal="Lethal {}+",
        piercing="Piercing {}",
        piercing_crits="Piercing Crits {}",
        rending="Rending",
    )
    gun = {"ATK": w["attacks"], "hit": f"{w['skill']}+", "DMG": f"{w['damage']}/{w['crit_damage']}", "tags": rules}
    target = {"wounds": 10, "save": f"{t.get('armour', 3)}+", "DF": t.get("defence", 3)}
    return odds("kill-team", {"weapons": {"gun": gun}}, target, 12, *case["conditions"])


def legion(case):
    a = case["attacker"]
    gun = {"range": 3, "tags": tags(a["weapons"]["w0"], red="{} Red", black="{} Black", pierce="Pierce {}")}
    attacker = {"models": 1, "tags": tags(a, surge="Surge: {}"), "weapons": {"gun": gun}}
    return odds("legion", attacker, {"models": 10, "defense": "Red"}, 2, *["aim"] * a.get("aim", 0))


def warcry(case):
    w = case["attacker"]["weapons"]["w0"]
    blade = {"range": 1, "A": w["attacks"], "S": w["strength"], "damage": f"{w['damage']}/{w['crit_damage']}"}
    return odds("warcry", {"weapons": {"blade": blade}}, {"T": case["target"]["toughness"], "W": 10}, 1)


def kings_of_war(case):
    w = case["attacker"]["weapons"]["w0"]
    attacker = {"Me": f"{w['melee']}+", "Att": w["attacks"], "tags": tags(w, blast="Blast ({})")}
    target = {"De": f"{case['target']['defence']}+", "Ne": "14/16"}
    return odds("kings-of-war", attacker, target, 0)


RESTATED = {
    "40k": warhammer_40k,
    "aos": age_of_sigmar,
    "opr": one_page_rules,
    "xwing": x_wing,
    "killteam": kill_team,
    "legion": legion,
    "warcry": warcry,
    "kow": kings_of_war,
}
AS_ONE_MODEL = ("xwing", "killteam", "warcry", "kow")  # a case's ten models are then its ten wounds
CURRENT = [case for case in CASES if not any(OLDER_EDITIONS & set(w) for w in case["attacker"]["weapons"].values())]


def test_only_two_cases_are_of_older_editions():
    assert len(CASES) - len(CURRENT) == 2


@pytest.mark.parametrize("case", CURRENT, ids=lambda case: case["procedure"])
def test_a_case_in_the_words_of_players(case):
    found = RESTATED[case["procedure"]](case)
    losses = found["mean_losses"]
    if case["procedure"] in AS_ONE_MODEL:
        losses = sum(min(damage, 10) * chance for damage, chance in enumerate(found["damage"]))
    assert (found["mean_damage"], losses) == pytest.approx((case["mean_damage"], case["mean_losses"]), abs=1e-9)


def test_a_nerve_test():
    attacker = {"Me": "3+", "Att": 16, "Ne": "14/16", "De": "5+", "tags": "Crushing Strength (2)"}
    target = {"De": "5+", "Ne": "15/17", "damage_taken": 3}
    found = odds("kings-of-war", attacker, target, 0, "inspired")
    assert found["destroy_chance"] == pytest.approx(0.3900383521, abs=1e-10)
    assert found["mean_damage"] == pytest.approx(16 * 4 / 6 * 4 / 6)


def test_a_rout_is_not_damage_when_two_units_attack():
    stats = {"Me": "3+", "Att": 16, "Ne": "12/14", "De": "3+"}
    found = sim.odds(duel("kings-of-war", stats, stats), "a+a", "b", range=0).to_dict()
    assert found["mean_damage"] == pytest.approx(2 * 16 * 4 / 6 * 4 / 6)
    assert found["destroy_chance"] > 0.9
