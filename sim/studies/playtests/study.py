"""From the options of `sim playtests` to its result."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sim.batch.manifest import Design
from sim.batch.stages import Stages
from sim.loading.option_values import is_frame
from sim.loading.playtest_log import read_log
from sim.loading.scenario import ScenarioLike, load, warn
from sim.loading.set_syntax import Overrides
from sim.studies.common.manifests import manifest_for
from sim.studies.common.options import ExecutionOptions, Number, SamplingOptions, SlurmOptions
from sim.studies.common.repeat_command import relative_path
from sim.studies.common.staged import Workload, run_staged_study
from sim.studies.common.verbs import public_verb
from sim.studies.playtests.analysis import findings_of
from sim.studies.playtests.findings import Findings
from sim.studies.playtests.result import PlaytestsResult

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_TRIALS = 2000
_TRIALS_FOR_EACH_REPEAT = 100  # so that a prediction's error is a tenth of that of the games which share it


@public_verb
def playtests(
    scenario: ScenarioLike,
    log: "str | os.PathLike[str] | pd.DataFrame",
    *,
    set: Overrides | None = None,
    trials: Number | None = None,
    seed: Number = 0,
    side: str | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: SlurmOptions | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
    question: str = "",
) -> PlaytestsResult:
    """Check the model against a log of real games: is the difference beyond chance, and which units cause it?

    Parameters
    ----------
    log : str, path or DataFrame
        A .csv, .xlsx, .ods or .xls file with a row for each game: its `Winner`, and perhaps its two lists, or a
        column for any setting.
    trials : int or str, optional
        The number of battles that predict each game. The default is 2,000, or more if many games are the same.

    Returns
    -------
    PlaytestsResult
        Predicted against actual: for the whole log, and by faction and unit.

    Examples
    --------
    >>> import pandas as pd
    >>> log = pd.DataFrame({"rules.turns": [6, 6, 8], "Winner": ["red", "blue", "draw"]})
    >>> sim.playtests("custom/firefight", log).games["winner"].tolist()
    ['red', 'blue', 'draw']
    """
    loaded = load(scenario, set=set)
    execution = ExecutionOptions.read(jobs, scheduler, slurm, None, out, dry_run)
    games, warnings = read_log(log, loaded)
    warn(warnings)
    file = "log.csv" if is_frame(log) else os.fspath(log)
    on_the_page = (warning.replace(file, relative_path(file)) for warning in warnings)
    loaded = replace(loaded, load_warnings=(*loaded.load_warnings, *on_the_page))
    variants = {repr(game.overrides): game.overrides for game in games}
    numbers = {key: cell for cell, key in enumerate(variants)}
    cells, cell_of = list(variants.values()), np.array([numbers[repr(game.overrides)] for game in games])
    usual = max(DEFAULT_TRIALS, _TRIALS_FOR_EACH_REPEAT * int(np.bincount(cell_of).max()))
    sampling = SamplingOptions.read(loaded, usual, trials, None, seed, side)
    count = sampling.options.trials or usual

    # The log's rows are no part of the design, so that a log which has grown can use the same folder.
    design = Design(written=loaded.data, options={"log": Path(file).name})
    manifest = manifest_for("playtests", loaded, sampling, design, [file], question)

    def run_stages(stages: Stages) -> Findings:
        outcomes = stages.outcomes("playtests", loaded.data, cells, count, shared=False)
        return findings_of(games, cell_of, outcomes, sampling.options.side, sampling.seed)

    def workload() -> Workload:
        return Workload(loaded.data, cells, len(cells), count * len(cells))

    return run_staged_study(PlaytestsResult, manifest, execution, run_stages, workload)
