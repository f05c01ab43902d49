"""Ranges, and the bands of range within which an expression does not change.

Units stop wherever their moves take them, but tables can be built only for a list of cases. So an
expression that reads `range` is evaluated over whole intervals, and those in which it might change
are halved until each change is found to the tick.
"""

import functools
import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from sim.combat.expressions import Expression, ExpressionError, Names, exact_number

TICKS = 360_000
"""Ranges are measured to 1/360,000 of the scenario's unit of length, so common fractions are exact."""

EPSILON = 0.1
"""In ticks: places that are closer than this differ only by rounding, and are the same."""

UNLIMITED = 1 << 62
MAX_BANDS = 1000
_MAX_INTERVALS = 100_000

Bounds = tuple[int, int] | None
"""Values beyond which an expression's own value no longer matters."""


@functools.lru_cache(maxsize=4096)
def ticks(length: float | None) -> int:
    return UNLIMITED if length is None else round(exact_number(length) * TICKS)


def length_of(tick_count: int) -> Fraction:
    return Fraction(tick_count, TICKS)


class _UndecidedError(Exception):
    """The answer is not the same all over an interval."""


class _Interval:
    """A number of which only the bounds are known."""

    def __init__(self, *bounds: Any) -> None:
        self.low, self.high = min(bounds), max(bounds)

    def _combine(self, other: Any, function: Callable[[Any, Any], Any]) -> Any:
        if isinstance(other, float):  # an unlimited range: it decides the result, or the sign does
            corners = {function(bound, other) for bound in (self.low, self.high)}
        else:
            others = (other.low, other.high) if isinstance(other, _Interval) else (other,)
            corners = {function(a, b) for a in (self.low, self.high) for b in others}
        if any(isinstance(corner, float) for corner in corners) and len(corners) > 1:
            raise _UndecidedError
        return corners.pop() if len(corners) == 1 else _Interval(*corners)

    def _inverse(self) -> "_Interval":
        if self.low <= 0 <= self.high:
            raise _UndecidedError
        return _Interval(1 / Fraction(self.low), 1 / Fraction(self.high))

    def _decide(self, function: Callable[[Any], Any]) -> Any:
        """A monotonic function is constant over the interval if it is equal at both ends."""
        if (answer := function(self.low)) != function(self.high):
            raise _UndecidedError
        return answer

    def _sign_against(self, other: Any, test: Callable[[Any], Any]) -> Any:
        difference = self - other
        return difference._decide(test) if isinstance(difference, _Interval) else test(difference)

    def __add__(self, other: Any) -> Any:
        return self._combine(other, lambda a, b: a + b)

    def __mul__(self, other: Any) -> Any:
        return self._combine(other, lambda a, b: a * b)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, _Interval):
            return self * other._inverse()
        return self._combine(other, lambda a, b: Fraction(a) / b)

    def __rtruediv__(self, other: Any) -> Any:
        return self._inverse() * other

    def __floordiv__(self, other: Any) -> Any:
        return math.floor(self / other)

    def __rfloordiv__(self, other: Any) -> Any:
        return math.floor(other / self)

    def __floor__(self) -> Any:
        return self._decide(math.floor)

    def __ceil__(self) -> Any:
        return self._decide(math.ceil)

    def __lt__(self, other: Any) -> Any:
        return self._sign_against(other, lambda difference: difference < 0)

    def __gt__(self, other: Any) -> Any:
        return self._sign_against(other, lambda difference: difference > 0)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        return not isinstance(other, str) and self >= other and self <= other

    def __bool__(self) -> bool:
        return self != 0

    __hash__ = object.__hash__


def _effect(expression: Expression, names: Names, bounds: Bounds, is_part: bool) -> Hashable:
    """All of a value that can matter to a rule. Faces are whole, so that is its floor and its ceiling.

    Of a part of an expression, all of the value can matter.
    """

    def observable(value: Any) -> Hashable:
        if isinstance(value, bool | str | float):
            return repr(value)
        if is_part:
            exactly: Hashable = value._decide(lambda bound: bound) if isinstance(value, _Interval) else value
            return exactly
        value = min(max(value, bounds[0]), bounds[1]) if bounds else value
        return math.floor(value), math.ceil(value)

    try:
        return tuple((observable(value), chance) for value, chance in expression.results(names).items())
    except ExpressionError as error:  # reported later, if the step is really rolled at this range
        return str(error)


def band_ends(
    expression: Expression, names: Names, near: int, far: int, bounds: Bounds = None, is_part: bool = False
) -> set[int]:
    """The last tick of each band from `near` to `far` in which the expression has one effect."""
    bands: list[tuple[int, Hashable]] = []
    waiting = [(near, far)]
    for _ in range(_MAX_INTERVALS):
        if not waiting:
            return {end for end, _ in bands}
        low, high = waiting.pop()
        span = length_of(low) if low == high else _Interval(length_of(low), length_of(high))
        try:
            effect = _effect(expression, {**names, "range": span}, bounds, is_part)
        except _UndecidedError:
            middle = (low + high) // 2
            waiting += (middle + 1, high), (low, middle)
            continue
        if bands and bands[-1][1] == effect:
            bands.pop()
        bands.append((high, effect))
        if len(bands) > MAX_BANDS:
            break
    advice = ". Compare or round the range before it meets a count or a face" * is_part
    raise ExpressionError(f"changes too often with the range; the limit is {MAX_BANDS:,} bands{advice}")
