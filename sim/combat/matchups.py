"""One kind of unit against another: which volley it fires in each situation."""

import functools
import math
from typing import Any, NamedTuple

from sim.combat.damage import Volley, mean_damage, wounds_removed
from sim.combat.expressions import Expression, exact_number
from sim.combat.procedure import MAX_DICE, Procedure, RuleError, Shot
from sim.combat.range_bands import length_of, ticks
from sim.combat.schema import Spec, Unit, Weapon
from sim.dice import exact
from sim.errors import brief

SITUATIONAL = ("range", "moved", "attacker.models_left", "target.models_left")

Bindings = tuple[tuple[str, Any, type], ...]
"""Names and their values, as a key for caches. The type is there because false equals 0."""


class Situation(NamedTuple):
    """In the order of `SITUATIONAL`. The range is in ticks."""

    range: int
    moved: bool
    attackers: int
    targets: int


class BoundWeapon(NamedTuple):
    """A weapon, with just those values of its unit and its target that the rules read."""

    name: str
    group: str | int | None
    carriers: int
    near: int
    far: int
    attacks: Expression
    damage: Expression
    bindings: Bindings
    situational: frozenset[str]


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


def matchup_of(spec: Spec, procedure: Procedure, attacker: str, target: str, conditions: frozenset[str]) -> Matchup:
    ours, theirs = spec.units[attacker], spec.units[target]
    weapons = []
    for name, weapon in ours.weapons.items():
        carriers = ours.models if weapon.count is None else weapon.count
        owners: dict[str, tuple[Unit | Weapon, str]] = {
            "attacker": (ours, attacker),
            "target": (theirs, target),
            "weapon": (weapon, name),
        }
        fixed, situational = _names_read(procedure, weapon.attacks.names, weapon.damage.names)
        bindings = []
        for full_name, owner, key in fixed:
            if full_name == "weapon.count":
                value: Any = carriers
            elif owner:
                value = value_of(*owners[owner], key) if owner in owners else None
            else:
                value = key in conditions
            if value is not None:
                bindings.append((full_name, value, type(value)))
        reach = ticks(weapon.min_range), ticks(weapon.range)
        weapons.append(
            BoundWeapon(
                name, weapon.group, carriers, *reach, weapon.attacks, weapon.damage, tuple(bindings), situational
            )
        )
    return Matchup(procedure, tuple(weapons), ours.models, theirs.models, theirs.wounds)


@functools.lru_cache(maxsize=4096)
def _names_read(procedure: Procedure, *more: frozenset[str]) -> tuple[tuple[tuple[str, str, str], ...], frozenset[str]]:
    names = procedure.names.union(*more)
    fixed = tuple((name, *name.rpartition(".")[::2]) for name in sorted(names.difference(SITUATIONAL)))
    return fixed, names.intersection(SITUATIONAL)


def _bindings_in(weapon: BoundWeapon, situation: Situation) -> Bindings:
    if not weapon.situational:
        return weapon.bindings
    values = zip(SITUATIONAL, (length_of(situation.range), *situation[1:]), strict=True)
    return weapon.bindings + tuple((name, value, type(value)) for name, value in values if name in weapon.situational)


def names_of(bindings: Bindings) -> dict[str, Any]:
    return {name: exact_number(value) for name, value, _ in bindings}


def names_in(weapon: BoundWeapon, situation: Situation) -> dict[str, Any]:
    """What expressions see."""
    return names_of(_bindings_in(weapon, situation))


@functools.lru_cache(maxsize=65_536)
def _shot(procedure: Procedure, attacks: Expression, damage: Expression, bindings: Bindings) -> Shot:
    return procedure.shot(attacks, damage, names_of(bindings))


def weapons_used(matchup: Matchup, situation: Situation) -> list[tuple[BoundWeapon, Shot, int]]:
    """The weapons that are in range and the best of their groups, each with the models that use it."""
    ready = []
    for weapon in matchup.weapons:
        if weapon.carriers and weapon.near <= situation.range <= weapon.far:
            try:
                shot = _shot(matchup.procedure, weapon.attacks, weapon.damage, _bindings_in(weapon, situation))
            except RuleError as error:
                error.weapon, error.situation = weapon.name, _described(weapon, situation)
                raise
            models = min(weapon.carriers, situation.attackers)
            _check_dice(shot.most_dice * models)
            ready.append((weapon, shot, models))

    def is_used(choice: tuple[BoundWeapon, Shot, int]) -> bool:
        rivals = [other for other in ready if other[0].group == choice[0].group]
        if choice[0].group is None or len(rivals) == 1:
            return True
        return choice is max(rivals, key=lambda rival: _weapon_score(matchup, *rival[1:]))

    used = list(filter(is_used, ready))
    _check_dice(sum(shot.most_dice * models for _, shot, models in used))
    return used


def _weapon_score(matchup: Matchup, shot: Shot, models: int) -> list[float]:
    """The mean wounds that a weapon removes from the target at full strength; then, for ties, from an endless unit."""
    volley, wounds, spill = ((shot, models),), matchup.wounds, matchup.procedure.spill
    taken = unlimited = mean_damage(volley, wounds, spill)[0]
    if shot.most_dice * shot.most_damage * models > matchup.targets * wounds:
        taken = exact.mean(wounds_removed(volley, matchup.targets, wounds, spill)[0])
    # Rounded, so that a tie goes to the file's order and not to the last bit of a sum.
    return [float(f"{mean:.10e}") for mean in (taken, unlimited)]


def volley_in(matchup: Matchup, situation: Situation) -> Volley:
    """Empty if no weapon is in range."""
    return tuple((shot, models) for _, shot, models in weapons_used(matchup, situation))


def _check_dice(dice: int) -> None:
    if dice > MAX_DICE:
        raise RuleError((), f"can roll {dice:,} dice in one attack, extras included, but the limit is {MAX_DICE:,}")


def _described(weapon: BoundWeapon, situation: Situation) -> str:
    bindings = _bindings_in(weapon, situation)[len(weapon.bindings) :]
    return ", ".join(f"{name} = {f'{float(v):g}' if name == 'range' else brief(v)}" for name, v, _ in bindings)
