"""The ten-sided dice, and the test that they are all rolled for."""

import functools
import itertools
from enum import IntEnum

import numpy as np

from sim.dice import exact
from sim.dice.rolls import nth_die
from sim.dice.sampling import draw
from sim.dice.streams import derive
from sim.dice.tables import Words, sampling_table, table_bytes
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import Array, inline

_HANDFUL = 18  # the most dice that are rolled with one random number
_STRIDE = table_bytes(_HANDFUL + 1) // 8  # the words from one table to the next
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
    """How many of a handful pass: a sampling table for each count of dice, and each number needed from 0 to 9."""
    words = np.zeros((_HANDFUL + 1, 10, _STRIDE), np.int64)
    for dice, needed in itertools.product(range(_HANDFUL + 1), range(10)):
        chances = exact.repeat(np.array([10 - needed, needed]) / 10, dice)
        table = sampling_table(chances, exact.mean(chances))
        words[dice, needed, : len(table)] = table
    return words.ravel()


@inline
def take_up_dice(battle: Battle, phase: Phase) -> None:
    """Every decision that rolls must begin with this, since search gives its copies other dice."""
    battle.phase_dice = derive(battle.core.dice, 4 * battle.core.turn + phase.value)


@inline
def key_for(battle: Battle, unit: Unit, purpose: int) -> int:
    return derive(battle.phase_dice, 4 * unit.label + purpose)


@inline
def d10(key: int, number: int) -> int:
    """The die of that number, among those of a key."""
    return nth_die(key, number, 10)


@inline
def _draw(words: Array[int], key: int, dice: int, needed: int) -> int:
    return draw(words, (10 * dice + needed) * _STRIDE, key)


@inline
def passes(words: Array[int], key: int, dice: int, needed: int) -> int:
    """How many dice roll `needed` or less, which is from 0 to 9. They are drawn together, by their exact chances."""
    passed = 0
    while dice > _HANDFUL:
        passed += _draw(words, key, _HANDFUL, needed)
        dice, key = dice - _HANDFUL, derive(key, _MORE_DICE)
    return passed + _draw(words, key, dice, needed)


@inline
def limited(needed: int) -> int:
    """A 1 always passes, and a 10 always fails."""
    return min(max(needed, 1), 9)


@inline
def attack(words: Array[int], key: int, dice: int, needed: int, first_needed: int, save: int) -> tuple[int, int]:
    """The hits of one die or more, and the wounds among them. The first may be boosted, so has its own number."""
    hits = 0
    if first_needed != needed:
        hits, dice = int(d10(key, _FIRST_DIE) <= first_needed), dice - 1
    hits += passes(words, key, dice, needed)
    return hits, hits - passes(words, derive(key, _SAVES), hits, save)
