"""The result folder: resuming, extending, refusing, and reading back."""

import errno
import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sim
from sim import games
from sim.batch.job import Rows
from sim.batch.parts import Parts
from sim.report import table_files
from sim.report.document import Column, Table
from tests.support import BOARDING, FIREFIGHT, parts_in, refusal

VARY = {"units.musketeers.models": "10..13", "units.dragoons.skill": "1..8"}
STUDIES = {
    "run": lambda **options: sim.run(FIREFIGHT, **options),
    "compare": lambda **options: sim.compare(BOARDING, {"sides.boarders.rerolls": "0..2"}, **options),
    "sweep": lambda **options: sim.sweep(FIREFIGHT, VARY, **options),
}
each_study = pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)


@pytest.fixture(autouse=True)
def quick_figures(monkeypatch):
    monkeypatch.setattr("sim.report.figures.draw", lambda charts: None)
    monkeypatch.setattr("sim.report.figures.png", lambda figure: b"")


def played(result):
    return result._accumulator.newly_played // len(result._accumulator.trials)


@each_study
def test_more_trials_add_only_the_new_ones(study, tmp_path):
    results = [study(trials=trials, out=tmp_path) for trials in (1000, 1000, 2500, 1000)]
    assert list(map(played, results)) == [1000, 0, 1500, 0]
    assert results[2].to_dict() == study(trials=2500).to_dict()
    assert results[3].to_dict() == results[0].to_dict() == sim.read(tmp_path).to_dict()


@each_study
def test_fewer_trials_give_the_fresh_result_and_lose_nothing(study, tmp_path):
    study(trials=2000, out=tmp_path)
    assert study(trials=777, out=tmp_path).to_dict() == study(trials=777).to_dict()
    assert played(study(trials=2000, out=tmp_path)) == 0


@each_study
def test_precision_resumes_and_reads_back(study, tmp_path):
    study(trials=1700, out=tmp_path)
    for precision in (0.01, 0.004):
        assert study(precision=precision, out=tmp_path).to_dict() == study(precision=precision).to_dict()
    again = study(precision=0.004, out=tmp_path)
    assert played(again) == 0
    assert sim.read(tmp_path).to_dict() == again.to_dict()


@each_study
@pytest.mark.parametrize("effort", [{"trials": 1000}, {"precision": 0.005}])
def test_a_saved_result_is_a_folder_like_any_other(study, effort, tmp_path):
    result = study(**effort)
    result.save(tmp_path)
    result.save(tmp_path)
    assert len(parts_in(tmp_path)) == 1
    assert sim.read(tmp_path).to_dict() == result.to_dict()
    assert played(study(out=tmp_path, **effort)) == 0


@each_study
def test_shards_merge_and_a_resume_may_use_another_count(study, tmp_path):
    whole = study(trials=1001, out=tmp_path / "whole")
    assert not study(trials=1001, shard="1/3", out=tmp_path / "shards").complete
    partial = sim.read(tmp_path / "shards", rebuild=True)
    assert "are missing" in str(partial)
    assert json.dumps(partial.to_dict(), allow_nan=False)
    shards = [study(trials=1001, shard=(number, 2), out=tmp_path / "shards") for number in range(2)]
    assert (
        sum(shard._accumulator.newly_played for shard in shards)
        == (whole._accumulator.trials - partial._accumulator.trials).sum()
    )
    assert sim.read(tmp_path / "shards", rebuild=True).to_dict() == whole.to_dict()
    assert (tmp_path / "shards" / "summary.csv").read_bytes() == (tmp_path / "whole" / "summary.csv").read_bytes()


def test_a_sweep_can_be_sharded_under_precision(tmp_path):
    for number in range(3):
        STUDIES["sweep"](precision=0.01, shard=(number, 3), out=tmp_path)
    assert sim.read(tmp_path).to_dict() == STUDIES["sweep"](precision=0.01).to_dict()


@each_study
def test_trials_stored_twice_count_once(study, tmp_path):
    for count in (2, 3):
        study(trials=1000, shard=(0, count), out=tmp_path / str(count))
    shutil.copytree(tmp_path / "2" / "tallies", tmp_path / "3" / "tallies", dirs_exist_ok=True)
    assert study(trials=1000, out=tmp_path / "3").to_dict() == study(trials=1000).to_dict()


