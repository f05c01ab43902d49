"""Order points: who has them, what things cost, and the bid for the initiative."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import COMMAND_RANGE, MOST_BOOST, Arm, Counter, Happening, Order, Rank
from sim.games.fire_and_sword.rules.events import report, tally
from sim.games.fire_and_sword.rules.rolls import Phase, d10, take_up_dice
from sim.games.fire_and_sword.state import Battle, Officer, Side, Unit, is_steady, officer_at, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, distance_to, gap

BEYOND_MEANS = 1000


@inline
def is_in_command(battle: Battle, officer: Officer) -> bool:
    return officer.unit == NOBODY or is_steady(unit_at(battle, officer.unit))


@inline
def chief(battle: Battle, side: Side) -> Officer:
    """The senior officer still in command; if none is, the first."""
    if side.officer_count == 1:
        return side.officers[0]
    for place in range(side.officer_count):
        if is_in_command(battle, side.officers[place]):
            return side.officers[place]
    return side.officers[0]


@inline
def highest_bid(battle: Battle, side: Side) -> int:
    officer = chief(battle, side)
    return officer.points if is_in_command(battle, officer) else 0


@inline
def refresh(battle: Battle, side: Side) -> None:
    """Points are reset, and never saved up."""
    for place in range(side.officer_count):
        officer = side.officers[place]
        officer.points = officer.rating if is_in_command(battle, officer) else 0


@inline
def _bands_in(distance: float) -> int:
    return int((distance - EPSILON) * (1 / COMMAND_RANGE)) + 1


@kernel
def _bands_between(officer: Unit, unit: Unit) -> int:
    """The distance to the officer's centre nearly always settles it."""
    distance = distance_to(block_of(unit.at), officer.at.x, officer.at.y)
    most = _bands_in(max(distance - min(officer.at.half_width, officer.at.half_depth), 0.0))
    is_settled = most == _bands_in(max(distance - officer.radius, 0.0))
    return most if is_settled else _bands_in(gap(block_of(officer.at), block_of(unit.at)))


@inline
def bands(battle: Battle, officer: Officer, unit: Unit) -> int:
    """How many lengths of 20 cm, begun or whole, an officer is from a unit; 1 at least."""
    return 1 if officer.unit == NOBODY else _bands_between(unit_at(battle, officer.unit), unit)


@inline
def may_command(battle: Battle, place: int, unit: Unit) -> bool:
    """A colonel has only his own regiment, and himself."""
    officer = officer_at(side_of(battle, unit), place)
    is_his = officer.rank != Rank.COLONEL or unit.colonel == place or unit.number == officer.unit
    return is_his and is_in_command(battle, officer)


@inline
def order_cost(battle: Battle, place: int, unit: Unit) -> int:
    """For the officer who has that place in the unit's side."""
    if not may_command(battle, place, unit):
        return BEYOND_MEANS
    side = side_of(battle, unit)
    officer = officer_at(side, place)
    is_over_colonel = officer.rank == Rank.GENERAL and unit.colonel != NOBODY
    return bands(battle, officer, unit) + (is_over_colonel and is_in_command(battle, side.officers[unit.colonel]))


@inline
def may_take(unit: Unit, order: int) -> bool:
    """Officers need no orders, and guns and wagons cannot charge."""
    can_charge = unit.gait.arm == Arm.FOOT or unit.gait.arm == Arm.HORSE
    return is_steady(unit) and not unit.is_officer and (order != Order.CHARGE or can_charge)


@inline
def issue(battle: Battle, tables: Tables, officer: Officer, unit: Unit, order: int, cost: int) -> bool:
    """Give an order whose `order_cost` is known, if it is legal."""
    if cost > officer.points or not may_take(unit, order):
        return False
    officer.points -= cost
    unit.order = order
    count(battle.core, tables, Counter.CHARGE_ORDERS.value + order - Order.CHARGE.value, unit.side, 1)
    report(battle, tables, Happening.ORDER, unit, officer.unit, (order, cost, 0, 0))
    return True


