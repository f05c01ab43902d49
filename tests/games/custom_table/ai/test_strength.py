"""Whole battles: how strong the players are, and that better units do better."""

import itertools
import warnings
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.games.custom_table import GAME
from sim.games.custom_table.ai.weights import Weights
from sim.training import value_fit
from sim.training.scenarios import drawn_scenarios
from tests.games.weights import bounds_of, random_weights, with_weights
from tests.support import assert_rate

ASHFALL = Path(sim.__file__).parents[1] / "examples" / "ashfall" / "ashfall.toml"


def outcomes(spec, battles):
    return GAME.prepare(spec).play(0, 0, battles).outcomes


def score(spec, battles):
    first, _, drawn = outcomes(spec, battles)
    return (first + drawn / 2) / battles


@pytest.fixture(scope="module")
def mirror():
    return sim.load("custom-table/mirror").spec


def test_the_mirror_is_even(mirror):
    first, second, _ = outcomes(mirror, 5000)
    assert_rate(first, first + second, 0.5)


def test_the_heuristic_beats_random(mirror):
    assert score(with_weights(mirror, ("heuristic", "random"), ({}, {})), 500) > 0.95


def test_search_beats_the_heuristic(mirror):
    assert score(with_weights(mirror, ("search", "heuristic"), ({}, {})), 100) > 0.55


def test_any_weights_within_their_bounds_play_a_whole_battle(mirror):
    bounds = {name: ends for name, ends in bounds_of(Weights).items() if name in Weights.trained_names()}
    for seed in range(10):
        weights = random_weights(bounds, seed), random_weights(bounds, -seed - 1)
        assert outcomes(with_weights(mirror, ("heuristic", "heuristic"), weights), 20).sum() == 20


@pytest.mark.parametrize("change", [{"quality": 4}, {"stealth": True}, {"scout": True}, {"fearless": True}], ids=str)
def test_better_troopers_do_better(change):
    settings = {"units.Better": {"base": "Troopers"} | change}
    settings |= {"sides.red.army": {"Better": 6}, "sides.blue.army": {"Troopers": 6}}
    with warnings.catch_warnings(action="ignore", category=sim.InputWarning):
        spec = sim.load(ASHFALL, set=settings).spec
    assert score(spec, 4000) > 0.5 + 2 * 0.5 / 4000**0.5


def test_each_feature_changes_its_sign_with_the_side(mirror):
    features = GAME.prepare(mirror).positions(0, 20, len(Weights.coefficient_names())).features
    assert np.allclose(features[::2], -features[1::2])
    assert np.abs(features).max() > 0


def test_training_draws_playable_battles_of_every_activation_and_of_two_rule_sets():
    drawn = [dict(each.overrides) for each in itertools.islice(drawn_scenarios(GAME, 0, "test"), 50)]
    assert {each["rules",]["activation"] for each in drawn} == {"alternate", "sides", "bag"}
    assert len({each["rules",]["attack"][1]["name"] for each in drawn}) == 2
    assert [outcomes(spec, 8).sum() for spec in value_fit.drawn_specs(GAME, {}, 0, "test", 5)] == [8] * 5
