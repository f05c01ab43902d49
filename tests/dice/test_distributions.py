import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from sim.dice import exact
from sim.dice.notation import faces_of
from sim.dice.sampling import capped_mean, draw, draw_without_guide, mean
from sim.dice.tables import CERTAIN, Shelf, sampling_table

chances = st.lists(st.integers(0, 9), min_size=1, max_size=40).filter(any).map(lambda w: np.array(w) / sum(w))


def test_repeating_a_coin_is_binomial():
    assert exact.repeat(np.array([0.7, 0.3]), 61) == pytest.approx(binom.pmf(range(62), 61, 0.3), abs=1e-14)


def test_long_sums_are_right_and_never_negative():
    half = binom.pmf(range(6001), 6000, 0.3)
    total = exact.add(half, half)
    assert total == pytest.approx(binom.pmf(range(12001), 12000, 0.3), abs=1e-14)
    assert total.min() >= 0


@given(chances, chances, st.integers(1, 60))
def test_a_random_number_of_results(count, each, cap):
    expected, power = np.zeros(len(count) * len(each)), np.ones(1)
    for chance in count:
        expected[: len(power)] += chance * power
        power = np.convolve(power, each)
    found = exact.compound(count, each, cap)
    assert np.pad(found, (0, cap + 1 - len(found))) == pytest.approx(
        np.bincount(np.minimum(np.arange(len(expected)), cap), expected, cap + 1), abs=1e-12
    )


@given(chances)
def test_a_table_inverts_its_distribution(distribution):
    table, below = sampling_table(distribution, 0.0), np.cumsum(distribution)
    for result in np.flatnonzero(distribution):
        for share in (below[result] - distribution[result] + 1e-12, below[result] - 1e-12):
            assert draw(table, 0, int(share * CERTAIN)) == result
    assert distribution[draw(table, 0, 0)] > 0
    assert distribution[draw(table, 0, CERTAIN - 1)] > 0


@given(chances, st.floats(0, 45))
def test_a_table_knows_its_means(distribution, cap):
    values = np.arange(len(distribution))
    table = sampling_table(distribution, distribution @ values)
    assert mean(table, 0) == pytest.approx(distribution @ values, abs=1e-10)
    assert capped_mean(table, 0, cap) == pytest.approx(distribution @ np.minimum(values, cap), abs=1e-10)


def test_equal_tables_are_stored_once():
    shelf = Shelf()
    assert [shelf.put(numbers) for numbers in ([1, 2], [3], [1, 2], [4])] == [0, 2, 0, 3]
    assert shelf.words().tolist() == [1, 2, 3, 4]


def test_dice_notation():
    assert dict(faces_of("2D6"))[7] == pytest.approx(1 / 6)
    assert faces_of([2, 0, 0, 1]) == ((0, 0.5), (1, 0.25), (2, 0.25))
    assert faces_of(4) == faces_of("d4")


@pytest.mark.parametrize("die", [0, -6, True, 6.0, "d0", "0d6", "six", "d6+1", [], [1, "a"], "999d999"])
def test_what_is_not_a_die(die):
    with pytest.raises(ValueError, match="found"):
        faces_of(die)


def test_a_draw_is_the_same_without_the_guide():
    rng = np.random.default_rng(0)
    table = sampling_table(rng.dirichlet([0.3] * 40), 0.0)
    keys = [0, CERTAIN - 1, *rng.integers(CERTAIN, size=500).tolist()]
    assert [draw_without_guide(table, 0, key) for key in keys] == [draw(table, 0, key) for key in keys]


def test_results_beyond_the_guides_sixteen_bits_are_drawn():
    distribution = np.zeros(66_001)
    distribution[[3, 65_536, 66_000]] = 0.5, 0.25, 0.25
    table = sampling_table(distribution, 0.0)
    assert [draw(table, 0, int(share * CERTAIN)) for share in (0.4, 0.6, 0.9)] == [3, 65_536, 66_000]
