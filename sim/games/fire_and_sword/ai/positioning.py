"""Where the heuristic player wants a unit to be. Its orders and its moves both follow from this."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.evaluation import is_shooter
from sim.games.fire_and_sword.ai.fire_choice import has_salvo
from sim.games.fire_and_sword.ai.manoeuvre_choice import is_running_short
from sim.games.fire_and_sword.ai.reactions import turns_left
from sim.games.fire_and_sword.enums import SMALL_SHIFT, Arm, Manoeuvre
from sim.games.fire_and_sword.rules.special_manoeuvres import supplier
from sim.games.fire_and_sword.state import Battle, Unit, is_steady, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, length

_SPRINGBOARD = 0.6  # the share of its charge reach at which a unit with nothing to shoot waits


@inline
def countermarches(unit: Unit) -> bool:
    return unit.habits.countermarch and unit.ranks > 1


@inline
def caracoles(unit: Unit) -> bool:
    return unit.habits.caracole and unit.ranks > 1 and is_shooter(unit)


@inline
def stand_off(battle: Battle, unit: Unit) -> float:
    """How near it wants to be to the enemy. Horse who shoot badly from the saddle would rather be ready to charge."""
    tactics, gait = side_of(battle, unit).tactics, unit.gait
    if is_shooter(unit) and (gait.arm != Arm.HORSE or unit.saddle_shot or unit.mounting_cost > 0):
        is_close_work = tactics.seeks_salvo and has_salvo(battle, unit)
        return unit.weapon.short if is_close_work else unit.habits.close_to
    return _SPRINGBOARD * (gait.move + gait.extra)


@inline
def has_target_near(battle: Battle, unit: Unit) -> bool:
    """Whether a unit on its way to an objective has the time and a reason to deal with the enemy first."""
    plan, move = unit.plan, unit.gait.move
    if plan.journey > move * (turns_left(battle) - 1) or plan.is_blind or not is_shooter(unit):
        return False
    if caracoles(unit):
        return plan.distance < move
    return unit.gait.arm == Arm.FOOT and plan.journey > 0 and plan.distance <= unit.weapon.short


@inline
def seeks_enemy(battle: Battle, unit: Unit) -> bool:
    return unit.plan.objective == NOBODY or has_target_near(battle, unit)


@kernel
def customer(battle: Battle, wagon: Unit) -> int:
    """The nearest friend who is running short, unless a wagon touches him already."""
    side, best, least = side_of(battle, wagon), NOBODY, INF
    for number in range(side.first, side.end):
        friend = unit_at(battle, number)
        if wagon.supplies and is_steady(friend) and is_running_short(friend) and number != wagon.number:
            distance = length(friend.at.x - wagon.at.x, friend.at.y - wagon.at.y)
            if distance < least:
                best, least = number, distance
    is_served = best != NOBODY and supplier(battle, unit_at(battle, best), Manoeuvre.RESUPPLY.value) != NOBODY
    return NOBODY if is_served else best


@inline
def is_staying(battle: Battle, unit: Unit) -> bool:
    """Whether it is where it wants to be, or within a shift of it."""
    plan = unit.plan
    if not unit.fights:
        return customer(battle, unit) == NOBODY
    if unit.gait.arm == Arm.GUN:
        return not (unit.mounted or plan.is_blind) or unit.gait.move == 0
    if not seeks_enemy(battle, unit):
        return plan.journey == 0
    slack = 0.0 if unit.gait.arm == Arm.HORSE or not is_shooter(unit) else SMALL_SHIFT
    return plan.distance <= stand_off(battle, unit) + slack and not (plan.is_blind or caracoles(unit))
