"""Finding the value whose score is nearest a target. It scans and then bisects, so the score need not be monotonic."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from sim.errors import InputError
from sim.loading.vary_syntax import Axis, Range
from sim.studies.balance.findings import TOLERANCE, Evaluation

Evaluator = Callable[[Sequence[int], bool], Mapping[int, Evaluation]]
"""Plays the values at these indices of an axis, with all the trials if the flag is set, and otherwise with a tenth."""

SCANNED, _SCANNED_AGAIN = 11, 101
MAX_LISTED = 400
_MIN_STEPS = 1000  # in a range that has no step of its own
_FINALISTS = 3


def stepped(axis: Axis) -> Axis:
    """A continuous range gets fine decimal steps, and a list of numbers is put in order."""
    source = axis.source
    if axis.count < 2:
        raise InputError(f"--vary {axis.name}: balance needs two values or more to choose from")
    if not isinstance(source, Range):
        if axis.count > MAX_LISTED:
            raise InputError(f"--vary {axis.name}: found {axis.count:,} values, but the limit is {MAX_LISTED}")
        return replace(axis, source=sorted(set(source))) if is_ordered(source) else axis
    if source.step is not None:
        return axis
    step = Fraction(10) ** math.floor(math.log10((source.high - source.low) / _MIN_STEPS))
    return replace(axis, source=replace(source, step=step))


def is_ordered(values: Range | Sequence[object]) -> bool:
    return isinstance(values, Range) or all(type(value) in (int, float) for value in values)


def scanned(axis: Axis, most: int = SCANNED) -> list[int]:
    """The indices of a coarse scan: evenly spaced in a range, or the whole of a list."""
    if not isinstance(axis.source, Range):
        return list(range(axis.count))
    return sorted({round(Fraction((axis.count - 1) * step, most - 1)) for step in range(most)})


def search(axis: Axis, target: float, score: Evaluator) -> tuple[Evaluation, list[Evaluation]]:
    """The nearest value found, and all that were tried, in order."""
    coarse = score(scanned(axis), False)
    fine: dict[int, Evaluation] = {}

    def evaluate_finely(indices: Sequence[int]) -> dict[int, Evaluation]:
        if new := [index for index in indices if index not in fine]:
            fine.update(score(new, True))
        return {index: fine[index] for index in indices}

    def is_reached() -> bool:
        return any(abs(evaluation.score - target) <= TOLERANCE for evaluation in fine.values())

    def refine() -> None:
        for start in crossings(coarse, target)[:_FINALISTS] or [[_nearest(coarse, target)]]:
            if is_reached():  # the score may jump at one crossing, and be continuous at the next
                return
            near = evaluate_finely(start)
            while more := _next_indices(near, sorted(coarse), target):
                near |= evaluate_finely(more)

    if is_ordered(axis.source):
        refine()
        if not is_reached() and _is_non_monotonic({**coarse, **fine}):  # then the target may lie anywhere
            coarse = {**coarse, **score([at for at in scanned(axis, _SCANNED_AGAIN) if at not in coarse], False)}
            refine()
    finalists = sorted(coarse, key=lambda index: abs(coarse[index].score - target))
    evaluate_finely(finalists[: 1 if is_ordered(axis.source) else _FINALISTS])
    tried = {**coarse, **fine}
    return fine[_nearest(fine, target)], [tried[index] for index in sorted(tried)]


def _is_non_monotonic(tried: Mapping[int, Evaluation]) -> bool:
    """Whether the score both rises and falls, by more than the noise."""
    pairs = list(itertools.combinations((tried[index] for index in sorted(tried)), 2))
    return any(one.high < later.low for one, later in pairs) and any(one.low > later.high for one, later in pairs)


def _nearest(tried: Mapping[int, Evaluation], target: float) -> int:
    """A tie goes to the first that was tried, which is the rounder number."""
    return min(tried, key=lambda index: abs(tried[index].score - target))


def crossings(tried: Mapping[int, Evaluation], target: float) -> list[Sequence[int]]:
    """Neighbours that have the target between them, those that come nearest to it first."""
    misses = {index: tried[index].score - target for index in sorted(tried)}
    pairs = (pair for pair in itertools.pairwise(misses) if misses[pair[0]] * misses[pair[1]] <= 0)
    return sorted(pairs, key=lambda pair: min(abs(misses[index]) for index in pair))


def _next_indices(fine: Mapping[int, Evaluation], scan: Sequence[int], target: float) -> list[int]:
    """Bisect the gap that holds the target. If there is none, try both sides of the best value so far."""

    def halfway(one: int, other: int) -> list[int]:
        noise = (fine[one].high - fine[one].low) / 4  # a standard error, below which bisection tells nothing
        is_open = abs(one - other) > 1 and abs(fine[one].score - fine[other].score) > noise
        return [(one + other) // 2] if is_open else []

    if found := crossings(fine, target):
        return halfway(*found[0])
    known, best = sorted({*fine, *scan}), _nearest(fine, target)
    at = known.index(best)
    neighbours = [*known[max(at - 1, 0) : at], *known[at + 1 : at + 2]]
    return [new for index in neighbours for new in (halfway(best, index) if index in fine else [index])]
