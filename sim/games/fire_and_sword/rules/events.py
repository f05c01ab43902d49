"""Counts what units do, and logs it for replays."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.enums import FIELD_BITS, IN_PLACE, LOG_SCALE, Counter, EventKind
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import inline

_LEAST_MOVE = 0.05  # cm. A shorter one would not show in the log


@inline
def tally(battle: Battle, tables: Tables, unit: Unit, counter: Counter) -> None:
    count(battle.core, tables, counter.value, unit.side, 1)


@inline
def log_event(
    battle: Battle, tables: Tables, kind: EventKind, unit: Unit, target: int, values: tuple[int, int, int, int]
) -> None:
    note(battle.core, tables, kind.value, unit.side, unit.number, target, values)


@inline
def log_value(battle: Battle, tables: Tables, kind: EventKind, unit: Unit, value: int) -> None:
    log_event(battle, tables, kind, unit, NOBODY, (value, 0, 0, 0))


@inline
def log_position(battle: Battle, tables: Tables, kind: EventKind, unit: Unit, target: int, run: float) -> None:
    """Log a move, in which the unit went a distance of `run`."""
    if len(tables.log):
        at = unit.at
        values = int(at.x * LOG_SCALE), int(at.y * LOG_SCALE), int(at.dx * LOG_SCALE), int(at.dy * LOG_SCALE)
        note(battle.core, tables, kind.value + IN_PLACE * (run < _LEAST_MOVE), unit.side, unit.number, target, values)


@inline
def pack_fields(first: int, second: int, third: int, fourth: int) -> int:
    """Pack four small numbers, none below 0, into one value of the log."""
    return first + ((second + ((third + (fourth << FIELD_BITS)) << FIELD_BITS)) << FIELD_BITS)
