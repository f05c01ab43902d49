"""Rosters as people save them: each gives the clean file's units, or an error that names the cell."""

import codecs
import datetime
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.loading.rosters import cell_values, profiles, sheets
from tests.loading.rosters.support import CLEAN, HEADER, ROWS, SCENARIO, SEMICOLONS, UNITS, only_warning, workbook
from tests.support import ROOT, command, refusal
from tests.test_docs import blocks

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def test_a_column_of_costs_is_not_taken_for_points_in_silence(load):
    with pytest.warns(sim.InputWarning) as said:
        assert load(CLEAN.replace("points", "Cost")).spec.units["line"].points is None
    assert 'cell B1: "Cost" is not read as the units\' points' in str(said[0].message)


AS_SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title and blank rows": "My units, 3rd edition;;\nName;Jan\n;;;\n" + SEMICOLONS.replace("\n", "\n;;;;;;;\n\n"),
    "capitals": CLEAN.upper()
    .replace("HORSE,82", "horse,82")
    .replace("FOOT", "foot")
    .replace("MUSKET", "musket")
    .replace("PISTOL", "pistol"),
    "spaces": CLEAN.replace(",", " , ").replace("line", "\u00a0Line"),
    "signs and inches": CLEAN.replace(",4,", ",4+,").replace(",12,1", ',12",+1').replace(",6,-1", ',"6""",\u22121'),
    "centimetres": CLEAN.replace(",12,", ",12 cm,").replace(",6,", ",6cm,").replace("range", "Range (cm)"),
    "quoted decimal comma": CLEAN.replace("82.5", '"82,5 pts"'),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "columns to skip": CLEAN.replace("name,", "# page,New points,name,")
    .replace("line", "3,90,line")
    .replace("\nh", "\n4,?,h"),
    "header twice": CLEAN.replace("\nhorse", f"\n{HEADER}horse"),
    "weapon columns": "name,points,models,ws,kind,musket.range,musket.power,Pistol.Range,weapons.pistol.power\n"
    "line,100,10,4,foot,12,1,-,\nhorse,82.5,5,3,horse,,,6,-1",
    "marked UTF-8": codecs.BOM_UTF8 + CLEAN.encode(),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "unmarked UTF-16": SEMICOLONS.encode("utf-16-be"),
}


@pytest.mark.filterwarnings("error::sim.InputWarning")
@pytest.mark.parametrize("how", AS_SAVED)
def test_each_gives_the_clean_units(load, how):
    assert load(AS_SAVED[how]).data["units"] == UNITS


@pytest.mark.parametrize(
    ("typed", "other", "points"),
    [("1,250", "82,5", 1.25), ("1.250", "82,5", 1250), ("1 250", "80", 1250), ("1.250,5", "80", 1250.5)],
)
def test_other_cells_tell_thousands_from_decimals(load, typed, other, points):
    assert load(SEMICOLONS.replace("100", typed).replace("82,5", other)).spec.units["line"].points == points


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SEMICOLONS.replace("82,5", "1,250"), 'cell B3: found "1,250", whose mark may stand for thousands'),
        (CLEAN.replace("82.5", "82,5"), "cell I3: the row has more cells than the header"),
        (
            CLEAN.replace(",12,", ',12",').replace(",6,", ",15 cm,"),
            'cell G3: found "15 cm", but other cells are in inches',
        ),
        (CLEAN.replace(",10,", ",ten,"), 'cell C2: units.line.models: found "ten", but it must be a whole number'),
        (CLEAN.replace(",10,", ",2.5,"), "cell C2: units.line.models: found 2.5"),
        (CLEAN.replace(",10,", ",,"), "row 2: units.line.models: is missing"),
        (CLEAN.replace(",4,", ",4?,"), 'cell D2: found "4?", but the rest of the column has numbers'),
        (CLEAN.replace(",12,", ",6-12,"), 'cell G2: found "6-12", but it must be one number'),
        (CLEAN.replace("100", "1.2.3"), "cell B2"),
        (CLEAN.replace("horse,82", "#REF!,82"), "cell A3: it holds the error #REF!"),
        (CLEAN.replace("pistol", "#N/A"), "cell F3: it holds the error #N/A"),
        (CLEAN.replace("horse,82", "LINE,82"), 'cell A3: "line" is already the unit of row 2'),
        (CLEAN.replace("horse,82", ",82"), "cell A3: the row has values, but no name"),
        (CLEAN.replace("kind", "Points"), 'cell E1: "Points" is already the heading in B1'),
        (CLEAN.replace("kind", ""), 'cell E2: found "foot", but the column has no heading'),
        (
            CLEAN.replace("points", "pionts"),
            'cell B2: units.line.pionts: nothing reads this value; did you mean "points"',
        ),
        (CLEAN.replace("musket", '"musket'), "row 2 has a quotation mark"),
        (CLEAN.replace("name", "title"), 'a column called "name"'),
        (HEADER, "no units below the header"),
        ("", "no row is a header"),
        (b"\xd0\xcf\x11\xe0old", ".xls"),
        (b"PK\x03\x04broken", "damaged"),
    ],
)
def test_what_is_wrong_is_named(load, content, message):
    found = refusal(load, content)
    assert message in found
    assert "units.csv" in found


