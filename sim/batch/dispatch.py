"""Cutting spans into tasks that each take a moment, however fast the battles turn out to be."""

import contextlib
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator

from sim.batch.crews import Crew
from sim.batch.interrupts import interruptibly
from sim.batch.job import Job, Rows, Span
from sim.batch.tasks import Receipt, Task, perform

_MOST_SPANS = 2000
_FIRST_SPANS = 100
_FIRST_SECONDS = 0.005


class Dispatcher:
    def __init__(self, job: Job, hire: Callable[[], Crew]) -> None:
        self.job, self._hire = job, hire
        self._token = os.urandom(8).hex()
        self._waiting: deque[Span] = deque()
        self._trials_waiting = 0
        self._lock = threading.Lock()  # joblib asks for tasks from threads of its own
        self._trials_timed = self._seconds_timed = 0.0

    def play(self, spans: Iterable[Span]) -> Generator[Rows, None, None]:
        self._put_back(list(spans))
        if self._waiting and not self._seconds_timed:
            # Compile before fanning out, and then learn roughly how fast the battles are.
            yield self._settle(interruptibly(lambda: perform(self._task(1, 1, 0.0))))
            self._trials_timed, self._seconds_timed = 0.0, 1e-9
            if self._waiting:
                yield self._settle(perform(self._task(self._trials_waiting, _FIRST_SPANS, _FIRST_SECONDS)))
        while self._waiting:
            crew = self._hire()
            with contextlib.closing(crew.perform(self._tasks(crew))) as receipts:
                for receipt in receipts:
                    yield self._settle(receipt)

    def _tasks(self, crew: Crew) -> Iterator[Task]:
        """Ends early if the crew grows, so that joblib can be started again for the larger one."""
        size = crew.size()
        while self._waiting and crew.size() <= size:
            usual = crew.task_seconds * self._trials_timed / self._seconds_timed
            last_few = max(self._trials_waiting / (2 * size), usual / 10)  # so that all finish together
            yield self._task(max(1, int(min(usual, last_few))), _MOST_SPANS, 3 * crew.task_seconds)

    def _task(self, trials: int, most_spans: int, seconds: float) -> Task:
        spans: list[Span] = []
        with self._lock:
            while self._waiting and trials > 0 and len(spans) < most_spans:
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
        return Task(self._token, job.game, job.data, job.seed, job.measure, spans, variants, seconds)

    def _put_back(self, spans: list[Span]) -> None:
        with self._lock:
            self._waiting.extendleft(reversed(spans))
            self._trials_waiting += sum(span.last - span.first for span in spans)

    def _settle(self, receipt: Receipt) -> Rows:
        self._put_back(receipt.left)
        self._trials_timed = self._trials_timed / 2 + receipt.rows.trials  # recent tasks count the most
        self._seconds_timed = self._seconds_timed / 2 + receipt.seconds
        return receipt.rows
