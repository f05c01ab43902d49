"""Weapons in a cell, on further rows and on a tab: each is read rightly, or gets a message that names its cell."""

import pytest

import sim
from tests.loading.rosters.support import OPR_HEADER, TANK, TROOPERS, sheet_warnings, table, weapons_of
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

ARMOURY = table("Weapon | Range | A | AP | Keywords\nRifle | 24 | 1 | 1 | Rending\nKnife | - | 2 | - |")


def armed(text, size=10):
    return [OPR_HEADER, ["Troopers", size, "4+", "4+", text, None, 100]]


@pytest.mark.parametrize(
    "text",
    [
        '2x Rifle (24", A3, AP(1)), Knife (A1)',
        "2 x Rifle (24\u201d, 3A, AP 1); Knife (Melee, 1 attack)",
        "2\u00d7Rifle [24 in, A: 3, AP1]\nKnife (-, A(1))",
        "Rifle x2 (Range 24, Attacks 3) [AP(1)] and Knife (A1).",
        'Rifle (24" A3 AP1) x2 + Knife (A1)',
        'Rifle (x2, 24"/A3/AP1), Knife (A1),',
    ],
)
def test_spellings_of_one_list(designed, text):
    loaded = designed(armed(text))
    expected = {"Rifle": (2, 24, 3, 1), "Knife": (None, 0, 1, 0)}
    assert (weapons_of(loaded, "Troopers", "count", "range", "attacks", "ap"), sheet_warnings(loaded)) == (expected, [])


@pytest.mark.parametrize(("number", "size"), [(2, 1), (2, 10), (10, 10), (20, 10), (3, 2), (0, 5)])
def test_a_number_counts_the_weapons_of_the_whole_unit(designed, number, size):
    loaded = designed(armed(f'{number}x Gun (24", AD3), Knife (A1)', size))
    assert sim.odds(loaded, "Troopers", "spare", range=20).mean_damage == pytest.approx(number * 2 / 4)


def test_a_weapon_that_all_carry_follows_the_unit_s_size(designed):
    larger = sim.load(designed(armed('10x Gun (24", A1)')), set={"units.Troopers.models": 20})
    assert sim.odds(larger, "Troopers", "spare", range=20).mean_damage == pytest.approx(5)


@pytest.mark.parametrize(
    ("left", "attacks"), [(10, 7 + 20 + 40), (5, 2 + 20 + 40), (3, 20 + 40), (2, 10 + 40), (1, 40)]
)
def test_a_model_that_is_left_carries_one_weapon_of_a_mixed_unit(designed, left, attacks):
    placed = f'sides.red.units.few = {{ type = "Troopers", models_left = {left} }}'
    loaded = designed(armed('7x Rifle (24", A1), 2x MG (24", A10), 1x Cannon (24", A40)'), more=placed)
    assert sim.odds(loaded, "few", "spare", range=20).mean_damage == pytest.approx(attacks / 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Rifle (24", A1', "the brackets of"),
        ('Rifle 24", A1)', "the brackets of"),
        ('Rifle (24") Knife (A1)', 'found "Knife" after the brackets of "Rifle"; is a comma missing?'),
        ('Rifle (24") or Bow (18")', "make the choice an upgrade"),
        ("Rifle (24, A1)", '"24" does not say what it is'),
        ('Rifle (12-24", A1)', "write Range 24, Min Range 12"),
        ('Rifle (12", 24")', 'range of "Rifle" is given twice'),
        ('Rifle (24", D6)', "may be a number or a die"),
        ('Rifle (24"), Pistol (30 cm)', "other cells are in inches"),
        ('2 Rifles (24")', "write 2x Rifles for so many"),
        ('Rifle (24"), Rifle (24")', "for two of them write 2x Rifle"),
        ("Rifle, Knife", 'the weapon "Rifle" has no values'),
        ('Rifle: 24" A1', "has no values"),
        ('(24", A1)', "write a name and its values"),
        ('999x Rifle (24")', "a model can carry 16 weapons at most"),
        ("Rifle (A1), " * 200, "the limit for a list is 2,000"),
        ('Rifle (24", Blast)', "needs a number"),
    ],
)
def test_a_list_that_is_unclear(designed, text, message):
    said = refusal(designed, armed(text))
    assert "units.csv: cell E2: " in said
    assert message in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('2x Pistol (12", A1)', "some of the unit's models have no weapon"),
        ('Plasma - safe (24"), Plasma - hot (24", AP(2))', "looks like a second profile of"),
        ('Plasma (safe) (24"), Plasma (hot) (24", AP(2))', "looks like a second profile of"),
    ],
)
def test_a_list_that_may_not_mean_what_it_says(designed, text, message):
    (warning,) = sheet_warnings(designed(armed(text)))
    assert warning.startswith("cell E2: ")
    assert message in warning


