"""The heuristic player's orders: which one suits each unit, and which are paid for first."""

from enum import IntEnum

from sim.engine.bits import pop_lowest
from sim.engine.priority_queue import number_of, ranked, take_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai.charge_choice import best_charge, charge_priority
from sim.games.fire_and_sword.ai.danger import best_run
from sim.games.fire_and_sword.ai.estimates import volley_wounds
from sim.games.fire_and_sword.ai.evaluation import find_nearest_enemy, is_shooter, strength_of
from sim.games.fire_and_sword.ai.fire_mode_choice import countermarches, has_salvo
from sim.games.fire_and_sword.ai.manoeuvre_choice import next_manoeuvre
from sim.games.fire_and_sword.ai.objective_choice import assign_objective, best_objective, open_objectives
from sim.games.fire_and_sword.ai.point_spending import kept_for_bid
from sim.games.fire_and_sword.ai.positioning import is_staying, stand_off
from sim.games.fire_and_sword.ai.target_choice import has_target
from sim.games.fire_and_sword.enums import Arm, Manoeuvre, Order, Rank
from sim.games.fire_and_sword.rules.arcs_and_targets import nearest_aim
from sim.games.fire_and_sword.rules.order_points import UNAFFORDABLE, hand_over, issue_order, may_take, order_cost
from sim.games.fire_and_sword.state import (
    ALL_UNITS,
    Battle,
    Side,
    Unit,
    officer_at,
    side_at,
    side_of,
    turns_left,
    unit_at,
    weights_of,
)
from sim.jit import inline, lowest_bit, scratch, unsigned
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, Quadrant, block_of, quadrant


class ArmyOption(IntEnum):
    """Search's options for the whole army. After these come `CHANGES` for each unit that is free to act."""

    DEFAULT = 0
    BOLD = 1
    CAREFUL = 2
    IGNORE_OBJECTIVES = 3


ARMY_OPTIONS = len(ArmyOption)
CHANGES = 3  # changes 0 and 1 give a unit one of the two orders that it did not want
_OTHER_OBJECTIVE = 2


@inline
def is_free_to_act(unit: Unit) -> bool:
    return may_take(unit, Order.MOVE.value) and unit.foe == NOBODY


@inline
def _evaluate_unit(battle: Battle, unit: Unit, option: int) -> None:
    plan, arm = unit.ai, unit.speed.arm
    find_nearest_enemy(battle, unit)
    change = int(option == ArmyOption.CAREFUL) - int(option == ArmyOption.BOLD)
    plan.margin = side_of(battle, unit).tactics.charge_margin + weights_of(battle, unit).search_margin * change
    plan.had_target = unit.turn_flags.has_fired
    plan.lacks_target = unit.turn_flags.found_no_target & (plan.distance < unit.weapon.long)
    if unit.turn_flags.found_no_target and arm == Arm.FOOT and weights_of(battle, unit).fire_stand_off:
        is_near = plan.distance < max(unit.weapon.long, stand_off(battle, unit))
        plan.lacks_target = is_near and not has_target(battle, unit)
    objective = NOBODY
    if arm == Arm.GUN:
        reach = unit.weapon.long if unit.mounted else unit.weapon.maximum
        plan.lacks_target = nearest_aim(battle, unit, reach).target == NOBODY
    elif unit.fights and battle.settings.objective_count and option != ArmyOption.IGNORE_OBJECTIVES:
        objective = best_objective(battle, unit, NOBODY)
        if plan.change == _OTHER_OBJECTIVE:
            objective = best_objective(battle, unit, objective)
    assign_objective(battle, unit, objective)


@inline
def _would_withdraw(battle: Battle, unit: Unit) -> bool:
    """Whether a unit that is down to its last base does better to back away than to stand."""
    return unit.bases == 1 < unit.full_bases and best_run(battle, unit, 0.0, unit.speed.move) < 0


@inline
def _move_priority(battle: Battle, unit: Unit) -> float:
    """Those who are bound for the best objectives, and have least time to spare, move off first."""
    plan, weights = unit.ai, weights_of(battle, unit)
    priority = weights.priority_move
    if plan.to_go:
        points = battle.objectives[plan.objective].victory_points
        priority = weights.priority_objective + weights.priority_points * points / plan.units_sent
        spare = turns_left(battle) + 1 - plan.to_go / max(unit.speed.move, EPSILON)
        priority /= 1 + weights.priority_spare * max(spare, 0.0)
    return priority + weights.priority_horse * (unit.speed.arm == Arm.HORSE)


