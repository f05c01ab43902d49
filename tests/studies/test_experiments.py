import json
import shutil

import pytest

import sim
from sim.cli import execute
from sim.studies.experiments import Experiment, read_all
from tests.support import FIREFIGHT, ROOT, command, refusal

HEAD = 'format = 1\nquestion = "Why?"\nscenario = "firefight.toml"\n'
COMPARE = (
    HEAD
    + 'study = "compare"\ntrials = 500\nseed = 2\n[set]\nrules.turns = 4\n[vary]\n"units.dragoons.skill" = [4, 5]\n'
)
ODDS = HEAD + 'study = "odds"\nattacker = "dragoons"\ntarget = "musketeers"\nwith = ["moved"]'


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
    found = json.loads(command("study", write(COMPARE), write(ODDS, "odds"), "--json").stdout)
    assert (found["mine"]["trials"], found["odds"]["mean_damage"]) == (500, pytest.approx(2.4))
    assert (tmp_path / "results" / "odds" / "losses.csv").exists()


def test_no_file_runs_until_all_have_been_checked(write, tmp_path, capsys):
    texts = {
        "good": COMPARE,
        "path": COMPARE.replace("rules.turns", "rules.truns"),
        "cell": COMPARE.replace("dragoons.skill", "dragoons.models").replace("[4, 5]", "[4, 0]"),
        "side": COMPARE.replace("seed = 2", 'side = "green"'),
        "odds": ODDS.replace('"musketeers"', '"musket"'),
        "price": HEAD + 'study = "price"\nanchor = "nobody"',
    }
    assert execute(["study", *(str(write(text, name)) for name, text in texts.items())]) == 2
    said = capsys.readouterr().err
    assert [name for name in texts if f"{name}.toml: " not in said] == ["good"]
    assert "Estimated" not in said
    assert not (tmp_path / "results").exists()


def test_since_may_name_the_result_of_an_earlier_file(write):
    first = write(HEAD + 'study = "price"', "first")
    second = write(HEAD + 'study = "price"\nsince = "../results/first"', "second")
    assert len(read_all([first, second])) == 2
    assert "second.toml: since: " in refusal(read_all, [second, first])


def test_all_of_a_file_s_errors_come_at_once_with_their_keys(write):
    options = 'trails = 1\nseed = -1\njobs = "many"\nside = "green"\n[vary]\nunits.dragoons.models = [4, 0]'
    lines = refusal(sim.study, write(f'{HEAD}study = "compare"\n{options}')).splitlines()
    keys = ["trails", "seed", "jobs", "side", "vary.units.dragoons.models"]
    assert [line.rpartition(".toml: ")[2].partition(":")[0] for line in lines] == keys


@pytest.mark.parametrize(
    ("line", "army"),
    [
        ("sides.red.army = { dragoons = 2 }", {"dragoons": 2}),
        ('"sides.red.army" = { dragoons = 2 }', {"dragoons": 2}),
        ("sides.red.army.dragoons = 2", {"musketeers": 1, "dragoons": 2}),
        ('"sides.red".army.dragoons = 2', {"musketeers": 1, "dragoons": 2}),
        ("[set.sides.red.army]\ndragoons = 2", {"musketeers": 1, "dragoons": 2}),
    ],
)
def test_a_table_in_braces_replaces_the_old_one(write, line, army):
    experiment = Experiment.read(write(f'{HEAD}study = "run"\n[set]\n{line}'))
    assert experiment.arguments["scenario"].spec.sides["red"].army == army


def test_options_that_can_have_no_effect_get_a_warning(write):
    with pytest.warns(sim.InputWarning, match="`trials`, `seed` and `shard` can have no effect, since it is solved"):
        result = sim.study(write(HEAD + 'study = "run"\nexact = true'), trials=5, seed=1, shard="0/2")
    assert result.to_dict()["trials"] is None
    with pytest.warns(sim.InputWarning, match="`seed` can have no effect, since its study is odds"):
        sim.study(write(ODDS, "odds"), seed=1)


def test_odds_keeps_its_question(write, tmp_path):
    assert str(sim.study(write(ODDS))).startswith("Why?")
    assert "Why?" in (tmp_path / "results" / "mine" / "report.html").read_text("utf-8")


def test_an_empty_out_is_refused(write):
    assert "out: found" in refusal(sim.study, write(COMPARE), out="")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trials", "trails", 'trails: unknown key for a compare study; did you mean "trials"'),
        ('"compare"', '"compair"', 'did you mean "compare"'),
        ("trials = 500", "trials = 0", "mine.toml: trials: found 0"),
        ("seed = 2", "side = 2", "must be text"),
        ('scenario = "firefight.toml"', "", "scenario: is missing"),
        ("[4, 5]", "4", "a list of values"),
        ("format = 1", "format = 9", "upgrade"),
        ("seed = 2", 'out = ""', 'out: found "", but it must name something'),
        ("seed = 2", "precision = 0.1", "precision: cannot go with trials"),
        ("rules.turns = 4", "rules.turns = 0", "set.rules.turns: found 0"),
        ("[4, 5]", '"5..4"', 'vary.units.dragoons.skill: found "5..4"'),
    ],
)
def test_a_bad_experiment(write, old, new, message):
    found = refusal(sim.study, write(COMPARE.replace(old, new)))
    assert message in found
    assert "mine.toml" in found


@pytest.mark.filterwarnings("error::sim.InputWarning", "ignore:.*-n can have no effect")
@pytest.mark.parametrize("file", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda file: file.stem)
def test_the_shipped_experiments_run(file, tmp_path):
    experiment = Experiment.read(file, trials=2, out=tmp_path)
    assert experiment.arguments["question"].endswith("?")
    assert experiment.run().complete


def test_a_file_can_be_named_from_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "duel.toml").write_text('format = 1\nstudy = "run"\nscenario = "custom/firefight"\nexact = true')
    assert sim.study("~/duel.toml").complete
    assert (tmp_path / "results" / "duel" / "manifest.json").exists()
