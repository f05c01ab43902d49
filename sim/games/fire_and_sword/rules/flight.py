"""Fleeing units: they run for their own edge, round obstacles or through friends, or else are destroyed."""

import math

from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.fire_and_sword.enums import Arm, EventKind
from sim.games.fire_and_sword.rules.blocking_and_passing import others_in_path
from sim.games.fire_and_sword.rules.casualties import disengage, remove_unit
from sim.games.fire_and_sword.rules.events import log_position, log_value
from sim.games.fire_and_sword.rules.formation import leave_position, slide
from sim.games.fire_and_sword.rules.morale import take_morale_test
from sim.games.fire_and_sword.state import ALL_UNITS, Battle, Unit, is_active, side_of, unit_at, unit_in_order
from sim.jit import inline, kernel, scratch
from sim.tabletop.blocks import EPSILON
from sim.tabletop.collision import slide_limit
from sim.tabletop.geometry import INF, block_of, extent, sweep_distance, sweep_interval
from sim.tabletop.steering import detours

_TURNS = detours((30, 60, 90), lambda angle: (math.sin(math.radians(angle)), round(math.cos(math.radians(angle)), 16)))
_CLEAR_ATTEMPTS = 5  # those up to 60 degrees are first tried without going through friends


@inline
def _distance_home(battle: Battle, unit: Unit, uy: float) -> float:
    """How far a unit goes in a direction before it touches its own edge."""
    forward = side_of(battle, unit).forward
    room = battle.terrain.half_depth + unit.at.y * forward - extent(block_of(unit.at), 0.0, 1.0)
    return max(room, 0.0) / abs(uy) if abs(uy) > EPSILON else INF


@kernel
def _flight_distance(battle: Battle, unit: Unit, ux: float, uy: float, distance: float, through: bool) -> float:
    """How far a flight goes in a direction, or `INF` if it is blocked. If it ends on friends it goes on until clear."""
    block, home = block_of(unit.at), _distance_home(battle, unit, uy)
    run, near, is_settled = min(distance, home), scratch(ALL_UNITS), False
    while not is_settled:
        is_settled = True
        for place in range(others_in_path(battle, unit, ux, uy, run, near)):
            other = unit_at(battle, near[place])
            enter, clear = sweep_interval(block, ux, uy, block_of(other.at))
            if enter < run - EPSILON / 2 and (other.side != unit.side or not (through or other.is_officer)):
                return INF
            if enter < run - EPSILON / 2 and run < min(clear, home):
                run, is_settled = min(clear, home), False
    return run if run <= slide_limit(battle.terrain, block_of(unit.at), ux, uy, run) + EPSILON / 2 else INF


@kernel
def _flee_through_friends(battle: Battle, tables: Tables, unit: Unit, ux: float, uy: float, run: float) -> None:
    near = scratch(ALL_UNITS)
    for place in range(others_in_path(battle, unit, ux, uy, run, near)):
        friend = unit_at(battle, near[place])
        is_met = sweep_distance(block_of(unit.at), ux, uy, block_of(friend.at)) < run - EPSILON
        if is_met and is_active(friend) and not friend.is_officer:
            friend.turn_flags.has_fired = True
            log_value(battle, tables, EventKind.PASS_THROUGH, unit, friend.number)
            take_morale_test(battle, tables, friend, 0)


@kernel
def flee(battle: Battle, tables: Tables, unit: Unit, distance: float) -> None:
    """A unit is gone once it touches its own edge. Gunners who are not limbered up leave their gun at once."""
    disengage(battle, unit)
    leave_position(unit)
    unit.must_flee, unit.turn_flags.target = False, NOBODY
    if unit.speed.arm == Arm.GUN and not unit.mounted:
        remove_unit(battle, tables, unit, Fate.FLED)
        return
    forward = side_of(battle, unit).forward
    for attempt in range(_CLEAR_ATTEMPTS + len(_TURNS)):
        through = attempt >= _CLEAR_ATTEMPTS
        way = attempt - _CLEAR_ATTEMPTS * through
        ux, uy = forward * _TURNS[way, 0], -forward * _TURNS[way, 1]
        run = _flight_distance(battle, unit, ux, uy, distance, through)
        if run < INF:
            if through:
                _flee_through_friends(battle, tables, unit, ux, uy, run)
            is_home = run >= _distance_home(battle, unit, uy) - EPSILON
            slide(battle, unit, ux, uy, run)
            log_position(battle, tables, EventKind.FLEE, unit, NOBODY, run)
            if is_home:
                remove_unit(battle, tables, unit, Fate.FLED)
            return
    remove_unit(battle, tables, unit, Fate.DESTROYED)


@kernel
def resolve_routs(battle: Battle, tables: Tables) -> None:
    """Units that have just broken run their normal move, and may break others on the way."""
    while battle.has_routs:
        battle.has_routs = False
        for place in range(battle.settings.unit_count):
            unit = unit_in_order(battle, place)
            if unit.must_flee:
                flee(battle, tables, unit, unit.speed.move)
