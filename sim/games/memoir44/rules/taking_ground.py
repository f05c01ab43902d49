"""Taking ground: the advance after a close assault has emptied the target's hex."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import Counter, EventKind
from sim.games.memoir44.rules.hazards import enter
from sim.games.memoir44.rules.hexes import STEPS
from sim.games.memoir44.rules.movement import arrive
from sim.games.memoir44.rules.wire_and_sandbags import abandon_sandbags
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def may_take_ground(battle: Battle, unit: Unit, cell: int) -> bool:
    """Into the hex of the enemy that it has just attacked. The bans on movement still hold."""
    there, edges = hex_at(battle, cell), hex_at(battle, unit.hex).edges[unit.arm]
    if unit.takes_ground and there.unit == NOBODY and not unit.halted:
        for direction in range(6):
            if unit.hex + STEPS[direction] == cell:
                if unit.order.ignores_terrain:
                    return edges.cost[direction] > 0
                return edges.advance[direction] and not (there.first_step_only and unit.moved > 0)
    return False


@kernel
def take_ground(battle: Battle, tables: Tables, unit: Unit, cell: int) -> None:
    note(battle.core, tables, EventKind.TAKE_GROUND, unit.side, unit.number, NOBODY, (unit.hex, cell, 0, 0))
    count(battle.core, tables, Counter.GROUND_TAKEN, unit.side, 1)
    advance(battle, tables, unit, cell)


@kernel
def advance(battle: Battle, tables: Tables, unit: Unit, cell: int) -> None:
    """One step, by a unit that has fought."""
    abandon_sandbags(battle, unit)
    enter(battle, tables, unit, cell)
    if unit.figures:
        arrive(battle, tables, unit, 1, True)
