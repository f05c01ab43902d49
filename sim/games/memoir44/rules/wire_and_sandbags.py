"""How wire and sandbags are removed. Their cover and their penalty are in `attack_dice`."""

from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import Arm, EventKind
from sim.games.memoir44.rules.attack_dice import may_battle
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def may_clear_wire(battle: Battle, unit: Unit) -> bool:
    """In place of a battle."""
    is_in_wire = unit.arm == Arm.INFANTRY and hex_at(battle, unit.hex).wire
    return is_in_wire and unit.moved <= unit.order.move_and_battle and may_battle(battle, unit)


@kernel
def clear_wire(battle: Battle, tables: Tables, unit: Unit) -> None:
    hex_at(battle, unit.hex).wire = False
    note(battle.core, tables, EventKind.CLEAR_WIRE, unit.side, unit.number, NOBODY, (unit.hex, 0, 0, 0))


@kernel
def abandon_sandbags(battle: Battle, unit: Unit) -> None:
    ground = hex_at(battle, unit.hex)
    battle.sandbags -= ground.sandbags
    ground.sandbags = False
