"""Splitting spans into tasks of a set duration, from the measured speed of the battles."""

import contextlib
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator

from sim.batch.executors import Executor
from sim.batch.interrupts import interruptibly
from sim.batch.job import Job, Rows, Span
from sim.batch.tasks import Task, TaskResult, run_task

_MAX_SPANS = 2000
_FIRST_SPANS = 100
_FIRST_SECONDS = 0.005
_LEAST_SHARE = 0.03  # of the usual size of a task
_BYTES_A_SECOND = 100e6  # of large vectors: fewer than the main process can add up and store


class Dispatcher:
    """Unless the game `is_compiled`, it plays the first battles here, and a small job starts no executor."""

    def __init__(self, job: Job, get_executor: Callable[[], Executor], is_compiled: bool = False) -> None:
        self.job, self._get_executor, self._is_compiled = job, get_executor, is_compiled
        self._job_id = os.urandom(8).hex()
        self._waiting: deque[Span] = deque()
        self._trials_waiting = 0
        self._lock = threading.Lock()  # joblib asks for tasks from threads of its own
        self._trials_timed = self._seconds_timed = 0.0
        self._vector_bytes = 0

    def play(self, spans: Iterable[Span]) -> Generator[Rows, None, None]:
        self._requeue(list(spans))
        if self._waiting and not self._is_compiled:
            yield self._record(interruptibly(lambda: run_task(self._task(1, 1, 0.0))))
            self._trials_timed, self._seconds_timed, self._is_compiled = 0.0, 0.0, True
            if self._waiting:
                yield self._record(run_task(self._task(self._trials_waiting, _FIRST_SPANS, _FIRST_SECONDS)))
        while self._waiting:
            executor = self._get_executor()
            with contextlib.closing(executor.run(self._tasks(executor))) as results:
                for result in results:
                    yield self._record(result)

    def _tasks(self, executor: Executor) -> Iterator[Task]:
        """Ends early if workers join, so that joblib can be started again with more of them."""
        size = executor.size()
        while self._waiting and executor.size() <= size:
            # Tasks with large vectors are longer, or their results would pile up in memory.
            seconds = max(executor.task_seconds, size * self._vector_bytes / _BYTES_A_SECOND)
            trials = self._trials_waiting / (2 * size - 1)  # ever fewer, so that the workers finish together
            if self._seconds_timed:
                usual = seconds * self._trials_timed / self._seconds_timed
                trials = min(max(trials, usual * _LEAST_SHARE), usual)
            yield self._task(max(1, int(trials)), _MAX_SPANS, 3 * seconds)

    def _task(self, trials: int, max_spans: int, seconds: float) -> Task:
        spans: list[Span] = []
        with self._lock:
            while self._waiting and trials > 0 and len(spans) < max_spans:
                span = self._waiting.popleft()
                if span.last - span.first > trials and spans:  # a cell costs a little to set up: keep it whole
                    self._waiting.appendleft(span)
                    break
                if (last := min(span.last, span.first + trials)) < span.last:
                    self._waiting.appendleft(span._replace(first=last))
                spans.append(span._replace(last=last))
                trials -= last - span.first
                self._trials_waiting -= last - span.first
        job = self.job
        variants = [job.variants(span.cell) for span in spans]
        return Task(self._job_id, job.game, job.data, job.seed, job.measure, spans, variants, seconds, job.starts)

    def _requeue(self, spans: list[Span]) -> None:
        with self._lock:
            self._waiting.extendleft(reversed(spans))
            self._trials_waiting += sum(span.last - span.first for span in spans)

    def _record(self, result: TaskResult) -> Rows:
        self._requeue(result.unplayed)
        self._vector_bytes = result.rows.vectors[0].nbytes
        self._trials_timed = self._trials_timed / 2 + result.rows.trials  # recent tasks count the most
        self._seconds_timed = self._seconds_timed / 2 + result.seconds
        return result.rows
