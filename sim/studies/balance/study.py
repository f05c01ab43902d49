"""From the options of `sim balance` to its result."""

import functools
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.batch.job import Counts, Goal, Variant
from sim.batch.manifest import Design, Options
from sim.batch.stages import Stages
from sim.errors import InputError
from sim.loading import option_values
from sim.loading.scenario import Scenario, ScenarioLike, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import Axis, Vary
from sim.studies.balance import advantage, search
from sim.studies.balance.findings import Evaluation, Findings, reaches
from sim.studies.balance.reinforcements import reinforcements
from sim.studies.balance.result import BalanceResult
from sim.studies.common import cell_checks, cells, drawn_battles
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.records import Scored, score_fields
from sim.studies.common.staged import Workload, run_staged_study
from sim.studies.common.verbs import public_verb
from sim.studies.stats import intervals

DEFAULT_TRIALS = 100_000
_COARSE_SHARE = 10
_TYPICAL_BISECTIONS = 4


@public_verb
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
    slurm: SlurmOptions | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> BalanceResult:
    """Find the value that makes a scenario fair, and how many points the weaker side needs.

    The value is confirmed on fresh battles. With or without `vary`, the result says how many points of each unit the
    weaker side of the scenario as written needs, and confirms one purchase.

    Parameters
    ----------
    vary : dict or str, optional
        One path and the values to search, as `{"units.dragoons.models": "8..20"}`.
    target : float or str, default 0.5
        The score wanted for `side`.
    trials : int or str, default 100,000
        The number of battles of each value in the fine search, and of the confirmation.
    exact : bool, default False
        Solve each value without sampling. It needs `vary`, and gives no advantage in points.

    Returns
    -------
    BalanceResult
        The value found, all the values tried, and the points needed.

    Examples
    --------
    >>> result = sim.balance("custom/firefight", {"units.dragoons.models": "8..20"}, exact=True)
    >>> result.summary["units.dragoons.models"].item()
    13
    """
    loaded, axes = load_with_axes(scenario, set, vary, needs_vary=False)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, None, out, dry_run)
    if len(axes) > 1:
        raise InputError("--vary: balance takes one path; sweep draws the line of even scores over two")
    if exact and not (axes and trials is precision is jobs is scheduler is slurm is None):
        raise InputError("--exact needs --vary, and plays no battles, so leave out -n, --precision and where to play")
    axis = search.stepped(axes[0]) if axes else None
    study = _BalanceStudy(loaded, axis, option_values.share(target, "--target"), sampling.options, exact)
    if axis:
        study.check(axis, search.scanned(axis))

    words = [*cells.vary_arguments(axes), "--target", str(study.target), *["--exact"] * exact]
    reported = loaded.sides[sampling.options.side]
    chosen = {"vary": words[1] if axes else "unset", "target": study.target, "side": reported}
    design = Design(exact=exact, written=loaded.data, options=chosen)
    manifest = manifest_for("balance", loaded, sampling, design, words, question)
    return run_staged_study(BalanceResult, manifest, execution, study.run, study.workload)


@dataclass(frozen=True)
class _BalanceStudy:
    scenario: Scenario
    axis: Axis | None
    target: float
    options: Options
    exact: bool

    @property
    def trials(self) -> int:
        """For each value of the fine search. With a precision, as many as an even score needs."""
        if precision := self.options.precision:
            return min(math.ceil((intervals.critical_value() / (2 * precision)) ** 2), option_values.MAX_TRIALS)
        return self.options.trials or DEFAULT_TRIALS

    def check(self, axis: Axis, indices: Sequence[int]) -> None:
        cell_checks.check_values(self.scenario, axis.name, [axis.at(index) for index in indices])

    def run(self, stages: Stages) -> Findings:
        axis, curve, value = self.axis, list[Evaluation](), None
        stages.begin("Playing the scenario as written")
        outcomes = written = self._fresh(stages, "written", [])
        if axis:
            stages.begin("Searching")
            nearest, curve = search.search(axis, self.target, functools.partial(self._evaluate, stages, axis))
            stages.begin("Confirming on fresh trials")
            value, outcomes = nearest.value, self._fresh(stages, "confirm", [(axis.path, nearest.value)])
        found = self._evaluation(value, outcomes)
        stages.begin("Finding the advantage in points")
        side = self.options.side
        return Findings(
            **found.model_dump(),
            path=axis.name if axis else None,
            target=self.target,
            reached=reaches(found, self.target),
            curve=curve,
            written=Scored(**self._evaluation(None, written).model_dump()),
            written_drawn=drawn_battles.share_drawn(written),
            advantage=None if self.exact else advantage.advantage(self.scenario, stages, written, side, self.target),
        )

    def _evaluate(self, stages: Stages, axis: Axis, indices: Sequence[int], is_fine: bool) -> dict[int, Evaluation]:
        """All the values share their dice, so that the curve is smooth."""
        if unchecked := [index for index in indices if index not in search.scanned(axis)]:
            self.check(axis, unchecked)
        values = [axis.at(index) for index in indices]
        variants: list[Variant] = [[(axis.path, value)] for value in values]
        if self.exact:
            outcomes = np.array([self._solved(variant) for variant in variants])
        else:
            trials = self.trials if is_fine else max(self.trials // _COARSE_SHARE, 1)
            outcomes = stages.outcomes("search", self.scenario.data, variants, trials, shared=True)
        return dict(zip(indices, map(self._evaluation, values, outcomes), strict=True))

    def _fresh(self, stages: Stages, dice: str, variant: Variant) -> Counts:
        if self.exact:
            return self._solved(variant)
        goal = Goal(1, 3, self.options.trials, self.options.precision, intervals.score_half_width)
        return stages.measure(dice, self.scenario.data, [variant], "outcomes", goal)

    def _solved(self, variant: Variant) -> NDArray[Any]:
        return self.scenario.game_definition.solve(self.scenario.varied(variant, "--vary").spec).outcomes

    def _evaluation(self, value: Any, outcomes: Counts) -> Evaluation:
        estimate, trials = intervals.score(outcomes, self.options.side), None if self.exact else int(outcomes.sum())
        score = score_fields([estimate.value] * 3 if self.exact else estimate)
        return Evaluation(value=value, trials=trials, drawn=drawn_battles.share_drawn(outcomes), **score)

    def workload(self) -> Workload:
        axis, kinds = self.axis, len(reinforcements(self.scenario, 0))
        sample: list[Variant] = [[(axis.path, axis.at(index))] for index in search.scanned(axis)] if axis else [[]]
        shares = [1.0, 1.0, *[1 / advantage.CANDIDATE_SHARE] * 4 * kinds, *[1 / advantage.SEARCH_SHARE] * 5 * kinds]
        shares += [1 / _COARSE_SHARE] * len(sample) + [1.0] * (3 + _TYPICAL_BISECTIONS) if axis else []
        return Workload(self.scenario.data, sample, len(shares), round(self.trials * sum(shares)))
