"""Two armies to begin with, for a sheet of units that has no scenario yet."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sim.engine.game import Data
from sim.engine.scenario import Army

_MOST_KINDS, _MOST_PAIRS = 6, 30
_EQUAL_WITHIN = 0.02
_COST_OF_A_GAP, _COST_OF_A_SECOND_COPY = 100, 0.2  # leaving a kind of unit out costs 1


def starting_armies(units: Mapping[str, Data]) -> Iterator[tuple[Army, Army]]:
    """Pairs of small, varied armies of about equal points, the best first. With no points, they are equal in number.

    They are of the first two factions, or else of the two halves of the list. `units` need not have been checked.
    """
    usable = {name: unit for name, unit in units.items() if unit.get("limit") != 0} or units
    priced = {name: unit for name, unit in usable.items() if _is_positive(unit.get("points"))}
    if not (usable := priced or usable):
        return
    armies = [_armies({name: usable[name] for name in names}) for names in _two_groups(usable)]
    (red_points, red_faults), (blue_points, blue_faults) = (
        np.array([(_points(army, priced), _faults(army)) for army in side]).T for side in armies
    )
    gap = abs(red_points[:, None] - blue_points) / np.maximum(red_points[:, None], blue_points)
    cost = _COST_OF_A_GAP * np.maximum(gap - _EQUAL_WITHIN, 0) + gap + red_faults[:, None] + blue_faults
    for index in np.argsort(cost, axis=None, kind="stable")[:_MOST_PAIRS]:
        red, blue = divmod(int(index), len(armies[1]))
        yield armies[0][red], armies[1][blue]


def _two_groups(units: Mapping[str, Data]) -> list[list[str]]:
    factions: dict[str, list[str]] = {}
    for name, unit in units.items():
        if faction := unit.get("faction"):
            factions.setdefault(str(faction), []).append(name)
    if len(factions) > 1:
        return [_without_variants(names, units) for names in list(factions.values())[:2]]
    names = _without_variants(list(units), units)
    return [names[: len(names) // 2] or names, names[len(names) // 2 :]]


def _without_variants(names: list[str], units: Mapping[str, Data]) -> list[str]:
    return [name for name in names if units[name].get("base") not in names] or names


def _armies(units: Mapping[str, Data]) -> list[Army]:
    """Every small army of a few kinds, which are spread over the list."""
    names = list(units)
    kinds = list(dict.fromkeys(names[step * len(names) // _MOST_KINDS] for step in range(_MOST_KINDS)))
    most = max(2, _MOST_KINDS // len(kinds) + 1)
    limits = [units[name].get("limit", most) for name in kinds]
    ranges = [range(int(min(most, limit if _is_positive(limit) else most)) + 1) for limit in limits]
    armies = ({name: n for name, n in zip(kinds, counts, strict=True) if n} for counts in itertools.product(*ranges))
    return [army for army in armies if army] or [{kinds[0]: 1}]


def _points(army: Army, priced: Mapping[str, Data]) -> float:
    return sum(count * (priced[name]["points"] if priced else 1) for name, count in army.items())


def _faults(army: Army) -> float:
    return _COST_OF_A_SECOND_COPY * (sum(army.values()) - len(army)) - len(army)


def _is_positive(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < float("inf")
