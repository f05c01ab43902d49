"""The players' decisions about fire: when, at whom and how."""

from sim.engine.players import pick_any
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.reactions import any_boost, by_chance, is_random, spare_points, turns_left
from sim.games.fire_and_sword.enums import Mode, Order, Step
from sim.games.fire_and_sword.rules.arcs_and_range import Aim, aim_at, charger_of
from sim.games.fire_and_sword.rules.command import points_at_hand
from sim.games.fire_and_sword.rules.fire_modes import may_use, range_in, reach_of, to_hit, volley_of
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, is_steady, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON

HOLD_FIRE = -1
_MODES = len(Mode)
_WORTH_A_POINT = 1.4  # how much better another target must be
_ALREADY_RUNNING = 0.3  # what a hit on a fleeing unit is worth


@inline
def _farthest(battle: Battle, unit: Unit) -> float:
    """Shots at maximum range are taken only with ammunition to spare."""
    return min(unit.habits.farthest, unit.weapon.maximum if unit.ammunition > turns_left(battle) else unit.weapon.long)


@inline
def limit(battle: Battle, unit: Unit) -> float:
    """Beyond this a unit would hold its fire, so it need not look."""
    return reach_of(unit) - (0.0 if is_random(battle, unit) else unit.weapon.maximum - _farthest(battle, unit))


@inline
def has_salvo(battle: Battle, unit: Unit) -> bool:
    return unit.habits.salvo and unit.ammunition >= battle.rules.salvo_rounds


@inline
def would_wait(battle: Battle, unit: Unit, aim: Aim) -> bool:
    """For a charger to come close, or for a melee to break up."""
    if is_random(battle, unit):
        return by_chance(battle)
    tactics, target = side_of(battle, unit).tactics, unit_at(battle, aim.target)
    if charger_of(battle, unit) != NOBODY:
        wanted = min(unit.weapon.short if has_salvo(battle, unit) else unit.weapon.long, unit.habits.farthest)
        return aim.range > wanted and (battle.rules.free_held_fire or tactics.spends_on_fire)
    return target.foe != NOBODY and tactics.spends_on_fire and spare_points(battle, unit) > 0


@kernel
def _worth(battle: Battle, unit: Unit, aim: Aim, step: Step) -> float:
    target, volley = unit_at(battle, aim.target), volley_of(battle, unit, aim, Mode.ONE_RANK.value, step)
    wounds = volley.dice * to_hit(battle, volley.skill) * (10 - volley.save)
    return wounds * target.share / target.wounds_each * (1.0 if is_steady(target) else _ALREADY_RUNNING)


@inline
def choose_target(battle: Battle, unit: Unit, nearest: Aim, step: Step) -> Aim:
    """Any other than the nearest costs a point, so others are weighed only if that one is a poor target."""
    theirs, tactics, target = enemy_of(battle, unit), side_of(battle, unit).tactics, unit_at(battle, nearest.target)
    if is_random(battle, unit):
        enemy = unit_at(battle, theirs.first + pick_any(battle.core, theirs.end - theirs.first))
        can_pay = enemy.is_present and points_at_hand(battle, unit) > 0
        aim = aim_at(battle, unit, enemy, reach_of(unit)) if can_pay else nearest
        return nearest if aim.target == NOBODY else aim
    is_poor = target.foe != NOBODY or target.skirmishers or not (target.fights and is_steady(target))
    if not (tactics.spends_on_fire and (is_poor or not tactics.boosts_morale) and spare_points(battle, unit)):
        return nearest
    best, most = nearest, _WORTH_A_POINT * _worth(battle, unit, nearest, step)
    for number in range(theirs.first, theirs.end):
        if number != nearest.target and unit_at(battle, number).is_present:
            aim = aim_at(battle, unit, unit_at(battle, number), _farthest(battle, unit))
            worth = 0.0 if aim.target == NOBODY else _worth(battle, unit, aim, step)
            if worth > most:
                best, most = aim, worth
    return best


@inline
def _best_mode(battle: Battle, unit: Unit, aim: Aim, step: Step) -> int:
    """A salvo costs more ammunition, so it must bring more dice or a better aim than the alternative."""
    countermarches = unit.habits.countermarch and may_use(battle, unit, aim, Mode.COUNTERMARCH.value, step)
    if has_salvo(battle, unit) and may_use(battle, unit, aim, Mode.SALVO.value, step):
        ranks = min(unit.ranks, battle.rules.salvo_ranks)
        if ranks > 1 + countermarches or not (countermarches or unit.order == Order.DEFENCE):
            return Mode.SALVO.value
    if countermarches:
        return Mode.COUNTERMARCH.value
    if unit.habits.caracole and may_use(battle, unit, aim, Mode.CARACOLE.value, step):
        return Mode.CARACOLE.value
    return Mode.ONE_RANK.value


@inline
def choose_mode(battle: Battle, unit: Unit, aim: Aim, step: Step) -> int:
    """A legal way to fire, or `HOLD_FIRE`."""
    if is_random(battle, unit):
        mode = pick_any(battle.core, _MODES + 1) - 1
        mode = mode if mode == HOLD_FIRE or may_use(battle, unit, aim, mode, step) else Mode.ONE_RANK.value
        return mode if range_in(unit, aim, mode) <= unit.weapon.maximum + EPSILON else HOLD_FIRE
    mode = _best_mode(battle, unit, aim, step)
    if range_in(unit, aim, mode) > _farthest(battle, unit) + EPSILON:
        return HOLD_FIRE
    return mode if battle.rules.ones_always_hit or volley_of(battle, unit, aim, mode, step).skill > 0 else HOLD_FIRE


@inline
def shot_boost(battle: Battle, unit: Unit, step: Step) -> int:
    """If points are also kept for Morale, shots get only those that the last step will not need."""
    if is_random(battle, unit):
        return any_boost(battle, unit)
    tactics = side_of(battle, unit).tactics
    if not tactics.spends_on_fire or (tactics.boosts_morale and step != Step.MOVING_FIRE):
        return 0
    return max(spare_points(battle, unit) - 2 * tactics.boosts_morale, 0)
