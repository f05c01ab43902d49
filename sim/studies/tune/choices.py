"""Which tactics there are to try, and which combinations of them enter the search."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter

from sim.errors import InputError, KeyPath, dotted
from sim.loading.key_paths import type_at, value_at
from sim.loading.scenario import Scenario
from sim.loading.vary_syntax import Axis

Choices = Mapping[KeyPath, Sequence[Any]]
"""The values to try for each path, the scenario's own first."""

Configuration = tuple[int, ...]
"""For each path, the index of a value among its choices. All 0 is the scenario as written."""

INITIAL_CANDIDATES = 64
MAX_VALUES = 400
_FEW_WHOLE_NUMBERS = 7


def choices_for(scenario: Scenario, side: int, axes: Sequence[Axis]) -> Choices:
    """The axes, if there are any; or else all of the side's tactics."""
    prefix, whole = ("sides", scenario.sides[side]), scenario.spec.model_dump(mode="json", by_alias=True)
    for axis in axes:
        if axis.path[:2] != prefix or len(axis.path) < 3:
            advice = f"tune changes only what lies under {dotted(prefix)}; see --side, or use compare"
            raise InputError(f"--vary {axis.name}: {advice}")
    if (count := sum(axis.count for axis in axes)) > MAX_VALUES:
        raise InputError(f"--vary: found {count:,} values in all, but the limit is {MAX_VALUES}")
    offered: Choices = {axis.path: axis.values() for axis in axes} if axes else dict(_tactics(scenario, side))
    choices = {}
    for path, values in offered.items():
        own = value_at(whole, path)
        others = [value for place, value in enumerate(values) if value != own and value not in values[:place]]
        if path[2:] == ("weights",):  # a name or a file may give the side's own
            others = [value for value in others if scenario.varied([(path, value)], "--vary").spec != scenario.spec]
        if others:
            choices[path] = [own, *others]
    if not choices:
        remedy = "give some with --vary"
        raise InputError(f"{scenario.label}: there is nothing to try but what {prefix[1]} does now; {remedy}")
    return choices


def _tactics(scenario: Scenario, side: int) -> Iterator[tuple[KeyPath, Sequence[Any]]]:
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


def change_count(config: Configuration) -> int:
    return sum(map(bool, config))


def initial_candidates(choices: Choices, rng: Random) -> list[Configuration]:
    """Every combination, if they are few. Otherwise each single change, and random ones. Fewest changes first."""
    sizes = list(map(len, choices.values()))
    singles = [
        tuple(place * (other == path) for other in range(len(sizes)))
        for path, size in enumerate(sizes)
        for place in range(size)
    ]
    configs = dict.fromkeys(singles)
    wanted = max(INITIAL_CANDIDATES, len(configs) + INITIAL_CANDIDATES // 2)
    if math.prod(sizes) <= wanted:
        configs |= dict.fromkeys(itertools.product(*map(range, sizes)))
    while len(configs) < min(wanted, math.prod(sizes)):
        configs[tuple(rng.randrange(size) if rng.random() < 2 / 3 else 0 for size in sizes)] = None
    return sorted(configs, key=change_count)
