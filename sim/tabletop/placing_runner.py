"""The two ways to run `placing` and `plans`, with the same results: as plain Python on lists, or compiled on arrays."""

import functools
import itertools
import struct
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from sim.tabletop import placing, plans

T = TypeVar("T")
R = TypeVar("R")


class Runner:
    """Runs them as plain Python."""

    pack_blocks, choose_plans = staticmethod(placing.pack_blocks), staticmethod(plans.choose_plans)

    def numbers(self, kind: type, numbers: Sequence[Any]) -> Any:
        return numbers

    def records(self, kind: Any, rows: Sequence[tuple[Any, ...]]) -> Any:
        return self.joined(kind, [self.part(kind, rows)])

    def part(self, kind: Any, rows: Sequence[tuple[Any, ...]]) -> Any:
        """Some records, which are quick to join to others."""
        return list(map(kind._make, rows))

    def joined(self, kind: Any, parts: Iterable[Any]) -> Any:
        return list(itertools.chain(*parts))

    def blanks(self, kind: Any, count: int) -> Any:
        """Numbers or records, to write to."""
        return [kind() if kind in (int, float) else SimpleNamespace() for _ in range(count)]

    def as_list(self, numbers: Any) -> list[float]:
        return list(numbers)


class CompiledRunner(Runner):
    def __init__(self) -> None:
        from sim.tabletop import compiled_placing

        self.pack_blocks, self.choose_plans = compiled_placing.pack_blocks, compiled_placing.choose_plans

    def numbers(self, kind: type, numbers: Sequence[Any]) -> Any:
        return np.asarray(numbers, kind)

    def part(self, kind: Any, rows: Sequence[tuple[Any, ...]]) -> Any:
        return b"".join(itertools.starmap(_packer(kind), rows))

    def joined(self, kind: Any, parts: Iterable[Any]) -> Any:
        return np.frombuffer(b"".join(parts), _dtype(kind))

    def blanks(self, kind: Any, count: int) -> Any:
        return np.empty(count, _dtype(kind))

    def as_list(self, numbers: Any) -> list[float]:
        return numbers.tolist()  # type: ignore[no-any-return]


@functools.cache
def _dtype(kind: Any) -> np.dtype[Any]:
    return np.dtype(kind if kind in (int, float) else list(kind.__annotations__.items()))


@functools.cache
def _packer(kind: Any) -> Any:
    return struct.Struct("=" + "".join("q" if field is int else "d" for field in kind.__annotations__.values())).pack


_RUNNER: ContextVar[Runner] = ContextVar("placing runner")
_INTERPRETED, _compiled = Runner(), functools.cache(CompiledRunner)


def runner() -> Runner:
    return _RUNNER.get(_INTERPRETED)


def with_compiled_deployment(function: Callable[[T], R]) -> Callable[[T], R]:
    """Deployment is then many times as fast, but takes a few seconds to compile the first time."""

    def compiled(argument: T) -> R:
        token = _RUNNER.set(_compiled())
        try:
            return function(argument)
        finally:
            _RUNNER.reset(token)

    return compiled
