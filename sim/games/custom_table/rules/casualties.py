"""Taking wounds, and leaving the table."""

from sim.combat.combatant import take_wounds
from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.engine.tallies import Fate
from sim.games.custom_table.rules.auras import update_auras
from sim.games.custom_table.state import Battle, Unit, mark_changed, side_at, unit_at
from sim.jit import inline, kernel


@inline
def disengage(battle: Battle, unit: Unit) -> None:
    while unit.engaged:
        number, unit.engaged = pop_lowest(unit.engaged)
        unit_at(battle, number).engaged &= ~(1 << unit.number)
        mark_changed(battle, unit_at(battle, number))


@kernel
def remove_unit(battle: Battle, tables: Tables, unit: Unit, fate: int) -> None:
    ours = side_at(battle, unit.side)
    unit.fate = fate
    ours.standing &= ~(1 << unit.number)
    ours.waiting &= ours.standing
    ours.survivors -= unit.models_left
    disengage(battle, unit)
    update_auras(battle, tables, unit)


@kernel
def inflict(battle: Battle, tables: Tables, unit: Unit, wounds: int) -> tuple[int, int]:
    """Returns the wounds that the unit took, and the models that it lost."""
    ours, before = side_at(battle, unit.side), unit.models_left
    taken = take_wounds(unit, wounds)
    kills = before - unit.models_left
    ours.casualties, ours.survivors = ours.casualties + kills, ours.survivors - kills
    if kills and not unit.models_left:
        remove_unit(battle, tables, unit, Fate.DESTROYED.value)
    return taken, kills
