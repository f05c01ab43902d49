"""Running tasks on a Dask cluster, through joblib."""

import contextlib
import pickle
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from typing import Any

import distributed
import joblib
from dask.utils import format_bytes

from sim.batch.code_version import code_version
from sim.batch.executors import run_with_joblib
from sim.batch.progress import say
from sim.batch.tasks import Task, TaskResult
from sim.errors import InputError

_CONNECT_SECONDS = 15
_POLL_SECONDS = 2.0
_LONGEST_PAUSE_SECONDS = 20.0  # a worker that can free memory resumes well within this
_RESTARTS_PER_WORKER = 3

Workers = Mapping[str, Mapping[str, Any]]  # by address, as `Client.scheduler_info` gives them


class ClusterError(OSError):
    """The cluster failed, through no fault of the input."""


def _remote_function() -> Callable[[str, str, bytes | None], Any]:
    """The function that workers run. A nested function is pickled by value, so it runs where the package is missing.

    It returns the task's result. If the worker has another version, it returns that and leaves the task unopened.
    """

    def run_remote(game: str, wanted: str, task: bytes | None) -> Any:
        try:
            from sim.batch.code_version import code_version
            from sim.batch.tasks import run_task

            version = code_version(game)
        except Exception as error:
            version = f"no usable wargame-sim ({error})"
        return run_task(pickle.loads(task)) if task and version == wanted else version

    return run_remote


class _Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """Replaces joblib's own Dask backend, which waits for ever on a task that is lost with its worker or scheduler,
    and runs tasks on this machine when the cluster has a single thread."""

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__()
        self._client = client
        self.futures: set[Any] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def get_nested_backend(self) -> tuple[None, None]:
        return None, None

    def submit(self, func: Any, callback: Any = None) -> Any:
        ((function, arguments, _),) = func.items
        future = self._client.submit(function, *arguments, pure=False)
        self.futures.add(future)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        self.futures.discard(future)
        return [future.result()]  # joblib expects a batch, and each of ours holds one task

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self.futures.clear()  # Dask forgets a task when its future is dropped


class DaskExecutor:
    """While `monitored`, a thread watches the workers, and fails the tasks if they can never finish."""

    task_seconds = 1.0
    _memory_advice = "start the workers with a higher --memory-limit"

    def __init__(self, client: Any, game: str) -> None:
        self._client, self._game, self._version = client, game, code_version(game)
        self._backend, self._run_remote = _Backend(client), _remote_function()
        self._threads: int = sum(client.nthreads().values())
        self._tasks_finished = 0
        self._last_progress = (0, time.monotonic(), self._memory_restarts())  # tasks finished, when, restarts by then
        self._paused_since: dict[str, float] = {}
        self._failure: ClusterError | None = None

    def size(self) -> int:
        return max(self._threads, 2)

    def check_versions(self) -> None:
        for worker, version in self._client.run(self._run_remote, self._game, self._version, None).items():
            self._check_version(version, f"the worker at {worker}")

    def _check_version(self, version: str, worker: str) -> None:
        if version != self._version:
            raise InputError(f"{worker} has {version}, but this is {self._version}; install the same on every node")

    def run(self, tasks: Iterable[Task]) -> Generator[TaskResult, None, None]:
        calls = (joblib.delayed(self._run_remote)(self._game, self._version, pickle.dumps(task)) for task in tasks)
        try:
            with contextlib.closing(run_with_joblib(calls, self.size(), self._backend)) as results:
                for result in results:
                    if isinstance(result, str):  # from a worker that joined after the check
                        self._check_version(result, "a worker")
                    self._tasks_finished += 1
                    yield result
        except distributed.KilledWorker:
            advice = f"If their logs show that they ran out of memory, {self._memory_advice}"
            raise ClusterError(f"workers keep dying. {advice}") from None
        except MemoryError:
            raise ClusterError(f"a worker ran out of memory; {self._memory_advice}") from None
        except (CancelledError, distributed.client.ClosedClientError, distributed.comm.CommClosedError):
            raise self._failure or ClusterError("lost the connection to the Dask scheduler") from None

    @contextlib.contextmanager
    def monitored(self) -> Iterator[None]:
        stopped = threading.Event()

        def monitor() -> None:
            while not stopped.wait(_POLL_SECONDS):
                # A lost scheduler is reported by the tasks that are lost with it.
                with contextlib.suppress(OSError, RuntimeError, CancelledError):
                    self._poll()

        threading.Thread(target=monitor, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def _poll(self) -> None:
        if self._failure:
            self._client.cancel(list(self._backend.futures))  # which wakes the thread that is waiting for them
        elif self._client.status == "running":
            try:
                workers = self._client.scheduler_info(n_workers=-1).get("workers", {})
                self._check_workers(workers)
                self._check_restarts(workers)
            except ClusterError as error:
                self._failure = error

    def _memory_restarts(self) -> set[float]:
        return {when for when, _ in self._client.get_events("worker-restart-memory")}

    def _check_restarts(self, workers: Workers) -> None:
        """Dask restarts a worker at 95% of its memory limit. If that comes before it takes a task, no task fails."""
        finished, since, earlier = self._last_progress
        restarts, now = self._memory_restarts(), time.monotonic()
        too_many = _RESTARTS_PER_WORKER * max(len(workers), 1)
        if self._tasks_finished > finished or not self._backend.futures:
            self._last_progress = self._tasks_finished, now, restarts
        elif now - since > _LONGEST_PAUSE_SECONDS and len(restarts - earlier) >= too_many:
            raise ClusterError(f"Dask keeps restarting workers that reach their memory limit; {self._memory_advice}")

    def _check_workers(self, workers: Workers) -> None:
        """Dask pauses a worker at 80% of its memory limit. Ours hold no data to spill, so the pause would never end."""
        self._threads, now = sum(worker["nthreads"] for worker in workers.values()), time.monotonic()
        paused = [address for address, worker in workers.items() if worker["status"] == "paused"]
        self._paused_since = {address: self._paused_since.get(address, now) for address in paused}
        stuck = [address for address, since in self._paused_since.items() if now - since > _LONGEST_PAUSE_SECONDS]
        if not stuck or not (ours := {future.key for future in list(self._backend.futures)}):
            return
        if len(stuck) == len(workers) or any(map(ours.intersection, self._client.processing(stuck).values())):
            worker = workers[stuck[0]]
            used, limit = format_bytes(worker["metrics"]["memory"]), format_bytes(worker["memory_limit"] or 0)
            raise ClusterError(f"a worker has paused, since it uses {used} of its {limit}; {self._memory_advice}")


@contextlib.contextmanager
def connected(address: str, game: str) -> Iterator[DaskExecutor]:
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError:
        raise InputError(f"--scheduler: found {address}, but an address looks like tcp://HOST:8786") from None
    except OSError:
        raise ClusterError(f"no Dask scheduler answers at {address}") from None
    try:
        executor = DaskExecutor(client, game)
        if not client.nthreads():
            say(f"Waiting for a worker to join the scheduler at {address}.")
        executor.check_versions()
        with executor.monitored():
            yield executor
    finally:
        with contextlib.suppress(OSError):
            client.close(timeout=1)
