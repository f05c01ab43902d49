"""Finding the value whose score is nearest to a target. The score need not rise or fall all the way."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from sim.errors import InputError
from sim.loading.axes import Axis, Range
from sim.studies.balance.findings import Point

Scorer = Callable[[Sequence[int], bool], Mapping[int, Point]]
"""The values at these places of an axis, played closely or else roughly."""

TOLERANCE = 0.01
"""The target is reached if the interval of the score comes this near to it."""

SCANNED, _SCANNED_AGAIN = 11, 101
MOST_LISTED = 400
_FINEST = 1000  # steps, at least, in a range that has none of its own
_FINALISTS = 3


def stepped(axis: Axis) -> Axis:
    """A continuous range gets fine decimal steps, and a list of numbers is put in order."""
    source = axis.source
    if axis.count < 2:
        raise InputError(f"--vary {axis.name}: balance needs two values or more to choose from")
    if not isinstance(source, Range):
        if axis.count > MOST_LISTED:
            raise InputError(f"--vary {axis.name}: found {axis.count:,} values, but the limit is {MOST_LISTED}")
        return replace(axis, source=sorted(set(source))) if is_ordered(source) else axis
    if source.step is not None:
        return axis
    step = Fraction(10) ** math.floor(math.log10((source.high - source.low) / _FINEST))
    return replace(axis, source=replace(source, step=step))


def is_ordered(values: Range | Sequence[object]) -> bool:
    return isinstance(values, Range) or all(type(value) in (int, float) for value in values)


def scanned(axis: Axis, most: int = SCANNED) -> list[int]:
    """The places of a rough look: a spread of a range, or the whole of a list."""
    if not isinstance(axis.source, Range):
        return list(range(axis.count))
    return sorted({round(Fraction((axis.count - 1) * step, most - 1)) for step in range(most)})


def search(axis: Axis, target: float, score: Scorer) -> tuple[Point, list[Point]]:
    """The nearest value found, and all that were tried, in order."""
    rough = score(scanned(axis), False)
    close: dict[int, Point] = {}

    def closely(places: Sequence[int]) -> dict[int, Point]:
        if new := [place for place in places if place not in close]:
            close.update(score(new, True))
        return {place: close[place] for place in places}

    def is_reached() -> bool:
        return any(abs(point.score - target) <= TOLERANCE for point in close.values())

    def close_in() -> None:
        for start in crossings(rough, target)[:_FINALISTS] or [[_nearest(rough, target)]]:
            if is_reached():  # the score may jump at one crossing, and glide through the next
                return
            near = closely(start)
            while more := _next_places(near, sorted(rough), target):
                near |= closely(more)

    if is_ordered(axis.source):
        close_in()
        if not is_reached() and _is_jagged({**rough, **close}):  # then the target may lie anywhere
            rough = {**rough, **score([at for at in scanned(axis, _SCANNED_AGAIN) if at not in rough], False)}
            close_in()
    finalists = sorted(rough, key=lambda place: abs(rough[place].score - target))
    closely(finalists[: 1 if is_ordered(axis.source) else _FINALISTS])
    tried = {**rough, **close}
    return close[_nearest(close, target)], [tried[place] for place in sorted(tried)]


def _is_jagged(points: Mapping[int, Point]) -> bool:
    """Whether the score both rises and falls, by more than the noise."""
    pairs = list(itertools.combinations((points[place] for place in sorted(points)), 2))
    return any(one.high < later.low for one, later in pairs) and any(one.low > later.high for one, later in pairs)


def _nearest(points: Mapping[int, Point], target: float) -> int:
    """Of equals the first tried, which is the rounder number."""
    return min(points, key=lambda place: abs(points[place].score - target))


def crossings(points: Mapping[int, Point], target: float) -> list[Sequence[int]]:
    """Neighbours that have the target between them, those that come nearest to it first."""
    misses = {place: points[place].score - target for place in sorted(points)}
    pairs = (pair for pair in itertools.pairwise(misses) if misses[pair[0]] * misses[pair[1]] <= 0)
    return sorted(pairs, key=lambda pair: min(abs(misses[place]) for place in pair))


def _next_places(close: Mapping[int, Point], scan: Sequence[int], target: float) -> list[int]:
    """Halve the gap that holds the target. Failing one, look on both sides of the best so far."""

    def halfway(one: int, other: int) -> list[int]:
        noise = (close[one].high - close[one].low) / 4  # a standard error, below which halving tells nothing
        is_open = abs(one - other) > 1 and abs(close[one].score - close[other].score) > noise
        return [(one + other) // 2] if is_open else []

    if found := crossings(close, target):
        return halfway(*found[0])
    known, best = sorted({*close, *scan}), _nearest(close, target)
    at = known.index(best)
    neighbours = [*known[max(at - 1, 0) : at], *known[at + 1 : at + 2]]
    return [new for place in neighbours for new in (halfway(best, place) if place in close else [place])]
