"""The upgrades tab."""

import pytest

import sim
from tests.loading.rosters.support import OPR_HEADER, TANK, TROOPERS, sheet_warnings, table, weapons_of
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


@pytest.fixture
def upgraded(designed):
    def upgraded(rows, units=(TROOPERS, TANK), header="Unit | Option | Gives | Cost", **more):
        return designed([OPR_HEADER, *units], Upgrades=table(f"{header}\n{rows}"), **more)

    return upgraded


@pytest.mark.parametrize(
    ("row", "counts"),
    [
        ('Troopers | Replace one Rifle | Gun (12")', {"Rifle": 9, "Knife": None, "Gun": 1}),
        ('Troopers | replace two rifles with: | Gun (12")', {"Rifle": 8, "Knife": None, "Gun": 2}),
        ('Troopers | Replace all Knives | Gun (12")', {"Rifle": None, "Gun": None}),
        ('Troopers | Replace one Rifle and Knife | Gun (12")', {"Rifle": 9, "Knife": 9, "Gun": 1}),
        ('Troopers | Replace one Rifle | 2x Gun (12")', {"Rifle": 9, "Knife": None, "Gun": 1, "Gun #2": 1}),
        ('Troopers | Upgrade all models with | Gun (12")', {"Rifle": None, "Knife": None, "Gun": None}),
        ('Troopers | Upgrade one | Gun (12")', {"Rifle": None, "Knife": None, "Gun": 1}),
        ("Troopers | Replace all Rifles | Knife", {"Knife": None, "Knife #2": None}),
        ('Tank | Replace one HMG | Gun (12")', {"HMG": None, "Gun": None}),
        ('Tank | Replace all HMGs | 1x Gun (12")', {"Gun": None}),
    ],
)
def test_who_carries_what(upgraded, row, counts):
    loaded = upgraded(f"{row} | 5")
    (name,) = loaded.roster.upgrades
    assert weapons_of(loaded, name, "count") == {weapon: (count,) for weapon, count in counts.items()}


def test_the_model_with_the_new_weapon_has_lost_the_old_one_at_any_strength(upgraded):
    placed = 'sides.red.units.few = { type = "Troopers (MG)", models_left = 4 }'
    loaded = upgraded('Troopers | Replace one Rifle | MG (24", A10) | 5', more=placed)
    assert sim.odds(loaded, "few", "spare", range=20).mean_damage == pytest.approx((3 + 10) / 4)


def test_a_weapon_of_the_same_name_keeps_nothing_of_the_old_one(upgraded):
    snipers = ["Snipers", 3, "4+", "4+", 'Rifle (36", A1, AP(2), Rending)', None, 90]
    loaded = upgraded('Snipers | Replace all Rifles | Rifle (18", A2) | -5', [snipers])
    assert weapons_of(loaded, "Snipers (Rifle)", "range", "ap", "rending") == {"Rifle": (18, 0, False)}


@pytest.mark.parametrize(
    ("gives", "name", "values"),
    [
        ("Carapace (+1 Defense)", "Carapace", {"defense": 3}),
        ("Rags(-1 Def)", "Rags", {"defense": 5}),
        ("Defense(+1)", "Defense(+1)", {"defense": 3}),
        ("Plate (Def 2+)", "Plate", {"defense": 2}),
        ('Bikes (+6" Move, Tough +1, Impact(2))', "Bikes", {"move": 12, "wounds": 2, "impact": 2}),
        ("Stealth, Tough(3)", "Stealth, Tough(3)", {"stealth": True, "wounds": 3}),
        ("Aura(+1 to hit)", "Aura(+1 to hit)", {"aura": "+1 to hit", "quality": 4}),
        ("+5 Size", "+5 Size", {"models": 15}),
    ],
)
def test_keywords_and_changes_to_stats(upgraded, gives, name, values):
    unit = upgraded(f"Troopers | Upgrade all | {gives} | 20").spec.units[f"Troopers ({name})"].model_dump()
    assert {key: unit[key] for key in values} == values


