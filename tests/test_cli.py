import json
import os
import subprocess
import sys
import zipfile

import pytest

import sim
from sim.cli import execute
from tests.support import BOARDING, FIREFIGHT, ROOT, command

COMMANDS = [
    (["list"], lambda: sim.list()),
    (["list", BOARDING], lambda: sim.list(BOARDING)),
    (["check", BOARDING, "--set", "rules.turns=2"], lambda: sim.check(BOARDING, set={"rules.turns": 2})),
    (
        ["odds", BOARDING, "troopers", "brutes", "--with", "cover", "--range", "3"],
        lambda: sim.odds(BOARDING, "troopers", "brutes", conditions=["cover"], range=3),
    ),
    (
        ["run", BOARDING, "-n", "1e3", "--seed", "4", "--side", "crew"],
        lambda: sim.run(BOARDING, trials=1000, seed=4, side="crew"),
    ),
    (["run", BOARDING, "--exact"], lambda: sim.run(BOARDING, exact=True)),
    (["replay", BOARDING, "--trial", "3", "--rollouts", "200"], lambda: sim.replay(BOARDING, trial=3, rollouts=200)),
    (
        ["compare", BOARDING, "--vary", "rules.turns=2,3", "--precision", "2%"],
        lambda: sim.compare(BOARDING, {"rules.turns": [2, 3]}, precision=0.02),
    ),
    (
        ["sweep", BOARDING, "--vary", "rules.turns=2..9", "--sample", "lhs", "--cells", "4", "-n", "9", "-j", "1"],
        lambda: sim.sweep(BOARDING, {"rules.turns": range(2, 10)}, sample="lhs", cells=4, trials=9),
    ),
]


@pytest.mark.parametrize(("arguments", "verb"), COMMANDS, ids=[arguments[0] for arguments, _ in COMMANDS])
def test_a_command_prints_what_its_verb_gives(arguments, verb, capsys):
    result = verb()
    assert execute([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == result.to_dict()
    assert execute(arguments) == 0
    assert capsys.readouterr().out == str(result)
    assert "examples" not in json.dumps(result.to_dict())


@pytest.mark.parametrize(
    "arguments", [["run", "nothing.toml"], ["run"], ["fly"], ["run", FIREFIGHT, "--fast"], ["report", "."]]
)
def test_bad_input_exits_with_2_and_prints_nothing_else(arguments):
    done = command(*arguments, "--json", status=2)
    assert done.stdout == ""
    assert done.stderr


def test_warnings_and_timings_go_to_standard_error():
    done = command("run", FIREFIGHT, "-n", 10, "--set", "units.dragoons.colour=red", "--json")
    assert json.loads(done.stdout)["trials"] == 10
    assert "warning: " in done.stderr
    assert "Played 10 battles" in done.stderr


def test_a_console_without_unicode_is_no_obstacle():
    done = command("check", FIREFIGHT, "--set", "name=Přestřelka", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "P\\u0159est" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numba", "pandas", "numpy"}),
        (["check", BOARDING], {"numba", "pandas", "matplotlib", "joblib", "chardet"}),
        (["run", FIREFIGHT, "-n", "1"], {"pandas", "matplotlib", "scipy.stats", "chardet"}),
    ],
)
def test_heavy_libraries_are_loaded_only_when_needed(arguments, unwanted):
    script = "import sys; from sim.cli import execute; assert not execute(sys.argv[1:]); print(*sys.modules)"
    loaded = set(
        subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).splitlines()[-1].split()
    )
    assert "sim.cli" in loaded
    assert not loaded & unwanted


def test_wildcards_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("b", "a", "[a]"):
        (tmp_path / f"{name}.toml").write_text('format = 1\nstudy = "run"\nscenario = "custom/firefight"\nexact = true')
    assert execute(["study", "?.toml", "[a].toml", "--dry-run", "--json"]) == 0
    assert list(json.loads(capsys.readouterr().out)) == ["a", "b", "[a]"]
    assert execute(["study", "none*.toml"]) == 2
    assert "none*.toml" in capsys.readouterr().err


def test_the_public_names_exist():
    assert all(getattr(sim, name) for name in sim.__all__)


def test_the_wheel_holds_all_that_a_study_needs(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "import sim; print(sim.__file__); sim.run('custom/firefight', exact=True, out='result')"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert where.startswith(str(tmp_path / "site"))
    assert (tmp_path / "result" / "report.html").exists()


@pytest.mark.parametrize("verb", [[], ["price"], ["run"], ["odds"], ["list"], ["study"]])
def test_help_names_no_python_types(verb, capsys):
    assert execute([*verb, "--help"]) == 0
    said = capsys.readouterr().out
    assert "Usage" in said
    assert "<" not in said
