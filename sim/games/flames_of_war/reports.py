"""Counting and logging what a side or a platoon does."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.state import Battle, Platoon
from sim.games.flames_of_war.terms import AT_OBSERVER, BY_OBSERVER, TENTHS, Counter, Happening, Role
from sim.jit import inline, kernel

Values = tuple[int, int, int, int]


@inline
def tally(battle: Battle, tables: Tables, counter: Counter, side: int, times: int) -> None:
    count(battle.core, tables, counter.value, side, times)


@inline
def report(battle: Battle, tables: Tables, kind: Happening, platoon: Platoon, target: Platoon, values: Values) -> None:
    """A platoon that has no target gives itself."""
    if len(tables.log):
        marks = BY_OBSERVER * (platoon.role == Role.OBSERVER) + AT_OBSERVER * (target.role == Role.OBSERVER)
        other = NOBODY if target.number == platoon.number else target.unit
        note(battle.core, tables, kind.value + marks, platoon.side, platoon.unit, other, values)


@kernel
def report_deed(battle: Battle, tables: Tables, kind: Happening, platoon: Platoon, first: int, second: int) -> None:
    report(battle, tables, kind, platoon, platoon, (first, second, 0, 0))


@kernel
def report_side(battle: Battle, tables: Tables, kind: Happening, side: int, values: Values) -> None:
    note(battle.core, tables, kind.value, side, NOBODY, NOBODY, values)


@inline
def tenths(inches: float) -> int:
    return round(inches * TENTHS)
