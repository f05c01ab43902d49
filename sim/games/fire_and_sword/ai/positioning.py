"""Where the heuristic player wants a unit to be. Its orders and its moves both follow from this."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.evaluation import is_shooter
from sim.games.fire_and_sword.ai.fire_mode_choice import caracoles, has_salvo
from sim.games.fire_and_sword.ai.manoeuvre_choice import needs_restocking
from sim.games.fire_and_sword.ai.target_choice import open_fire_range
from sim.games.fire_and_sword.enums import Arm, Manoeuvre
from sim.games.fire_and_sword.rules.constants import SMALL_SHIFT
from sim.games.fire_and_sword.rules.special_manoeuvres import supplier
from sim.games.fire_and_sword.state import Battle, Unit, is_active, side_of, turns_left, unit_at, weights_of
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, length


@inline
def stand_off(battle: Battle, unit: Unit) -> float:
    """How near a unit wants to be to the enemy. Horse that shoot badly from the saddle wait within charge reach."""
    tactics, speed, weights = side_of(battle, unit).tactics, unit.speed, weights_of(battle, unit)
    if is_shooter(unit) and (speed.arm != Arm.HORSE or unit.saddle_shot or unit.mounting_cost > 0):
        wants_salvo = tactics.seeks_salvo and has_salvo(battle, unit)
        short, wanted = unit.weapon.short, unit.tactics.close_to
        if wants_salvo:
            return short
        if battle.settings.objective_count:
            return wanted - weights.fire_close_in * (wanted - short)
        farther = wanted + weights.fire_stand_off * (wanted - short)  # whoever must come to the other loses a volley
        return max(min(farther, open_fire_range(battle, unit) - SMALL_SHIFT), wanted)
    return weights.charge_stand_off * (speed.move + speed.extra)


@inline
def has_target_near(battle: Battle, unit: Unit) -> bool:
    """Whether a unit on its way to an objective has the time and a reason to deal with the enemy first."""
    plan, move = unit.ai, unit.speed.move
    turns = turns_left(battle) - weights_of(battle, unit).objective_spare_turns
    if plan.to_go > move * turns or plan.lacks_target or not is_shooter(unit):
        return False
    if caracoles(unit):
        return plan.distance < move
    halt = unit.weapon.short + weights_of(battle, unit).fire_halt * (unit.weapon.long - unit.weapon.short)
    return unit.speed.arm == Arm.FOOT and plan.to_go > 0 and plan.distance <= halt


@inline
def seeks_enemy(battle: Battle, unit: Unit) -> bool:
    return unit.ai.objective == NOBODY or has_target_near(battle, unit)


@kernel
def unit_to_supply(battle: Battle, wagon: Unit) -> int:
    """The nearest friend that needs restocking, or `NOBODY` if a wagon already touches that friend."""
    side, best, least = side_of(battle, wagon), NOBODY, INF
    for number in range(side.first, side.end):
        friend = unit_at(battle, number)
        if wagon.supplies and is_active(friend) and needs_restocking(battle, friend) and number != wagon.number:
            distance = length(friend.at.x - wagon.at.x, friend.at.y - wagon.at.y)
            if distance < least:
                best, least = number, distance
    is_served = best != NOBODY and supplier(battle, unit_at(battle, best), Manoeuvre.RESUPPLY.value) != NOBODY
    return NOBODY if is_served else best


@inline
def is_staying(battle: Battle, unit: Unit) -> bool:
    """Whether a unit is where it wants to be, or within a shift of it."""
    plan = unit.ai
    if not unit.fights:
        return unit_to_supply(battle, unit) == NOBODY
    if unit.speed.arm == Arm.GUN:
        return not (unit.mounted or plan.lacks_target) or unit.speed.move == 0
    if not seeks_enemy(battle, unit):
        return plan.to_go == 0
    slack = 0.0 if unit.speed.arm == Arm.HORSE or not is_shooter(unit) else SMALL_SHIFT
    return plan.distance <= stand_off(battle, unit) + slack and not (plan.lacks_target or caracoles(unit))
