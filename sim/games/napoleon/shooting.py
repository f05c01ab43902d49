"""The shooting phase."""

from sim.engine.recording import count, note
from sim.engine.state import Tables
from sim.games.napoleon.casualties import kill
from sim.games.napoleon.chart import units_crossed
from sim.games.napoleon.rolls import Purpose, d6, key_for
from sim.games.napoleon.state import Battle, Unit, centres_apart
from sim.games.napoleon.terms import GUARD_RANKS, LOG_SCALE, RANK, Arm, Counter, Happening
from sim.games.napoleon.volleys import roll_dead
from sim.jit import inline, kernel
from sim.tabletop.blocks import HAIR
from sim.tabletop.geometry import NEVER, block_of, gap, in_arc
from sim.tabletop.terrain import sees


@inline
def may_shoot(unit: Unit, is_ordered: bool) -> bool:
    """An order lets a marching unit shoot, and a gun that has moved. Nothing lets a unit in close combat."""
    is_barred = unit.is_marching or (unit.arm == Arm.ARTILLERY and unit.has_moved)
    return unit.range > 0 and not unit.combats and (is_ordered or not is_barred)


@inline
def range_to(battle: Battle, unit: Unit, target: Unit) -> float:
    """The gap between them; or, where a rougher measure leads to the same shot, that."""
    most = centres_apart(unit, target)
    least = most - unit.radius - target.radius
    if most <= unit.range and least > max(unit.canister_range, battle.rules.short_range) + HAIR:
        return most
    return gap(block_of(unit.at), block_of(target.at))


@inline
def is_in_range(unit: Unit, distance: float) -> bool:
    return distance <= unit.range + HAIR


@kernel
def can_hit(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Range aside: the target is in the front arc, not in close combat, and nothing lies between their centres."""
    x, y, to_x, to_y = unit.at.x, unit.at.y, target.at.x, target.at.y
    return (
        units_crossed(battle, x, y, to_x, to_y) <= 2
        and not target.combats
        and in_arc(block_of(unit.at), block_of(target.at))
        and sees(battle.surface, battle.rules.blocks_sight, x, y, to_x, to_y, NEVER)
    )


@inline
def ties_kill(battle: Battle, target: Unit, distance: float) -> bool:
    return (distance <= battle.rules.short_range + HAIR) & (target.has_cover == 0)


@inline
def most_dice(unit: Unit, distance: float) -> int:
    """A gun's pool, or the dice of infantry if all its ranks fire."""
    if unit.arm != Arm.ARTILLERY:
        return unit.men
    return unit.canister_dice if unit.canister_dice and distance <= unit.canister_range + HAIR else unit.dice


@kernel
def shoot(battle: Battle, tables: Tables, unit: Unit, target: Unit) -> None:
    distance = gap(block_of(unit.at), block_of(target.at))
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
    facts = dice, int(distance * LOG_SCALE), dead, target.men - dead
    note(battle.core, tables, Happening.VOLLEY, unit.side, unit.number, target.number, facts)
    kill(battle, tables, unit, target, dead)
