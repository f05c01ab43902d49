"""What balance, price, meta and tune share: storing, resuming, executors, experiment files, and every game."""

import json
import shutil

import pytest

import sim
from sim import games
from sim.batch.executors import ThreadExecutor
from sim.batch.stages import Stages
from sim.cli import execute
from tests.support import FIREFIGHT, ROOT, refusal

STUDIES = {
    "balance": {"vary": "units.dragoons.models=8..16"},
    "price": {"budget": 600},
    "meta": {"budget": 600},
    "tune": {"vary": "sides.red.army.dragoons=0..2"},
}
each_study = pytest.mark.parametrize("name", STUDIES)


def study(name, **options):
    return getattr(sim, name)(FIREFIGHT, **{"trials": 400} | STUDIES[name] | options)


@pytest.fixture(autouse=True)
def _no_figures(monkeypatch):
    monkeypatch.setattr("sim.report.figures.draw", lambda charts: None)
    monkeypatch.setattr("sim.report.figures.png", lambda figure: b"")


@each_study
def test_an_interrupted_study_resumes_to_the_same_bytes(name, tmp_path, monkeypatch):
    whole, play = study(name, jobs=1), Stages._play

    def interrupted(stages, *arguments, **keywords):
        if len(stages.accumulators) == 2:
            raise KeyboardInterrupt
        return play(stages, *arguments, **keywords)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Stages, "_play", interrupted)
        study(name, out=tmp_path)
    part = sim.read(tmp_path, rebuild=True)
    assert not part.complete
    assert "2 stages" in repr(part)
    assert json.loads(json.dumps(part.to_dict()))["complete"] is False
    next(tmp_path.glob("tallies/*/*.npz")).write_bytes(b"half a file")
    resumed = study(name, jobs=3, out=tmp_path)
    assert json.dumps(resumed.to_dict()) == json.dumps(whole.to_dict()) == json.dumps(sim.read(tmp_path).to_dict())
    assert "already stored" in resumed._status_line
    assert study(name, out=tmp_path)._status_line.startswith("Played 0 battles")


@each_study
def test_a_saved_result_is_as_good_as_a_stored_one(name, tmp_path):
    study(name).save(tmp_path)
    (tmp_path / "manifest.json").unlink()
    assert study(name, out=tmp_path)._status_line.startswith("Played 0 battles")
    assert study(name, trials=800, out=tmp_path).to_dict() == study(name, trials=800).to_dict()
    shutil.rmtree(tmp_path / "tallies")
    assert sim.read(tmp_path).complete
    (tmp_path / "findings.json").write_text("{")
    assert not sim.read(tmp_path).complete


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("price", {"budget": 700}, "`budget` is 600"),
        ("price", {"set": {"units.dragoons.skill": 6}}, "units.dragoons.skill"),
        ("balance", {"target": 0.6}, "`target` is 0.5"),
        ("balance", {"vary": "units.dragoons.models=8..17"}, "`vary`"),
        ("tune", {"seed": 1}, "seed"),
    ],
)
def test_another_studys_folder_is_refused(name, change, message, tmp_path):
    study(name, trials=2, out=tmp_path)
    assert message in refusal(study, name, out=tmp_path, **change)


@each_study
def test_a_dry_run_plays_and_stores_nothing(name, tmp_path, capsys):
    result = study(name, dry_run=True, out=tmp_path / "new")
    assert "Dry run" in repr(result)
    assert "Estimated time" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


