"""From the options of `sim sweep` to its result."""

import os
from typing import TYPE_CHECKING

from sim.batch.workers import Workers
from sim.errors import InputError, hint, shown
from sim.loading import option_values
from sim.loading.design_table import load_with_design
from sim.loading.option_values import is_frame
from sim.loading.scenario import ScenarioLike, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import MAX_CELLS, Vary
from sim.studies.common.cell_checks import check_cells
from sim.studies.common.cells import GRID, SAMPLES, Cells, grid, vary_arguments
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.runner import run_study
from sim.studies.common.verbs import public_verb
from sim.studies.sweep.cell_sampling import OWN_CELLS, own_cells, sample_cells
from sim.studies.sweep.result import SweepResult

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_TRIALS = 10_000
DEFAULT_CELLS = 256


@public_verb
def sweep(
    scenario: ScenarioLike,
    vary: "Vary | pd.DataFrame | None" = None,
    *,
    design: str | os.PathLike[str] | None = None,
    sample: str = GRID,
    cells: Number | None = None,
    sample_seed: Number | None = None,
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
    """Play a grid, a sample or your own table of settings: how the score changes, and which setting matters most.

    Parameters
    ----------
    vary : dict, str, list of str or DataFrame
        The paths and their values, as `{"sides.red.rerolls": [0, 1, 2]}`, `{"rules.turns": "4..8"}` or
        `["rules.turns=4..8"]`. A data frame is your own table of cells, with a column for each path.
    design : str or path, optional
        In place of `vary`: such a table in a .csv, .xlsx, .ods or .xls file.
    sample : {"grid", "lhs", "sobol"}, default "grid"
        Play the whole grid, a Latin hypercube sample of it, or a Sobol sequence.
    cells : int, default 256
        The size of a sample. A cell is one combination of values.
    sample_seed : int, optional
        Chooses a sample's cells. The default is `seed`. Give it to play the same cells on other dice.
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
    if design is not None and (is_frame(vary) or vary):
        raise InputError("give either --vary or --design, and not both")
    table, paths = (vary, None) if is_frame(vary) else (design, vary)
    if table is None:
        (loaded, axes), names = load_with_axes(scenario, set, paths), list[str]()
    else:
        loaded, axes, names = load_with_design(scenario, set, table)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    if sample not in SAMPLES:
        raise InputError(f"--sample: found {shown(sample)}; {hint(str(sample), SAMPLES)}")
    if table is not None and sample != GRID:
        raise InputError("--sample cannot go with a table of cells, since every row of that is played")
    if sample == GRID and (cells, sample_seed) != (None, None):
        option = "--sample-seed" if cells is None else "--cells"
        raise InputError(f"{option} needs --sample lhs or --sample sobol, since a grid has all its cells")

    if table is not None:
        layout = own_cells(loaded, axes)
        arguments = ["--design", f"{OWN_CELLS}.csv" if design is None else os.fspath(design)]
    elif sample == GRID:
        layout = grid(loaded, axes, MAX_CELLS, "cells (--sample lhs takes a part of them)")
        arguments = vary_arguments(axes)
    else:
        count = option_values.whole(DEFAULT_CELLS if cells is None else cells, "--cells", 1, MAX_CELLS)
        drawn = seed if sample_seed is None else sample_seed
        cell_seed = option_values.whole(drawn, "--sample-seed", 0, option_values.MAX_SEED)
        layout = sample_cells(loaded, axes, sample, count, cell_seed)
        arguments = [*vary_arguments(axes), "--sample", sample, "--cells", str(count)]
        arguments += ["--sample-seed", str(cell_seed)] * (cell_seed != sampling.seed)
    chosen = Cells(layout)
    manifest = manifest_for("sweep", loaded, sampling, layout, arguments, question)
    manifest = manifest.model_copy(update={"about": manifest.about.model_copy(update={"cell_names": names})})
    stored = execution.folder and execution.folder.check(manifest)

    def check(workers: Workers) -> None:
        if not (stored and stored.versions == manifest.versions) or dry_run:  # a stored sweep has passed this check
            check_cells(loaded, chosen, "--vary" if design is None else "--design", workers)

    return run_study(SweepResult, loaded, manifest, execution, lambda cell: [chosen.variant(cell)], check)
