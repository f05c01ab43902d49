import math
from random import Random

import numpy as np
import pytest

import sim
from sim.studies.common.tactics import values_to_try
from sim.studies.tune import choices, successive_halving
from tests.support import FIREFIGHT, HIT_ON_4, MISPRICED, SIGMAS, custom, refusal, unit


def test_it_finds_what_compare_finds():
    targets = ["random", "best", "weakest", "nearest"]
    variants = sim.compare(MISPRICED, {"sides.blue.tactics.target": targets}, side="blue", trials=20_000).to_dict()
    best = max(variants["variants"], key=lambda variant: variant["score"])
    result = sim.tune(MISPRICED, side="blue", trials=5000)
    found = result.to_dict()
    assert f"Blue scores {found['score']:.1%} in fresh battles, against {found['baseline']:.1%} as" in str(result)
    assert "its lead over the runners-up is not confirmed" in str(result)
    assert found["changes"] == best["settings"]
    assert found["tactics"] == {"stance": "best_range", "target": best["settings"]["sides.blue.tactics.target"]}
    assert abs(found["difference"] - best["difference"]) < SIGMAS * math.sqrt(1 / 5000)
    assert found["gain_found"]
    assert found["score"] - found["baseline"] == pytest.approx(found["difference"])


def test_no_gain_where_tactics_make_no_difference():
    result = sim.tune(FIREFIGHT, trials=2000)
    found = result.to_dict()
    assert (found["changes"], found["difference_low"], found["difference_high"]) == ({}, 0, 0)
    assert found["score"] == found["baseline"]
    assert "No gain found" in repr(result)
    assert [label.get_text() for label in result.plot("scores").axes[0].get_yticklabels()] == ["as written"]


def test_the_gain_is_not_flattered_by_the_search():
    """Armies of twins differ in their dice and in nothing else, so every winner is a lucky one."""
    twins = [f"twin{number}" for number in range(12)]
    scenario = custom(dict.fromkeys(twins, unit(4, {})), blue={"army": {"twin0": 3}}, attack=[HIT_ON_4])
    scenario = sim.load(scenario, set={"sides.red.army.twin0": 3})
    vary = {"sides.red.army": [{twin: 3} for twin in twins]}
    results = [sim.tune(scenario, vary, trials=200, seed=seed, jobs=1) for seed in range(40)]
    runs = [result.to_dict() for result in results]
    for result, run in zip(results, runs, strict=True):
        headline = result._document.headline
        assert headline.startswith("No gain found") != run["gain_found"]
        assert ("too close to call" in headline) == (run["difference_low"] < 0 < run["difference_high"])
    gains = [run["difference"] for run in runs]
    assert min(gains) < 0 < max(gains)
    assert abs(np.mean(gains)) < 3 * np.std(gains) / math.sqrt(40)
    assert sum(run["gain_found"] for run in runs) <= 4


def test_halving_combines_changes_that_did_not_enter_together():
    offered = {(name,): range(6) for name in "abcde"}
    configs, spent = choices.initial_candidates(offered, Random(0)), []

    def score(number, configs, trials):
        spent.append(trials * len(configs))
        return np.array(
            [np.nan if config[0] == 5 else 1 - np.abs(np.subtract(config, 3)).mean() / 3 for config in configs]
        )

    assert (3,) * 5 not in configs
    assert successive_halving.successive_halving(configs, 6400, score, Random(0))[0].config == (3,) * 5
    assert spent == pytest.approx([6400] * 6, abs=len(configs))


def test_the_values_tried_come_from_the_games_own_fields():
    offered = choices.choices_for(sim.load("memoir44"), 1, [])
    assert offered["sides", "axis", "tactics", "advance"][0] == sim.load("memoir44").spec.sides["axis"].tactics.advance
    assert values_to_try(float, 0, 10, 1.0) == [0, 0.5, 1, 2, 4, 10]
    assert values_to_try(int, 0, 3, 1) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("sides.blue.tactics.target=best,weakest", "only what lies under sides.red"),
        ("sides.red.tactics.target=best,wekest", 'did you mean "weakest"'),
        ("sides.red.tactics.target=best", "nothing to try"),
        ("sides.red.rerolls=0..900", "the limit is 400"),
    ],
)
def test_bad_choices(vary, message):
    assert message in refusal(sim.tune, FIREFIGHT, vary)


def test_each_score_of_the_search_has_wilsons_interval_beside_it():
    search = sim.tune(MISPRICED, side="blue", trials=500).search
    assert list(search.columns) == ["changes", "round", "trials", "score", "low", "high"]
    for end in (search["low"], search["high"]):  # each end is 1.96 of its own standard errors from the score
        error = np.sqrt(end * (1 - end) / search["trials"])
        assert (search["score"] - end).abs().tolist() == pytest.approx((1.959964 * error).tolist(), abs=1e-6)
    assert (search["low"] < search["high"]).all()
