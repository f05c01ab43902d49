import json
import shutil

import pytest

import sim
from sim.studies.experiments import Experiment
from tests.support import FIREFIGHT, ROOT, command, refusal

HEAD = 'format = 1\nquestion = "Why?"\nscenario = "firefight.toml"\n'
COMPARE = (
    HEAD
    + 'study = "compare"\ntrials = 500\nseed = 2\n[set]\nrules.turns = 4\n[vary]\n"units.dragoons.skill" = [4, 5]\n'
)


@pytest.fixture
def write(tmp_path):
    (tmp_path / "experiments").mkdir()
    shutil.copy(FIREFIGHT, tmp_path / "experiments")

    def written(text, name="mine"):
        (tmp_path / "experiments" / f"{name}.toml").write_text(text)
        return tmp_path / "experiments" / f"{name}.toml"

    return written


def test_an_experiment_is_its_study_and_writes_beside_its_folder(write, tmp_path):
    result = sim.study(write(COMPARE))
    direct = sim.compare(FIREFIGHT, ["units.dragoons.skill=4,5"], set=["rules.turns=4"], trials=500, seed=2)
    assert result.to_dict() == direct.to_dict() == sim.read(tmp_path / "results" / "mine").to_dict()
    assert str(result).startswith("Why?")


def test_options_take_the_place_of_the_file_s(write):
    assert sim.study(write(COMPARE), precision=0.05).trials == 1000


def test_several_files_from_the_command_line(write, tmp_path):
    odds = write(HEAD + 'study = "odds"\nattacker = "dragoons"\ntarget = "musketeers"\nwith = ["moved"]', "odds")
    found = json.loads(command("study", write(COMPARE), odds, "--json").stdout)
    assert (found["mine"]["trials"], found["odds"]["mean_damage"]) == (500, pytest.approx(2.4))
    assert (tmp_path / "results" / "odds" / "losses.csv").exists()


def test_no_file_runs_until_all_have_been_read(write, tmp_path):
    bad = write(COMPARE.replace("rules.turns", "rules.truns"), "bad")
    assert "bad.toml" in command("study", write(COMPARE), bad, status=2).stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trials", "trails", 'trails: unknown key for a compare study; did you mean "trials"'),
        ('"compare"', '"compair"', 'did you mean "compare"'),
        ("trials = 500", "trials = 0", "-n: found 0"),
        ("seed = 2", "side = 2", "must be text"),
        ('scenario = "firefight.toml"', "", "scenario: is missing"),
        ("[4, 5]", "4", "a list of values"),
        ("format = 1", "format = 9", "upgrade"),
    ],
)
def test_a_bad_experiment(write, old, new, message):
    found = refusal(sim.study, write(COMPARE.replace(old, new)))
    assert message in found
    assert "mine.toml" in found


@pytest.mark.filterwarnings("error::sim.InputWarning")
@pytest.mark.parametrize("file", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda file: file.stem)
def test_the_shipped_experiments_run(file, tmp_path):
    experiment = Experiment.read(file, trials=2, out=tmp_path)
    assert experiment.arguments["question"].endswith("?")
    assert experiment.carry_out().complete
