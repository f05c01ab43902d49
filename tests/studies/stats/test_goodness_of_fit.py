import numpy as np
import pytest
from scipy import stats

from sim.studies.stats.goodness_of_fit import LEVEL, SCORES, FitTest, score_interval
from tests.support import assert_rate

GAMES = 100


@pytest.fixture(scope="module")
def model():
    """Games of many strengths, a side, three factions and 24 units, and a test from 2,000 battles of each game."""
    rng = np.random.default_rng(0)
    wins = rng.uniform(0.2, 0.7, GAMES)
    chances = np.column_stack([wins, 0.9 - wins, np.full(GAMES, 0.1)])
    factions = np.array([rng.permutation([1, -1, 0]) for _ in range(GAMES)]).T
    contrasts = np.vstack([np.ones(GAMES), factions, rng.choice([1, 0, 0, 0, -1], (24, GAMES))])
    weights = np.array([1, *[1 / 3] * 3, *[1 / 24] * 24])
    return chances, contrasts, FitTest(rng.multinomial(2000, chances), np.arange(GAMES), contrasts, weights, seed=1)


def p_values(test, chances, logs):
    drawn = np.random.default_rng(2).multinomial(1, chances, (logs, GAMES)) @ SCORES
    return np.array([test.p_values(scores) for scores in drawn])


def test_logs_from_the_model_are_flagged_one_time_in_twenty(model):
    chances, _, test = model
    assert_rate((p_values(test, chances, 2000).min(axis=1) < LEVEL).sum(), 2000, LEVEL)


@pytest.mark.parametrize("planted", [0, 1], ids=["side", "faction"])
def test_a_bias_of_20_points_is_found_more_often_than_not(model, planted):
    chances, contrasts, test = model
    biased = chances + 0.2 * np.outer(contrasts[planted], [1, -1, 0])
    assert (p_values(test, biased, 300)[:, planted] < LEVEL).mean() > 0.6


def test_the_detectable_gap_is_found_four_times_in_five(model):
    chances, _, test = model
    biased = chances + test.detectable(0) * np.array([1, -1, 0])
    assert (p_values(test, biased, 500)[:, 0] < LEVEL).mean() == pytest.approx(0.8, abs=0.08)


@pytest.mark.parametrize("wins", [0, 3, 11, 20])
def test_like_games_with_no_draws_get_wilsons_interval(wins):
    expected = stats.binomtest(wins, 20).proportion_ci(method="wilson")
    assert score_interval(np.array([[7e8, 3e8, 0]] * 20), wins) == pytest.approx(tuple(expected), abs=1e-6)
