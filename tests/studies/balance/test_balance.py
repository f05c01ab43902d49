import functools
import math
import re

import numpy as np
import pytest
from scipy.special import expit

import sim
from sim.batch.stages import Stages
from sim.loading.vary_syntax import parse_axes
from sim.report import figures
from sim.report.document import Axis, Curve, Plot
from sim.studies.balance import advantage, search
from sim.studies.balance.findings import Evaluation
from tests.support import FIREFIGHT, HIT_ON_4, SIGMAS, custom, refusal, unit

MODELS = "units.dragoons.models"


@functools.cache
def exact(models):
    """Red's score against so many dragoons."""
    return sim.run(FIREFIGHT, set={MODELS: models}, exact=True).to_dict()["score"]


@pytest.mark.parametrize(("target", "side"), [(0.5, "red"), (0.8, "red"), (0.6, "blue")])
def test_it_finds_the_value_that_exact_gives(target, side):
    scores = {models: exact(models) if side == "red" else 1 - exact(models) for models in range(4, 26)}
    best = min(scores, key=lambda models: abs(scores[models] - target))
    options = {"vary": {MODELS: "4..25"}, "target": target, "side": side}
    played, solved = (sim.balance(FIREFIGHT, **options, exact=flag).to_dict() for flag in (False, True))
    assert played["value"] == solved["value"] == best
    assert type(played["value"]) is int
    assert solved["score"] == pytest.approx(scores[best])
    assert abs(played["score"] - scores[best]) < SIGMAS * 0.5 / math.sqrt(100_000)
    assert solved["reached"] == (abs(scores[best] - target) <= 0.01)


def test_a_target_that_can_be_met_is_confirmed_on_fresh_trials():
    found = sim.balance(FIREFIGHT, f"{MODELS}=4..25", target=exact(14), precision="0.5%").to_dict()
    assert (found["value"], found["reached"]) == (14, True)
    assert found["high"] - found["score"] <= 0.005
    assert found["score"] != next(point["score"] for point in found["curve"] if point["value"] == 14)


def test_a_target_that_only_a_wide_interval_reaches_gets_a_warning():
    options = {"vary": f"{MODELS}=13..15", "target": exact(14)}
    assert "play more (-n)" in repr(sim.balance(FIREFIGHT, **options, trials=100))
    assert "play more (-n)" not in repr(sim.balance(FIREFIGHT, **options, exact=True))


@pytest.mark.filterwarnings("ignore:.*has no effect:sim.InputWarning")
def test_where_no_value_gets_there_it_gives_the_nearest():
    result = sim.balance(FIREFIGHT, f"{MODELS}=2..9", trials=20_000)
    assert (result.to_dict()["value"], result.to_dict()["reached"]) == (9, False)
    assert "a wider range" in repr(result)
    assert "the same for all the values tried" in repr(sim.balance(FIREFIGHT, "units.dragoons.move=1..5", trials=200))
    assert "steps over the target" in repr(sim.balance(FIREFIGHT, f"{MODELS}=2..30", exact=True))


def test_the_confirmed_value_shows_on_a_long_curve():
    points = [math.nan] * 39 + [0.5]
    curve = Curve("confirmed", points, [p - 0.1 for p in points], [p + 0.1 for p in points])
    (axes,) = figures.draw([Plot("curve", "", "lines", Axis("", range(40)), Axis(""), [curve])]).axes
    assert axes.lines[0].get_marker() == "o"
    assert axes.collections[0].get_segments()[-1].tolist() == [[39, 0.4], [39, 0.6]]


def test_a_list_of_choices():
    armies = [{"dragoons": 2}, {"musketeers": 1}, {"dragoons": 1}]
    result = sim.balance(FIREFIGHT, {"sides.blue.army": armies}, trials=20_000)
    assert (result.to_dict()["value"], result.to_dict()["reached"]) == ({"musketeers": 1}, True)
    assert result.plot("curve")


