"""Checks on the names that a designer makes up: values of units and weapons, and conditions."""

import functools
import re
from collections.abc import Iterator

from sim.combat.expressions import FLAGS, FUNCTIONS, KEYWORDS, Expression
from sim.combat.keywords import TAGS, keys_of
from sim.combat.procedure import path_of, procedure_of
from sim.combat.schema import Spec, Unit, Weapon
from sim.dice.notation import DICE
from sim.errors import KeyPath, Problem, hint, near_miss, shown

RESERVED = ("aura", "options", "tags", "charged", "turn", "wounds_left", "damage_taken")
_IN_ATTACKS = ("attacker", "target", "weapon")
_BUILT_IN = {"unit": frozenset(Unit.model_fields), "weapon": frozenset(Weapon.model_fields)}
_CLOSE = 0.8  # the likeness that counts as a typo: "wound" for "wounds", but not "morale" for "move"


def name_problems(spec: Spec) -> Iterator[Problem]:
    """Names that an expression reads and nothing defines, and those that are defined and never read."""
    yield from _condition_problems(spec)
    conditions = tuple(spec.rules.conditions)
    if _unknown(procedure_of(spec.rules).names, _IN_ATTACKS, ("range", "moved", *conditions)):
        for step in spec.rules.attack:
            for key, formula in step.formulas().items():
                yield from _in_attack((*path_of(step), key), formula, conditions)
    for name, unit in spec.units.items():
        for weapon_name, weapon in unit.weapons.items():
            for key, amount in (("attacks", weapon.attacks), ("damage", weapon.damage)):
                if amount.names:
                    yield from _in_attack(("units", name, "weapons", weapon_name, key), amount, conditions)
    if morale := spec.rules.morale:
        for message in _unknown(morale.threshold.names, ("unit",), ("lost",)):
            yield Problem(("rules", "morale", morale.threshold_key), message)
    read = names_read(spec)
    for condition in conditions:
        if condition not in read:
            yield Problem(("rules", "conditions"), f"no expression reads {shown(condition)}", warning=True)
    yield from _user_value_problems(spec, read)


def names_read(spec: Spec) -> frozenset[str]:
    """By any expression of the scenario."""
    weapons = (weapon for unit in spec.units.values() for weapon in unit.weapons.values())
    in_morale = spec.rules.morale.threshold.names if spec.rules.morale else ()
    return procedure_of(spec.rules).names.union(in_morale, *(w.attacks.names | w.damage.names for w in weapons))


def _in_attack(path: KeyPath, expression: Expression, conditions: tuple[str, ...]) -> Iterator[Problem]:
    for message in _unknown(expression.names, _IN_ATTACKS, ("range", "moved", *conditions)):
        yield Problem(path, message)


@functools.lru_cache(maxsize=4096)
def _unknown(names: frozenset[str], owners: tuple[str, ...], bare: tuple[str, ...]) -> list[str]:
    messages = []
    for name in sorted(names):
        owner, _, key = name.rpartition(".")
        if key in RESERVED:
            messages.append(f"{shown(key)} is reserved for a later version, and has no value yet")
        elif owner not in owners if owner else name not in bare:
            choices = [*bare, *(f"{known}.{key if owner else 'X'}" for known in owners)]
            messages.append(f"there is no name {shown(name)} here; {hint(name, choices)}")
    return messages


def _condition_problems(spec: Spec) -> Iterator[Problem]:
    for name in spec.rules.conditions:
        if name in (*KEYWORDS, *FLAGS, *FUNCTIONS, *RESERVED, "range", "moved") or DICE.fullmatch(name):
            yield Problem(("rules", "conditions"), f"{shown(name)} already has a meaning; choose another name")
        elif not re.fullmatch(r"(?!\d)\w+", name):
            message = f"found {shown(name)}, but a condition is one word of letters, digits and underscores"
            yield Problem(("rules", "conditions"), message)


def _user_value_problems(spec: Spec, read: frozenset[str]) -> Iterator[Problem]:
    defaults = {"unit": spec.rules.defaults.unit, "weapon": spec.rules.defaults.weapon}
    owners: list[tuple[KeyPath, str, list[str]]] = []
    for kind, values in defaults.items():
        owners.append((("rules", "defaults", kind), kind, [key for key in values if key not in _BUILT_IN[kind]]))
    for name, unit in spec.units.items():
        known = {TAGS, *defaults["unit"], *keys_of(unit.__pydantic_extra__)}
        owners.append((("units", name), "unit", [key for key in unit.__pydantic_extra__ if key not in known]))
        for weapon_name, weapon in unit.weapons.items():
            known = {TAGS, *defaults["weapon"], *keys_of(weapon.__pydantic_extra__)}
            keys = [key for key in weapon.__pydantic_extra__ if key not in known]
            owners.append((("units", name, "weapons", weapon_name), "weapon", keys))
    for path, kind, keys in owners:
        for key in keys:
            if problem := _value_problem(key, kind, read):
                yield Problem((*path, key), *problem)


@functools.lru_cache(maxsize=4096)
def _value_problem(key: str, kind: str, read: frozenset[str]) -> tuple[str, bool] | None:
    """What is wrong with a value of the designer's own, and whether that is only a warning."""
    if key in RESERVED or key == "models_left":
        return f"{shown(key)} is a reserved name; choose another", False
    dotted = (name.partition(".") for name in read)
    known = {key for owner, _, key in dotted if key and (owner == "weapon") == (kind == "weapon")}
    if key in known or key == "name":
        return None
    if meant := near_miss(key, sorted(known | _BUILT_IN[kind]), _CLOSE):
        return f"nothing reads this value; did you mean {shown(meant)}?", False
    return "nothing reads this value, so it has no effect", True
