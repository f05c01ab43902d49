"""`sim tune` for one side: a search, and a confirmation of its winner."""

from dataclasses import dataclass
from functools import partial
from random import Random

from sim.batch.manifest import Manifest
from sim.batch.stages import Stages
from sim.loading.scenario import Scenario
from sim.studies.common.changes_in_battle import changes_in_battle
from sim.studies.common.records import score_fields
from sim.studies.common.staged import Workload
from sim.studies.stats.intervals import Floats
from sim.studies.stats.paired_differences import PairedScores
from sim.studies.tune.battles import Battles, gain
from sim.studies.tune.choices import Choices, by_path, initial_candidates, variant_of
from sim.studies.tune.findings import Candidate, Findings
from sim.studies.tune.successive_halving import Evaluation, rounds_for


@dataclass(frozen=True)
class OneSideStudy:
    scenario: Scenario
    choices: Choices
    manifest: Manifest
    per_round: int

    def run_stages(self, stages: Stages) -> Findings:
        side, battles = self.manifest.options.side, Battles(stages, self.manifest, self.scenario.data, self.per_round)
        evaluations = battles.search(side, self.choices, partial(variant_of, self.choices))
        winner = variant_of(self.choices, evaluations[0].config)

        def half_width(paired: PairedScores) -> Floats:
            """A precision holds for the gain; or if the side's own tactics won, for their score."""
            return (gain(paired) if winner else paired.scores).half_width

        paired = battles.confirm(side, [[], winner] if winner else [[]], half_width)
        baseline, low, high = map(float, paired.scores.at(0))
        difference, difference_low, difference_high = map(float, gain(paired))
        tactics = self.scenario.varied(winner).spec.sides[self.scenario.sides[side]].tactics
        names = "with these changes", "as written"
        return Findings(
            **score_fields(paired.scores.at(-1)),
            tactics=tactics.model_dump(mode="json", by_alias=True),
            changes=by_path(winner),
            baseline=baseline,
            baseline_low=low,
            baseline_high=high,
            difference=difference,
            difference_low=difference_low,
            difference_high=difference_high,
            gain_found=difference_low > 0,
            trials=paired.trials,
            candidates=list(map(self._candidate, evaluations)),
            reasons=changes_in_battle(paired.digests, 1, 0, *names) if difference_low > 0 else [],
        )

    def _candidate(self, last: Evaluation) -> Candidate:
        changes = by_path(variant_of(self.choices, last.config))
        return Candidate(changes=changes, round=last.round, trials=last.trials, score=last.score)

    def workload(self) -> Workload:
        return search_workload(self.scenario, self.choices, self.per_round)


def search_workload(scenario: Scenario, choices: Choices, per_round: int) -> Workload:
    """Of one search and its confirmation."""
    variants = [variant_of(choices, config) for config in initial_candidates(choices, Random(0))]
    return Workload(scenario.data, variants, 2 * len(variants), per_round * (rounds_for(len(variants)) + 2))
