"""Flight: straight for home, or round what is in the way, or through friends, or nowhere."""

import math

import numpy as np

from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.fire_and_sword.enums import Arm, Happening
from sim.games.fire_and_sword.rules.casualties import disengage, leave
from sim.games.fire_and_sword.rules.events import report_deed, report_place
from sim.games.fire_and_sword.rules.formation import leave_position, others_in_lane, slide
from sim.games.fire_and_sword.rules.morale import take_morale_test
from sim.games.fire_and_sword.state import EVERYONE, Battle, Unit, in_turn, is_steady, side_of, unit_at
from sim.jit import inline, kernel, scratch
from sim.tabletop.blocks import EPSILON
from sim.tabletop.collision import slide_limit
from sim.tabletop.geometry import INF, block_of, extent, sweep_distance, sweep_interval

# The ways that it tries, in order: degrees off the line for home, and whether it goes through friends
_ROUND = 0, 30, -30, 60, -60
_WAYS = [(degrees, False) for degrees in _ROUND] + [(degrees, True) for degrees in (*_ROUND, 90, -90)]
_ASIDE = np.array([math.sin(math.radians(degrees)) for degrees, _ in _WAYS])
_HOME = np.array([round(math.cos(math.radians(degrees)), 16) for degrees, _ in _WAYS])
_THROUGH = np.array([through for _, through in _WAYS])


@inline
def _run_home(battle: Battle, unit: Unit, uy: float) -> float:
    """How far a unit goes in a direction before it touches its own edge."""
    forward = side_of(battle, unit).forward
    room = battle.terrain.half_depth + unit.at.y * forward - extent(block_of(unit.at), 0.0, 1.0)
    return max(room, 0.0) / abs(uy) if abs(uy) > EPSILON else INF


@kernel
def _flight_run(battle: Battle, unit: Unit, ux: float, uy: float, distance: float, through: bool) -> float:
    """How far a flight goes this way, or `INF` if it is barred. One that ends among friends goes on until clear."""
    block, home = block_of(unit.at), _run_home(battle, unit, uy)
    run, near, is_settled = min(distance, home), scratch(EVERYONE), False
    while not is_settled:
        is_settled = True
        for place in range(others_in_lane(battle, unit, ux, uy, run, near)):
            other = unit_at(battle, near[place])
            enter, clear = sweep_interval(block, ux, uy, block_of(other.at))
            if enter < run - EPSILON / 2 and (other.side != unit.side or not (through or other.is_officer)):
                return INF
            if enter < run - EPSILON / 2 and run < min(clear, home):
                run, is_settled = min(clear, home), False
    return run if run <= slide_limit(battle.terrain, block_of(unit.at), ux, uy, run) + EPSILON / 2 else INF


@kernel
def _burst_through(battle: Battle, tables: Tables, unit: Unit, ux: float, uy: float, run: float) -> None:
    near = scratch(EVERYONE)
    for place in range(others_in_lane(battle, unit, ux, uy, run, near)):
        friend = unit_at(battle, near[place])
        is_met = sweep_distance(block_of(unit.at), ux, uy, block_of(friend.at)) < run - EPSILON
        if is_met and is_steady(friend) and not friend.is_officer:
            friend.doings.has_fired = True
            report_deed(battle, tables, Happening.PASS_THROUGH, unit, friend.number)
            take_morale_test(battle, tables, friend, 0)


@kernel
def flee(battle: Battle, tables: Tables, unit: Unit, distance: float) -> None:
    """It is gone once it touches its own edge. Gunners who are not limbered up leave their gun at once."""
    disengage(battle, unit)
    leave_position(unit)
    unit.must_flee, unit.doings.target = False, NOBODY
    if unit.gait.arm == Arm.GUN and not unit.mounted:
        leave(battle, tables, unit, Fate.FLED)
        return
    forward = side_of(battle, unit).forward
    for way in range(len(_THROUGH)):
        ux, uy = forward * _ASIDE[way], -forward * _HOME[way]
        run = _flight_run(battle, unit, ux, uy, distance, _THROUGH[way])
        if run < INF:
            if _THROUGH[way]:
                _burst_through(battle, tables, unit, ux, uy, run)
            is_home = run >= _run_home(battle, unit, uy) - EPSILON
            slide(battle, unit, ux, uy, run)
            report_place(battle, tables, Happening.FLEE, unit, NOBODY)
            if is_home:
                leave(battle, tables, unit, Fate.FLED)
            return
    leave(battle, tables, unit, Fate.DESTROYED)


@kernel
def run_routs(battle: Battle, tables: Tables) -> None:
    """Units that have just broken run their normal move, and may break others on the way."""
    while battle.has_routs:
        battle.has_routs = False
        for place in range(battle.rules.unit_count):
            unit = in_turn(battle, place)
            if unit.must_flee:
                flee(battle, tables, unit, unit.gait.move)
