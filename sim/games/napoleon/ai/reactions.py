"""Choices in the middle of a rule: whether to re-roll the initiative or contest an order, and which action to lose."""

from sim.engine.players import plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.double_action_choice import cheapest_forfeit
from sim.games.napoleon.ai.random_player import flip_coin, random_unit
from sim.games.napoleon.ai.reroll_choice import prefers_reroll
from sim.games.napoleon.state import Battle, side_at
from sim.jit import inline


@inline
def wants_reroll(battle: Battle, tables: Tables, side: int) -> bool:
    return flip_coin(battle.core) if plays_at_random(battle.core, side) else prefers_reroll(battle, tables, side)


@inline
def wants_contest(battle: Battle, side: int) -> bool:
    return not plays_at_random(battle.core, side) or flip_coin(battle.core)


@inline
def choose_forfeit(battle: Battle, tables: Tables, side: int) -> int:
    """The unit that loses its action to the enemy's double action, or NOBODY."""
    if plays_at_random(battle.core, side):
        return random_unit(battle, side, False, NOBODY)
    return cheapest_forfeit(battle, tables, side_at(battle, side))
