"""Counting and logging what a side or a platoon does."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.enums import AT_OBSERVER, BY_OBSERVER, TENTHS, Counter, EventKind, Role
from sim.games.flames_of_war.state import Battle
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel

Values = tuple[int, int, int, int]


@inline
def tally(battle: Battle, tables: Tables, counter: Counter, side: int, times: int) -> None:
    count(battle.core, tables, counter.value, side, times)


@inline
def log_event(
    battle: Battle, tables: Tables, kind: EventKind, platoon: Platoon, target: Platoon, values: Values
) -> None:
    """Log an event. If it has no target, pass the platoon itself."""
    if len(tables.log):
        marks = BY_OBSERVER * platoon.number * (platoon.role == Role.OBSERVER)
        marks += AT_OBSERVER * target.number * (target.role == Role.OBSERVER)
        other = NOBODY if target.number == platoon.number else target.unit
        note(battle.core, tables, kind.value + marks, platoon.side, platoon.unit, other, values)


@kernel
def log_platoon(battle: Battle, tables: Tables, kind: EventKind, platoon: Platoon, first: int, second: int) -> None:
    log_event(battle, tables, kind, platoon, platoon, (first, second, 0, 0))


@kernel
def log_side(battle: Battle, tables: Tables, kind: EventKind, side: int, values: Values) -> None:
    note(battle.core, tables, kind.value, side, NOBODY, NOBODY, values)


@inline
def tenths(inches: float) -> int:
    return round(inches * TENTHS)
