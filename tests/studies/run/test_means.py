"""Intervals on means, and points lost."""

import json
import shlex
import shutil

import numpy as np
import pytest
from scipy import stats

import sim
from sim.cli import execute
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, ROOT, custom, unit

STORED = ROOT / "tests" / "batch" / "format-1"
Z = stats.norm.ppf(0.975)


def duel(**red):
    units = {"a": unit(4, {}, points=12), "t": unit(3, {}, points=30)}
    return custom(units, red=red, turns=20, attack=[HIT_ON_4])


def assert_interval_of(found, sample, step=1, most=np.inf, tolerance=1e-4):
    """Student's interval, with one step added in quadrature."""
    mean, count = np.mean(sample), len(sample)
    half = np.hypot(stats.t.ppf(0.975, count - 1) * stats.sem(sample), Z * Z * step / count)
    expected = [max(mean - half, 0), min(mean + half, most)]
    assert [found["low"], found["high"]] == pytest.approx(expected, abs=tolerance * (1 + half))


@pytest.mark.parametrize("name", ["custom/skirmish", "custom/firefight"])
def test_intervals_equal_those_of_the_battles_one_by_one(name):
    scenario, trials = sim.load(name), 40
    found = sim.run(scenario, trials=trials, seed=2).to_dict()
    ends = found["intervals"]
    singles = [sim.replay(scenario, trial=trial, seed=2).to_dict() for trial in range(trials)]
    assert_interval_of(ends["turns"], [battle["turns"] for battle in singles], most=scenario.spec.rules.turns)
    for index, unit_ends in enumerate(ends["units"]):
        for key in ("kills", "losses"):
            assert_interval_of(unit_ends[key], [battle["units"][index][key] for battle in singles])
    for counter, counter_ends in ends["counters"].items():
        assert_interval_of(counter_ends, [battle["counters"][counter] for battle in singles])
    types = scenario.spec.units
    for side in scenario.sides:
        ours = {index: types[row["type"]] for index, row in enumerate(found["units"]) if row["side"] == side}
        lost = [
            sum(
                kind.points / kind.models * (kind.models if row["fate"] == "fled" else row["losses"])
                for index, kind in ours.items()
                for row in [battle["units"][index]]
            )
            for battle in singles
        ]
        assert found["points_lost"][side]["mean"] == pytest.approx(np.mean(lost))
        costliest, army = max(k.points / k.models for k in ours.values()), sum(k.points for k in ours.values())
        assert_interval_of(found["points_lost"][side], lost, costliest, army, tolerance=2e-3)


def test_intervals_cover_the_exact_means():
    scenario = duel()
    exact, seeds = sim.run(scenario, exact=True).to_dict(), 200
    for side, price in (("red", 12 / 4), ("blue", 30 / 3)):
        assert exact["points_lost"][side]["mean"] == pytest.approx(price * exact["casualties"][side][-1])
    covered = []
    for seed in range(seeds):
        found = sim.run(scenario, trials=400, seed=seed, jobs=1).to_dict()
        ends = found["intervals"]
        pairs = [
            (ends["turns"], exact["turns"]["mean"]),
            ({end: values[-1] for end, values in ends["casualties"]["red"].items()}, exact["casualties"]["red"][-1]),
            (ends["survivors_given_win"]["blue"], exact["survivors_given_win"]["blue"]),
            (ends["units"][0]["kills"], exact["units"][0]["kills"]),
            (ends["counters_by_side"]["blue"]["wounds_dealt"], exact["counters_by_side"]["blue"]["wounds_dealt"]),
            (found["points_lost"]["red"], exact["points_lost"]["red"]["mean"]),
        ]
        covered.append([interval["low"] <= truth <= interval["high"] for interval, truth in pairs])
    low, high = stats.binom.interval(0.9999, seeds, 0.95)
    assert all(low <= count <= high for count in np.sum(covered, axis=0))


