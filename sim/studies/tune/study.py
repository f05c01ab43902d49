"""From the options of `sim tune` to its result."""

import os

from sim.batch.manifest import Design, Varied
from sim.loading.scenario import ScenarioLike, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import Vary
from sim.studies.common import cell_checks, cells
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.staged import run_staged_study
from sim.studies.common.verbs import public_verb
from sim.studies.tune.both_sides import BothSidesStudy
from sim.studies.tune.choices import choices_for, choices_for_both
from sim.studies.tune.one_side import OneSideStudy
from sim.studies.tune.result import TuneResult

DEFAULT_TRIALS = 50_000
DEFAULT_TRIALS_FOR_BOTH = 10_000  # since it makes up to eight searches


@public_verb
def tune(
    scenario: ScenarioLike,
    vary: Vary | None = None,
    *,
    side: str | None = None,
    both: bool = False,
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
    """Find the tactics that serve a side best, or whether the verdict stands when both sides tune theirs.

    It searches by successive halving. The winner then plays fresh battles, on the same dice as the tactics as written.

    Parameters
    ----------
    vary : dict, str or list of str, optional
        Paths under `sides.NAME` and the values to search. The default is all of the side's tactics.
    side : str, optional
        The side whose tactics are tuned, and whose score is reported. The default is the first side.
    both : bool, default False
        Tune both sides: each in turn replies to the other. `side` then says only whose score is reported.
    trials : int or str, default 50,000
        The number of battles in each round of a search, and in a confirmation. With `both` the default is 10,000.
    precision : float or str, optional
        In place of `trials`: confirm the winner until the 95% interval of its gain is within this distance.

    Returns
    -------
    TuneResult
        The score with the side's own tactics and with the tuned ones, and every candidate or reply.

    Examples
    --------
    >>> result = sim.tune("custom/skirmish", side="rebels", trials=1000)
    >>> own, tuned = result.summary["score"]
    >>> result.side
    'rebels'
    >>> sim.tune("custom/skirmish", both=True, trials=1000).replies["side"].tolist()[:2]
    ['crown', 'rebels']
    """
    loaded, axes = load_with_axes(scenario, set, vary, needs_vary=False)
    default_trials = DEFAULT_TRIALS_FOR_BOTH if both else DEFAULT_TRIALS
    sampling = SamplingOptions.read(loaded, default_trials, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, None, out, dry_run)
    choices = choices_for_both(loaded, axes) if both else [choices_for(loaded, sampling.options.side, axes)]
    varied = [Varied(path=axis.name, values=axis.values()) for axis in axes]
    for one in varied:  # a combination that the game refuses just drops out of the search
        cell_checks.check_values(loaded, one.path, one.values)
    options = {"both": True} if both else {"side": loaded.sides[sampling.options.side]}
    design = Design(vary=varied, written=loaded.data, options=options)
    manifest = manifest_for("tune", loaded, sampling, design, ["--both"] * both + cells.vary_arguments(axes), question)
    per_round = sampling.options.trials or default_trials
    if both:
        tuning: BothSidesStudy | OneSideStudy = BothSidesStudy(loaded, choices, manifest, per_round)
    else:
        tuning = OneSideStudy(loaded, choices[0], manifest, per_round)
    return run_staged_study(TuneResult, manifest, execution, tuning.run_stages, tuning.workload)
