"""Which tactics there are to try, and which combinations of them enter the search."""

import itertools
import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from sim.batch.job import Variant
from sim.errors import InputError, KeyPath, dotted
from sim.loading.key_paths import value_at
from sim.loading.scenario import Scenario
from sim.loading.vary_syntax import Axis
from sim.studies.common.tactics import can_tune, tactics_to_try

Choices = Mapping[KeyPath, Sequence[Any]]
"""The values to try for each path, the scenario's own first."""

Configuration = tuple[int, ...]
"""For each path, the index of a value among its choices. All 0 is the scenario as written."""

INITIAL_CANDIDATES = 64
MAX_VALUES = 400


def choices_for(scenario: Scenario, side: int, axes: Sequence[Axis]) -> Choices:
    """The axes, if there are any; or else all of the side's tactics."""
    prefix, whole = ("sides", scenario.sides[side]), scenario.spec.model_dump(mode="json", by_alias=True)
    for axis in axes:
        if axis.path[:2] != prefix or len(axis.path) < 3:
            advice = f"tune changes only what lies under {dotted(prefix)}; see --side and --both, or use compare"
            raise InputError(f"--vary {axis.name}: {advice}")
    if (count := sum(axis.count for axis in axes)) > MAX_VALUES:
        raise InputError(f"--vary: found {count:,} values in all, but the limit is {MAX_VALUES}")
    offered = [(axis.path, axis.values()) for axis in axes] if axes else tactics_to_try(scenario, side)
    choices = {}
    for path, values in offered:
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


def choices_for_both(scenario: Scenario, axes: Sequence[Axis]) -> list[Choices]:
    """For each side: its axes, or else all of its tactics. A side that has nothing to tune gets no choices."""
    prefixes = [("sides", name) for name in scenario.sides]
    for axis in axes:
        if axis.path[:2] not in prefixes or len(axis.path) < 3:
            places = " or ".join(map(dotted, prefixes))
            raise InputError(f"--vary {axis.name}: tune changes only what lies under {places}; use compare")
    both = []
    for side, prefix in enumerate(prefixes):
        own = [axis for axis in axes if axis.path[:2] == prefix]
        both.append(choices_for(scenario, side, own) if own or can_tune(scenario, side) else {})
    if not any(both):
        reason = "neither side has tactics to try, and a player that follows them"
        raise InputError(f"{scenario.label}: {reason}; give some values with --vary")
    return both


def variant_of(choices: Choices, config: Configuration) -> Variant:
    return [(path, values[place]) for (path, values), place in zip(choices.items(), config, strict=True) if place]


def by_path(variant: Variant) -> dict[str, Any]:
    return {dotted(path): value for path, value in variant}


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
