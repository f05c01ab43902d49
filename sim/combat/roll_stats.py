"""Which stats players write as "4+". The rules do not say, so each threshold is tried with a few values."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sim.combat.expressions import Expression, ExpressionError
from sim.combat.schema import Rules, Unit

_KINDS = {"attacker": "unit", "target": "unit", "unit": "unit", "weapon": "weapon"}
_VALUES = 3, 4, 5
_RANGES = 0, 1  # melee and shooting may read different stats
_NO_ROLL = 7  # stands for a stat that has no default. Added to a modifier, it keeps that from passing for a roll


def roll_stats(rules: Rules, units: Iterable[Unit] = ()) -> set[tuple[str, str]]:
    """Each ("unit" or "weapon", key) for which, with all else at its default, an `at_least` is the stat itself.

    A stat with no default is taken as 0 if any of the units, or of their weapons, has that.
    """
    found, usual = set(), dict[tuple[str, str], Any]()
    for unit in units:
        for kind, item in (("unit", unit), *(("weapon", weapon) for weapon in unit.weapons.values())):
            usual |= {(kind, key): 0 for key, value in (item.model_extra or {}).items() if value == 0}
    usual |= {(kind, key): value for kind, values in rules.defaults for key, value in values.items()}
    scores = {f"{step.name}.{name}": score for step in rules.attack for name, score in step.score.items()}
    for threshold in (test.at_least for test in (*rules.attack, rules.morale) if test and test.at_least):
        for name in _passed_on(threshold, usual):
            for inner in _passed_on(scores[name], usual) if name in scores else [name]:
                owner, _, key = inner.partition(".")
                if key and owner in _KINDS:
                    found.add((_KINDS[owner], key))
    return found


def _passed_on(formula: Expression, stats: Mapping[tuple[str, str], Any]) -> Iterator[str]:
    """The names whose value the formula gives unchanged."""
    for distance in _RANGES:
        usual = {name: _usual(name, stats) for name in formula.names} | {"range": distance, "weapon.range": distance}
        for name in formula.names:
            with contextlib.suppress(ExpressionError):
                if all(formula.evaluate(usual | {name: value}) == value for value in _VALUES):
                    yield name


def _usual(name: str, stats: Mapping[tuple[str, str], Any]) -> Any:
    owner, _, key = name.partition(".")
    return stats.get((_KINDS[owner], key), _NO_ROLL) if key and owner in _KINDS else 0
