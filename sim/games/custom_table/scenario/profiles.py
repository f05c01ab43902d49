"""A profile is a kind of unit under a scenario's rules, with any keywords that auras give it.

Equal profiles are one object. So all that is worked out from them is cached by identity, and is shared between the
cells of a sweep and the pairings of a pricing study.
"""

import functools
import math
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache, cached

from sim.combat.expressions import Expression, exact_number
from sim.combat.field_types import NO, YES
from sim.combat.keywords import AURA, TAGS, Keyword, parse
from sim.combat.matchups import value_of
from sim.combat.procedure import Procedure, procedure_of, value_at
from sim.combat.range_bands import ticks
from sim.combat.schema import Unit, Weapon
from sim.combat.unread_values import keys_read
from sim.engine.identity_cache import by_identity
from sim.errors import KeyPath
from sim.games.custom_table.enums import FLAG_NAMES, Flag
from sim.games.custom_table.scenario.schema import DIAMETER, Rules, Spec, Table

_NOT_IN_TABLES = {"turns", "start_turn", "at_limit", "activation", "first", "next_round", "initiative_die"}
_RANGE_STEP = 50  # the longest range is rounded up to this, so that tables of like sizes share their attacks
_DESCRIPTIVE = ("points", "limit", "notes")


@dataclass(frozen=True, eq=False)
class Rulebook:
    """The rules, as far as tables depend on them. Of its `rules`, the keys of `_NOT_IN_TABLES` must not be read."""

    rules: Rules
    longest_range: int  # in ticks
    read_by_weapons: frozenset[str]  # the names in the weapons' own attacks and damage

    @functools.cached_property
    def procedure(self) -> Procedure:
        return procedure_of(self.rules)

    @functools.cached_property
    def read_in_attacks(self) -> frozenset[str]:
        of_use = (formula.names for path, formula in self.rules.unit_formulas().items() if "weapon_use" in path)
        return self.procedure.values_read.union(self.read_by_weapons, *of_use)

    @functools.cached_property
    def read(self) -> frozenset[str]:
        return self.read_in_attacks.union(*(formula.names for formula in self.rules.table_formulas.values()))

    @functools.cached_property
    def flags(self) -> tuple[Flag, ...]:
        """Those on which an attack can depend."""
        sees_less = self.rules.needs_sight != YES
        return tuple(flag for flag in Flag if (sees_less if flag == Flag.UNSEEN else self.reads(flag)))

    def reads(self, flag: Flag) -> bool:
        return FLAG_NAMES[flag] in self.read_in_attacks

    @functools.cached_property
    def weapon_sets(self) -> dict[Expression, str]:
        """Each different `shoot`, with the first action that has it. They are numbered from 1."""
        found: dict[Expression, str] = {}
        for name, action in self.rules.actions.items():
            if action.shoot != NO:
                found.setdefault(action.shoot, name)
        return found

    @functools.cached_property
    def _of_attackers(self) -> frozenset[str]:
        choosing = (name for each in (self.rules.needs_sight, *self.weapon_sets) for name in each.names)
        names = (*(name for name in self.read_in_attacks if not name.startswith("target.")), *choosing)
        return frozenset(name.partition(".")[2] for name in names)

    def changes_attacker(self, keyword: Keyword) -> bool:
        return keyword.key in self._of_attackers or keyword.key in Weapon.model_fields

    def changes_target(self, keyword: Keyword) -> bool:
        return f"target.{keyword.key}" in self.read_in_attacks

    def can_give(self, keyword: Keyword) -> bool:
        """Whether an aura of this keyword has any effect."""
        return any(f"{owner}.{keyword.key}" in self.read for owner in ("unit", "attacker", "target", "weapon"))