@each_study
def test_a_folder_with_no_battles_yet(study, tmp_path):
    study(trials=10, out=tmp_path)
    shutil.rmtree(tmp_path / "tallies")
    result = sim.read(tmp_path, rebuild=True)
    assert "No battles have been played" in str(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["complete"] is False


def test_an_exact_solution_is_stored_too(tmp_path):
    assert sim.run(BOARDING, exact=True, out=tmp_path).to_dict() == sim.read(tmp_path).to_dict()
    assert "`exact`" in refusal(sim.run, BOARDING, out=tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": 1}, "its seed is 0, and this one's is 1"),
        ({"set": ["rules.turns=7"]}, "rules.turns as 6, and this one has it as 7"),
        ({"vary": VARY | {"units.dragoons.skill": "1..9"}}, "`vary` units.dragoons.skill"),
        ({"sample": "lhs"}, "`sample`"),
    ],
)
def test_another_study_is_refused_and_nothing_is_touched(options, message, tmp_path):
    STUDIES["sweep"](trials=10, out=tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*") if file.is_file()}
    assert message in refusal(sim.sweep, FIREFIGHT, **({"vary": VARY, "trials": 10, "out": tmp_path} | options))
    assert "its study is" in refusal(sim.run, FIREFIGHT, out=tmp_path)
    assert "its study is" in refusal(sim.odds(FIREFIGHT, "dragoons", "dragoons").save, tmp_path)
    assert {file: file.read_bytes() for file in before} == before


def test_the_order_of_sides_counts(tmp_path):
    sides = sim.load(FIREFIGHT).data["sides"]
    sim.run(FIREFIGHT, trials=10, out=tmp_path)
    assert "sides" in refusal(sim.run, FIREFIGHT, set={"sides": dict(reversed(sides.items()))}, out=tmp_path)


def test_another_rules_version_is_read_but_never_added_to(tmp_path, monkeypatch):
    stored = STUDIES["run"](trials=100, out=tmp_path)
    monkeypatch.setattr(type(games.find("custom")), "rules_version", 99)
    assert "rules version is 1" in refusal(STUDIES["run"], trials=200, out=tmp_path)
    monkeypatch.setattr(games, "find", None)  # reading needs nothing of the game
    assert sim.read(tmp_path, rebuild=True).to_dict() == stored.to_dict()


def test_other_people_s_files_are_left_alone(tmp_path):
    (tmp_path / "units.csv").write_text("precious")
    assert "units.csv" in refusal(STUDIES["run"], out=tmp_path)
    assert "a file is in the way" in refusal(STUDIES["run"], out=tmp_path / "units.csv" / "below")
    assert "not a result folder" in refusal(sim.read, tmp_path)
    assert (tmp_path / "units.csv").read_text() == "precious"


@pytest.mark.parametrize("name", ["replays.json", "findings.json", "Report.HTML", "tallies", "tallies/mine.npz"])
def test_a_folder_with_a_file_that_a_study_could_take_for_its_own_is_refused(name, tmp_path, capsys):
    (file := tmp_path / name).parent.mkdir(exist_ok=True)
    file.write_text("precious")
    assert "choose another" in refusal(STUDIES["run"], out=tmp_path)
    assert "choose another" in refusal(sim.odds(FIREFIGHT, "dragoons", "dragoons").save, tmp_path)
    assert (file.read_text(), len(list(tmp_path.iterdir())), capsys.readouterr().err) == ("precious", 1, "")


def test_a_file_put_into_a_result_folder_later_is_not_replaced(tmp_path):
    STUDIES["run"](trials=100, shard="0/2", out=tmp_path)
    (file := tmp_path / "summary.csv").write_text("precious")
    assert "summary.csv: the result needs this name" in refusal(STUDIES["run"], trials=100, out=tmp_path)
    assert "summary.csv" in refusal(sim.read, tmp_path, rebuild=True)
    assert file.read_text() == "precious"
    file.rename(tmp_path / "mine.csv")
    assert played(STUDIES["run"](trials=100, out=tmp_path)) == 0


def test_a_replay_does_not_replace_a_file_put_beside_saved_odds(tmp_path):
    sim.odds(FIREFIGHT, "dragoons", "dragoons", out=tmp_path)
    (file := tmp_path / "replays.json").write_text("precious")
    assert "replays.json" in refusal(sim.replay, FIREFIGHT, out=tmp_path)
    assert file.read_text() == "precious"


def test_a_folder_with_no_list_of_its_files_is_still_added_to(tmp_path):
    STUDIES["run"](trials=100, out=tmp_path)
    (tmp_path / ".wargame-sim").unlink()
    STUDIES["run"](trials=250, out=tmp_path)
    assert pd.read_csv(tmp_path / "summary.csv")["trials"].tolist() == [250]


def test_a_users_file_in_a_folder_of_format_1_is_not_replaced_by_a_newer_table(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format-1" / "sweep", tmp_path / "sweep")
    (file := folder / "intervals.csv").write_text("mine")
    with pytest.raises(sim.InputError, match=r"intervals\.csv.*not one of ours"):
        sim.read(folder, rebuild=True)
    assert file.read_text() == "mine"


def test_a_part_of_another_study_is_never_mixed_in(tmp_path):
    for seed in (0, 1):
        STUDIES["run"](trials=10, seed=seed, out=tmp_path / str(seed))
    shutil.copy(parts_in(tmp_path / "1")[0], tmp_path / "0" / "tallies")
    assert "belongs to another study" in refusal(sim.read, tmp_path / "0")


@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:400] + bytes(9) + b[409:]])
def test_a_damaged_part_is_played_again(damage, tmp_path, capsys):
    STUDIES["sweep"](trials=500, shard="0/2", out=tmp_path)
    damaged = parts_in(tmp_path)
    STUDIES["sweep"](trials=500, out=tmp_path)
    for file in damaged:
        file.write_bytes(damage(file.read_bytes()))
    (tmp_path / "tallies" / ".0.npz.1.unfinished").write_bytes(b"half written")
    assert not sim.read(tmp_path).complete
    assert "is damaged" in capsys.readouterr().err
    resumed = STUDIES["sweep"](trials=500, out=tmp_path)
    assert (played(resumed), resumed.to_dict()) == (250, STUDIES["sweep"](trials=500).to_dict())


