"""The exact result of a volley or of a round of melee, by one unit or by several together."""

import math
from collections.abc import Sequence

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded
from sim.errors import InputError
from sim.games.fire_and_sword.enums import Modifier
from sim.games.fire_and_sword.rules.constants import MAX_NEEDED, MORTAR_MINIMUM, PENALTIES
from sim.games.fire_and_sword.scenario.schema import SIDEARM, Spec
from sim.tabletop.shots import ASK_WITH_A_RANGE, Shot
from sim.words import listed, spoken

CONDITIONS = {
    "cover": "The target is in woods, in buildings or among wagons",
    "works": "The target is in prepared works",
    "poor_visibility": "Smoke, fog or rain",
    "moved": "The attacker fires after moving: under Move, or with no order",
    "in_melee": "It fires in the melee step, or at a unit in melee",
    "countermarch": "Two ranks fire, with no penalty for moving",
    "caracole": "Up to three ranks fire, having moved",
    "cramped": "A caracole has no 4 cm free on either side",
    "salvo": "Up to three ranks fire at short range, with no penalty for moving",
    "disorganised": "The attacker is disorganised",
    "charge": "At range 0: it is the first round of the attacker's charge",
}
_MODES = "countermarch", "caracole", "salvo"
_FOR_MELEE = {"charge", "disorganised"}

Roll = tuple[int, dict[str, int], int, str]  # the dice, the modifiers to Skill, the Effectiveness, and with what


