"""Upgrades, totals and spans as designers write them, and units named as the sheet spells them."""

import pytest

import sim
from sim.report.rosters import write_new_points
from tests.loading.rosters.support import CLEAN, UNITS
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

COUNT = 'weapons."Épée".count'


def upgrade(row, heading="notes"):
    header = f"name,base,points,models,WS,kind,weapon,range,attacks,power,{heading}"
    return f"{header}\nline,,100,10,4,foot,Épée,0,1,0,\n{row}\n"


def mean_damage(loaded, unit):
    return sim.odds(loaded, unit, "line", range=0).mean_damage


def test_another_weapon_is_added_with_a_warning_whose_advice_replaces_it(load):
    row = "guard,line,120,4,,,Axe,0,1,1,"
    both = load(upgrade(row))
    (warning,) = both.warnings
    assert 'cell G3: "guard" keeps its base\'s "Épée", and has "Axe" as well' in warning
    assert f"put 0 in a column headed {COUNT}," in warning
    swapped, kept = load(upgrade(f"{row}0", COUNT)), load(upgrade(f"{row}4", COUNT))
    assert swapped.warnings == kept.warnings == ()
    swords, axes = 4 * 3 / 6, 4 * 4 / 6
    assert [mean_damage(each, "guard") for each in (both, kept, swapped)] == pytest.approx([swords + axes] * 2 + [axes])


def test_a_dash_takes_no_weapon_away(load):
    loaded = load(upgrade("porters,line,20,,,,-,,,,"))
    (warning,) = loaded.warnings
    assert "cell G3: a dash takes no weapon away" in warning
    assert COUNT in warning
    assert mean_damage(loaded, "porters") == pytest.approx(5)
    assert mean_damage(load(upgrade("porters,line,20,,,,-,,,,0", COUNT)), "porters") == 0


def test_a_heading_that_spells_a_weapon_otherwise_makes_a_second_one(load):
    loaded = load(upgrade("porters,line,20,,,,,,,0,0", "Épée.count"))
    assert 'cell K1: "porters" has both "Épée" and "épée"; if they are one weapon' in loaded.warnings[-1]
    assert loaded.warnings[-1].endswith(f"write the heading as {COUNT}")


@pytest.mark.parametrize(
    ("row", "more"),
    [
        ("guard,line,120,,,,,,2,,", ""),
        ("guard,line,120,,,,Épée,,2,,", ""),
        ("guard,line,120,,,,Axe,0,2,1,", 'rules.defaults.weapon.group = "hands"'),
        ("guard,line,120,,,,,,,+1,", ""),
    ],
)
def test_upgrades_that_mean_what_they_say(load, row, more):
    assert load(upgrade(row), more=more).warnings == ()


def test_a_sign_does_not_add_to_the_base(load):
    loaded = load(upgrade("guard,line,+15,+2,-1,,,,,,\nelite,line,+30,,,,,,,,"))
    points, models, skill = loaded.warnings
    assert 'cell C3: "+15" is read as 15, and is not added to the 100 of "line"' in points
    assert points.endswith("such as 115 (also cell C4)")
    assert (models[-10:], skill[-9:]) == ("such as 12", "such as 3")
    assert (loaded.spec.units["guard"].points, loaded.spec.units["guard"].models) == (15, 2)


def test_signs_in_a_column_of_modifiers(load):
    assert load(upgrade("guard,line,120,,,,,,,+2,").replace("0,1,0,", "0,1,+1,")).warnings == ()


@pytest.mark.parametrize("name", ["Army total", "Total Horde", "Horde (subtotal)", "Celkem orkové"])
def test_a_row_that_may_be_a_total_is_read_with_a_warning_whose_advice_skips_it(load, name):
    loaded = load(f"{CLEAN}{name},182.5,15,4,foot,,,")
    assert name in loaded.spec.units
    assert "looks like a row of totals is read as a unit" in loaded.warnings[0]
    assert f'"{name}" (row 4); to skip it, begin the row with #' in loaded.warnings[0]
    skipped = load(f"{CLEAN}# {name},182.5,15,4,foot,,,")
    assert (skipped.data["units"], skipped.warnings) == (UNITS, ())


