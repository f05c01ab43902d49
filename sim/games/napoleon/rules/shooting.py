"""The shooting phase: who may shoot, range, canister, cover, and the ranks that fire."""

from sim.engine.recording import count, note
from sim.engine.state import Tables
from sim.games.napoleon.enums import GUARD_RANKS, LOG_SCALE, RANK, Arm, Counter, EventKind
from sim.games.napoleon.rules.casualties import kill
from sim.games.napoleon.rules.pool_tables import roll_dead
from sim.games.napoleon.rules.rolls import Purpose, d6, roll_key
from sim.games.napoleon.state import Battle, Unit, centres_apart
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, gap


@inline
def may_shoot(unit: Unit, is_ordered: bool) -> bool:
    """An order lets a marching unit shoot, and a gun that has moved. A unit in close combat never shoots."""
    is_ready = (unit.is_marching == 0) & ((unit.arm != Arm.ARTILLERY) | (unit.has_moved == 0))
    return (unit.range > 0) & (unit.combats == 0) & (is_ordered | is_ready)


@inline
def range_to(battle: Battle, unit: Unit, target: Unit) -> float:
    """The gap between them, or the quicker distance between their centres where that gives the same shot."""
    most = centres_apart(unit, target)
    least = most - unit.radius - target.radius
    if most <= unit.range and least > max(unit.canister_range, battle.settings.short_range) + EPSILON:
        return most
    return gap(block_of(unit.at), block_of(target.at))


@inline
def is_in_range(unit: Unit, distance: float) -> bool:
    return distance <= unit.range + EPSILON


@inline
def ties_kill(battle: Battle, target: Unit, distance: float) -> bool:
    return (distance <= battle.settings.short_range + EPSILON) & (target.has_cover == 0)


@inline
def most_dice(unit: Unit, distance: float) -> int:
    """A gun's pool, or the dice of infantry if all its ranks fire."""
    if unit.arm != Arm.ARTILLERY:
        return unit.men
    return unit.canister_dice if unit.canister_dice and distance <= unit.canister_range + EPSILON else unit.dice


@kernel
def shoot(battle: Battle, tables: Tables, unit: Unit, target: Unit) -> None:
    distance = range_to(battle, unit, target)
    dice = most_dice(unit, distance)
    if unit.is_guard:
        dice = min(dice, RANK * GUARD_RANKS)
    elif unit.arm == Arm.INFANTRY:
        roll = d6(roll_key(battle, unit.dice_key, Purpose.VOLLEY, 2 * unit.volleys))
        dice = min(dice, RANK * battle.settings.ranks_firing[roll - 1])
    key = roll_key(battle, unit.dice_key, Purpose.VOLLEY, 2 * unit.volleys + 1)
    dead = min(roll_dead(tables, unit, dice, ties_kill(battle, target, distance), key), target.men)
    unit.volleys += 1
    count(battle.core, tables, Counter.VOLLEYS, unit.side, 1)
    exact_range = gap(block_of(unit.at), block_of(target.at)) if len(tables.log) else 0.0  # only a replay needs it
    facts = dice, int(exact_range * LOG_SCALE), dead, target.men - dead
    note(battle.core, tables, EventKind.VOLLEY, unit.side, unit.number, target.number, facts)
    kill(battle, tables, unit, target, dead)
