"""How every number is rounded for a reader, alone or with its interval.

    str(rounded("percent", 0.517, 0.495, 0.539))     "51.7% (49.5% to 53.9%)"
    str(rounded("difference", 0.031, 0.01, 0.052))   "+3.1 percentage points (+1.0 to +5.2)"
    str(rounded("number", 6.634, 6.51, 6.758))       "6.63 (6.51 to 6.76)"
    rounded("percent", 0.517, 0.495, 0.539).value    "51.7%", for a number whose interval is shown elsewhere
    percent(0.517)                                   "51.70%", for an exact number

`document.estimate_columns` does the same for a table.
"""

import math
from typing import Literal, NamedTuple, SupportsFloat

Kind = Literal["percent", "difference", "number"]  # a share; one share less another; anything else, such as a mean
OptionalNumber = SupportsFloat | None  # None or NaN where it is unknown
MISSING = "-"
EVEN = 0.5
ROUGH = 0.1  # a `width` that gives whole percentages

_EXACT_DECIMALS, _MAX_DECIMALS = 2, 10
_STEPS_IN_A_WIDTH = 5  # an interval spans from 5 to 50 steps of the last digit shown
_FLOAT_NOISE = 1e-10


class Rounded(NamedTuple):
    """An estimate and the ends of its interval, as text. `str` gives all three, for a sentence."""

    value: str
    low: str
    high: str
    unit: str = ""

    @property
    def interval(self) -> str:
        """Such as " (49.5% to 53.9%)", or nothing for an exact number."""
        return "" if self.low == self.high else f" ({self.low} to {self.high})"

    def __str__(self) -> str:
        return f"{self.value}{self.unit}{self.interval}"


def rounded(
    kind: Kind,
    value: OptionalNumber,
    low: OptionalNumber = None,
    high: OptionalNumber = None,
    *,
    mark: OptionalNumber = None,
    width: OptionalNumber = None,
) -> Rounded:
    """Round to the digits that the interval supports. Without an interval, the number is exact and has two decimals.

    A number gets more digits where rounding would mislead: it is never shown as 0 or 100% unless it is, and an
    interval that excludes `mark` never seems to hold it, nor the reverse. `mark` is what the number is judged
    against, by default 50% for a percentage and otherwise 0. `width` sets the digits in place of the interval's own,
    also for a sampled number that has none.
    """
    scale = 1 if kind == "number" else 100
    middle, start, end = (scale * _float(number) for number in (value, low, high))
    unit = " percentage points" * (kind == "difference")
    given_width = scale * _float(width)
    if (math.isnan(start) and math.isnan(end)) or end - start <= _FLOAT_NOISE:
        alone = _alone(kind, middle, _decimals(given_width) if given_width > 0 else _EXACT_DECIMALS)
        return Rounded(alone, alone, alone, unit)

    own_width = next((w for w in (end - start, 2 * (end - middle), 2 * (middle - start)) if 0 < w < math.inf), 1)
    decimals = _decimals(given_width if given_width > 0 else own_width)
    if round(start, decimals) == round(end, decimals):
        decimals = _decimals(own_width)
    reference = scale * (EVEN * (kind == "percent") if mark is None else float(mark))

    def written(number: float) -> str:
        def misleads(shown: float) -> bool:
            if any(shown == limit and abs(number - limit) > _FLOAT_NOISE for limit in _limits(kind)):
                return True
            crosses = (shown - reference) * (number - reference) < 0
            return crosses or (shown == reference != number and not start <= reference <= end)

        enough = (places for places in range(decimals, _MAX_DECIMALS) if not misleads(round(number, places)))
        return _text(kind, number, next(enough, _MAX_DECIMALS))

    return Rounded(written(middle), written(start), written(end), unit)


def percent(share: OptionalNumber, low: OptionalNumber = None, high: OptionalNumber = None) -> str:
    """A share for a sentence, with its interval if it has one."""
    return str(rounded("percent", share, low, high))


def exact_percent(chance: float) -> str:
    """Only an impossible result is shown as 0%, and only a certain one as 100%."""
    return percent(chance if chance in (0, 1) else min(max(chance, 1e-6), 1 - 1e-6))


def rough_percent(share: OptionalNumber) -> str:
    """A sampled share that has no interval, in whole percentages."""
    return rounded("percent", share, width=ROUGH).value


def difference_in_words(value: float, low: float, high: float, unit: str = " percentage points") -> str:
    """A difference of scores, such as "worse by 3.1 percentage points (2.8 to 3.4)"."""
    if low <= 0 <= high:
        signed = rounded("difference", value, low, high)
        return f"too close to call, at {signed.value}{unit}{signed.interval}"
    size = rounded("number", 100 * abs(value), *sorted((100 * abs(low), 100 * abs(high))))
    return f"{'better' if value > 0 else 'worse'} by {size.value}{unit}{size.interval}"


def _float(number: OptionalNumber) -> float:
    return math.nan if number is None else float(number)


def _limits(kind: Kind) -> tuple[int, ...]:
    """The values that mean "never" and "always"."""
    return (0, 100) if kind == "percent" else (0,)


def _decimals(width: float) -> int:
    return min(max(-math.floor(math.log10(width / _STEPS_IN_A_WIDTH)), 0), _MAX_DECIMALS)


def _alone(kind: Kind, number: float, decimals: int) -> str:
    for limit in _limits(kind):
        if round(number, decimals) == limit and abs(number - limit) > _FLOAT_NOISE:
            nearest = limit + math.copysign(10**-decimals, number - limit)
            return ("<" if number > limit else ">") + _text(kind, nearest, decimals)
    return _text(kind, number, decimals)


def _text(kind: Kind, number: float, decimals: int) -> str:
    if not math.isfinite(number):
        return MISSING
    sign = "+" * (kind == "difference" and round(number, decimals) > 0)
    return f"{sign}{number:z,.{decimals}f}{'%' * (kind == 'percent')}"
