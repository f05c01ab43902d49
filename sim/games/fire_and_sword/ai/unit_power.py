"""A rough measure of a unit's fighting power, from its stats. It ignores points, which a study may be varying."""

import math

from sim.games.fire_and_sword.scenario.schema import Spec, Unit

_USUAL_UNIT = 8.0  # so that a whole built-in unit has a strength of about 1


def power_of(spec: Spec, unit: Unit) -> float:
    """Of one base: the geometric mean of the wounds that it deals and that it can take, as in Lanchester's law."""
    speed = spec.speeds[unit.speed]
    blows = unit.melee * unit.skill / 10 * min(0.4 + (speed.move + speed.extra) / 60, 1.0)
    shots = 0.0
    if unit.weapon and unit.ammunition:
        weapon, is_awkward = spec.weapons[unit.weapon], speed.arm == "horse" and not spec.has_saddle_shot(unit)
        shots = unit.shots * max(unit.skill - 1 - 2 * is_awkward, 1) / 10 * math.sqrt(weapon.ranges[-1] / 30)
    endurance = unit.wounds / (1 - max(unit.resistance - 1.5, 1) / 10) * (unit.morale + 3) / 8
    return math.sqrt((blows + shots) * endurance) / _USUAL_UNIT
