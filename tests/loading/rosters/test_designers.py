"""Sheets as ten designers might lay them out. The units are invented, and each mean is worked out from the rules."""

import pytest

import sim
from tests.loading.rosters.support import ASHFALL, as_csv, sheet_warnings, table, weapons_of

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def mean(loaded, attacker, range, target="spare"):
    return sim.odds(loaded, attacker, target, range=range).mean_damage


def test_ashfall():
    loaded = sim.load(ASHFALL)
    units, upgrades = loaded.spec.units, loaded.roster.upgrades
    assert (len(units) - len(upgrades), len(upgrades), sheet_warnings(loaded)) == (24, 7, [])
    pairs = [("Troopers", "Scrappers"), ("Veterans", "Sentinels"), ("Mortar Team", "Husks")]
    assert [mean(loaded, ours, 20, theirs) for ours, theirs in pairs] == pytest.approx([25 / 9, 10 / 9, 5 / 3])
    assert {name: units[name].points for name in upgrades} == {
        "Troopers (Plasma Gun)": 110,
        "Troopers (LMG)": 115,
        "Troopers (Missile Launcher)": 120,
        "Veterans (Carapace)": 115,
        "Berserkers (Great Axes)": 150,
        "Bikers (Melta)": 155,
        "Sentinels (Stealth)": 150,
    }
    assert mean(loaded, "Troopers (LMG)", 20, "Scrappers") == pytest.approx((9 + 3) * 2 / 6 * 5 / 6)
    assert (units["Veterans (Carapace)"].defense, units["Sentinels (Stealth)"].stealth) == (3, True)
    assert weapons_of(loaded, "Berserkers (Great Axes)", "range", "ap", "count") == {"Great Axes": (0, 2, None)}
    assert (units["Marshal"].limit, units["Marshal"].wounds, units["Troopers"].limit) == (1, 3, None)


def test_40k_with_a_row_for_each_weapon(designed):
    rows = table("""
        Void Wardens, draft 3
        Unit Name | Size | M  | T | Sv | W | Weapon  | Range | A  | BS/WS | S | AP | D  | Keywords        | Pts
        BATTLELINE
        Wardens   | 5    | 6" | 4 | 3+ | 2 | Carbine | 24"   | 2  | 3+    | 4 | -1 | 1  | Infantry, Assault | 90
                  |      |    |   |    |   | Fists   | Melee | 3  | 3+    | 4 | 0  | 1  |                 |
        VEHICLES
        Strider   | 1    | 8" | 9 | 2+ | 8 | Torch   | 12"   | D6 | N/A   | 8 | -2 | D3 | Torrent         | 140
        Strider   |      |    |   |    |   | Stomp   | Melee | 4  | 4+    | 8 | -1 | 2  | Twin-linked     |
        Total     | 6    |    |   |    |   |         |       |    |       |   |    |    |                 | 230
    """)
    loaded = designed(rows, "warhammer-40k")
    assert mean(loaded, "Wardens", 20) == pytest.approx(10 * 4 / 6 * 3 / 6)
    assert mean(loaded, "Strider", 10) == pytest.approx(3.5 * 5 / 6 * 2)
    assert mean(loaded, "Strider", 0) == pytest.approx(4 * 3 / 6 * 35 / 36 * 2)
    assert (loaded.spec.units["Wardens"].infantry, loaded.spec.units["Strider"].points) == (True, 140)
    assert '"BATTLELINE" (cell A3) and "VEHICLES" (cell A6)' in sheet_warnings(loaded)[1]


