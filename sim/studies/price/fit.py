"""From battles to worth: a logistic model of the score on the differences in unit counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.studies import intervals
from sim.studies.intervals import Floats

_RIDGE = 1e-3  # keeps the fit finite when one army always wins, and is far too weak to move it otherwise
_CLEAR_SCALE = 3.0  # standard errors
_AT_ONCE = 500


@dataclass(frozen=True)
class Evidence:
    """Pairings, each played both ways round."""

    surplus: Floats  # by pairing and unit: how many more the one army has than the other
    arenas: NDArray[np.intp]  # by pairing
    outcomes: NDArray[Any]  # by pairing, way round and outcome. The one army takes the first side first

    def __len__(self) -> int:
        return len(self.arenas)

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(*(np.concatenate(pair) for pair in zip(vars(self).values(), vars(other).values(), strict=True)))

    def where(self, wanted: NDArray[np.bool_]) -> "Evidence":
        return Evidence(self.surplus[wanted], self.arenas[wanted], self.outcomes[wanted])


@dataclass(frozen=True)
class Worth:
    """In points, by unit. It is negative for a unit that does its army harm."""

    value: Floats
    covariance: Floats
    freedom: int

    @property
    def error(self) -> Floats:
        return np.asarray(np.sqrt(self.covariance.diagonal().clip(min=0)))

    def critical_value(self, comparisons: int = 1) -> float:
        from scipy.special import ndtr, stdtrit

        return float(stdtrit(self.freedom, ndtr(intervals.critical_value(comparisons))))

    def difference(self, of: int, against: int) -> tuple[float, float, float]:
        signs = np.zeros(len(self.value))
        signs[[of, against]] = 1, -1
        value, half = signs @ self.value, self.critical_value() * _error(signs, self.covariance)
        return float(value), float(value - half), float(value + half)


def _error(weights: Floats, covariance: Floats) -> float:
    """Of a weighted sum."""
    return math.sqrt(max(float(weights @ covariance @ weights), 0.0))


def worth_of(evidence: Evidence, scale: Sequence[int], total: float) -> Worth | None:
    """On the scale at which some units are worth a total. None if the battles do not show those to be of any use."""
    units = evidence.surplus.shape[1]
    if len(evidence) <= units + 1:
        return None
    effects, covariance = _fitted(evidence)
    effects, covariance = effects[:units], covariance[:units, :units]
    counted = np.zeros(units)
    counted[list(scale)] = effects[list(scale)] > 0  # no unit is priced below 0, so none takes from the total
    size = counted @ effects
    if size <= _CLEAR_SCALE * _error(counted, covariance):
        return None
    slopes = total / size * (np.eye(units) - np.outer(effects, counted) / size)
    return Worth(total * effects / size, slopes @ covariance @ slopes.T, len(evidence) - units - 1)


def played_both_ways(outcomes: NDArray[Any]) -> NDArray[np.bool_]:
    """By pairing, from outcomes by pairing and way round: whether the game accepted both."""
    return np.asarray(outcomes.sum(axis=2).min(axis=1) > 0)


def _fitted(evidence: Evidence) -> tuple[Floats, Floats]:
    """What each unit adds to the log-odds, and then each scenario's first side; and the covariance of those.

    The battles of a pairing share whatever the model misses about its two armies. So the covariance comes from
    leaving out each pairing in turn, and allows for the choice of armies as well as for the dice.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    sides = (evidence.arenas[:, None] == np.unique(evidence.arenas)).astype(np.float64)
    rows = np.stack([np.hstack([sign * evidence.surplus, sides]) for sign in (1, -1)], axis=1)
    trials = evidence.outcomes.sum(axis=2)
    points = trials * intervals.score(evidence.outcomes, 0).value
    ridge = _RIDGE * np.eye(rows.shape[2])

    def loss(effects: Floats) -> tuple[float, Floats]:
        odds = rows @ effects
        value = (trials * np.logaddexp(0, odds) - points * odds).sum() + effects @ ridge @ effects / 2
        return value, np.einsum("pw,pwi->i", trials * expit(odds) - points, rows) + ridge @ effects

    def weighted(effects: Floats) -> Floats:
        chance = expit(rows @ effects)
        return np.asarray(rows * (trials * chance * (1 - chance))[..., None])

    def curvature(effects: Floats) -> Floats:
        return np.asarray(np.einsum("pwi,pwj->ij", weighted(effects), rows) + ridge)

    effects = minimize(loss, np.zeros(len(ridge)), jac=True, hess=curvature, method="trust-exact").x
    whole, weights = curvature(effects), weighted(effects)
    pulls = np.einsum("pw,pwi->pi", points - trials * expit(rows @ effects), rows)
    inverse = np.linalg.inv(whole)
    covariance = inverse @ ridge @ inverse  # vast for whatever the battles leave open
    for some in (slice(start, start + _AT_ONCE) for start in range(0, len(rows), _AT_ONCE)):
        without = whole - np.einsum("pwi,pwj->pij", weights[some], rows[some])
        shifts = np.linalg.solve(without, pulls[some, :, None])[..., 0]
        covariance += np.einsum("pi,pj->ij", shifts, shifts)
    return effects, covariance
