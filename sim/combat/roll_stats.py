"""Which stats players write as "4+". The rules do not say, so each threshold is tried with a few values."""

import contextlib
from collections.abc import Iterator
from typing import Any

from sim.combat.expressions import Expression, ExpressionError
from sim.combat.schema import Rules

_KINDS = {"attacker": "unit", "target": "unit", "unit": "unit", "weapon": "weapon"}
_VALUES = 3, 4, 5
_RANGES = 0, 1  # melee and shooting may read different stats
_NO_ROLL = 7  # stands for a stat that has no default. Added to a modifier, it keeps that from passing for a roll


def roll_stats(rules: Rules) -> set[tuple[str, str]]:
    """Each ("unit" or "weapon", key) for which, with all else at its default, an `at_least` is the stat itself."""
    found = set()
    scores = {f"{step.name}.{name}": score for step in rules.attack for name, score in step.score.items()}
    for threshold in (test.at_least for test in (*rules.attack, rules.morale) if test and test.at_least):
        for name in _passed_on(rules, threshold):
            for inner in _passed_on(rules, scores[name]) if name in scores else [name]:
                owner, _, key = inner.partition(".")
                if key and owner in _KINDS:
                    found.add((_KINDS[owner], key))
    return found


def _passed_on(rules: Rules, formula: Expression) -> Iterator[str]:
    """The names whose value the formula gives unchanged."""
    for distance in _RANGES:
        usual = {name: _usual(rules, name) for name in formula.names} | {"range": distance, "weapon.range": distance}
        for name in formula.names:
            with contextlib.suppress(ExpressionError):
                if all(formula.evaluate(usual | {name: value}) == value for value in _VALUES):
                    yield name


def _usual(rules: Rules, name: str) -> Any:
    owner, _, key = name.partition(".")
    return getattr(rules.defaults, _KINDS[owner]).get(key, _NO_ROLL) if key and owner in _KINDS else 0
