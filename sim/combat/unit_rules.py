"""Checks of the rules that read only a unit and one of its weapons: `rules.weapon_use` and `rules.unit_warnings`."""

from collections.abc import Callable, Iterator
from typing import Any

from sim.combat.expressions import Expression, ExpressionError, MissingValueError
from sim.combat.matchups import value_for
from sim.combat.schema import Spec, Unit
from sim.errors import Problem, brief, shown

_FITS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "choice": (lambda value: value is False or isinstance(value, str), "text or false"),
    "choices": (lambda value: type(value) is int and value > 0, "a whole number from 1"),
    "first": (lambda value: not isinstance(value, str), "true or false"),
}


def weapon_use_errors(spec: Spec) -> Iterator[Problem]:
    """The first of each key."""
    for key, formula in spec.rules.weapon_use or ():
        faults = (
            f"{brief(formula.source)} {fault}, for {shown(weapon)} of {shown(name)}"
            for name, unit in spec.units.items()
            for weapon in unit.weapons
            if (fault := _fault(key, formula, unit, name, weapon))
        )
        if message := next(faults, None):
            yield Problem(("rules", "weapon_use", key), message)


def _fault(key: str, formula: Expression, unit: Unit, name: str, weapon: str) -> str | None:
    try:
        value = value_for(formula, unit, name, weapon)
    except MissingValueError as error:
        return f"reads {error.name}, which has no value"
    except ExpressionError as error:
        return str(error)
    fits, wanted = _FITS[key]
    return None if fits(value) else f"must give {wanted}"


def unit_warnings(spec: Spec) -> Iterator[Problem]:
    for warning in spec.rules.unit_warnings:
        for name, unit in spec.units.items():
            if _holds(warning.when, unit, name) and not _holds(warning.unless, unit, name):
                yield Problem(("units", name), warning.message, warning=True)


def _holds(formula: Expression, unit: Unit, name: str) -> bool:
    """For the unit alone, or with any weapon that it carries. What cannot be worked out does not hold."""

    def holds_with(weapon: str | None) -> bool:
        try:
            return bool(value_for(formula, unit, name, weapon))
        except ExpressionError:
            return False

    return any(map(holds_with, [None, *(title for title, weapon in unit.weapons.items() if weapon.count != 0)]))
