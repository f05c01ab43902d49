"""Pairings, which are one scenario with other armies, and the troops that they share."""

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from sim.engine.scenario import Army, Fielded, Model, Side, Spec, fielded_copies

M = TypeVar("M", bound=Model)
SpecT = TypeVar("SpecT", bound=Spec)
T = TypeVar("T")


class Pairing(NamedTuple, Generic[SpecT]):
    template: SpecT  # the very same object for all that differ only in their armies. Its own armies mean nothing
    armies: Sequence[Army]  # by side

    @classmethod
    def of(cls, spec: SpecT) -> "Pairing[SpecT]":
        return cls(spec, [side.army for side in spec.sides.values()])

    def spec(self) -> SpecT:
        sides = zip(self.template.sides.items(), self.armies, strict=True)
        return _copy(self.template, "sides", {name: _copy(side, "army", army) for (name, side), army in sides})


def _copy(model: M, key: str, value: Any) -> M:
    """As `model_copy`, but several times as fast."""
    copy, assign = object.__new__(type(model)), object.__setattr__
    assign(copy, "__dict__", {**vars(model), key: value})
    assign(copy, "__pydantic_fields_set__", {*model.__pydantic_fields_set__, key})
    assign(copy, "__pydantic_extra__", model.__pydantic_extra__)
    assign(copy, "__pydantic_private__", model.__pydantic_private__)
    return copy


class Troops(Generic[T]):
    """What a game makes of each fielded unit. It keeps those that come from an army, so that each is made once."""

    def __init__(self) -> None:
        self._copies: dict[object, dict[str, list[T]]] = defaultdict(functools.partial(defaultdict, list))

    def of(self, spec: Spec, make: Callable[[Fielded], T], armies: Sequence[Army] = ()) -> tuple[list[T], list[T]]:
        """By side, in the order of `Spec.fielded`. Any `armies` stand in for the scenario's own."""
        first, second = spec.sides.values()
        ours, theirs = armies or (first.army, second.army)
        return self._of_side(0, first, ours, make), self._of_side(1, second, theirs, make)

    def _of_side(self, index: int, side: Side, army: Army, make: Callable[[Fielded], T]) -> list[T]:
        troops: list[T] = []
        known = self._copies[index, *side.units]
        for kind, count in side._in_order(army):
            if len(made := known[kind]) < count:
                made += map(make, fielded_copies(index, kind, count, frozenset(side.units))[len(made) :])
            troops += made[:count]
        for name, placed in side.units.items():
            troops.append(make(Fielded(index, name, placed.type, placed)))
        return troops
