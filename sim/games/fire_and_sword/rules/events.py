"""Counting and logging what a unit does."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import FIELD_BITS, MILLS, Counter, Happening
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import inline


@inline
def tally(battle: Battle, tables: Tables, unit: Unit, counter: Counter) -> None:
    count(battle.core, tables, counter.value, unit.side, 1)


@inline
def report(
    battle: Battle, tables: Tables, kind: Happening, unit: Unit, target: int, values: tuple[int, int, int, int]
) -> None:
    note(battle.core, tables, kind.value, unit.side, unit.number, target, values)


@inline
def report_deed(battle: Battle, tables: Tables, kind: Happening, unit: Unit, value: int) -> None:
    report(battle, tables, kind, unit, NOBODY, (value, 0, 0, 0))


@inline
def report_place(battle: Battle, tables: Tables, kind: Happening, unit: Unit, target: int) -> None:
    if len(tables.log):
        at = unit.at
        values = int(at.x * MILLS), int(at.y * MILLS), int(at.dx * MILLS), int(at.dy * MILLS)
        report(battle, tables, kind, unit, target, values)


@inline
def together(first: int, second: int, third: int, fourth: int) -> int:
    """Four small numbers, none below 0, as one value of the log."""
    return first + ((second + ((third + (fourth << FIELD_BITS)) << FIELD_BITS)) << FIELD_BITS)
