"""A matchup is worked out once for all the targets that look alike to its attacker, in all of a study's variants."""

from collections.abc import Hashable
from typing import Any

from sim.combat.anti import ANTI
from sim.combat.matchups import Matchup, matchup_between, value_of
from sim.combat.procedure import Procedure, procedure_of
from sim.combat.schema import Spec, Unit
from sim.engine.identity_cache import by_identity

_MAX_TARGETS = 128


class _Attacker:
    def __init__(self, procedure: Procedure, unit: Unit, name: str) -> None:
        self._procedure, self._attacker = procedure, (unit, name)
        names = procedure.names.union(*(each.attacks.names | each.damage.names for each in unit.weapons.values()))
        self._keys = [name.removeprefix("target.") for name in names if name.startswith("target.")]
        self._reads_keywords = any(name.startswith(f"{ANTI}.") for name in names)
        self._matchups: dict[Hashable, Matchup] = {}

    def against(self, target: Unit, name: str, conditions: frozenset[str]) -> Matchup:
        if self._reads_keywords:
            return matchup_between(self._procedure, self._attacker, (target, name), conditions)
        values: list[Any] = [value_of(target, name, key) for key in self._keys]
        looks = conditions, target.models, target.wounds, *values, *map(type, values)
        if (matchup := self._matchups.get(looks)) is None:
            matchup = matchup_between(self._procedure, self._attacker, (target, name), conditions)
            if len(self._matchups) < _MAX_TARGETS:
                self._matchups[looks] = matchup
        return matchup


_attacker = by_identity(_Attacker)


def shared_matchup(spec: Spec, attacker: str, target: str, conditions: frozenset[str]) -> Matchup:
    """As `matchup_of`."""
    ours = _attacker(procedure_of(spec.rules), spec.units[attacker], attacker)
    return ours.against(spec.units[target], target, conditions)
