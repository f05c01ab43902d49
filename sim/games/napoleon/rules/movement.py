"""The movement phase. A unit turns about its centre, and then slides in a straight line, in any direction.

A player chooses a move by calling a `plot` kernel, which writes it in `battle.action` if it is legal.
"""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import LOG_SCALE, Arm, Counter, Happening
from sim.games.napoleon.rules.close_combat import engage
from sim.games.napoleon.rules.collision import clear_run, keeps_tether, plot, resized, stand_at
from sim.games.napoleon.state import Battle, Deed, Unit, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import block_of, moved, overlap, sweep_distance


@inline
def pace(unit: Unit) -> float:
    """How far it may move. A guard with nobody left to protect holds its ground."""
    if unit.is_guard and unit.ward == NOBODY:
        return 0.0
    return unit.march if unit.is_marching else unit.move


@inline
def may_charge(unit: Unit, is_ordered: bool) -> bool:
    return (unit.arm <= Arm.CAVALRY) & (unit.combats == 0) & (is_ordered | (unit.is_marching == 0))


@kernel
def plot_move(battle: Battle, unit: Unit, turned: Block, ux: float, uy: float, least: float, most: float) -> bool:
    """As far as it can go, up to `most`. False if that is less than `least`, or would take a guard off its tether."""
    run = clear_run(battle, unit, turned, ux, uy, min(most, pace(unit)), NOBODY)
    to = moved(turned, ux, uy, run)
    if run < least or not keeps_tether(battle, unit, to):
        return False
    plot(battle, Deed.MOVE, to, run)
    return True


@kernel
def plot_contact(battle: Battle, unit: Unit, turned: Block, ux: float, uy: float, other: Unit) -> bool:
    """A move that ends touching another unit. If that is an enemy it is a charge, for a unit that `may_charge`."""
    run = sweep_distance(turned, ux, uy, block_of(other.at))
    if run > pace(unit) + EPSILON or overlap(turned, block_of(other.at)):
        return False
    to = moved(turned, ux, uy, run)
    if not keeps_tether(battle, unit, to) or clear_run(battle, unit, turned, ux, uy, run, other.number) < run:
        return False
    plot(battle, Deed.MOVE if other.side == unit.side else Deed.CHARGE, to, run)
    battle.action.target = other.number
    return True


@kernel
def plot_formation(battle: Battle, unit: Unit) -> bool:
    """From line to march formation or back, which takes its move."""
    to = resized(unit, unit.men, not unit.is_marching)
    if not (unit.march and has_room(battle, unit, to) and keeps_tether(battle, unit, to)):
        return False
    plot(battle, Deed.CHANGE_FORMATION, to, 0.0)
    return True


@kernel
def move(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Make the move that was plotted."""
    core, action = battle.core, battle.action
    stand_at(battle, unit, block_of(action.to))
    unit.has_moved = 1
    kind, target = Happening.MOVE, NOBODY
    if action.deed == Deed.CHANGE_FORMATION:
        kind, unit.is_marching = Happening.FORMATION, 1 - unit.is_marching
    elif action.deed == Deed.CHARGE:
        kind, target, unit.has_charged = Happening.CHARGE, action.target, 1
        engage(battle, unit, unit_at(battle, target))
        count(core, tables, Counter.CHARGES, unit.side, 1)
    where = int(action.run * LOG_SCALE), int(unit.at.x * LOG_SCALE), int(unit.at.y * LOG_SCALE), unit.is_marching
    note(core, tables, kind, unit.side, unit.number, target, where)