@inline
def _best_order(battle: Battle, unit: Unit) -> tuple[int, float]:
    """The order that suits a unit, and its priority."""
    priority = charge_priority(battle, unit)
    if priority:
        return Order.CHARGE.value, priority
    plan, stays, weights = unit.ai, unit.ai.stays, weights_of(battle, unit)
    is_horse, enemy = unit.speed.arm == Arm.HORSE, unit_at(battle, plan.enemy)
    if stays and _would_withdraw(battle, unit):  # with no order, it can do so for nothing
        return (Order.MOVE.value if unit.order == Order.DEFENCE else unit.order), weights.priority_withdraw
    kind = next_manoeuvre(battle, unit, stays).kind
    if kind != Manoeuvre.NONE and not (is_horse and kind <= Manoeuvre.REFORM):
        return Order.DEFENCE.value, weights.priority_manoeuvre
    if not stays:
        return Order.MOVE.value, _move_priority(battle, unit)
    if is_horse or not is_shooter(unit):
        is_facing = quadrant(block_of(unit.at), enemy.at.x, enemy.at.y) == Quadrant.FRONT
        return (unit.order if is_facing or not unit.fights else Order.MOVE.value), weights.priority_facing
    priority = weights.priority_fire + weights.priority_volley * volley_wounds(unit, enemy, plan.distance)
    if not countermarches(unit):
        return Order.DEFENCE.value, priority
    is_exposed = enemy.speed.arm == Arm.HORSE and plan.distance < enemy.speed.move
    is_pressed = is_exposed or plan.distance <= unit.weapon.short
    stands = is_pressed and has_salvo(battle, unit) and side_of(battle, unit).tactics.may_stand
    return (Order.DEFENCE.value if stands else Order.MOVE.value), priority


@inline
def _apply_change(battle: Battle, unit: Unit) -> bool:
    """Replace a unit's order with the one that search wants to try. False if that is a charge, and it has no target."""
    plan, change = unit.ai, unit.ai.change
    order = Order.MOVE.value if change == _OTHER_OBJECTIVE else 1 + (plan.wanted_order + change) % 3
    if order == Order.CHARGE:
        plan.target = best_charge(battle, unit, -INF)[0] if may_take(unit, order) else NOBODY
        if plan.target == NOBODY:
            return False
        plan.margin = -INF
    plan.wanted_order, plan.priority = order, weights_of(battle, unit).search_priority
    return True


@inline
def _pay_for(battle: Battle, tables: Tables, unit: Unit) -> None:
    """The officer for whom it is cheapest gives the order. A general hands points to a colonel if that costs less."""
    side, best, least = side_of(battle, unit), NOBODY, UNAFFORDABLE
    for place in range(side.officer_count):
        kept = side.tactics.reserve + kept_for_bid(battle, unit.side) * (place == 0)
        budget = side.officers[place].points - kept
        if budget > 0:
            cost = unit.ai.cost if place == max(unit.colonel, 0) else order_cost(battle, place, unit)
            if cost <= budget and cost <= least:
                best, least = place, cost
    general = side.officers[0]
    if general.rank == Rank.GENERAL and unit.colonel != NOBODY and best <= 0:
        colonel, cost = side.officers[unit.colonel], unit.ai.cost
        lacking = cost - colonel.points
        is_cheaper = 0 < lacking < least and lacking <= general.points - side.tactics.reserve
        if is_cheaper and hand_over(battle, tables, general, colonel, lacking):
            best, least = unit.colonel, cost
    if best != NOBODY:
        issue_order(battle, tables, officer_at(side, best), unit, unit.ai.wanted_order, least)


@inline
def _urgency(battle: Battle, unit: Unit) -> float:
    """The factor on a unit's priority. A strong unit does more with an order, and a distant one costs more."""
    weights, cost = weights_of(battle, unit), unit.ai.cost
    factor = weights.priority_gun if unit.speed.arm == Arm.GUN else 1.0
    factor *= 1 + weights.priority_strength * (strength_of(unit) - 1)
    return factor / (1 + weights.priority_cost * (cost - 1) * (cost != UNAFFORDABLE))


@inline
def _make_plan(battle: Battle, unit: Unit) -> None:
    plan = unit.ai
    plan.stays = is_staying(battle, unit)
    plan.wanted_order, plan.priority = _best_order(battle, unit)
    is_changed = 0 <= plan.change < CHANGES and _apply_change(battle, unit)
    if plan.wanted_order != unit.order:
        plan.cost = order_cost(battle, max(unit.colonel, 0), unit)
        plan.priority *= 1.0 if is_changed else _urgency(battle, unit)


@inline
def _evaluate_units(battle: Battle, side: Side, option: int) -> int:
    """Evaluate the units that are free to act, and return them as a bit mask. Horse choose objectives first."""
    free = horse = 0
    for place in range(side.end - side.first):
        unit = unit_at(battle, side.first + place)
        free |= int(is_free_to_act(unit)) << place
        horse |= int(unit.speed.arm == Arm.HORSE) << place
    open_objectives(battle, side, free)
    waiting, change = free, option - ARMY_OPTIONS
    while waiting:
        place = lowest_bit(waiting & horse or waiting)
        unit = unit_at(battle, side.first + place)
        unit.ai.change = change
        _evaluate_unit(battle, unit, option)
        waiting, change = waiting ^ 1 << place, change - CHANGES
    return free


@inline
def give_orders(battle: Battle, tables: Tables, side: int, option: int) -> None:
    """Give a side's orders, by priority. Option 0 is the heuristic player's own, and the others are search's."""
    ours, requests, count = side_at(battle, side), scratch(ALL_UNITS), 0
    free = _evaluate_units(battle, ours, option)
    while free:
        place, free = pop_lowest(free)
        unit = unit_at(battle, ours.first + place)
        _make_plan(battle, unit)
        requests[unsigned(count)] = ranked(-unit.ai.priority, unit.number)
        count += unit.ai.wanted_order != unit.order
    ours.targets = 0
    while count and (ours.officer_count > 1 or ours.officers[0].points):
        _pay_for(battle, tables, unit_at(battle, number_of(take_lowest(requests, count))))
        count -= 1