def test_all_bad_cells_come_at_once(load):
    found = refusal(load, CLEAN.replace(",12,", ",6-12,").replace(",3,", ",?,"))
    assert "cell G2" in found
    assert "cell D3" in found


def test_a_heading_between_units_is_passed_over_with_a_warning(load):
    with pytest.warns(sim.InputWarning, match='cell A3: "Cavalry" stands alone'):
        assert load(CLEAN.replace("\nhorse", "\nCavalry\nhorse")).data["units"] == UNITS


@pytest.mark.parametrize("name", ["Total", "CELKEM:", "Итого"])
def test_a_row_of_totals_is_no_unit_unless_the_scenario_says_so(load, name):
    content = CLEAN + f"{name},182.5,15,7,foot,musket,18,0\n"
    with pytest.warns(sim.InputWarning, match="cell A4: .* row of totals"):
        assert load(content).data["units"] == UNITS
    assert name in load(content, unit=name).spec.units


def test_the_scenario_changes_the_roster_and_takes_the_blame_for_it(load):
    assert load(CLEAN, more="units.line.points = 7").spec.units["line"].points == 7
    assert load(CLEAN, set={"units.line.WS": 2}).data["units"]["line"]["WS"] == 2
    assert "mine.toml: units.line.models" in refusal(load, CLEAN, more="units.line.models = 0")


def test_a_variant_changes_its_bases_weapon(load):
    rows = "name,base,points,models,WS,kind,weapon,power\nguard,Line,130,,,,,2\nline,,100,10,4,foot,musket,1"
    guard = load(rows).spec.units["guard"]
    assert (guard.models, list(guard.weapons), guard.weapons["musket"].power) == (10, ["musket"], 2)


def test_factions_differ_by_more_than_letter_case(load):
    rows = CLEAN.replace("name", "faction,name").replace("line", "Poles,line").replace("\nhorse", "\nPOLES,horse")
    assert {unit.faction for unit in load(rows).spec.units.values()} == {"Poles"}


def test_another_roster_by_set(load, tmp_path):
    (tmp_path / "other.csv").write_text(CLEAN.replace("100", "70"))
    loaded = load(CLEAN, set={"roster": str(tmp_path / "other.csv")})
    assert loaded.spec.units["line"].points == 70
    assert "cannot be varied" in refusal(sim.compare, loaded, {"roster": ["a.csv", "b.csv"]})


