"""Caches for pairings: copies of one scenario that differ only in their sides, and mostly just in their armies."""

import functools
import operator
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from sim.engine.identity_cache import by_parts
from sim.engine.scenario import Fielded, Side, Spec, fielded_copies

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def by_all_but_armies(function: F) -> F:
    """Caches a function of a pairing. Pairings that differ only in their armies share the result."""
    return by_parts(function, _all_but_armies)


def _all_but_armies(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    first, second = arguments[0].sides.values()
    others = _other_fields(type(first))
    return *others(first), *others(second)


@functools.cache
def _other_fields(side: type[Side]) -> Any:
    return operator.attrgetter(*side.model_fields.keys() - {"army"})


class Troops(Generic[T]):
    """What a game makes of each fielded unit. It keeps those that come from an army, so that each is made once."""

    def __init__(self) -> None:
        self._copies: dict[object, dict[str, list[T]]] = defaultdict(functools.partial(defaultdict, list))

    def of(self, spec: Spec, make: Callable[[Fielded], T]) -> tuple[list[T], list[T]]:
        """By side, in the order of `Spec.fielded`."""
        first, second = spec.sides.values()
        return self._of_side(0, first, make), self._of_side(1, second, make)

    def _of_side(self, index: int, side: Side, make: Callable[[Fielded], T]) -> list[T]:
        troops: list[T] = []
        known = self._copies[index, *side.units]
        for kind, count in side._army_in_order:
            if len(made := known[kind]) < count:
                made += map(make, fielded_copies(index, kind, count, frozenset(side.units))[len(made) :])
            troops += made[:count]
        for name, placed in side.units.items():
            troops.append(make(Fielded(index, name, placed.type, placed)))
        return troops
