"""Sheets that could be read as something else than was meant: each is read rightly, or gets one message."""

import io
import zipfile

import pytest
import xlsxwriter

import sim
from sim.loading.rosters import reading
from sim.report.rosters import write_new_points
from tests.loading.rosters.support import CLEAN, HEADER, ROWS, UNITS, workbook
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def only_warning(loaded):
    (warning,) = loaded.warnings
    return warning


def many_units(count, more=""):
    return HEADER.strip() + "\n" + "".join(f"u{n},100,10,4,foot,musket,12,1{more}\n" for n in range(count))


@pytest.mark.parametrize("typed", ["-", "\u2013", "n/a", "Melee", "0"])
def test_a_sword_does_not_reach(load, typed):
    loaded = load(CLEAN.replace("pistol,6", f"sword,{typed}"))
    assert (loaded.spec.units["horse"].weapons["sword"].range, loaded.warnings) == (0, ())
    assert "sword: melee" in sim.check(loaded).profiles.set_index("name").profile["horse"]


def test_a_dash_keeps_the_range_of_a_base_but_not_that_of_the_defaults(load):
    rows = "name,base,points,models,WS,kind,weapon,range,power\nline,,100,10,4,foot,musket,12,1\n"
    rows += "guard,line,120,,,,,-,2\npike,,80,10,4,foot,pike,-,1\nold_pike,pike,90,,3,,,,"
    loaded = load(rows, more="rules.defaults.weapon.range = 24")
    assert [weapon.range for unit in loaded.spec.units.values() for weapon in unit.weapons.values()] == [12, 12, 0, 0]
    assert loaded.warnings == ()


def test_melee_in_a_game_with_typed_keys(tmp_path):
    (file := tmp_path / "units.csv").write_text("name,base,range\npikes,line_infantry,Melee")
    assert sim.load("napoleon", set={"roster": file}).spec.units["pikes"].range == 0


@pytest.mark.parametrize(
    ("heading", "cell", "message"),
    [
        ("attacks", "-", "cells I2 and I3: a dash is no value, so attacks has its default, 1"),
        ("wounds", "n/a", "wounds has its default, 1"),
        ("count", "-", "is carried by every model"),
    ],
)
def test_a_dash_that_becomes_more_than_nothing(load, heading, cell, message):
    assert message in only_warning(load(CLEAN.replace("power", f"power,{heading}").replace("1\n", f"1,{cell}\n")))


def test_a_dash_that_becomes_nothing_needs_no_warning(load):
    assert load(CLEAN.replace("power", "power,move,limit").replace("1\n", "1,-,-\n")).warnings == ()


def test_a_dash_in_a_column_of_ticks_whose_default_is_yes(tmp_path):
    (file := tmp_path / "units.csv").write_text("name,base,takes ground\nmilitia,infantry,-")
    assert "takes_ground has its default, true" in only_warning(sim.load("memoir44", set={"roster": file}))


def test_a_blank_range_among_others_is_unlimited_with_a_warning(load):
    loaded = load(CLEAN.replace("pistol,6", "sword,"))
    assert "cell G3: the weapon has no range, so it reaches any distance" in only_warning(loaded)
    assert "sword: any range" in repr(sim.check(loaded))
    assert load(CLEAN.replace(",6,", ",,").replace(",12,", ",,")).warnings == ()


def test_a_skipped_row_that_holds_a_profile(load):
    commando = "#1 Commando,150,5,3,foot,rifle,24,1\n"
    loaded = load(CLEAN + "# from the rulebook, second edition\n" + commando)
    assert loaded.data["units"] == UNITS
    assert only_warning(loaded).count("(row") == 1
    assert '"#1 Commando" (row 5)' in only_warning(loaded)
    assert load(CLEAN + commando, unit="#1 Commando").spec.units["#1 Commando"].points == 150
    assert '"scouts" (row 1)' in only_warning(load("scouts,50,5,4,foot,bow,18,0\n" + CLEAN))


def test_hidden_rows_and_unread_tabs_are_named(load):
    def hide(tab):
        tab.row_dimensions[3].hidden = True

    loaded = load(workbook(("units", ROWS), edit=hide), file="units.xlsx")
    assert loaded.data["units"] == UNITS
    assert 'a hidden row is read like any other: "horse" (row 3)' in only_warning(loaded)
    assert 'not the rows of "old"' in only_warning(load(workbook(("old", ROWS), ("units", ROWS)), file="units.xlsx"))


def test_ditto_marks_that_swallow_a_row(load):
    rows = HEADER.replace("\n", ",notes\n") + 'line,1,5,4,foot,gun,12,1,"\nlost,1,5,4,foot,gun,12,1,"\n'
    assert "cell I2: a quotation mark" in only_warning(load(rows))
    assert "cell I2: a quotation mark" in refusal(load, rows, unit="lost")
    assert load(rows.replace('"\nlost,1,5,4,foot,gun,12,1,"', '"Two lines,\nwith commas, too"')).warnings == ()


def written_by_xlsxwriter(results, calculation="auto"):
    """The points and the first power are formulas. None leaves XlsxWriter to store its own 0."""
    book = xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True})
    book.set_calc_mode(calculation)
    tab = book.add_worksheet()
    for number, row in enumerate(ROWS):
        tab.write_row(number, 0, row)
    for cell, result in results.items():
        tab.write_formula(cell, "=C2*10", *(() if result is None else (None, result)))
    book.close()
    return stream.getvalue()


