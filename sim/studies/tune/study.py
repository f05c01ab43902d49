"""From the options of `sim tune` to its result."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from sim.batch.job import Counts, Goal, Variant
from sim.batch.manifest import Design, Manifest, Varied
from sim.batch.stages import Stages
from sim.errors import dotted
from sim.loading.scenario import Scenario, ScenarioLike, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import Vary
from sim.studies.common import cells
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.records import score_fields
from sim.studies.common.staged import Workload, run_staged_study
from sim.studies.common.verbs import public_verb
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Estimate, Floats
from sim.studies.stats.paired_differences import PairedScores, vector_length
from sim.studies.tune.choices import Choices, Configuration, choices_for, initial_candidates
from sim.studies.tune.findings import Candidate, Findings
from sim.studies.tune.result import TuneResult
from sim.studies.tune.successive_halving import Evaluation, rounds_for, successive_halving

DEFAULT_TRIALS = 50_000


@public_verb
def tune(
    scenario: ScenarioLike,
    vary: Vary | None = None,
    *,
    side: str | None = None,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: SlurmOptions | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> TuneResult:
    """Find the tactics that serve a side best.

    It searches by successive halving. The winner then plays fresh battles, on the same dice as the tactics as written.

    Parameters
    ----------
    vary : dict, str or list of str, optional
        Paths under `sides.NAME` and the values to search. The default is all of the side's tactics.
    side : str, optional
        The side whose tactics are tuned. The default is the first side.
    trials : int or str, default 50,000
        The number of battles in each round of the search, and in the confirmation.
    precision : float or str, optional
        In place of `trials`: confirm the winner until the 95% interval of its gain is within this distance.

    Returns
    -------
    TuneResult
        The score with the side's own tactics and with the tuned ones, and every candidate.

    Examples
    --------
    >>> result = sim.tune("custom/skirmish", side="rebels", trials=1000)
    >>> own, tuned = result.summary["score"]
    >>> result.side
    'rebels'
    """
    loaded, axes = load_with_axes(scenario, set, vary, needs_vary=False)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, None, out, dry_run)
    choices = choices_for(loaded, sampling.options.side, axes)
    varied = [Varied(path=axis.name, values=axis.values()) for axis in axes]
    for one in varied:  # a combination that the game refuses just drops out of the search
        cells.check_values(loaded, one.path, one.values)
    design = Design(vary=varied, written=loaded.data, options={"side": loaded.sides[sampling.options.side]})
    manifest = manifest_for("tune", loaded, sampling, design, cells.vary_arguments(axes), question)
    tuning = _TuneStudy(loaded, choices, manifest)
    return run_staged_study(TuneResult, manifest, execution, tuning.run_stages, tuning.workload)


@dataclass(frozen=True)
class _TuneStudy:
    scenario: Scenario
    choices: Choices
    manifest: Manifest

    @property
    def battles(self) -> int:
        """In each round."""
        return self.manifest.options.trials or DEFAULT_TRIALS

    def variant(self, config: Configuration) -> Variant:
        chosen = zip(self.choices.items(), config, strict=True)
        return [(path, values[place]) for (path, values), place in chosen if place]

    def changes(self, config: Configuration) -> dict[str, Any]:
        return {dotted(path): value for path, value in self.variant(config)}

    def run_stages(self, stages: Stages) -> Findings:
        side = self.manifest.options.side

        def score(number: int, configs: Sequence[Configuration], trials: int) -> Floats:
            stages.begin(f"Round {number}, of {len(configs)} candidates")
            variants = list(map(self.variant, configs))
            outcomes = stages.outcomes(f"round {number}", self.scenario.data, variants, trials, shared=True)
            return intervals.score(outcomes, side).value

        rng = Random(f"{stages.seed} tune")
        evaluations = successive_halving(initial_candidates(self.choices, rng), self.battles, score, rng)
        winner = self.variant(evaluations[0].config)
        stages.begin("Confirming on fresh trials")
        paired = self._confirm(stages, [[], winner] if winner else [[]])
        baseline, low, high = map(float, paired.scores.at(0))
        gain = [float(end[0]) for end in _gain(paired)]
        tactics = self.scenario.varied(winner).spec.sides[self.scenario.sides[side]].tactics
        return Findings(
            **score_fields(paired.scores.at(-1)),
            tactics=tactics.model_dump(mode="json", by_alias=True),
            changes=self.changes(evaluations[0].config),
            baseline=baseline,
            baseline_low=low,
            baseline_high=high,
            difference=gain[0],
            difference_low=gain[1],
            difference_high=gain[2],
            gain_found=gain[1] > 0,
            trials=paired.trials,
            candidates=list(map(self._candidate, evaluations)),
        )

    def _candidate(self, last: Evaluation) -> Candidate:
        return Candidate(changes=self.changes(last.config), round=last.round, trials=last.trials, score=last.score)

    def _confirm(self, stages: Stages, variants: Sequence[Variant]) -> PairedScores:
        """A precision holds for the gain; or if the side's own tactics won, for their score."""
        schema, options = self.manifest.layout, self.manifest.options

        def paired(vector: Counts) -> PairedScores:
            return PairedScores(schema, len(variants), vector, options.side)

        def half_width(vectors: Counts) -> Floats:
            return (_gain(paired(vectors[0])) if len(variants) > 1 else paired(vectors[0]).scores).half_width

        goal = Goal(1, vector_length(schema, len(variants)), options.trials, options.precision, half_width)
        return paired(stages.measure("confirm", self.scenario.data, variants, "paired", goal))

    def workload(self) -> Workload:
        configs = initial_candidates(self.choices, Random(0))
        battles = self.battles * (rounds_for(len(configs)) + 2)
        return Workload(self.scenario.data, list(map(self.variant, configs)), 2 * len(configs), battles)


def _gain(paired: PairedScores) -> Estimate:
    """Of the last variant over the first."""
    masks = np.eye(len(paired.scores.value), dtype=np.bool_)
    return paired.difference(masks[-1:], masks[:1])
