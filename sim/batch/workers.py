"""Worker processes on this machine, for long studies whose Python would keep threads waiting for the GIL.

Each reads pickled calls from a pipe, and so ends with its parent, however that ends. A process pool would need
semaphores and a tracking process, which complain when the command leaves by `os._exit`.
"""

import contextlib
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from sim.batch.code_version import code_version, is_unchanged

T = TypeVar("T")

START_SECONDS = 1.5  # roughly the CPU time that a worker costs before it is of use
_COMMAND = "from sim.batch.workers import serve; serve()"


class Workers:
    """They run pure functions, and only save time: a call that finds none free, or that fails in one, is made here."""

    def __init__(self, count: int, game: str) -> None:
        self.count, self._game = count, game
        self.is_started = False
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle = queue.SimpleQueue[subprocess.Popen[bytes]]()
        self._lock = threading.Lock()

    def start(self, warm_up: Callable[[], object]) -> None:
        """It returns at once. Each worker takes calls when it has run `warm_up`."""
        with self._lock, contextlib.suppress(OSError):  # the system may allow no more processes
            was_started, self.is_started = self.is_started, True
            for _ in range(0 if was_started or not is_unchanged(self._game) else self.count):
                self._processes.append(process := _new_process())
                threading.Thread(target=self._admit, args=(process, warm_up), daemon=True).start()

    def _admit(self, process: "subprocess.Popen[bytes]", warm_up: Callable[[], object]) -> None:
        with contextlib.suppress(Exception):
            if _call(process, code_version, self._game) == code_version(self._game):
                _call(process, warm_up)
                self._idle.put(process)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        with contextlib.suppress(Exception):  # an error of the function itself comes again below
            result = _call(process := self._idle.get_nowait(), function, *arguments)
            self._idle.put(process)
            return result
        return function(*arguments)

    def close(self) -> None:
        with self._lock:
            self.is_started = True
            for process in self._processes:
                process.kill()
            for process in self._processes:
                with contextlib.suppress(OSError), process:  # which closes its pipes, and waits for it
                    pass


def _new_process() -> "subprocess.Popen[bytes]":
    """In a session of its own, which the terminal's Ctrl-C does not reach."""
    settings = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
        start_new_session=True,
    )


def _call(process: Any, function: Callable[..., T], *arguments: Any) -> T:
    process.stdin.write(pickle.dumps((function, arguments)))
    process.stdin.flush()
    result: T = pickle.load(process.stdout)
    return result


def serve() -> None:
    """A worker's whole life. The end of its input ends it, as does any error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    gc.set_threshold(50_000)
    with os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # what a game prints must not get among the results
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            results.write(pickle.dumps(function(*arguments)))
            results.flush()
