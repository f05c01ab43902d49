"""Whether the heuristic player has the initiative rolled again. The winner strikes first, but must also move first."""

from sim.engine.state import Tables
from sim.games.napoleon.ai.evaluation import charge_losses
from sim.games.napoleon.ai.outlook import battle_left
from sim.games.napoleon.enums import Arm, Reroll
from sim.games.napoleon.state import (
    ALL_UNITS,
    Battle,
    Side,
    Unit,
    heading_and_gap,
    may_be_within,
    nth_unit,
    side_at,
    unit_at,
)
from sim.jit import Array, inline, kernel, scratch, unsigned


@inline
def _attack_range(unit: Unit, enemy: Unit, advance: float) -> float:
    """From how far it can attack in a round, if the enemy comes nearer too. Guns gain little from going first."""
    return (unit.move + unit.range + enemy.move * advance) * (unit.arm <= Arm.CAVALRY)


@kernel
def _is_in_reach(battle: Battle, side: int) -> bool:
    ours, theirs, advance = side_at(battle, side), side_at(battle, 1 - side), battle.weights[side].reroll_enemy_advance
    for place in range(ours.end - 1, ours.first - 1, -1):  # backwards, since cavalry and infantry come last
        for other_place in range(theirs.end - 1, theirs.first - 1, -1):
            unit, enemy = nth_unit(battle, place), nth_unit(battle, other_place)
            reach = max(_attack_range(unit, enemy, advance), _attack_range(enemy, unit, advance))
            if may_be_within(unit, enemy, reach) and heading_and_gap(unit, enemy)[2] <= reach:
                return True
    return False


@kernel
def _charge_gain(battle: Battle, tables: Tables, unit: Unit, enemy: Unit) -> float:
    dead, lost = charge_losses(battle, tables, unit, enemy)
    return max(dead * enemy.share_per_man - lost * unit.share_per_man, 0.0)


@kernel
def _list_free(battle: Battle, ours: Side, found: Array[int]) -> int:
    """List the infantry and cavalry that are not in close combat, and count them."""
    count = 0
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        found[unsigned(count)] = unit.number
        count += (unit.arm <= Arm.CAVALRY) & (unit.combats == 0)
    return count


@kernel
def _measure_stakes(battle: Battle, tables: Tables) -> None:
    """What hangs on the initiative, in shares of an army's points. It is the same for both sides."""
    stakes, first_charge, second_charge = battle.stakes, 0.0, 0.0
    stakes.turn, stakes.firefights, stakes.approaches = battle.core.turn, 0.0, 0.0
    ours, theirs = scratch(ALL_UNITS), scratch(ALL_UNITS)
    their_count = _list_free(battle, battle.sides[1], theirs)
    for place in range(_list_free(battle, battle.sides[0], ours)):
        unit = unit_at(battle, ours[unsigned(place)])
        for other_place in range(their_count):
            enemy = unit_at(battle, theirs[unsigned(other_place)])
            reach = max(unit.move + unit.range, enemy.move + enemy.range)
            if not may_be_within(unit, enemy, reach):
                continue
            gap = heading_and_gap(unit, enemy)[2]
            if gap <= unit.move:
                first_charge = max(first_charge, _charge_gain(battle, tables, unit, enemy))
            if gap <= enemy.move:
                second_charge = max(second_charge, _charge_gain(battle, tables, enemy, unit))
            if unit.range and enemy.range and gap <= reach:
                at_stake = min(unit.men, enemy.men) * (unit.share_per_man + enemy.share_per_man)
                is_near = gap <= battle.settings.short_range + max(unit.move, enemy.move)
                stakes.firefights += at_stake * is_near
                stakes.approaches += at_stake * (not is_near)
    stakes.charges = first_charge + second_charge


@inline
def initiative_value(battle: Battle, tables: Tables, side: int) -> float:
    """What it gains to act first in this round. It is below 0 where it is better to see the enemy's moves."""
    stakes, weights = battle.stakes, battle.weights[side]
    if stakes.turn != battle.core.turn:
        _measure_stakes(battle, tables)
    volleys = weights.first_volley * stakes.firefights + weights.first_approach * stakes.approaches
    return weights.first_charge * stakes.charges + volleys + weights.first_move


@kernel
def prefers_reroll(battle: Battle, tables: Tables, side: int) -> bool:
    """A re-roll must gain more than it might later, which is the less the more of them are left."""
    ours, weights, has_won = side_at(battle, side), battle.weights[side], battle.initiative == side
    if ours.tactics.reroll != Reroll.IN_REACH:
        return ours.tactics.reroll == Reroll.ALWAYS and not has_won
    if not weights.weighs_initiative:
        return not has_won and _is_in_reach(battle, side)
    gain = initiative_value(battle, tables, side) * (-1 if has_won else 1)
    return gain > weights.reroll_cost * battle_left(battle, weights.order_last_rounds) / ours.rerolls
