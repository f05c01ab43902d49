"""A unit's dice and impetus in a round of melee. The heuristic player also uses them, to judge a charge."""

from sim.games.fire_and_sword.enums import Arm, MoraleState, Obstacles
from sim.games.fire_and_sword.rules.rolls import clamp_needed
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import inline


@inline
def melee_dice(battle: Battle, unit: Unit, foe: Unit, is_charging: bool) -> tuple[int, int, int]:
    """The unit's dice, the number that they hit on, and the foe's save. A fleeing unit does not fight."""
    settings, is_disorganised = battle.settings, unit.morale_state == MoraleState.DISORGANISED
    skill = unit.skill + settings.charge_bonus * is_charging - settings.disorder_penalty * is_disorganised
    effectiveness = unit.lance_effectiveness if is_charging and unit.has_lance else unit.melee_effectiveness
    dice = unit.bases * unit.melee * (unit.morale_state != MoraleState.FLEEING)
    return dice, clamp_needed(skill), clamp_needed(foe.resistance - effectiveness)


@inline
def impetus_against(unit: Unit, foe: Unit, flanks: bool) -> int:
    """What a charge adds to the melee's result. Formed pikes and set obstacles cancel it from the front."""
    is_braced = (foe.has_pikes & (foe.morale_state == MoraleState.GOOD_ORDER)) | (foe.obstacles == Obstacles.SET)
    return unit.impetus * ((unit.speed.arm == Arm.HORSE) & (flanks | (not is_braced)))
