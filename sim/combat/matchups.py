"""One kind of unit against another: its weapons, with the values that the rules read."""

import functools
import math
from typing import Any, NamedTuple

from sim.combat import anti
from sim.combat.expressions import Expression, exact_number
from sim.combat.procedure import JOINT, Procedure
from sim.combat.program import Program, by_name, given, program_of
from sim.combat.range_bands import length_of, ticks
from sim.combat.schema import Spec, Unit, Weapon, WeaponUse
from sim.combat.simplify import Bindings, rolled

SITUATIONAL = ("range", "moved", "attacker.models_left", "target.models_left", "target.damage_taken")


class Situation(NamedTuple):
    """In the order of `SITUATIONAL`. The range is in ticks."""

    range: int
    moved: bool
    attackers: int
    targets: int
    damage_taken: int = 0  # by the whole target, its lost models included


class BoundWeapon(NamedTuple):
    """A weapon, with just those values of its unit and its target that the rules read.

    If dice interact, the values are put into `program`, and `bindings` holds only its shares of `weapons.X`.
    """

    name: str
    group: str | int | None
    carriers: int
    near: int
    far: int
    attacks: Expression
    damage: Expression
    bindings: Bindings
    situational: frozenset[str]
    program: Program | None = None
    lost_before: int = 0
    choice: str = ""  # empty for a weapon that is always used
    choices: int = 1

    def carried_by(self, attackers: int) -> int:
        """How many of the models that are left carry it."""
        return max(min(self.carriers, attackers - self.lost_before), 0)


class Matchup(NamedTuple):
    """All that an attack depends on, so that equal matchups share their tables, also across a sweep."""

    procedure: Procedure
    weapons: tuple[BoundWeapon, ...]
    attackers: int
    targets: int
    wounds: int

    def reads(self, name: str) -> bool:
        return any(name in weapon.situational for weapon in self.weapons)


def value_of(item: Unit | Weapon, name: str, key: str) -> Any:
    """What `attacker.KEY` or `weapon.KEY` stands for, or None."""
    value = item.__dict__.get(key, item.__pydantic_extra__.get(key))
    if value is None:
        return {"name": name, "range": math.inf if isinstance(item, Weapon) else None}.get(key)
    return value.source if isinstance(value, Expression) else None if isinstance(value, dict) else value


def value_for(formula: Expression, unit: Unit, name: str, weapon: str | None) -> Any:
    """Of an expression that reads only a unit and one of its weapons."""
    owners: dict[str, tuple[Unit | Weapon, str]] = {"attacker": (unit, name)}
    owners |= {} if weapon is None else {"weapon": (unit.weapons[weapon], weapon)}
    parts = ((full_name, *full_name.partition(".")[::2]) for full_name in formula.names)
    values = ((full_name, value_of(*owners[owner], key)) for full_name, owner, key in parts if owner in owners)
    bindings: Bindings = tuple((full_name, value, type(value)) for full_name, value in values if value is not None)
    return _evaluated(formula, bindings)


@functools.lru_cache(maxsize=16_384)
def _evaluated(formula: Expression, bindings: Bindings) -> Any:
    return formula.evaluate(names_of(bindings))


def matchup_of(spec: Spec, procedure: Procedure, attacker: str, target: str, conditions: frozenset[str]) -> Matchup:
    return matchup_between(procedure, (spec.units[attacker], attacker), (spec.units[target], target), conditions)


def matchup_between(
    procedure: Procedure, attacker: tuple[Unit, str], target: tuple[Unit, str], conditions: frozenset[str]
) -> Matchup:
    """Each unit comes with its name."""
    ours, theirs, weapons = attacker[0], target[0], []
    for name, weapon in ours.weapons.items():
        carriers = weapon.carriers(ours.models)
        owners: dict[str, tuple[Unit | Weapon, str]] = {
            "attacker": attacker,
            "target": target,
            "weapon": (weapon, name),
        }
        fixed, situational = _names_read(procedure, weapon.attacks.names, weapon.damage.names)
        bindings = []
        for full_name, owner, key in fixed:
            if full_name == "weapon.count":
                value: Any = carriers
            elif full_name in procedure.totals:
                value = 1 if key == "count" else value_of(weapon, name, key)
            elif owner == anti.ANTI:
                value = anti.value_against(theirs, weapon, key)
            elif full_name in JOINT:
                value = full_name in conditions
            elif owner:
                value = value_of(*owners[owner], key) if owner in owners else None
            else:
                value = key in conditions
            if value is not None:
                bindings.append((full_name, value, type(value)))
        profile = name, weapon.group, carriers, ticks(weapon.min_range), ticks(weapon.range)
        bound = BoundWeapon(
            *profile, weapon.attacks, weapon.damage, tuple(bindings), situational, None, weapon.lost_before
        )
        weapons.append(_with_program(bound, procedure) if procedure.dice_interact else bound)
    if procedure.weapon_use:
        weapons = _as_used(procedure.weapon_use, weapons, *attacker)
    return Matchup(procedure, tuple(weapons), ours.models, theirs.models, theirs.wounds)


def _as_used(use: WeaponUse, weapons: list[BoundWeapon], unit: Unit, name: str) -> list[BoundWeapon]:
    """In the order in which they strike, and each with its choice."""

    def value(formula: Expression, weapon: BoundWeapon) -> Any:
        return value_for(formula, unit, name, weapon.name)

    in_order = sorted(weapons, key=lambda weapon: not value(use.first, weapon))
    return [each._replace(choice=value(use.choice, each) or "", choices=value(use.choices, each)) for each in in_order]


@functools.lru_cache(maxsize=16_384)
def _with_program(weapon: BoundWeapon, procedure: Procedure) -> BoundWeapon:
    known = by_name(weapon.bindings)
    shares = tuple(known.pop(name) for name in sorted(procedure.totals) if name in known)
    amounts = {rolled("weapon.attacks"): weapon.attacks, rolled("weapon.damage"): weapon.damage}
    known |= {name: (name, given(amount, known), Expression) for name, amount in amounts.items()}
    program = program_of(procedure).given(known)
    situational = frozenset(name for part in program.parts() for name in part.names.intersection(SITUATIONAL))
    return weapon._replace(bindings=shares, situational=situational, program=program)


@functools.lru_cache(maxsize=4096)
def _names_read(procedure: Procedure, *more: frozenset[str]) -> tuple[tuple[tuple[str, str, str], ...], frozenset[str]]:
    names = (procedure.names - procedure.pool_names).union(procedure.totals, *more)
    fixed = tuple((name, *name.rpartition(".")[::2]) for name in sorted(names.difference(SITUATIONAL)))
    return fixed, names.intersection(SITUATIONAL)


def situation_bindings(names: frozenset[str], situation: Situation) -> Bindings:
    if not names:
        return ()
    values = zip(SITUATIONAL, (length_of(situation.range), *situation[1:]), strict=True)
    return tuple((name, value, type(value)) for name, value in values if name in names)


def names_of(bindings: Bindings) -> dict[str, Any]:
    return {name: exact_number(value) for name, value, _ in bindings}


def names_in(weapon: BoundWeapon, situation: Situation) -> dict[str, Any]:
    """What expressions see, if dice do not interact."""
    return names_of(weapon.bindings + situation_bindings(weapon.situational, situation))
