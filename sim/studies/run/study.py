"""From the options of `sim run` to its result."""

import os

import numpy as np

from sim.batch.job import Rows
from sim.batch.manifest import Design, Manifest
from sim.batch.scheduler import Accumulator
from sim.errors import InputError
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.report import playback
from sim.studies.common import write_failures
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.repeat_command import command_for
from sim.studies.common.runner import run_study
from sim.studies.common.tactics import can_tune
from sim.studies.common.verbs import public_verb
from sim.studies.run.result import RunResult

DEFAULT_TRIALS = 100_000


@public_verb
def run(
    scenario: ScenarioLike,
    *,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    exact: bool = False,
    seed: Number = 0,
    side: str | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: SlurmOptions | None = None,
    shard: str | tuple[int, int] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> RunResult:
    """Play a scenario many times: who wins, how, when, and at what cost.

    Parameters
    ----------
    trials : int or str, default 100,000
        The number of battles. `1e6` and `"1e6"` are accepted too.
    exact : bool, default False
        Solve the scenario without sampling. Only small scenarios of some games can be solved.

    Returns
    -------
    RunResult
        The score with its interval, and tables of outcomes, turns and units.

    Examples
    --------
    >>> result = sim.run("custom/firefight", trials=10_000)
    >>> result.low < result.score < result.high
    True
    >>> result.outcomes["outcome"].tolist()
    ['red', 'blue', 'draw']
    >>> round(sim.run("custom/firefight", exact=True).score, 3)
    0.665
    """
    loaded = load(scenario, set=set)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    if exact:
        given = {"-n": trials, "--precision": precision, "--shard": shard, "--scheduler": scheduler, "--slurm": slurm}
        if clashes := [name for name, value in given.items() if value is not None]:
            raise InputError(f"--exact plays no battles, so it cannot go with {clashes[0]}")
        return _solved(loaded, SamplingOptions.read(loaded, 1, None, None, 0, side), execution, question)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution.refuse_sharded_precision(sampling)
    manifest = _with_tune_command(manifest_for("run", loaded, sampling, Design(), [], question), loaded)
    result = run_study(RunResult, loaded, manifest, execution, lambda _: [()])
    if execution.folder and execution.shard and execution.shard.number == 0 and not (dry_run or result.complete):
        # Merging the shards plays no battles, so the first shard stores those that the page shows.
        with write_failures.tolerated(execution.folder.path):
            execution.folder.write([(playback.FILE, playback.as_file(result._typical_wins()))])
    return result


def _with_tune_command(manifest: Manifest, scenario: Scenario) -> Manifest:
    """It is stored, since a folder is read without its game."""
    if not (can_tune(scenario, 0) and can_tune(scenario, 1)):
        return manifest
    side = ["--side", scenario.sides[1]] * manifest.options.side
    about = manifest.about.model_copy(update={"tune_command": command_for("tune", scenario, "--both", *side)})
    return manifest.model_copy(update={"about": about})


def _solved(scenario: Scenario, sampling: SamplingOptions, execution: ExecutionOptions, question: str) -> RunResult:
    """The exact probabilities are stored as the tallies of a single trial."""
    tallies = scenario.game_definition.solve(scenario.spec)
    manifest = manifest_for("run", scenario, sampling, Design(exact=True), ["--exact"], question, tallies.schema)
    manifest = _with_tune_command(manifest, scenario)
    rows = Rows(np.array([[0, 0, 1]]), tallies.flat[np.newaxis])
    result = RunResult(manifest, Accumulator(rows.vectors, np.ones(1, np.int64), np.ones(1, np.bool_), [rows]))
    if execution.folder and not execution.dry_run:
        with execution.folder.claimed(manifest) as parts:
            result._store(parts)
            result._try_to_write_files(execution.folder)
    return result
