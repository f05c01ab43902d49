"""Each weight does what it says, for its own side, and any values within the bounds are safe."""

import random

import numpy as np
import pytest

import sim
from sim.games.custom.ai.search_hooks import value
from sim.games.custom.ai.weights import Weights
from tests.games.weights import bounds_of, random_weights
from tests.support import custom, refusal, unit

SIDES = "crown", "rebels"


def events(scenario, kind, side, key):
    log = sim.replay(scenario).to_dict()["events"]
    return [event[key] for event in log if (event["kind"], event["side"], event["turn"]) == (kind, side, 1)]


def tallies(changes, trials):
    scenario = sim.load("custom", set=changes)
    return scenario.game_definition.prepare(scenario.spec).play(3, 0, trials)


@pytest.mark.parametrize(("gain", "stop"), [(0, 10), (0.49, 10), (0.5, 24)])
def test_a_unit_closes_only_for_more_than_the_gain_that_it_asks(gain, stop):
    """It has half as many attacks again within 10. The enemy's weight is not its own."""
    units = {"a": unit(1, {"range": 24, "attacks": "3 if range <= 10 else 2"}, move=50), "b": unit(100)}
    red, blue = {"weights": {"gain_to_close": gain}}, {"weights": {"gain_to_close": 9}}
    scenario = custom(units, red, blue, distance=30, turns=1)
    assert events(scenario, "move", "red", "range") == [stop]
    assert sim.run(scenario, exact=True).to_dict()["counters"]["wounds_dealt"] == (3 if stop == 10 else 2)


@pytest.mark.parametrize(("weight", "picked"), [(0, ["dear_1"] * 2), (1, ["dear_1"] * 2), (2, ["dear_1", "cheap_1"])])
def test_a_unit_allows_for_the_damage_of_its_friends(weight, picked):
    """Two units deal 4 each. At a weight of 2, the second takes the 6 dear models to be gone."""
    units = {"a": unit(4, {}), "cheap": unit(10, points=10), "dear": unit(6, points=60)}
    red = {"army": {"a": 2}, "weights": {"overkill_avoidance": weight}}
    blue = {"army": {"cheap": 1, "dear": 1}, "weights": {"overkill_avoidance": 9}}
    assert events(custom(units, red, blue), "attack", "red", "target") == picked


def test_search_values_a_position_by_the_weight_of_the_side_asked_about():
    scenario = custom({"a": unit(4, {})}, {"weights": {"own_strength": 3}})
    match = scenario.game_definition.prepare(scenario.spec)
    assert [value(match.start[0], match.tables(), side) for side in range(2)] == [0.75, 0.5]


@pytest.mark.parametrize("name", Weights.model_fields)
@pytest.mark.parametrize("side", SIDES)
def test_each_weight_changes_the_play_of_either_side(name, side):
    is_for_search = name == "own_strength"
    changes = {f"sides.{side}.player": "search" if is_for_search else "heuristic", "sides.crown.tactics": {}}
    changes |= {"rules.turns": 30, "rules.distance": 150} if is_for_search else {}  # beyond the rollouts' horizon
    trials = 4 if is_for_search else 200
    changed = tallies(changes | {f"sides.{side}.weights.{name}": 10}, trials)
    assert not np.array_equal(tallies(changes, trials).flat, changed.flat)


@pytest.mark.parametrize("seed", range(12))
def test_any_weights_within_the_bounds_play_whole_battles(seed):
    rng, changes = random.Random(seed), {}
    for side in SIDES:
        changes[f"sides.{side}.player"] = rng.choice(["heuristic", "search"])
        changes[f"sides.{side}.weights"] = random_weights(bounds_of(Weights), rng.random())
    assert tallies(changes, 3).results.sum() == 3


def test_weights_beyond_the_bounds_are_refused():
    assert "at least 0" in refusal(sim.load, "custom", set={"sides.crown.weights.overkill_avoidance": -1})
