"""Ten-sided dice: their keys, and rolls to hit and to save."""

import functools
import itertools
from enum import IntEnum

import numpy as np

from sim.dice import exact
from sim.dice.rolls import nth_die
from sim.dice.sampling import draw
from sim.dice.streams import derive
from sim.dice.tables import Words, sampling_table, table_bytes
from sim.games.fire_and_sword.rules.constants import MAX_NEEDED
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import Array, inline

_DICE_PER_DRAW = 18  # the most dice that are rolled with one random number
_STRIDE = table_bytes(_DICE_PER_DRAW + 1) // 8  # the words from one table to the next
_FIRST_DIE, _SAVES, _MORE_DICE = range(3)


class Phase(IntEnum):
    SET_UP = 0
    INITIATIVE = 1
    ORDERS = 2
    ACTION = 3


class Purpose(IntEnum):
    MORALE = 0
    FIRE = 1
    FIRST_ROUND = 2
    SECOND_ROUND = 3


@functools.cache
def dice_tables() -> Words:
    """Sampling tables of how many dice pass: one for each count of dice and each number needed from 0 to 9."""
    words = np.zeros((_DICE_PER_DRAW + 1, 10, _STRIDE), np.int64)
    for dice, needed in itertools.product(range(_DICE_PER_DRAW + 1), range(10)):
        chances = exact.repeat(np.array([10 - needed, needed]) / 10, dice)
        table = sampling_table(chances, exact.mean(chances))
        words[dice, needed, : len(table)] = table
    return words.ravel()


@inline
def set_phase_key(battle: Battle, phase: Phase) -> None:
    """Every decision that rolls dice must call this first, since search gives its copies of a battle other dice."""
    battle.phase_key = derive(battle.core.dice, 4 * battle.core.turn + phase.value)


@inline
def roll_key(battle: Battle, unit: Unit, purpose: int) -> int:
    return derive(battle.phase_key, 4 * unit.dice_key + purpose)


@inline
def d10(key: int, number: int) -> int:
    """Die number `number` of those that a key gives."""
    return nth_die(key, number, 10)


@inline
def _draw(words: Array[int], key: int, dice: int, needed: int) -> int:
    return draw(words, (10 * dice + needed) * _STRIDE, key)


@inline
def count_passes(words: Array[int], key: int, dice: int, needed: int) -> int:
    """How many dice roll `needed` or less, which is from 0 to 9. They are drawn together, by their exact chances."""
    passed = 0
    while dice > _DICE_PER_DRAW:
        passed += _draw(words, key, _DICE_PER_DRAW, needed)
        dice, key = dice - _DICE_PER_DRAW, derive(key, _MORE_DICE)
    return passed + _draw(words, key, dice, needed)


@inline
def clamp_needed(needed: int) -> int:
    """A 1 always passes, and a 10 always fails."""
    return min(max(needed, 1), MAX_NEEDED)


@inline
def roll_attack(words: Array[int], key: int, dice: int, needed: int, first_needed: int, save: int) -> tuple[int, int]:
    """The hits and wounds of one die or more. The first die may be boosted, so it needs `first_needed`."""
    hits = 0
    if first_needed != needed:
        hits, dice = int(d10(key, _FIRST_DIE) <= first_needed), dice - 1
    hits += count_passes(words, key, dice, needed)
    return hits, hits - count_passes(words, derive(key, _SAVES), hits, save)
