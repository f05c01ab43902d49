"""Reading a unit's rules from its profile in the tables."""

from sim.combat.range_bands import TICKS
from sim.dice.streams import uniform
from sim.engine.state import Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.state import Unit
from sim.jit import inline, unsigned

_TICK = 1 / TICKS


@inline
def word(tables: Tables, unit: Unit, place: int) -> int:
    return tables.words[unsigned(unit.profile + place)]


@inline
def length_at(tables: Tables, unit: Unit, place: int) -> float:
    return word(tables, unit, place) * _TICK


@inline
def in_ticks(length: float) -> int:
    return int(length * TICKS + (0.5 if length > 0 else -0.5))


@inline
def of_action(tables: Tables, unit: Unit, action: int, key: int) -> int:
    return word(tables, unit, at.ACTIONS + action * at.ACTION_WORDS + key)


@inline
def grid_entry(tables: Tables, unit: Unit, grid: int, first: int, second: int, third: int) -> int:
    place = first * word(tables, unit, grid) + second * word(tables, unit, grid + 1)
    return word(tables, unit, grid + at.GRID_ENTRIES + place + third * word(tables, unit, grid + 2))


@inline
def rolled_distance(tables: Tables, unit: Unit, distances: int, key: int) -> tuple[float, float]:
    """What a roll allows in the open, and over difficult ground."""
    row = distances + at.RESULTS
    while uniform(key) >= word(tables, unit, row + at.LIMIT):
        row += at.RESULT_WORDS
    return length_at(tables, unit, row + at.OPEN), length_at(tables, unit, row + at.DIFFICULT)


@inline
def may_take(tables: Tables, unit: Unit, action: int) -> bool:
    """A unit in melee may only fall back, and no other may."""
    is_allowed = of_action(tables, unit, action, at.ALLOWED) != 0
    return is_allowed and (of_action(tables, unit, action, at.FALLS_BACK) != 0) == (unit.engaged != 0)
