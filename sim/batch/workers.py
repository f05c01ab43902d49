"""Worker processes on this machine, for long studies whose Python would keep threads waiting for the GIL."""

import contextlib
import itertools
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from sim.batch import processes
from sim.batch.code_version import code_version, is_unchanged
from sim.batch.processes import Process

T = TypeVar("T")
Item = TypeVar("Item")

_FORK_SECONDS, _SPAWN_SECONDS = 0.1, 1.5
_ITEMS_AHEAD = 16  # for each worker


class Workers:
    """They run pure functions, and only save time: a call that finds none free, or that fails in one, is made here.

    A study makes this before any thread of its own, and starts it while none of those is at work.
    """

    def __init__(self, count: int, game: str) -> None:
        self.count, self.game, self.are_forked = count, game, processes.can_fork()
        self.start_seconds = _FORK_SECONDS if self.are_forked else _SPAWN_SECONDS  # roughly the CPU that each costs
        self.is_started = self._is_closed = False
        self._processes: list[Process] = []
        self._idle = queue.SimpleQueue[Process]()
        self._threads = ThreadPoolExecutor(count)  # each waits for one process

    def start(self, warm_up: Callable[[], object] = tuple) -> None:
        """It returns at once. A worker that is not forked takes calls only when it has run `warm_up`."""
        was_started, self.is_started = self.is_started, True
        if was_started or self.count == 1 or not is_unchanged(self.game):
            return
        with contextlib.suppress(OSError):  # the system may allow no more processes
            for _ in range(self.count):
                self._processes.append(process := processes.forked() if self.are_forked else processes.spawned())
                if self.are_forked:
                    self._idle.put(process)
                else:
                    threading.Thread(target=self._admit, args=(process, warm_up), daemon=True).start()

    def _admit(self, process: Process, warm_up: Callable[[], object]) -> None:
        with contextlib.suppress(Exception):
            if process.call(code_version, self.game) == code_version(self.game):
                process.call(warm_up)
                self._idle.put(process)

    def map(self, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """As the built-in, but workers begin on the first items at once. The function need not be thread-safe."""
        if not self._processes:
            return map(function, items)
        one_at_a_time = threading.Lock()
        submitted = (self._threads.submit(self._call, function, item, one_at_a_time) for item in items)
        running = deque(itertools.islice(submitted, _ITEMS_AHEAD * self.count))

        def results() -> Iterator[T]:
            while running:
                running.extend(itertools.islice(submitted, 1))
                yield running.popleft().result()

        return results()

    def map_unordered(self, function: Callable[[Item], T], items: Iterable[Item]) -> Generator[T, None, None]:
        """It takes each item as late as it can. The function must be thread-safe."""
        submitted = (self._threads.submit(self._call, function, item, contextlib.nullcontext()) for item in items)
        running: set[Future[T]] = set(itertools.islice(submitted, 2 * self.count))
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from map(Future.result, done)
            running.update(itertools.islice(submitted, len(done)))

    def _call(self, function: Callable[[Item], T], item: Item, guard: contextlib.AbstractContextManager[object]) -> T:
        try:
            result = (process := self._idle.get_nowait()).call(function, item)
        except Exception:
            if self._is_closed:
                raise
        else:
            self._idle.put(process)
            return result
        with guard:
            return function(item)  # an error of the function itself comes again here

    def close(self) -> None:
        self.is_started = self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
        while self._processes:
            self._processes.pop().close()
