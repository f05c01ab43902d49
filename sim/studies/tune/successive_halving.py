"""Successive halving: each round drops the worse half of the candidates, and gives the rest twice the battles."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from sim.studies.stats.intervals import Floats
from sim.studies.tune.choices import Configuration, change_count

_CROSSOVERS = 8
_MIN_FOR_CROSSOVER = 8  # with fewer candidates left, new ones would have too few rounds to be ranked


class Evaluation(NamedTuple):
    """One candidate's score in one round."""

    round: int
    config: Configuration
    trials: int
    score: float


Scorer = Callable[[int, Sequence[Configuration], int], Floats]
"""Given a round, candidates and a number of trials, their scores on shared dice. NaN if the game refuses one."""


def rounds_for(candidates: int) -> int:
    return math.ceil(math.log2(candidates))


def successive_halving(configs: Sequence[Configuration], battles: int, score: Scorer, rng: Random) -> list[Evaluation]:
    """Each candidate's last evaluation, the winner's first. Each round plays `battles` battles in all.

    Of candidates that tie, the one that changes least goes on.
    """
    evaluations: dict[Configuration, Evaluation] = {}
    number = 0
    while len(configs) > 1:
        number, trials = number + 1, max(battles // len(configs), 1)
        scores = zip(configs, score(number, configs, trials).tolist(), strict=True)
        played = [Evaluation(number, config, trials, value) for config, value in scores if not math.isnan(value)]
        played.sort(key=_rank)
        evaluations |= {evaluation.config: evaluation for evaluation in played}
        configs = [evaluation.config for evaluation in played[: math.ceil(len(played) / 2)]]
        if len(configs) >= _MIN_FOR_CROSSOVER:
            new = [*([_combined_improvements(played)] if number == 1 else []), *_crossovers(configs, rng)]
            new = [config for config in dict.fromkeys(new) if config not in evaluations][: len(configs) // 4]
            configs = [*configs[: len(configs) - len(new)], *new]
    return sorted(evaluations.values(), key=_rank)


def _rank(evaluation: Evaluation) -> tuple[int, float, int]:
    return -evaluation.round, -evaluation.score, change_count(evaluation.config)


def _combined_improvements(ranked: Sequence[Evaluation]) -> Configuration:
    """The single changes that did better than no change, all made at once."""
    best = [0] * len(ranked[0].config)
    for evaluation in ranked:
        if not change_count(evaluation.config):
            break
        if change_count(evaluation.config) == 1:
            best = [ours or theirs for ours, theirs in zip(best, evaluation.config, strict=True)]
    return tuple(best)


def _crossovers(ranked: Sequence[Configuration], rng: Random) -> list[Configuration]:
    """Uniform crossover of the leaders, to reach combinations that were not among the first candidates."""
    parents = (rng.sample(ranked[: _MIN_FOR_CROSSOVER // 2], 2) for _ in range(_CROSSOVERS))
    return [tuple(map(rng.choice, zip(*pair, strict=True))) for pair in parents]
