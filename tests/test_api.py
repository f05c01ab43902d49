"""The Python API: its docstrings are complete and their examples run, and tools see its names and types."""

import doctest
import inspect
import os
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

import sim
from sim.studies.common.verbs import entries
from tests.support import FIREFIGHT, ROOT

reference = SimpleNamespace(**runpy.run_path(str(ROOT / "docs" / "build_api.py")))
VERBS = [name for name in sim.__all__ if name.isalpha() and name.islower()]
STORED = ROOT / "tests" / "batch" / "format-1"
RESULTS = {
    **{
        name: lambda name=name: sim.read(STORED / name)
        for name in ("run", "compare", "sweep", "balance", "price", "tune")
    },
    "meta": lambda: sim.meta(FIREFIGHT, trials=10),
    "advise": lambda: sim.advise(FIREFIGHT, trials=10),
    "odds": lambda: sim.odds(FIREFIGHT, "dragoons", "musketeers"),
    "odds-grid": lambda: sim.odds(FIREFIGHT, "all", "all"),
    "replay": lambda: sim.replay(FIREFIGHT),
    "list": sim.list,
    "list-scenario": lambda: sim.list(FIREFIGHT),
    "check": lambda: sim.check(FIREFIGHT),
}
PROGRAM = """
from pathlib import Path
from typing import assert_type

import pandas as pd

import sim

scenario = assert_type(sim.load("custom", set={"rules.turns": 8}), sim.Scenario)
assert_type(scenario.sides, tuple[str, str])
run = assert_type(sim.run(scenario, trials=1e4, out=Path("out")), sim.RunResult)
assert_type((run.low, run.score, run.high), tuple[float, float, float])
assert_type(run.outcomes, pd.DataFrame)
assert_type(run.save("out"), Path)
assert_type(sim.compare(scenario, {"rules.turns": [4, 6]}, slurm={"jobs": 2}), sim.CompareResult)
assert_type(sim.sweep(scenario, ["rules.turns=4..8"], shard=(0, 2)), sim.SweepResult)
assert_type(sim.balance(scenario, "rules.turns=4..8"), sim.BalanceResult)
assert_type(sim.price([scenario, "custom"], fix={"gun": 60}), sim.PriceResult)
assert_type(sim.tune(scenario, precision="1%"), sim.TuneResult)
assert_type(sim.odds(scenario, "gun", "gun", range=12), sim.OddsResult)
assert_type(sim.replay(scenario), sim.ReplayResult)
assert_type(sim.study("a.toml"), sim.Result)
assert_type(sim.read("out").summary, pd.DataFrame)
assert_type(sim.list(), sim.Listing)
assert_type(sim.check(scenario), sim.Listing)
assert_type(sim.new("custom", "a.toml"), Path)

# Under --strict, an `ignore` on a line without that error is itself an error.
sim.run(scenario, trails=10)  # type: ignore[call-arg]
sim.run(scenario, exact="yes")  # type: ignore[arg-type]
sim.balance()  # type: ignore[call-arg]
sim.rnu  # type: ignore[attr-defined]
run.outcome  # type: ignore[attr-defined]
run.plot(3)  # type: ignore[arg-type]
"""


def attributes(documented):
    return entries(reference.sections(documented)["Attributes"])


def test_the_reference_page_is_current_and_has_every_name():
    page = reference.PAGE.read_text("utf-8")
    assert page == reference.page(), "run `make docs`"
    assert {*re.findall(r"^### `sim\.(\w+)`", page, re.MULTILINE), "__version__"} == set(sim.__all__)


@pytest.mark.parametrize("name", VERBS)
def test_a_verb_documents_every_parameter_and_its_example_runs(name, tmp_path, monkeypatch):
    verb = getattr(sim, name)
    assert list(entries(reference.sections(verb)["Parameters"])) == list(inspect.signature(verb).parameters)
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(verb.__doc__, {"sim": sim}, name, None, None)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted > failed == 0


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_shows_its_documented_attributes_and_no_others(name):
    result = RESULTS[name]()
    documented = attributes(type(result))
    tables = {key for key, entry in documented.items() if entry.startswith(f"{key} : DataFrame")}
    assert tables == {key for key, kind in type(result).__annotations__.items() if kind == "pd.DataFrame"}
    assert set() < result.tables.keys() <= tables
    common = {"tables", "plot", "save", "to_dict", *["side"] * (name in ("price", "meta"))}
    assert {key for key in dir(result) if key[0] != "_"} == common | (documented.keys() - tables) | result.tables.keys()
    assert all(getattr(result, key) is frame for key, frame in result.tables.items())
    assert isinstance(result, sim.Result)
    assert type(result) is getattr(sim, type(result).__name__)


def test_a_scenario_has_its_documented_attributes():
    scenario = sim.load(FIREFIGHT)
    assert isinstance(scenario, sim.Scenario)
    assert [getattr(scenario, key) for key in attributes(sim.Scenario)] == ["Firefight", "custom", ("red", "blue")]


@pytest.mark.parametrize("options", [{"trials": 500}, {"trials": 500, "side": "blue"}, {"exact": True}])
def test_the_ends_of_the_interval_are_beside_the_score(options):
    result = sim.run(FIREFIGHT, **options)
    assert [result.score, result.low, result.high] == [result.to_dict()[key] for key in ("score", "low", "high")]
    assert (result.low < result.high) == ("trials" in options)


def test_a_type_checker_sees_signatures_results_and_mistakes(tmp_path):
    """mypy takes a package on the path as an installed one, which it reads only if it has `py.typed`."""
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", os.devnull, "program.py"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
