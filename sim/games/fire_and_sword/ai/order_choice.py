"""The heuristic player's orders: what each unit should do, and which of those wishes the points go on."""

from enum import IntEnum

from sim.engine.bits import pop_lowest
from sim.engine.rankings import number_of, ranked, take_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai.evaluation import best_charge, best_objective, is_shooter, look_round, send, set_claims
from sim.games.fire_and_sword.ai.fire_choice import has_salvo
from sim.games.fire_and_sword.ai.manoeuvre_choice import next_chore
from sim.games.fire_and_sword.ai.positioning import caracoles, countermarches, is_staying
from sim.games.fire_and_sword.ai.reactions import kept_for_bid, turns_left
from sim.games.fire_and_sword.enums import Arm, Manoeuvre, Order, Rank
from sim.games.fire_and_sword.rules.arcs_and_range import nearest_aim
from sim.games.fire_and_sword.rules.command import BEYOND_MEANS, hand_over, issue, may_take, order_cost
from sim.games.fire_and_sword.state import EVERYONE, Battle, Side, Unit, officer_at, side_at, side_of, unit_at
from sim.jit import inline, lowest_bit, scratch, unsigned
from sim.tabletop.geometry import INF, Quadrant, block_of, quadrant


class Scheme(IntEnum):
    """Search's options for the whole army. After these come `CHANGES` for each unit that is free to act."""

    USUAL = 0
    BOLD = 1
    WARY = 2
    IGNORE_OBJECTIVES = 3


SCHEMES = len(Scheme)
CHANGES = 3  # either of the orders that it would not have had, or another objective
_BOLDNESS = 2.5
_FIRST_CALL = 100.0
_GUNS_WAIT = 0.2  # a gun is one base, so it gets the points that the others leave


@inline
def is_free_to_act(unit: Unit) -> bool:
    return may_take(unit, Order.MOVE.value) and unit.foe == NOBODY


@inline
def _survey(battle: Battle, unit: Unit, option: int) -> None:
    plan, arm = unit.plan, unit.gait.arm
    look_round(battle, unit)
    plan.margin = side_of(battle, unit).tactics.charge_margin
    plan.margin += _BOLDNESS * (int(option == Scheme.WARY) - int(option == Scheme.BOLD))
    plan.is_blind = unit.doings.found_no_target & (plan.distance < unit.weapon.long)
    objective = NOBODY
    if arm == Arm.GUN:
        plan.is_blind = nearest_aim(battle, unit, unit.weapon.long if unit.mounted else unit.weapon.maximum).target < 0
    elif unit.fights and battle.rules.objective_count and option != Scheme.IGNORE_OBJECTIVES:
        objective = best_objective(battle, unit, NOBODY)
        if plan.change == CHANGES - 1:
            objective = best_objective(battle, unit, objective)
    send(battle, unit, objective)


@inline
def _would_charge(battle: Battle, unit: Unit) -> float:
    """How much, or 0. In the last turn a unit that is needed on an objective goes there, or stays."""
    plan, gait = unit.plan, unit.gait
    if plan.distance > gait.move + gait.extra or not may_take(unit, Order.CHARGE.value):
        return 0.0
    if side_of(battle, unit).tactics.seeks_caracole and caracoles(unit):
        return 0.0
    if turns_left(battle) == 0 and plan.objective != NOBODY and plan.claim == 1:
        objective = battle.objectives[plan.objective]
        enemy = unit_at(battle, plan.enemy)
        if abs(enemy.at.x - objective.x) + abs(enemy.at.y - objective.y) > 1.5 * objective.radius + enemy.radius:
            return 0.0
    plan.target, lead = best_charge(battle, unit, plan.margin)
    return 0.0 if plan.target == NOBODY else 1.5 + max(lead, 0.0)


@inline
def _haste(battle: Battle, unit: Unit) -> float:
    """Those who are bound for the best objectives move off first."""
    if unit.plan.journey == 0:
        return 2.0
    objective = battle.objectives[unit.plan.objective]
    return 4.0 + 1.5 * objective.victory_points / unit.plan.claim


