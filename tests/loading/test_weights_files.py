import json
import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path

import pytest

import sim
from sim import games
from sim.engine import scenario
from sim.games.custom import GAME
from sim.loading.scenario import load_with_axes
from sim.loading.weights_files import weights_model
from tests.support import command, refusal

PATH, KEY = "sides.crown.weights", "overkill_avoidance"
MINE = {KEY: 0.0, "gain_to_close": 50.0}
V1 = {"gain_to_close": 0.0, KEY: 1.0, "own_strength": 1.0}
FEW = {"trials": 300, "jobs": 1}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """`mine.toml` in the working folder. In `sub/`, another file of that name, and a scenario that names it."""
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(f"{KEY} = 0\ngain_to_close = 50")
    text = sim.new("custom", "sub/plain.toml").read_text("utf-8")
    Path("sub/mine.toml").write_text("own_strength = 2")
    Path("sub/battle.toml").write_text(text.replace("[sides.crown]", '[sides.crown]\nweights = "mine.toml"'), "utf-8")


def weights_of(name, **options):
    return sim.load(name, **options).spec.sides["crown"].weights.model_dump()


def score_with(weights):
    return sim.run("custom", set={PATH: weights}, **FEW).to_dict()["score"]


def test_a_file_is_relative_to_the_scenario_or_to_the_working_folder():
    assert weights_of("sub/battle.toml") == V1 | {"own_strength": 2}
    for name in ("sub/battle.toml", sim.load("sub/battle.toml")):
        for given in ([f"{PATH}=mine.toml"], {PATH: Path("mine.toml")}):
            assert weights_of(name, set=given) == V1 | MINE
    assert weights_of("custom", set=["sides.crown={army={gun=1}, weights=mine.toml}"]) == V1 | MINE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_notepad_saves_it(encoding):
    Path("MINE.TOML").write_bytes("own_strength = 3\r\n".encode(encoding))
    assert weights_of("custom", set={PATH: "MINE.TOML"}) == V1 | {"own_strength": 3}


@pytest.mark.parametrize(("first", "others"), [({}, V1), ({PATH: "v1"}, V1), ({PATH: "mine.toml"}, V1 | MINE)])
def test_one_weight_can_be_set_or_varied(first, others):
    assert weights_of("custom", set=first | {f"{PATH}.{KEY}": 2}) == others | {KEY: 2}
    cells = sim.sweep("custom", f"{PATH}.{KEY}=0,9", set=first, **FEW).summary
    assert list(cells["score"]) == [score_with(others | {KEY: value}) for value in (0, 9)]


def test_one_weight_of_the_scenario_s_own_file_can_be_set():
    assert weights_of("sub/battle.toml", set={f"{PATH}.{KEY}": 2}) == V1 | {"own_strength": 2, KEY: 2}


@pytest.mark.parametrize("verb", [sim.compare, sim.sweep])
def test_varied_files_are_played_under_their_names(verb):
    rows = verb("sub/battle.toml", f"{PATH}=v1,mine.toml", **FEW).summary
    assert dict(zip(rows[PATH], rows["score"], strict=True)) == {"v1": score_with(V1), "mine.toml": score_with(MINE)}
    assert score_with(V1) != score_with(MINE)


def test_a_weight_can_be_varied_within_each_file():
    cells = sim.sweep("custom", [f"{PATH}=v1,mine.toml", f"{PATH}.{KEY}=9"], **FEW).summary
    assert list(cells["score"]) == [score_with({KEY: 9}), score_with(MINE | {KEY: 9})]


def test_tune_tries_each_set_that_differs_from_the_side_s_own():
    found = sim.tune("custom", f"{PATH}=v1,mine.toml", side="crown", **FEW).to_dict()
    assert sorted((each["changes"] for each in found["candidates"]), key=len) == [{}, {PATH: "mine.toml"}]


def test_absolute_paths_stay_out_of_a_result_unless_two_files_share_a_name(tmp_path):
    result = sim.compare("custom", {PATH: ["v1", tmp_path / "mine.toml"]}, **FEW, out="out")
    assert list(result.summary[PATH]) == ["v1", "mine.toml"]
    assert str(tmp_path) not in Path("out/manifest.json").read_text()
    both = sim.compare("custom", {PATH: [tmp_path / "mine.toml", tmp_path / "sub" / "mine.toml"]}, **FEW)
    assert list(both.summary["score"]) == [score_with(MINE), score_with(V1)]


