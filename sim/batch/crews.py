"""Who plays the battles. All parallelism goes through joblib: threads here, and Dask in `cluster`."""

import contextlib
import os
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import joblib

from sim.batch.tasks import Receipt, Task, perform


class Crew(Protocol):
    @property
    def task_seconds(self) -> float:
        """How long a task should take."""

    def size(self) -> int:
        """How many tasks it can work on at once, just now."""

    def perform(self, tasks: Iterable[Task]) -> Generator[Receipt, None, None]:
        """Take tasks as workers come free, and give their receipts in any order."""


def default_jobs() -> int:
    """The cores that this process may use. Slurm does not always enforce its allocation, so ask it too."""
    given = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE") or ""
    cores: int = joblib.cpu_count()
    return max(1, min(cores, int(given))) if given.isdecimal() else cores


def through_joblib(calls: Iterable[Any], workers: int, backend: Any) -> Generator[Any, None, None]:
    results = joblib.Parallel(workers, backend, return_as="generator_unordered", batch_size=1)(calls)
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter below
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # joblib remarks on tasks cut short by Ctrl-C
            results.close()


@dataclass(frozen=True)
class Threads:
    """Kernels release the GIL, so threads use every core and share one copy of the tables."""

    count: int
    task_seconds: float = 0.1

    def size(self) -> int:
        return self.count

    def perform(self, tasks: Iterable[Task]) -> Generator[Receipt, None, None]:
        return through_joblib(map(joblib.delayed(perform), tasks), self.count, "threading")


@dataclass(frozen=True)
class Hiring:
    """Which crew the user asked for."""

    jobs: int | None = None
    scheduler: str | None = None
    slurm: Mapping[str, Any] | None = None

    def planned_size(self) -> int | None:
        return self.jobs or default_jobs()

    @contextlib.contextmanager
    def crew(self, game: str) -> Iterator[Crew]:
        yield Threads(self.jobs or default_jobs())