def test_40k_with_each_unit_s_weapons_on_a_second_tab(designed):
    units = table("""
        Name    | Models | T | Sv | W | Points
        Militia | 10     | 3 | 5+ | 1 | 60
        Guards  | 5      | 3 | 4+ | 1 | 70
    """)
    weapons = table("""
        Unit    | Weapon  | Count | Range | A | BS | WS | S | AP | D | Abilities
        Militia | Rifle   |       | 24    | 1 | 4+ |    | 4 | 0  | 1 | [RAPID FIRE 1]
                | Bayonet |       | Melee | 1 |    | 5+ | 4 | 0  | 1 |
        Guards  | Rifle   | 4     | 24    | 1 | 3+ |    | 4 | 0  | 1 | -
    """)
    loaded = designed(units, "warhammer-40k", Wargear=weapons)
    found = [mean(loaded, *attack) for attack in [("Militia", 20), ("Militia", 10), ("Militia", 0), ("Guards", 10)]]
    assert found == pytest.approx([10 / 4, 20 / 4, 10 / 6, 4 / 3])


def test_40k_with_skills_on_the_unit_and_weapons_on_lines_of_a_cell(designed):
    rows = [
        ["Unit", "Base", "Size", "WS", "BS", "T", "Sv", "Wargear", "Cost"],
        ["Scouts", None, 5, "5+", "3+", 4, "4+", 'Pistol (12" A1 S4 AP-1 D1)\nBlade (Melee A2 S4 WS2+)', 70],
        ["Snipers", "Scouts", None, None, None, None, None, 'Rifle (36", A1, S8) [Lethal Hits]', 90],
    ]
    loaded = designed(rows, "warhammer-40k")
    assert [mean(loaded, "Scouts", 10), mean(loaded, "Scouts", 0)] == pytest.approx([5 * 4 / 12, 10 * 5 / 12])
    assert mean(loaded, "Snipers", 10) == pytest.approx(5 * (1 / 6 + 3 / 6 * 5 / 6))


def test_age_of_sigmar_with_numbered_weapons(designed):
    rows = table("""
        Unit | Size | Save | Weapon 1 | Range 1 | Atk 1 | Hit 1 | Wnd 1 | Weapon 2 | Atk 2 | Hit 2 | Wnd 2 | Dmg 2
        Archers | 10 | 5+  | Bow      | 18"     | 2     | 4+    | 3+    | Knife    | 1     | 5+    | 4+    | D3
        Ogres   | 3  | 4+  | Club     | -       | 4     | 4+    | 2+    | -        | -     | -     | -     | -
    """)
    loaded = designed(rows, "age-of-sigmar")
    assert weapons_of(loaded, "Archers", "range", "hit", "damage") == {"Bow": (18, 4, 1), "Knife": (0, 5, "d3")}
    assert [mean(loaded, "Archers", 12), mean(loaded, "Ogres", 0)] == pytest.approx([20 / 3, 5])


def test_age_of_sigmar_with_repeated_headings(designed):
    rows = table("""
        Unit | Size | Save | Ranged Weapon | Range | Atk | Hit | Wnd | Melee Weapon | Atk | Hit | Wnd | Keywords | Cost
        Archers | 10 | 5+  | Bow           | 18    | 2   | 4+  | 3+  | Knife        | 1   | 5+  | 4+  | Infantry | 110
        Ogres   | 3  | 4+  |               |       |     |     |     | Club         | 4   | 4+  | 2+  | Monster  | 130
    """)
    loaded = designed(rows, "age-of-sigmar")
    assert weapons_of(loaded, "Archers", "range", "attacks", "wound") == {"Bow": (18, 2, 3), "Knife": (0, 1, 4)}
    assert mean(loaded, "Ogres", 0) == pytest.approx(5)
    assert loaded.spec.units["Ogres"].monster is True