def test_an_experiment_s_files_are_relative_to_it_and_its_command_repeats_it():
    Path("mine.toml").rename("sub/keen.toml")
    lines = ["format = 1", 'study = "compare"', 'scenario = "custom"', 'set.sides.rebels.weights = "keen.toml"']
    Path("sub/study.toml").write_text("\n".join([*lines, f'vary.{PATH} = ["v1", "keen.toml"]']))
    result = sim.study("sub/study.toml", **FEW, out="out")
    assert list(result.summary[PATH]) == ["v1", "keen.toml"]
    inline = sim.compare("custom", {PATH: [V1, MINE]}, set={"sides.rebels.weights": MINE}, **FEW)
    assert list(result.summary["score"]) == list(inline.summary["score"])
    words = shlex.split(json.loads(Path("out/manifest.json").read_text())["about"]["command"])
    command(*words[1:], "-j", 1, "--out", "again")
    assert list(sim.read("again").summary["score"]) == list(inline.summary["score"])


STUDIES = {
    "run": lambda **options: sim.run("custom", set={PATH: "mine.toml"}, **options),
    "sweep": lambda **options: sim.sweep("custom", f"{PATH}=v1,mine.toml", **options),
    "tune": lambda **options: sim.tune("custom", f"{PATH}=v1,mine.toml", **options),
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_folder_stores_the_values(name):
    study = STUDIES[name]
    first = study(**FEW, out="out").to_dict()
    Path("mine.toml").write_text(f"# the same values\ngain_to_close = 50\n{KEY} = 0")
    assert "Played 0 battles" in study(**FEW, out="out")._status_line
    Path("mine.toml").write_text(f"gain_to_close = 51\n{KEY} = 0")
    assert ("weights.gain_to_close" if name == "run" else "mine.toml") in refusal(study, **FEW, out="out")
    Path("mine.toml").unlink()
    assert sim.read("out", rebuild=True).to_dict() == first


@pytest.mark.parametrize("name", STUDIES)
def test_no_task_reads_a_file(name, monkeypatch):
    from sim.batch import tasks

    expected, prepare = STUDIES[name](**FEW).to_dict(), tasks._prepare

    def without_the_file(*arguments):
        Path("mine.toml").unlink(missing_ok=True)
        return prepare(*arguments)

    monkeypatch.setattr(tasks, "_prepare", without_the_file)
    assert STUDIES[name](**FEW).to_dict() == expected
    assert not Path("mine.toml").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("own_strenght = 1", 'mine.toml: own_strenght: unknown key; did you mean "own_strength"?'),
        (f"{KEY} = -1", f"mine.toml: {KEY}: found -1, but it must be at least 0"),
        (f'{KEY} = "1"', f'mine.toml: {KEY}: found "1", but it must be a number'),
        (f"{KEY} = 1,5", "mine.toml: line 1: not valid TOML"),
        ('game = "custom"', "mine.toml: this is a scenario"),
        ("", "mine.toml: this file has no weights in it"),
        ("a = 1\nb = 1\nc = 1\nd = 1\nown_strength = 1", "this game, which does not know 4 of the 5 keys"),
        (None, 'mine.toml"; `sim new SCENARIO NAME.weights.toml` writes one'),
    ],
)
def test_an_error_names_the_file_and_the_key(text, message):
    for file in (Path("mine.toml"), Path("sub/mine.toml")):
        file.unlink() if text is None else file.write_text(text)
    Path("sub/plain.toml").unlink()
    for start, said in {
        f"sub/battle.toml: {PATH}: ": refusal(sim.load, "sub/battle.toml"),
        f"custom: set {PATH}: ": refusal(sim.load, "custom", set={PATH: "mine.toml"}),
        f"custom: vary {PATH}: ": refusal(sim.compare, "custom", f"{PATH}=v1,mine.toml"),
    }.items():
        assert said.startswith(start)
        assert message in said


def test_a_name_that_is_neither_built_in_nor_a_file():
    assert "name ends in .toml" in refusal(sim.load, "custom", set={PATH: "mine"})
    assert 'did you mean "mine.toml"?' in refusal(sim.load, "custom", set={PATH: "mien.toml"})


def test_a_copy_finds_its_weights_and_lists_none_of_them():
    copy = sim.new("sub/battle.toml", "far/away/copy.toml")
    assert weights_of(copy) == V1 | {"own_strength": 2}
    text = Path("sub/plain.toml").read_text("utf-8")
    assert f'#   {PATH} = "v1"' in text
    assert KEY not in text


