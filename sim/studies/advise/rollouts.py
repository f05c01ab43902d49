"""The battles of `sim advise`: successive halving among the options, and then fresh rollouts of the finalists."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.batch.job import Counts, Goal, Variant
from sim.batch.manifest import Manifest
from sim.batch.stages import Stages
from sim.engine.adviser import Adviser
from sim.engine.continuation import mean_events, packed
from sim.engine.game import Data
from sim.studies.advise.options import Option
from sim.studies.stats.intervals import Estimate, Floats
from sim.studies.stats.paired_differences import PairedScores, vector_length
from sim.words import counted

MAX_FINALISTS = 8
_SURVIVORS = 4  # the other places go to the heuristic's own option, and to groups that have no survivor
_FEWEST_FINALISTS = 6
_DEFAULT_LIMITS = 500, 20_000


def default_trials(adviser: Adviser[Any, Any], state: Any) -> int:
    """More for a position near the end. Events stand for time, so that the number is the same on every machine."""
    events = mean_events(adviser.match.resumed(packed(state)))
    return int(np.clip(float(f"{adviser.events_per_option / max(events, 1):.2g}"), *_DEFAULT_LIMITS))


def search_rounds(options: int) -> list[int]:
    """How many options each round has. A few need no search."""
    rounds: list[int] = []
    while options > (_SURVIVORS if rounds else MAX_FINALISTS):
        rounds.append(options)
        options = max(math.ceil(options / 2), _SURVIVORS)
    return rounds


def ranking(scores: Floats, turns: Floats) -> list[int]:
    """The best first. Of equal scores, the sooner win or the later loss; and after that, the earlier option."""
    return sorted(range(len(scores)), key=lambda at: (-scores[at], turns[at] * (1 if scores[at] > 0.5 else -1)))


def scores_of(paired: PairedScores) -> Estimate:
    """The intervals hold together, so they allow for picking the highest."""
    return paired.mean(np.eye(len(paired.scores.value)), together=True)


def differences_from(paired: PairedScores, best: int) -> Estimate:
    """The intervals hold together over every pair, since the best was picked from the same rollouts."""
    count = len(paired.scores.value)
    value, low, high = paired.contrast(np.eye(count) - np.eye(count)[best], max(math.comb(count, 2), 1))
    low[best] = high[best] = 0.0
    return Estimate(value, low, high)


@dataclass(frozen=True)
class Rollouts:
    stages: Stages
    manifest: Manifest
    data: Data
    variant: Variant
    options: Sequence[Option]

    def finalists(self, trials: int) -> list[int]:
        """The search plays as many rollouts as `trials` for each of a full list of finalists."""
        alive, rounds = list(range(len(self.options))), search_rounds(len(self.options))
        points, turns, played = np.zeros(len(alive)), np.zeros(len(alive)), 0
        runners_up: list[int] = []
        for number, (size, kept) in enumerate(zip(rounds, [*rounds[1:], _SURVIVORS], strict=False), 1):
            each = max(MAX_FINALISTS * trials // (len(rounds) * size), 1)
            self.stages.begin(f"Round {number}, of {counted(size, 'option')}")
            paired = self._play(f"round {number}", alive, each, None)
            points[alive] += paired.scores.value * each
            turns[alive] += paired.digests.sums()["turns"]
            played += each
            ranked = [alive[at] for at in ranking(points[alive] / played, turns[alive])]
            alive, runners_up = sorted(ranked[:kept]), ranked[kept:] + runners_up
        chosen = dict.fromkeys([0, *alive])
        for index, option in enumerate(self.options):
            if len(chosen) < MAX_FINALISTS and all(self.options[each].group != option.group for each in chosen):
                chosen[index] = None
        others = [index for index in runners_up if index not in chosen]
        return sorted([*chosen, *others[: max(_FEWEST_FINALISTS - len(chosen), 0)]])

    def confirm(self, finalists: Sequence[int]) -> PairedScores:
        self.stages.begin("Confirming on fresh dice")
        return self._play("confirm", finalists, self.manifest.options.trials, self.manifest.options.precision)

    def _play(self, dice: str, chosen: Sequence[int], trials: int | None, precision: float | None) -> PairedScores:
        schema, side = self.manifest.layout, self.manifest.options.side

        def widest(vectors: Counts) -> Floats:
            paired = PairedScores(schema, len(chosen), vectors[0], side)
            estimates = scores_of(paired), differences_from(paired, int(paired.scores.value.argmax()))
            return np.array([max(estimate.half_width.max() for estimate in estimates)])

        goal = Goal(1, vector_length(schema, len(chosen)), trials, precision, widest)
        starts = [self.options[index].start for index in chosen]
        return PairedScores(schema, len(chosen), self.stages.play_on(dice, self.data, self.variant, starts, goal), side)