def test_a_variant_s_list_is_all_that_it_has(designed):
    rows = table("""
        Unit     | Base     | Size | Quality | Defense | Weapons
        Troopers |          | 10   | 4+      | 4+      | 5x Rifle (24", A1, AP(1), Rending), Knife (A2)
        Levy     | Troopers |      |         |         | Rifle (18", A1)
        Guard    | Troopers |      |         |         | rifles, Sword (A3)
        Porters  | Troopers |      |         |         | -
        Elite    | Troopers |      | 3+      |         |
    """)
    loaded = designed(rows)
    found = {name: weapons_of(loaded, name, "count", "range", "ap", "rending") for name in loaded.roster.rows}
    assert found["Levy"] == {"Rifle": (None, 18, 0, False)}
    assert found["Guard"] == {"Rifle": (None, 24, 1, True), "Sword": (None, 0, 0, False)}
    assert (found["Porters"], found["Elite"]) == ({}, found["Troopers"])
    changed = designed(rows, more="units.Levy.weapons.Rifle.attacks = 2")
    assert weapons_of(changed, "Levy", "attacks", "ap") == {"Rifle": (2, 0)}


def test_a_tab_gives_what_the_brackets_do_not(designed):
    loaded = designed(armed("2x rifles (AP(3)), Knives"), Weapons=ARMOURY)
    expected = {"Rifle": (2, 24, 1, 3, True), "Knife": (None, 0, 2, 0, False)}
    assert weapons_of(loaded, "Troopers", "count", "range", "attacks", "ap", "rending") == expected
    assert sheet_warnings(loaded) == []


@pytest.mark.parametrize(
    ("text", "row", "message"),
    [
        ("Rilfe", None, 'cell Units!E2: there is no weapon "Rilfe" in Weapons; did you mean "Rifle"?'),
        ("Rifle", ["rifle", 30], 'cell Weapons!A4: "rifle" is already the weapon of Weapons!A2'),
        ("Rifle", ["Bow", "6-24"], "cell Weapons!B4: found"),
        ("Bow", ["Bow", -3], "cell Weapons!B4: units.Troopers.weapons.Bow.range: found -3"),
        ("Rifle", [None, 12, 1], "cell Weapons!A4: the row has values, but no name"),
    ],
)
def test_a_fault_of_the_weapons_tab_names_the_tab(designed, text, row, message):
    assert message in refusal(designed, armed(text), Weapons=[*ARMOURY, row or []])


def test_a_tab_that_no_unit_uses(designed):
    assert "no unit has a weapon of Weapons" in sheet_warnings(designed([OPR_HEADER, TANK], Weapons=ARMOURY))[0]


def test_a_row_and_the_tab_may_not_disagree(designed):
    rows = table("Unit | Size | Quality | Defense | Weapon | AP\nTroopers | 10 | 4+ | 4+ | Rifle | 2")
    assert 'ap of "Rifle" is given here and in Units!F2' in refusal(designed, rows, Weapons=ARMOURY)


FURTHER = "Unit | Size | Quality | Defense | Weapon | Range | A\nTroopers | 10 | 4+ | 4+ | Rifle | 24 | 1\n"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (" | 5 | 3+ | 4+ | Sword | - | 2", "cell A3: the row has values, but no name; it cannot be a further weapon"),
        ("Troopers | 20 | | | Sword | - | 2", '"Troopers" is already the unit of row 2'),
        ("Troopers | 10 | 4+ | 4+ | Rifle | 24 | 1", '"Troopers" is already the unit of row 2'),
        (" | | | | | 12 | 2", "cell A3: the row has values, but no name"),
        ("# Scouts | 5 | 4+ | 5+ | Bow | 18 | 1\n | | | | Sword | - | 2", "cell A4: the row has values, but no name"),
        ("ELITES\n | | | | Sword | - | 2", "cell A4: the row has values, but no name"),
        (" | | | | Bow, Sword | 18 | 2", 'cell E3: "Bow, Sword" names several weapons, but F3 has one range'),
    ],
)
def test_a_row_that_is_no_further_weapon(designed, rows, message):
    assert message in refusal(designed, table(FURTHER + rows))


