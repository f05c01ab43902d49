"""What a unit brings to a round of melee. The rules and the players both reckon with it."""

from sim.games.fire_and_sword.enums import Arm, Obstacles, Spirit
from sim.games.fire_and_sword.rules.rolls import limited
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import inline


@inline
def blows(battle: Battle, unit: Unit, foe: Unit, is_charging: bool) -> tuple[int, int, int]:
    """The unit's dice, the number that they hit on, and the foe's save. A fleeing unit does not fight."""
    rules, is_disorganised = battle.rules, unit.spirit == Spirit.DISORGANISED
    skill = unit.skill + rules.charge_bonus * is_charging - rules.disorder_penalty * is_disorganised
    effectiveness = unit.lance_effectiveness if is_charging and unit.has_lance else unit.melee_effectiveness
    dice = unit.bases * unit.melee * (unit.spirit != Spirit.FLEEING)
    return dice, limited(skill), limited(foe.resistance - effectiveness)


@inline
def impetus_against(unit: Unit, foe: Unit, flanks: bool) -> int:
    """Of a charge. Formed pikes and set obstacles cancel it from the front."""
    is_braced = (foe.has_pikes & (foe.spirit == Spirit.GOOD_ORDER)) | (foe.obstacles == Obstacles.SET)
    return unit.impetus * ((unit.gait.arm == Arm.HORSE) & (flanks | (not is_braced)))
