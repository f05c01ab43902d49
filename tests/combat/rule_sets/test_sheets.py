"""Sheets as the players of each game would type them. The means are worked by hand."""

import pytest

import sim

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

KILL_TEAM = "Name;DF;Save;Wounds;"


@pytest.mark.parametrize(
    ("rule_set", "sheet", "distance", "mean"),
    [
        (
            "warhammer-40k",
            'Unit;Size;WS;BS;S;T;W;A;Sv;Weapons\nA;10;3+;4+;4;4;1;2;3+;Gun (24", A1, S5, AP-1), Sword (Melee)',
            20,
            10 / 2 * 4 / 6 / 2,
        ),
        (
            "warhammer-40k",
            'Unit;Size;WS;BS;S;T;W;A;Sv;Weapons\nA;10;3+;4+;4;4;1;2;3+;Gun (24", A1, S5, AP-1), Sword (Melee)',
            0,
            20 * 4 / 6 / 2 / 3,
        ),
        (
            "warhammer-40k",
            "Unit;Size;T;W;Sv;InSv;Weapon;Range;A;BS;S;AP;D;Abilities;Keywords\n"
            'A;1;4;9;3+;4++;Gun;24";6;3+;4;-3;D3;[ANTI-FLY 2+, TWIN-LINKED];VEHICLE, FLY',
            20,
            4 * 35 / 36 / 2 * 2,
        ),
        (
            "age-of-sigmar",
            "Unit;Models;Wounds;Save;Weapon;Range;Attacks;To Hit;To Wound;Rend;Damage;Abilities\n"
            'A;5;2;4+;Axe;1";2;3+;3+;-1;2;Crit (Mortal), Ward (6+)',
            0,
            (10 / 6 + 5 * 4 / 6 * 4 / 6) * 2 * 5 / 6,
        ),
        ("kings-of-war", "Unit;Models;Me;Ra;De;A;Ne;CS\nA;20;4+;-;4+;12;-/99;1", 0, 6 * 4 / 6),
        ("kings-of-war", "Unit;Me;Ra;De;Att;Ne;Range;Special\nA;4+;5+;4+;12;97/99;24;Piercing (1)", 12, 4 * 4 / 6),
        (
            "kill-team",
            KILL_TEAM + "Weapons\nA;0;5+;8;Gun (A6, Hit 4+, DMG 2/3), Axe (Melee, A9, Hit 2+, DMG 9/9)",
            9,
            7,
        ),
        ("kill-team", KILL_TEAM + "Weapon;A;BS;D;SR\nA;0;5+;8;Gun;6;4+;2/3;Lethal 5+", 9, 2 + 2 * 3),
        ("kill-team", KILL_TEAM + "Weapon;Type;A;BS;D\nA;0;5+;8;Gun;Ranged;6;4+;2/3\n;;;;Axe;Melee;9;2+;9/9", 9, 7),
        ("kill-team", KILL_TEAM + "Weapon;Range;A;BS;D\nA;0;5+;8;Gun;-;6;4+;2/3\n;;;;Pistol;8;9;2+;9/9", 9, 7),
        ("warhammer-40k", "Unit;Size;T;Sv;Weapons\nA;1;4;3+/4++;Axe (A4, WS4, S4, AP-3)", 0, 4 / 8),
        ("kings-of-war", 'Unit;Me;Ra;De;Att;Ne;Weapons\nA;4+;4+;4+;12;-/99;Breath (12", Att 8)', 10, 8 / 4),
        ("warcry", "Name;T;W;Weapons\nA;4;10;Axe (A6, S4, Damage 1/3)", 1, 2 + 3),
        ("x-wing", "Ship;Initiative;Attack;Agility;Hull;Shields\nA;2;3;0;4;-", 2, 3 / 2),
        (
            "legion",
            'Unit;Minis;Defense;Surge;Weapons\nA;4;Red;Hit;Rifle (3", 1 White), Fist (1 Black)',
            2,
            4 * 3 / 8 / 2,
        ),
        (
            "one-page-rules",
            'Unit;Size;Qua;Def;Equipment;Special Rules\nA;5;4+;4+;5x Rifles (24", A1, AP(1)), 5x CCWs (A1);Tough(3)',
            12,
            5 / 2 * 4 / 6,
        ),
    ],
)
def test_a_unit_against_itself(rule_set, sheet, distance, mean, tmp_path):
    (tmp_path / "units.csv").write_text(sheet)
    (file := tmp_path / "mine.toml").write_text(
        f'format = 1\ngame = "custom"\ninclude = ["{rule_set}"]\nroster = "units.csv"\n'
        "sides = { red.army.A = 1, blue.army.A = 1 }"
    )
    assert sim.odds(file, "A", "A", range=distance).mean_damage == pytest.approx(mean)
