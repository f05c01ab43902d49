import re

import numpy as np
import pytest
from scipy.stats import binom

import sim
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, SIGMAS, custom, refusal, unit

REROLLS = "sides.boarders.rerolls"
Z = 1.959964


def variants(scenario, vary, **options):
    return sim.compare(scenario, vary, **options).to_dict()["variants"]


def test_each_variant_scores_as_its_own_run_does():
    for row in variants(BOARDING, {REROLLS: "0..2"}, trials=3000, seed=5, side="crew"):
        alone = sim.run(BOARDING, set=row["settings"], trials=3000, seed=5, side="crew").to_dict()
        assert [row[key] for key in ("score", "low", "high")] == [alone[key] for key in ("score", "low", "high")]


def test_the_interval_is_that_of_the_trial_by_trial_differences():
    winners = np.zeros((2, 200_000), np.int8)
    for rerolls, row in zip((0, 3), winners, strict=True):
        scenario = sim.load(BOARDING, set={REROLLS: rerolls})
        scenario.game_definition.prepare(scenario.spec).play(0, 0, len(row), winners=row)
    differences = np.diff(np.array([1, 0, 0.5])[winners], axis=0)
    _, found = variants(BOARDING, {REROLLS: [0, 3]}, trials=200_000)
    assert found["difference"] == pytest.approx(differences.mean())
    width = found["difference_high"] - found["difference_low"]
    assert width == pytest.approx(2 * Z * differences.std() / np.sqrt(200_000), rel=1e-3)


def test_pairing_pays():
    two, three = variants(BOARDING, {REROLLS: [2, 3]})
    unpaired = np.hypot(two["high"] - two["low"], three["high"] - three["low"])
    assert three["difference_high"] - three["difference_low"] <= 0.3 * unpaired


@pytest.mark.parametrize(("choices", "effort"), [([2, 3], {"trials": 5000}), ([2, 3], {"precision": 0.003})])
def test_the_paired_interval_covers_the_exact_difference(choices, effort):
    scenario = sim.load(BOARDING)
    before, after = (sim.run(scenario, set={REROLLS: count}, exact=True).score for count in choices)
    rows = [variants(scenario, {REROLLS: choices}, seed=seed, jobs=1, **effort)[1] for seed in range(400)]
    low, high = binom.interval(0.9999, 400, 0.95)
    assert low <= sum(row["difference_low"] <= after - before <= row["difference_high"] for row in rows) <= high


def test_many_variants_with_no_real_difference_seldom_show_one():
    """Renaming a unit changes its dice and nothing else. Unadjusted, 15 comparisons would mislead half the time."""
    scenario = sim.load(FIREFIGHT, set={f"units.copy{number}.base": "musketeers" for number in range(16)})
    armies = {"sides.red.army": [{f"copy{number}": 1} for number in range(16)]}
    alarms = [
        any("by" in row["verdict"] for row in variants(scenario, armies, trials=1000, seed=seed, jobs=1))
        for seed in range(100)
    ]
    assert sum(alarms) <= binom.ppf(0.9999, 100, 0.05)


def test_the_same_variant_gives_equal_rows_in_any_order():
    rows = variants(BOARDING, {REROLLS: "2,0,2,2"}, trials=5000)
    other = variants(BOARDING, {REROLLS: "2,2,2,0"}, trials=5000)
    assert rows[2] == rows[3] == other[1] == other[2]
    assert rows[1] == other[3]
    assert (rows[2]["difference"], rows[2]["difference_low"], rows[2]["difference_high"]) == (0, 0, 0)


def test_variants_that_never_differed_still_have_an_interval():
    result = sim.compare(FIREFIGHT, {"units.dragoons.points": [100, 200]}, trials=1000)
    _, row = result.to_dict()["variants"]
    assert row["difference_low"] < row["difference"] == 0 < row["difference_high"]
    assert "too close to call" in str(result)
    assert row["verdict"] == "no difference found"


def test_precision_applies_to_the_differences():
    first, second = variants(BOARDING, {REROLLS: [2, 3]}, precision=0.001)
    assert second["difference_high"] - second["difference_low"] <= 0.002 < first["high"] - first["low"]


def headline(scenario, vary, **options):
    return sim.compare(scenario, vary, jobs=1, **options)._document.headline


