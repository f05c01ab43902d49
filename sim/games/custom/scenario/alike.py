"""Scenarios are alike if they differ only in dice numbers, as the cells of a sweep over stats do.

A dice number is a number of the designer's own, such as `skill = 4`, that only the attack reads. It decides the
volleys and nothing else, so alike scenarios share the rest of their review and of their starting state.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import cachetools

from sim.combat.procedure import procedure_of
from sim.combat.schema import Rules, Unit, Weapon
from sim.engine.identity_cache import by_identity
from sim.games.custom.scenario.schema import Side, Spec

T = TypeVar("T")

_MAX_UNITS_KEPT = 1000  # in all the scenarios whose results are kept


def shared_if_alike(function: Callable[[Spec], T]) -> Callable[[Spec], T]:
    """As `functools.cache`, for a function whose result does not depend on dice numbers."""
    kept = cachetools.LRUCache[Hashable, tuple[T, Spec]](_MAX_UNITS_KEPT, lambda entry: len(entry[1].units))
    # Holding the scenario keeps the id of its rules their own.
    cached = cachetools.cached(kept, _likeness, threading.Lock())(lambda spec: (function(spec), spec))
    return lambda spec: cached(spec)[0]


def _likeness(spec: Spec) -> Hashable:
    rest = vars(spec).copy()
    rules, units, sides = rest.pop("rules"), rest.pop("units"), rest.pop("sides")
    of_units = [_unit_text(unit, rules) for unit in units.values()]
    return id(rules), *units, *of_units, *sides, *map(_side_text, sides.values()), repr(rest)


@by_identity
def _side_text(side: Side) -> str:
    return repr(side.model_dump())


@by_identity
def _unit_text(unit: Unit, rules: Rules) -> str:
    values, names = unit.model_dump(), _only_in_attacks(rules)
    _blank(values, unit, names, "attacker", "target")
    for name, weapon in unit.weapons.items():
        _blank(values["weapons"][name], weapon, names, "weapon")
    return repr(values)


def _blank(values: dict[str, Any], item: Unit | Weapon, names: frozenset[str], *owners: str) -> None:
    """A 0 stays, since any other value can also count as a keyword."""
    for key, value in item.__pydantic_extra__.items():
        if value and type(value) in (int, float) and any(f"{owner}.{key}" in names for owner in owners):
            values[key] = ...


@by_identity
def _only_in_attacks(rules: Rules) -> frozenset[str]:
    """The names that the steps read, but for those whose values also matter elsewhere."""
    formulas = [*rules.unit_formulas().values(), *([rules.morale.threshold] if rules.morale else [])]
    elsewhere = {name.rpartition(".")[2] for formula in formulas for name in formula.names}
    elsewhere |= {"damage_taken", "aura", "tags", "type"}
    return frozenset(name for name in procedure_of(rules).values_read if name.rpartition(".")[2] not in elsewhere)
