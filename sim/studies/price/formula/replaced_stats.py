"""Which keyword makes a stat idle: a Reliable weapon does not use quality, and an Immobile unit does not use move."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.combat.expressions import Expression, ExpressionError
from sim.combat.schema import Rules
from sim.studies.price.formula.keys import Key

_VALUES = 3, 4, 5
_RANGES = 0, 12  # melee and shooting may read different stats

_Use = tuple[Expression | None, Expression]  # a roll or a distance, after the condition on which it is used


def with_replacements(keys: Sequence[Key], every: Sequence[Key], rules: Rules) -> list[Key]:
    """`keys`, with `unless` and `stops_moving` set. `every` gives the usual value of all others."""
    found = list(_with_unless(keys, every, rules))
    stopping = {key.unless for key in found if key.place == "unit"}
    return [key.model_copy(update={"stops_moving": key.name in stopping}) for key in found]


def _with_unless(keys: Sequence[Key], every: Sequence[Key], rules: Rules) -> Iterator[Key]:
    uses = list(_uses(rules))
    usual = {name: key.usual for key in every for name in _names(key, "target")}
    for stat in keys:
        is_read = stat.kind in ("number", "roll") and _matters(stat, uses, usual)
        flags = (flag for flag in keys if is_read and flag.kind == "flag" and _may_replace(flag, stat))
        found = (flag.name for flag in flags if not _matters(stat, uses, usual | dict.fromkeys(_names(flag), True)))
        yield stat.model_copy(update={"unless": next(found, None)})


def _uses(rules: Rules) -> Iterator[_Use]:
    yield from ((step.when, threshold) for step in rules.attack if (threshold := step.at_least or step.at_most))
    for action in getattr(rules, "actions", {}).values():
        yield from ((action.when, action.move), (action.when, action.charge))


def _names(key: Key, *other_owners: str) -> list[str]:
    owners = ("weapon",) if key.of_parts else ("unit", "attacker", *other_owners)
    return [f"{owner}.{key.path}" for owner in owners]


def _may_replace(flag: Key, stat: Key) -> bool:
    return stat.place in ("part", "offence") if flag.of_parts else not stat.of_parts


def _matters(stat: Key, uses: Sequence[_Use], values: Mapping[str, Any]) -> bool:
    """Whether some roll or distance changes with it."""
    for when, formula in uses:
        for distance in _RANGES if formula.names.intersection(_names(stat)) else ():
            known = dict.fromkeys(formula.names.union(when.names if when else ()), 0)
            known |= {**values, "range": distance, "weapon.range": distance}
            with contextlib.suppress(ExpressionError):
                first, *others = (formula.results(known | dict.fromkeys(_names(stat), value)) for value in _VALUES)
                if (not when or any(when.results(known))) and any(each != first for each in others):
                    return True
    return False
