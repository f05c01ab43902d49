"""One unit's activation: it moves, shoots and charges, as far as its action has these."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.ai.reactions import pick_charge, pick_foe, pick_target
from sim.games.custom_table.enums import NO_ACTION, Counter, EventKind, Purpose, Tested
from sim.games.custom_table.rules.charges import charge
from sim.games.custom_table.rules.lookup import may_take, of_action, rolled_distance
from sim.games.custom_table.rules.melee import fight
from sim.games.custom_table.rules.morale import must_recover, recover
from sim.games.custom_table.rules.movement import may_move, move_towards
from sim.games.custom_table.rules.rolls import roll_key
from sim.games.custom_table.rules.shooting import shoot
from sim.games.custom_table.state import Battle, Order, Unit, is_standing, mark_changed, side_at, unit_at
from sim.jit import inline, kernel


@inline
def _may_go_on(battle: Battle, unit: Unit) -> bool:
    """Dangerous ground may have destroyed or shaken it."""
    return is_standing(battle, unit) and not must_recover(battle, unit)


@inline
def _move(battle: Battle, tables: Tables, unit: Unit, order: Order) -> None:
    distances = of_action(tables, unit, order.action, at.MOVE_AT)
    if distances and may_move(battle, unit):
        allowance = rolled_distance(tables, unit, distances, roll_key(battle, unit, Purpose.MOVE, 0))
        move_towards(battle, tables, unit, order.x, order.y, allowance)


@inline
def _shoot_and_charge(battle: Battle, tables: Tables, unit: Unit, action: int, target: int) -> None:
    weapon_set = of_action(tables, unit, action, at.WEAPON_SET)
    shot = pick_target(battle, tables, unit, weapon_set) if weapon_set else NOBODY
    if shot != NOBODY:
        shoot(battle, tables, unit, unit_at(battle, shot), weapon_set)
    distances = of_action(tables, unit, action, at.CHARGE_AT)
    if distances:
        if target == NOBODY or not is_standing(battle, unit_at(battle, target)):
            target = pick_charge(battle, tables, unit, distances)
        if target != NOBODY:
            allowance = rolled_distance(tables, unit, distances, roll_key(battle, unit, Purpose.CHARGE, 0))
            charge(battle, tables, unit, unit_at(battle, target), allowance)


@kernel
def activate(battle: Battle, tables: Tables, order: Order) -> None:
    """A unit that is still locked in melee fights. A shaken one recovers: in place of its action, or after it."""
    unit, settings = unit_at(battle, order.unit), battle.settings
    side_at(battle, unit.side).waiting &= ~(1 << unit.number)
    unit.struck_back, unit.recovering = False, unit.shaken
    mark_changed(battle, unit)
    count(battle.core, tables, Counter.ACTIVATIONS, unit.side, 1)
    acts = order.action != NO_ACTION and may_take(tables, unit, order.action) and not must_recover(battle, unit)
    note(
        battle.core,
        tables,
        EventKind.ACTIVATE,
        unit.side,
        unit.number,
        NOBODY,
        (order.action if acts else NO_ACTION, 0, 0, 0),
    )
    if must_recover(battle, unit):
        recover(battle, tables, unit)
        return
    if acts:
        _move(battle, tables, unit, order)
    if unit.engaged:
        fight(battle, tables, unit, unit_at(battle, pick_foe(battle, tables, unit)), False)
    elif acts and _may_go_on(battle, unit):
        _shoot_and_charge(battle, tables, unit, order.action, order.target)
    if unit.recovering and settings.tested != Tested.EACH_ROUND and is_standing(battle, unit):
        recover(battle, tables, unit)
