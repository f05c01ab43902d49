"""Kill Team against a slow version, which rolls every die and tries every way to block."""

import functools
import itertools
from collections import Counter

import pytest

from tests.combat.rule_sets.support import odds

ATTACKS, HIT, SAVE = 3, 4, 4


@functools.cache
def rolls(dice):
    """Each sorted roll with its chance."""
    counts = Counter(tuple(sorted(roll)) for roll in itertools.product(range(1, 7), repeat=dice))
    return [(roll, count / 6**dice) for roll, count in counts.items()]


def rolled_again(roll, rules):
    failures = [face for face in roll if face < HIT]
    if "Relentless" in rules:
        return failures
    commonest = max(failures, key=failures.count, default=None) if "Ceaseless" in rules else None
    others = [face for face in failures if face != commonest]
    return [face for face in failures if face == commonest] + others[: "Balanced" in rules]


def retained(rules):
    """The chance of each number of normal and critical successes."""
    chances, accurate = Counter(), int("Accurate 1" in rules)
    for first, chance in rolls(ATTACKS - accurate):
        again = rolled_again(first, rules)
        for second, share in rolls(len(again)):
            faces = [*(Counter(first) - Counter(again)).elements(), *second]
            crits, normals, fails = faces.count(6), sum(HIT <= f < 6 for f in faces), sum(f < HIT for f in faces)
            if crits:
                promoted = "Rending" in rules and normals > 0
                normals += "Punishing" in rules and fails > 0
            else:
                promoted = "Severe" in rules and normals + accurate > 0
            chances[normals + accurate - promoted, crits + promoted] += chance * share
    return chances


def mean_damage(rules, normal, critical, cover):
    total, free = 0, int(cover and "Saturate" not in rules)
    for (normals, crits), chance in retained(rules).items():
        for roll, share in rolls(3 - free):
            saves, sixes = free + sum(SAVE <= face < 6 for face in roll), roll.count(6)
            least = min(
                normal * max(0, normals - (sixes - on_crits) - (saves - 2 * pairs))
                + critical * max(0, crits - on_crits - pairs)
                for on_crits in range(sixes + 1)
                for pairs in range(saves // 2 + 1)
            )
            total += chance * share * (least + 3 * crits * ("Devastating 3" in rules))
    return total


@pytest.mark.parametrize(
    ("rules", "normal", "critical"),
    [
        ("Relentless", 3, 4),
        ("Ceaseless", 2, 5),
        ("Ceaseless, Balanced", 3, 3),
        ("Severe, Rending, Punishing", 2, 4),
        ("Punishing, Balanced, Saturate", 3, 4),
        ("Accurate 1, Rending, Severe", 1, 3),
        ("Devastating 3, Severe", 6, 3),
        ("Devastating 3", 3, 0),
    ],
)
@pytest.mark.parametrize("cover", [False, True])
def test_weapon_rules(rules, normal, critical, cover):
    gun = {"ATK": ATTACKS, "hit": HIT, "DMG": f"{normal}/{critical}", "tags": rules}
    found = odds("kill-team", {"weapons": {"gun": gun}}, {"wounds": 9, "save": SAVE}, 12, *["cover"] * cover)
    assert found["mean_damage"] == pytest.approx(mean_damage(rules, normal, critical, cover), abs=1e-9)


def test_one_weapon_shoots_and_a_heavy_one_not_after_moving():
    weapons = {"big": {"tags": "A4, Hit 4+, DMG 5/5, Heavy (Dash only)"}, "small": {"tags": "A4, Hit 4+, DMG 1/1"}}
    units = {"weapons": weapons}, {"wounds": 30, "save": SAVE, "DF": 0}
    means = [odds("kill-team", *units, 12, *conditions)["mean_damage"] for conditions in ([], ["moved"])]
    assert means == pytest.approx([10, 2])