@kernel
def give_order(battle: Battle, tables: Tables, place: int, unit: Unit, order: int) -> bool:
    return issue(battle, tables, officer_at(side_of(battle, unit), place), unit, order, order_cost(battle, place, unit))


@kernel
def hand_over(battle: Battle, tables: Tables, general: Officer, colonel: Officer, points: int) -> bool:
    are_fit = general.rank == Rank.GENERAL and colonel.rank == Rank.COLONEL
    if not (are_fit and is_in_command(battle, general) and is_in_command(battle, colonel)):
        return False
    giver = unit_at(battle, general.unit)
    cost = points + bands(battle, colonel, giver) - 1
    if cost > general.points:
        return False
    general.points -= cost
    colonel.points += points
    count(battle.core, tables, Counter.POINTS_HANDED_OVER.value, giver.side, points)
    report(battle, tables, Happening.HAND_OVER, giver, colonel.unit, (points, cost, 0, 0))
    return True


@kernel
def _richest_nearby(battle: Battle, unit: Unit) -> int:
    side, best, most = side_of(battle, unit), NOBODY, 0
    for place in range(side.officer_count):
        officer = side.officers[place]
        if officer.points > most and may_command(battle, place, unit) and bands(battle, officer, unit) == 1:
            best, most = place, officer.points
    return best


@inline
def _payer(battle: Battle, unit: Unit) -> int:
    """The place of the officer within 20 cm who has most to spend on a unit; nobody if none has a point."""
    side = side_of(battle, unit)
    if side.officer_count == 1 and side.officers[0].points == 0:
        return NOBODY
    return _richest_nearby(battle, unit) if side.has_officers else 0


@inline
def points_at_hand(battle: Battle, unit: Unit) -> int:
    place = _payer(battle, unit)
    return 0 if place == NOBODY else officer_at(side_of(battle, unit), place).points


@inline
def spend(battle: Battle, unit: Unit, points: int) -> bool:
    """Pay for a rally, a boost, a change of target or a delay, if an officer within 20 cm can."""
    place = _payer(battle, unit)
    if place == NOBODY or officer_at(side_of(battle, unit), place).points < points:
        return False
    officer_at(side_of(battle, unit), place).points -= points
    return True


@inline
def buy_boost(battle: Battle, tables: Tables, unit: Unit, points: int) -> int:
    """What a test gains: all that was asked, up to 3, or nothing if it cannot be paid."""
    points = min(points, MOST_BOOST)
    if points == 0 or not spend(battle, unit, points):
        return 0
    tally(battle, tables, unit, Counter.TESTS_BOOSTED)
    return points


@inline
def roll_for_initiative(battle: Battle, tables: Tables) -> None:
    """The bids are paid once, and count in every roll."""
    take_up_dice(battle, Phase.INITIATIVE)
    first, second = battle.sides[0], battle.sides[1]
    ours = theirs = rolled = 0
    while rolled == 0 or ours + first.bid == theirs + second.bid:
        ours, theirs = d10(battle.phase_dice, rolled), d10(battle.phase_dice, rolled + 1)
        rolled += 2
    battle.initiative = int(theirs + second.bid > ours + first.bid)
    values = ours, first.bid, theirs, second.bid
    note(battle.core, tables, Happening.INITIATIVE.value, battle.initiative, NOBODY, NOBODY, values)
    count(battle.core, tables, Counter.INITIATIVE_WON.value, battle.initiative, 1)
    for number in range(2):
        side = battle.sides[number]
        if side.bid:
            chief(battle, side).points -= side.bid
            count(battle.core, tables, Counter.POINTS_BID.value, number, side.bid)
        side.bid, side.is_bid_guessed = 0, False
        if battle.rules.bids_leftovers:
            refresh(battle, side)
