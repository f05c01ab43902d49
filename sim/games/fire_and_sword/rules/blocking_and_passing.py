"""How far a straight move gets before something blocks it, and passing through friends."""

from typing import NamedTuple

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import Counter, EventKind
from sim.games.fire_and_sword.rules.events import log_value, tally
from sim.games.fire_and_sword.rules.formation import may_be_within, slide
from sim.games.fire_and_sword.state import ALL_UNITS, Battle, Unit, is_active, stands_still, unit_at
from sim.jit import Array, inline, kernel, scratch
from sim.tabletop.blocks import EPSILON
from sim.tabletop.collision import slide_limit
from sim.tabletop.geometry import block_of, moved, sweep_interval
from sim.tabletop.unit_index import units_in_path

ENEMY_CLEARANCE = 1.0  # how far from an enemy a unit stops, unless it is charging


class ClearPath(NamedTuple):
    """A straight move that is open to a unit."""

    ux: float
    uy: float
    run: float
    met: int  # the unit that ends it
    may_cross: bool  # whether friends could be in it


@inline
def others_in_path(battle: Battle, unit: Unit, ux: float, uy: float, run: float, found: Array[int]) -> int:
    """Put the units that a straight move may meet in `found`, and return their count."""
    if battle.settings.unit_count == 2:
        found[0], middle = 1 - unit.number, moved(block_of(unit.at), ux, uy, run / 2)
        return int(may_be_within(unit_at(battle, found[0]), middle.x, middle.y, run / 2 + unit.radius + EPSILON))
    return units_in_path(battle.unit_index, block_of(unit.at), ux, uy, run, (unit.number, NOBODY), found)


@inline
def gives_way(friend: Unit, unit: Unit, through: bool) -> bool:
    """Whether a unit may pass through another. Officers pass and are passed by friends freely."""
    if friend.side != unit.side or friend.foe != NOBODY:
        return False
    return friend.is_officer or unit.is_officer or (through and stands_still(friend) and is_active(friend))


@kernel
def clear_path(
    battle: Battle, unit: Unit, ux: float, uy: float, distance: float, clearance: float, through: bool
) -> ClearPath:
    """How far a unit can go, stopping `clearance` short of enemies. It passes friends only if it ends beyond them."""
    block, met, may_cross = block_of(unit.at), NOBODY, False
    run, near = slide_limit(battle.terrain, block, ux, uy, distance), scratch(ALL_UNITS)
    count = others_in_path(battle, unit, ux, uy, run + clearance, near)
    is_settled = False
    while not is_settled:  # stopping short may land it on a friend whom it would have cleared
        is_settled = True
        for place in range(count):
            other = unit_at(battle, near[place])
            enter, leave = sweep_interval(block, ux, uy, block_of(other.at))
            stop = enter if other.side == unit.side else max(enter - clearance, 0.0)
            if leave <= run + EPSILON and gives_way(other, unit, through):
                may_cross = True
            elif stop < run or (stop <= run + EPSILON and met == NOBODY):
                is_settled = is_settled and not (may_cross and stop < run)
                run, met = min(stop, run), other.number
    return ClearPath(ux, uy, run, met, may_cross)


@kernel
def _pass_through(battle: Battle, tables: Tables, unit: Unit, path: ClearPath) -> None:
    near = scratch(ALL_UNITS)
    for place in range(others_in_path(battle, unit, path.ux, path.uy, path.run, near)):
        friend = unit_at(battle, near[place])
        _, leave = sweep_interval(block_of(unit.at), path.ux, path.uy, block_of(friend.at))
        if leave <= path.run + EPSILON and not friend.is_officer:
            friend.turn_flags.is_held = friend.turn_flags.has_fired = True
            tally(battle, tables, unit, Counter.PASSAGES)
            log_value(battle, tables, EventKind.PASS_THROUGH, unit, friend.number)


@inline
def move_along(battle: Battle, tables: Tables, unit: Unit, path: ClearPath) -> None:
    """Move a unit. Friends that it passes through lose their shot, and must stay where they are."""
    if path.run > 0:
        if path.may_cross and not unit.is_officer:
            _pass_through(battle, tables, unit, path)
        slide(battle, unit, path.ux, path.uy, path.run)
        unit.turn_flags.travelled += path.run
