"""`sim tune --both`: the sides reply to each other in turn, and then each step is played again on fresh dice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sim.batch.job import Variant
from sim.batch.manifest import Manifest
from sim.batch.stages import Stages
from sim.loading.scenario import Scenario
from sim.studies.common.drawn_battles import share_drawn
from sim.studies.common.records import Scored, score_fields
from sim.studies.common.staged import Workload
from sim.studies.stats.intervals import Floats
from sim.studies.stats.paired_differences import PairedScores
from sim.studies.tune.battles import Battles, gain
from sim.studies.tune.best_response import MAX_REPLIES, Profile, Step, iterate, moved
from sim.studies.tune.choices import Choices, by_path, variant_of
from sim.studies.tune.findings import BothFindings, Reply, Shifted
from sim.studies.tune.one_side import search_workload
from sim.studies.tune.verdict import verdict


@dataclass(frozen=True)
class BothSidesStudy:
    """The scenario's first side replies first, whichever side is reported."""

    scenario: Scenario
    choices: Sequence[Choices]  # by side
    manifest: Manifest
    per_round: int

    def run_stages(self, stages: Stages) -> BothFindings:
        battles = Battles(stages, self.manifest, self.scenario.data, self.per_round)
        start = tuple((0,) * len(choices) for choices in self.choices)
        sides = [side for side, choices in enumerate(self.choices) if choices]
        steps, stopped, ends = iterate(start, sides, partial(self._reply, battles))

        profiles, last = list(dict.fromkeys([start, *(step.after for step in steps)])), steps[-1].after
        paired = battles.confirm(self.manifest.options.side, list(map(self._variant, profiles)), _half_widths)
        scores = {profile: _shifted(paired, index) for index, profile in enumerate(profiles)}
        drawn = dict(zip(profiles, map(share_drawn, paired.digests.outcomes), strict=True))
        written, tuned = (Scored(**score_fields(paired.scores.at(profiles.index(each)))) for each in (start, last))
        tuned_sides = self.scenario.varied(self._variant(last)).spec.sides
        return BothFindings(
            verdict=verdict(written, [scores[end] for end in ends], self.per_round),
            written=written,
            tuned=tuned,
            **scores[last].model_dump(exclude=set(Scored.model_fields)),
            range=(float(paired.scores.value.min()), float(paired.scores.value.max())),
            tactics={name: side.tactics.model_dump(mode="json", by_alias=True) for name, side in tuned_sides.items()},
            changes=by_path(self._variant(last)),
            written_drawn=drawn[start],
            tuned_drawn=drawn[last],
            trials=paired.trials,
            stopped=stopped,
            replies=[self._record(step, scores[step.after]) for step in steps],
        )

    def _reply(self, battles: Battles, number: int, side: int, before: Profile) -> Step:
        battles = replace(battles, prefix=f"reply {number}: ")
        winner, *_ = battles.search(side, self.choices[side], lambda config: self._variant(moved(before, side, config)))
        if (proposed := moved(before, side, winner.config)) == before:
            return Step(side, before, proposed, None)
        variants = [self._variant(before), self._variant(proposed)]
        return Step(side, before, proposed, gain(battles.confirm(side, variants, lambda both: gain(both).half_width)))

    def _variant(self, profile: Profile) -> Variant:
        return [each for pair in zip(self.choices, profile, strict=True) for each in variant_of(*pair)]

    def _record(self, step: Step, after: Shifted) -> Reply:
        places = zip(self.choices[step.side].items(), step.before[step.side], step.proposed[step.side], strict=True)
        changes = by_path([(path, values[new]) for (path, values), old, new in places if new != old])
        value, low, high = (None, None, None) if step.gain is None else map(float, step.gain)
        own: dict[str, Any] = {"gain": value, "gain_low": low, "gain_high": high} | after.model_dump()
        return Reply(side=self.scenario.sides[step.side], changes=changes, adopted=step.adopted, **own)

    def workload(self) -> Workload:
        """If every reply is needed."""
        searches = [search_workload(self.scenario, choices, self.per_round) for choices in self.choices if choices]
        return Workload(
            self.scenario.data,
            [variant for search in searches for variant in search.sample],
            MAX_REPLIES * sum(search.cells for search in searches),
            MAX_REPLIES * sum(search.battles + self.per_round for search in searches) + self.per_round,
            is_limit=True,
        )


def _shifted(paired: PairedScores, index: int) -> Shifted:
    value, low, high = map(float, gain(paired, index))
    return Shifted(**score_fields(paired.scores.at(index)), difference=value, difference_low=low, difference_high=high)


def _half_widths(paired: PairedScores) -> Floats:
    """Of each score, and of its difference from the first."""
    shifts = [gain(paired, index).half_width for index in range(len(paired.scores.value))]
    return np.append(paired.scores.half_width, shifts)
