"""What the heuristic player expects to gain from an attack, in shares of an army's points."""

from sim.engine.state import Tables
from sim.games.napoleon.enums import Arm, Phase
from sim.games.napoleon.rules.close_combat import combat_pool, modifiers_of
from sim.games.napoleon.rules.pool_tables import mean_dead, mean_pairs_won
from sim.games.napoleon.rules.shooting import is_in_range, most_dice, ties_kill
from sim.games.napoleon.state import Battle, Unit, side_at, weights_of
from sim.jit import inline, kernel, unsigned


@inline
def man_value(unit: Unit, judge: Unit) -> float:
    """What one of a unit's men is worth, by the weights of the side that `judge` is on."""
    return unit.ai.man_values[unsigned(judge.side)]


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


@inline
def _mean_losses(
    battle: Battle, tables: Tables, units: tuple[Unit, Unit], men: tuple[int, int], modifiers: tuple[int, int]
) -> tuple[float, float]:
    unit, enemy = units
    ours, theirs = combat_pool(unit.arm, men[0], unit.combat_dice), combat_pool(enemy.arm, men[1], enemy.combat_dice)
    dead = min(mean_pairs_won(battle, tables, ours, theirs, modifiers[0]), men[1])
    return dead, min(mean_pairs_won(battle, tables, theirs, ours, modifiers[1]), men[0])


@inline
def charge_losses(battle: Battle, tables: Tables, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """The mean men that a charge by the unit kills, and loses."""
    return _mean_losses(battle, tables, (unit, enemy), (unit.men, enemy.men), modifiers_of(unit, enemy, True, False))


@inline
def mean_fight(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, men: int, theirs: int) -> tuple[float, float]:
    """The same for a later round, between so many men."""
    return _mean_losses(battle, tables, (unit, enemy), (men, theirs), modifiers_of(unit, enemy, False, False))


@kernel
def fight_value(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, is_charging: bool, is_charged: bool) -> float:
    """The net value of one close combat. For a charge that is not yet made, the later rounds count too."""
    weights, modifiers = weights_of(battle, unit), modifiers_of(unit, enemy, is_charging, is_charged)
    dead, lost = _mean_losses(battle, tables, (unit, enemy), (unit.men, enemy.men), modifiers)
    if battle.phase == Phase.MOVEMENT and is_charging:
        later = mean_fight(battle, tables, unit, enemy, int(unit.men - lost + 0.5), int(enemy.men - dead + 0.5))
        kills = weights.infantry_charge_kills if unit.arm == Arm.INFANTRY else weights.charge_kills
        dead = kills * dead + (weights.charge_follow_up * (enemy.men - dead) if dead > lost else 0.0)
        dead, lost = dead + weights.charge_second_round * later[0], lost + weights.charge_second_round * later[1]
        dead *= weights.charge_engaged if enemy.combats else 1.0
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
