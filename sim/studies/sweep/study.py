"""From the options of `sim sweep` to its result."""

import os

from sim.errors import InputError, hint, shown
from sim.loading import option_values
from sim.loading.scenario import ScenarioLike, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import MAX_CELLS, Vary
from sim.studies.common.cells import GRID, SAMPLES, Cells, check_cells, grid, vary_arguments
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.runner import run_study
from sim.studies.common.verbs import public_verb
from sim.studies.sweep.cell_sampling import sample_cells
from sim.studies.sweep.result import SweepResult

DEFAULT_TRIALS = 10_000
DEFAULT_CELLS = 256


@public_verb
def sweep(
    scenario: ScenarioLike,
    vary: Vary,
    *,
    sample: str = GRID,
    cells: Number | None = None,
    set: Overrides | None = None,
    trials: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    side: str | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: SlurmOptions | None = None,
    shard: str | tuple[int, int] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> SweepResult:
    """Play a grid or a sample of many settings: how the score changes, and which setting matters most.

    Parameters
    ----------
    vary : dict, str or list of str
        The paths and their values, as `{"sides.red.rerolls": [0, 1, 2]}`, `{"rules.turns": "4..8"}` or
        `["rules.turns=4..8"]`.
    sample : {"grid", "lhs", "sobol"}, default "grid"
        Play the whole grid, a Latin hypercube sample of it, or a Sobol sequence.
    cells : int, default 256
        The size of a sample. A cell is one combination of values.
    trials : int or str, default 10,000
        The number of battles in each cell.
    precision : float or str, optional
        In place of `trials`: play each cell until its score's 95% interval is within this distance.

    Returns
    -------
    SweepResult
        Each cell's score, and a ranking of the paths.

    Examples
    --------
    >>> vary = {"units.dragoons.skill": "3..7", "rules.turns": [8, 12]}
    >>> result = sim.sweep("custom/firefight", vary, trials=1000)
    >>> len(result.summary)
    10
    >>> result.ranking["path"].tolist()
    ['units.dragoons.skill', 'rules.turns']
    """
    loaded, axes = load_with_axes(scenario, set, vary)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    arguments = vary_arguments(axes)
    if sample not in SAMPLES:
        raise InputError(f"--sample: found {shown(sample)}; {hint(str(sample), SAMPLES)}")
    if sample == GRID:
        if cells is not None:
            raise InputError("--cells needs --sample lhs or --sample sobol, since a grid has all its cells")
        design = grid(loaded, axes, MAX_CELLS, "cells (--sample lhs takes a part of them)")
    else:
        count = option_values.whole(DEFAULT_CELLS if cells is None else cells, "--cells", 1, MAX_CELLS)
        design = sample_cells(loaded, axes, sample, count, sampling.seed)
        arguments += ["--sample", sample, "--cells", str(count)]
    chosen = Cells(design)
    manifest = manifest_for("sweep", loaded, sampling, design, arguments, question)
    stored = execution.folder and execution.folder.check(manifest)
    if not (stored and stored.versions == manifest.versions) or dry_run:  # a stored sweep has passed this check
        check_cells(loaded, chosen)
    return run_study(SweepResult, loaded, manifest, execution, lambda cell: [chosen.variant(cell)])