def test_no_flipped_bit_in_a_part_changes_its_numbers(tmp_path):
    rows = Rows(np.array([[0, 0, 5], [1, 0, 7]]), np.array([[1, 2, 2], [3, 4, 0]]))
    Parts(tmp_path, "study").write(rows)
    (file,) = tmp_path.iterdir()
    content, outcomes = file.read_bytes(), set()
    for place, bit in np.ndindex(len(content), 8):
        file.write_bytes(content[:place] + bytes([content[place] ^ 1 << bit]) + content[place + 1 :])
        parts = Parts(tmp_path, "study")
        outcomes.add(str([np.hstack(each).tolist() for each in parts.fetch(np.arange(len(parts.spans)))]))
    assert outcomes == {"[]", str([np.hstack(rows).tolist()])}


def test_a_part_that_holds_a_pickle_counts_as_damaged(tmp_path, capsys):
    np.savez(tmp_path / "0.npz", fingerprint="study", spans=[[0, 0, 1]], vectors=np.array([[1, 0, 0]], object))
    assert len(Parts(tmp_path, "study").spans) == 0
    assert "is damaged" in capsys.readouterr().err


def test_a_damaged_manifest_costs_no_battles(tmp_path):
    STUDIES["run"](trials=100, out=tmp_path)
    (tmp_path / "manifest.json").write_text('{"format": 1, "stu')
    assert "delete it and run the same command" in refusal(sim.read, tmp_path)
    (tmp_path / "manifest.json").unlink()
    assert played(STUDIES["run"](trials=100, out=tmp_path)) == 0


def test_a_newer_format_is_named(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": 2}')
    assert "upgrade wargame-sim" in refusal(sim.read, tmp_path)


def test_a_full_disk_spoils_nothing(tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    STUDIES["sweep"](trials=500, shard="0/2", out=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space left"):
            STUDIES["sweep"](trials=500, out=tmp_path)
    assert "is safe" in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.unfinished"))
    resumed = STUDIES["sweep"](trials=500, out=tmp_path)
    assert (played(resumed), resumed.to_dict()) == (250, STUDIES["sweep"](trials=500).to_dict())


@pytest.mark.parametrize("name", [*STUDIES, "balance", "price", "tune"])
def test_folders_of_format_1_still_open(name):
    """These folders are never written again: they stand for what users have stored."""
    folder = Path(__file__).parent / "format-1" / name
    found, expected = sim.read(folder).to_dict(), json.loads((folder / "expected.json").read_text())

    def assert_holds(found, expected):
        if isinstance(expected, dict | list):
            for key in expected if isinstance(expected, dict) else range(len(expected)):
                assert_holds(found[key], expected[key])
        else:
            assert found == pytest.approx(expected)

    assert_holds(found, expected)


@each_study
def test_a_smaller_study_says_that_more_is_stored(study, tmp_path):
    assert "More trials" not in study(trials=500, out=tmp_path)._status_line
    assert "More trials are stored than were asked for, up to 500" in study(trials=200, out=tmp_path)._status_line
    assert "up to 500" in sim.read(tmp_path)._status_line
    assert "More trials" not in study(trials=500, out=tmp_path)._status_line


def test_odds_are_saved_over_their_own_files_and_no_others(tmp_path):
    odds = sim.odds(FIREFIGHT, "dragoons", "musketeers")
    assert odds.save(tmp_path / "ours") == odds.save(tmp_path / "ours")
    (page := tmp_path / "report.html").write_text("mine")
    assert "report.html" in refusal(odds.save, tmp_path)
    assert page.read_text() == "mine"


def test_a_whole_number_too_long_for_parquet_keeps_its_digits():
    table = Table("summary", "", [Column("long", [1, 10**30, None], style="count"), Column("short", [1, 2, 3])])
    frame = pd.read_parquet(io.BytesIO(table_files.as_parquet(table)))
    assert (frame["long"][1], frame["short"][1]) == (str(10**30), 2)
