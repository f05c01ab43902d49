"""The two ways to run `placing` and `plans`, with the same results: as plain Python on lists, or compiled on arrays."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any

import numpy as np

from sim.tabletop import placing, plans


class Runner:
    """Runs them as plain Python."""

    pack_rows, try_plans = staticmethod(placing.pack_rows), staticmethod(plans.try_plans)

    def numbers(self, numbers: Sequence[Any]) -> Any:
        return numbers

    def records(self, kind: Any, rows: Sequence[tuple[Any, ...]]) -> Any:
        return list(map(kind._make, rows))

    def blanks(self, kind: Any, count: int) -> Any:
        """Numbers or records, to write to."""
        return [kind() if kind in (int, float) else SimpleNamespace() for _ in range(count)]

    def as_list(self, numbers: Any) -> list[float]:
        return list(numbers)

    def zone(self, half_width: float, half_depth: float, gap: float, boxes: int) -> placing.Zone:
        room = self.blanks(placing.Box, boxes), self.blanks(int, boxes)
        return placing.Zone(float(half_width), 2.0 * half_depth, float(gap), *room)


class CompiledRunner(Runner):
    def __init__(self) -> None:
        from sim.tabletop import compiled_placing

        self.pack_rows, self.try_plans = compiled_placing.pack_rows, compiled_placing.try_plans

    def numbers(self, numbers: Sequence[Any]) -> Any:
        return np.asarray(numbers, np.float64)

    def records(self, kind: Any, rows: Sequence[tuple[Any, ...]]) -> Any:
        return np.fromiter(rows, _dtype(kind), len(rows))

    def blanks(self, kind: Any, count: int) -> Any:
        return np.empty(count, _dtype(kind))

    def as_list(self, numbers: Any) -> list[float]:
        return numbers.tolist()  # type: ignore[no-any-return]


@functools.cache
def _dtype(kind: Any) -> np.dtype[Any]:
    return np.dtype(kind if kind in (int, float) else list(kind.__annotations__.items()))


_RUNNER: ContextVar[Runner] = ContextVar("placing runner")
_INTERPRETED, _compiled = Runner(), functools.cache(CompiledRunner)


def runner() -> Runner:
    return _RUNNER.get(_INTERPRETED)


@contextlib.contextmanager
def compiled_deployment() -> Iterator[None]:
    """It is many times as fast, but takes a few seconds to compile the first time."""
    token = _RUNNER.set(_compiled())
    try:
        yield
    finally:
        _RUNNER.reset(token)