@pytest.mark.parametrize(
    ("curve", "values", "answer"),
    [
        (lambda x: 1 / (1 + math.exp(3.217 - x)), "0.0..10.0", 3.22),
        (lambda x: 1 - x / 1e6, "0..1000000", 500_000),
        (lambda x: 0.4 - abs(x - 437) / 2000, "0..800", 437),  # a peak that falls short
        (lambda x: 0.47 if x < 15 else 0.53 if x < 50 else 0.5 + (75 - x) / 100, "0..100", 75),  # a jump, and a slope
        (lambda x: 0.2 if x < 15 else 0.7 if x < 45 else 0.53 if x == 50 else 0.9, "0..100", 50),  # a jump, and a dip
        (lambda x: 0.2 if x < 15 else 0.5 if x == 64 else 0.7 if x < 85 else 0.6, "0..100", 64),  # a dip that is missed
    ],
)
def test_the_search_on_known_curves(curve, values, answer):
    axis, looks = search.stepped(*parse_axes(f"x={values}")), []

    def score(indices, closely):
        looks.extend(indices if closely else ())
        scores = {index: curve(axis.at(index)) for index in indices}
        return {p: Evaluation(value=axis.at(p), trials=None, score=s, low=s, high=s) for p, s in scores.items()}

    assert search.search(axis, 0.5, score)[0].value == answer
    assert len(looks) == len(set(looks)) < 40


def mirror(red, blue, **values):
    armies = ({"army": {"line": count}, "tactics": {"target": "random"}} for count in (red, blue))
    return custom({"line": unit(4, {}, **values)}, *armies, attack=[HIT_ON_4], turns=40)


@pytest.mark.parametrize(("red", "blue", "needy"), [(12, 10, "blue"), (9, 12, "red")])
def test_an_advantage_in_points_is_the_price_of_the_missing_units(red, blue, needy):
    found = sim.balance(mirror(red, blue), trials=20_000, jobs=1).to_dict()
    needed = found["advantage"]
    assert (found["value"], found["reached"], needed["needed_by"]) == (None, False, needy)
    assert abs(needed["points"] - 100 * abs(red - blue)) < SIGMAS * (needed["high"] - needed["low"]) / 3.92
    assert needed["high"] - needed["low"] < 20


def test_less_than_a_unit_is_bought_by_the_model():
    result = sim.balance(FIREFIGHT, jobs=1)
    assert [label.get_text() for label in result.plot("advantage").axes[0].get_yticklabels()] == ["dragoons"]
    points = result.to_dict()["advantage"]["points"]
    assert exact(13) > 0.5 > exact(14)
    assert 100 / 12 < points < 200 / 12


def test_a_purchase_that_contradicts_the_interpolation_is_pointed_out():
    result = sim.balance("custom/skirmish", trials=4000, jobs=1)
    row = next(row for row in result.to_dict()["advantage"]["purchases"] if row["unit"] == "dragoons")
    assert row["nearest"]["points"] < row["low"]
    assert row["nearest"]["low"] <= 0.5
    assert f"{row['nearest']['points']} points of dragoons were enough" in repr(result)


def test_no_advantage_and_none_that_can_be_bought():
    even = sim.balance(mirror(5, 5), trials=2000)
    assert re.search(r"too close to call.\nTo draw level, \w+ needs at most [\d.]+ more points of line", repr(even))
    assert even.to_dict()["advantage"]["confirmed"] is None
    level = sim.balance(mirror(5, 5), trials=2)  # too few battles to find how many points would do
    rows = [row.model_copy(update={"points": None, "high": None}) for row in level._findings.advantage.purchases]
    unknown = level._findings.advantage.model_copy(update={"purchases": rows})
    assert level._findings_document(level._findings.model_copy(update={"advantage": unknown})).headline.endswith(
        "to call."
    )
    assert sim.balance(mirror(6, 5, limit=5), trials=200).to_dict()["advantage"] is None
    hopeless = sim.balance(mirror(9, 5, limit=6), trials=200)
    assert hopeless.to_dict()["advantage"]["points"] is None
    assert "No legal number of extra line was found that lets Blue draw level" in repr(hopeless)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": [f"{MODELS}=1..5", "rules.turns=1..5"]}, "one path"),
        ({"vary": f"{MODELS}=5..5"}, "two values or more"),
        ({"vary": "rules.distance=5.0..5.0"}, "two values or more"),
        ({"vary": f"{MODELS}=0..20"}, "at least 1"),
        ({"vary": f"{MODELS}=1.0..20.0"}, "whole number"),
        ({"vary": f"{MODELS}=1..20", "target": 50}, "target: found"),
        ({"exact": True}, "`exact` needs `vary`"),
    ],
)
def test_bad_options(options, message):
    assert message in refusal(sim.balance, FIREFIGHT, **options)


