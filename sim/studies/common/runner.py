"""Running a study whose cells are known at the start: run, compare and sweep."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from sim.batch.dispatch import Dispatcher
from sim.batch.folder import Folder
from sim.batch.job import WHOLE, Job, Variant
from sim.batch.manifest import Manifest
from sim.batch.scheduler import Accumulator, run_to_goal
from sim.batch.workers import Workers
from sim.loading.scenario import Scenario
from sim.studies.common.dry_run import estimate_work
from sim.studies.common.options import ONLY_CHECK, ExecutionOptions
from sim.studies.common.result import Result
from sim.studies.common.stored import TalliedResult
from sim.words import counted, duration

ResultT = TypeVar("ResultT", bound=TalliedResult)

_NEGLIGIBLE = 0.04  # as a share of a study's time


def run_study(
    result_class: type[ResultT],
    scenario: Scenario,
    manifest: Manifest,
    execution: ExecutionOptions,
    variants: Callable[[int], Sequence[Variant]],
    check: Callable[[Workers], None] = lambda _: None,
) -> ResultT:
    """Play what is missing of a study, storing it if there is a folder. `check` comes before anything is stored."""
    goal, folder, shard = result_class._goal(manifest), execution.folder, execution.shard or WHOLE
    job = Job(scenario.game, scenario.data, manifest.seed, result_class._measure, variants)
    with execution.workers(scenario.game) as workers:
        check(workers)
        if execution.dry_run:
            if folder:
                folder.check(manifest)
            only_checks = execution.dry_run is ONLY_CHECK
            message = None if only_checks else estimate_work(job, goal, execution.executor_config, shard)
            return result_class(manifest, Accumulator.empty(goal), message)

        started = time.perf_counter()
        with execution.storage(manifest) as parts:
            with execution.executor(workers) as get_executor:
                accumulator = run_to_goal(goal, parts, Dispatcher(job, get_executor).play, shard)
            result = result_class(manifest, accumulator)
            each, seconds = len(variants(0)), time.perf_counter() - started
            played = status_line(accumulator.newly_played * each, accumulator.already_stored * each, seconds)
            result._status_line = " ".join(filter(None, [played, result._extra_trials_note(parts) if parts else None]))
            if folder and (execution.shard is None or result.complete):
                write_files(result, folder, workers, seconds)
    return result


def write_files(result: Result, folder: Folder, workers: Workers, seconds: float) -> None:
    """After a study of so many seconds. Workers draw its figures if they are at hand, or cost little beside it."""
    if workers.are_forked and workers.count * workers.start_seconds < _NEGLIGIBLE * seconds:
        workers.start()
    result._try_to_write_files(folder, workers.map)


def status_line(played: int, found: int, seconds: float) -> str:
    stored = f", and found {found:,} already stored" if found else ""
    return f"Played {counted(played, 'battle')} in {duration(seconds)}{stored}."