@pytest.mark.parametrize("calculation", ["auto", "manual"])
def test_a_placeholder_is_no_result(load, calculation):
    said = refusal(load, written_by_xlsxwriter({"B2": None}, calculation), file="units.xlsx")
    assert "cell B2: its formula has no stored result" in said


def test_true_results_are_read(load, tmp_path):
    loaded = load(written_by_xlsxwriter({"B2": 100}), file="units.xlsx")
    assert (loaded.data["units"], loaded.warnings) == (UNITS, ())
    loaded = load(written_by_xlsxwriter({"B2": 100, "H2": 0}), file="units.xlsx")
    assert "the formula in H2 may not be its result" in only_warning(loaded)
    write_new_points(tmp_path / "new.xlsx", loaded, {"line": 90, "horse": 0})
    again = load((tmp_path / "new.xlsx").read_bytes(), file="units.xlsx")
    assert (again.spec, again.warnings) == (loaded.spec, ())


def test_a_zero_that_a_spreadsheet_program_calculated_is_read(load):
    with zipfile.ZipFile(io.BytesIO(written_by_xlsxwriter({"H2": 0}))) as old:
        parts = {name: old.read(name).replace(b' fullCalcOnLoad="1"', b"") for name in old.namelist()}
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for name, content in parts.items():
            new.writestr(name, content)
    loaded = load(stream.getvalue(), file="units.xlsx")
    assert (loaded.spec.units["line"].weapons["musket"].power, loaded.warnings) == (0, ())


def test_formatting_far_from_the_values_is_ignored(load):
    def format_far(tab):
        tab.cell(500_000, 16_000).number_format = "0.0"

    assert load(workbook(("units", ROWS), edit=format_far), file="units.xlsx").data["units"] == UNITS


def test_weapons_in_prose(load):
    header = "name,points,models,WS,kind,Weapons\n"
    loaded = load(header + "line,100,10,4,foot,Spears (A2)\nhorse,80,5,3,horse,Axes (A1)")
    assert [note for note in loaded.warnings if "cell F" in note] == [loaded.warnings[0]]
    assert 'cell F2: "Spears (A2)" is not read' in loaded.warnings[0]
    assert "is read only as a name" in only_warning(load(CLEAN.replace("musket", "2x Rifle (A2)")))
    table = load(header + 'line,100,10,4,foot,"{ spear = { attacks = 2, power = 0 } }"')
    assert table.data["units"]["line"]["weapons"] == {"spear": {"attacks": 2, "power": 0}}


def test_an_unread_column_gets_one_warning(load):
    rows = many_units(44, ",a,b,").replace("power\n", "power,colour,source,base\n") + "variant,90,,,,,,,,,u0"
    warnings = load(rows, unit="u0").warnings
    assert len(warnings) == 2
    assert all(words in warnings[0] for words in ("cell I2", "colour", "I7 and 38 more"))
    assert len(refusal(load, many_units(44).replace("points", "pionts"), unit="u0").splitlines()) == 1


@pytest.mark.parametrize("as_workbook", [False, True])
def test_without_a_header_the_headings_that_were_seen_are_listed(load, as_workbook):
    rows = [["My army"], ["Unit Name", "Points", "Size"], ["line", 100, 10]]
    content = workbook(("units", rows)) if as_workbook else "\n".join(";".join(map(str, row)) for row in rows)
    assert 'the headings in row 2 are "Unit Name", "Points" and "Size"' in refusal(load, content)


def test_the_work_on_a_roster_grows_with_its_rows_and_no_faster(load, monkeypatch):
    """It counts the cells that are tested and the units that are merged, which could each be done once for each row."""
    work = []

    def counted(function, size):
        def call(first, *rest):
            work[-1] += size(first)
            return function(first, *rest)

        return call

    monkeypatch.setattr(reading.cell_values, "is_number", counted(reading.cell_values.is_number, lambda _: 1))
    monkeypatch.setattr(reading, "merged", counted(reading.merged, len))
    for count in (30, 300):
        work.append(0)
        load(many_units(count), unit="u0")
    assert work[1] <= 11 * work[0]


def test_check_shows_the_first_units_of_a_long_roster_and_gives_all_as_json(load):
    result = sim.check(load(many_units(300), unit="u299"))
    printed = repr(result)
    assert "u299  points 100" in printed
    assert "250 more units" in printed
    assert len(printed.splitlines()) < 130
    assert len(result.to_dict()["profiles"]) == len(result.profiles) == 300


@pytest.mark.parametrize("game", [row["game"] for row in sim.list().to_dict()["games"]])
def test_check_shows_the_profile_of_every_fielded_unit(game):
    name = next(sim.load(game).spec.fielded()).type
    result = sim.check(game, set={f"units.{name}.points": 123.5})
    rows = {line.split()[0]: line for line in repr(result).split("Profiles\n")[1].splitlines() if line}
    assert set(result.units["type"]) <= rows.keys()
    assert "points 123.5" in rows[name]
    assert result.to_dict()["profiles"][name]["points"] == 123.5