def test_a_keyword_goes_where_the_rules_read_it(designed):
    rows = table("""
        Unit     | Size | Quality | Defense | Weapon | Range | Special Rules
        Troopers | 10   | 4+      | 4+      | Rifle  | 24    | Stealth, AP(1)
                 |      |         |         | Knife  | -     | Rending, Regeneration
    """)
    loaded = designed(rows)
    assert weapons_of(loaded, "Troopers", "ap", "rending") == {"Rifle": (1, False), "Knife": (0, True)}
    assert (loaded.spec.units["Troopers"].stealth, loaded.spec.units["Troopers"].regeneration) == (True, True)


def test_a_number_s_column_needs_its_weapon(designed):
    rows = table("Unit | Size | Quality | Defense | Weapon 1 | Weapon 2 | Range 2\nTroopers | 5 | 4+ | 4+ | Axe | | 12")
    assert 'cell G2: found "12", but no weapon is named for it' in refusal(designed, rows)


def test_a_section_may_repeat_the_header_under_its_own_title(designed):
    loaded = designed([OPR_HEADER, TROOPERS, ["VEHICLES", *OPR_HEADER[1:]], TANK])
    assert list(loaded.roster.rows) == ["Troopers", "Tank"]


def test_a_quantity_beside_a_weapon_is_its_number(designed):
    rows = table("""
        Unit     | Size | Quality | Defense | Qty | Weapon | Range
        Troopers | 10   | 4+      | 4+      | 9   | Rifle  | 24
                 |      |         |         | 1x  | MG     | 24
        Tank     | 1    | 4+      | 2+      | 2   | MG     | 24
        Porters  | 5    | 4+      | 6+      |     | None   |
    """)
    loaded = designed(rows)
    found = [weapons_of(loaded, name, "count", "lost_before") for name in loaded.roster.rows]
    assert found == [{"Rifle": (9, 1), "MG": (1, None)}, {"MG": (None, None), "MG #2": (None, None)}, {}]


def test_a_column_for_all_weapons_makes_none_and_describes_none(designed):
    rows = table("""
        Unit    | Base   | Size | T | Sv | BS | Ranged Weapons     | Melee Weapons
        Guards  |        | 5    | 4 | 4+ | 4+ | Rifle (24", A1, S4) | Fist (A1, S3, WS4+)
        Elite   | Guards |      |   |    | 2+ |                    | Sword (A2, S4, WS3+)
        Porters | Guards |      |   |    | 5+ | -                  | -
        Mule    |        | 1    | 4 | 4+ | 6+ |                    |
    """)
    loaded = designed(rows, "warhammer-40k")
    found = [weapons_of(loaded, name, "bs") for name in ("Elite", "Porters", "Mule")]
    assert found == [{"Rifle": (2,), "Sword": (2,)}, {}, {}]
    rows[1][6] = "Rifle"
    assert 'the weapon "Rifle" has no values' in refusal(designed, rows, "warhammer-40k")


@pytest.mark.parametrize("name", [None, "Troopers"])
def test_a_further_row_with_a_cost_may_be_another_unit(designed, name):
    loaded = designed([OPR_HEADER, TROOPERS, [name, 10, "4+", "4+", 'Bow (18")', None, 100]])
    assert "cell A3: the row has a cost, but is read as further weapons" in sheet_warnings(loaded)[0]


def test_a_tab_of_heavy_weapons_may_hold_units(designed):
    header = ["Name", "Quality", "Defense", "Weapons"]
    tabs = {"Foot": [header, ["Levy", 5, 5, "Axe (A1)"]], "Heavy Weapons": [header, ["Gun", 4, 4, 'Gun (30")']]}
    assert list(designed(more="rules.defaults.unit.models = 1", **tabs).roster.rows) == ["Levy", "Gun"]
