"""Each unit's worth, from a logistic regression of the score on the differences in unit counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats import intervals, logistic_regression
from sim.studies.stats.intervals import Floats

_SIGNIFICANT_SCALE = 3.0  # standard errors above 0


@dataclass(frozen=True)
class Observations:
    """Pairings of two armies, each played with either army as the first side."""

    count_differences: Floats  # by pairing and unit: the count in army A minus that in army B
    settings: NDArray[np.intp]  # by pairing
    outcomes: NDArray[Any]  # by pairing, side order (A first, then B first) and outcome

    def __len__(self) -> int:
        return len(self.settings)

    def __add__(self, other: "Observations") -> "Observations":
        return Observations(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def where(self, wanted: NDArray[np.bool_]) -> "Observations":
        return Observations(self.count_differences[wanted], self.settings[wanted], self.outcomes[wanted])


@dataclass(frozen=True)
class WorthEstimate:
    """In points, by unit. It is negative for a unit that weakens its army."""

    value: Floats
    covariance: Floats
    degrees_of_freedom: int
    log_odds_per_point: float = 0.0  # what a point more buys, where that was measured

    @property
    def error(self) -> Floats:
        return np.asarray(np.sqrt(self.covariance.diagonal().clip(min=0)))

    def critical_value(self, comparisons: int = 1) -> float:
        from scipy.special import ndtr, stdtrit

        return float(stdtrit(self.degrees_of_freedom, ndtr(intervals.critical_value(comparisons))))

    def difference(self, of: int, against: int) -> tuple[float, float]:
        """One unit's worth minus another's, and the standard error of that."""
        signs = np.zeros(len(self.value))
        signs[[of, against]] = 1, -1
        return float(signs @ self.value), _error(signs, self.covariance)


@dataclass(frozen=True)
class GivenLevels:
    """If all armies have the same number of a group's units, adding to the worth of each of them changes no battle.

    So the level of such a group is not measured, but set: its anchors are together worth their prices.
    """

    members: Floats  # by group and unit, 1 or 0
    anchors: Floats  # likewise
    prices: Floats  # by unit

    def shift(self) -> Floats:
        """The matrix that turns each unit's gap between price and worth into the move of its group's level."""
        return np.asarray(self.members.T @ np.linalg.pinv(self.anchors @ self.members.T) @ self.anchors)


def _error(weights: Floats, covariance: Floats) -> float:
    """The standard error of a weighted sum."""
    return math.sqrt(max(float(weights @ covariance @ weights), 0.0))


def estimate_worth(
    observations: Observations, scale: Sequence[int], total: float, given: GivenLevels
) -> WorthEstimate | None:
    """Scaled so that the units in `scale` are worth `total`. None if their worth is not clearly above 0."""
    units = observations.count_differences.shape[1]
    if len(observations) <= units + 1:
        return None
    effects, covariance = _fit(observations)
    effects, covariance = effects[:units], covariance[:units, :units]
    counted = np.zeros(units)
    counted[list(scale)] = effects[list(scale)] > 0  # no unit is priced below 0, so none takes from the total
    size = counted @ effects
    if size <= _SIGNIFICANT_SCALE * _error(counted, covariance):
        return None
    jacobian = total / size * (np.eye(units) - np.outer(effects, counted) / size)
    value, shift = total * effects / size, given.shift()
    value, jacobian = value + shift @ (given.prices - value), jacobian - shift @ jacobian
    return WorthEstimate(value, jacobian @ covariance @ jacobian.T, len(observations) - units - 1, float(size) / total)


def played_both_ways(outcomes: NDArray[Any]) -> NDArray[np.bool_]:
    """By pairing, whether the game accepted both side orders."""
    return np.asarray(outcomes.sum(axis=2).min(axis=1) > 0)


def _fit(observations: Observations) -> tuple[Floats, Floats]:
    """The coefficients, in log-odds, of each unit and then of each setting's first side, and their covariance.

    The battles of a pairing share whatever the model misses about its two armies. So the covariance is a jackknife
    over pairings, which allows for the choice of armies as well as for the dice.
    """
    sides = (observations.settings[:, None] == np.unique(observations.settings)).astype(np.float64)
    trials = observations.outcomes.sum(axis=2)
    successes = trials * intervals.score(observations.outcomes, 0).value
    return logistic_regression.fit_pairs(observations.count_differences, sides, trials, successes)