def test_one_page_rules_with_a_tab_for_each_faction(designed):
    header = "Name | Size | Qua | Def | Equipment | Special Rules | Cost"
    guild = table(
        f'{header}\nMiners | 10 | 5+ | 5+ | 9x Rifles (24", A1), 1x Drill Gun (24", A3), 10x CCWs (A1) | | 120'
    )
    swarm = table(f"{header}\nRippers | 3 | 4+ | 6+ | 6x Claws (A2) | Tough(3), Fast | 95")
    glossary = table("Name | Text\nFast | Moves further")
    loaded = designed(Guild=guild, Swarm=swarm, Glossary=glossary)
    assert [mean(loaded, "Miners", 20), mean(loaded, "Rippers", 0)] == pytest.approx([12 / 6, 12 / 4])
    assert loaded.spec.units["Rippers"].wounds == 3
    assert sheet_warnings(loaded) == ['only the sheets "Guild" and "Swarm" are read, and not the rows of "Glossary"']


def test_kings_of_war_with_a_row_for_each_size(designed):
    rows = table("""
        Unit        | Size     | Sp | Me | Ra | De | Att | Ne    | Pts | Special
        Shield Wall | Troop    | 5  | 4+ | -  | 4+ | 10  | 9/11  | 65  | Crushing Strength (1)
                    | Regiment |    |    |    |    | 12  | 13/15 | 100 |
                    | Horde    |    |    |    |    | 25  | -/22  | 165 |
    """)
    loaded = designed(rows, "kings-of-war")
    assert [(unit.points, unit.rout) for unit in loaded.spec.units.values()][:3] == [(65, 11), (100, 15), (165, 22)]
    assert mean(loaded, "Shield Wall (Horde)", 0) == pytest.approx(25 * 3 / 6 * 4 / 6)


HOME_MADE = """format = 1
game = "custom"
roster = {roster}
rules.attack = [{{ name = "hit", die = 6, at_least = "attacker.skill - weapon.power" }}]
rules.defaults.weapon.power = 0
sides.red.army.Pikes = 1
sides.blue.army.Pikes = 1
"""


def home_made(folder, roster, **files):
    for name, content in files.items():
        (folder / f"{name}.csv").write_bytes(content)
    (folder / "mine.toml").write_text(HOME_MADE.format(roster=roster), "utf-8")
    return sim.load(folder / "mine.toml")


def test_a_home_made_game_with_a_second_file_of_weapons(tmp_path):
    units = table("Unit Name | Size | Skill | Weapons | Cost | Max\nPikes | 12 | 4+ | Pike, 2x Muskets | TBD | 0-2")
    weapons = table("Weapon | Range | Attacks | Power\nPike | - | 1 | 1\nMusket | 30 cm | D3 | 2")
    roster = '{ file = "units.csv", weapons = "arms.csv" }'
    loaded = home_made(tmp_path, roster, units=as_csv(units), arms=as_csv(weapons))
    assert (loaded.spec.units["Pikes"].points, loaded.spec.units["Pikes"].limit, loaded.warnings) == (None, 2, ())
    assert mean(loaded, "Pikes", 0, "Pikes") == pytest.approx(12 * 4 / 6 + 2 * 2 * 5 / 6)
    copy = sim.new(tmp_path / "mine.toml", tmp_path / "deeper" / "copy.toml")
    assert sim.load(copy).spec == loaded.spec


def test_a_home_made_game_in_turkish(tmp_path):
    text = "Birlik;Asker;Beceri;Silah;Menzil;G\u00fc\u00e7;Puan;Not\nPikes;12;4+;K\u0131l\u0131\u00e7;0;1;82,5;iyi\n"
    columns = 'Birlik = "name", Asker = "models", Beceri = "skill", Silah = "weapon", Menzil = "weapon.range"'
    columns += ', "G\u00fc\u00e7" = "weapon.power", Puan = "points", Not = ""'
    roster = f'{{ file = "units.csv", encoding = "cp1254", columns = {{ {columns} }} }}'
    loaded = home_made(tmp_path, roster, units=text.encode("cp1254"))
    pikes = {"models": 12, "skill": 4, "points": 82.5, "weapons": {"K\u0131l\u0131\u00e7": {"range": 0, "power": 1}}}
    assert (loaded.data["units"], loaded.warnings) == ({"Pikes": pikes}, ())
