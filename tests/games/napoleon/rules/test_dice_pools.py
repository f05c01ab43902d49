"""Sorted opposed pools: the published figures, Icepool's, and those of the battles."""

import collections
import functools
import itertools

import icepool
import numpy as np
import pytest

import sim
from sim.games.napoleon.rules import dice_pools
from sim.games.napoleon.rules.rolls import pairs_won, roll_d6s
from tests.games.napoleon.position import rolling
from tests.support import assert_rate, refusal

TEN_DICE = [0.2661, 0.1439, 0.1182, 0.1017, 0.0896, 0.0789, 0.0684, 0.0570, 0.0430, 0.0252, 0.0079]


def pool(dice):
    with rolling(dice):
        return roll_d6s(0, len(dice))


def by_hand(ours, theirs, modifier):
    pairs = zip(sorted(ours, reverse=True), sorted(theirs, reverse=True), strict=False)
    return sum(one + modifier > other for one, other in pairs)


def test_the_published_volley_kills_8_at_7_cm_and_1_at_12():
    shots, misses = pool([6, 6, 5, 5, 4, 3, 3, 2, 1, 1]), pool([6, 6, 6, 5, 4, 3, 2, 2, 2, 1])
    assert (pairs_won(shots, misses, 1), pairs_won(shots, misses, 0)) == (8, 1)


@pytest.mark.parametrize(
    ("distance", "chances"), [(12, TEN_DICE), (8.1, TEN_DICE), (8, TEN_DICE[::-1]), (7, TEN_DICE[::-1])]
)
def test_the_published_chances_of_ten_dice(distance, chances):
    odds = sim.odds(
        "napoleon/firefight",
        "line_infantry",
        "guard",
        range=distance,
        set={"units.line_infantry.models": 10, "units.guard.models": 20},
    )
    assert odds.to_dict()["damage"] == pytest.approx(chances, abs=5e-5)
    assert odds.to_dict()["mean_damage"] == pytest.approx(2.8978 if distance > 8 else 7.1022, abs=5e-5)


def test_pairing_rolled_dice_equals_sorting_them():
    rng = np.random.default_rng(0)
    for _ in range(1000):
        ours, theirs = (rng.integers(1, 7, rng.integers(0, 41)).tolist() for _ in "ab")
        modifier = int(rng.integers(-2, 4))
        assert pairs_won(pool(ours), pool(theirs), modifier) == by_hand(ours, theirs, modifier)


@pytest.mark.parametrize("modifier", range(-2, 4))
@pytest.mark.parametrize(("ours", "theirs"), [(1, 1), (3, 2), (1, 4), (2, 0)])
def test_small_pools_against_every_roll(ours, theirs, modifier):
    rolls = itertools.product(range(1, 7), repeat=ours + theirs)
    counts = np.bincount([by_hand(roll[:ours], roll[ours:], modifier) for roll in rolls])
    assert dice_pools.kills(ours, theirs, modifier) == pytest.approx(counts / counts.sum(), abs=1e-12)


def icepools(ours, theirs, modifier):
    won = (icepool.d6 + modifier).pool(ours).sort_pair(">", icepool.d6.pool(theirs)).size()
    return [float(won.probability(dead)) for dead in range(won.max_outcome() + 1)]


@pytest.mark.parametrize(("dice", "modifier"), [(6, 0), (6, 1), (10, 0), (14, 2), (15, 1)])
def test_large_pools_against_icepool(dice, modifier):
    assert dice_pools.kills(dice, dice, modifier) == pytest.approx(icepools(dice, dice, modifier), abs=1e-12)


def test_the_largest_pool_is_a_distribution_and_reverses_when_ties_kill():
    far, near = dice_pools.kills(40, 40, 0), dice_pools.kills(40, 40, 1)
    assert (far.sum(), len(far), far.min() > 0) == (pytest.approx(1), 41, True)
    assert near == pytest.approx(far[::-1])


def damage(attacker, target="line_battalion", distance=None, conditions=(), **rules):
    settings = {f"rules.{key}": value for key, value in rules.items()}
    return sim.odds("napoleon", attacker, target, range=distance, conditions=conditions, set=settings).to_dict()[
        "damage"
    ]


def test_each_rank_is_its_own_pool_unless_the_setting_says_otherwise():
    ten = icepools(10, 10, 0)
    assert damage("guard", distance=12) == pytest.approx(np.convolve(ten, ten))
    assert damage("guard", distance=12, rank_pools=False) == pytest.approx(dice_pools.kills(20, 20, 0))


