"""The random player's orders and moves. It asks for anything, and the rules do what is legal of it."""

import math

from sim.engine.players import pick_any
from sim.engine.state import Tables
from sim.games.fire_and_sword.ai.reactions import by_chance
from sim.games.fire_and_sword.enums import Manoeuvre, Order
from sim.games.fire_and_sword.rules.charges import begin_charge
from sim.games.fire_and_sword.rules.command import give_order, hand_over
from sim.games.fire_and_sword.rules.movement import advance, change_frontage, ride, turn, wheel
from sim.games.fire_and_sword.rules.special_manoeuvres import Drill, manoeuvre
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import Quadrant

_ORDERS, _MANOEUVRES, _QUARTERS = len(Order), len(Manoeuvre), len(Quadrant)
_MOST_STEPS = 4


@inline
def _any_share(battle: Battle) -> float:
    """From -1 to 1."""
    return pick_any(battle.core, 2001) / 1000 - 1


@inline
def _any_direction(battle: Battle) -> tuple[float, float]:
    angle = math.pi * _any_share(battle)
    return math.sin(angle), math.cos(angle)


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
def attend(battle: Battle, tables: Tables, officer: Unit) -> None:
    (ux, uy), distance = _any_direction(battle), officer.gait.move * _any_share(battle)
    ride(battle, tables, officer, officer.at.x + ux * distance, officer.at.y + uy * distance)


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
    for _ in range(pick_any(core, _MOST_STEPS + 1)):
        step, (dx, dy) = pick_any(core, 5), _any_direction(battle)
        if step < 2:
            advance(battle, tables, unit, unit.doings.move_left * (2 * _any_share(battle) + 1), by_chance(battle))
        elif unit.order == Order.DEFENCE:
            kind = 1 + pick_any(core, _MANOEUVRES - 1)
            is_turn = kind == Manoeuvre.TURN or kind == Manoeuvre.TURN_PART
            number = pick_any(core, _QUARTERS) if is_turn else 1 + pick_any(core, unit.bases)
            manoeuvre(battle, tables, unit, Drill(kind, number, dx, dy))
        elif step == 2:
            wheel(battle, tables, unit, dx, dy, by_chance(battle))
        elif step == 3:
            turn(battle, tables, unit, 1 + pick_any(core, _QUARTERS - 1))
        else:
            change_frontage(battle, tables, unit, by_chance(battle))
