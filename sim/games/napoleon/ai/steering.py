"""How the heuristic player gets a unit where it wants it. Each kernel plots a move if it finds one, and says so."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import bout_worth, towards
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.collision import TURNS, keeps_tether
from sim.games.napoleon.rules.merging import most_men
from sim.games.napoleon.rules.movement import pace, plot_contact, plot_move
from sim.games.napoleon.state import Battle, Unit, centres_apart, in_line, may_be_within, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, block_of, direction, extent, faced, moved, touch
from sim.tabletop.steering import detour

_DETOURS = (0, 3, 4, 7, 8)  # bearings: straight, then 45 and 90 degrees to either side
_CHARGES_TRIED = 3
_DEARER = 1.2  # by less than this ratio, two units' men count as equal
_SQUARE_ON = 0.94  # a unit that stays does not bother to turn by less than the angle with this cosine


@kernel
def steer(battle: Battle, unit: Unit, ux: float, uy: float, step: float) -> bool:
    """Face in a direction, and go `step` along it: backwards if that is below 0, and round what is in the way."""
    here, distance = block_of(unit.at), min(abs(step), pace(unit))
    turned, sign = faced(here, ux, uy), 1.0 if step >= 0 else -1.0
    if distance > 0.1 and keeps_tether(battle, unit, moved(turned, ux, uy, sign * distance)):
        for bearing in _DETOURS:
            way_x, way_y = detour(sign * ux, sign * uy, TURNS, bearing)
            if plot_move(battle, unit, turned, way_x, way_y, distance / 3, distance):
                return True
    return ux * here.dx + uy * here.dy < _SQUARE_ON and plot_move(battle, unit, turned, ux, uy, 0.0, 0.0)


@kernel
def _close_with(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    """Straight at its middle, or else at either end of it, or else without turning."""
    here = block_of(unit.at)
    to_x, to_y, _ = direction(enemy.at.x - here.x, enemy.at.y - here.y)
    width = 0.7 * (extent(block_of(enemy.at), to_y, -to_x) + here.half_width)
    for attempt in range(4):
        aside = (0.0, width, -width, 0.0)[attempt]
        ux, uy, _ = direction(enemy.at.x + aside * to_y - here.x, enemy.at.y - aside * to_x - here.y)
        if plot_contact(battle, unit, faced(here, ux, uy) if attempt < 3 else here, ux, uy, enemy):
            return True
    return False


@kernel
def best_charge(battle: Battle, tables: Tables, unit: Unit, least: float, most: float) -> tuple[int, float]:
    """The enemy that seems in reach and is best to charge, among those worth more than `least` and less than `most`."""
    enemies, choice, reach = side_at(battle, 1 - unit.side), NOBODY, pace(unit)
    for place in range(enemies.first, enemies.last):
        enemy = in_line(battle, place)
        if may_be_within(unit, enemy, reach + unit.at.half_depth - unit.radius):  # it will be facing its enemy
            ux, uy, distance = direction(enemy.at.x - unit.at.x, enemy.at.y - unit.at.y)
            if distance - unit.at.half_depth - extent(block_of(enemy.at), ux, uy) <= reach:
                worth = bout_worth(battle, tables, unit, enemy, True, False) * (1 - 1e-4 * distance)
                if least < worth < most:
                    choice, least = enemy.number, worth
    return choice, least


@kernel
def charge(battle: Battle, tables: Tables, unit: Unit, least: float) -> bool:
    """The best charge that is worth more than `least`, and that there is room for."""
    worth = INF
    for _ in range(_CHARGES_TRIED):
        enemy, worth = best_charge(battle, tables, unit, least, worth)
        if enemy == NOBODY:
            return False
        if _close_with(battle, unit, unit_at(battle, enemy)):
            return True
    return False


@inline
def _men_wanted(battle: Battle, unit: Unit, friend: Unit) -> int:
    """All that a cheaper unit can spare. Equals even out; but not cavalry, whose dice do best in one pool."""
    most = most_men(battle, friend, unit)
    if unit.aim.prize > _DEARER * friend.aim.prize:
        return most
    if unit.arm == Arm.CAVALRY or friend.aim.prize > _DEARER * unit.aim.prize:
        return 0
    return min(most, (friend.men - unit.men) // 2)


@kernel
def seek_men(battle: Battle, unit: Unit) -> bool:
    """Go to the friend within a move that can best make up its numbers."""
    ours, choice, best, reach = side_at(battle, unit.side), NOBODY, 0.0, pace(unit)
    for place in range(ours.first, ours.last):
        friend = in_line(battle, place)
        men = _men_wanted(battle, unit, friend)
        if men > 0 and towards(unit, friend)[2] <= reach and men - 0.01 * centres_apart(unit, friend) > best:
            choice, best, battle.action.transfer = friend.number, men - 0.01 * centres_apart(unit, friend), men
    if choice == NOBODY:
        return False
    here, friend = block_of(unit.at), unit_at(battle, choice)
    ux, uy, _ = towards(unit, friend)
    if touch(here, block_of(friend.at)) or plot_contact(battle, unit, here, ux, uy, friend):
        battle.action.partner = choice
    return battle.action.partner != NOBODY
