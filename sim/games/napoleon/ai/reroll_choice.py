"""Whether the heuristic player has the initiative rolled again. The winner strikes first, but must also move first."""

from sim.engine.state import Tables
from sim.games.napoleon.ai.evaluation import charge_losses
from sim.games.napoleon.ai.outlook import battle_left
from sim.games.napoleon.ai.scans import LIST_LENGTH, enemies_in_reach
from sim.games.napoleon.enums import Arm, Reroll
from sim.games.napoleon.state import Battle, Side, Unit, heading_and_gap, may_be_within, nth_unit, side_at, unit_at
from sim.jit import inline, kernel, scratch, unsigned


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
def _best_charge_gain(battle: Battle, tables: Tables, ours: Side) -> float:
    """The most that a charge by the side's cavalry would gain at once, in shares of an army's points."""
    best, near = 0.0, scratch(LIST_LENGTH)
    for place in range(ours.end - 1, ours.first - 1, -1):
        unit = nth_unit(battle, place)
        if unit.arm != Arm.CAVALRY:
            break  # see MOVE_ORDER
        for other in range(0 if unit.combats else enemies_in_reach(battle, unit, unit.move, near)):
            enemy = unit_at(battle, near[unsigned(other)])
            dead, lost = charge_losses(battle, tables, unit, enemy)
            is_free = (enemy.arm <= Arm.CAVALRY) & (enemy.combats == 0)  # no other could strike first or get away
            best = max(best, (dead * enemy.share_per_man - lost * unit.share_per_man) * is_free)
    return best


@inline
def initiative_value(battle: Battle, tables: Tables, side: int) -> float:
    """What it gains to act first in this round. The stakes are the same for both sides: each one's best charge."""
    if battle.stakes_turn != battle.core.turn:
        battle.stakes_turn, battle.stakes = battle.core.turn, 0.0
        for each in range(2):
            battle.stakes += _best_charge_gain(battle, tables, side_at(battle, each))
    return battle.weights[side].first_charge * battle.stakes + battle.weights[side].first_move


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
