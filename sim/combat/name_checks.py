"""Checks on the names that a designer makes up: values of units and weapons, and conditions."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence

from sim.combat import anti
from sim.combat.count_checks import idle_steps, unknown_count
from sim.combat.expressions import Expression
from sim.combat.keywords import AURA
from sim.combat.procedure import FACE, JOINT, OWNERS, TOTALS, Procedure, procedure_of
from sim.combat.schema import Spec
from sim.combat.syntax import FLAGS, FUNCTIONS, KEYWORDS
from sim.combat.unit_rules import unit_warnings
from sim.combat.unread_values import Kind, is_unread, keys_read, likely_meant, own_values, unread_warning
from sim.dice.notation import DICE
from sim.errors import KeyPath, Problem, hint, shown

RESERVED = ("aura", "options", "tags", "turn", "wounds_left")
CHARGED, DAMAGE_TAKEN = "charged", "damage_taken"
_RESERVED_SOMEWHERE = frozenset((*RESERVED, CHARGED, DAMAGE_TAKEN, "models_left"))


def name_problems(spec: Spec) -> Iterator[Problem]:
    """Names that an expression reads and nothing defines, and those that are defined and never read."""
    yield from _condition_problems(spec)
    conditions = tuple(dict.fromkeys([*spec.rules.conditions, *spec.game_conditions]))
    yield from _procedure_problems(procedure_of(spec.rules), conditions)
    for name, unit in spec.units.items():
        for weapon_name, weapon in unit.weapons.items():
            for key, amount in (("attacks", weapon.attacks), ("damage", weapon.damage)):
                if amount.names:
                    yield from _in_attack(("units", name, "weapons", weapon_name, key), amount, conditions)
    if morale := spec.rules.morale:
        for message in unknown_names(morale.threshold.names, ("unit",), spec.morale_names):
            yield Problem(("rules", "morale", morale.threshold_key), message)
    read = names_read(spec)
    for condition in spec.rules.conditions:
        if condition not in read:
            yield Problem(("rules", "conditions"), f"no expression reads {shown(condition)}", warning=True)
    for path, formula in spec.rules.unit_formulas().items():
        yield from (Problem(path, message) for message in unknown_names(formula.names, ("attacker", "weapon"), ()))
    yield from unit_warnings(spec)
    yield from anti.anti_problems(spec, read)
    yield from _user_value_problems(spec, read)


def names_read(spec: Spec) -> frozenset[str]:
    """By any expression of the scenario, apart from counts. A total over weapons is given as `weapon.X`."""
    weapons = (weapon for unit in spec.units.values() for weapon in unit.weapons.values())
    in_morale = spec.rules.morale.threshold.names if spec.rules.morale else ()
    in_steps = procedure_of(spec.rules).values_read.union(*(each.names for each in spec.rules.unit_formulas().values()))
    read = in_steps.union(in_morale, spec.names_read_by_game(), *(w.attacks.names | w.damage.names for w in weapons))
    return read.union(anti.names_used(spec, read))


def conditions_of(spec: Spec) -> list[str]:
    """Those that are declared, and `charged`, which need not be."""
    declared = spec.rules.conditions
    return [*declared, CHARGED] if CHARGED not in declared and CHARGED in names_read(spec) else declared


@functools.lru_cache(maxsize=4096)
def _procedure_problems(procedure: Procedure, conditions: tuple[str, ...]) -> list[Problem]:
    problems = list(idle_steps(procedure))
    for path, formula in procedure.formulas.items():
        of_the_unit = procedure.pool == "unit" and path != ("rules", "attacks")
        owners = ("attacker", "target", TOTALS) if of_the_unit else OWNERS
        bare = ("range", "moved", CHARGED, *conditions, *[FACE] * procedure.sees_face(path))
        for name in sorted(formula.names - procedure.counts):
            for message in unknown_names(frozenset([name]), owners, bare, procedure.counts):
                problems.append(Problem(path, unknown_count(procedure, name) or message))
    return problems


def _in_attack(path: KeyPath, expression: Expression, conditions: tuple[str, ...]) -> Iterator[Problem]:
    for message in unknown_names(expression.names, OWNERS, ("range", "moved", CHARGED, *conditions)):
        yield Problem(path, message)


@functools.lru_cache(maxsize=4096)
def unknown_names(
    names: frozenset[str], owners: tuple[str, ...], bare: tuple[str, ...], counts: frozenset[str] = frozenset()
) -> list[str]:
    """A message for each name that is not `bare`, and is not a value of one of the `owners`."""
    messages = []
    for name in sorted(names):
        owner, _, key = name.rpartition(".")
        if key in RESERVED:
            messages.append(f"{shown(key)} is reserved for a later version, and has no value yet")
        elif key == DAMAGE_TAKEN and not (owner == "target" and owner in owners):
            messages.append(f"{shown(key)} has a value only as target.{key}, in an attack")
        elif key == CHARGED and owner:
            messages.append(f"{shown(key)} is a condition of an attack, so write it alone")
        elif "target" in owners and (name in JOINT or (owner == anti.ANTI and "weapon" in owners)):
            continue
        elif owner not in owners if owner else name not in bare:
            choices = [*bare, *(f"{known}.{key if owner else 'X'}" for known in owners), *sorted(counts)]
            messages.append(f"there is no name {shown(name)} here; {hint(name, choices)}")
    return messages


def undeclared_conditions(spec: Spec, given: Mapping[KeyPath, Sequence[str]]) -> Iterator[Problem]:
    """`given` holds the conditions that sides and units bring, by their places in the file."""
    for path, conditions in given.items():
        for name in conditions:
            if name not in spec.rules.conditions and name not in (declared := conditions_of(spec)):
                advice = hint(name, declared) if declared else "declare it there"
                yield Problem(path, f"{shown(name)} is not in rules.conditions; {advice}")


def _condition_problems(spec: Spec) -> Iterator[Problem]:
    for name in spec.rules.conditions:
        if name in (*KEYWORDS, *FLAGS, *FUNCTIONS, *RESERVED, DAMAGE_TAKEN, "range", "moved") or DICE.fullmatch(name):
            yield Problem(("rules", "conditions"), f"{shown(name)} already has a meaning; choose another name")
        elif not re.fullmatch(r"(?!\d)\w+", name):
            message = f"found {shown(name)}, but a condition is one word of letters, digits and underscores"
            yield Problem(("rules", "conditions"), message)


def _user_value_problems(spec: Spec, read: frozenset[str]) -> Iterator[Problem]:
    """A key that looks misspelt is an error. A keyword is not, since a game has many, and some are much alike."""
    harmless = []
    for own in own_values(spec, read, _RESERVED_SOMEWHERE):
        if own.keyword is None and (error := _value_error(own.key, own.kind, read)):
            yield Problem((*own.owner, own.key), error)
        elif is_unread(own, read) and own.key not in spec.rules.left_out:
            harmless.append(own)
    if harmless:
        yield from unread_warning(harmless, read)


def _value_error(key: str, kind: Kind, read: frozenset[str]) -> str | None:
    if key == AURA and key in keys_read(kind, read):
        return None
    if key in (*RESERVED, CHARGED, "models_left") or (kind, key) == ("weapon", DAMAGE_TAKEN):
        return f"{shown(key)} is a reserved name; choose another"
    if key not in keys_read(kind, read) and (meant := likely_meant(key, kind, read)):
        return f"nothing reads this value; did you mean {shown(meant)}?"
    return None
