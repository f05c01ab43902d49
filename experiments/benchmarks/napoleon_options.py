"""Whether it pays Napoleon's player to re-roll a won initiative, to march, or to merge.

    python experiments/benchmarks/napoleon_options.py

A player that is made to use an option meets one that never does, on both sides of scenarios drawn as for training, with
the same dice. Each interval allows for how much the scenarios differ.
"""

import itertools
import random

import numpy as np

from sim.engine.tallies import DRAWN
from sim.games.napoleon import GAME
from sim.loading.key_paths import merged
from sim.loading.pipeline import check

SCENARIOS, BATTLES = 150, 60


def both_have(ability):
    return lambda data: all(side.get("command") in ("staff", ability) for side in data["sides"].values())


def is_deep(data):
    return data["table"]["depth"] >= 120


FREE_REROLLS = {"reroll_cost": 0, "first_move": 0}
NO_REROLLS, NO_MARCH, NO_MERGING = FREE_REROLLS | {"first_charge": 0}, {"march_gain": 100}, {"merge_share": 0}
OPTIONS = {  # the scenarios, the weights with the option, and those without it
    "Re-roll every win": (both_have("rerolls"), NO_REROLLS | {"first_move": -1e-6}, NO_REROLLS),
    "Re-roll a win if no charge is in reach": (
        both_have("rerolls"),
        FREE_REROLLS | {"first_move": -1e-6},
        FREE_REROLLS,
    ),
    "March whenever there is room": (lambda data: not is_deep(data), {"march_gain": 0}, NO_MARCH),
    "The same, on tables 120 deep or more": (is_deep, {"march_gain": 0}, NO_MARCH),
    "March there only to arrive sooner, as by default": (is_deep, {}, NO_MARCH),
    "Merge as by default": (both_have("merging"), {}, NO_MERGING),
    "Merge for points above all": (both_have("merging"), {"merge_share": 1, "merge_points": 4}, NO_MERGING),
    "Merge for thin ranks above all": (both_have("merging"), {"merge_share": 1, "merge_need": 4}, NO_MERGING),
}


def first_sides_score(data, weights, seed):
    """NaN if the game refuses the scenario."""
    sides = {name: {"weights": own} for name, own in zip(data["sides"], weights, strict=True)}
    spec, _ = check(GAME, merged(merged(GAME.defaults(), data), {"sides": sides}))
    outcomes = GAME.prepare(spec).play(seed, 0, BATTLES).outcomes if spec else np.full(3, np.nan)
    return (outcomes[0] + outcomes[DRAWN] / 2) / BATTLES


def measure(is_wanted, using, not_using):
    rng = random.Random("options")
    drawn = itertools.islice(filter(is_wanted, iter(lambda: GAME.training_scenario(rng), None)), SCENARIOS)
    gains = [
        first_sides_score(data, (using, not_using), seed) - first_sides_score(data, (not_using, using), seed)
        for seed, data in enumerate(drawn)
    ]
    scores = (1 + np.array(gains)[~np.isnan(gains)]) / 2
    margin = 1.96 * scores.std(ddof=1) / len(scores) ** 0.5
    return f"{scores.mean():.1%} ± {margin:.1%}, in {2 * BATTLES * len(scores):,} battles"


if __name__ == "__main__":
    for title, option in OPTIONS.items():
        print(f"{title}: {measure(*option)}", flush=True)
