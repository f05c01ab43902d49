"""Whether real games fit predicted chances: a Monte Carlo test of many contrasts at once (Westfall and Young's min-p).

A contrast picks a side in some of the games: 1 for the first side, -1 for the second, and 0 to leave the game out.
"""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats, critical_value

SCORES = np.array([1.0, 0.0, 0.5])
"""The first side's, for each outcome."""
LEVEL = 0.05

_POWER = NormalDist().inv_cdf(0.8)
_BATCHES, _LOGS_IN_A_BATCH = 400, 100
_PRIOR = 0.5  # Jeffreys's, so that an outcome which the model's battles never had is still possible
_TIE = 1e-9
_LARGEST_TILT = 60.0


class FitTest:
    """Logs are drawn from the model, to see how far each contrast strays from its prediction by chance alone."""

    def __init__(
        self, outcomes: NDArray[Any], cell_of: NDArray[np.intp], contrasts: Floats, weights: Floats, seed: int
    ) -> None:
        """Each game has a cell, and each cell the `outcomes` of its battles. `weights` share out the level."""
        self.predicted = (outcomes @ SCORES / outcomes.sum(axis=1))[cell_of]
        self._contrasts, self._weights = contrasts, weights / weights.sum()
        rng = np.random.default_rng(seed)
        gaps = np.vstack([self._gaps(_drawn_scores(outcomes, cell_of, rng)) for _ in range(_BATCHES)])
        self._deviations = np.sqrt((gaps**2).mean(axis=0))
        self._sorted_gaps = np.sort(gaps.T)
        self._sorted_minima = np.sort(self._weighted_tails(gaps).min(axis=1))

    def _gaps(self, scores: Floats) -> Floats:
        return np.asarray(np.abs((scores - self.predicted) @ self._contrasts.T))

    def _weighted_tails(self, gaps: Floats) -> Floats:
        """By log and contrast: the share of drawn logs that stray as far, over the contrast's weight."""
        smaller = [known.searchsorted(column - _TIE) for known, column in zip(self._sorted_gaps, gaps.T, strict=True)]
        return np.asarray((1 - np.transpose(smaller) / self._sorted_gaps.shape[1]) / self._weights)

    def p_values(self, scores: Floats) -> Floats:
        """For each contrast, allowing for all the others. The smallest is that of the whole log."""
        (tails,) = self._weighted_tails(self._gaps(scores[np.newaxis]))
        as_extreme = self._sorted_minima.searchsorted(tails, side="right")
        return np.asarray((as_extreme + 1) / (len(self._sorted_minima) + 1))

    def detectable(self, contrast: int) -> float:
        """The true gap in mean score that a log like this one finds four times in five."""
        threshold = NormalDist().inv_cdf(1 - LEVEL * self._weights[contrast] / 2)
        return float((threshold + _POWER) * self._deviations[contrast] / np.count_nonzero(self._contrasts[contrast]))


def _drawn_scores(outcomes: NDArray[Any], cell_of: NDArray[np.intp], rng: np.random.Generator) -> Floats:
    """A batch of logs. Its chances are drawn too, since the model's battles give them only roughly."""
    chances = rng.gamma(outcomes + _PRIOR)
    first, second, _ = (chances / chances.sum(axis=1, keepdims=True))[cell_of].T
    rolls = rng.random((_LOGS_IN_A_BATCH, len(cell_of)))
    return np.asarray(SCORES[(rolls >= first).astype(np.intp) + (rolls >= first + second)])


def more_games(games: int, detectable: float, gap: float) -> int:
    """How many more games of the same kinds would make a true gap of this size detectable."""
    return max(math.ceil(games * ((detectable / gap) ** 2 - 1)), 0)


def score_interval(outcomes: NDArray[Any], total: float) -> tuple[float, float]:
    """For the true mean score of games with these predicted outcomes, a row each, which scored `total` between them.

    Every game's log-odds are shifted alike, until the total is just too unlikely. If the games are all the same and
    have no draws, this is Wilson's interval.
    """
    from scipy.optimize import brentq
    from scipy.special import softmax

    def moments(tilt: float) -> tuple[float, float]:
        chances = softmax(np.log(outcomes + _PRIOR) + tilt * SCORES, axis=1)
        means = chances @ SCORES
        return float(means.sum()), float((chances * (SCORES - means[:, np.newaxis]) ** 2).sum())

    def end(sign: int) -> float:
        def excess(tilt: float) -> float:
            mean, variance = moments(tilt)
            return mean - total - sign * critical_value() * math.sqrt(variance)

        return moments(brentq(excess, -_LARGEST_TILT, _LARGEST_TILT))[0] / len(outcomes)

    is_least, is_most = total == 0, total == len(outcomes)
    return 0.0 if is_least else end(-1), 1.0 if is_most else end(1)
