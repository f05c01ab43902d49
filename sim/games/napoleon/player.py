"""Which unit acts next, and what it does. Moves are in `manoeuvres`, and a command's abilities in `staff_work`."""

from sim.engine.players import plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.appraisal import bout_worth, shot_worth
from sim.games.napoleon.close_combat import is_charging, member_of
from sim.games.napoleon.manoeuvres import manoeuvre
from sim.games.napoleon.shooting import may_shoot
from sim.games.napoleon.staff_work import choose_order
from sim.games.napoleon.state import Battle, Deed, Unit, in_line, on_the_table
from sim.games.napoleon.steering import best_charge
from sim.games.napoleon.terms import Arm, Phase
from sim.games.napoleon.whims import any_action, any_unit
from sim.jit import inline, kernel
from sim.tabletop.geometry import NEVER

# Those with little to decide move first, so that the others see more of the enemy's moves. A guard follows its ward.
_URGENCY = (2.0, 1.0, 4.0, 5.0)  # by arm
_GUARD_URGENCY, _CHARGE_URGENCY = 3.0, 6.0


@kernel
def begin_phase(battle: Battle, tables: Tables) -> None:
    for place in range(on_the_table(battle)):
        unit = in_line(battle, place)
        if battle.phase == Phase.MOVEMENT:
            unit.aim.urgency = _GUARD_URGENCY if unit.is_guard else _URGENCY[unit.arm]
            if unit.arm == Arm.CAVALRY and not unit.combats:
                enemy, worth = best_charge(battle, tables, unit, 0.0, NEVER)
                unit.aim.urgency = unit.aim.urgency if enemy == NOBODY else _CHARGE_URGENCY + worth
        elif battle.phase == Phase.SHOOTING:
            unit.aim.is_stale = 1
        else:
            unit.aim.has_fired = unit.volleys


@inline
def _choose_move(battle: Battle, tables: Tables, side: int) -> bool:
    ours, choice, most = battle.sides[side], NOBODY, 0.0
    for place in range(ours.first, ours.last):
        unit = in_line(battle, place)
        urgency = 0.0 if unit.has_acted | unit.combats else unit.aim.urgency
        choice, most = (unit.number if urgency > most else choice), max(urgency, most)
    battle.action.unit = choice
    if choice != NOBODY:
        manoeuvre(battle, tables, battle.units[choice])
    return choice != NOBODY


@inline
def _choose_shot(battle: Battle, tables: Tables, side: int) -> bool:
    """The best shot first, before the enemy can spoil it."""
    ours, action, best = battle.sides[side], battle.action, 0.0
    for place in range(ours.first, ours.last):
        unit = in_line(battle, place)
        if not unit.has_acted and may_shoot(unit, False):
            worth = shot_worth(battle, tables, unit)
            if worth > best:
                best, action.unit, action.deed, action.target = worth, unit.number, Deed.SHOOT, unit.aim.target
    return best > 0


@inline
def _choose_fight(battle: Battle, tables: Tables, side: int) -> bool:
    action, best = battle.action, -NEVER
    for index in range(battle.combat_count):
        combat = battle.combats[index]
        unit, enemy = member_of(battle, combat, side), member_of(battle, combat, 1 - side)
        if combat.is_due and not unit.has_acted:
            worth = bout_worth(battle, tables, unit, enemy, is_charging(unit, combat), is_charging(enemy, combat))
            if worth > best:
                best, action.unit, action.deed, action.target = worth, unit.number, Deed.FIGHT, index
    return best > -NEVER


@kernel
def choose_action(battle: Battle, tables: Tables, side: int, is_ordered: bool, first: int) -> bool:
    """Fill in `battle.action`. False if the side has no action to take, or gives no order."""
    battle.action.deed, battle.action.partner = Deed.NOTHING, NOBODY
    if plays_at_random(battle.core, side):
        return any_action(battle, side, is_ordered, first)
    if is_ordered:
        return choose_order(battle, tables, side, first)
    if battle.phase == Phase.MOVEMENT:
        return _choose_move(battle, tables, side)
    if battle.phase == Phase.SHOOTING:
        return _choose_shot(battle, tables, side)
    return _choose_fight(battle, tables, side)


@inline
def _cost_of_forfeit(battle: Battle, tables: Tables, unit: Unit) -> float:
    """NEVER for a unit that has no action to give up."""
    if unit.has_acted:
        return NEVER
    if battle.phase == Phase.SHOOTING:
        worth = shot_worth(battle, tables, unit) if may_shoot(unit, False) else 0.0
        return worth if worth > 0 else NEVER
    can_act = battle.phase == Phase.MOVEMENT and not unit.combats
    for index in range(battle.combat_count if battle.phase == Phase.CLOSE_COMBAT else 0):
        combat = battle.combats[index]
        can_act = can_act or (combat.is_due != 0 and member_of(battle, combat, unit.side).number == unit.number)
    return -float(unit.arm) if can_act else NEVER


@kernel
def choose_forfeit(battle: Battle, tables: Tables, side: int) -> int:
    """The unit whose action the side would miss least, among those that could act; NOBODY if none could."""
    if plays_at_random(battle.core, side):
        return any_unit(battle, side, False, NOBODY)
    ours, choice, least = battle.sides[side], NOBODY, NEVER
    for place in range(ours.first, ours.last):
        cost = _cost_of_forfeit(battle, tables, in_line(battle, place))
        if cost < least:
            choice, least = battle.line[place], cost
    return choice
