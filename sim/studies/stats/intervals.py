"""95% confidence intervals on arrays: Wilson's for rates and scores, Student's for means, and Šidák's correction."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.engine.tallies import DRAWN

Floats = NDArray[np.float64]

_MANY_TRIALS = 60


class Estimate(NamedTuple):
    """NaN where there were no trials."""

    value: Floats
    low: Floats
    high: Floats

    @property
    def half_width(self) -> Floats:
        """How far the interval extends from the value, on its longer side."""
        return np.maximum(self.high - self.value, self.value - self.low)

    def at(self, index: Any) -> "Estimate":
        """The same elements of all three arrays."""
        return Estimate(*(values[index] for values in self))


def critical_value(comparisons: int = 1) -> float:
    """The z at which this many intervals all hold with 95% confidence, by Šidák's bound."""
    return NormalDist().inv_cdf((1 + 0.95 ** (1 / max(comparisons, 1))) / 2)


def bounded_mean(value: ArrayLike, variance: ArrayLike, trials: ArrayLike, z: float) -> Estimate:
    """For a mean of values from 0 to 1. If they are all 0 or 1, this is exactly Wilson's interval.

    Like Wilson's, it keeps some width when every trial gave the same value.
    """
    value, count = np.asarray(value, np.float64), np.asarray(trials, np.float64)
    centre = (count * value + z * z / 2) / (count + z * z)
    half = z * np.sqrt(count * np.maximum(variance, 0.0) + z * z / 4) / (count + z * z)
    return Estimate(value, np.clip(centre - half, 0.0, value), np.clip(centre + half, value, 1.0))


def mean_of(total: ArrayLike, trials: ArrayLike) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.true_divide(total, trials), np.float64)


def rate(count: ArrayLike, trials: ArrayLike) -> Estimate:
    share = mean_of(count, trials)
    return bounded_mean(share, share * (1 - share), trials, critical_value())


def score(outcomes: NDArray[Any], side: int) -> Estimate:
    """Wins and half the draws, over trials. The last axis holds each side's wins, then the draws."""
    trials = outcomes.sum(axis=-1)
    value = mean_of(outcomes[..., side] + outcomes[..., DRAWN] / 2, trials)
    variance = value * (1 - value) - mean_of(outcomes[..., DRAWN], trials) / 4
    return bounded_mean(value, variance, trials, critical_value())


def score_half_width(outcomes: NDArray[Any]) -> Floats:
    """The value that is compared with `--precision`. It is the same for both sides."""
    return score(outcomes, 0).half_width


def difference(value: ArrayLike, variance: ArrayLike, trials: ArrayLike, z: float) -> Estimate:
    """For a mean of paired differences of scores, which run from -1 to 1."""
    value = np.asarray(value, np.float64)
    rescaled = bounded_mean((value + 1) / 2, np.asarray(variance) / 4, trials, z)
    return Estimate(value, np.minimum(2 * rescaled.low - 1, value), np.maximum(2 * rescaled.high - 1, value))


def sample_variance(total: Any, squares: Any, trials: Any, covered: Any) -> Floats:
    """Of whole numbers, from their sum and their sum of squares. NaN unless the squares cover all of several trials.

    The sum of squares may have overflowed 64 bits. Centring on the integer part of the mean cancels the overflow.
    """
    count = np.maximum(np.asarray(trials), 1)
    centre, rest = np.divmod(total, count)
    about_centre = np.subtract(squares, np.multiply(centre, np.add(total, rest)))
    variance = mean_of(np.maximum(about_centre - rest * (rest / count), 0), count - 1)
    return np.where((count > 1) & (covered == trials), variance, np.nan)


def mean(value: Floats, variance: Floats, trials: Any, step: ArrayLike = 1) -> Estimate:
    """Student's interval for the mean of a quantity that is never below 0, and changes by `step` at a time.

    One step is added in quadrature. So, like Wilson's interval, it keeps some width for a rare or an unseen event.
    """
    count, z = np.asarray(trials, np.float64), critical_value()
    t: Any = z + (z**3 + z) / (4 * np.maximum(count - 1, 1))  # Student's t, within 0.001 from `_MANY_TRIALS` on
    if (count < _MANY_TRIALS).any():
        from scipy.special import stdtrit  # slow to import

        t = np.where(count < _MANY_TRIALS, stdtrit(count - 1, 0.975), t)
    half = np.hypot(t * np.sqrt(mean_of(variance, count)), mean_of(z * z * np.asarray(step), count))
    return Estimate(value, np.maximum(value - half, np.minimum(value, 0)), value + half)


def count_mean(total: Any, squares: Any, trials: Any, covered: Any) -> Estimate:
    """The mean of a count per battle. Its ends are NaN unless the squares cover all the trials."""
    return mean(mean_of(total, trials), sample_variance(total, squares, trials, covered), trials)


def sample_mean(shares: Floats) -> tuple[float, float, float]:
    """The mean of a sample of shares, such as the scores of many pairings, with Student's interval."""
    from scipy.special import stdtrit

    centre, count = float(shares.mean()), len(shares)
    half = float(stdtrit(count - 1, 0.975) * shares.std(ddof=1)) / count**0.5 if count > 1 else 1.0
    return centre, max(centre - half, 0.0), min(centre + half, 1.0)


def quantile(histogram: NDArray[Any], share: float) -> NDArray[np.intp]:
    """Along the last axis: the lowest level that at least this share of the battles do not exceed."""
    below = np.cumsum(histogram, axis=-1)
    slack = 1e-12 if histogram.dtype.kind == "f" else 1e-4  # for rounding, in chances or in the product below
    return np.asarray(np.argmax(below >= share * below[..., -1:] - slack, axis=-1))


def to_python(values: ArrayLike) -> Any:
    """As Python's numbers, with None for NaN."""
    array = np.asarray(values)
    if array.dtype.kind == "f" and np.isnan(array).any():
        return np.where(np.isnan(array), np.array(None), array).tolist()
    return array.tolist()
