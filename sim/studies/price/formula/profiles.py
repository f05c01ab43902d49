"""A unit of any game as flat values, which is all that a formula reads of it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from sim.combat import schema as combat
from sim.combat.expressions import Expression, parse
from sim.combat.keywords import is_dice
from sim.combat.name_checks import names_read
from sim.combat.unread_values import Kind, keys_read
from sim.engine.scenario import Spec, Unit
from sim.loading.glossary import AMOUNTS
from sim.loading.scenario import Scenario
from sim.studies.common.records import Record

Value = bool | float | str
WEAPONS = "weapons"

_NOT_OF_UNITS = (*Unit.model_fields, "tags", "damage_taken")
_NOT_OF_WEAPONS = ("count", "lost_before", "group", "notes", "tags", *AMOUNTS)


class Part(Record):
    """One of a unit's weapons, or in a game of platoons one of its kinds of team."""

    name: str
    number: float  # weapons that are alternatives share their carriers
    values: dict[str, Value]
    is_melee: bool = False


class Profile(Record):
    """The keys of `values` are dotted paths, here and in its parts."""

    values: dict[str, Value]
    parts: list[Part]


class ProfileReader:
    def __init__(self, scenario: Scenario) -> None:
        self.spec = scenario.spec
        self.has_weapons = isinstance(self.spec, combat.Spec)
        self.parts_key = WEAPONS if self.has_weapons else _table_of_parts(self.spec)
        self.names_read = names_read(self.spec) if isinstance(self.spec, combat.Spec) else frozenset[str]()
        units = (unit for unit in self.spec.units.values() if isinstance(unit, combat.Unit))
        self.keywords_that_strike = {name for u in units for name, w in u.weapons.items() if _is_of_keyword(name, w)}

    def profile(self, name: str) -> Profile:
        unit = self.spec.units[name]
        if isinstance(unit, combat.Unit):
            values = self._read_by_rules("unit", unit, (*_NOT_OF_UNITS, WEAPONS))
            return Profile(values=values, parts=list(self._weapons(unit)))
        own, parts = unit.model_dump(mode="json", by_alias=True, exclude=set(_NOT_OF_UNITS)), []
        if self.parts_key:
            counts = +Counter(own[self.parts_key])
            own[self.parts_key] = counts.total()
            parts = [Part(name=kind, number=n, values=dict(_flat(self.team(kind)))) for kind, n in counts.items()]
        return Profile(values=dict(_flat(own)), parts=parts)

    def team(self, name: str) -> dict[str, Any]:
        kinds: Mapping[str, BaseModel] = getattr(self.spec, str(self.parts_key))
        return kinds[name].model_dump(mode="json", by_alias=True, exclude_none=True)

    def _weapons(self, unit: combat.Unit) -> Iterator[Part]:
        """One that only carries out a keyword, such as `Impact(3)`, is left to that keyword."""
        own = {name: each for name, each in unit.weapons.items() if not _is_of_keyword(name, each)}
        carried = {name: each for name, each in own.items() if each.carriers(unit.models)}
        groups = Counter((each.group, each.range == 0) for each in carried.values())
        for name, weapon in carried.items():
            values, is_melee = self._read_by_rules("weapon", weapon, _NOT_OF_WEAPONS), weapon.range == 0
            values |= {key: _mean(amount) for key in AMOUNTS if not (amount := getattr(weapon, key)).names}
            alternatives = 1 if weapon.group is None else groups[weapon.group, is_melee]
            number = min(weapon.carriers(unit.models), unit.models) / alternatives
            yield Part(name=name, number=number, values=values, is_melee=is_melee)

    def _read_by_rules(self, kind: Kind, item: BaseModel, left_out: tuple[str, ...]) -> dict[str, Value]:
        read = keys_read(kind, self.names_read).difference(left_out)
        values = {key: value for key, value in item.model_dump(mode="json").items() if key in read}
        return dict(
            _flat({key: _mean(parse(value)) if is_dice(str(value)) else value for key, value in values.items()})
        )


def _is_of_keyword(name: str, weapon: combat.Weapon) -> bool:
    return f"attacker.{name}" in weapon.attacks.names


def _table_of_parts(spec: Spec) -> str | None:
    """The key, such as `teams`, under which each unit counts entries of the scenario's table of the same name."""
    for key, counts in next(iter(spec.units.values())):
        kinds: Any = getattr(spec, key, None)
        are_tables = isinstance(counts, Mapping) and isinstance(kinds, Mapping) and counts
        if are_tables and all(type(n) is int and isinstance(kinds.get(name), BaseModel) for name, n in counts.items()):
            return key
    return None


def _mean(amount: Expression) -> float:
    return float(sum(value * chance for value, chance in amount.results({}).items()))


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Value]]:
    """A list of words gives a flag for each, and a list of numbers gives its total."""
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            yield from ((f"{prefix}{key}.{word}", True) for word in value)
        elif isinstance(value, list) and all(isinstance(item, int | float) for item in value):
            yield prefix + key, float(sum(value))
        elif isinstance(value, bool | str):
            yield prefix + key, value
        elif isinstance(value, int | float):
            yield prefix + key, float(value)
