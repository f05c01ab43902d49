"""The trainer, on a game whose best weights are known."""

import tomllib

import numpy as np
import pytest

from sim import games
from sim.errors import Problem
from sim.training import trainer, value_fit
from sim.training.__main__ import train
from sim.training.parameter_space import ParameterSpace
from tests.support import refusal
from tests.training import archery
from tests.training.archery import GAME, Weights


@pytest.fixture(scope="module", autouse=True)
def registered():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(games.BUILT_IN, "archery", "tests.training.archery:GAME")
        yield
    games.find.cache_clear()


def trained(file, *arguments):
    train(["archery", "--out", str(file), *arguments])
    return tomllib.loads(file.read_text("utf-8"))


@pytest.fixture(scope="module")
def fitted_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("training") / "fitted.toml"
    trained(file, "-n", "150000", "-j", "1")
    return file


def match(**rules):
    sides = {"robin": {}, "marian": {}}
    return GAME.prepare(GAME.spec.model_validate({"format": 1, "game": "archery", "rules": rules, "sides": sides}))


def test_self_play_finds_the_best_weights_and_leaves_a_switch_alone(fitted_file):
    values = tomllib.loads(fitted_file.read_text("utf-8"))
    assert values["aim"] == pytest.approx(archery.BEST_AIM, abs=0.4)
    assert values["draw_length"] == pytest.approx(archery.BEST_DRAW_LENGTH, abs=0.1)
    assert values["left_handed"] == 1


def test_the_fitted_value_is_calibrated_and_beats_the_first(fitted_file):
    weights = Weights.model_validate(tomllib.loads(fitted_file.read_text("utf-8")))
    specs = value_fit.drawn_specs(GAME, weights.model_dump(), 5, "test", 100)
    sample = value_fit.sample_positions(GAME, Weights, specs, 200, 5)
    fitted, first = (value_fit.calibration(each, sample) for each in (weights, Weights.built_in("v1")))
    assert fitted.worst_gap < 0.05 < first.worst_gap
    assert fitted.brier < first.brier


def test_the_file_gives_its_method(fitted_file):
    methods = trainer.read_methods(fitted_file)
    assert methods["Self-play"].startswith("SPSA on 3 weights, in ")
    assert methods["Self-play"].endswith("against v1 there.")
    assert methods["Value"].endswith("points of the mean score.")


def test_the_same_seed_gives_the_same_file_on_any_number_of_threads(tmp_path):
    one, two = (trained(tmp_path / f"{jobs}.toml", "-n", "4000", "-j", jobs, "--only", "aim") for jobs in "12")
    assert one == two
    assert (one["aim"] > 1, one["draw_length"]) == (True, 0.4)


def test_a_fit_that_does_not_beat_its_start_is_dropped(tmp_path):
    start, file = tmp_path / "best.toml", tmp_path / "out.toml"
    start.write_text(f"aim = {archery.BEST_AIM}\ndraw_length = {archery.BEST_DRAW_LENGTH}\n")
    values = trained(file, "-n", "4000", "--start", str(start))
    assert (values["aim"], values["draw_length"]) == (archery.BEST_AIM, archery.BEST_DRAW_LENGTH)
    assert "which were kept" in trainer.read_methods(file)["Self-play"]


def test_the_value_can_be_fitted_alone(tmp_path):
    values = trained(tmp_path / "out.toml", "-n", "1", "--value-only", "--start", "v1")
    assert (values["aim"], values["value_to_shoot"] > 0) == (7, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["custom"], "has no player to train"),
        (["archery", "--only", "aimm"], 'did you mean "aim"'),
        (["archery", "--start", "v9"], "give a .toml file, or one of v1, v2"),
        (["archery", "--out", "no/such/folder.toml"], "there is no folder"),
    ],
)
def test_bad_options_are_refused(arguments, message):
    assert message in refusal(train, arguments)


def test_a_game_that_refuses_its_own_draws_is_told_why(monkeypatch):
    monkeypatch.setattr(archery.Archery, "review", lambda *_: [Problem(("rules",), "no good")])
    assert "refuses 30 of 30 scenarios that it drew for training, as in: rules: no good" in refusal(train, ["archery"])


def test_the_space_starts_at_the_weights_and_reaches_their_bounds():
    start = Weights.model_validate({"aim": 0.0})
    space = ParameterSpace(start, start.trained_names())
    assert space.values_at(space.origin) == start.model_dump()
    assert space.values_at(space.origin + 0.4)["aim"] > 0
    low, high = (space.values_at(np.full(3, end)) for end in (-6.0, 6.0))
    assert [(low[name], high[name]) for name in ("aim", "draw_length")] == [(0, 10), (0, 1)]


def test_positions_are_those_of_the_battle_from_both_sides():
    game = match(hits=60, turns=200)  # more decisions than there is room for at first
    positions, battle = game.positions(3, 1, 2), game.replay(3, 0)
    expected = [archery.features(state, None, side) for state in battle.snapshots[:-1] for side in range(2)]
    assert positions.features == pytest.approx(np.array(expected))
    assert list(positions.scores) == list(battle.tallies.outcomes[:2]) * (len(expected) // 2)


def test_a_draw_scores_half():
    assert set(match(hits=5, turns=2).positions(0, 10, 2).scores) == {0.5}


def test_the_value_is_the_logistic_function_of_the_features():
    state = match().replay(0, 0).snapshots[0]
    state.hits = 4, 2  # a lead of 2 with 4 hits still needed is a feature of 1, whose coefficient is 0.5
    assert archery.value(state, None, 0) == pytest.approx(0.622459)
