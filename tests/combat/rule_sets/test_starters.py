"""`sim list` and `sim new` with rule sets, and a designer's own workbook under one."""

import pytest

import sim
from sim.combat import rule_sets
from tests.support import refusal

NAMES = ["age-of-sigmar", "kill-team", "kings-of-war", "legion", "one-page-rules", "warcry", "warhammer-40k", "x-wing"]


def test_they_are_listed():
    assert sim.list().rule_sets["name"].tolist() == list(rule_sets.files()) == NAMES


@pytest.mark.filterwarnings("error::sim.InputWarning")
@pytest.mark.parametrize("name", NAMES)
def test_a_starter_loads_with_no_warning_and_plays(name, tmp_path):
    scenario = sim.load(sim.new(name, tmp_path / "mine.toml"))
    assert len(scenario.spec.units) == 6
    assert sim.run(scenario, trials=20, jobs=1).to_dict()["trials"] == 20


@pytest.mark.parametrize(
    ("name", "attacker", "target", "distance", "mean"),
    [
        ("warhammer-40k", "Militia", "Wardens", 12, 20 / 2 / 3 / 3),
        ("warhammer-40k", "Hunters", "Militia", 18, 15 * 4 / 6 * 4 / 6 * 5 / 6),
        ("warhammer-40k", "Brute", "Militia", 12, 3.5 * 5 / 6 * 5 / 6 * 2),
        ("age-of-sigmar", "Pikemen", "Giant", 0, 20 * 4 / 6 / 2 * 5 / 6 * 5 / 6),
        ("one-page-rules", "Militia", "Raiders", 0, 10 / 3 * 5 / 6),
        ("warcry", "Archer", "Hound", 10, 2 * (2 / 6 + 3 / 6)),
        ("x-wing", "Dart", "Gunboat", 2, 1 - 3 / 4 * 3 / 8),
        ("legion", "Militia", "Guards", 3, 4 / 2 / 2),
    ],
)
def test_the_odds_of_a_starter(name, attacker, target, distance, mean, tmp_path):
    odds = sim.odds(sim.new(name, tmp_path / "mine.toml"), attacker, target, range=distance)
    assert odds.to_dict()["mean_damage"] == pytest.approx(mean)


@pytest.mark.parametrize("name", ["kings-of-war", "kill-team"])
def test_a_workbook_holds_the_same_units(name, tmp_path):
    file, book = sim.new(name, tmp_path / "mine.toml"), sim.new(name, tmp_path / "units.xlsx")
    assert sim.load(file, set={"roster": str(book)}).spec == sim.load(file).spec


def test_a_sheet_is_never_overwritten(tmp_path):
    (tmp_path / "mine.csv").write_text("my own")
    assert "mine.csv: this already exists" in refusal(sim.new, "warcry", tmp_path / "mine.toml")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["my own"]


def test_a_rule_set_is_not_a_scenario():
    assert "`sim new warcry FILE.toml`" in refusal(sim.load, "warcry")
