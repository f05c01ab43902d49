"""The battles of a tune study: a search among one side's choices, and fresh battles that confirm what it found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from sim.batch.job import Counts, Goal, Variant
from sim.batch.manifest import Manifest
from sim.batch.stages import Stages
from sim.engine.game import Data
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Estimate, Floats
from sim.studies.stats.paired_differences import PairedScores, vector_length
from sim.studies.tune.choices import Choices, Configuration, initial_candidates
from sim.studies.tune.successive_halving import Evaluation, successive_halving


@dataclass(frozen=True)
class Battles:
    """`prefix` names a part of the study. Each part has its own dice."""

    stages: Stages
    manifest: Manifest
    data: Data
    per_round: int
    prefix: str = ""

    def search(self, side: int, choices: Choices, variant: Callable[[Configuration], Variant]) -> list[Evaluation]:
        """Each candidate's last evaluation, the winner's first."""

        def score(number: int, configs: Sequence[Configuration], trials: int) -> Floats:
            dice, variants = f"{self.prefix}round {number}", list(map(variant, configs))
            self.stages.begin(f"{dice}, of {len(configs)} candidates".capitalize())
            return intervals.score(self.stages.outcomes(dice, self.data, variants, trials, shared=True), side).value

        rng = Random(f"{self.stages.seed} {self.prefix}tune")
        return successive_halving(initial_candidates(choices, rng), self.per_round, score, rng)

    def confirm(
        self, side: int, variants: Sequence[Variant], half_width: Callable[[PairedScores], Floats]
    ) -> PairedScores:
        """The variants' scores on the same fresh dice. A precision holds for the widest of `half_width`."""
        schema, options = self.manifest.layout, self.manifest.options

        def paired(vector: Counts) -> PairedScores:
            return PairedScores(schema, len(variants), vector, side)

        def widest(vectors: Counts) -> Floats:
            return np.array([half_width(paired(vectors[0])).max()])

        self.stages.begin(f"{self.prefix}confirming on fresh trials".capitalize())
        goal = Goal(1, vector_length(schema, len(variants)), options.trials, options.precision, widest)
        return paired(self.stages.measure(f"{self.prefix}confirm", self.data, variants, "paired", goal))


def gain(paired: PairedScores, variant: int = -1) -> Estimate:
    """Of one variant over the first."""
    masks = np.eye(len(paired.scores.value), dtype=np.bool_)
    return paired.difference(masks[[variant]], masks[:1]).at(0)
