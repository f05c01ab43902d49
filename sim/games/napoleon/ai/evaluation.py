"""What the heuristic player expects to gain from an attack, in shares of an army's points."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import Arm, Phase
from sim.games.napoleon.rules.close_combat import combat_dice_of, modifiers_of
from sim.games.napoleon.rules.double_actions import orders_left
from sim.games.napoleon.rules.pool_tables import mean_dead, mean_pairs_won
from sim.games.napoleon.rules.shooting import is_in_range, most_dice, ties_kill
from sim.games.napoleon.state import Battle, Side, Unit, side_at, unit_at, weights_of
from sim.jit import inline, kernel, unsigned


@inline
def man_value(unit: Unit, judge: Unit) -> float:
    """What one of a unit's men is worth, by the weights of the side that `judge` is on."""
    return unit.ai.man_values[unsigned(judge.side)]


@inline
def evaluate_command_unit(battle: Battle, owner: Side) -> None:
    """A command unit is worth the abilities that it has left. Each side puts its own value on those."""
    if owner.command_unit == NOBODY:
        return
    for judge in range(2):
        unit, weights = unit_at(battle, owner.command_unit), battle.weights[judge]
        orders = orders_left(owner) + owner.rerolls / weights.command_rerolls + weights.command_base
        unit.ai.man_values[judge] = unit.share_per_man + weights.command_per_order * orders


@inline
def volley_dead(battle: Battle, tables: Tables, unit: Unit, target: Unit, distance: float) -> float:
    """The mean kills of a volley, or 0 out of range. Only a unit that has a range has volleys in the tables."""
    if not is_in_range(unit, distance):
        return 0.0
    return mean_dead(tables, unit, most_dice(unit, distance), ties_kill(battle, target, distance), target.men)


@inline
def kill_value(battle: Battle, unit: Unit, target: Unit, distance: float) -> float:
    """The value of shooting one of the target's men. It is higher if he could still fire back."""
    is_loaded = (target.arm == Arm.INFANTRY) & (target.has_acted == 0) & (distance <= target.range)
    return man_value(target, unit) * (weights_of(battle, unit).loaded_target if is_loaded else 1.0)


@inline
def volley_value(battle: Battle, tables: Tables, unit: Unit, target: Unit, distance: float) -> float:
    return volley_dead(battle, tables, unit, target, distance) * kill_value(battle, unit, target, distance)


@inline
def _net_value(battle: Battle, unit: Unit, enemy: Unit, dead: float, lost: float) -> float:
    return dead * man_value(enemy, unit) - side_at(battle, unit.side).tactics.caution * lost * man_value(unit, unit)


@kernel
def fight_value(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, is_charging: bool, is_charged: bool) -> float:
    """The net value of one close combat. For a charge that is not yet made, the later rounds count too."""
    ours, theirs, weights = combat_dice_of(unit), combat_dice_of(enemy), weights_of(battle, unit)
    modifier, their_modifier = modifiers_of(unit, enemy, is_charging, is_charged)
    dead = min(mean_pairs_won(battle, tables, ours, theirs, modifier), enemy.men)
    lost = min(mean_pairs_won(battle, tables, theirs, ours, their_modifier), unit.men)
    if battle.phase == Phase.MOVEMENT and is_charging:
        dead = weights.charge_kills * dead + (weights.charge_follow_up * (enemy.men - dead) if dead > lost else 0.0)
    return _net_value(battle, unit, enemy, dead, lost)


@kernel
def exchange_value(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, distance: float) -> float:
    """The net value of a volley each at this distance. The side with the initiative fires first.

    Enemy infantry that has yet to move, and is near enough, will probably charge instead if that suits it better.
    """
    dead = volley_dead(battle, tables, unit, enemy, distance) if unit.range else 0.0
    lost = volley_dead(battle, tables, enemy, unit, distance) if enemy.range else 0.0
    weights = weights_of(battle, unit)
    if battle.initiative == unit.side:
        lost *= 1 - weights.silenced_fire * dead / enemy.men
    else:
        dead *= 1 - weights.silenced_fire * lost / unit.men
    value = _net_value(battle, unit, enemy, dead, lost)
    if enemy.arm == Arm.INFANTRY and distance <= enemy.move and not enemy.has_acted:
        value += weights.enemy_charge_chance * min(fight_value(battle, tables, unit, enemy, False, True) - value, 0.0)
    return value
