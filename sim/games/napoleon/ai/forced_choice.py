"""The action of a unit whose order advice has fixed for a round: to charge an enemy, or to stay and perhaps shoot."""

from sim.games.napoleon.ai.charge_choice import try_to_reach
from sim.games.napoleon.enums import ActionKind, Phase
from sim.games.napoleon.rules.line_of_sight import can_hit
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.rules.shooting import is_in_range, may_shoot, range_to
from sim.games.napoleon.state import Battle, unit_at
from sim.jit import kernel


@kernel
def forced_action(battle: Battle, side: int) -> bool:
    """Fill in `battle.action`, so that the unit acts at its side's first chance. False if it cannot act so now."""
    forced, action, unit = battle.forced, battle.action, unit_at(battle, battle.forced.unit)
    if forced.side != side or unit.has_acted or unit.combats or not unit.men:
        return False
    action.unit = unit.number
    if battle.phase == Phase.MOVEMENT and forced.order != ActionKind.CHARGE:
        return True
    if forced.order == ActionKind.NOTHING or not unit_at(battle, forced.target).men:
        return False
    target = unit_at(battle, forced.target)
    if battle.phase == Phase.MOVEMENT:
        return may_charge(unit, False) and try_to_reach(battle, unit, target)
    is_due = battle.phase == Phase.SHOOTING and forced.order == ActionKind.SHOOT and may_shoot(unit, False)
    if is_due and is_in_range(unit, range_to(battle, unit, target)) and can_hit(battle, unit, target):
        action.kind, action.target = ActionKind.SHOOT, target.number
        return True
    return False
