"""The tactics that `sim tune` can search. A run points to that study only if there are some."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter

from sim.errors import KeyPath
from sim.loading.key_paths import type_at, value_at
from sim.loading.scenario import Scenario

_FEW_WHOLE_NUMBERS = 7


def can_tune(scenario: Scenario, side: int) -> bool:
    """Whether the side's player follows tactics, and there are others to try than its own."""
    own = scenario.spec.sides[scenario.sides[side]]
    tactics = own.tactics.model_dump(mode="json", by_alias=True)
    differs = (
        each != value_at(tactics, path[3:]) for path, values in tactics_to_try(scenario, side) for each in values
    )
    return own.player != "random" and any(differs)


def tactics_to_try(scenario: Scenario, side: int) -> Iterator[tuple[KeyPath, Sequence[Any]]]:
    """The path of each tactic, and its values. They may include the side's own."""
    name, given = scenario.sides[side], scenario.game_definition.tactics_to_try(scenario.spec, side)
    tactics = scenario.spec.sides[name].tactics
    for key, field in type(tactics).model_fields.items():
        path = "sides", name, "tactics", field.alias or key
        kind = type_at(type(scenario.spec), path)
        if key in given:
            yield path, given[key]
        elif get_origin(kind) is Literal:
            yield path, get_args(kind)
        elif kind is bool:
            yield path, (False, True)
        elif kind in (int, float):
            schema = TypeAdapter(field.rebuild_annotation()).json_schema()
            schema = schema.get("anyOf", [schema])[0]
            if {"minimum", "maximum"} <= schema.keys():
                yield path, values_to_try(kind, schema["minimum"], schema["maximum"], getattr(tactics, key))


def values_to_try(kind: type, low: float, high: float, own: float | None) -> list[Any]:
    """Both ends, and values between them and the side's own. A weight of 1 that may reach 10 also gets 2 and 4."""
    if kind is int and high - low < _FEW_WHOLE_NUMBERS:
        return list(range(int(low), int(high) + 1))
    own = (low + high) / 2 if own is None else own
    shares = (1 / 9, 1 / 3) if high - own > 3 * (own - low) else (1 / 2,)
    inner = [(low + own) / 2, own, *(own + share * (high - own) for share in shares)]
    rounded = (round(value) if kind is int else float(f"{value:.3g}") for value in inner)
    return sorted({kind(low), kind(high), *(value for value in rounded if low <= value <= high)})