def test_an_upgrade_of_weapons(upgraded):
    loaded = upgraded("Troopers | Upgrade all Rifles | Scope (AP(1), +6 Range) | 20")
    assert weapons_of(loaded, "Troopers (Scope)", "range", "ap") == {"Rifle": (30, 1), "Knife": (0, 0)}


def test_costs(upgraded):
    costs = {"A": "+15 pts", "B": "-10", "C": "Free", "D": "-", "E": "?", "F": ""}
    rows = "\n".join(f"Troopers | Upgrade all | Kit {kit} (Stealth) | {cost}" for kit, cost in costs.items())
    loaded = upgraded(rows + "\nTroopers (Kit A) | Upgrade all | Fast | 5")
    assert [loaded.spec.units[name].points for name in loaded.roster.upgrades] == [115, 90, 100, 100, None, None, 120]
    assert sheet_warnings(loaded) == []
    assert upgraded(rows, more="units.Troopers.points = 50").spec.units["Troopers (Kit A)"].points == 65


def test_an_upgrade_follows_its_base(upgraded):
    rows = """Troopers | Upgrade all | Kit (+1 Defense, +1 Defense) | 15
              Troopers (Kit) | Upgrade all Rifles | Scope (+6 Range) | 5
              Troopers | Replace one Rifle | MG (24", A10) | 10"""
    changes = {"points": 200, "defense": 5, "models": 20, "weapons.Rifle.range": 12}
    loaded = sim.load(upgraded(rows), set={f"units.Troopers.{key}": value for key, value in changes.items()})
    both = loaded.spec.units["Troopers (Kit) (Scope)"]
    assert (both.points, both.defense, both.weapons["Rifle"].range) == (220, 3, 18)
    assert sim.odds(loaded, "Troopers (MG)", "spare", range=10).mean_damage == pytest.approx((19 + 10) / 4)
    assert sim.load(loaded, set={'units."Troopers (Kit)".points': 50}).spec.units["Troopers (Kit) (Scope)"].points == 55


def test_an_upgrade_has_points_once_its_base_has(upgraded):
    loaded = upgraded("Troopers | Upgrade all | Stealth | 15", [[*TROOPERS[:-1], "?"]])
    assert loaded.spec.units["Troopers (Stealth)"].points is None
    assert sim.load(loaded, set={"units.Troopers.points": 80}).spec.units["Troopers (Stealth)"].points == 95


def test_a_size_in_the_name(designed):
    units = table("""Unit | Quality | Defense | Weapons | Cost
        Troopers [10] | 4+ | 4+ | 9x Rifle (24", A1), 1x MG (24", A3) | 100
        Mob [10] | 5+ | 5+ | Club (A1) | 50
        Mob [20] | 5+ | 5+ | Club (A1) | 90""")
    upgrades = table("Unit | Option | Gives\nTroopers [10] | Upgrade all | Fast\nTroopers | Upgrade all | Stealth")
    sizes = {name: unit.models for name, unit in designed(units, Upgrades=upgrades).spec.units.items()}
    assert sizes == dict.fromkeys(["Troopers", "Troopers (Fast)", "Troopers (Stealth)", "Mob [10]"], 10) | {
        "Mob [20]": 20,
        "spare": 20,
    }
    assert designed(units, more='armies.mine."Troopers [10]" = 1').spec.units["Troopers [10]"].models == 10
    assert designed([OPR_HEADER, ["Troopers [95]", *TROOPERS[1:]]]).spec.units["Troopers [95]"].models == 10


def test_blank_units_and_options_are_those_above(upgraded):
    rows = """Troopers | Replace one Rifle | MG (24", A3) | 10
                       |                   | Flamer (8", A4) | 5
              Tank
                       | Upgrade with      |                 |
                       |                   | Regeneration    | 30"""
    assert list(upgraded(rows).roster.upgrades) == ["Troopers (MG)", "Troopers (Flamer)", "Tank (Regeneration)"]


