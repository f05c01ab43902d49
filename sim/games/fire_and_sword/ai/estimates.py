"""Quick estimates of what one unit would do to another. They leave out sight, arcs, cover and caracoles."""

from sim.games.fire_and_sword.ai.evaluation import is_shooter
from sim.games.fire_and_sword.enums import Arm, Modifier
from sim.games.fire_and_sword.rules.constants import PENALTIES
from sim.games.fire_and_sword.rules.melee_dice import impetus_against, melee_dice
from sim.games.fire_and_sword.rules.rolls import clamp_needed
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import inline
from sim.simd import Vector, broadcast, select

_MOUNTED = PENALTIES[Modifier.MOUNTED]


@inline
def melee_wounds(battle: Battle, unit: Unit, foe: Unit, is_charging: bool) -> int:
    """The mean wounds of one round of melee, in hundredths."""
    dice, needed, save = melee_dice(battle, unit, foe, is_charging)
    return dice * needed * (10 - save)


@inline
def frontal_lead(battle: Battle, charger: Unit, target: Unit) -> float:
    """By how much a charge from the front would win its first round. It is 0 for one that would lose, or a gun."""
    wounds = melee_wounds(battle, charger, target, True) - melee_wounds(battle, target, charger, False)
    return max(0.01 * wounds + impetus_against(charger, target, False), 0.0) * (charger.speed.arm != Arm.GUN)


@inline
def _volley(unit: Unit, target: Unit) -> tuple[float, int]:
    """The mean wounds for each point of Skill, and the Skill at short range."""
    dice = min(unit.frontage * (1 + unit.countermarch), unit.bases) * unit.shots * is_shooter(unit)
    penalty = _MOUNTED * ((unit.speed.arm == Arm.HORSE) & (not unit.saddle_shot)) + target.skirmishers
    return 0.01 * dice * (10 - clamp_needed(target.resistance - unit.weapon.effectiveness)), unit.skill - penalty


@inline
def volley_wounds(unit: Unit, target: Unit, distance: float) -> float:
    (wounds, skill), weapon = _volley(unit, target), unit.weapon
    return wounds * max(skill - (distance > weapon.short) - (distance > weapon.long), 1) * (distance <= weapon.maximum)


@inline
def volleys_wounds(unit: Unit, target: Unit, distances: Vector) -> Vector:
    """`volley_wounds` at several distances."""
    (wounds, skill), weapon = _volley(unit, target), unit.weapon
    needed = select(distances <= weapon.maximum, broadcast(float(max(skill - 2, 1))), 0.0)
    needed = select(distances > weapon.long, needed, float(max(skill - 1, 1)))
    return wounds * select(distances > weapon.short, needed, float(max(skill, 1)))
