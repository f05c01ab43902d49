"""The shooting phase."""

from sim.engine.recording import count, note
from sim.engine.state import Tables
from sim.games.napoleon.enums import GUARD_RANKS, LOG_SCALE, RANK, Arm, Counter, Happening
from sim.games.napoleon.rules.casualties import kill
from sim.games.napoleon.rules.pool_tables import roll_dead
from sim.games.napoleon.rules.rolls import Purpose, d6, key_for
from sim.games.napoleon.state import Battle, Unit, centres_apart
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, gap


@inline
def may_shoot(unit: Unit, is_ordered: bool) -> bool:
    """An order lets a marching unit shoot, and a gun that has moved. Nothing lets a unit in close combat."""
    is_ready = (unit.is_marching == 0) & ((unit.arm != Arm.ARTILLERY) | (unit.has_moved == 0))
    return (unit.range > 0) & (unit.combats == 0) & (is_ordered | is_ready)


@inline
def range_to(battle: Battle, unit: Unit, target: Unit) -> float:
    """The gap between them; or, where a rougher measure leads to the same shot, that."""
    most = centres_apart(unit, target)
    least = most - unit.radius - target.radius
    if most <= unit.range and least > max(unit.canister_range, battle.rules.short_range) + EPSILON:
        return most
    return gap(block_of(unit.at), block_of(target.at))


@inline
def is_in_range(unit: Unit, distance: float) -> bool:
    return distance <= unit.range + EPSILON


@inline
def ties_kill(battle: Battle, target: Unit, distance: float) -> bool:
    return (distance <= battle.rules.short_range + EPSILON) & (target.has_cover == 0)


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
        roll = d6(key_for(battle, unit.salt, Purpose.VOLLEY, 2 * unit.volleys))
        dice = min(dice, RANK * battle.rules.ranks_firing[roll - 1])
    key = key_for(battle, unit.salt, Purpose.VOLLEY, 2 * unit.volleys + 1)
    dead = min(roll_dead(tables, unit, dice, ties_kill(battle, target, distance), key), target.men)
    unit.volleys += 1
    count(battle.core, tables, Counter.VOLLEYS, unit.side, 1)
    exactly = gap(block_of(unit.at), block_of(target.at)) if len(tables.log) else 0.0  # only a replay tells it
    facts = dice, int(exactly * LOG_SCALE), dead, target.men - dead
    note(battle.core, tables, Happening.VOLLEY, unit.side, unit.number, target.number, facts)
    kill(battle, tables, unit, target, dead)
