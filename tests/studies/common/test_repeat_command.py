"""The command on a result's page runs as it is printed, and gives away no absolute path."""

import json
import shlex
import shutil
from types import SimpleNamespace

import mslex
import pytest

import sim
from sim.cli import execute
from sim.studies.common import repeat_command
from tests.support import FIREFIGHT


@pytest.fixture
def scenario(tmp_path, monkeypatch):
    """An absolute path, in the working folder of a user called Anna."""
    (folder := tmp_path / "anna" / "my games").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    monkeypatch.setattr("sim.report.figures.draw", lambda charts: None)
    monkeypatch.setattr("sim.report.figures.png", lambda figure: b"")
    return shutil.copy(FIREFIGHT, folder / "duel.toml")


def files_that_name_anna(folder):
    assert (folder / "report.html").exists()
    return [file.name for file in folder.iterdir() if file.is_file() and b"anna" in file.read_bytes()]


STUDIES = {
    "run": lambda file, **more: sim.run(file, trials=50, **more),
    "odds": lambda file, **more: sim.odds(file, "dragoons", "musketeers", **more),
    "replay": sim.replay,
    "sweep": lambda file, **more: sim.sweep(file, {"rules.turns": [2, 3]}, trials=50, **more),
}


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_no_file_of_a_result_holds_an_absolute_path(study, scenario, tmp_path, capsys):
    roster = sim.new(scenario, scenario.with_name("units.csv"))
    result = study(scenario, set={"roster": roster}, out=tmp_path / "out")
    assert files_that_name_anna(tmp_path / "out") == []
    assert execute([*shlex.split(result._document.command)[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == result.to_dict()


def test_further_scenarios_and_earlier_results_are_relative_too(scenario):
    command = repeat_command.command_for("price", sim.load(scenario), str(scenario), "--since", str(scenario.parent))
    assert command == "sim price 'my games/duel.toml' 'my games/duel.toml' --since 'my games'"


def test_a_page_rebuilt_from_stored_absolute_paths_holds_none(scenario, tmp_path):
    roster = sim.new(scenario, scenario.with_name("units.csv"))
    sim.run(scenario, set={"roster": roster}, trials=50, out=(out := tmp_path / "out"))
    for file in (out / "manifest.json", out / "replays.json"):
        file.write_text(file.read_text("utf-8").replace("my games", str(scenario.parent)), "utf-8")
    assert len(files_that_name_anna(out)) == 2
    sim.read(out, rebuild=True)
    assert files_that_name_anna(out) == ["manifest.json"]


@pytest.mark.parametrize(
    ("here", "file", "expected"),
    [
        ("anna/games", "anna/lists/a.toml", "../lists/a.toml"),
        ("scratch", "anna/lists/a.toml", "~/lists/a.toml"),
        ("scratch", "/elsewhere/bob/a.toml", "a.toml"),
    ],
)
def test_a_relative_path_never_spells_out_the_absolute_one(here, file, expected, tmp_path, monkeypatch):
    (tmp_path / here).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / here)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "anna"))
    assert repeat_command.relative_path(str(tmp_path / file)) == expected


def test_on_windows_it_is_quoted_for_command_prompt(scenario, monkeypatch):
    monkeypatch.setattr(repeat_command, "sys", SimpleNamespace(platform="win32"))
    document = sim.run(scenario, set={"name": "Anne's hill & dale"}, trials=50)._document
    start = ["my games/duel.toml", "--set", 'name="Anne\'s hill & dale"']
    assert document.command.startswith('sim run "my games/duel.toml" --set ')
    assert mslex.split(document.command) == ["sim", "run", *start, "-n", "50", "--seed", "0"]
    assert mslex.split(document.playbacks()[0].command)[:6] == ["sim", "replay", *start, "--trial"]
