"""From the options of `sim compare` to its result."""

import os
from collections.abc import Sequence

from sim.errors import InputError
from sim.loading.option_values import as_list
from sim.loading.scenario import Scenario, ScenarioLike, load_for_study, load_with_axes
from sim.loading.set_syntax import Overrides
from sim.loading.vary_syntax import Vary
from sim.studies.common import cell_checks, cells
from sim.studies.common.cells import Cells
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.runner import run_study
from sim.studies.common.verbs import public_verb
from sim.studies.compare.result import CompareResult
from sim.studies.compare.scenarios import as_variants, check_comparable, manifest_of

DEFAULT_TRIALS = 100_000
MAX_VARIANTS = 400


@public_verb
def compare(
    scenario: ScenarioLike | Sequence[ScenarioLike],
    vary: Vary | None = None,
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

    The variants are all the combinations of the values in `vary`, or else several scenarios. If both sides' choices
    are varied, the result also has the payoff table and its equilibrium.

    Parameters
    ----------
    scenario : str, path, Scenario or a list of them
        One scenario to vary. Or, in place of `vary`, several of one game whose sides have the same names.
    vary : dict, str or list of str, optional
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
    given = as_list(scenario) or [scenario]
    if len(given) == 1:
        loaded, axes = load_with_axes(given[0], set, vary)
    else:
        loaded = (scenarios := _several(given, vary, set))[0]
    sampling = SamplingOptions.read(loaded, DEFAULT_TRIALS, trials, precision, seed, side)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, shard, out, dry_run)
    execution.refuse_sharded_precision(sampling)
    if len(given) > 1:
        manifest, wholes = manifest_of(scenarios, sampling, question), as_variants(scenarios)
        return run_study(CompareResult, loaded, manifest, execution, lambda _: wholes)
    design = cells.grid(loaded, axes, MAX_VARIANTS, "variants (use sweep for more)")
    if len(variants := Cells(design)) < 2:
        raise InputError("--vary: a comparison needs two values or more")
    cell_checks.check_cells(loaded, variants)
    manifest = manifest_for("compare", loaded, sampling, design, cells.vary_arguments(axes), question)
    all_variants = [variants.variant(cell) for cell in range(len(variants))]
    return run_study(CompareResult, loaded, manifest, execution, lambda _: all_variants)


def _several(given: Sequence[ScenarioLike], vary: Vary | None, set: Overrides | None) -> list[Scenario]:
    if vary:
        raise InputError("--vary: several scenarios are themselves the variants; leave this out, or name only one")
    if len(given) > MAX_VARIANTS:
        raise InputError(f"{len(given):,} scenarios are named, but the limit is {MAX_VARIANTS:,}")
    scenarios = [load_for_study(each, set, ()) for each in given]
    check_comparable(scenarios)
    return scenarios
