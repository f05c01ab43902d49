"""The heuristic player's move for one unit."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.charge_choice import try_charge
from sim.games.napoleon.ai.manoeuvres import nearest_enemy, steer
from sim.games.napoleon.ai.merge_choice import try_merge, wants_men
from sim.games.napoleon.ai.scripted_moves import follow_script
from sim.games.napoleon.ai.spot_choice import choose_spot
from sim.games.napoleon.ai.target_choice import choose_target
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.state import Battle, Unit, centres_apart, heading_and_gap, may_be_within, side_at, weights_of
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, block_of, in_arc


@kernel
def _move_gun(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Only if it has no target, since a move costs its shot: for more men, to come into range, or to turn."""
    ours, weights = side_at(battle, unit.side), weights_of(battle, unit)
    if unit.ai.had_target or (wants_men(ours, unit) and try_merge(battle, unit)):
        return
    enemy = nearest_enemy(battle, unit)
    ux, uy, distance = heading_and_gap(unit, enemy)
    is_far = distance > unit.range - weights.range_margin
    if is_far or not in_arc(block_of(unit.at), block_of(enemy.at)):
        choose_target(battle, tables, unit)
        if unit.ai.target == NOBODY:
            steer(battle, unit, ux, uy, INF if is_far and ours.aggression > 0 else 0.0)


@inline
def _weighs_spots(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    """That takes time, so it is kept for when the enemy is near. A command unit also waits until it has been hit."""
    weights = weights_of(battle, unit)
    if unit.is_marching or (unit.arm == Arm.COMMAND and unit.men == unit.full_men):
        return False
    within = weights.infantry_spots_within if unit.arm == Arm.INFANTRY else weights.rider_spots_within
    return centres_apart(unit, enemy) < within


@inline
def _charges(battle: Battle, tables: Tables, unit: Unit, nearest: Unit) -> bool:
    weights = weights_of(battle, unit)
    least = weights.least_infantry_charge if unit.arm == Arm.INFANTRY else weights.least_cavalry_charge
    is_near = may_be_within(unit, nearest, unit.move) | (battle.combat_count > 0)  # only those can be nearer
    return is_near & may_charge(unit, False) and try_charge(battle, tables, unit, least)


@kernel
def choose_move(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Write the unit's move in `battle.action`, or leave that as it is if the unit stays."""
    if unit.arm == Arm.ARTILLERY:
        _move_gun(battle, tables, unit)
        return
    enemy = nearest_enemy(battle, unit)
    if not _weighs_spots(battle, unit, enemy):
        follow_script(battle, tables, unit, enemy)
    elif not _charges(battle, tables, unit, enemy):
        choose_spot(battle, tables, unit, enemy)
