"""The two ways to start a worker process, and what it does then.

Each reads pickled calls from a pipe, and so ends with its parent, however that ends. A process pool would need
semaphores and a tracking process, which complain when the command leaves by `os._exit`. Each has a session of its own,
which the terminal's Ctrl-C does not reach.
"""

import contextlib
import gc
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, NoReturn, TypeVar

from sim.batch import interrupts

T = TypeVar("T")

_COMMAND = "from sim.batch.processes import serve; serve()"


def can_fork() -> bool:
    """Another thread might hold a lock that the copy needs, and so might the system libraries of macOS."""
    return sys.platform == "linux" and threading.active_count() == 1


@dataclass(frozen=True)
class Process:
    calls: IO[bytes]
    results: IO[bytes]
    kill: Callable[[], None]
    wait: Callable[[], object]

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self.calls.write(pickle.dumps((function, arguments)))
        self.calls.flush()
        result: T = pickle.load(self.results)
        return result

    def close(self) -> None:
        """Once it has been killed."""
        for step in self.wait, self.results.close, self.calls.close:
            with contextlib.suppress(OSError):
                step()


def spawned() -> Process:
    """A new interpreter, which has everything still to import and to build."""
    settings = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    child: Any = subprocess.Popen(
        [sys.executable, "-P", "-c", _COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
        start_new_session=True,
    )
    return Process(child.stdin, child.stdout, child.kill, child.wait)


def forked() -> Process:
    """A copy of this process. It is ready at once, with the kernels and the tables that are here."""
    (its_calls, calls), (results, its_results) = os.pipe(), os.pipe()
    with interrupts.deferred(), warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # about the threads of BLAS and of the progress bar
        if not (pid := os.fork()):
            _become_a_worker(its_calls, its_results)
    os.close(its_calls)
    os.close(its_results)
    kill, wait = partial(os.kill, pid, signal.SIGKILL), partial(os.waitpid, pid, 0)
    return Process(os.fdopen(calls, "wb"), os.fdopen(results, "rb"), kill, wait)


def _become_a_worker(calls: int, results: int) -> NoReturn:
    """It keeps none of its parent's files, since they include locks and the pipes of other workers."""
    try:
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        gc.freeze()
        sys.stdout = sys.stderr = io.StringIO()
        for source, target in (calls, 0), (results, 1), (os.open(os.devnull, os.O_WRONLY), 2):
            os.dup2(source, target)
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))
        serve()
    finally:
        os._exit(0)


def serve() -> None:
    """A worker's whole life. The end of its input ends it, as does any error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    gc.set_threshold(50_000)
    with os.fdopen(0, "rb") as calls, os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # what a game prints must not get among the results
        while True:
            function, arguments = pickle.load(calls)
            results.write(pickle.dumps(function(*arguments)))
            results.flush()
