"""Dice rolled together fall as they would one by one."""

from collections import Counter

import numpy as np
from scipy import stats

from sim.dice.rolls import marked_die, nth_die, roll_pool, showing
from sim.jit import entry

FACES = 0, 0, 1, 2, 3, 4
MARKED = marked_die(FACES)


def test_the_dice_of_a_key_are_even():
    counts = Counter(nth_die(7, number, 10) for number in range(5000))
    assert sorted(counts) == list(range(1, 11))
    assert stats.chisquare(list(counts.values())).pvalue > 1e-5


def test_a_pool_counts_each_face():
    for key, dice in enumerate((0, 1, 5, 40, 255)):
        counts = Counter(FACES[nth_die(key, number, 6) - 1] for number in range(dice))
        pool = roll_pool(key, dice, MARKED)
        assert [showing(pool, face) for face in range(6)] == [counts[face] for face in range(6)]


def test_a_pool_compiles_and_agrees_with_python():
    def roll(key):
        return roll_pool(key, 9, MARKED)

    compiled = entry(roll)
    for key in np.random.default_rng(1).integers(-(2**63), 2**63, 20).tolist():
        assert compiled(key) == roll(key)