@dataclass(frozen=True, eq=False)
class Profile:
    rulebook: Rulebook
    name: str
    unit: Unit  # of which the keys of `_DESCRIPTIVE` must not be read
    conditions: frozenset[str]  # those that apply to every attack against it

    @functools.cached_property
    def radius(self) -> float:
        usual = self.rulebook.rules.model_size * math.sqrt(self.unit.models * self.unit.wounds)
        return float(self.unit.__pydantic_extra__.get(DIAMETER) or usual) / 2

    @functools.cached_property
    def auras(self) -> tuple[Keyword, ...]:
        """The keywords that it gives, as far as any rule reads them."""
        given = parse(self.unit.__pydantic_extra__.get(AURA) or "")
        return tuple(keyword._replace(text="") for keyword in given if self.rulebook.can_give(keyword))

    @functools.cached_property
    def scout(self) -> float:
        return max(float(self.value(self.rulebook.rules.scout, ("rules", "scout"))), 0.0)

    @functools.cached_property
    def is_reserve(self) -> bool:
        return bool(self.value(self.rulebook.rules.reserve, ("rules", "reserve")))

    def names(self, formula: Expression, weapon: str | None = None) -> dict[str, Any]:
        """The values of the unit, and of one of its weapons, that an expression reads."""
        owners: dict[str, tuple[Unit | Weapon, str]] = {"unit": (self.unit, self.name)}
        if weapon is not None:
            owners["weapon"] = self.unit.weapons[weapon], weapon
        parts = ((name, *name.partition(".")[::2]) for name in formula.names)
        values = ((name, value_of(*owners[owner], key)) for name, owner, key in parts if owner in owners)
        return {name: exact_number(value) for name, value in values if value is not None}

    def value(self, formula: Expression, path: KeyPath, situation: Mapping[str, Any] = {}) -> Any:
        return value_at(formula, path, self.names(formula) | dict(situation))

    def given(self, keywords: Iterable[Keyword]) -> "Profile":
        return _given(self, kept) if (kept := tuple(keywords)) else self


def rulebook_of(spec: Spec) -> Rulebook:
    return _rulebook_of(spec.rules, spec.units, spec.table)


@by_identity
def _rulebook_of(rules: Rules, units: Mapping[str, Unit], table: Table) -> Rulebook:
    weapons = (weapon for unit in units.values() for weapon in unit.weapons.values())
    names = frozenset[str]().union(*(weapon.attacks.names | weapon.damage.names for weapon in weapons))
    diagonal = math.hypot(table.width, table.depth)
    return _rulebook(rules, ticks(_RANGE_STEP * math.ceil(diagonal / _RANGE_STEP)), names)


def _rulebook_key(rules: Rules, *others: object) -> object:
    return rules.model_dump_json(exclude=_NOT_IN_TABLES), *others


@cached(LRUCache(256), key=_rulebook_key, lock=threading.Lock())
def _rulebook(rules: Rules, longest_range: int, read_by_weapons: frozenset[str]) -> Rulebook:
    return Rulebook(rules, longest_range, read_by_weapons)


def _profile_key(rulebook: Rulebook, name: str, unit: Unit, conditions: frozenset[str]) -> object:
    return rulebook, name, _content(rulebook, unit), conditions


@by_identity
def _content(rulebook: Rulebook, unit: Unit) -> str:
    return unit.model_dump_json(exclude={key for key in _DESCRIPTIVE if key not in _keys_named(rulebook)})


@functools.lru_cache(maxsize=256)
def _keys_named(rulebook: Rulebook) -> frozenset[str]:
    return frozenset(name.partition(".")[2] for name in rulebook.read)


@cached(LRUCache(4096), key=_profile_key, lock=threading.Lock())
def profile_of(rulebook: Rulebook, name: str, unit: Unit, conditions: frozenset[str]) -> Profile:
    return Profile(rulebook, name, unit, conditions)


@functools.lru_cache(maxsize=4096)
def _given(profile: Profile, keywords: tuple[Keyword, ...]) -> Profile:
    """A keyword goes to the unit or to all its weapons, wherever the rules read it."""
    rulebook, unit = profile.rulebook, profile.unit
    defaults = rulebook.rules.defaults
    for keyword in keywords:
        if keyword.key in keys_read("unit", rulebook.read):
            unit = unit.model_copy(update=_gained(unit, keyword, defaults.unit))
        if keyword.key in keys_read("weapon", rulebook.read):
            own = unit.weapons.items()
            weapons = {name: each.model_copy(update=_gained(each, keyword, defaults.weapon)) for name, each in own}
            unit = unit.model_copy(update={"weapons": weapons})
    return profile_of(rulebook, profile.name, unit, profile.conditions)


def _gained(item: Unit | Weapon, keyword: Keyword, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """A bonus such as `Fear(+1)` adds. Any other value counts only for those that have none of their own."""
    own = value_of(item, "", keyword.key)
    if keyword.is_bonus and type(own) in (int, float):
        return {keyword.key: own + keyword.value}
    is_own = own and own != defaults.get(keyword.key)
    return {} if is_own or keyword.key == TAGS else {keyword.key: keyword.value}
