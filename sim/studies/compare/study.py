"""From the options of `sim compare` to its result."""

import os

from sim.errors import InputError
from sim.loading.scenario import ScenarioLike, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import Vary
from sim.studies.common import cell_checks, cells
from sim.studies.common.cells import Cells
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.runner import run_study
from sim.studies.common.verbs import public_verb
from sim.studies.compare.result import CompareResult

DEFAULT_TRIALS = 100_000
MAX_VARIANTS = 400


@public_verb
def compare(
    scenario: ScenarioLike,
    vary: Vary,
    *,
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
) -> CompareResult:
    """Play every variant on the same dice: which is better, by how much, and whether that is noise.

    The variants are all the combinations of the values in `vary`. If both sides' choices are varied, the result also
    has the payoff table and its equilibrium.

    Parameters
    ----------
    vary : dict, str or list of str
        The paths and their values, as `{"sides.red.rerolls": [0, 1, 2]}`, `{"rules.turns": "4..8"}` or
        `["rules.turns=4..8"]`.
    trials : int or str, default 100,000
        The number of battles of each variant.
    precision : float or str, optional
        In place of `trials`: play until the 95% interval of every difference of scores is within this distance.

    Returns
    -------
    CompareResult
        Each variant's score, and its difference from the first.

    Examples
    --------
    >>> result = sim.compare("custom/firefight", {"units.dragoons.skill": [4, 6]}, trials=10_000)
    >>> result.summary["score"].round(1).tolist()
    [0.8, 0.5]
    """
    loaded, axes = load_with_axes(scenario, set, vary)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    execution.refuse_sharded_precision(sampling)
    design = cells.grid(loaded, axes, MAX_VARIANTS, "variants (use sweep for more)")
    if len(variants := Cells(design)) < 2:
        raise InputError("--vary: a comparison needs two values or more")
    cell_checks.check_cells(loaded, variants)
    manifest = manifest_for("compare", loaded, sampling, design, cells.vary_arguments(axes), question)
    all_variants = [variants.variant(cell) for cell in range(len(variants))]
    return run_study(CompareResult, loaded, manifest, execution, lambda _: all_variants)
