"""The choices that fall in the middle of a rule. This is the only part of a player that the rules import."""

from sim.engine.players import plays_at_random
from sim.engine.state import Tables
from sim.games.custom_table.ai.heuristic import best_arrival, best_head_start
from sim.games.custom_table.ai.random_player import any_arrival, any_charge, any_of, any_point, any_target
from sim.games.custom_table.ai.target_choice import best_charge, best_foe, best_target
from sim.games.custom_table.rules.attacks import NO_ATTACK
from sim.games.custom_table.rules.shooting import aim
from sim.games.custom_table.state import Battle, Unit, unit_at
from sim.jit import inline, kernel


@kernel
def _may_shoot_as_forced(battle: Battle, tables: Tables, unit: Unit, weapon_set: int) -> bool:
    return aim(battle, tables, unit, unit_at(battle, battle.forced.target), weapon_set)[0] != NO_ATTACK


@inline
def pick_target(battle: Battle, tables: Tables, unit: Unit, weapon_set: int) -> int:
    """The enemy to shoot at, or NOBODY."""
    if plays_at_random(battle.core, unit.side):
        return any_target(battle, tables, unit, weapon_set)
    if battle.forced.is_set and _may_shoot_as_forced(battle, tables, unit, weapon_set):
        return battle.forced.target
    return best_target(battle, tables, unit, weapon_set)


@inline
def pick_charge(battle: Battle, tables: Tables, unit: Unit, distances: int) -> int:
    """The enemy to charge, or NOBODY. `distances` is where the action's charge is in the unit's profile."""
    if plays_at_random(battle.core, unit.side):
        return any_charge(battle, tables, unit, distances)
    return best_charge(battle, tables, unit, distances)


@inline
def pick_foe(battle: Battle, tables: Tables, unit: Unit) -> int:
    """One of the enemies with which it is locked."""
    return any_of(battle, unit.engaged) if plays_at_random(battle.core, unit.side) else best_foe(battle, tables, unit)


@inline
def pick_head_start(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    return any_point(battle) if plays_at_random(battle.core, unit.side) else best_head_start(battle, tables, unit)


@inline
def pick_arrival(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    return any_arrival(battle, unit) if plays_at_random(battle.core, unit.side) else best_arrival(battle, tables, unit)
