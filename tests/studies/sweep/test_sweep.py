import numpy as np
import pandas as pd
import pytest

import sim
from sim.studies.common import dry_run
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, custom, refusal, unit

MODELS, SKILL = "units.musketeers.models", "units.dragoons.skill"


def test_each_cell_is_the_run_of_its_settings():
    vary = {MODELS: "10..14:2", "rules.strikes": ["simultaneous", "initiative"]}
    table = sim.sweep(FIREFIGHT, vary, trials=2000, seed=3, side="blue").summary
    assert list(table.columns[:6]) == [MODELS, "rules.strikes", "trials", "score", "low", "high"]
    assert list(table[MODELS]) == [10, 10, 12, 12, 14, 14]
    for row in table.to_dict("records"):
        alone = sim.run(FIREFIGHT, set={path: row[path] for path in vary}, trials=2000, seed=3, side="blue").to_dict()
        assert (row["score"], row["low"], row["draws"]) == (
            alone["score"],
            alone["low"],
            alone["outcomes"]["draw"]["rate"],
        )
        assert (row["turns"], row["casualties.red"]) == (alone["turns"]["mean"], alone["casualties"]["red"][-1])
        assert row["attacks.blue"] == alone["counters_by_side"]["blue"]["attacks"]
        assert row["ending.turn_limit"] == alone["endings"]["turn_limit"] / 2000


def test_it_stores_tables_and_figures(tmp_path):
    result = sim.sweep(FIREFIGHT, {MODELS: "10..14", SKILL: [4, 5, 6]}, trials=500, out=tmp_path)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "summary.csv"), result.summary)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "summary.parquet"), result.summary)
    assert {file.stem for file in tmp_path.glob("*.png")} == {"heat_map", "lines_1", "lines_2", "ranking"}
    heat_map = result.plot("heat_map").axes[0]
    assert [list(drawn.levels) for drawn in heat_map.collections if hasattr(drawn, "levels")] == [[0.5]]


def test_a_bad_cell_is_found_before_any_is_played(tmp_path):
    vary = {"units.musketeers.weapons.musket.attacks": "1..20", MODELS: [12, 101]}
    message = refusal(sim.sweep, FIREFIGHT, vary, trials=1e12, out=tmp_path / "result")
    assert "2,020 dice" in message
    assert f"attacks = 20, {MODELS} = 101" in message
    assert not (tmp_path / "result").exists()


def test_precision_spends_battles_where_they_are_needed():
    table = sim.sweep(FIREFIGHT, {MODELS: [2, 11, 30]}, precision=0.005).summary
    assert (np.maximum(table["high"] - table["score"], table["score"] - table["low"]) <= 0.005).all()
    assert list(table["trials"]) == [1000, 40_000, 1000]


@pytest.mark.parametrize("method", ["lhs", "sobol"])
def test_samples_spread_evenly_over_each_path(method):
    vary = {MODELS: "5..20", "rules.distance": "0.0..8.0", "rules.at_limit": "draw,losses"}
    table = sim.sweep(FIREFIGHT, vary, sample=method, cells=32, trials=10).summary
    assert sorted(table[MODELS]) == sorted([*range(5, 21)] * 2)
    assert sorted(table["rules.distance"] * 4 // 1) == list(range(32))
    assert list(table["rules.at_limit"].value_counts()) == [16, 16]
    assert table.equals(sim.sweep(FIREFIGHT, vary, sample=method, cells=32, trials=10).summary)


@pytest.mark.parametrize("design", [{}, {"sample": "sobol", "cells": 128}])
def test_the_ranking_puts_what_matters_first(design):
    vary = {"rules.distance": "0..3", SKILL: "4..6", MODELS: "6..18:3"}
    ranking = sim.sweep(FIREFIGHT, vary, trials=1000, **design).ranking
    assert list(ranking["path"]) == [MODELS, SKILL, "rules.distance"]
    assert ranking["share"].fillna(0).iloc[-1] < 1e-9


def test_a_sample_agrees_with_the_grid_and_names_what_it_cannot_see():
    vary = {MODELS: "4..24", "units.musketeers.points": "50..150:50", SKILL: "4..6"}
    grid, sample = (sim.sweep(FIREFIGHT, vary, trials=500, sample=method) for method in ("grid", "lhs"))
    assert list(sample.ranking["path"]) == list(grid.ranking["path"])
    assert list(sample.ranking["swing"][:2]) == pytest.approx(list(grid.ranking["swing"][:2]), abs=0.06)
    assert "tell the effect of units.musketeers.points" in str(sample)


def test_overlapping_intervals_are_not_called_noise():
    assert "`sim compare` can tell" in str(sim.sweep(BOARDING, {"sides.boarders.rerolls": "2..3"}))


@pytest.mark.parametrize("vary", [{"rules.distance": "0..2", "rules.spill": "true,false"}, {"rules.turns": [6]}])
def test_a_flat_sweep_names_no_winner(vary, tmp_path):
    assert "matters most" not in str(sim.sweep(FIREFIGHT, vary, trials=100, out=tmp_path))


def test_a_setting_matters_most_only_if_it_is_shown_to_beat_the_next():
    """The two sides are alike, so a model more for one is worth as much as a model more for the other."""
    scenario = custom({"ours": unit(8, {}), "theirs": unit(8, {})}, attack=[HIT_ON_4])
    scenario = sim.load(scenario, set={"sides.red.army": {"ours": 1}, "sides.blue.army": {"theirs": 1}})
    equal = {"units.ours.models": "7..9", "units.theirs.models": "7..9"}
    for seed in range(10):
        assert "matters most is too close to call" in str(sim.sweep(scenario, equal, trials=500, seed=seed, jobs=1))
    unequal = sim.sweep(scenario, equal | {"units.ours.models": "4..12:4"}, trials=500, jobs=1)
    assert "what matters most is the number of models for ours." in str(unequal)


def test_the_cell_nearest_to_even_is_not_presented_as_confirmed():
    result = sim.sweep(FIREFIGHT, {MODELS: "10..14", SKILL: "4..6"}, trials=500)
    even = sum(cell["low"] <= 0.5 <= cell["high"] for cell in result.to_dict()["cells"])
    assert f"too close to call in {even} of the 15 combinations" in str(result)
    assert "confirm it on another --seed" in str(result)


@pytest.mark.parametrize(
    ("models", "side", "whom"), [([14, 16], "blue", "Red"), ([6, 8], "red", "Blue"), ([8, 14], "red", "one side or")]
)
def test_a_sweep_with_no_even_cell_says_who_is_favoured(models, side, whom):
    assert f"Every value played favours {whom}" in str(sim.sweep(FIREFIGHT, {MODELS: models}, trials=1000, side=side))


def test_a_dry_run_gives_its_time_to_two_figures():
    times = [dry_run._roughly(seconds) for seconds in (0.31, 47.38, 137 * 60, 1234.5 * 86_400)]
    assert times == ["under 2 seconds", "about 47 seconds", "about 2.3 hours", "about 1,200 days"]


def test_bad_sweeps():
    assert "the limit is 1,000,000" in refusal(sim.sweep, FIREFIGHT, {"rules.distance": "0..999999999999"})
    assert 'did you mean "sobol"' in refusal(sim.sweep, FIREFIGHT, {SKILL: "1..3"}, sample="sobel")
    assert "`cells` needs" in refusal(sim.sweep, FIREFIGHT, {SKILL: "1..3"}, cells=2)