@each_study
def test_an_experiment_file_and_the_command_agree(name, tmp_path, capsys):
    ((key, value),) = STUDIES[name].items()
    option = f"budget = {value}" if key == "budget" else 'vary."{}" = "{}"'.format(*value.split("="))
    (file := tmp_path / "mine.toml").write_text(f"format = 1\nstudy = '{name}'\nscenario = '{FIREFIGHT}'\n{option}")
    assert execute([name, FIREFIGHT, f"--{key}", str(value), "-n", "400", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == sim.study(file, trials=400).to_dict()
    assert "shard: " in refusal(sim.study, file, shard="0/2")


def test_dice_are_shared_or_not_as_asked_and_a_refused_variant_is_not_played():
    data, stages = sim.load(FIREFIGHT).data, Stages("custom", 0, None, lambda: ThreadExecutor(1))
    variants = [[], [], [(("units", "dragoons", "models"), 0)], [(("rules", "attack", "hit", "at_most"), "1 / 0")]]
    shared, own, fresh = (
        stages.outcomes(dice, data, variants, 5000, shared=flag).tolist()
        for dice, flag in (("one", True), ("one", False), ("other", True))
    )
    assert shared[0] == shared[1] != fresh[0]
    assert own[0] != own[1]
    assert own[2:] == [[0, 0, 0]] * 2
    assert sum(own[1]) == 5000


@pytest.mark.cluster
def test_a_cluster_gives_the_same_bytes():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": False, "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        for name in STUDIES:
            assert study(name, scheduler=cluster.scheduler_address).to_dict() == study(name, jobs=1).to_dict()
        position = ROOT / "examples" / "positions" / "memoir44.toml"
        there = sim.advise(position, trials=100, scheduler=cluster.scheduler_address)
        assert there.to_dict() == sim.advise(position, trials=100, jobs=1).to_dict()


@pytest.mark.filterwarnings("error::sim.InputWarning")
@pytest.mark.parametrize("game", games.names())
def test_every_game_has_them_all(game):
    loaded = sim.load(game)
    priced = sim.price(loaded, trials=2, jobs=1).to_dict()
    assert [unit["name"] for unit in priced["units"]] == [n for n, unit in loaded.spec.units.items() if unit.limit != 0]
    assert priced["refused"] < priced["pairings"] / 4
    new_prices = {unit["name"]: unit["new"] for unit in priced["units"]}
    brought = sim.meta(loaded, prices=new_prices, budget=2 * max(new_prices.values()), trials=2, jobs=1).to_dict()
    assert all(0 < each["points"] <= brought["budget"] for each in brought["lists"])
    turns = loaded.spec.rules.turns
    assert sim.balance(loaded, {"rules.turns": [turns - 1, turns]}, trials=20, jobs=1).to_dict()["trials"] == 20
    tuned = sim.tune(loaded, trials=20, jobs=1).to_dict()
    assert tuned["tactics"].keys() == loaded.spec.sides[loaded.sides[0]].tactics.model_dump().keys()
    assert len(tuned["candidates"]) > 1


@each_study
def test_a_smaller_study_says_that_more_is_stored(name, tmp_path):
    assert "More trials" not in study(name, trials=4, out=tmp_path)._status_line
    assert "-n 4 reports them" in study(name, trials=2, out=tmp_path)._status_line


@pytest.mark.parametrize("verb", [sim.compare, sim.sweep, sim.balance, sim.tune])
def test_a_varied_player_is_called_so(verb):
    result = verb(FIREFIGHT, "sides.red.player=heuristic,random", trials=4)
    assert result.to_dict()["players"] == {"red": "varied", "blue": "heuristic"}
    assert "Players: red varied, blue heuristic." in repr(result)


def test_a_cell_that_takes_many_tasks_is_fielded_once(monkeypatch):
    game, fielded = type(games.find("custom")), []
    prepare = game.prepare
    monkeypatch.setattr(game, "prepare", lambda self, spec: fielded.append(spec) or prepare(self, spec))
    stages = Stages("custom", 0, None, lambda: ThreadExecutor(1, task_seconds=0.0))
    variants = [[(("rules", "turns"), turns)] for turns in range(1, 13)]
    assert stages.outcomes("any", sim.load(FIREFIGHT).data, variants, 20, shared=True).sum() == 240
    assert len(fielded) == 12
