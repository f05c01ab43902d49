"""A file that cannot be replaced, as when Excel has it open, does not cost the study."""

import errno
import json
from pathlib import Path

import pytest

import sim
from sim.cli import execute
from tests.support import FIREFIGHT, refusal

SMALL = ["-n", "40", "-j", "1"]


@pytest.fixture(autouse=True)
def _open_in_excel(monkeypatch, tmp_path):
    replace = Path.replace

    def refusing(draft, file):
        if Path(file).name in ("open.csv", "summary.csv", "losses.csv", "events.csv"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return replace(draft, file)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.chdir(tmp_path)


def assert_says_to_close(capsys, status, file):
    """Gives what was printed."""
    printed = capsys.readouterr()
    assert status == 1
    assert f"{file} could not be written: Permission denied. If it is open in another program, close it." in printed.err
    assert printed.err.splitlines()[-1].startswith("error: ")
    return printed.out


def test_the_command_prints_the_result_and_then_fails(capsys):
    command = ["price", FIREFIGHT, *SMALL, "--write", "open.csv"]
    assert "\nPrices\n" in assert_says_to_close(capsys, execute(command), "open.csv")
    assert json.loads(assert_says_to_close(capsys, execute([*command, "--json"]), "open.csv"))["complete"]
    assert execute(["list"]) == 0


def test_python_gets_the_result_with_a_warning():
    with pytest.warns(sim.InputWarning, match="open.csv could not be written.*close it"):
        result = sim.price(FIREFIGHT, trials=40, jobs=1, write="open.csv")
    assert result.to_dict() == sim.price(FIREFIGHT, trials=40, jobs=1).to_dict()


def test_later_experiments_are_still_played(capsys):
    for name, rest in (("first", "study = 'price'\nwrite = 'open.csv'"), ("second", "study = 'balance'")):
        Path(f"{name}.toml").write_text(f"format = 1\nscenario = '{FIREFIGHT}'\n{rest}")
    status = execute(["study", "first.toml", "second.toml", "-n", "40", "--json"])
    answers = json.loads(assert_says_to_close(capsys, status, "open.csv"))
    assert [answer["complete"] for answer in answers.values()] == [True, True]


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        *((verb, SMALL) for verb in ("run", "balance", "price", "tune")),
        *((verb, [*SMALL, "--vary", "rules.turns=2,3"]) for verb in ("compare", "sweep")),
        ("run", ["--exact"]),
    ],
)
def test_a_table_of_the_result_folder(verb, options, capsys):
    status = execute([verb, FIREFIGHT, *options, "--out", "out", "--json"])
    assert json.loads(assert_says_to_close(capsys, status, "summary.csv")) == sim.read("out").to_dict()


@pytest.mark.parametrize(
    ("verb", "units", "file"),
    [("odds", {"attacker": "dragoons", "target": "musketeers"}, "losses.csv"), ("replay", {}, "events.csv")],
)
def test_a_table_of_a_result_that_has_no_tallies(verb, units, file, capsys):
    expected = getattr(sim, verb)(FIREFIGHT, **units)
    status = execute([verb, FIREFIGHT, *units.values(), "--out", "out"])
    assert assert_says_to_close(capsys, status, file) == str(expected)

    keys = {"study": verb, "scenario": FIREFIGHT, **units}
    Path("one.toml").write_text("format = 1\n" + "".join(f"{key} = '{value}'\n" for key, value in keys.items()))
    assert (
        json.loads(assert_says_to_close(capsys, execute(["study", "one.toml", "--json"]), file)) == expected.to_dict()
    )

    with pytest.warns(sim.InputWarning, match=f"{file} could not be written"):
        assert getattr(sim, verb)(FIREFIGHT, **units, out="out").to_dict() == expected.to_dict()


def test_an_unusable_folder_is_still_bad_input():
    Path("taken").write_text("mine")
    assert "a file is in the way" in refusal(sim.replay, FIREFIGHT, out="taken")


def test_the_roster_is_written_even_if_the_folder_is_not(capsys):
    assert_says_to_close(
        capsys, execute(["price", FIREFIGHT, *SMALL, "--out", "out", "--write", "new.csv"]), "summary.csv"
    )
    assert "new_points" in Path("new.csv").read_text("utf-8-sig")
