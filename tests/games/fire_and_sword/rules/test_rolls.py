"""The dice that are drawn together. The other tests hand them in one by one."""

import numpy as np
import pytest
from scipy.stats import binom

from sim.dice.streams import derive
from sim.games.fire_and_sword.rules.rolls import count_passes, dice_tables, roll_attack
from sim.jit import entry
from tests.support import assert_rate

TRIALS = 40_000


@entry
def count_results(words, dice, needed, first_needed, save, counts):
    for trial in range(TRIALS):
        counts[roll_attack(words, derive(1, trial), dice, needed, first_needed, save)] += 1


@pytest.mark.parametrize(
    ("dice", "needed", "first_needed", "save"),
    [(1, 3, 6, 1), (6, 4, 4, 2), (6, 0, 2, 5), (18, 9, 9, 9), (19, 1, 4, 3), (45, 7, 7, 4)],
)
def test_hits_and_wounds_have_the_chances_of_single_dice(dice, needed, first_needed, save):
    counts, numbers = np.zeros((dice + 1, dice + 1), np.int64), np.arange(dice + 1)
    count_results(dice_tables(), dice, needed, first_needed, save, counts)
    hits = np.convolve(binom.pmf(numbers[:-1], dice - 1, needed / 10), [1 - first_needed / 10, first_needed / 10])
    chances = hits[:, np.newaxis] * binom.pmf(numbers, numbers[:, np.newaxis], 1 - save / 10)
    assert not counts[chances == 0].any()
    for count, chance in zip(counts[chances > 0.002], chances[chances > 0.002], strict=True):
        assert_rate(count, TRIALS, chance)


def test_a_higher_number_never_passes_fewer_of_the_same_dice():
    with np.errstate(over="ignore"):
        counts = [
            [count_passes(dice_tables(), derive(2, key), 25, needed) for needed in range(10)] for key in range(100)
        ]
    assert (np.diff(counts) >= 0).all()
