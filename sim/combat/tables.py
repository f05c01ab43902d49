"""The sampling tables of a scenario: how they are laid out, and the kernels that find one.

The words begin with a directory of where each pair of kinds has its matchup, and a table that always gives 0.
A matchup holds its band count and strides, then each band's far end and index, then the indices, then the
sampling tables. Places inside a matchup count from its start, so that a sweep can reuse it whole.
"""

import functools
import threading

import numpy as np
from cachetools import LRUCache, cached

from sim.combat import damage
from sim.combat.combatant import Combatant
from sim.combat.shots import Volley
from sim.combat.volley_grid import VolleyGrid
from sim.dice.tables import MAX_BYTES, Shelf, Words, sampling_table
from sim.jit import Array, inline, unsigned

BANDS, MOVED_STRIDE, ATTACKER_STRIDE, TARGET_STRIDE, HURT_STRIDE, FIRST_BAND = range(6)
FAR, INDEX, BAND_WORDS = range(3)
OUT_OF_RANGE = 0


@functools.lru_cache(maxsize=16_384)
def _table(volley: Volley, models: int, wounds: int) -> tuple[Words, ...]:
    chances, means = damage.wounds_removed(volley, models, wounds), damage.mean_damage(volley, wounds)
    return tuple(map(sampling_table, chances, means))


@cached(LRUCache(MAX_BYTES, getsizeof=lambda words: words.nbytes), lock=threading.Lock())
def packed_grid(grid: VolleyGrid) -> Words:
    """A matchup's words."""
    matchup, hurt_states = grid.matchup, grid.hurt_states
    moves, attackers, targets, hurts = grid.shape
    row = targets * hurt_states
    strides = attackers * row * (moves > 1), row, hurt_states * (targets > 1), int(hurt_states > 1)
    header, shelf = [len(grid.bands), *strides], Shelf()
    index: list[int] = []
    index_at = FIRST_BAND + BAND_WORDS * len(grid.bands)
    for band in grid.bands:
        header += band.far, index_at + len(index) if band.volleys else OUT_OF_RANGE
        for place, volley in enumerate(band.volleys):
            tables = _table(volley, matchup.targets, matchup.wounds)
            if hurts > 1:  # each state of the first model has a volley of its own
                index.append(shelf.put(tables[place % len(tables)]))
            else:
                index += [shelf.put(table) for table in tables] * (hurt_states // len(tables))
    return np.concatenate([header, np.array(index, np.int64) + index_at + len(index), shelf.words()])


@inline
def matchup_at(words: Array[int], kinds: int, attacker: Combatant, target: Combatant) -> int:
    return words[unsigned(attacker.kind * kinds + target.kind)]


@inline
def band_at(words: Array[int], matchup: int, distance: int) -> int:
    """The index of the band that holds a range, or `OUT_OF_RANGE`."""
    band = matchup + FIRST_BAND
    while distance > words[unsigned(band + FAR)]:
        band += BAND_WORDS
    return words[unsigned(band + INDEX)]


@inline
def row_at(words: Array[int], matchup: int, band: int, attacker: Combatant, moved: int) -> int:
    """The part of a band's index for an attacker as it now stands."""
    fallen = attacker.full_models - attacker.models_left
    return band + moved * words[unsigned(matchup + MOVED_STRIDE)] + fallen * words[unsigned(matchup + ATTACKER_STRIDE)]


@inline
def table_at(words: Array[int], matchup: int, row: int, target: Combatant) -> int:
    """The sampling table, in a row, for a target as it now stands."""
    column = (target.models_left - 1) * words[unsigned(matchup + TARGET_STRIDE)]
    column += target.hurt * words[unsigned(matchup + HURT_STRIDE)]
    return matchup + words[unsigned(matchup + row + column)]
