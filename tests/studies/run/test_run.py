import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import sim
from sim.batch import executors
from sim.studies.stats import intervals
from tests.support import BOARDING, FIREFIGHT, MISPRICED, custom, refusal, unit

TEN_AGAINST_EIGHT = {
    "sides.crown.army": {"musketeers": 4, "pikemen": 2, "gun": 4},
    "sides.rebels.army": {"cuirassiers": 6, "dragoons": 2},
}


def assert_covers_95_percent(hits):
    low, high = binom.interval(0.9999, len(hits), 0.95)
    assert low <= sum(hits) <= high


def test_the_summary_equals_one_recomputed_from_the_replays():
    scenario, trials = sim.load("custom/skirmish", set=TEN_AGAINST_EIGHT), 60
    found = sim.run(scenario, trials=trials, seed=4).to_dict()
    replays = [sim.replay(scenario, trial=trial, seed=4).to_dict() for trial in range(trials)]
    for name, row in found["outcomes"].items():
        assert row["count"] == sum(replay["winner"] == name for replay in replays)
    assert found["endings"] == {name: sum(replay["ending"] == name for replay in replays) for name in found["endings"]}
    assert found["turns"]["mean"] == pytest.approx(np.mean([replay["turns"] for replay in replays]))

    log = pd.DataFrame([event | {"trial": trial} for trial, replay in enumerate(replays) for event in replay["events"]])
    attacks, flights = log[log["kind"] == "attack"], log[log["kind"] == "flee"]
    for side, start in (("crown", 96), ("rebels", 52)):
        lost, suffered = np.zeros((trials, 8)), attacks[attacks["side"] != side]
        np.add.at(lost, (suffered["trial"], suffered["turn"] - 1), suffered["kills"])
        lost = lost.cumsum(axis=1)
        assert found["casualties"][side] == pytest.approx(lost.mean(axis=0))
        for key, share in (("p10", 0.1), ("p90", 0.9)):
            expected = np.quantile(lost, share, axis=0, method="inverted_cdf")
            assert found["series"]["casualties"][side][key] == list(expected)
        ours = flights[flights["side"] == side]
        fled = np.bincount(ours["trial"], ours["models_left"], trials)
        left = [
            sum(u["models_left"] for u in r["units"] if (u["side"], u["fate"]) == (side, "survived")) for r in replays
        ]
        assert np.all(lost[:, -1] + fled + left == start)
        after_wins = [count for count, replay in zip(left, replays, strict=True) if replay["winner"] == side]
        assert found["survivors_given_win"][side] == pytest.approx(np.mean(after_wins))
    kills = attacks.groupby(["side", "unit"])["kills"].sum() / trials
    for row in found["units"]:
        assert row["kills"] == pytest.approx(kills.get((row["side"], row["id"]), 0))


def test_a_side_that_never_wins():
    result = sim.run(custom({"a": unit(10, {}), "b": unit(1)}), trials=100)
    found = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert found["survivors_given_win"] == {"red": 10, "blue": None}
    assert found["outcomes"]["blue"]["low"] == 0 < found["outcomes"]["blue"]["high"]
    assert "it never won" in str(result)


@pytest.mark.parametrize("chances", [(0.3, 0.1, 0.6), (0.02, 0.02, 0.96), (0.9, 0.05, 0.05)])
def test_the_score_s_interval_allows_for_draws(chances):
    _, low, high = intervals.score(np.random.default_rng(0).multinomial(2000, chances, size=2000), 0)
    truth = chances[0] + chances[2] / 2
    assert_covers_95_percent((low <= truth) & (truth <= high))


@pytest.mark.parametrize("effort", [{"trials": 2000}, {"precision": 0.01}])
def test_the_interval_covers_the_known_answer(effort):
    scenario, truth = sim.load(FIREFIGHT), 0.642426 + 0.046059 / 2
    runs = [sim.run(scenario, seed=seed, jobs=1, **effort).to_dict() for seed in range(400)]
    assert_covers_95_percent([run["low"] <= truth <= run["high"] for run in runs])


def test_precision_is_reached_without_much_to_spare():
    found = sim.run(FIREFIGHT, precision="0.1%").to_dict()
    assert 0.00085 < max(found["high"] - found["score"], found["score"] - found["low"]) <= 0.001


@pytest.mark.parametrize("file", [FIREFIGHT, MISPRICED])
@pytest.mark.parametrize("effort", [{"trials": 10_001}, {"precision": 0.007}])
def test_any_split_gives_the_same_bytes(file, effort, monkeypatch):
    outputs, threads = set(), executors.ThreadExecutor
    monkeypatch.setattr("sim.batch.dispatch._FIRST_SECONDS", 0.0)
    for seconds in (0.0002, 0.1):
        monkeypatch.setattr(executors, "ThreadExecutor", lambda count, seconds=seconds, **_: threads(count, seconds))
        outputs |= {json.dumps(sim.run(file, jobs=jobs, **effort).to_dict()) for jobs in (1, 2, 3)}
    assert len(outputs) == 1


def test_seeds_share_no_battle_and_numpy_has_no_effect():
    def battles(seed):
        return [str(sim.replay(MISPRICED, trial=trial, seed=seed).events["text"].tolist()) for trial in range(15)]

    first = battles(1)
    np.random.seed(5)
    assert battles(1) == first
    assert len({*first, *battles(2)}) == 30


def test_the_side_changes_whose_score_it_is():
    ours, theirs = (sim.run(BOARDING, trials=999, side=side).score for side in (None, "crew"))
    assert ours > 0.5
    assert ours + theirs == pytest.approx(1)


@pytest.mark.parametrize("trials", ["1e3", "1_000", 1e3, np.int32(1000)])
def test_ways_to_write_a_count(trials):
    assert sim.run(FIREFIGHT, trials=trials).trials == 1000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"trials": bad}, "trials: found") for bad in (0, -5, 1.5, "many", "1e13", "1e999999", "nan", True)),
        *(({"precision": bad}, "precision: found") for bad in (0, 1, "-1%", "x", 1e-9)),
        ({"trials": 5, "precision": 0.1}, "not both"),
        ({"seed": -1}, "seed: found"),
        ({"seed": 2**63}, "seed: found"),
        ({"jobs": 0}, "jobs: found"),
        ({"side": "rde"}, "there is no side"),
        ({"exact": True, "trials": 5}, "plays no battles"),
        ({"shard": "0/2"}, "needs `out`"),
        ({"shard": "2/2", "out": "unused"}, "I from 0 to N - 1"),
        ({"shard": "0/2", "out": "unused", "precision": 0.1}, "`precision` and `shard`"),
        ({"jobs": 2, "scheduler": "tcp://127.0.0.1:1"}, "only one of"),
    ],
)
def test_bad_options(options, message):
    assert message in refusal(sim.run, FIREFIGHT, **options)


def test_a_dry_run_stores_nothing_and_estimates_the_time(tmp_path, capsys):
    result = sim.run(FIREFIGHT, trials=1e12, dry_run=True, out=tmp_path / "result")
    assert "1,000,000,000,000 battles" in str(result)
    assert "Estimated time" in capsys.readouterr().err
    assert not (tmp_path / "result").exists()
    assert json.dumps(result.to_dict(), allow_nan=False)


def test_the_terminal_points_to_tuning_if_both_sides_have_tactics():
    last = str(sim.run("custom/firefight", trials=10)).splitlines()[-1]
    assert last == "Does the verdict stand with better tactics? Try: sim tune custom/firefight --both"
    assert "sim tune" not in str(sim.run("custom/firefight", set={"sides.red.player": "random"}, trials=10))
