"""A scenario for a sheet that has none."""

import shutil

import pytest

import sim
from sim import games
from sim.combat import rule_sets
from sim.loading.files import Source
from sim.loading.scenario import load_source
from sim.studies.catalogue.from_sheet import SheetStart, best_rules
from sim.studies.catalogue.starting_armies import starting_armies
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")


def created(start):
    file = start.sheet.with_suffix(".toml")
    file.write_text(start.proposal().text, "utf-8")
    return load_source(Source(file.name, file))


def points(spec, side):
    return sum(spec.units[unit.type].points for unit in spec.fielded() if unit.side == side)


@pytest.mark.parametrize("on_table", [False, True])
def test_ashfall_gets_its_rules_and_two_factions_of_equal_points(tmp_path, on_table):
    sheet = tmp_path / "ashfall.xlsx"
    shutil.copy(ROOT / "examples/ashfall/ashfall.xlsx", sheet)
    assert on_table or best_rules(sheet) == "one-page-rules"
    scenario = created(SheetStart(sheet, "one-page-rules", on_table))
    spec = scenario.spec
    assert scenario.game == ("custom-table" if on_table else "custom")
    assert [{spec.units[name].faction for name in side.army} for side in spec.sides.values()] == [
        {"Concord"},
        {"Reavers"},
    ]
    assert points(spec, 0) == pytest.approx(points(spec, 1), rel=0.02)
    assert all(
        count <= (spec.units[name].limit or 2) for side in spec.sides.values() for name, count in side.army.items()
    )


@pytest.mark.parametrize("rules", [*rule_sets.files(), *games.BUILT_IN])
def test_a_sheet_of_each_rule_set_and_game_is_recognised_and_can_be_played(tmp_path, rules):
    sheet = sim.new(rules, tmp_path / "mine.csv")
    assert best_rules(sheet) == {"custom-table": "one-page-rules"}.get(rules, rules)
    start = SheetStart(sheet, rules)
    assert not start.proposal().inspection.unknown_headings
    scenario = created(start)
    assert not scenario.roster.origin.is_preferred
    assert not [warning for warning in scenario.warnings if "[units]" in warning]
    assert {unit.type for unit in scenario.spec.fielded()} <= scenario.roster.rows.keys()


def test_headings_in_another_language_are_matched_one_by_one(tmp_path):
    sheet = tmp_path / "jednotky.csv"
    sheet.write_text(
        "Jednotka;Quality;Defense;Weapons;Body\nPěší;4+;5+;Meč (A1);50\nJízda;4+;4+;Kopí (A2);100\n", "utf-8"
    )
    start = SheetStart(sheet, best_rules(sheet))
    assert list(start.proposal().inspection.unknown_headings.values()) == ["Jednotka", "Body"]
    assert not start.proposal().armies
    start.columns = {"Jednotka": "name", "Body": "points"}
    assert {problem.path[2] for problem in start.proposal().inspection.problems} == {"models"}
    start.has_single_models = True
    spec = created(start).spec
    assert spec.units["Jízda"].points == 100
    assert points(spec, 0) == points(spec, 1)


def test_starting_armies_leave_out_variants_and_units_that_no_army_may_hold():
    units = {
        "a": {"points": 30},
        "a2": {"points": 31, "base": "a"},
        "king": {"points": 60, "limit": 0},
        "new": {},
        "b": {"points": 45, "limit": 2},
    }
    assert next(starting_armies(units)) == ({"a": 3}, {"b": 2})


def test_with_no_points_the_armies_are_equal_in_number():
    assert next(starting_armies({"a": {}, "b": {}, "c": {"points": "many"}})) == ({"a": 2}, {"b": 1, "c": 1})
    assert next(starting_armies({"a": {}})) == ({"a": 1}, {"a": 1})
    assert not list(starting_armies({}))