def test_a_game_with_typed_keys(tmp_path, monkeypatch):
    rows = "Name;Base;Arm;Dice;Hit by;Overruns\nTiger;Armor;ARMOR;3/3/2;Grenade, star;ne\nInfantry;;;3, 2;;x"
    (tmp_path / "units.csv").write_text(rows)
    monkeypatch.chdir(tmp_path)
    units = sim.load("memoir44", set={"roster": "units.csv"}).spec.units
    assert (units["Tiger"].dice, units["Tiger"].hit_by, units["Tiger"].overruns) == (
        [3, 3, 2],
        ["grenade", "star"],
        False,
    )
    assert (units["infantry"].dice, units["infantry"].overruns, units["infantry"].models) == ([3, 2], True, 4)
    monkeypatch.setattr(type(sim.load("memoir44").game_definition), "lengths", "cm")
    (tmp_path / "units.csv").write_text('name,move\ninfantry,2"')
    assert "cell B2" in refusal(sim.load, "memoir44", set={"roster": "units.csv"})


def test_a_list_says_nothing_of_the_decimal_mark(tmp_path):
    (file := tmp_path / "units.csv").write_text('name,dice,points\ninfantry,"3,2,1",1.125')
    assert sim.load("memoir44", set={"roster": str(file)}).spec.units["infantry"].points == 1.125


@pytest.mark.parametrize("heading", ["# Models", "# of models"])
def test_a_number_sign_does_not_hide_a_column_in_silence(tmp_path, heading):
    (file := tmp_path / "units.csv").write_text(f"name,points,# points,{heading}\ninfantry,5,6,3")
    with pytest.warns(sim.InputWarning, match="cell D1: .* call it models") as warnings:
        sim.load("memoir44", set={"roster": str(file)})
    assert len(warnings) == 1


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_a_workbook(load):
    content = workbook(("Notes", [["Read me"]]), ("Sheet2", [["My units"], [], *([None, *row] for row in ROWS)]))
    assert load(content, file="units.xlsx").data["units"] == UNITS
    assert load(workbook(("old", ROWS[:2]), ("Units", ROWS)), file="units.xlsx").data["units"] == UNITS
    assert "could each be the roster" in refusal(load, workbook(("a", ROWS), ("b", ROWS)), file="units.xlsx")


def test_a_merged_cell_serves_each_of_its_rows(load):
    content = workbook(("units", ROWS), edit=lambda tab: tab.merge_cells("B2:B3"))
    assert load(content, file="units.xlsx").spec.units["horse"].points == 100


@pytest.mark.parametrize(
    ("value", "message"),
    [(datetime.date(2024, 5, 1), "made a date"), ("=B3*2", "no stored result"), ("#REF!", "the error #REF!")],
)
def test_a_cell_without_a_usable_value(load, value, message):
    found = refusal(load, workbook(("units", ROWS), edit=lambda tab: tab.cell(2, 2, value)), file="units.xlsx")
    assert "cell B2" in found
    assert message in found


def test_the_limit_holds_unpacked(load):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(sheets.MAX_BYTES + 1))
    assert "unpacked" in refusal(load, stream.getvalue(), file="units.xlsx")


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
@given(st.integers(0, len(CLEAN)), st.integers(0, 4), st.text("\",;.\n-+#=[{'1e\xe9 ", max_size=4), st.booleans())
def test_no_slip_gives_a_traceback(tmp_path_factory, at, cut, typed, in_a_code_page):
    folder = tmp_path_factory.getbasetemp()
    (folder / "units.csv").write_text(CLEAN[:at] + typed + CLEAN[at + cut :], "cp1252" if in_a_code_page else "utf-8")
    (folder / "mine.toml").write_text(SCENARIO.format(file="units.csv", unit="line", more=""))
    try:
        assert "line" in sim.load(folder / "mine.toml").spec.units
    except sim.InputError as error:
        assert "units.csv" in str(error) or "mine.toml" in str(error)  # noqa: PT017


