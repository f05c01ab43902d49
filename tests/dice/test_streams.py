"""The streams are uniform, and neighbouring trials, seeds and keys are independent."""

import numba
import numpy as np
import pytest
from scipy import stats

from sim.dice.streams import derive, die, happens, trial_key
from sim.dice.tables import threshold

COUNT = 400_000
UNLIKELY = 1e-5


@numba.njit
def rolls(seeds, trials, labels):
    keys = np.empty(len(seeds), np.int64)
    for index in range(len(keys)):
        keys[index] = derive(trial_key(seeds[index], trials[index]), labels[index])
    return keys


def along(axis, step=1):
    """Keys for which only the seed, the trial or the label runs, by `step`."""
    arguments = {name: np.full(COUNT, 3) for name in ("seed", "trial", "label")}
    return rolls(*(arguments | {axis: np.arange(COUNT) * step}).values()).view(np.uint64)


def bits(keys, shift, width=4):
    return (keys >> np.uint64(shift)).astype(np.int64) & ((1 << width) - 1)


def assert_even(values, cells):
    assert UNLIKELY < stats.chisquare(np.bincount(values, minlength=cells)).pvalue < 1 - UNLIKELY


# Games put the turn and the unit in a label's higher bits, so those steps matter as much as 1.
RUNS = [("seed", 1), ("trial", 1), ("label", 1), ("label", 1 << 8), ("label", 1 << 16)]


def test_it_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]  # for the seed 1234567
    assert [derive(1234567, label) % 2**64 for label in range(3)] == published


@pytest.mark.parametrize(("axis", "step"), RUNS)
def test_every_byte_is_uniform(axis, step):
    keys = along(axis, step)
    for shift in range(0, 64, 8):
        assert_even(bits(keys, shift, 8), 256)


@pytest.mark.parametrize(("axis", "step"), RUNS)
def test_neighbours_are_independent(axis, step):
    keys = along(axis, step)
    for shift in (0, 44, 58):  # the lowest bits, and those that lead in `pick` and in `uniform`
        first, second, third = (bits(keys[start : COUNT - 1 : 3], shift) for start in range(3))
        assert_even(first * 256 + second * 16 + third, 4096)


@pytest.mark.parametrize("shift", [(1, 0, 0), (0, 0, 1), (1, -1, 0), (0, 1, -1), (1, 0, -1)])
def test_shifting_one_argument_against_another_shares_no_roll(shift):
    here = [np.full(COUNT, 1), np.arange(1, COUNT + 1), np.full(COUNT, 5)]
    ours, theirs = rolls(*here), rolls(*(values + by for values, by in zip(here, shift, strict=True)))
    assert len(np.unique([ours, theirs])) == 2 * COUNT
    assert_even(bits(ours.view(np.uint64), 58) * 16 + bits(theirs.view(np.uint64), 58), 256)


@pytest.mark.parametrize("sides", [2, 6, 10, 100])
def test_a_die_is_fair(sides):
    assert_even(die(along("trial").view(np.int64), sides) - 1, sides)


def test_certain_things_happen_and_impossible_ones_do_not():
    for key in (0, -1, 2**63 - 1):
        assert happens(key, threshold(1.0))
        assert not happens(key, threshold(0.0))


def test_python_and_compiled_code_agree():
    assert along("trial").view(np.int64)[:50].tolist() == [derive(trial_key(3, trial), 3) for trial in range(50)]