def test_a_battalion_fires_one_two_or_three_ranks_a_third_of_the_time_each():
    ten = np.polynomial.Polynomial(icepools(10, 10, 0))
    assert damage("line_battalion", distance=16) == pytest.approx(((ten + ten**2 + ten**3) / 3).coef)


@pytest.mark.parametrize(
    ("distance", "target", "conditions", "dice", "modifier"),
    [
        (8, "line_infantry", [], 6, 1),
        (8, "line_infantry", ["cover"], 6, 0),
        (8, "light_infantry", [], 6, 0),
        (16, "line_infantry", [], 6, 0),
        (16.1, "line_infantry", [], 3, 0),
        (60, "line_infantry", [], 3, 0),
    ],
)
def test_a_guns_pool(distance, target, conditions, dice, modifier):
    assert damage("gun", target, distance, conditions) == pytest.approx(icepools(dice, dice, modifier))


def test_out_of_range_and_contradictory_questions():
    assert damage("gun", distance=60.1) == damage("line_infantry", distance=16.1) == [1]
    assert "only one of the two" in refusal(damage, "hussars", conditions=["charging", "charged"])


def duel(attacker, target, distance, **rules):
    """One round between two units that cannot move. The target cannot shoot, and so never thins the volley."""
    depths = {"line_battalion": 4.5, "gun": 5, "cuirassiers": 2.5, "grenadiers": 3, "hussars": 2.5}
    apart = distance + (depths[attacker] + depths[target]) / 2
    settings = {
        "rules": {"turns": 1} | rules,
        "units.shooter": {"base": attacker, "move": 0},
        "units.target": {"base": target, "move": 0, "range": 0},
        "sides.french.units.line": {"type": "shooter", "position": [60, 20]},
        "sides.austrian.units.line": {"type": "target", "position": [60, 20 + apart]},
    }
    with pytest.warns(sim.InputWarning, match="can never attack"):
        return sim.load("napoleon/firefight", set=settings)


@pytest.mark.parametrize(
    ("attacker", "target", "distance", "rules"),
    [
        ("line_battalion", "line_battalion", 8, {}),
        ("line_battalion", "line_battalion", 12, {}),
        ("line_battalion", "line_battalion", 12, {"rank_pools": False}),
        ("gun", "hussars", 7, {}),
        ("gun", "hussars", 16, {}),
        ("gun", "hussars", 40, {}),
        ("cuirassiers", "grenadiers", 0, {}),
        ("hussars", "line_battalion", 0, {}),
    ],
)
def test_battles_lose_what_the_odds_say(attacker, target, distance, rules):
    scenario, trials = duel(attacker, target, distance, **rules), 40_000
    expected = sim.odds(scenario, "shooter", "target", range=distance or None).to_dict()["losses"]
    counts = scenario.game_definition.prepare(scenario.spec).play(0, 0, trials).finals(0)[1].sum(axis=0)
    for count, chance in itertools.zip_longest(counts, expected, fillvalue=0):
        assert_rate(count, trials, chance)


def test_the_firefight_equals_a_markov_chain_built_on_icepool():
    """The chances of each ending round, with the French or the Austrians shooting first by a fair coin."""
    ranks = [np.polynomial.Polynomial(icepools(men, men, 0) if men else [1]) for men in range(11)]

    @functools.cache
    def volley(men, target):
        chances = (ranks[min(men, 10)] * (1 + 2 * ranks[max(men - 10, 0)]) / 3).coef
        return list(enumerate(np.bincount(np.maximum(target - np.arange(len(chances)), 0), chances)))

    def tested(before, men):
        return [(men, 2 / 3), (0, 1 / 3)] if men < min(before, 10) else [(men, 1)]

    standing, expected = {(20, 20): 1.0}, []
    for _ in range(7):
        after = collections.Counter()
        for (first, second), chance in standing.items():  # the chain is symmetrical, so either may be called first
            for answering, hit in volley(first, second):
                for left, answered in volley(answering, first):
                    for (one, p), (other, q) in itertools.product(tested(first, left), tested(second, answering)):
                        for state in (one, other), (other, one):
                            after[state] += chance * hit * answered * p * q / 2
        standing = {state: chance for state, chance in after.items() if min(state) > 20 / 3}
        expected.append(after.total() - sum(standing.values()))
    scenario, trials = sim.load("napoleon/firefight"), 200_000
    endings = scenario.game_definition.prepare(scenario.spec).play(0, 0, trials).results.sum(axis=(0, 1))
    for count, chance in zip(endings[1:8], expected, strict=True):
        assert_rate(count, trials, chance)
