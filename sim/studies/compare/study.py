"""From the options of `sim compare` to its result."""

import os

from sim.errors import InputError
from sim.loading.argument_checks import public
from sim.loading.scenario import ScenarioLike, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import Vary
from sim.studies.common import cells
from sim.studies.common.cells import Cells
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.runner import run_study
from sim.studies.compare.result import CompareResult

DEFAULT_TRIALS = 100_000
MOST_VARIANTS = 400


@public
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
    """Play every variant on the same dice, 100,000 times or until the differences are within `precision`.

    `vary` is `{"sides.red.rerolls": [0, 1, 2]}`, `{"rules.turns": "4..8"}` or `["rules.turns=4..8"]`.
    """
    loaded, axes = load_with_axes(scenario, set, vary)
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    execution.refuse_sharded_precision(sampling)
    design = cells.grid(loaded, axes, MOST_VARIANTS, "variants (use sweep for more)")
    if len(variants := Cells(design)) < 2:
        raise InputError("--vary: a comparison needs two values or more")
    cells.check_cells(loaded, variants)
    manifest = manifest_for("compare", loaded, sampling, design, cells.vary_arguments(axes), question)
    all_variants = [variants.variant(cell) for cell in range(len(variants))]
    return run_study(CompareResult, loaded, manifest, execution, lambda _: all_variants)