def test_a_purchase_of_whole_units_is_confirmed():
    result = sim.balance(mirror(12, 10), trials=20_000, jobs=1)
    bought = result.to_dict()["advantage"]["confirmed"]
    assert [bought[key] for key in ("unit", "units", "models", "points", "trials")] == ["line", 2, 0, 200, 20_000]
    assert abs(bought["score"] - 0.5) < SIGMAS * 0.5 / math.sqrt(20_000)
    assert re.search(
        r"is 2 more units of line, for 200 points. If Blue adds that, Red scores .*: about level", repr(result)
    )


@pytest.mark.parametrize(("side", "target"), [("red", 0.5), ("blue", 0.7)])
def test_the_purchase_gives_its_score_when_a_user_makes_it(side, target):
    result = sim.balance(FIREFIGHT, side=side, target=target, trials=20_000, jobs=1)
    bought = result.to_dict()["advantage"]["confirmed"]
    assert (bought["units"], bought["points"]) == (0, pytest.approx(100 * bought["models"] / 12))
    assert f"a separate unit of dragoons with only {bought['models']} model" in repr(result)

    def score(models):
        few = {"base": "dragoons", "models": models, "points": 100 * models / 12}
        made = {"units.few": few, "sides.blue.army.few": 1}
        return sim.run(FIREFIGHT, set=made, side=side, trials=20_000, jobs=1).to_dict()["score"]

    assert abs(score(bought["models"]) - bought["score"]) < SIGMAS * math.sqrt(2 * 0.25 / 20_000)
    assert min(range(1, 7), key=lambda models: abs(score(models) - target)) == bought["models"]


def test_the_headline_gives_the_range_over_units_and_no_mean():
    units = {"cheap": unit(4, {}, points=50), "dear": unit(4, {}, points=200)}
    armies = ({"army": {"cheap": count, "dear": 3}, "tactics": {"target": "random"}} for count in (5, 3))
    result = sim.balance(custom(units, *armies, attack=[HIT_ON_4], turns=40), trials=8000, jobs=1)
    pattern = r"from about (\S+) points \(.*?\) if they are cheap, to about (\S+) points \(.*?\) if they are dear"
    assert list(map(float, re.search(pattern, repr(result)).groups())) == pytest.approx([100, 400], rel=0.05)
    assert f"{result.to_dict()['advantage']['points']:.0f}" not in result._document.headline
    assert [label.get_text() for label in result.plot("advantage").axes[0].get_yticklabels()] == ["cheap", "dear"]


class FirstModelCountsMost(Stages):
    """Blue is 1 behind in log-odds. A unit of its own adds 0.8 for being there, and 0.05 for each of its 12 models."""

    def outcomes(self, dice, data, variants, trials, *, shared):
        rows = []
        for variant in map(dict, variants):
            part = variant.get(("units", "dragoons_part"), {}).get("models", 0)
            whole = variant["sides", "blue", "army"]["dragoons"] - 1
            wins = round(trials * expit(-1 + 1.4 * whole + (0.8 + 0.05 * part if part else 0)))
            rows.append([trials - wins, wins, 0])
        return np.array(rows).reshape(-1, 3)


def test_the_purchase_is_found_by_playing_and_not_by_interpolation():
    written = np.array([round(1e5 * expit(1)), round(1e5 * expit(-1)), 0])
    found = advantage.advantage(sim.load(FIREFIGHT), FirstModelCountsMost("custom", 0, None, None), written, 0, 0.5)
    assert (found.confirmed.units, found.confirmed.models) == (0, 4)
    (row,) = found.purchases
    assert (row.nearest.points, row.nearest.score) == pytest.approx((100 * 4 / 12, 0.5))
    assert row.points == pytest.approx(100 / 1.4, abs=0.1)
