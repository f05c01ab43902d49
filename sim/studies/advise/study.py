"""From the options of `sim advise` to its result."""

import os

from sim.batch.interrupts import interruptibly
from sim.batch.manifest import Design
from sim.loading import option_values
from sim.loading.scenario import ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.studies.advise.result import AdviseResult
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.staged import run_staged_study
from sim.studies.common.verbs import public_verb


@public_verb
def advise(
    scenario: ScenarioLike,
    *,
    trial: Number | None = None,
    step: Number | None = None,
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
) -> AdviseResult:
    """Rank what the side to move could do: in the scenario's own position, or at a step of a replay.

    Each option is played to the end of the battle many times, on shared dice and with only what that side can know.

    Parameters
    ----------
    trial : int, optional
        Which battle of the run with this `seed`, as in `replay`. With `step` alone it is 0.
    step : int, optional
        A step of that replay. The advice is for the decision that led to it. With `trial` alone it is 0.
    side : str, optional
        The side to advise, where both decide at once. In a replay, its latest decision up to the step is taken.
    trials : int or str, optional
        The number of fresh rollouts for each option that is reported. By default it is from 500 to 20,000, and
        the more the shorter the rest of the battle is.
    precision : float or str, optional
        In place of `trials`: play until the intervals of the scores and their differences are within this distance.

    Returns
    -------
    AdviseResult
        The options, best first, each with its chance of winning.

    Examples
    --------
    >>> advice = sim.advise("custom/skirmish", trial=3, step=5, trials=1000)
    >>> best = advice.summary.iloc[0]
    >>> float(best["difference"])
    0.0
    """
    from sim.studies.advise import position  # which imports Numba
    from sim.studies.advise.rollouts import default_trials
    from sim.studies.advise.stages import Advice

    loaded = load(scenario, set=set)
    adviser = loaded.game_definition._adviser(loaded.spec)
    sampling = SamplingOptions.read(loaded, 1, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, None, out, dry_run)
    asked = None if side is None else sampling.options.side
    if trial is None and step is None:
        place = {}
        state = interruptibly(lambda: position.at_start(adviser, sampling.seed, asked))
    else:
        given = {"trial": trial or 0, "step": step or 0}
        place = {key: option_values.whole(given[key], f"--{key}", 0, option_values.MAX_TRIALS - 1) for key in given}
        state = interruptibly(lambda: position.at_step(adviser, sampling.seed, place["trial"], place["step"], asked))
    mover, usual = int(state.core.side), default_trials(adviser, state)
    sampling = SamplingOptions.read(loaded, usual, trials, precision, seed, loaded.sides[mover])
    words = [word for key, number in place.items() for word in (f"--{key}", str(number))]
    words += ["--side", loaded.sides[0]] * (asked == 0)  # the manifest names only the second side
    design = Design(options={"side": loaded.sides[mover], **place})
    manifest = manifest_for("advise", loaded, sampling, design, words, question, adviser.schema)
    advice = Advice(adviser, state, loaded.data, manifest, sampling.options.trials or usual)
    return run_staged_study(AdviseResult, manifest, execution, advice.run_stages, advice.workload)
