"""The random player's bids, orders and moves. It asks for anything, and the rules do the part that is legal."""

import math

from sim.engine.players import pick_any
from sim.engine.state import Tables
from sim.games.fire_and_sword.ai.random_reactions import flip_coin
from sim.games.fire_and_sword.enums import Manoeuvre, Order
from sim.games.fire_and_sword.rules.charges import begin_charge
from sim.games.fire_and_sword.rules.initiative import highest_bid
from sim.games.fire_and_sword.rules.movement import advance, change_frontage, make_turn, move_freely, wheel
from sim.games.fire_and_sword.rules.order_points import give_order, hand_over
from sim.games.fire_and_sword.rules.special_manoeuvres import ManoeuvreAction, manoeuvre
from sim.games.fire_and_sword.state import Battle, Side, Unit, enemy_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import Quadrant

_ORDERS, _MANOEUVRES, _QUARTERS = len(Order), len(Manoeuvre), len(Quadrant)
_MAX_STEPS = 4  # in one move
_KINDS_OF_STEP = 5  # two are advances; then a wheel, a turn and a change of frontage


@inline
def _random_fraction(battle: Battle) -> float:
    """From -1 to 1."""
    return pick_any(battle.core, 2001) / 1000 - 1


@inline
def _random_direction(battle: Battle) -> tuple[float, float]:
    angle = math.pi * _random_fraction(battle)
    return math.sin(angle), math.cos(angle)


@inline
def choose_bid(battle: Battle, ours: Side) -> int:
    return pick_any(battle.core, highest_bid(battle, ours) + 1)


@kernel
def give_orders(battle: Battle, tables: Tables, side: int) -> None:
    core, ours = battle.core, battle.sides[side]
    colonel, points = ours.officers[pick_any(core, ours.officer_count)], pick_any(core, ours.officers[0].points + 1)
    if points:
        hand_over(battle, tables, ours.officers[0], colonel, points)
    size = ours.end - ours.first
    start = pick_any(core, size)
    for place in range(size):
        unit, order = unit_at(battle, ours.first + (start + place) % size), pick_any(core, _ORDERS)
        if order != Order.NONE:
            give_order(battle, tables, pick_any(core, ours.officer_count), unit, order)


@kernel
def move_officer(battle: Battle, tables: Tables, officer: Unit) -> None:
    (ux, uy), distance = _random_direction(battle), officer.speed.move * _random_fraction(battle)
    move_freely(battle, tables, officer, officer.at.x + ux * distance, officer.at.y + uy * distance)


@inline
def _charge(battle: Battle, tables: Tables, unit: Unit) -> None:
    theirs = enemy_of(battle, unit)
    size = theirs.end - theirs.first
    start = pick_any(battle.core, size)
    for place in range(size):
        target = unit_at(battle, theirs.first + (start + place) % size)
        if begin_charge(battle, tables, unit, target):
            return


@kernel
def move(battle: Battle, tables: Tables, unit: Unit) -> None:
    if unit.order == Order.CHARGE:
        _charge(battle, tables, unit)
        return
    core = battle.core
    for _ in range(pick_any(core, _MAX_STEPS + 1)):
        step, (dx, dy) = pick_any(core, _KINDS_OF_STEP), _random_direction(battle)
        if step < 2:
            distance = unit.turn_flags.move_left * (2 * _random_fraction(battle) + 1)
            advance(battle, tables, unit, distance, flip_coin(battle))
        elif unit.order == Order.DEFENCE:
            kind = 1 + pick_any(core, _MANOEUVRES - 1)
            is_turn = kind == Manoeuvre.TURN or kind == Manoeuvre.TURN_PART
            number = pick_any(core, _QUARTERS) if is_turn else 1 + pick_any(core, unit.bases)
            manoeuvre(battle, tables, unit, ManoeuvreAction(kind, number, dx, dy))
        elif step == 2:
            wheel(battle, tables, unit, dx, dy, flip_coin(battle))
        elif step == 3:
            make_turn(battle, tables, unit, 1 + pick_any(core, _QUARTERS - 1))
        else:
            change_frontage(battle, tables, unit, flip_coin(battle))
