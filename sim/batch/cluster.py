"""A Dask cluster as a crew, through joblib."""

import contextlib
import pickle
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import distributed
import joblib

from sim.batch.crews import through_joblib
from sim.batch.progress import say
from sim.batch.release import release_of
from sim.batch.tasks import Receipt, Task
from sim.errors import InputError

_CONNECT_SECONDS = 15
_LOOK_SECONDS = 2.0


class ClusterError(OSError):
    """The cluster failed, through no fault of the input."""


def _errand() -> Callable[[str, str, bytes | None], Any]:
    """What runs on a worker. Being nested, it travels by value, so it runs even where the package is missing.

    It gives a task's receipt; or, without opening the task, the worker's release if that is not the one wanted.
    """

    def errand(game: str, wanted: str, task: bytes | None) -> Any:
        try:
            from sim.batch.release import release_of
            from sim.batch.tasks import perform

            release = release_of(game)
        except Exception as error:
            release = f"no usable wargame-sim ({error})"
        return perform(pickle.loads(task)) if task and release == wanted else release

    return errand


class _Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """joblib's own Dask backend waits for ever on a task that fails with its worker or its scheduler,
    and plays on this machine when the cluster has a single thread."""

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__()
        self._client = client
        self._futures: set[Any] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def get_nested_backend(self) -> tuple[None, None]:
        return None, None

    def submit(self, func: Any, callback: Any = None) -> Any:
        ((function, arguments, _),) = func.items
        future = self._client.submit(function, *arguments, pure=False)
        self._futures.add(future)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        self._futures.discard(future)
        return [future.result()]  # joblib takes a batch, and ours hold one task

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._futures.clear()  # Dask forgets a task when its future is dropped


class Cluster:
    task_seconds = 1.0

    def __init__(self, client: Any, game: str, planned_size: int = 0) -> None:
        self._client, self._game, self._release = client, game, release_of(game)
        self._planned_size, self._threads, self._looked = planned_size, 0, -_LOOK_SECONDS
        self._backend, self._errand = _Backend(client), _errand()

    def size(self) -> int:
        if not self._planned_size and time.monotonic() - self._looked > _LOOK_SECONDS:
            self._looked = time.monotonic()
            with contextlib.suppress(OSError):  # a lost scheduler is reported by the tasks that it takes along
                self._threads = sum(self._client.nthreads().values())
        return max(self._planned_size, self._threads, 2)

    def check_workers(self) -> None:
        for worker, release in self._client.run(self._errand, self._game, self._release, None).items():
            self._refuse_if_other(release, f"the worker at {worker}")

    def _refuse_if_other(self, release: str, worker: str) -> None:
        if release != self._release:
            raise InputError(f"{worker} has {release}, but this is {self._release}; install the same on every node")

    def perform(self, tasks: Iterable[Task]) -> Generator[Receipt, None, None]:
        calls = (joblib.delayed(self._errand)(self._game, self._release, pickle.dumps(task)) for task in tasks)
        try:
            with contextlib.closing(through_joblib(calls, self.size(), self._backend)) as answers:
                for answer in answers:
                    if isinstance(answer, str):  # from a worker that joined after the check
                        self._refuse_if_other(answer, "a worker")
                    yield answer
        except distributed.KilledWorker:
            raise ClusterError("workers keep dying; look in their logs for why") from None
        except (CancelledError, distributed.client.ClosedClientError, distributed.comm.CommClosedError):
            raise ClusterError("lost the connection to the Dask scheduler") from None


@contextlib.contextmanager
def connected(address: str, game: str) -> Iterator[Cluster]:
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError:
        raise InputError(f"--scheduler: found {address}, but an address looks like tcp://HOST:8786") from None
    except OSError:
        raise ClusterError(f"no Dask scheduler answers at {address}") from None
    try:
        crew = Cluster(client, game)
        if not client.nthreads():
            say(f"Waiting for a worker to join the scheduler at {address}.")
        crew.check_workers()
        yield crew
    finally:
        with contextlib.suppress(OSError):
            client.close(timeout=1)
