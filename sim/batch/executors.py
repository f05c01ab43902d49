"""Executors, which run tasks in parallel through joblib. Threads are here, and Dask and Slurm in their own modules."""

import contextlib
import functools
import importlib
import os
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any, Protocol

from sim.batch import interrupts
from sim.batch.tasks import Task, TaskResult, run_task
from sim.batch.workers import START_SECONDS, Workers
from sim.errors import InputError, brief

_GIL_OVERHEAD = 1.25  # handing the GIL over makes Python this much slower among threads


class Executor(Protocol):
    @property
    def task_seconds(self) -> float:
        """How long a task should take."""

    def size(self) -> int:
        """How many tasks it can run at once. This can change as workers join."""

    def run(self, tasks: Iterable[Task]) -> Generator[TaskResult, None, None]:
        """Take tasks as workers become free, and yield their results in any order."""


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


class _Offloader:
    """Runs tasks in this process, until waiting for the GIL has cost as much as starting worker processes would."""

    def __init__(self, workers: Workers) -> None:
        self._workers, self._idle_seconds = workers, 0.0

    def __call__(self, task: Task) -> TaskResult:
        if self._workers.is_started:
            return self._workers.call(run_task, task)
        started, cores = time.thread_time(), self._workers.count
        result = run_task(task)
        seconds = time.thread_time() - started
        in_python = (seconds - result.playing_seconds) * _GIL_OVERHEAD
        self._idle_seconds = max(self._idle_seconds + cores * in_python - seconds, 0.0)
        if self._idle_seconds > cores * START_SECONDS:
            self._workers.start(functools.partial(run_task, replace(task, seconds=0.0)))
        return result


@contextlib.contextmanager
def _on_this_machine(threads: int, cores: int, game: str) -> Iterator[Executor]:
    with contextlib.closing(Workers(cores, game)) as workers:
        yield ThreadExecutor(threads, run_one=_Offloader(workers) if cores > 1 else run_task)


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

    def start(self, game: str) -> contextlib.AbstractContextManager[Executor]:
        executor: contextlib.AbstractContextManager[Executor]
        if self.slurm is not None:
            executor = _cluster_module("slurm_executor").allocated(self.slurm, game)
        elif self.scheduler:
            executor = _cluster_module("dask_executor").connected(self.scheduler, game)
        else:
            executor = _on_this_machine(self.jobs or default_jobs(), self.local_cores(), game)
        return executor


def _cluster_module(name: str) -> ModuleType:
    try:
        with interrupts.deferred():  # restores our Ctrl-C handler, which importing dask-jobqueue replaces
            return importlib.import_module(f"sim.batch.{name}")
    except ModuleNotFoundError as error:
        remedy = "install wargame-sim with its extra, as in pip install '.[cluster]'"
        raise InputError(f"--scheduler and --slurm need the package {error.name}; {remedy}") from None
