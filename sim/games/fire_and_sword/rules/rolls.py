"""Ten-sided dice: their keys, and rolls to hit and to save."""

import functools
import itertools
from enum import IntEnum

import numpy as np

from sim.dice import exact
from sim.dice.rolls import nth_die
from sim.dice.streams import derive, uniform
from sim.dice.tables import CERTAIN, LENGTH, LIMITS, Words, sampling_table
from sim.games.fire_and_sword.rules.constants import MAX_NEEDED
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import Array, inline, kernel, unsigned

_DICE_PER_DRAW = 18  # the most dice that are rolled with one random number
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
    """For each count of dice and each number needed from 0 to 9: the limits of a sampling table of how many pass.

    The rest of such a table is left out, so that they all stay in the processor's cache.
    """
    limits = np.full((_DICE_PER_DRAW + 1, 10, _DICE_PER_DRAW), CERTAIN)
    for dice, needed in itertools.product(range(_DICE_PER_DRAW + 1), range(10)):
        table = sampling_table(exact.repeat(np.array([10 - needed, needed]) / 10, dice), 0.0)
        count = table[LENGTH] - 1  # the last limit is never reached
        limits[dice, needed, :count] = table[LIMITS : LIMITS + count]
    return limits.ravel()


@inline
def set_phase_key(battle: Battle, phase: Phase) -> None:
    """Each phase of each turn has its own dice."""
    battle.phase_label = 4 * battle.core.turn + phase.value


@inline
def phase_key(battle: Battle) -> int:
    return derive(battle.core.dice, battle.phase_label)


@inline
def roll_key(battle: Battle, unit: Unit, purpose: int) -> int:
    return derive(phase_key(battle), 4 * unit.dice_key + purpose)


@inline
def d10(key: int, number: int) -> int:
    """Die number `number` of those that a key gives."""
    return nth_die(key, number, 10)


@kernel
def _draw(words: Array[int], key: int, dice: int, needed: int) -> int:
    first, passed = (10 * dice + needed) * _DICE_PER_DRAW, 0
    for place in range(_DICE_PER_DRAW):
        passed += int(uniform(key) >= words[unsigned(first + place)])
    return passed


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