def test_a_column_of_names_tells_two_upgrades_apart(upgraded):
    rows = 'Troopers | Replace one Rifle | MG (24") | 5\nTroopers | Replace all Rifles | MG (24") | 40'
    assert 'cell Upgrades!C3: "Troopers (MG)" is already the unit of row 2 of Upgrades' in refusal(upgraded, rows)
    loaded = upgraded(f"{rows} | all MGs", header="Unit | Option | Gives | Cost | Name")
    assert list(loaded.roster.upgrades) == ["Troopers (MG)", "Troopers (all MGs)"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Troppers | Upgrade all | Stealth", 'A2: there is no unit called "Troppers"; did you mean "Troopers"?'),
        ('Troopers | Replace one Bow | MG (24")', 'B2: "Troopers" has no weapon "Bow"; it has "Rifle" and "Knife"'),
        ('Troopers | Replace Rifle | MG (24")', 'B2: "Troopers" has 10 of "Rifle"; write Replace one or Replace all'),
        ('Troopers | Replace up to two Rifles | MG (24")', 'B2: "Replace up to two Rifles" leaves the number open'),
        ('Troopers | Replace any Rifle | MG (24")', "leaves the number open"),
        ('Troopers | Replace 12 Rifles | MG (24")', "B2: the option is for 12 Rifles"),
        ("Troopers | May take | Stealth", 'B2: found "May take", but an option is Replace one X'),
        ("Troopers | | Stealth", "B2: the upgrade needs an option"),
        ("Troopers | Upgrade all | | 5", "C2: the upgrade gives nothing"),
        ("Troopers | Replace one Rifle | Plasma Gun", 'C2: the weapon "Plasma Gun" has no values'),
        ('Troopers | Replace one Rifle | MG (24", A3', "C2: the brackets of"),
        ('Troopers | Upgrade with | MG (24")', "C2: it is not clear how many"),
        ('Tank | Replace all HMGs | Cannon (24")', "C2: it is not clear how many"),
        ("Troopers | Upgrade one | Stealth", 'C2: "Stealth" can only apply to all of a unit'),
        ("Troopers | Replace one Knife | Shield (+1 Defense)", "can only apply to all of a unit"),
        ("Troopers | Upgrade all | Rending", "the option must say which, as in Upgrade all Rifle"),
        ("Troopers | Upgrade all | +1 Morale", '"Troopers" has no morale'),
        ("Troopers | Upgrade all | Stealth | 2 each", 'D2: found "2 each"'),
        ("Troopers | Upgrade all | Stealth | -120", 'D2: units."Troopers (Stealth)".points: found -20'),
    ],
)
def test_an_upgrade_that_is_unclear(upgraded, row, message):
    said = refusal(upgraded, row)
    assert "units.xlsx: cell Upgrades!" in said
    assert message in said


def test_the_rules_and_the_sheet_tell_which_way_a_bonus_goes(designed):
    def bonus(gives, save):
        rows = table(f"Unit | Size | T | Sv | Grit\nGuards | 5 | 4 | {save} | 2")
        upgrades = table(f"Unit | Option | Gives\nGuards | Upgrade all | Kit ({gives})")
        return designed(rows, "warhammer-40k", Upgrades=upgrades).spec.units["Guards (Kit)"]

    assert (bonus("+1 Sv", "4").save, bonus("+1 T", "4+").toughness) == (3, 5)
    assert '"+1 T" may make 4 into 5, or if that is a roll into 3' in refusal(bonus, "+1 T", "4")
    assert "write the new value, as in Grit(3)" in refusal(bonus, "+1 Grit", "4+")


def test_an_upgrade_is_no_base(designed):
    rows = [[*OPR_HEADER, "Base"], TROOPERS, ["Elite", None, "3+", *[None] * 4, "Troopers (Stealth)"]]
    upgrades = table("Unit | Option | Gives\nTroopers | Upgrade all | Stealth")
    assert 'cell Units!H3: "Troopers (Stealth)" is an upgrade' in refusal(designed, rows, Upgrades=upgrades)