def test_a_name_that_begins_with_equals_stays_text(load, tmp_path):
    load(CLEAN + "=1+1,90,10,4,foot,musket,12,1\n")
    command("new", tmp_path / "mine.toml", tmp_path / "new.xlsx")
    sim.new(tmp_path / "mine.toml", tmp_path / "new.csv")
    cell = openpyxl.load_workbook(tmp_path / "new.xlsx").active["A4"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert "\n'=1+1," in (tmp_path / "new.csv").read_text("utf-8")
    for name in ("new.csv", "new.xlsx"):
        assert "=1+1" in sim.load(tmp_path / "mine.toml", set={"roster": tmp_path / name}).spec.units


def test_a_copy_elsewhere_finds_the_roster(load, tmp_path):
    load(CLEAN)
    assert sim.load(sim.new(tmp_path / "mine.toml", tmp_path / "deeper" / "copy.toml")).data["units"] == UNITS
    (tmp_path / "units.csv").rename(tmp_path / "unit.csv")
    assert 'did you mean "unit.csv"' in refusal(sim.load, tmp_path / "mine.toml")


@pytest.mark.filterwarnings("error::sim.InputWarning")
def test_the_manual_s_roster(tmp_path):
    page = ROOT / "docs" / "rosters.md"
    for name, language in (("mine.toml", "toml"), ("units.csv", "csv")):
        (tmp_path / name).write_text(blocks(page, language)[0], "utf-8")
    veterans = sim.load(tmp_path / "mine.toml").spec.units["veterans"]
    assert (veterans.points, veterans.models, veterans.skill, veterans.weapons["musket"].range) == (105, 12, 3, 18)


def many_units(count, more=""):
    return HEADER.strip() + "\n" + "".join(f"u{n},100,10,4,foot,musket,12,1{more}\n" for n in range(count))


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
    (warning,) = load(rows, unit="u0").warnings
    assert warning.endswith('no effect: "colour" (on u0, u1, u2 and 42 more)')
    assert len(refusal(load, many_units(44).replace("points", "pionts"), unit="u0").splitlines()) == 1


@pytest.mark.parametrize("as_workbook", [False, True])
def test_without_a_header_the_headings_that_were_seen_are_listed(load, as_workbook):
    rows = [["My army"], ["Troop", "Points", "Size"], ["line", 100, 10]]
    content = workbook(("units", rows)) if as_workbook else "\n".join(";".join(map(str, row)) for row in rows)
    assert 'the headings in row 2 are "Troop", "Points" and "Size"' in refusal(load, content)


def test_the_work_on_a_roster_grows_with_its_rows_and_no_faster(load, monkeypatch):
    """It counts the cells that are tested and the units that are merged, which could each be done once for each row."""
    work = []

    def counted(function, size):
        def call(first, *rest):
            work[-1] += size(first)
            return function(first, *rest)

        return call

    monkeypatch.setattr(cell_values, "is_number", counted(cell_values.is_number, lambda _: 1))
    monkeypatch.setattr(profiles, "merged", counted(profiles.merged, len))
    for count in (30, 300):
        work.append(0)
        load(many_units(count), unit="u0")
    assert work[1] <= 11 * work[0]


def test_check_shows_the_first_units_of_a_long_roster_and_gives_all_as_json(load):
    result = sim.check(load(many_units(300), unit="u299"))
    printed = repr(result)
    assert re.search(r"u299  \d+ models?, 100 points", printed)
    assert "250 more units" in printed
    assert len(printed.splitlines()) < 180
    assert len(result.to_dict()["profiles"]) == len(result.profiles) == 300


@pytest.mark.parametrize("game", [row["game"] for row in sim.list().to_dict()["games"]])
def test_check_shows_the_profile_of_every_fielded_unit(game):
    name = next(sim.load(game).spec.fielded()).type
    result = sim.check(game, set={f"units.{name}.points": 123.5})
    rows = {line.split()[0]: line for line in repr(result).split("Stat cards\n")[1].splitlines() if line}
    assert set(result.units["type"]) <= rows.keys()
    assert "123.5 points" in rows[name]
    assert result.to_dict()["profiles"][name]["points"] == 123.5
