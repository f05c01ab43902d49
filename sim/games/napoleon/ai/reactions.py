"""Choices in the middle of a rule: whether to re-roll the initiative or contest an order, and which action to lose."""

from sim.engine.players import plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.double_action_choice import cheapest_forfeit
from sim.games.napoleon.ai.random_player import flip_coin, random_unit
from sim.games.napoleon.enums import Arm, Reroll
from sim.games.napoleon.state import Battle, Unit, heading_and_gap, may_be_within, nth_unit, side_at
from sim.jit import inline, kernel


@inline
def _attack_range(unit: Unit, enemy: Unit, advance: float) -> float:
    """From how far it can attack in a round, if the enemy comes nearer too. Guns gain little from going first."""
    return (unit.move + unit.range + enemy.move * advance) * (unit.arm <= Arm.CAVALRY)


@kernel
def wants_reroll(battle: Battle, side: int, has_won: bool) -> bool:
    ours, theirs, advance = side_at(battle, side), side_at(battle, 1 - side), battle.weights[side].reroll_enemy_advance
    if plays_at_random(battle.core, side):
        return flip_coin(battle.core)
    if has_won or ours.tactics.reroll != Reroll.IN_REACH:
        return ours.tactics.reroll == Reroll.ALWAYS and not has_won
    for place in range(ours.end - 1, ours.first - 1, -1):  # backwards, since cavalry and infantry come last
        for other_place in range(theirs.end - 1, theirs.first - 1, -1):
            unit, enemy = nth_unit(battle, place), nth_unit(battle, other_place)
            reach = max(_attack_range(unit, enemy, advance), _attack_range(enemy, unit, advance))
            if may_be_within(unit, enemy, reach) and heading_and_gap(unit, enemy)[2] <= reach:
                return True
    return False


@inline
def wants_contest(battle: Battle, side: int) -> bool:
    return not plays_at_random(battle.core, side) or flip_coin(battle.core)


@inline
def choose_forfeit(battle: Battle, tables: Tables, side: int) -> int:
    """The unit that loses its action to the enemy's double action, or NOBODY."""
    if plays_at_random(battle.core, side):
        return random_unit(battle, side, False, NOBODY)
    return cheapest_forfeit(battle, tables, side_at(battle, side))
