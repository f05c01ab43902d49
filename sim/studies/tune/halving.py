"""Successive halving: each round drops the worse half of the plans, and gives the rest twice the battles."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from sim.studies.intervals import Floats
from sim.studies.tune.choices import Plan, changed

_OFFSPRING = 8
_LAST_TO_BREED = 8  # plans. With fewer left, newcomers would have too few rounds to be sorted out


class Heat(NamedTuple):
    """One plan's part in a round."""

    round: int
    plan: Plan
    trials: int
    score: float


Scorer = Callable[[int, Sequence[Plan], int], Floats]
"""For a round, the scores of plans over so many trials on shared dice. NaN is a plan that the game refuses."""


def rounds_for(entrants: int) -> int:
    return math.ceil(math.log2(entrants))


def halve(plans: Sequence[Plan], battles: int, score: Scorer, rng: Random) -> list[Heat]:
    """Each plan's last heat, the winner's first. A round has so many battles in all.

    Of plans that tie, the one that changes least goes on.
    """
    heats: dict[Plan, Heat] = {}
    number = 0
    while len(plans) > 1:
        number, trials = number + 1, max(battles // len(plans), 1)
        scores = score(number, plans, trials)
        played = [
            Heat(number, plan, trials, float(s)) for plan, s in zip(plans, scores, strict=True) if not np.isnan(s)
        ]
        played.sort(key=_rank)
        heats |= {heat.plan: heat for heat in played}
        plans = [heat.plan for heat in played[: math.ceil(len(played) / 2)]]
        if len(plans) >= _LAST_TO_BREED:
            new = [*([_best_of_each(played)] if number == 1 else []), *_offspring(plans, rng)]
            new = [plan for plan in dict.fromkeys(new) if plan not in heats][: len(plans) // 4]
            plans = [*plans[: len(plans) - len(new)], *new]
    return sorted(heats.values(), key=_rank)


def _rank(heat: Heat) -> tuple[int, float, int]:
    return -heat.round, -heat.score, changed(heat.plan)


def _best_of_each(ranked: Sequence[Heat]) -> Plan:
    """The single changes that did better than no change, all made at once."""
    best = [0] * len(ranked[0].plan)
    for heat in ranked:
        if not changed(heat.plan):
            break
        if changed(heat.plan) == 1:
            best = [ours or theirs for ours, theirs in zip(best, heat.plan, strict=True)]
    return tuple(best)


def _offspring(ranked: Sequence[Plan], rng: Random) -> list[Plan]:
    """Mixtures of the leaders, for combinations that did not enter."""
    parents = (rng.sample(ranked[: _LAST_TO_BREED // 2], 2) for _ in range(_OFFSPRING))
    return [tuple(map(rng.choice, zip(*pair, strict=True))) for pair in parents]
