"""The scouts' head start, and the arrival of reserves. In both, the sides take turns with a unit each."""

from sim.dice.streams import pick
from sim.engine.bits import pop_lowest
from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.reactions import pick_arrival, pick_head_start
from sim.games.custom_table.enums import Counter, EventKind, Purpose
from sim.games.custom_table.rules.movement import (
    SHORTEST_MOVE,
    clear_run,
    may_arrive_at,
    note_place,
    others_on_table,
    place,
)
from sim.games.custom_table.rules.rolls import round_key
from sim.games.custom_table.state import Battle, Unit, mark_changed, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import direction


@inline
def _in_turn(battle: Battle, units: int, side: int) -> Unit:
    """The first of the units that is the side's, or else the first of the other's."""
    ours = side_at(battle, side)
    return unit_at(battle, pop_lowest(units & (ours.standing | ours.reserves) or units)[0])


@kernel
def take_head_start(battle: Battle, tables: Tables, unit: Unit, x: float, y: float) -> None:
    """It is a move that difficult and dangerous ground do not affect."""
    ux, uy, wanted = direction(x - unit.x, y - unit.y)
    run = clear_run(
        battle, unit, ux, uy, min(wanted, unit.scout), others_on_table(battle, unit), battle.settings.spacing
    )
    if run >= SHORTEST_MOVE:
        place(battle, tables, unit, unit.x + ux * run, unit.y + uy * run)
        note_place(battle, tables, EventKind.SCOUT, unit, NOBODY, (run, unit.scout))


@kernel
def move_scouts(battle: Battle, tables: Tables) -> None:
    scouts, side = 0, pick(round_key(battle, Purpose.FIRST_TO_PLACE, 0), 2)
    for number in range(battle.settings.unit_count):
        scouts |= int(unit_at(battle, number).scout > 0) << number
    while scouts:
        unit = _in_turn(battle, scouts, side)
        scouts, side = scouts & ~(1 << unit.number), 1 - unit.side
        x, y = pick_head_start(battle, tables, unit)
        take_head_start(battle, tables, unit, x, y)


@kernel
def arrive(battle: Battle, tables: Tables, unit: Unit, x: float, y: float) -> None:
    """If the place is not allowed, the unit stays in reserve until the next round."""
    if may_arrive_at(battle, unit, x, y):
        ours = side_at(battle, unit.side)
        ours.reserves, ours.standing = ours.reserves & ~(1 << unit.number), ours.standing | 1 << unit.number
        ours.waiting |= 1 << unit.number
        unit.arrived = unit.moved = True
        mark_changed(battle, unit)
        place(battle, tables, unit, x, y)
        count(battle.core, tables, Counter.ARRIVALS, unit.side, 1)
        note_place(battle, tables, EventKind.ARRIVE, unit, NOBODY, (0.0, 0.0))


@kernel
def bring_on_reserves(battle: Battle, tables: Tables, among: int) -> None:
    """Those of a set of units that are due."""
    reserves, side, battle.due = battle.due & among, battle.opener, battle.due & ~among
    while reserves:
        unit = _in_turn(battle, reserves, side)
        reserves, side = reserves & ~(1 << unit.number), 1 - unit.side
        x, y = pick_arrival(battle, tables, unit)
        arrive(battle, tables, unit, x, y)
