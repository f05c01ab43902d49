"""Fitting the heuristic's weights by SPSA (simultaneous perturbation stochastic approximation).

A comparison moves every weight up or down at random, and plays that player and its opposite on the same dice.
The weights then move towards whichever did better. Each comparison has a scenario of its own.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from sim.batch.job import Variant
from sim.batch.stages import Stages
from sim.engine.game import Game
from sim.engine.tallies import DRAWN
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Estimate, Floats
from sim.training.parameter_space import ParameterSpace
from sim.training.scenarios import Drawn, Values, base_data, drawn_scenarios

TRIALS = 128  # for each player in a comparison: enough that preparing the scenario takes about half the time
_MAX_STEPS = 300
_MIN_COMPARISONS = 8  # in a step
_PERTURBATION = 0.7  # near a bound of 0, it doubles a weight or halves it
_LEARNING_RATES = 4.0, 1.0  # in the first step, and in the last
_MAX_CHANGE = 0.1  # in a step, so that a weight with a great effect does not overshoot
_PULL = 0.002  # towards the start, so that a weight with no effect in training does not wander far
_POOL_SHARE = 0.25  # of the comparisons: both players meet an earlier one, and not each other
_REPORTS = 10  # how often the player joins the pool, and progress is shown


def fit_weights(game: Game[Any], stages: Stages, space: ParameterSpace, pool: Sequence[Values], battles: int) -> Values:
    """The mean of the points visited in the second half, which is far less noisy than the last."""
    comparisons = max(battles // (2 * TRIALS), _MIN_COMPARISONS)
    steps = min(comparisons // _MIN_COMPARISONS, _MAX_STEPS)
    rng, scenarios = np.random.default_rng(stages.seed), drawn_scenarios(game, stages.seed, "self-play")
    point, visited, pool = space.origin, [], list(pool)
    for step, rate in enumerate(np.linspace(*_LEARNING_RATES, steps)):
        if step % max(steps // _REPORTS, 1) == 0:
            stages.begin(f"Self-play, step {step + 1} of {steps}")
            pool.append(space.values_at(point))
        signs = rng.choice([-1.0, 1.0], (comparisons // steps, len(point)))
        pairs = [
            _comparison(drawn, space.values_at(point + change), space.values_at(point - change), pool, rng)
            for change, drawn in zip(_PERTURBATION * signs, scenarios, strict=False)
        ]
        gains = np.nan_to_num(_differences(game, stages, f"step {step}", pairs))
        gradient = gains @ signs / len(signs) - _PULL * (point - space.origin)
        point = point + np.clip(rate * gradient, -_MAX_CHANGE, _MAX_CHANGE)
        visited.append(point)
    return space.values_at(np.mean(visited[steps // 2 :], axis=0))


def _comparison(
    drawn: Drawn, up: Values, down: Values, pool: Sequence[Values], rng: np.random.Generator
) -> tuple[Variant, Variant]:
    """Two variants. If `up` is the better player, the first side scores more in the first of them."""
    if rng.random() >= _POOL_SHARE:
        return drawn.played_with(up, down), drawn.played_with(down, up)
    earlier = pool[int(rng.integers(len(pool)))]
    if rng.random() < 0.5:
        return drawn.played_with(up, earlier), drawn.played_with(down, earlier)
    return drawn.played_with(earlier, down), drawn.played_with(earlier, up)


def _differences(game: Game[Any], stages: Stages, dice: str, pairs: Iterable[tuple[Variant, Variant]]) -> Floats:
    """For each pair, the first side's score in the first less that in the second. NaN if the game refuses it."""
    outcomes = stages.outcomes(dice, base_data(game), list(itertools.chain(*pairs)), TRIALS, shared=True)
    scores = intervals.mean_of(outcomes[:, 0] + outcomes[:, DRAWN] / 2, outcomes.sum(axis=1))
    return scores[::2] - scores[1::2]


def score_against(game: Game[Any], stages: Stages, player: Values, opponent: Values, scenarios: int) -> Estimate:
    """Over both sides of scenarios that self-play never saw. The interval allows for how much they differ."""
    drawn = itertools.islice(drawn_scenarios(game, stages.seed, "confirmation"), scenarios)
    pairs = ((each.played_with(player, opponent), each.played_with(opponent, player)) for each in drawn)
    scores = (1 + _differences(game, stages, "confirmation", pairs)) / 2
    scores = scores[~np.isnan(scores)]
    return intervals.bounded_mean(scores.mean(), scores.var(), len(scores), intervals.critical_value())