def test_an_event_that_was_never_seen_keeps_some_width():
    ends = sim.run(duel(), trials=200).to_dict()["intervals"]["counters_by_side"]["red"]["units_fled"]
    assert ends["low"] == 0
    assert ends["high"] == pytest.approx(stats.binomtest(0, 200).proportion_ci(method="wilson").high, rel=0.05)


def test_a_weakened_unit_counts_at_its_full_price_for_each_model():
    scenario = duel(army={}, units={"rest": {"type": "a", "models_left": 1}})
    result = sim.run(scenario, exact=True)
    red = result.points_lost.iloc[0]
    assert (red["points"], red["mean"]) == pytest.approx((3, 3 * result.to_dict()["casualties"]["red"][-1]))


def test_a_side_with_a_unit_that_has_no_points_has_no_points_lost():
    found = sim.run(sim.load(FIREFIGHT, set={"units.dragoons.points": None}), trials=100).to_dict()["points_lost"]
    assert found["blue"] == {"mean": None, "low": None, "high": None}
    assert found["red"]["low"] < found["red"]["mean"] < found["red"]["high"]


@pytest.mark.parametrize("verb", [sim.compare, sim.sweep])
def test_each_variant_has_the_intervals_of_its_own_run(verb):
    table = verb(BOARDING, vary={"rules.turns": [2, 4]}, trials=300).intervals
    for _, row in table.iterrows():
        ends = sim.run(BOARDING, set={"rules.turns": int(row["rules.turns"])}, trials=300).to_dict()["intervals"]
        side, counters = next(iter(ends["counters_by_side"].items()))
        for end in ("low", "high"):
            assert row[f"wounds_dealt.{side}.{end}"] == pytest.approx(counters["wounds_dealt"][end])
            assert row[f"casualties.{side}.{end}"] == pytest.approx(ends["casualties"][side][end][-1])
            assert row[f"ending.turn_limit.{end}"] == pytest.approx(ends["endings"]["turn_limit"][end])


def test_an_even_run_is_too_close_to_call():
    even = custom({"a": unit(4, {})}, attack=[HIT_ON_4])
    assert "Too close to call" in repr(sim.run(even, trials=2000))
    assert "Too close to call" not in repr(sim.run(duel(), trials=2000))


def test_a_run_of_format_1_lacks_the_figures_that_need_squares():
    result = sim.read(STORED / "run")
    found = result.to_dict()
    assert found["intervals"]["turns"]["low"] < found["turns"]["mean"] < found["intervals"]["turns"]["high"]
    missing = [found["intervals"]["units"][0]["kills"], found["intervals"]["counters"]["attacks"]]
    assert {value for ends in [*missing, *found["points_lost"].values()] for value in ends.values()} == {None}
    assert "have no intervals" in repr(result)


@pytest.mark.parametrize("name", ["run", "compare", "sweep"])
def test_a_folder_of_format_1_takes_more_trials(name, tmp_path, capsys):
    """The old figures are those of an unbroken study, and no interval rests on the squares of only some battles."""
    folder = shutil.copytree(STORED / name, tmp_path / name)
    words = shlex.split(json.loads((folder / "manifest.json").read_bytes())["about"]["command"])[1:]
    place = words.index("-n" if name == "run" else "--precision") + 1
    words[place] = "900" if name == "run" else str(float(words[place]) / 2)
    for out in (folder, tmp_path / "fresh"):
        assert execute([*words, "-j", "1", "--out", str(out)]) == 0
    assert "already stored" in capsys.readouterr().err
    resumed, fresh = sim.read(folder), sim.read(tmp_path / "fresh")
    assert resumed.summary.equals(fresh.summary)
    ends = [
        each.counters["low.raiders"] if name == "run" else each.intervals["attacks.red.low"]
        for each in (resumed, fresh)
    ]
    assert ends[0].isna().all()
    assert ends[1].notna().all()
