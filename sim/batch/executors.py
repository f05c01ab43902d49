"""Executors, which run tasks in parallel through joblib. Threads are here, and Dask and Slurm in their own modules."""

import contextlib
import functools
import importlib
import itertools
import os
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any, Protocol

from sim.batch import interrupts
from sim.batch.tasks import Task, TaskResult, run_task
from sim.batch.workers import Workers
from sim.errors import InputError, brief

_GIL_OVERHEAD = 1.25  # handing the GIL over makes Python this much slower among threads
_POLL_SECONDS = 0.01  # joblib looks for results this often, so it is late in seeing the last of a stage


class Executor(Protocol):
    @property
    def task_seconds(self) -> float:
        """How long a task should take."""

    def size(self) -> int:
        """How many tasks it can run at once. This can change as workers join."""

    def run(self, tasks: Iterable[Task]) -> Generator[TaskResult, None, None]:
        """Take tasks as workers become free, and yield their results in any order. It may leave some untaken."""


def default_jobs() -> int:
    """The cores that this process may use. Slurm does not always enforce its allocation, so ask it too."""
    import joblib  # late, since it is slow to import, and not every command plays battles

    given = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE") or ""
    cores: int = joblib.cpu_count()
    return max(1, min(cores, int(given))) if given.isdecimal() else cores


def run_with_joblib(calls: Iterable[Any], workers: int, backend: Any) -> Generator[Any, None, None]:
    import joblib

    results = joblib.Parallel(workers, backend, return_as="generator_unordered", batch_size=1)(calls)
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter below
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # joblib warns about tasks cut short by Ctrl-C
            results.close()


@dataclass(frozen=True)
class ThreadExecutor:
    """Kernels release the GIL, so threads use every core and share one copy of the tables."""

    count: int
    task_seconds: float = 0.1
    run_one: Callable[[Task], TaskResult] = run_task

    def size(self) -> int:
        return self.count

    def run(self, tasks: Iterable[Task]) -> Generator[TaskResult, None, None]:
        import joblib

        return run_with_joblib(map(joblib.delayed(self.run_one), tasks), self.count, "threading")


class _LocalExecutor:
    """Uses threads, until their waiting has cost as much as starting worker processes would."""

    def __init__(self, threads: int, workers: Workers) -> None:
        self._threads, self._workers = ThreadExecutor(threads, run_one=self._run_here), workers
        self.task_seconds, self.size = self._threads.task_seconds, self._threads.size
        self._idle_seconds = 0.0  # of all cores together

    def run(self, tasks: Iterable[Task]) -> Generator[TaskResult, None, None]:
        waiting = iter(tasks)
        if not self._needs_workers():
            yield from self._threads.run(iter(lambda: None if self._needs_workers() else next(waiting, None), None))
            self._idle_seconds += self._workers.count * _POLL_SECONDS / 2
        elif first := next(waiting, None):
            self._workers.start(functools.partial(run_task, replace(first, seconds=0.0)))
            yield from self._workers.map_unordered(run_task, itertools.chain([first], waiting))

    def _needs_workers(self) -> bool:
        workers = self._workers
        return workers.count > 1 and (workers.is_started or self._idle_seconds > workers.count * workers.start_seconds)

    def _run_here(self, task: Task) -> TaskResult:
        started = time.thread_time()
        result = run_task(task)
        if seconds := time.thread_time() - started:
            in_python = 1 - result.playing_seconds / seconds
            # Threads queue for the GIL if there is more Python than one core can run, and by chance if there is less.
            self._idle_seconds += seconds * max(self._workers.count * in_python * _GIL_OVERHEAD - 1, in_python**2)
        return result


@dataclass(frozen=True)
class ExecutorConfig:
    """Which executor the user asked for."""

    jobs: int | None = None
    scheduler: str | None = None
    slurm: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.scheduler is not None and not (isinstance(self.scheduler, str) and self.scheduler.strip()):
            raise InputError(f"--scheduler: found {brief(self.scheduler)}, but an address looks like tcp://HOST:8786")

    def planned_size(self) -> int | None:
        """How many tasks it will work on at once, if that is known without asking a scheduler."""
        if self.slurm is not None:
            settings = _cluster_module("slurm_options").settings_for(self.slurm)
            return int(settings["jobs"] * settings["cores"])
        return None if self.scheduler else self.jobs or default_jobs()

    def local_cores(self) -> int:
        """How many of this machine's cores it may keep busy. A study on a cluster leaves the login node's to others."""
        if self.slurm is not None or self.scheduler or self.jobs == 1:
            return 1
        return min(self.jobs or default_jobs(), default_jobs())

    def start(self, workers: Workers) -> contextlib.AbstractContextManager[Executor]:
        executor: contextlib.AbstractContextManager[Executor]
        if self.slurm is not None:
            executor = _cluster_module("slurm_executor").allocated(self.slurm, workers.game)
        elif self.scheduler:
            executor = _cluster_module("dask_executor").connected(self.scheduler, workers.game)
        else:
            executor = contextlib.nullcontext(_LocalExecutor(self.jobs or default_jobs(), workers))
        return executor


def _cluster_module(name: str) -> ModuleType:
    try:
        with interrupts.deferred():  # restores our Ctrl-C handler, which importing dask-jobqueue replaces
            return importlib.import_module(f"sim.batch.{name}")
    except ModuleNotFoundError as error:
        remedy = "install wargame-sim with its extra, as in pip install '.[cluster]'"
        raise InputError(f"--scheduler and --slurm need the package {error.name}; {remedy}") from None