@pytest.mark.parametrize(("name", "fielded"), [("Totaliser", "line"), ("Average foot", "line"), ("Total War",) * 2])
def test_units_that_are_no_totals(load, name, fielded):
    assert load(CLEAN.replace("\nhorse", f"\n{name}"), unit=fielded).warnings == ()


@pytest.mark.parametrize(
    ("heading", "cell", "ending"),
    [
        ("gun.range", "6-24", "one number; write 24 here, and 6 in a column min_range"),
        ("gun.range", "6-24 in", "one number; write 24 here, and 6 in a column min_range"),
        ("gun.range", "12/24", "one number"),
        ("limit", "2-1", "one number"),
        ("wounds", "1-2", "one number"),
        ("attacks", "1-3", "one number, or dice such as d6"),
    ],
)
def test_a_span_gets_advice_that_works_in_its_column(load, heading, cell, ending):
    assert refusal(load, CLEAN.replace("power", f"power,{heading}").replace("12,1", f"12,1,{cell}")).endswith(ending)


def test_an_error_brings_only_the_warnings_that_explain_it(load):
    sheet = CLEAN + "RESERVES,,,,,,,\nTotal,182.5,15,,,,,\n# Guard,90,10,4,foot,pike,0,1\n"
    assert len(refusal(load, sheet, set=["units.lime.models=20"]).splitlines()) == 1
    assert len(refusal(sim.odds, load(sheet), "lime", "line").splitlines()) == 1
    assert len(refusal(load, sheet.replace("82.5,5", "82.5,1-2")).splitlines()) == 1
    _, cause = refusal(load, sheet, set=["units.guard.models=20"]).splitlines()
    assert "begins with # is skipped" in cause


def test_case_and_spaces_do_not_matter_in_options(load):
    sheet = CLEAN.replace("\nline", "\nLine Foot").replace("\nhorse", "\nLight Horse").replace("pistol", "Horse Pistol")
    changes = ["units.light_horse.models=7", "units.LIGHT-HORSE.weapons.horse_pistol.power=2"]
    changes += ['sides.red.army."Line Foot"=3', "sides.blue.army={light_horse=2}"]
    loaded = load(sheet, unit="line_foot", set=changes)
    horse = loaded.spec.units["Light Horse"]
    assert (horse.models, horse.weapons["Horse Pistol"].power, len(loaded.spec.units)) == (7, 2, 2)
    assert [side.army for side in loaded.spec.sides.values()] == [{"line_foot": 3}, {"Light Horse": 2}]
    typed, exact = (
        sim.odds(loaded, *names, range=1) for names in (("Line Foot", "light horse"), ("line_foot", "Light Horse"))
    )
    assert typed.to_dict() == exact.to_dict()
    assert "set units." in refusal(load, sheet, unit="line_foot", set=["units.light_horse.models=0"])


def test_a_name_that_fits_two_units_is_refused():
    twins = ["units.big_gun.base=gun", 'units."Big Gun".base=gun']
    assert "has no" in refusal(sim.load, "custom", set=[*twins, "units.BIG-GUN.models=2"])


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_new_points_for_a_unit_that_the_sheet_lacks_leave_it_whole(load, tmp_path, suffix):
    more = 'prefer_roster = true\nunits.gun = { models = 4, WS = 4, kind = "gun", weapons.ball.power = 2 }'
    loaded = first = load(CLEAN, more=more)
    for name in ("once", "twice"):
        write_new_points(file := tmp_path / f"{name}{suffix}", loaded, {"line": 90, "horse": 80, "gun": 55})
        loaded = sim.load(tmp_path / "mine.toml", set={"roster": file})
        assert (loaded.spec, len(loaded.warnings)) == (first.spec, len(first.warnings))
        assert [(row[0], str(row[-1])) for row in loaded.roster.sheet.rows[3:]] == [("# gun", "55")]