@inline
def _wish(battle: Battle, unit: Unit) -> tuple[int, float]:
    """The order that suits a unit, and how much that matters."""
    urgency = _would_charge(battle, unit)
    if urgency:
        return Order.CHARGE.value, urgency
    plan, stays = unit.plan, unit.plan.stays
    is_horse, enemy = unit.gait.arm == Arm.HORSE, unit_at(battle, plan.enemy)
    chore = next_chore(battle, unit, stays).kind
    if chore != Manoeuvre.NONE and not (is_horse and chore <= Manoeuvre.REFORM):
        return Order.DEFENCE.value, 2.5
    if not stays:
        return Order.MOVE.value, _haste(battle, unit) + 0.5 * is_horse
    if is_horse or not is_shooter(unit):
        is_facing = quadrant(block_of(unit.at), enemy.at.x, enemy.at.y) == Quadrant.FRONT
        return (unit.order if is_facing or not unit.fights else Order.MOVE.value), 0.5
    if not countermarches(unit):
        return Order.DEFENCE.value, 1.5
    is_exposed = enemy.gait.arm == Arm.HORSE and plan.distance < enemy.gait.move
    is_pressed = is_exposed or plan.distance <= unit.weapon.short
    stands = is_pressed and has_salvo(battle, unit) and side_of(battle, unit).tactics.may_stand
    return (Order.DEFENCE.value if stands else Order.MOVE.value), 1.5


@inline
def _overrule(battle: Battle, unit: Unit) -> None:
    plan, change = unit.plan, unit.plan.change
    wish = 1 + (plan.wish + change) % 3 if change < 2 else Order.MOVE.value
    if wish == Order.CHARGE:
        plan.target = best_charge(battle, unit, -INF)[0] if may_take(unit, wish) else NOBODY
        if plan.target == NOBODY:
            return
        plan.margin = -INF
    plan.wish, plan.urgency = wish, _FIRST_CALL


@inline
def _pay_for(battle: Battle, tables: Tables, unit: Unit) -> None:
    """The officer who can do it cheapest. A general hands points to the colonel if that is cheaper than ordering."""
    side, best, least = side_of(battle, unit), NOBODY, BEYOND_MEANS
    for place in range(side.officer_count):
        kept = side.tactics.reserve + kept_for_bid(battle, unit.side) * (place == 0)
        budget = side.officers[place].points - kept
        if budget > 0:
            cost = order_cost(battle, place, unit)
            if cost <= budget and cost <= least:
                best, least = place, cost
    general = side.officers[0]
    if general.rank == Rank.GENERAL and unit.colonel != NOBODY and best <= 0:
        colonel, cost = side.officers[unit.colonel], order_cost(battle, unit.colonel, unit)
        lacking = cost - colonel.points
        is_cheaper = 0 < lacking < least and lacking <= general.points - side.tactics.reserve
        if is_cheaper and hand_over(battle, tables, general, colonel, lacking):
            best, least = unit.colonel, cost
    if best != NOBODY:
        issue(battle, tables, officer_at(side, best), unit, unit.plan.wish, least)


@inline
def _make_plan(battle: Battle, unit: Unit) -> None:
    plan = unit.plan
    plan.stays = is_staying(battle, unit)
    plan.wish, plan.urgency = _wish(battle, unit)
    plan.urgency *= _GUNS_WAIT if unit.gait.arm == Arm.GUN else 1.0
    if 0 <= plan.change < CHANGES:
        _overrule(battle, unit)


@inline
def _survey_all(battle: Battle, side: Side, option: int) -> int:
    """Horse have the first choice of objectives. Gives the set of the units that are free to act, by their places."""
    for place in range(battle.rules.objective_count):
        set_claims(battle.objectives[place], 0)
    free = horse = 0
    for place in range(side.end - side.first):
        unit = unit_at(battle, side.first + place)
        free |= int(is_free_to_act(unit)) << place
        horse |= int(unit.gait.arm == Arm.HORSE) << place
    waiting, change = free, option - SCHEMES
    while waiting:
        place = lowest_bit(waiting & horse or waiting)
        unit = unit_at(battle, side.first + place)
        unit.plan.change = change
        _survey(battle, unit, option)
        waiting, change = waiting ^ 1 << place, change - CHANGES
    return free


@inline
def give_orders(battle: Battle, tables: Tables, side: int, option: int) -> None:
    """Option 0 is the heuristic player's own. The most urgent wishes are paid for first."""
    ours, wishes, count = side_at(battle, side), scratch(EVERYONE), 0
    free = _survey_all(battle, ours, option)
    while free:
        place, free = pop_lowest(free)
        unit = unit_at(battle, ours.first + place)
        _make_plan(battle, unit)
        wishes[unsigned(count)] = ranked(-unit.plan.urgency, unit.number)
        count += unit.plan.wish != unit.order
    while count and (ours.officer_count > 1 or ours.officers[0].points):
        _pay_for(battle, tables, unit_at(battle, number_of(take_lowest(wishes, count))))
        count -= 1
