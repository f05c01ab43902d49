"""Errors in the steps and the units, and a rule's failure as a message to the designer."""

import functools
from collections.abc import Iterator

from sim.combat.count_checks import count_errors
from sim.combat.field_types import NO
from sim.combat.procedure import TOTALS, Procedure, RuleError, path_of, procedure_of
from sim.combat.schema import Spec
from sim.combat.unit_rules import weapon_use_errors
from sim.errors import Problem, dotted, hint, near_miss, shown


def structure_errors(spec: Spec) -> list[Problem]:
    """No roll may be worked out while there are any."""
    procedure = procedure_of(spec.rules)
    in_counts = _count_errors(procedure, tuple(spec.rules.conditions)) if procedure.dice_interact else ()
    return [*_step_errors(spec), *in_counts, *_unit_errors(spec), *weapon_use_errors(spec)]


@functools.lru_cache(maxsize=4096)
def _count_errors(procedure: Procedure, conditions: tuple[str, ...]) -> list[Problem]:
    return list(count_errors(procedure, conditions))


def _step_errors(spec: Spec) -> Iterator[Problem]:
    steps = spec.rules.attack
    for index, step in enumerate(steps):
        path = path_of(step)
        if any(earlier.name == step.name for earlier in steps[:index]):
            yield Problem(path, "two steps have this name; each needs its own")
        if index and steps[index - 1].per_damage and not step.per_damage:
            yield Problem(path, "comes after a per_damage step, but those must come last")
        if step.critical.text != NO.text and (step.save or step.per_damage):
            yield Problem((*path, "critical"), f"a {'save' if step.save else 'per_damage step'} has no criticals")


def _unit_errors(spec: Spec) -> Iterator[Problem]:
    for name, unit in spec.units.items():
        for weapon_name, weapon in unit.weapons.items():
            if weapon.range is not None and weapon.min_range > weapon.range:
                message = f"found {weapon.min_range:g}, but it cannot be above the range of {weapon.range:g}"
                yield Problem(("units", name, "weapons", weapon_name, "min_range"), message)
    for fielded in spec.fielded() if any(side.units for side in spec.sides.values()) else ():
        left = (fielded.placed and fielded.placed.models_left) or 0
        if left > (models := spec.units[fielded.type].models):
            message = f"found {left}, but {shown(fielded.type)} has only {models} models"
            yield Problem((*spec.path_of(fielded), "models_left"), message)


def as_problem(error: RuleError, spec: Spec, attacker: str, target: str | None) -> Problem:
    """A rule's failure, as a problem at the place where the designer would correct it."""
    weapon = "units", attacker, "weapons", error.weapon
    if len(error.path) == 1:
        error.path = (*weapon, *error.path)
    owners = ("attacker", "target", "unit", *["weapon", TOTALS] * bool(error.weapon))
    if error.missing and error.missing.startswith(tuple(f"{owner}." for owner in owners)):
        owner, _, key = error.missing.partition(".")
        owner = "weapon" if owner == TOTALS else owner
        name = target if owner == "target" and target is not None else attacker
        item = spec.units[name].weapons[error.weapon] if owner == "weapon" else spec.units[name]
        remedy = f"give it one, or set rules.defaults.{'weapon' if owner == 'weapon' else 'unit'}.{key}"
        if near_miss(key, item.__pydantic_extra__):
            remedy = hint(key, item.__pydantic_extra__)
        message = f"has no value {shown(key)}, which {dotted(error.path)} needs; {remedy}"
        return Problem(weapon if owner == "weapon" else ("units", name), message)
    if not error.path:
        return Problem(("units", attacker), error.message)
    occasion = f"for {shown(attacker)}" if target is None else f"when {shown(attacker)} attacks {shown(target)}"
    return Problem(error.path, f"{error.message} ({', '.join(filter(None, (occasion, error.situation)))})")
