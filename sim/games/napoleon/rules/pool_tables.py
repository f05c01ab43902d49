"""The exact pools, laid out as tables for the kernels, and the kernels that read them."""

import functools

import numpy as np

from sim.dice import exact
from sim.dice.sampling import draw
from sim.dice.tables import MEAN_SCALE, Shelf, Words, sampling_table
from sim.engine.state import Tables
from sim.games.napoleon.enums import MAX_BONUS, MAX_MEN
from sim.games.napoleon.rules.dice_pools import fire, kills, volley
from sim.games.napoleon.state import Battle, Unit
from sim.jit import inline, unsigned

_TARGETS = MAX_MEN + 1


@functools.lru_cache(maxsize=64)
def volley_tables(most_dice: int, by_ranks: bool) -> Words:
    """A directory, by dice and by whether ties kill, and then the sampling tables to which it points."""
    shelf, entries = Shelf(), 2 * (most_dice + 1)
    volleys = (fire(dice, ties_kill, by_ranks) for dice in range(most_dice + 1) for ties_kill in (False, True))
    directory = [entries + shelf.put(sampling_table(chances, exact.mean(chances))) for chances in volleys]
    return np.append(directory, shelf.words())


@inline
def roll_dead(tables: Tables, unit: Unit, dice: int, ties_kill: bool, key: int) -> int:
    return draw(tables.words, unit.volleys_at + tables.words[unit.volleys_at + 2 * dice + ties_kill], key)


@functools.lru_cache(maxsize=64)
def mean_dead_table(most_dice: int, ranks_firing: tuple[int, ...], by_ranks: bool) -> Words:
    """The mean dead before the ranks are rolled: by the shooter's dice, whether ties kill, and the target's men."""
    means = np.zeros((most_dice + 1, 2, _TARGETS))
    for dice, ties_kill in np.ndindex(most_dice + 1, 2):
        chances = volley(dice, ranks_firing, bool(ties_kill), by_ranks)
        means[dice, ties_kill] = np.minimum.outer(np.arange(_TARGETS), np.arange(len(chances))) @ chances
    return np.rint(means * MEAN_SCALE).astype(np.int64).ravel()


@inline
def mean_dead(tables: Tables, unit: Unit, dice: int, ties_kill: bool, target_men: int) -> float:
    return tables.words[unsigned(unit.mean_dead_at + (2 * dice + ties_kill) * _TARGETS + target_men)] * (1 / MEAN_SCALE)


@functools.lru_cache(maxsize=64)
def mean_pairs_table(stride: int) -> Words:
    """The mean pairs won: by the modifier, from the lowest, then by our dice and by theirs, each below `stride`."""
    modifiers, sizes = range(-MAX_BONUS, MAX_BONUS + 2), range(stride)
    means = [exact.mean(kills(ours, theirs, modifier)) for modifier in modifiers for ours in sizes for theirs in sizes]
    return np.array([round(mean * MEAN_SCALE) for mean in means], np.int64)


@inline
def mean_pairs_won(battle: Battle, tables: Tables, ours: int, theirs: int, modifier: int) -> float:
    stride = battle.settings.mean_pairs_stride
    entry = ((modifier + MAX_BONUS) * stride + ours) * stride + theirs
    return tables.words[unsigned(battle.settings.mean_pairs_at + entry)] * (1 / MEAN_SCALE)
