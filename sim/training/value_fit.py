"""Fitting `value` to how battles really ended, by logistic regression on the features of their positions."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from sim.engine.game import Game
from sim.engine.scenario import Spec
from sim.engine.weights import Weights
from sim.loading.pipeline import accepted
from sim.studies.stats import logistic_regression
from sim.studies.stats.intervals import Floats
from sim.training.scenarios import Values, base_data, drawn_scenarios

TRIALS = 16  # of each scenario
_MAX_POSITIONS = 400_000
_MIN_POSITIONS = 200  # in a tenth of the range, for its share of wins to count


class Sample(NamedTuple):
    features: Floats  # a row for each position
    scores: Floats  # how its battle ended, for the side from whose view the features are


class Calibration(NamedTuple):
    brier: float  # the mean squared error of the value
    worst_gap: float  # between the mean value and the mean score, over the tenths of the value's range


def drawn_specs(game: Game[Any], weights: Values, seed: int, purpose: str, count: int) -> Iterator[Spec]:
    for drawn in itertools.islice(drawn_scenarios(game, seed, purpose), count):
        if spec := accepted(game, base_data(game), drawn.played_with(weights, weights), {}):
            yield spec


def sample_positions(game: Game[Any], model: type[Weights], specs: Iterable[Spec], trials: int, seed: int) -> Sample:
    rng, count = np.random.default_rng(seed), len(model.coefficient_names())
    found = [game.prepare(spec).positions(int(rng.integers(1 << 60)), trials, count) for spec in specs]
    features, scores = map(np.concatenate, zip(*found, strict=True))
    kept = rng.permutation(len(scores))[:_MAX_POSITIONS]
    return Sample(features[kept], scores[kept])


def fit_value(model: type[Weights], sample: Sample) -> Values:
    fitted = logistic_regression.coefficients(sample.features, np.ones_like(sample.scores), sample.scores)
    return {name: float(f"{value:.4g}") for name, value in zip(model.coefficient_names(), fitted, strict=True)}


def calibration(weights: Weights, sample: Sample) -> Calibration:
    from scipy.special import expit

    values = expit(sample.features @ [getattr(weights, name) for name in weights.coefficient_names()])
    errors, tenths = values - sample.scores, np.minimum(10 * values, 9).astype(int)
    counts, sums = np.bincount(tenths), np.bincount(tenths, errors)
    is_filled = counts >= _MIN_POSITIONS
    return Calibration(float(np.mean(errors**2)), float(np.abs(sums[is_filled] / counts[is_filled]).max(initial=0)))
