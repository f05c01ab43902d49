"""The heuristic player's map of danger, and how safe a hex is. See `lore.MEDAL` for the scale."""

import numpy as np

from sim.dice.streams import derive, pick
from sim.engine.state import Tables
from sim.games.memoir44.goals import would_win
from sim.games.memoir44.hexes import CELLS
from sim.games.memoir44.lore import HARM_DICE, MEDAL
from sim.games.memoir44.state import Battle, Mood, Unit, hex_at
from sim.games.memoir44.threats import EIGHTHS
from sim.jit import byte_at, inline, kernel, unsigned

_FEAR = 0.19  # the share of the dice that could be rolled at a unit which is expected to come
_FEAR_BY_MOOD = np.array([1.0, 0.3, 2.5, 1.0, 1.0, 0.5])
_LAST_MEDAL_FEAR = 0.5  # the share that is added when its loss would end the battle
_SANDBAGS = round(0.07 * MEDAL)  # and they take three eighths off the danger

_FANCIES = 256
with np.errstate(over="ignore"):
    _PHANTOMS = np.array([pick(derive(0, place), 4 * EIGHTHS) for place in range(_FANCIES + CELLS)], np.int16)


@inline
def harm_row(judge: int, unit: Unit) -> int:
    """Where the tables say what each number of dice would do to a unit, as one side sees it."""
    return unit.harm_at[unsigned(judge)] + unit.figures * HARM_DICE


@inline
def harm(tables: Tables, judge: int, unit: Unit, dice: int) -> int:
    return tables.words[unsigned(harm_row(judge, unit) + dice)]


@kernel
def map_danger(battle: Battle, tables: Tables) -> None:
    """Bring both sides' maps up to date with the units that have moved. This holds until dice are rolled."""
    battle.thoughts.is_mapped = True
    for index in range(battle.rules.unit_count):
        unit = battle.units[unsigned(index)]
        if unit.hex != unit.plan.mapped_on:
            old, new = unit.menace_at + unit.plan.mapped_on * CELLS, unit.menace_at + unit.hex * CELLS
            menace, unit.plan.mapped_on = battle.sides[unsigned(1 - unit.side)].menace, unit.hex
            for cell in range(CELLS):
                menace[cell] += byte_at(tables.words, new + cell) - byte_at(tables.words, old + cell)


@kernel
def imagine(battle: Battle, change: int) -> None:
    """Add (1) the phantoms of a fanciful mood to the map of the side that is playing, or take them off (-1)."""
    if battle.thoughts.mood > Mood.WARY:
        menace = battle.sides[battle.core.side].menace
        first = pick(derive(battle.thoughts.mood, battle.core.turn), _FANCIES)
        for cell in range(CELLS):
            menace[cell] += change * _PHANTOMS[first + cell]


@inline
def fear_of(battle: Battle, tables: Tables, unit: Unit) -> int:
    """How much a unit minds each point of menace."""
    caution = battle.sides[unsigned(unit.side)].tactics.caution * _FEAR_BY_MOOD[unsigned(battle.thoughts.mood)]
    stake = 1 + _LAST_MEDAL_FEAR * would_win(battle, 1 - unit.side, unit.medals)
    return int(_FEAR / (4 * EIGHTHS) * caution * stake * harm(tables, unit.side, unit, 4))


@inline
def safety(battle: Battle, side: int, cell: int, fear: int) -> int:
    """A hex's shelter less its danger, sandbags apart."""
    return hex_at(battle, cell).footing[unsigned(side)] - fear * _menace(battle, side, cell)


@inline
def sandbags_worth(battle: Battle, side: int, cell: int, fear: int) -> int:
    return _SANDBAGS + (3 * fear * _menace(battle, side, cell) >> 3)


@inline
def _menace(battle: Battle, side: int, cell: int) -> int:
    return int(np.int64(battle.sides[unsigned(side)].menace[unsigned(cell)]))
