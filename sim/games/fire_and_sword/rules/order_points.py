"""Order points: refreshing them, and what orders, hand-overs, rallies and boosts cost."""

from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Arm, Counter, EventKind, Order, Rank
from sim.games.fire_and_sword.rules.command_range import command_bands, is_in_command, may_command
from sim.games.fire_and_sword.rules.constants import MAX_BOOST
from sim.games.fire_and_sword.rules.events import log_event, tally
from sim.games.fire_and_sword.state import Battle, Officer, Side, Unit, is_active, officer_at, side_of, unit_at
from sim.jit import inline, kernel

UNAFFORDABLE = 1000


@inline
def refresh_points(battle: Battle, side: Side) -> None:
    """Points are reset, and never saved up."""
    for place in range(side.officer_count):
        officer = side.officers[place]
        officer.points = officer.rating if is_in_command(battle, officer) else 0


@inline
def order_cost(battle: Battle, place: int, unit: Unit) -> int:
    """What an order to a unit costs the officer at index `place` of its side."""
    if not may_command(battle, place, unit):
        return UNAFFORDABLE
    side = side_of(battle, unit)
    officer = officer_at(side, place)
    is_over_colonel = officer.rank == Rank.GENERAL and unit.colonel != NOBODY
    surcharge = is_over_colonel and is_in_command(battle, side.officers[unit.colonel])
    return command_bands(battle, officer, unit) + surcharge


@inline
def may_take(unit: Unit, order: int) -> bool:
    """Officers need no orders, and guns and wagons cannot charge."""
    can_charge = unit.speed.arm == Arm.FOOT or unit.speed.arm == Arm.HORSE
    return is_active(unit) and not unit.is_officer and (order != Order.CHARGE or can_charge)


@inline
def issue_order(battle: Battle, tables: Tables, officer: Officer, unit: Unit, order: int, cost: int) -> bool:
    """Give an order whose `order_cost` is known, if it is legal."""
    if cost > officer.points or not may_take(unit, order):
        return False
    officer.points -= cost
    unit.order = order
    count(battle.core, tables, Counter.CHARGE_ORDERS.value + order - Order.CHARGE.value, unit.side, 1)
    log_event(battle, tables, EventKind.ORDER, unit, officer.unit, (order, cost, 0, 0))
    return True


@kernel
def give_order(battle: Battle, tables: Tables, place: int, unit: Unit, order: int) -> bool:
    officer = officer_at(side_of(battle, unit), place)
    return issue_order(battle, tables, officer, unit, order, order_cost(battle, place, unit))


@kernel
def hand_over(battle: Battle, tables: Tables, general: Officer, colonel: Officer, points: int) -> bool:
    """A general gives order points to a colonel. False if he cannot."""
    are_fit = general.rank == Rank.GENERAL and colonel.rank == Rank.COLONEL
    if not (are_fit and is_in_command(battle, general) and is_in_command(battle, colonel)):
        return False
    giver = unit_at(battle, general.unit)
    cost = points + command_bands(battle, colonel, giver) - 1
    if cost > general.points:
        return False
    general.points -= cost
    colonel.points += points
    count(battle.core, tables, Counter.POINTS_HANDED_OVER.value, giver.side, points)
    log_event(battle, tables, EventKind.HAND_OVER, giver, colonel.unit, (points, cost, 0, 0))
    return True


@inline
def spend(battle: Battle, unit: Unit, points: int) -> bool:
    """Pay for a rally, a boost, a change of target or a delay, if an officer within 20 cm can."""
    side, place = side_of(battle, unit), reactions.paying_officer(battle, unit)
    if place == NOBODY or officer_at(side, place).points < points:
        return False
    officer_at(side, place).points -= points
    return True


@inline
def buy_boost(battle: Battle, tables: Tables, unit: Unit, points: int) -> int:
    """Pay for a boost of up to 3, and return it. It is 0 if the points cannot be paid in full."""
    points = min(points, MAX_BOOST)
    if points == 0 or not spend(battle, unit, points):
        return 0
    tally(battle, tables, unit, Counter.TESTS_BOOSTED)
    return points