@pytest.mark.parametrize("game", [name for name in games.BUILT_IN if weights_model(games.find(name))])
def test_a_new_weights_file_has_every_weight_with_its_meaning(game):
    loaded, text = sim.load(game), sim.new(game, "new.weights.toml").read_text("utf-8")
    weights = loaded.spec.sides[loaded.sides[0]].weights
    assert tomllib.loads(text) == weights.model_dump()
    assert all(field.description[:60] in text for field in type(weights).model_fields.values())
    assert sim.load(game, set={f"sides.{loaded.sides[0]}.weights": "new.weights.toml"}).spec == loaded.spec


@pytest.mark.parametrize("game", ["custom", "memoir44", "napoleon", "flames-of-war", "fire-and-sword"])
def test_another_game_s_file_gets_one_line_that_names_that_game(game):
    sim.new(game, "theirs.weights.toml")
    for other in {"custom", "memoir44", "napoleon", "flames-of-war", "fire-and-sword"} - {game}:
        side = sim.load(other).sides[0]
        (line,) = refusal(sim.load, other, set={f"sides.{side}.weights": "theirs.weights.toml"}).splitlines()
        assert f"theirs.weights.toml: these weights are for {game}, not this game" in line


class OwnSide(scenario.Side):
    weights: str = "light"
    effort: int = 0


@pytest.fixture
def plug_in(monkeypatch):
    """Installs a game with this model of a side, and gives a scenario of it."""

    def install(side):
        class Spec(scenario.Spec):
            sides: Mapping[str, side]

        keys = {"name": "other", "spec": Spec, "review": lambda *_: (), "conditions": lambda *_: {}}
        game = type("Other", (type(GAME),), keys | {"defaults": lambda _: {}})()
        monkeypatch.setattr(games, "exists", lambda name: name == "other")
        monkeypatch.setattr(games, "find", lambda _: game)
        lines = ["format = 1", 'game = "other"', "units.a = {}", "sides.crown.army.a = 1", "sides.blue.army.a = 1"]
        Path("other.toml").write_text("\n".join(lines))
        return "other.toml"

    return install


def test_a_plug_in_s_own_weights_and_effort_keep_their_meaning(plug_in):
    file = plug_in(OwnSide)
    Path(file).write_text(Path(file).read_text() + '\nsides.blue.weights = "theirs.toml"')
    loaded = sim.load(file, set={PATH: "absent.toml", "sides.crown.effort": 5000})
    assert [(side.weights, side.effort) for side in loaded.spec.sides.values()] == [
        ("absent.toml", 5000),
        ("theirs.toml", 0),
    ]
    assert loaded.warnings == ()
    assert sim.load(sim.new(file, "far/copy.toml")).spec.sides["blue"].weights == "theirs.toml"
    assert load_with_axes(file, None, f"{PATH}=a.toml,b.toml")[1][0].values() == ["a.toml", "b.toml"]


def test_a_plug_in_without_weights_says_so(plug_in):
    file = plug_in(scenario.Side)
    for setting in (f"{PATH}=v1", f"{PATH}=mine.toml", f"{PATH}.{KEY}=2"):
        assert "this game's player has no weights" in refusal(sim.load, file, set=[setting])
    assert "has no weights" in refusal(sim.new, file, "other.weights.toml")
    assert "sides.NAME.player" in str(sim.list(file))


def test_a_result_names_a_players_own_weights_and_effort():
    own = {"sides.red.player": "search", "sides.red.effort": 2, "sides.red.weights.gain_to_close": 0.5}
    named = "red search (effort 2; weights changed from v1: gain_to_close 0.5), blue heuristic."
    assert named in repr(sim.check("custom/firefight", set=own))
    assert named in repr(sim.run("custom/firefight", set=own, trials=2))


def test_a_weight_that_only_search_reads_gets_a_warning():
    with pytest.warns(sim.InputWarning, match='weights.own_strength: has no effect, since only the player "search"'):
        sim.load("custom/firefight", set={"sides.red.weights.own_strength": 2})
    assert sim.load("custom/firefight", set={"sides.red.weights.gain_to_close": 2}).warnings == ()


def test_a_set_that_vary_replaces_gets_a_warning():
    changed, varied = {"sides.red.weights.gain_to_close": 2}, {"sides.red.weights": ["v1", {"gain_to_close": 1}]}
    with pytest.warns(sim.InputWarning, match="sides.red.weights.gain_to_close: has no effect, since"):
        sim.compare("custom/firefight", varied, set=changed, trials=2)


def test_a_key_in_the_wrong_table_and_a_part_of_a_path_are_put_right():
    assert "did you mean sides.red.tactics.stance?" in refusal(
        sim.load, "custom/firefight", set=["sides.red.weights.stance=1"]
    )
    assert "did you mean sides.red.weights or sides.blue.weights?" in refusal(sim.list, "custom/firefight", "weights")
