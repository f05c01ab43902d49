"""What the browser says of a sheet and a scenario, with no browser."""

from pathlib import Path

import pytest

from sim.studies.catalogue.from_sheet import SheetStart
from sim.web.checking import check
from sim.web.plain_words import of_a_cell, plain_message
from sim.web.workspace import Workspace

SHEET = "Unit,# Models,Pts,Quality,Defense,Weapon,Atk\nMob,10,50,5+,5+,Club,1\nGuard,5,50,4+,4+,Axe,2\n"


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("units.csv").write_text(SHEET)
    return SheetStart(Path("units.csv"), "one-page-rules")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ('a.toml: units."Old Guard".weapons.Axe.min_range: too far', "Old Guard, Axe, min range: too far"),
        ("a.toml: sides.red.tactics.stance: found 1", "Side red, tactics, stance: found 1"),
        ("a.toml: rules.start_turn: found 0", "Rules, start turn: found 0"),
        ("a.xlsx: cell B2: units.Mob.points: found 0", "a.xlsx: cell B2: Mob, points: found 0"),
        ("a.toml: line 3: not valid TOML", "line 3: not valid TOML"),
        ("a.toml: units.csv: there is no such file", "units.csv: there is no such file"),
        ("units.csv: it is empty", "units.csv: it is empty"),
    ],
)
def test_a_path_is_put_in_words_and_a_file_is_not(message, expected):
    assert plain_message(message, "a.toml") == expected


def test_a_heading_that_may_mean_number_of_is_asked_about(start):
    assert list(start.proposal().inspection.unknown_headings.values()) == ["# Models"]
    start.columns = {"# Models": "models"}
    inspection = start.proposal().inspection
    assert (inspection.unknown_headings, inspection.spec.units["Mob"].models) == ({}, 10)
    start.columns, start.has_single_models = {"# Models": ""}, True
    assert start.proposal().inspection.unknown_headings == {}


def test_a_number_that_is_spelt_out_is_told_as_that(start):
    start.sheet.write_text(SHEET.replace("# ", "").replace("Axe,2", "Axe,two"))
    (message,) = start.proposal().inspection.bad_cells.values()
    assert of_a_cell(message) == 'found "two", but it must be a number, or dice such as D6+1'


def test_a_change_to_the_sheet_s_value_is_no_warning_in_the_forms(start, tmp_path):
    start.columns = {"# Models": "models"}
    Path("a.toml").write_text(f"{start.proposal().text}\n[units.Mob]\npoints = 60\n")
    checked = check(Workspace(tmp_path.resolve()), "a.toml")
    assert (len(checked.warnings), checked.plain_warnings) == (1, [])
    assert checked.scenario.roster.overridden == [("units", "Mob", "points")]
