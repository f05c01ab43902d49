"""Which weapons a unit uses in a situation, and the volley that they make."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.combat.damage import mean_damage, wounds_removed
from sim.combat.expressions import Expression, exact_number
from sim.combat.matchups import BoundWeapon, Matchup, Situation, names_of, situation_bindings
from sim.combat.pool_shots import amounts_in, check_dice, check_states, shot_of_a_model, shot_of_a_pool
from sim.combat.procedure import MAX_DICE, TOTALS, Procedure, RuleError
from sim.combat.program import Program, by_name
from sim.combat.shots import Shot, Volley
from sim.combat.simplify import Bindings
from sim.combat.weapon_choice import as_chosen
from sim.dice import exact
from sim.errors import brief
from sim.words import listed


class WeaponInUse(NamedTuple):
    """A pool of a whole weapon or unit counts as one model's. For a unit's, the weapon bears the names of all."""

    weapon: BoundWeapon
    shot: Shot
    models: int


def volley_in(matchup: Matchup, situation: Situation) -> Volley:
    """Empty if no weapon is in range."""
    return tuple([use[1:] for use in weapons_used(matchup, situation)])


def weapons_used(matchup: Matchup, situation: Situation) -> list[WeaponInUse]:
    """The weapons that are in range, the best of their groups, and chosen by some model."""
    in_range = (weapon for weapon in matchup.weapons if weapon.near <= situation.range <= weapon.far)
    ready = [weapon for weapon in in_range if weapon.carried_by(situation.attackers)]

    def use_of(*weapons: BoundWeapon) -> WeaponInUse:
        return _use_of(matchup.procedure, weapons, situation)

    def is_used(weapon: BoundWeapon) -> bool:
        rivals = [] if weapon.group is None else [other for other in ready if other.group == weapon.group]
        return len(rivals) < 2 or weapon is max(rivals, key=lambda rival: _score(*use_of(rival)[1:], *matchup[-2:]))

    def alone(weapon: BoundWeapon) -> Shot:
        return use_of(weapon._replace(carriers=1, lost_before=0)).shot

    chosen = list(filter(is_used, ready))
    if _must_choose(chosen) and _must_choose(armed := [weapon for weapon in chosen if alone(weapon).attacks[-1][0]]):
        chosen = as_chosen(armed, situation.attackers, lambda weapon: _score(alone(weapon), 1, *matchup[-2:])[0])
    used = [use_of(*chosen)] if chosen and matchup.procedure.pool == "unit" else list(map(use_of, chosen))
    check_dice(sum(shot.most_dice * models for _, shot, models in used))
    return used


def _must_choose(weapons: Sequence[BoundWeapon]) -> bool:
    return len(weapons) > 1 and len({weapon.choice for weapon in weapons if weapon.choice}) > weapons[0].choices


@functools.lru_cache(maxsize=16_384)
def _score(shot: Shot, models: int, targets: int, wounds: int) -> list[float]:
    """The mean wounds that a weapon removes from the target at full strength; then, for ties, from an endless unit."""
    volley = ((shot, models),)
    taken = unlimited = mean_damage(volley, wounds)[0]
    if shot.most_damage * models > targets * wounds:
        taken = exact.mean(wounds_removed(volley, targets, wounds)[0])
    # Rounded, so that a tie goes to the file's order and not to the last bit of a sum.
    return [float(f"{mean:.10e}") for mean in (taken, unlimited)]


def _use_of(procedure: Procedure, weapons: Sequence[BoundWeapon], situation: Situation) -> WeaponInUse:
    """Of one weapon, or of all that make a unit's pool."""
    weapon, models = weapons[0], weapons[0].carried_by(situation.attackers)
    try:
        if weapon.program is None:
            bindings = weapon.bindings + situation_bindings(weapon.situational, situation)
            shot = _shot_of_lone_dice(procedure, weapon.attacks, weapon.damage, bindings)
        elif procedure.pool == "attack":
            shot = shot_of_a_model(_program_in(weapon, situation))
        else:
            shot, models = _shot_of_weapons(weapons, situation), 1
    except RuleError as error:
        error.weapon, error.situation = error.weapon or weapon.name, _described(weapon, situation)
        raise
    check_dice(shot.most_dice * models)
    check_states(shot, models)
    if len(weapons) > 1:
        weapon = weapon._replace(name=listed([each.name for each in weapons]))
    return WeaponInUse(weapon, shot, models)


@functools.lru_cache(maxsize=65_536)
def _shot_of_lone_dice(procedure: Procedure, attacks: Expression, damage: Expression, bindings: Bindings) -> Shot:
    return procedure.shot(attacks, damage, names_of(bindings))


def _program_in(weapon: BoundWeapon, situation: Situation) -> Program:
    return _given(weapon.program, situation_bindings(weapon.situational, situation))


@functools.lru_cache(maxsize=65_536)
def _given(program: Program, bindings: Bindings) -> Program:
    return program.given(by_name(bindings))


def _shot_of_weapons(weapons: Sequence[BoundWeapon], situation: Situation) -> Shot:
    programs = [_program_in(weapon, situation) for weapon in weapons]
    totals: dict[str, Any] = dict.fromkeys(_totals_read(programs[0]), 0)
    attacks = []
    for weapon, program in zip(weapons, programs, strict=True):
        models = weapon.carried_by(situation.attackers)
        try:
            attacks.append((amounts_in(program.attacks, MAX_DICE), models))
            for name in totals if attacks[-1][0][-1][0] else ():  # a weapon with no attacks adds nothing
                totals[name] += models * _share(weapon, program, name)
            if program.each != programs[0].each:
                message = f"differs from that of {brief(weapons[0].name)} in the same pool; give rules.damage an each"
                raise RuleError(("damage",), message)
        except RuleError as error:
            error.weapon = weapon.name
            raise
    bindings: Bindings = tuple((name, total, type(total)) for name, total in totals.items())
    return shot_of_a_pool(_given(programs[0], bindings), tuple(attacks))


@functools.lru_cache(maxsize=16_384)
def _totals_read(program: Program) -> list[str]:
    return sorted({name for part in program.parts() for name in part.names & program.procedure.totals})


def _share(weapon: BoundWeapon, program: Program, name: str) -> Any:
    """What one model's weapon adds to a total."""
    key, shares = name.partition(".")[2], by_name(weapon.bindings)
    if name not in shares:
        raise RuleError(("rules",), f"{name} has no value", missing=name)
    value = shares[name][1]
    if key == "attacks" and len(attacks := amounts_in(program.attacks, MAX_DICE)) == 1:
        return attacks[0][0]
    if isinstance(value, str) or key == "attacks":
        raise RuleError((key,), f"found {brief(value)}, but {TOTALS}.{key} can add up only numbers and flags")
    return exact_number(value)


def _described(weapon: BoundWeapon, situation: Situation) -> str:
    bindings = situation_bindings(weapon.situational, situation)
    return ", ".join(f"{name} = {f'{float(v):g}' if name == 'range' else brief(v)}" for name, v, _ in bindings)
