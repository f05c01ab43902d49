"""The typical wins in the page of a run."""

import json
import shlex

import numpy as np
import pytest

import sim
from sim.cli import execute
from sim.engine.match import Match
from sim.studies.run.typical_wins import most_typical
from tests.support import BOARDING, FIREFIGHT, without_luck


def kept(folder):
    return json.loads((folder / "replays.json").read_bytes())


def test_each_is_a_battle_of_the_run_that_its_side_won(tmp_path, capsys):
    run = sim.run(BOARDING, set={"sides.boarders.rerolls": 1}, trials=300, seed=7, out=tmp_path)
    for side, playback in zip(run.to_dict()["players"], kept(tmp_path), strict=True):
        capsys.readouterr()
        assert "sides.boarders.rerolls=1" in playback["command"]
        assert execute([*shlex.split(playback["command"])[1:], "--json"]) == 0
        replay = json.loads(capsys.readouterr().out)
        assert (replay["winner"], replay["seed"]) == (side, 7)
        assert replay["trial"] < 300
        told = [without_luck(text) for step in playback["steps"] for _, text in step["lines"]]
        assert told == [*(event["text"] for event in replay["events"]), replay["verdict"]]
        assert all(step["lines"] for step in playback["steps"][1:])


def test_a_side_that_never_wins_has_none(tmp_path):
    result = sim.run(FIREFIGHT, set={"units.dragoons.skill": 0}, trials=100, out=tmp_path)
    assert [playback["title"].split(":")[0] for playback in kept(tmp_path)] == [f"A typical win for {result.side}"]


def test_the_choice_has_a_middling_length():
    scenario = sim.load(FIREFIGHT, set={"rules.turns": 50})
    match = scenario.game_definition.prepare(scenario.spec)
    battles = [battle for trial in range(200) if (battle := match.play(0, trial, trial + 1)).outcomes[0]]
    turns = np.array([battle.results.sum(axis=(0, 1)).argmax() for battle in battles])
    battles = [battles[index] for index in turns.argsort()]
    lower, upper = np.percentile(turns, [25, 75])
    assert turns.min() < lower <= np.sort(turns)[most_typical(battles)] <= upper < turns.max()


def test_shards_merge_into_the_same_page_with_no_battle_played(tmp_path, monkeypatch):
    sim.run(BOARDING, trials=300, out=tmp_path / "whole")
    sim.run(BOARDING, trials=300, out=tmp_path / "parts", shard="0/2")
    assert kept(tmp_path / "parts") == kept(tmp_path / "whole")
    sim.run(BOARDING, trials=300, out=tmp_path / "parts", shard="1/2")
    (tmp_path / "parts" / "report.html").unlink()
    monkeypatch.delattr(Match, "__init__")
    sim.read(tmp_path / "parts", rebuild=True)
    assert (tmp_path / "parts" / "report.html").read_bytes() == (tmp_path / "whole" / "report.html").read_bytes()


def test_a_damaged_file_costs_only_the_viewer(tmp_path):
    score = sim.run(BOARDING, trials=300, out=tmp_path).score
    (tmp_path / "replays.json").write_text('[{"title": ')
    with pytest.warns(sim.InputWarning, match="replays.json"):
        assert sim.read(tmp_path, rebuild=True).score == score
    sim.run(BOARDING, trials=300, out=tmp_path)
    assert len(kept(tmp_path)) == 2