def test_the_headline_gives_the_best_variant_and_those_that_are_worse():
    result = sim.compare("custom", {"sides.crown.army.pikemen": [1, 0, 2]}, trials=3000)
    one, none, two = result.to_dict()["variants"]
    assert result._document.headline.splitlines() == [
        f"With 2 pikemen, Crown scores {two['score']:.1%}, against {one['score']:.1%} with 1 unit of pikemen: "
        f"better by {100 * two['difference']:.1f} percentage points "
        f"({100 * two['difference_low']:.1f} to {100 * two['difference_high']:.1f}).",
        "That is the best of the 3 variants.",
        f"Compared with 1 unit of pikemen, Crown does worse by {-100 * none['difference']:.1f} percentage points "
        f"({-100 * none['difference_high']:.1f} to {-100 * none['difference_low']:.1f}) with no pikemen.",
    ]


@pytest.mark.parametrize(
    ("rerolls", "said", "unsaid"),
    [
        ([0, 1, 4], "best of the 3 variants: compared with 1 reroll, it is better by", "too close"),
        ([0, 8, 9], "Which is best is too close to call", "the best of"),
        ([4, 0, 1], "Of the 3 variants, the Boarders do best with 4 rerolls", "too close"),
        ([8, 9, 0], "Compared with 8 rerolls, the Boarders do worse by", "do best"),
        ([8, 9], "with 8 rerolls: too close to call, at 0.00 percentage points (-", "best"),
        ([4, 0, 4], "with 4 rerolls: worse by", "too close"),
        ([2, 2], "Every variant has the same settings", "too close"),
    ],
)
def test_best_is_said_only_of_a_variant_that_beats_the_rest(rerolls, said, unsaid):
    """The boarders all but never use an eighth re-roll, so 8 and 9 are as good as each other."""
    text = headline(BOARDING, {REROLLS: rerolls}, trials=5000)
    assert said in text
    assert unsaid not in text


def test_the_words_say_for_whom_the_other_side_s_choice_is_best():
    """Blue's fewest dragoons are its worst choice."""
    vary = {"sides.blue.army": [{"dragoons": 2}, {"dragoons": 1}, {"dragoons": 3}]}
    result = sim.compare(FIREFIGHT, vary, trials=1000, jobs=1)
    first, second, *_, last = result._document.headline.splitlines()
    assert first.startswith("With an army of 1 unit of dragoons for Blue, Red scores")
    assert ": better for Red by " in first
    assert second == "That is the best of the 3 variants for Red."
    assert last.endswith("the other way round. To rank them for Blue, add --side blue.")
    assert result.to_dict()["variants"][1]["verdict"].startswith("better by")
    assert "--side" not in headline(FIREFIGHT, vary, trials=1000, side="blue")


def test_many_worse_variants_are_counted_and_the_lowest_is_named():
    text = headline(FIREFIGHT, {"units.musketeers.models": [14, 12, 11, 8, 10, 9]}, trials=2000)
    assert text.endswith("with 8 models per unit for musketeers. 4 other variants are also shown to be worse.")


def test_the_luckiest_of_equal_variants_is_not_called_best():
    """All are far better than the first, so each run has a leader that beats it. The leader's place is luck."""
    scenario = sim.load(FIREFIGHT, set={f"units.copy{number}.base": "musketeers" for number in range(4)})
    scenario = sim.load(scenario, set={"units.few": {"base": "musketeers", "models": 6}})
    armies = {"sides.red.army": [{"few": 1}, *({f"copy{number}": 1} for number in range(4))]}
    texts = [headline(scenario, armies, trials=500, seed=seed) for seed in range(40)]
    assert all("better by" in text for text in texts)
    assert sum("Which is best is too close to call" not in text for text in texts) <= 2


