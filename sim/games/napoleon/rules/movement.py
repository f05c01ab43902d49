"""The movement phase. A unit turns about its centre, and then slides in a straight line, in any direction.

A player chooses a move by calling a `try_` kernel, which writes it in `battle.action` if it is legal.
"""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import LOG_SCALE, ActionKind, Arm, Counter, EventKind
from sim.games.napoleon.rules.broad_phase import is_taken
from sim.games.napoleon.rules.close_combat import engage
from sim.games.napoleon.rules.collision import free_travel, place_unit, resized
from sim.games.napoleon.rules.guards import keeps_tether
from sim.games.napoleon.state import Battle, Unit, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import block_of, moved, overlap, store_block, sweep_distance


@inline
def move_allowance(unit: Unit) -> float:
    """How far it may move. A guard with nobody left to protect holds its ground."""
    if unit.is_guard and unit.ward == NOBODY:
        return 0.0
    return unit.march if unit.is_marching else unit.move


@inline
def may_charge(unit: Unit, is_ordered: bool) -> bool:
    return (unit.arm <= Arm.CAVALRY) & (unit.combats == 0) & (is_ordered | (unit.is_marching == 0))


@inline
def set_move(battle: Battle, kind: int, to: Block, travel: float) -> None:
    battle.action.kind, battle.action.distance = kind, travel
    store_block(battle.action.to, to)


@kernel
def try_move(battle: Battle, unit: Unit, turned: Block, ux: float, uy: float, least: float, most: float) -> bool:
    """As far as it can go, up to `most`. False if that is less than `least`, or takes a guard beyond its tether."""
    travel = free_travel(battle, unit, turned, ux, uy, min(most, move_allowance(unit)), NOBODY)
    to = moved(turned, ux, uy, travel)
    if travel < least or not keeps_tether(battle, unit, to):
        return False
    set_move(battle, ActionKind.MOVE, to, travel)
    return True


@kernel
def try_contact(battle: Battle, unit: Unit, turned: Block, ux: float, uy: float, other: Unit) -> bool:
    """A move that ends touching another unit. If that is an enemy it is a charge, for a unit that `may_charge`."""
    travel = sweep_distance(turned, ux, uy, block_of(other.at))
    to = moved(turned, ux, uy, travel)
    if travel > move_allowance(unit) + EPSILON or is_taken(battle, unit, to) or overlap(turned, block_of(other.at)):
        return False
    if not keeps_tether(battle, unit, to) or free_travel(battle, unit, turned, ux, uy, travel, other.number) < travel:
        return False
    set_move(battle, ActionKind.MOVE if other.side == unit.side else ActionKind.CHARGE, to, travel)
    battle.action.target = other.number
    return True


@kernel
def try_formation_change(battle: Battle, unit: Unit) -> bool:
    """From line to march formation or back, which takes its move."""
    to = resized(unit, unit.men, 1 - unit.is_marching)
    if not (unit.march and has_room(battle, unit, to) and keeps_tether(battle, unit, to)):
        return False
    set_move(battle, ActionKind.CHANGE_FORMATION, to, 0.0)
    return True


@kernel
def move(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Make the move in `battle.action`."""
    core, action = battle.core, battle.action
    place_unit(battle, unit, block_of(action.to))
    unit.has_moved = 1
    kind, target = EventKind.MOVE, NOBODY
    if action.kind == ActionKind.CHANGE_FORMATION:
        kind, unit.is_marching = EventKind.FORMATION, 1 - unit.is_marching
    elif action.kind == ActionKind.CHARGE:
        kind, target, unit.has_charged = EventKind.CHARGE, action.target, 1
        engage(battle, unit, unit_at(battle, target))
        count(core, tables, Counter.CHARGES, unit.side, 1)
    where = int(action.distance * LOG_SCALE), int(unit.at.x * LOG_SCALE), int(unit.at.y * LOG_SCALE), unit.is_marching
    note(core, tables, kind, unit.side, unit.number, target, where)
