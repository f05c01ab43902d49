"""Which enemy the heuristic player shoots at, and from how far."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.point_spending import spare_points
from sim.games.fire_and_sword.enums import FireMode, Step
from sim.games.fire_and_sword.rules.arcs_and_targets import Aim, aim_at, nearest_aim
from sim.games.fire_and_sword.rules.fire_modifiers import to_hit, volley_of
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, is_active, side_of, turns_left, unit_at, weights_of
from sim.jit import inline, kernel


@inline
def open_fire_range(battle: Battle, unit: Unit) -> float:
    """The longest range at which a unit fires. It is beyond long range only with ammunition to spare."""
    affordable = unit.weapon.maximum if unit.ammunition > turns_left(battle) else unit.weapon.long
    return min(unit.tactics.open_fire, affordable)


@kernel
def has_target(battle: Battle, unit: Unit) -> bool:
    """Whether a unit would have something to fire at, as things stand."""
    return nearest_aim(battle, unit, open_fire_range(battle, unit)).target != NOBODY


@kernel
def _target_value(battle: Battle, unit: Unit, aim: Aim, step: Step) -> float:
    target, volley = unit_at(battle, aim.target), volley_of(battle, unit, aim, FireMode.ONE_RANK.value, step)
    wounds = volley.dice * to_hit(battle, volley.skill) * (10 - volley.save)
    factor = 1.0 if is_active(target) else weights_of(battle, unit).target_fleeing
    return wounds * target.share / target.wounds_each * factor


@inline
def best_target(battle: Battle, unit: Unit, nearest: Aim, step: Step) -> Aim:
    """Any target but the nearest costs a point, so a side that also boosts Morale pays only to avoid a poor one."""
    theirs, tactics, target = enemy_of(battle, unit), side_of(battle, unit).tactics, unit_at(battle, nearest.target)
    is_poor = target.foe != NOBODY or target.skirmishers or not (target.fights and is_active(target))
    if not (tactics.spends_on_fire and (is_poor or not tactics.boosts_morale) and spare_points(battle, unit)):
        return nearest
    best, most = nearest, weights_of(battle, unit).target_change * _target_value(battle, unit, nearest, step)
    for number in range(theirs.first, theirs.end):
        if number != nearest.target and unit_at(battle, number).is_present:
            aim = aim_at(battle, unit, unit_at(battle, number), open_fire_range(battle, unit))
            value = 0.0 if aim.target == NOBODY else _target_value(battle, unit, aim, step)
            if value > most:
                best, most = aim, value
    return best
