"""Comparing whole scenarios. Each variant is checked against `sim run` on its own file."""

import pickle
import shlex
from pathlib import Path

import pytest

import sim
from sim.cli import execute
from sim.loading.pipeline import spec_of
from sim.studies.compare.scenarios import as_variants
from tests.support import BOARDING, FIREFIGHT, refusal

FEW = {"trials": 2000, "seed": 3, "jobs": 1}
FILES = ["a.toml", "b.toml"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """The second has another length, another player, and a unit that the first lacks."""
    monkeypatch.chdir(tmp_path)
    write("a.toml", 4, "line = 2")
    write("b.toml", 7, "line = 1, guard = 2", "random", '[units.guard]\nbase = "line"\nmodels = 9')


def write(name, turns, army, player="heuristic", more=""):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"""
        format = 1
        game = "custom"
        rules = {{ turns = {turns}, attack = [{{ name = "hit", die = 6, at_least = 4 }}] }}
        sides.red = {{ army = {{ {army} }}, player = "{player}" }}
        sides.blue.army.line = 2
        units.line = {{ points = 50, models = 5, weapons.gun = {{ range = 24 }} }}
        {more}
    """)


def test_each_variant_is_a_run_of_its_own_file():
    result = sim.compare(FILES, **FEW)
    for name, row in zip(FILES, result.summary.to_dict("records"), strict=True):
        (alone,) = sim.run(name, **FEW).summary.to_dict("records")
        assert row["scenario"] == name
        assert {key: row[key] for key in alone} == alone
    whole = result.to_dict()
    assert [each["settings"] for each in whole["variants"]] == [{"scenario": name} for name in FILES]
    assert whole["players"] == {"red": "varied", "blue": "heuristic"}
    assert result._document.headline.startswith('With scenario "b.toml", Red scores')
    assert "In b.toml: Players: red random, blue heuristic." in result._document.notes


def test_it_equals_a_comparison_of_the_one_value_in_which_the_files_differ():
    write("longer.toml", 6, "line = 2")
    varied = sim.compare("a.toml", "rules.turns=4,6", **FEW).summary.drop(columns="rules.turns")
    assert sim.compare(["a.toml", "longer.toml"], **FEW).summary.drop(columns="scenario").equals(varied)


def test_a_worker_in_another_process_gets_the_same_scenario():
    first, second = map(sim.load, FILES)
    sent = pickle.loads(pickle.dumps(as_variants([first, second])[1]))
    assert spec_of(first.game_definition, first.data, sent, {}).model_dump() == second.spec.model_dump()


def test_it_is_stored_resumed_read_and_repeated(capsys):
    options = FEW | {"set": {"sides.blue.army.line": 3}}
    sim.compare(FILES, **options | {"trials": 500}, out="out")
    resumed = sim.compare(FILES, **options, out="out")
    assert "found 1,000 already stored" in resumed._status_line
    assert resumed.to_dict() == sim.read("out").to_dict() == sim.compare(FILES, **options).to_dict()
    assert execute([*shlex.split(resumed._document.command)[1:], "-j", "1", "--out", "again"]) == 0
    assert Path("again/summary.csv").read_bytes() == Path("out/summary.csv").read_bytes()
    assert "its list of scenarios is" in refusal(sim.compare, FILES[::-1], **options, out="out")
    write("b.toml", 8, "line = 1")
    assert "scenarios after the first" in refusal(sim.compare, FILES, **options, out="out")


def test_an_experiment_may_list_them():
    Path("e.toml").write_text(f'format = 1\nstudy = "compare"\nscenario = {FILES}\ntrials = 2000\nseed = 3')
    assert sim.study("e.toml", jobs=1).to_dict() == sim.compare(FILES, **FEW).to_dict()


def test_variants_never_share_a_name():
    write("old/a.toml", 2, "line = 2")
    assert list(sim.compare(["a.toml", "old/a.toml"], **FEW).summary["scenario"]) == ["a.toml", "old/a.toml"]
    result = sim.compare(["a.toml", sim.load("a.toml", set={"sides.red.army.line": 4})], **FEW)
    assert list(result.summary["scenario"]) == ["a.toml (1)", "a.toml (2)"]
    assert result.summary["difference_low"][1] > 0
    assert not result._document.command


@pytest.mark.parametrize(
    ("scenarios", "vary", "message"),
    [
        ([FIREFIGHT, "memoir44"], None, "only scenarios of one game"),
        ([FIREFIGHT, BOARDING], None, "the same names in the same order"),
        (FILES, "rules.turns=4,6", "themselves the variants"),
        (["a.toml"], None, "is missing"),
        ([], None, "scenario"),
    ],
)
def test_refusals(scenarios, vary, message):
    assert message in refusal(sim.compare, scenarios, vary)
