"""From the options of `sim balance` to its result."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.batch.job import Counts, Goal, Variant
from sim.batch.manifest import Design, Options, Varied
from sim.batch.stages import Stages
from sim.errors import InputError
from sim.loading import options
from sim.loading.axes import Axis, Vary, parse_axes
from sim.loading.overrides import Overrides
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.studies import cells, intervals
from sim.studies.balance import advantage, search
from sim.studies.balance.findings import Findings, Point
from sim.studies.balance.report import BalanceResult
from sim.studies.conduct import Effort, Logistics, Number, manifest_for
from sim.studies.staged import Forecast, Scored, conduct_stages

USUAL_TRIALS = 100_000
_ROUGH_SHARE = 10
_USUAL_HALVINGS = 4


def balance(
    scenario: ScenarioLike,
    vary: Vary | None = None,
    *,
    target: Number = 0.5,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    exact: bool = False,
    seed: Number = 0,
    side: str | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: Mapping[str, Any] | Sequence[str] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> BalanceResult:
    """Find the value of one path that brings the side's score to `target`, and confirm it on fresh trials.

    `vary` is `{"units.dragoons.models": "8..20"}` or `"units.dragoons.models=8..20"`. With it or without,
    the result says how many points the weaker side of the scenario as written needs.
    """
    loaded, axes = load(scenario, set=set), parse_axes(vary) if vary else []
    effort = Effort.read(loaded, USUAL_TRIALS, trials, precision, seed, side)
    logistics = Logistics.read(jobs, scheduler, slurm, None, out, dry_run)
    if len(axes) > 1:
        raise InputError("--vary: balance takes one path; sweep draws the line of even scores over two")
    if exact and not (axes and trials is precision is jobs is scheduler is slurm is None):
        raise InputError("--exact needs --vary, and plays no battles, so leave out -n, --precision and where to play")
    axis = search.stepped(axes[0]) if axes else None
    inquiry = _Inquiry(loaded, axis, options.share(target, "--target"), effort.options, exact)
    if axis:
        inquiry.check(axis, search.scanned(axis))

    words = [*cells.arguments_for(axes), "--target", str(inquiry.target), *["--exact"] * exact]
    chosen = {
        "vary": words[1] if axes else "unset",
        "target": inquiry.target,
        "side": loaded.sides[effort.options.side],
    }
    design = Design(exact=exact, written=loaded.data, options=chosen)
    schema = loaded.rules.solve(loaded.spec).schema if exact else loaded.rules.prepare(loaded.spec).schema
    manifest = manifest_for("balance", loaded, schema, effort, design, words, question)
    return conduct_stages(BalanceResult, manifest, logistics, inquiry.investigate, inquiry.forecast)


@dataclass(frozen=True)
class _Inquiry:
    scenario: Scenario
    axis: Axis | None
    target: float
    options: Options
    exact: bool

    @property
    def trials(self) -> int:
        """Of a close look. For a precision, as many as an even score needs."""
        if precision := self.options.precision:
            return min(math.ceil((intervals.critical_value() / (2 * precision)) ** 2), options.MOST_TRIALS)
        return self.options.trials or USUAL_TRIALS

    def check(self, axis: Axis, places: Sequence[int]) -> None:
        varied = Varied(path=axis.name, values=[axis.at(place) for place in places])
        cells.check_all(self.scenario, cells.Cells(Design(vary=[varied])))

    def investigate(self, stages: Stages) -> Findings:
        axis, curve, value = self.axis, list[Point](), None
        stages.begin("Playing the scenario as written")
        outcomes = written = self._fresh(stages, "written", [])
        if axis:
            stages.begin("Searching")
            nearest, curve = search.search(axis, self.target, lambda at, close: self._look(stages, axis, at, close))
            stages.begin("Confirming on fresh trials")
            value, outcomes = nearest.value, self._fresh(stages, "confirm", [(axis.path, nearest.value)])
        found = self._point(value, outcomes)
        stages.begin("Finding the advantage in points")
        first_sides_target = 1 - self.target if self.options.side else self.target
        return Findings(
            **found.model_dump(),
            path=axis.name if axis else None,
            target=self.target,
            reached=found.low - search.TOLERANCE <= self.target <= found.high + search.TOLERANCE,
            curve=curve,
            written=Scored(**self._point(None, written).model_dump()),
            advantage=None if self.exact else advantage.advantage(self.scenario, stages, written, first_sides_target),
        )

    def _look(self, stages: Stages, axis: Axis, places: Sequence[int], closely: bool) -> dict[int, Point]:
        """All the values share their dice, so that the curve is smooth."""
        if unchecked := [place for place in places if place not in search.scanned(axis)]:
            self.check(axis, unchecked)
        values = [axis.at(place) for place in places]
        variants: list[Variant] = [[(axis.path, value)] for value in values]
        if self.exact:
            outcomes = np.array([self._solved(variant) for variant in variants])
        else:
            trials = self.trials if closely else max(self.trials // _ROUGH_SHARE, 1)
            outcomes = stages.outcomes("search", self.scenario.data, variants, trials, shared=True)
        return dict(zip(places, map(self._point, values, outcomes), strict=True))

    def _fresh(self, stages: Stages, dice: str, variant: Variant) -> Counts:
        if self.exact:
            return self._solved(variant)
        goal = Goal(1, 3, self.options.trials, self.options.precision, intervals.score_reach)
        return stages.measure(dice, self.scenario.data, [variant], "outcomes", goal)

    def _solved(self, variant: Variant) -> NDArray[Any]:
        return self.scenario.rules.solve(self.scenario.varied(variant, "--vary").spec).outcomes

    def _point(self, value: Any, outcomes: Counts) -> Point:
        score, low, high = map(float, intervals.score(outcomes, self.options.side))
        if self.exact:
            return Point(value=value, trials=None, score=score, low=score, high=score)
        return Point(value=value, trials=int(outcomes.sum()), score=score, low=low, high=high)

    def forecast(self) -> Forecast:
        axis, kinds = self.axis, len(advantage.reinforcements(self.scenario, 0))
        sample: list[Variant] = [[(axis.path, axis.at(place))] for place in search.scanned(axis)] if axis else [[]]
        shares = [1.0, *[1 / advantage.CONFIRM_SHARE, 1 / advantage.SEARCH_SHARE] * 2 * kinds]
        shares += [1 / _ROUGH_SHARE] * len(sample) + [1.0] * (3 + _USUAL_HALVINGS) if axis else []
        return Forecast(self.scenario.data, sample, len(shares), round(self.trials * sum(shares)))
