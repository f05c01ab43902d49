"""The heuristic player's orders: what each unit should do, and which of those wishes the points go on."""

from enum import IntEnum

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.appraisal import best_charge, best_objective, is_shooter, look_round, note_journey
from sim.games.fire_and_sword.chores import next_chore
from sim.games.fire_and_sword.command import BEYOND_MEANS, give_order, hand_over, may_take, order_cost
from sim.games.fire_and_sword.gunnery import has_salvo
from sim.games.fire_and_sword.intents import caracoles, countermarches, is_staying
from sim.games.fire_and_sword.reactions import kept_for_bid, turns_left
from sim.games.fire_and_sword.sight import nearest_aim
from sim.games.fire_and_sword.state import EVERYONE, Battle, Unit, gait_of, side_at, side_of, unit_at
from sim.games.fire_and_sword.terms import Arm, Manoeuvre, Order, Rank
from sim.jit import inline, kernel, scratch, unsigned
from sim.tabletop.geometry import NEVER, Quarter, block_of, quarter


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
def _survey(battle: Battle, unit: Unit, option: int, seeks_elsewhere: bool) -> None:
    plan, arm = unit.plan, gait_of(unit).arm
    look_round(battle, unit)
    plan.margin = side_of(battle, unit).tactics.charge_margin
    plan.margin += _BOLDNESS * (int(option == Scheme.WARY) - int(option == Scheme.BOLD))
    plan.is_blind = unit.doings.found_no_target and plan.distance < unit.weapon.long
    plan.objective = NOBODY
    if arm == Arm.GUN:
        plan.is_blind = nearest_aim(battle, unit, unit.weapon.long if unit.mounted else unit.weapon.maximum).target < 0
    elif unit.fights and battle.rules.objective_count and option != Scheme.IGNORE_OBJECTIVES:
        plan.objective = best_objective(battle, unit, NOBODY)
        if seeks_elsewhere:
            plan.objective = best_objective(battle, unit, plan.objective)
        if plan.objective != NOBODY:
            battle.objectives[plan.objective].claims += 1
    note_journey(battle, unit)


@inline
def _would_charge(battle: Battle, unit: Unit) -> float:
    """How much, or 0. In the last turn a unit that is needed on an objective goes there, or stays."""
    plan, gait = unit.plan, gait_of(unit)
    if plan.distance > gait.move + gait.extra or not may_take(unit, Order.CHARGE.value):
        return 0.0
    if side_of(battle, unit).tactics.seeks_caracole and caracoles(battle, unit):
        return 0.0
    if turns_left(battle) == 0 and plan.objective != NOBODY and battle.objectives[plan.objective].claims == 1:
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
    return 4.0 + 1.5 * objective.victory_points / objective.claims


@inline
def _wish(battle: Battle, unit: Unit) -> tuple[int, float]:
    """The order that suits a unit, and how much that matters."""
    urgency = _would_charge(battle, unit)
    if urgency:
        return Order.CHARGE.value, urgency
    plan, stays = unit.plan, is_staying(battle, unit)
    is_horse, enemy = gait_of(unit).arm == Arm.HORSE, unit_at(battle, plan.enemy)
    chore = next_chore(battle, unit, stays).kind
    if chore != Manoeuvre.NONE and not (is_horse and chore <= Manoeuvre.REFORM):
        return Order.DEFENCE.value, 2.5
    if not stays:
        return Order.MOVE.value, _haste(battle, unit) + 0.5 * is_horse
    if is_horse or not is_shooter(unit):
        is_facing = quarter(block_of(unit.at), enemy.at.x, enemy.at.y) == Quarter.FRONT
        return (unit.order if is_facing or not unit.fights else Order.MOVE.value), 0.5
    if not countermarches(battle, unit):
        return Order.DEFENCE.value, 1.5
    is_exposed = gait_of(enemy).arm == Arm.HORSE and plan.distance < gait_of(enemy).move
    is_pressed = is_exposed or plan.distance <= unit.weapon.short
    stands = is_pressed and has_salvo(battle, unit) and side_of(battle, unit).tactics.may_stand
    return (Order.DEFENCE.value if stands else Order.MOVE.value), 1.5


@inline
def _overrule(battle: Battle, unit: Unit, change: int) -> None:
    plan = unit.plan
    wish = 1 + (plan.wish + change) % 3 if change < 2 else Order.MOVE.value
    if wish == Order.CHARGE:
        plan.target = best_charge(battle, unit, -NEVER)[0] if may_take(unit, wish) else NOBODY
        if plan.target == NOBODY:
            return
        plan.margin = -NEVER
    plan.wish, plan.urgency = wish, _FIRST_CALL


@kernel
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
            best = unit.colonel
    if best != NOBODY:
        give_order(battle, tables, best, unit, unit.plan.wish)


@inline
def _make_plan(battle: Battle, unit: Unit, option: int, change: int) -> None:
    """A unit that already has the order that it wishes for is in no hurry."""
    plan = unit.plan
    _survey(battle, unit, option, change == CHANGES - 1)
    plan.wish, plan.urgency = _wish(battle, unit)
    plan.urgency *= _GUNS_WAIT if gait_of(unit).arm == Arm.GUN else 1.0
    if 0 <= change < CHANGES:
        _overrule(battle, unit, change)
    plan.urgency *= plan.wish != unit.order


@kernel
def give_orders(battle: Battle, tables: Tables, side: int, option: int) -> None:
    """Option 0 is the heuristic player's own. Horse have the first choice of objectives."""
    ours, wishes = side_at(battle, side), 0
    for place in range(battle.rules.objective_count):
        battle.objectives[place].claims = 0
    queue, count = scratch(EVERYONE), 0
    for are_horse in (True, False):
        for number in range(ours.first, ours.end):
            unit = unit_at(battle, number)
            unit.plan.urgency, queue[unsigned(count)] = 0.0, number
            count += is_free_to_act(unit) & ((gait_of(unit).arm == Arm.HORSE) == are_horse)
    for place in range(count):
        unit = unit_at(battle, queue[place])
        _make_plan(battle, unit, option, option - SCHEMES - CHANGES * place)
        wishes += unit.plan.urgency > 0
    for _ in range(wishes):
        keenest = unit_at(battle, ours.first)
        for number in range(ours.first + 1, ours.end):
            if unit_at(battle, number).plan.urgency > keenest.plan.urgency:
                keenest = unit_at(battle, number)
        keenest.plan.urgency = 0.0
        _pay_for(battle, tables, keenest)
        if ours.officer_count == 1 and ours.officers[0].points == 0:
            return