@pytest.mark.parametrize("side", ["red", "blue"])
def test_both_sides_choosing_gives_the_payoff_table(side):
    """Rock, paper, scissors, in which blue has no scissors: red mixes paper and scissors, and scores 2/3."""
    beats = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
    units = {name: unit(1, {"damage": f"target.name == '{prey}'"}) for name, prey in beats.items()}
    armies = [{name: 1} for name in beats]
    result = sim.compare(
        custom(units), {"sides.blue.army": armies[:2], "sides.red.army": armies}, trials=100, side=side
    )
    found, table = result.to_dict(), np.array([[0.5, 0], [1, 0.5], [0, 1]])
    table = table if side == "red" else 1 - table.T
    assert np.array_equal(found["payoffs"], table)
    assert found["equilibrium"]["mix"] == {
        "red": pytest.approx([0, 2 / 3, 1 / 3]),
        "blue": pytest.approx([1 / 3, 2 / 3]),
    }
    assert found["equilibrium"]["score"] == pytest.approx(2 / 3 if side == "red" else 1 / 3)
    assert [choice["mean"] for choice in found["choices"]] == pytest.approx([*table.mean(axis=1), *table.mean(axis=0)])
    in_order = (table - table[0]).T if side == "red" else table - table[0]
    assert [row["difference"] for row in found["variants"]] == list(in_order.ravel())
    assert "Red does best with a mix of an army of 1 paper unit (about 67%) and" in str(result)
    assert "too close" not in result._document.headline
    replies = re.search(r"Knowing the choice of .* does better (.*)", str(result))[1]
    pairs = [re.findall("rock|paper|scissors", reply) for reply in replies.split("; ")]
    assert ["paper", "rock"] in [pair[:2] for pair in pairs]
    assert side == "blue" or pairs == [["paper", "rock"], ["scissors", "paper"]]


def test_the_mean_of_a_choice_is_near_the_exact_one():
    vary = {REROLLS: [0, 3], "sides.crew.rerolls": [0, 3]}
    exact = [sim.run(BOARDING, set={REROLLS: 0, "sides.crew.rerolls": theirs}, exact=True).score for theirs in (0, 3)]
    choice = sim.compare(BOARDING, vary).to_dict()["choices"][0]
    assert abs(choice["mean"] - np.mean(exact)) < SIGMAS * (choice["high"] - choice["low"]) / (2 * Z)


def test_the_equilibrium_s_interval_allows_for_picking_the_luckiest_choice():
    """Units of other names roll other dice, so the best of eight equal ones always looks better than it is."""
    units = {f"copy{number}": unit(5, {}) for number in range(8)} | {"enemy": unit(5, {})}
    scenario = custom(units, attack=[HIT_ON_4])
    vary = {"sides.red.army": [{name: 1} for name in list(units)[:8]], "sides.blue.tactics.target": ["best", "nearest"]}
    results = [sim.compare(scenario, vary, trials=1000, seed=seed) for seed in range(60)]
    values = [result.to_dict()["equilibrium"] for result in results]
    assert np.mean([value["score"] for value in values]) > 0.51
    assert sum(not value["low"] <= 0.5 <= value["high"] for value in values) <= 5
    texts = [result._document.headline for result in results]
    assert ["equilibrium: too close to call" in text for text in texts] == [
        v["low"] <= 0.5 <= v["high"] for v in values
    ]
    assert all("For Blue it is too close to call" in text for text in texts)
    assert sum("Knowing" in text or "does best" in text for text in texts) <= 5


def test_a_choice_is_not_ranked_against_itself():
    text = headline(BOARDING, {REROLLS: [4, 4, 0], "sides.crew.rerolls": [1]}, trials=2000)
    assert text.splitlines()[1:] == ["The Boarders do best with 4 rerolls.", "Crew plays with 1 reroll throughout."]


def test_a_mix_that_comes_from_noise_is_not_advised():
    """Every pairing is even, but the sampled table often has no saddle point."""
    scenario = custom({name: unit(5, {}) for name in "abcd"}, attack=[HIT_ON_4])
    vary = {"sides.red.army": [{"a": 1}, {"b": 1}], "sides.blue.army": [{"c": 1}, {"d": 1}]}
    mixed = [text for seed in range(80) if "a mix of" in (text := headline(scenario, vary, trials=300, seed=seed))]
    assert mixed
    assert not any("does best" in text for text in mixed)


def test_bad_comparisons():
    assert "two values or more" in refusal(sim.compare, FIREFIGHT, ["rules.turns=3"])
    assert "the limit is 400" in refusal(sim.compare, FIREFIGHT, ["rules.distance=0..400"])
    assert "(with rules.turns = 0)" in refusal(sim.compare, FIREFIGHT, ["rules.turns=3,0"])
