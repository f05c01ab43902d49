"""A sheet and the scenario's own `[units]`: neither hides the other in silence."""

import openpyxl
import pytest

import sim
from tests.loading.rosters.support import CLEAN, units_of

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def copy_with_sheet(folder, scenario, edit):
    """The steps of docs/rosters.md. `edit` gets the sheet's cells by unit and heading, and the tab."""
    copy = sim.new(scenario, folder / "mine.toml")
    book = openpyxl.load_workbook(sheet := sim.new(copy, folder / "units.xlsx"))
    header, *rows = book.active.rows
    edit(
        {row[0].value: {top.value.lower(): cell for top, cell in zip(header, row, strict=True)} for row in rows},
        book.active,
    )
    book.save(sheet)
    copy.write_text('roster = "units.xlsx"\n' + copy.read_text("utf-8"), "utf-8")
    return sim.load(copy)


@pytest.mark.parametrize("scenario", [row["scenario"] for row in sim.list().to_dict()["scenarios"]])
def test_the_readme_s_steps_use_the_sheet_and_change_nothing_else(tmp_path, scenario):
    original = sim.load(scenario)
    priced = [name for name, unit in original.spec.units.items() if unit.points != 0]  # Napoleon's staffs must stay 0

    def reprice(units, _):
        for name in priced:
            units[name]["points"].value = 777

    loaded = copy_with_sheet(tmp_path, scenario, reprice)
    expected = sim.load(original, set={f"units.{name}.points": 777 for name in priced})
    assert units_of(loaded) == units_of(expected)
    assert loaded.spec.model_dump(exclude={"units"}) == expected.spec.model_dump(exclude={"units"})
    assert len(loaded.warnings) == len(original.warnings)


def test_an_emptied_cell_of_a_preferred_sheet_holds(tmp_path):
    def edit(units, _):
        units["veterans"]["skill"].value = None
        units["gun"]["weapons"].value = "ball (-, Power: 6)"
        units["cuirassiers"]["weapons"].value = "sword (A2)"
        units["dragoons"]["weapons"].value = None

    units = copy_with_sheet(tmp_path, "custom", edit).spec.units
    assert units["veterans"].skill == units["musketeers"].skill == 4
    assert units["gun"].weapons["ball"].range == 0
    assert list(units["cuirassiers"].weapons) == ["sword"]
    assert not units["dragoons"].weapons


def test_a_deleted_row_or_column_that_the_scenario_still_gives_is_named(tmp_path):
    def edit(units, tab):
        tab.delete_cols(units["gun"]["wounds"].column)
        tab.delete_rows(units["gun"]["unit name"].row)

    (warning,) = copy_with_sheet(tmp_path, "custom", edit).warnings
    assert "[units] adds what this sheet lacks: gun and cuirassiers.wounds;" in warning


def test_the_scenario_s_own_values_hold_with_one_warning(load):
    own = "units.line = { points = 7, models = 10, weapons.musket.range = 30 }"
    loaded = load(CLEAN, more=own)
    (warning,) = loaded.warnings
    assert loaded.spec.units["line"].points == 7
    assert "line.points is 7, not 100 (cell B2) and line.weapons.musket.range is 30, not 12 (cell G2);" in warning
    preferred = load(CLEAN, more=own, set={"prefer_roster": True})
    assert (preferred.spec.units["line"].points, preferred.warnings) == (100, ())


def test_a_dash_that_the_scenario_hides_is_named(load):
    loaded = load(
        "Name,Points,Models,WS,Weapon,Range,Power,Kind\nLine,9,5,4,sword,-,1,foot",
        more="units.line.weapons.sword.range = 30",
    )
    assert any('line.weapons.sword.range is 30, not "-" (cell F2)' in warning for warning in loaded.warnings)


def test_an_equal_value_or_one_from_set_hides_nothing(load):
    assert load(CLEAN, more="units.line.points = 100.0").warnings == ()
    loaded = load(CLEAN, more="prefer_roster = true", set={"units.line.points": 5})
    assert (loaded.spec.units["line"].points, loaded.warnings) == (5, ())


def test_a_copy_of_a_scenario_with_a_roster_keeps_its_meaning(load, tmp_path):
    load(CLEAN, more="units.line.points = 7")
    assert sim.load(sim.new(tmp_path / "mine.toml", tmp_path / "copy.toml")).spec.units["line"].points == 7