def odds(spec: Spec, attack: Attack, shots: Sequence[Shot] = ()) -> Odds:
    """The exact result of an attack. If the target has a position, `shots` has an entry for each attacker.

    With no range given or measured, it is the first attacker's short range, or a melee if that has no weapon.
    """
    first = spec.units[attack.attackers[0].type].weapon
    is_melee = not first or "charge" in attack.conditions
    usual = spec.weapons[first].ranges[0] if first and not is_melee else 0.0
    usual = usual if attack.range is None else attack.range
    shots = shots or [Shot()] * len(attack.attackers)
    distances = [usual if is_melee or shot.range is None else shot.range for shot in shots]
    target, bases = attack.target, spec.bases_at_start(attack.target)
    damage, workings, conditions = exact.certainly(0), [], frozenset[str]()
    obstacles = []
    for attacker, shot, distance in zip(attack.attackers, shots, distances, strict=True):
        asked = _conditions(spec, attack.conditions, distance)
        if distance:
            asked |= shot.conditions | ({"moved"} if spec.as_placed(attacker).order == "move" else set())
        conditions |= asked
        roll = _volley(spec, attacker, target, distance, asked) if distance else _melee_roll(spec, attacker, asked)
        if distance and shot.hindrance and not isinstance(roll, str):
            roll = f"cannot shoot, since {shot.hindrance}; {ASK_WITH_A_RANGE}"
        if len(set(distances)) > 1:
            workings.append(f"{attacker.id} is at range {distance:g}")
        if isinstance(roll, str):
            workings.append(f"{attacker.id}: {roll}")
            obstacles.append(roll)
            continue
        chances, lines = _wounds(spec, attacker, target, roll, spec.rules.ones_always_hit or not distance)
        damage = exact.add(damage, chances)
        workings += lines
    damage, wounds_each = exact.trimmed(damage), spec.units[target.type].wounds
    removed = exact.from_pairs((min(wounds, bases * wounds_each), chance) for wounds, chance in enumerate(damage))
    losses = exact.from_pairs((min(wounds // wounds_each, bases), chance) for wounds, chance in enumerate(damage))
    obstacle = obstacles[0] if len(obstacles) == len(attack.attackers) else ""
    return Odds(damage, losses, bases, distances[0], conditions, tuple(workings), removed, wounds_each, obstacle)


def _wounds(spec: Spec, attacker: Fielded, target: Fielded, roll: Roll, ones_hit: bool) -> tuple[Chances, list[str]]:
    """The distribution of wounds, and lines that say what was needed to hit and to save."""
    dice, modifiers, effectiveness, means = roll
    rating, resistance = spec.units[attacker.type].skill, spec.units[target.type].resistance
    skill = rating + sum(modifiers.values())
    needed, save = min(max(skill, int(ones_hit)), MAX_NEEDED), min(max(resistance - effectiveness, 1), MAX_NEEDED)
    chance = needed * (10 - save) / 100
    sums = f"Skill {rating}" + "".join(f", {spoken(name)} {change:+}" for name, change in modifiers.items())
    sums += "; a 1 always hits" if needed > max(skill, 0) else "; a 10 always misses" if skill > MAX_NEEDED else ""
    number = f"hitting on {needed} or less" if needed else "which cannot hit"
    return exact.repeat(np.array([1 - chance, chance]), dice), [
        f"{attacker.id}: {dice} {'die' if dice == 1 else 'dice'} {means}, {number} ({sums})",
        f"{target.id} saves on {save} or less (Resistance {resistance}, Effectiveness {effectiveness})",
    ]


def _conditions(spec: Spec, asked: frozenset[str], distance: float) -> frozenset[str]:
    """The conditions that were asked for, and those that they imply."""
    if not distance:
        if idle := sorted(asked - _FOR_MELEE):
            raise InputError(f"--with: range 0 is a round of melee, which {listed(idle)} cannot change; give a --range")
        return asked
    if "charge" in asked:
        raise InputError("--with: charge is for a round of melee, which is --range 0")
    if len(modes := [mode for mode in _MODES if mode in asked]) > 1:
        raise InputError(f"--with: {listed(modes)} are different ways to fire; choose one")
    if "cramped" in asked and "caracole" not in asked:
        raise InputError("--with: cramped changes only a caracole; add the condition caracole")
    implied = {"moved": "caracole" in asked, "poor_visibility": spec.rules.poor_visibility}
    return asked | {name for name, holds in implied.items() if holds}


def _arm(spec: Spec, unit: Fielded) -> str:
    return spec.arm_of(spec.units[unit.type], spec.as_placed(unit).mounted)


def _ammunition(spec: Spec, unit: Fielded) -> int:
    left = spec.as_placed(unit).ammunition
    return spec.units[unit.type].ammunition if left is None else left


def _disorder(spec: Spec, attacker: Fielded, asked: frozenset[str]) -> dict[str, int]:
    is_disorganised = "disorganised" in asked or spec.as_placed(attacker).state == "disorganised"
    return {"disorganised": -spec.rules.disorder_penalty} if is_disorganised else {}


def _melee_roll(spec: Spec, attacker: Fielded, asked: frozenset[str]) -> Roll | str:
    unit, is_charging = spec.units[attacker.type], "charge" in asked
    if spec.as_placed(attacker).state == "fleeing":
        return "is fleeing, and does not fight"
    if is_charging and (unit.rank or _arm(spec, attacker) not in ("foot", "horse")):
        raise InputError(f"--with: {attacker.id} cannot charge; no gun, wagon or officer can")
    name = SIDEARM if spec.weapons[unit.melee_weapon].kind == "lance" and not is_charging else unit.melee_weapon
    modifiers = ({"charge": spec.rules.charge_bonus} if is_charging else {}) | _disorder(spec, attacker, asked)
    return (
        spec.bases_at_start(attacker) * unit.melee,
        modifiers,
        spec.weapons[name].effectiveness,
        f"with the {spoken(name)}",
    )


def _ranks_firing(spec: Spec, attacker: Fielded, mode: str | None, is_short: bool) -> int:
    if mode is None:
        return 1
    if mode not in spec.units[attacker.type].abilities:
        raise InputError(f"--with: {attacker.id} has no ability called {mode}")
    if mode == "salvo" and not is_short:
        raise InputError(f"--with: a salvo is fired at short range, and this is beyond that of {attacker.id}")
    if mode == "salvo" and (left := _ammunition(spec, attacker)) < spec.rules.salvo_rounds:
        raise InputError(f"--with: a salvo uses {spec.rules.salvo_rounds} rounds, and {attacker.id} has {left}")
    if mode == "caracole" and _arm(spec, attacker) != "horse":
        raise InputError(f"--with: a caracole is made on horseback, and {attacker.id} is on foot")
    if mode != "salvo" and math.ceil(spec.bases_at_start(attacker) / spec.frontage_at_start(attacker)) < 2:
        raise InputError(f"--with: a {mode} needs two ranks, and {attacker.id} has one")
    return {"salvo": spec.rules.salvo_ranks, "countermarch": 2, "caracole": 3}[mode]


def _volley(spec: Spec, attacker: Fielded, target: Fielded, distance: float, asked: frozenset[str]) -> Roll | str:
    unit, placed = spec.units[attacker.type], spec.as_placed(attacker)
    if not unit.weapon or _ammunition(spec, attacker) == 0:
        return "has nothing to shoot with"
    weapon, arm = spec.weapons[unit.weapon], _arm(spec, attacker)
    if placed.state == "fleeing" or (arm == "gun" and placed.mounted):
        return "cannot fire while fleeing or limbered"
    if distance > weapon.ranges[-1] or (weapon.kind == "mortar" and distance < MORTAR_MINIMUM):
        return "out of range"
    band, mode = sum(distance > limit for limit in weapon.ranges), next((m for m in _MODES if m in asked), None)
    ranks = _ranks_firing(spec, attacker, mode, band == 0)
    applies = {
        Modifier.COVER: ("cover" in asked or _arm(spec, target) == "wagon") and "works" not in asked,
        Modifier.SKIRMISHERS: "skirmishers" in spec.units[target.type].abilities,
        Modifier.MOVED: "moved" in asked and mode in (None, "caracole"),
        Modifier.MOUNTED: arm == "horse" and not spec.has_saddle_shot(unit),
        Modifier.LONG_RANGE: band == 1,
        Modifier.MAXIMUM_RANGE: band == 2,
    }
    modifiers = {
        each.name.lower(): -penalty
        for each, penalty in PENALTIES.items()
        if applies.get(each, each.name.lower() in asked)
    }
    bases = min(spec.frontage_at_start(attacker) * ranks, spec.bases_at_start(attacker))
    means = f"from {bases} of its bases with the {spoken(unit.weapon)}"
    return bases * unit.shots, modifiers | _disorder(spec, attacker, asked), weapon.effectiveness, means
